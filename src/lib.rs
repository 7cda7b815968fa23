//! Tells a player which hand and finger to use, for a whole piece or live as they play.
//!
//! Read a [`Piece`] with [`read_file`], or build one from [`Note`]s, and give it to an [`Advisor`]:
//!
//! - [`TwoFinger`]: one finger of each hand, travelling the exact least distance;
//! - [`Pianist`]: two hands and ten fingers;
//! - [`Guitar`]: a string, a fret and a finger.
//!
//! ```
//! use whichfinger::{Advisor, Pianist, Selection, read_file};
//!
//! let piece = read_file("midi-samples/minuet-in-g.mid", &Selection::default())?.piece;
//! let plan = Pianist::default().plan(&piece);
//! for (note, advice) in piece.notes().iter().zip(plan.advice()) {
//!     println!("bar {}: {} with {}{}", piece.position(note).bar, note.pitch, advice.hand, advice.finger);
//! }
//! # Ok::<(), whichfinger::ReadError>(())
//! ```
//!
//! For live play, [`Advisor::live`] gives a [`LiveAdvisor`], which takes [`Event`]s from any source. Advisors
//! do no I/O and read no clock, and the same notes always get the same advice.

mod advisor;
#[doc(hidden)]
pub mod cli;
mod input;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod music;
mod output;
mod play;

pub use advisor::two_finger::Solution;
pub use advisor::{
    Advice, Advisor, Answer, Flag, Fretting, Guitar, HandSize, Hands, LiveAdvisor, Motion, OptionError,
    Pianist, Plan, Tuning, TwoFinger,
};
pub use input::{ReadError, Reading, Selection, Warning, read_bytes, read_file};
pub use music::{
    Action, Channel, Event, Finger, Hand, Key, Note, NoteNameError, Piece, Pitch, Position, Time,
};
