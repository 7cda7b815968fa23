//! A summary for programs: one JSON object, or its plain fields as a line of CSV.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::FileSummary;
use crate::advisor::{Findings, Tally};
use crate::music::{Hand, Part};
use crate::output::ModelKind;
use crate::output::row::csv_cell;

const COMMON_COLUMNS: [&str; 10] = [
    "file",
    "notes",
    "total",
    "model",
    "left_notes",
    "right_notes",
    "left_distance",
    "right_distance",
    "bars",
    "seconds",
];

fn csv_columns(model: ModelKind) -> impl Iterator<Item = &'static str> {
    let own: &[&str] = match model {
        ModelKind::TwoFinger => &["one_finger", "nearer_finger", "crowded_chords"],
        ModelKind::Pianist => &["hands", "hand_size", "crossings", "shifts", "flagged", "hardest_bars"],
        ModelKind::Guitar => &["tuning", "capo", "suggested_tuning", "flagged", "hardest_bars"],
    };
    COMMON_COLUMNS.into_iter().chain(own.iter().copied()).chain(["warnings"])
}

pub(crate) fn csv_header(model: ModelKind) -> String {
    csv_columns(model).collect::<Vec<_>>().join(",")
}

/// Writes the fields of several objects as one, on a line.
pub(in crate::output) fn write_object(
    parts: impl IntoIterator<Item = Value>,
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "{}", Value::Object(merged(parts)))
}

fn merged(parts: impl IntoIterator<Item = Value>) -> Map<String, Value> {
    parts
        .into_iter()
        .filter_map(|part| if let Value::Object(fields) = part { Some(fields) } else { None })
        .flatten()
        .collect()
}

/// The fields that a file and live play share.
pub(in crate::output) fn tally_fields(tally: &Tally, model: ModelKind) -> [Value; 2] {
    let common = json!({
        "notes": tally.note_count(),
        "total": tally.total(),
        "model": model.name(),
        "left_notes": tally.notes[Hand::Left],
        "right_notes": tally.notes[Hand::Right],
        "left_distance": tally.distance[Hand::Left],
        "right_distance": tally.distance[Hand::Right],
    });
    let own = match model {
        ModelKind::TwoFinger => Value::Null,
        ModelKind::Pianist => {
            json!({ "crossings": tally.crossings, "shifts": tally.shifts, "flagged": tally.flagged() })
        }
        ModelKind::Guitar => json!({ "flagged": tally.flagged() }),
    };
    [common, own]
}

fn track_fields(part: &Part) -> Value {
    json!({
        "track": part.track_number(),
        "channel": part.channel.number(),
        "name": part.name,
        "instrument": part.instrument(),
        "notes": part.notes,
        "lowest": part.lowest.name(),
        "highest": part.highest.name(),
    })
}

impl FileSummary<'_> {
    fn fields(&self) -> impl Iterator<Item = Value> {
        let summary = &self.summary;
        let findings = match &summary.findings {
            Findings::TwoFinger { one_finger, nearer_finger, crowded_chords } => {
                json!({ "one_finger": one_finger, "nearer_finger": nearer_finger, "crowded_chords": crowded_chords })
            }
            Findings::Pianist { hands_from, hand_size, .. } => {
                json!({ "hands": hands_from.name(), "hand_size": hand_size.to_string(), "hardest_bars": summary.hardest_bars })
            }
            Findings::Guitar { tuning, capo, better_tuning } => json!({
                "tuning": tuning.to_string(),
                "capo": capo,
                "suggested_tuning": better_tuning,
                "hardest_bars": summary.hardest_bars,
            }),
        };
        let passage = self.passage.as_ref().map(|(bars, tally)| {
            json!({ "passage": { "bars": bars.to_string(), "notes": tally.note_count(), "distance": tally.total() } })
        });
        let tracks: Vec<_> = self.parts.iter().map(track_fields).collect();
        let [common, own] = tally_fields(&summary.tally, self.model);
        let length = json!({ "bars": summary.last_bar, "seconds": summary.duration.seconds() });
        let rest = json!({ "tracks": tracks, "warnings": self.warnings });
        [json!({ "type": "summary", "file": self.file }), common, length, own, findings, passage.into(), rest]
            .into_iter()
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        write_object(self.fields(), out)
    }

    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        fn plain(value: &Value) -> String {
            match value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" | "),
                number => number.to_string(),
            }
        }
        let fields = merged(self.fields());
        let cells = csv_columns(self.model)
            .map(|column| csv_cell(&fields.get(column).map(plain).unwrap_or_default()));
        writeln!(out, "{}", cells.collect::<Vec<_>>().join(","))
    }
}
