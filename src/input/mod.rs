//! Where notes come from: MIDI files, scores, text and ports.

mod error;
pub(crate) mod keep;
pub(crate) mod midi;
pub(crate) mod ports;
pub(crate) mod problem;
pub(crate) mod samples;
pub(crate) mod score;
mod selection;
mod sniff;
mod source;
mod text;
mod warning;

pub use error::ReadError;
pub use selection::Selection;
pub use source::{Reading, read_bytes, read_file};
pub(crate) use source::{Source, SourceKind, load, load_stream};
pub use warning::Warning;
