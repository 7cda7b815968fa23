//! Advice in the formats of other programs, one file a format.

pub(crate) mod html;
pub(crate) mod midi;
pub(crate) mod musicxml;
pub(crate) mod pig;
pub(crate) mod synthesia;

use rustc_hash::FxHashMap;

use crate::advisor::{Advice, Plan};
use crate::music::Piece;

/// The advice for each note, by the note's place in its source.
fn by_source(piece: &Piece, plan: &Plan) -> FxHashMap<u32, Advice> {
    piece.notes().iter().map(|note| note.source).zip(plan.advice().iter().copied()).collect()
}
