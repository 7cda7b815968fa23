//! Chords on a fretboard, found by search.

mod least_span;
mod name;
mod voicing;

pub(crate) use least_span::least_span;
pub(crate) use name::Chord;
pub(crate) use voicing::{Voicing, voicings};
