//! The vocabulary that everything else shares: pitches, hands, time, notes and pieces.

mod chord;
mod event;
mod hand;
mod key;
mod meter;
mod part;
mod piece;
mod pitch;
mod spelling;
mod tempo;
mod text;
mod time;

pub(crate) use chord::{CHORD_WINDOW, LEGATO_OVERLAP, chords, joins_chord};
pub use event::{Action, Channel, Event};
pub(crate) use hand::PerHand;
pub use hand::{Finger, Hand};
pub use key::Key;
pub use meter::Position;
pub(crate) use meter::{Bars, Meter, Signature, WrittenBar};
pub(crate) use part::{Family, Part};
pub(crate) use piece::Written;
pub use piece::{Note, Piece};
pub use pitch::Pitch;
pub(crate) use pitch::{PitchClass, PitchSet};
pub use spelling::NoteNameError;
pub(crate) use spelling::Spelling;
pub(crate) use tempo::{DEFAULT_TEMPO, TempoMap};
pub(crate) use text::{counted, listed, printable};
pub(crate) use time::Tick;
pub use time::Time;
