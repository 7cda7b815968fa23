//! Two feet on a dance pad: the two-finger problem with another cost.
//!
//! The state is again where the idle limb is. The piano's byte-wide row needs costs that are distances on a
//! line, so the feet use the general search, whose five states are just as quick to walk.

use super::trellis::Trellis;
use crate::music::{Hand, PerHand};

/// Numbered as in the text problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Panel {
    Centre,
    Up,
    Left,
    Down,
    Right,
}

impl Panel {
    pub const ARROWS: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    pub fn name(self) -> &'static str {
        ["centre", "up", "left", "down", "right"][self as usize]
    }

    fn effort_to(self, to: Self) -> u8 {
        match (self as u8).abs_diff(to as u8) {
            _ if self == Self::Centre => 2,
            0 => 1,
            2 => 4,
            _ => 3,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step {
    pub panel: Panel,
    pub foot: Hand,
    pub effort: u8,
    pub total: u64,
}

/// The least-effort way to step on `panels`, with the feet never on one panel.
pub(crate) fn plan(panels: &[Panel]) -> Vec<Step> {
    let start = PerHand([Panel::Centre; 2]);
    let mut trellis = Trellis::new(start);
    for &panel in panels {
        trellis.step(|feet, offers| {
            for foot in Hand::BOTH.into_iter().filter(|foot| feet[foot.other()] != panel) {
                let mut moved = feet;
                moved[foot] = panel;
                offers.offer(moved, foot as u8, feet[foot].effort_to(panel).into());
            }
        });
    }
    let mut feet: Vec<_> = trellis.finish().0.into_iter().map(|foot| Hand::BOTH[usize::from(foot)]).collect();

    // The mirror image costs the same, so take the one that crosses the legs less.
    let crossed = |(panel, foot): &(&Panel, &Hand)| {
        matches!((panel, foot), (Panel::Left, Hand::Right) | (Panel::Right, Hand::Left))
    };
    let sideways = panels.iter().filter(|panel| matches!(panel, Panel::Left | Panel::Right)).count();
    if 2 * panels.iter().zip(&feet).filter(crossed).count() > sideways {
        feet.iter_mut().for_each(|foot| *foot = foot.other());
    }

    let (mut places, mut total) = (start, 0);
    let step = |(&panel, foot): (&Panel, Hand)| {
        let effort = std::mem::replace(&mut places[foot], panel).effort_to(panel);
        total += u64::from(effort);
        Step { panel, foot, effort, total }
    };
    panels.iter().zip(feet).map(step).collect()
}
