use super::{
    Action, Channel, Event, Finger, Hand, Meter, Part, Pitch, Position, Spelling, TempoMap, Tick, Time,
};

/// What a score or a player says of a note beyond its sound.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Written {
    pub spelling: Option<Spelling>,
    /// The hand of its staff.
    pub hand: Option<Hand>,
    /// The finger printed on it.
    pub finger: Option<Finger>,
    /// What the player insists on, over anything that the file says.
    pub kept_hand: Option<Hand>,
    pub kept_finger: Option<Finger>,
}

impl Written {
    pub fn fixed_finger(&self) -> Option<Finger> {
        self.kept_finger.or(self.finger)
    }

    pub fn is_kept(&self) -> bool {
        self.kept_hand.is_some() || self.kept_finger.is_some()
    }
}

/// One key, from its press to its release.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The key.
    pub pitch: Pitch,
    /// When it goes down.
    pub onset: Time,
    /// When it comes up. The pedal doesn't lengthen it.
    pub release: Time,
    /// How hard it is struck, from 1 to 127.
    pub velocity: u8,
    /// Its MIDI channel.
    pub channel: Channel,
    pub(crate) tick: Tick,
    /// The track or the part of a score, from 0.
    pub(crate) track: u16,
    /// Its place in the source, by which an export finds it again.
    pub(crate) source: u32,
    pub(crate) written: Written,
}

impl Note {
    /// A note of middling velocity on channel 1.
    pub fn new(pitch: Pitch, onset: Time, release: Time) -> Self {
        Self {
            pitch,
            onset,
            release,
            velocity: 64,
            channel: Channel::default(),
            tick: Tick(onset.micros()),
            track: 0,
            source: 0,
            written: Written::default(),
        }
    }

    /// The same note, for the pianist to play with this hand and, if given, this finger.
    #[must_use]
    pub fn keeping(mut self, hand: Hand, finger: Option<Finger>) -> Self {
        (self.written.kept_hand, self.written.kept_finger) = (Some(hand), finger);
        self
    }

    pub(crate) fn duration(&self) -> Time {
        self.release - self.onset
    }
}

/// A whole piece of music.
#[derive(Debug, Clone, Default)]
pub struct Piece {
    pub(crate) notes: Vec<Note>,
    /// Everything in the source, selected or not, by track and then channel.
    pub(crate) parts: Vec<Part>,
    pub(crate) meter: Meter,
    pub(crate) tempo: TempoMap,
    pub(crate) title: Option<String>,
}

impl Piece {
    /// A piece made of these notes, in any order. Its bars are 4/4 at 120 beats a minute.
    pub fn from_notes(notes: impl IntoIterator<Item = Note>) -> Self {
        let retimed = |note: Note| Note { tick: Tick(note.onset.micros()), ..note };
        let mut piece = Self { notes: notes.into_iter().map(retimed).collect(), ..Self::default() };
        piece.sort();
        piece
    }

    /// The notes, by time and then by pitch, lowest first.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The bar and beat of one of this piece's notes.
    pub fn position(&self, note: &Note) -> Position {
        self.meter.position(note.tick)
    }

    /// The piece as a player would perform it, in order of time.
    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::with_capacity(2 * self.notes.len());
        for &Note { pitch, onset, release, velocity, channel, .. } in &self.notes {
            // The stable sort leaves each release before the presses of later notes.
            events.push(Event { time: onset, channel, action: Action::Press { pitch, velocity } });
            events.push(Event { time: release.max(onset), channel, action: Action::Release { pitch } });
        }
        events.sort_by_key(|event| event.time);
        events
    }

    pub(crate) fn sort(&mut self) {
        self.notes.sort_by_key(|note| (note.onset, note.pitch));
    }

    pub(crate) fn bar(&self, note: &Note) -> u64 {
        self.position(note).bar
    }

    /// The index in `parts` of a note's part.
    pub(crate) fn part_of(&self, note: &Note) -> Option<usize> {
        self.parts.binary_search_by_key(&(note.track, note.channel), |part| (part.track, part.channel)).ok()
    }
}
