use std::io::{self, Write};

use serde_json::json;

use crate::music::{Pitch, PitchSet, counted, listed};
use crate::output::summary::Facts;
use crate::output::update::{Ending, Outcome, Reporter, Steps, Update};
use crate::output::{Format, Layout, ModelKind, Row, table};

pub(crate) struct PracticeLines<W> {
    out: W,
    format: Format,
    layout: Layout,
    steps: Steps,
    step: Option<usize>,
    /// The command that practises this piece, to which `--bars` can be added.
    command: String,
}

impl<W: Write> PracticeLines<W> {
    pub fn new(out: W, format: Format, model: ModelKind, steps: Steps, command: String) -> Self {
        Self { out, format, layout: Layout { model, live: false }, steps, step: None, command }
    }

    fn next(&mut self, step: usize) -> io::Result<()> {
        let (rows, out) = (&self.steps[step], &mut self.out);
        let last = self.step.replace(step);
        match self.format {
            Format::Table => {
                if last.is_none_or(|last| last >= step || self.steps[last][0].bar() != rows[0].bar()) {
                    writeln!(out, "Bar {}.", rows[0].bar())?;
                }
                writeln!(out, "Play {}.", rows.iter().map(in_words).collect::<Vec<_>>().join("; "))
            }
            Format::Csv => {
                if last.is_none() {
                    writeln!(out, "type,{}", self.layout.csv_header())?;
                }
                rows.iter().try_for_each(|row| {
                    write!(out, "next,")?;
                    row.write_cells(self.layout, out)?;
                    writeln!(out)
                })
            }
            Format::Jsonl => {
                write!(out, r#"{{"type":"next","notes":["#)?;
                for (place, row) in rows.iter().enumerate() {
                    row.write_open_json(out)?;
                    write!(out, "}}{}", if place + 1 < rows.len() { "," } else { "" })?;
                }
                writeln!(out, "]}}")
            }
        }
    }

    /// `expected` is set for a wrong note.
    fn verdict(&mut self, pitch: Pitch, expected: Option<PitchSet>) -> io::Result<()> {
        let kind = if expected.is_some() { "wrong" } else { "hit" };
        match (self.format, expected) {
            (Format::Jsonl, _) => writeln!(self.out, "{}", json!({ "type": kind, "pitch": pitch.number() })),
            (Format::Csv, _) => {
                let cell = |column| match column {
                    "pitch" => pitch.number().to_string(),
                    "note" => pitch.to_string(),
                    _ => String::new(),
                };
                writeln!(
                    self.out,
                    "{kind},{}",
                    self.layout.csv_header().split(',').map(cell).collect::<Vec<_>>().join(",")
                )
            }
            (Format::Table, Some(expected)) => {
                let rows = self.step.map_or(&[][..], |step| &self.steps[step]);
                let names = rows.iter().filter(|row| expected.contains(row.pitch)).map(Row::name);
                writeln!(self.out, "Wrong: {pitch}. Waiting for {}.", listed(names))
            }
            (Format::Table, None) => Ok(()),
        }
    }
}

fn in_words(row: &Row) -> String {
    let remark =
        table::remark(&row.advice).map_or(String::new(), |remark| format!(", {}", remark.replace("! ", "")));
    format!("{}, {} hand, finger {}{remark}", row.name(), row.advice.hand.word(), row.advice.finger)
}

impl<W: Write + Send> Reporter for PracticeLines<W> {
    fn update(&mut self, update: Update) -> io::Result<()> {
        match update {
            Update::Next(step) => self.next(step),
            Update::Hit(pitch) | Update::Twin(pitch) => self.verdict(pitch, None),
            Update::Wrong { pitch, expected } => self.verdict(pitch, Some(expected)),
            other => super::tell(other, &mut self.out),
        }
    }

    fn show(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn finish(mut self: Box<Self>, ending: &Ending) -> io::Result<()> {
        let Outcome::Practice(result) = &ending.outcome else { return Ok(()) };
        let again =
            result.worst_bars.first().map(|(bar, _)| format!("{} --bars {bar}-{bar} --loop", self.command));
        if self.format == Format::Jsonl {
            let worst: Vec<_> =
                result.worst_bars.iter().map(|(bar, wrong)| json!({ "bar": bar, "wrong": wrong })).collect();
            let summary = json!({
                "type": "summary",
                "hits": result.hits,
                "wrong": result.wrong,
                "finished": result.laps > 0,
                "laps": result.laps,
                "worst_bars": worst,
                "command": again,
                "dropped": ending.dropped,
                "warnings": ending.warnings,
            });
            return writeln!(self.out, "{summary}").and_then(|()| self.out.flush());
        }
        let mut facts = Facts::default();
        if let Some(again) = again {
            facts.add(
                "Mistakes",
                listed(result.worst_bars.iter().map(|(bar, wrong)| format!("{wrong} in bar {bar}"))),
            );
            facts.add("Work on it", again);
        }
        let verb = match result.laps {
            0 => "Stopped".to_owned(),
            1 => "Finished".to_owned(),
            laps => format!("Finished {laps} times"),
        };
        let heading =
            format!("{verb}: {}, {}", counted(result.hits, "hit"), counted(result.wrong, "wrong note"));
        super::write_facts(&heading, facts, ending, self.format, &mut self.out)
    }
}
