//! Standard MIDI files: midly parses the events, and this module mends what it would drop.

mod chunks;
mod events;
mod notes;
mod outline;
mod stream;

pub(crate) use chunks::MidiFile;
pub(crate) use events::TrackEvents;
pub(crate) use notes::read;
pub(crate) use stream::EventStream;
