//! The text format of the PIG fingering corpus.

use crate::advisor::Plan;
use crate::music::{Hand, Piece};
use crate::output::Row;

/// Releases have no velocity of their own here, so they get MIDI's default.
const RELEASE_VELOCITY: u8 = 64;

pub(crate) fn text(piece: &Piece, plan: &Plan) -> String {
    let lines = Row::all(piece, plan).zip(piece.notes()).map(|(row, note)| {
        let (channel, sign) = if row.advice.hand == Hand::Right { (0, "") } else { (1, "-") };
        let (id, onset, release) = (row.number - 1, note.onset.seconds(), note.release.seconds());
        let (name, velocity, finger) = (row.name(), note.velocity, row.advice.finger);
        format!("{id}\t{onset:.6}\t{release:.6}\t{name}\t{velocity}\t{RELEASE_VELOCITY}\t{channel}\t{sign}{finger}\n")
    });
    std::iter::once("//Version: PianoFingering_v170101\n".to_owned()).chain(lines).collect()
}
