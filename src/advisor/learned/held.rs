use super::{Gatherer, Strike};
use crate::music::{PitchSet, Time};

/// The earlier strikes whose keys are still down, oldest first, each with its index.
#[derive(Default)]
pub(crate) struct Held(Vec<(usize, Strike)>);

impl Held {
    /// Forgets the keys that come up in time for `chord`.
    pub fn advance_to(&mut self, chord: &[Strike]) {
        let onset = chord.iter().map(|strike| strike.onset).min().unwrap_or(Time::ZERO);
        self.0.retain(|(_, strike)| strike.is_held_at(onset));
    }

    /// The same, live: first learns which keys have come up.
    pub fn advance_live(&mut self, chord: &[Strike], keys: &Gatherer) {
        self.0.iter_mut().for_each(|(_, strike)| keys.update_release(strike));
        self.advance_to(chord);
    }

    pub fn add(&mut self, index: usize, strike: Strike) {
        match self.0.iter_mut().find(|(_, held)| held.pitch == strike.pitch) {
            Some(held) if held.1.release >= strike.release => {}
            Some(held) => *held = (index, strike),
            None => self.0.push((index, strike)),
        }
    }

    pub fn keys(&self) -> PitchSet {
        self.0.iter().map(|(_, strike)| strike.pitch).collect()
    }

    /// Lets every key go, and returns their strikes.
    pub fn release_all(&mut self) -> Vec<usize> {
        self.0.drain(..).map(|(index, _)| index).collect()
    }

    /// Lets keys go until `can_play` with the rest: one key if that is enough, else the oldest ones.
    ///
    /// Returns the strikes that were let go, or `None`, with all still held, if even a free hand can't play.
    pub fn release_until(&mut self, mut can_play: impl FnMut(PitchSet) -> bool) -> Option<Vec<usize>> {
        let (all, count) = (self.keys(), self.0.len());
        let choices = std::iter::once(0..0)
            .chain((0..count).map(|one| one..one + 1))
            .chain((2..=count).map(|end| 0..end));
        let without =
            |gone: &[(usize, Strike)]| gone.iter().fold(all, |keys, (_, strike)| keys.without(strike.pitch));
        let gone = choices.into_iter().find(|gone| can_play(without(&self.0[gone.clone()])))?;
        Some(self.0.drain(gone).map(|(index, _)| index).collect())
    }
}
