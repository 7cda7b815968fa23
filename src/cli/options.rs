//! Options that several commands share, so that each means the same everywhere.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::{files, wrong_call};
use crate::advisor::{Advisor, Guitar, HandSize, Hands, Pianist, Tuning, TwoFinger};
use crate::input::Selection;
use crate::input::keep::Sheet;
use crate::music::{Channel, Family, Pitch};
use crate::output::ModelKind;

#[derive(clap::Args)]
#[command(next_help_heading = "Which notes")]
pub(super) struct PartArgs {
    /// Use only this track of a file, or part of a score, counted from 1. Repeatable
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..))]
    pub track: Vec<u32>,
    /// Use only this MIDI channel, 1 to 16. Repeatable. Channel 10 (drums) is skipped unless named
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..=16))]
    channel: Vec<u8>,
}

impl PartArgs {
    pub fn selection(&self) -> Selection {
        Selection {
            tracks: self.track.clone(),
            channels: self.channel.iter().copied().filter_map(Channel::new).collect(),
            ..Selection::default()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct InstrumentArgs {
    /// Guitar: standard, drop-d, dadgad, ukulele, bass..., or notes from the lowest string up [default: standard]
    #[arg(long, value_name = "NAME|NOTES")]
    tuning: Option<Tuning>,
    /// Guitar: the fret of the capo. Frets are then counted from it
    #[arg(long, value_name = "N")]
    capo: Option<u8>,
}

impl InstrumentArgs {
    pub fn guitar(&self) -> Result<Guitar> {
        Guitar::new(self.tuning.clone().unwrap_or_default(), self.capo.unwrap_or(0)).or_else(wrong_call)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "The model")]
pub(super) struct ModelArgs {
    /// Who is playing [default: two-finger for analyze and live, pianist for practice and export]
    #[arg(long, ignore_case = true)]
    model: Option<ModelKind>,
    /// Two-finger: where the fingers start [default: C3,C5]
    #[arg(long, value_name = "LEFT,RIGHT", value_parser = two_notes)]
    start: Option<(Pitch, Pitch)>,
    /// Pianist: where hands come from: auto, tracks, infer or split:NOTE [default: auto]
    #[arg(long, value_name = "HOW")]
    pub hands: Option<Hands>,
    /// Pianist: child, small, medium or large, or your widest interval, such as octave or 9th [default: medium]
    #[arg(long, value_name = "SIZE")]
    hand_size: Option<HandSize>,
    #[command(flatten)]
    instrument: InstrumentArgs,
    /// Guitar: prefer open strings and low frets, as a beginner does
    #[arg(long)]
    open_position: bool,
}

pub(super) fn two_notes(text: &str) -> Result<(Pitch, Pitch)> {
    let (first, second) =
        text.split_once(',').ok_or(anyhow!("write two notes with a comma between, as in C3,C5"))?;
    Ok((first.parse()?, second.parse()?))
}

/// A model with its settings.
pub(super) struct Model {
    pub kind: ModelKind,
    pub advisor: Box<dyn Advisor>,
    /// For the guitar.
    pub tuning: Option<Tuning>,
}

fn check_applies(option: &str, owner: ModelKind, chosen: ModelKind) -> Result<()> {
    if owner == chosen {
        return Ok(());
    }
    let (owner, chosen) = (owner.name(), chosen.name());
    wrong_call(format!("{option} doesn't apply to the {chosen} model; use --model {owner}, or leave it out"))
}

impl ModelArgs {
    pub fn model(&self, default: ModelKind) -> Result<Model> {
        let kind = self.model.unwrap_or(default);
        let options = [
            ("--start", self.start.is_some(), ModelKind::TwoFinger),
            ("--hands", self.hands.is_some(), ModelKind::Pianist),
            ("--hand-size", self.hand_size.is_some(), ModelKind::Pianist),
            ("--tuning", self.instrument.tuning.is_some(), ModelKind::Guitar),
            ("--open-position", self.open_position, ModelKind::Guitar),
            ("--capo", self.instrument.capo.is_some(), ModelKind::Guitar),
        ];
        options
            .into_iter()
            .filter(|&(_, is_given, _)| is_given)
            .try_for_each(|(option, _, owner)| check_applies(option, owner, kind))?;
        let guitar = self.instrument.guitar()?;
        let tuning = (kind == ModelKind::Guitar).then(|| guitar.tuning().clone());
        let advisor: Box<dyn Advisor> = match kind {
            ModelKind::TwoFinger => {
                Box::new(self.start.map_or_else(TwoFinger::default, |(left, right)| {
                    TwoFinger::new(left.into(), right.into())
                }))
            }
            ModelKind::Pianist => Box::new(
                Pianist::default()
                    .with_hands(self.hands.unwrap_or_default())
                    .with_hand_size(self.hand_size.unwrap_or_default()),
            ),
            ModelKind::Guitar => Box::new(guitar.with_open_position(self.open_position)),
        };
        Ok(Model { kind, advisor, tuning })
    }
}

/// The options of every command that plans a file.
#[derive(clap::Args)]
pub(super) struct PlanArgs {
    #[command(flatten)]
    model: ModelArgs,
    /// Pianist: a CSV of hands and fingers to keep, such as edited rows of `--format csv`
    #[arg(long, value_name = "FILE")]
    pub keep: Option<PathBuf>,
    #[command(flatten)]
    parts: PartArgs,
    /// Keep only the top note of each chord
    #[arg(long)]
    melody: bool,
}

/// [`PlanArgs`], checked and ready to use.
pub(super) struct Planner {
    pub model: Model,
    pub selection: Selection,
    /// With its file's name.
    pub keep: Option<(String, Sheet)>,
    pub insists_on_tracks: bool,
}

impl PlanArgs {
    pub fn planner(&self, default: ModelKind) -> Result<Planner> {
        let model = self.model.model(default)?;
        let read_sheet = |path: &PathBuf| {
            check_applies("--keep", ModelKind::Pianist, model.kind)?;
            let sheet = Sheet::parse(&files::load(path)?).map_err(|error| files::about(path, error))?;
            anyhow::Ok((files::name(path), sheet))
        };
        let keep = self.keep.as_ref().map(read_sheet).transpose()?;
        let family = if model.kind == ModelKind::Guitar { Family::Guitar } else { Family::Keyboard };
        let selection = Selection { melody: self.melody, family, ..self.parts.selection() };
        Ok(Planner { model, selection, keep, insists_on_tracks: self.model.hands == Some(Hands::Tracks) })
    }

    /// For the commands that are about a keyboard.
    pub fn piano_planner(&self, command: &str) -> Result<Planner> {
        if self.model.model == Some(ModelKind::Guitar) {
            return wrong_call(format!(
                "{command} is for the piano and doesn't apply to the guitar model; `analyze --model guitar` prints tablature"
            ));
        }
        self.planner(ModelKind::Pianist)
    }
}
