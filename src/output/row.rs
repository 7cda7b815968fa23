//! One note's advice, as a line of a table, of CSV or of JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use super::table;
use crate::advisor::{Advice, Answer, Plan};
use crate::music::{Key, Piece, Pitch, Position, Spelling, Time, printable};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Aligned lines for people
    #[default]
    Table,
    /// A header, then one line a row
    Csv,
    /// One JSON object a line
    Jsonl,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ModelKind {
    /// One finger of each hand, travelling the least distance
    TwoFinger,
    /// Two hands and ten fingers
    Pianist,
    /// A string, a fret and a finger
    Guitar,
}

impl ModelKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::TwoFinger => "two-finger",
            Self::Pianist => "pianist",
            Self::Guitar => "guitar",
        }
    }

    /// What distance is measured in.
    pub fn unit(self) -> &'static str {
        if self == Self::Guitar { "fret" } else { "semitone" }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Row {
    /// From 1.
    pub number: u64,
    pub time: Time,
    pub position: Option<Position>,
    pub pitch: Pitch,
    pub spelling: Option<Spelling>,
    pub advice: Advice,
    pub best: Option<u64>,
}

impl Row {
    pub fn planned(piece: &Piece, plan: &Plan, index: usize) -> Self {
        let note = &piece.notes()[index];
        Self {
            number: index as u64 + 1,
            time: note.onset,
            position: Some(piece.position(note)),
            pitch: note.pitch,
            spelling: note.written.spelling,
            advice: plan.advice()[index],
            best: None,
        }
    }

    pub fn all<'a>(piece: &'a Piece, plan: &'a Plan) -> impl Iterator<Item = Self> + 'a {
        (0..piece.notes().len()).map(|index| Self::planned(piece, plan, index))
    }

    pub fn live(number: u64, Answer { time, pitch, advice, best }: Answer) -> Self {
        Self { number, time, position: None, pitch, spelling: None, advice, best }
    }

    /// As the score spells it, or else with sharps.
    pub fn name(&self) -> Cow<'static, str> {
        self.spelling.map_or(self.pitch.name().into(), |spelling| spelling.to_string().into())
    }

    pub fn bar(&self) -> u64 {
        self.position.map_or(0, |position| position.bar)
    }

    /// Hand and finger, as in `R3`.
    pub fn fingering(&self) -> String {
        format!("{}{}", self.advice.hand, self.advice.finger)
    }

    /// Writes the object without its closing brace, so that a caller can add to it.
    pub(super) fn write_open_json(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(br#"{"type":"note""#)?;
        for field in FIELDS {
            if let Some(value) = (field.value)(self) {
                [",\"", field.name, "\":"].iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
                value.write(out, "\"")?;
            }
        }
        Ok(())
    }

    /// The cells under [`Layout::csv_header`], without a line ending.
    pub(super) fn write_cells(&self, layout: Layout, out: &mut impl Write) -> io::Result<()> {
        for (place, field) in layout.fields().enumerate() {
            out.write_all(&b","[..place.min(1)])?;
            (field.value)(self).map_or(Ok(()), |value| value.write(out, ""))?;
        }
        Ok(())
    }
}

enum Value {
    Whole(i64),
    Decimal(f64),
    /// Ours, so it never needs escaping.
    Word(Cow<'static, str>),
}

impl Value {
    fn whole(number: impl TryInto<i64>) -> Option<Self> {
        Some(Self::Whole(number.try_into().unwrap_or(i64::MAX)))
    }

    fn word(word: impl Into<Cow<'static, str>>) -> Option<Self> {
        Some(Self::Word(word.into()))
    }

    fn write(&self, out: &mut impl Write, quote: &str) -> io::Result<()> {
        match self {
            Self::Whole(number) => out.write_all(itoa::Buffer::new().format(*number).as_bytes()),
            Self::Decimal(number) => Ok(serde_json::to_writer(out, number)?),
            Self::Word(word) => {
                [quote, word, quote].iter().try_for_each(|text| out.write_all(text.as_bytes()))
            }
        }
    }
}

struct Field {
    name: &'static str,
    /// Whether CSV has a column for it.
    is_in: fn(Layout) -> bool,
    value: fn(&Row) -> Option<Value>,
}

const fn always(name: &'static str, value: fn(&Row) -> Option<Value>) -> Field {
    Field { name, is_in: |_| true, value }
}

const FIELDS: &[Field] = &[
    always("n", |row| Value::whole(row.number)),
    always("time", |row| Some(Value::Decimal(row.time.seconds()))),
    Field { name: "bar", is_in: |layout| !layout.live, value: |row| Value::whole(row.position?.bar) },
    Field {
        name: "beat",
        is_in: |layout| !layout.live,
        value: |row| Some(Value::Decimal((row.position?.beat * 1e4).round() / 1e4)),
    },
    always("pitch", |row| Value::whole(row.pitch.number())),
    always("note", |row| Value::word(row.name())),
    always("key", |row| Value::whole(Key::from(row.pitch).index())),
    always("hand", |row| Value::word(row.advice.hand.letter())),
    always("finger", |row| Value::whole(row.advice.finger.number())),
    always("distance", |row| Value::whole(row.advice.distance)),
    always("total", |row| Value::whole(row.advice.total)),
    Field {
        name: "best",
        is_in: |layout| layout.live && layout.model == ModelKind::TwoFinger,
        value: |row| Value::whole(row.best?),
    },
    Field {
        name: "flag",
        is_in: |layout| layout.model != ModelKind::TwoFinger,
        value: |row| Value::word(row.advice.flag?.name()),
    },
    Field {
        name: "motion",
        is_in: |layout| layout.model == ModelKind::Pianist,
        value: |row| Value::word(row.advice.motion?.name()),
    },
    Field {
        name: "string",
        is_in: |layout| layout.model == ModelKind::Guitar,
        value: |row| Value::whole(row.advice.fretting?.string),
    },
    Field {
        name: "fret",
        is_in: |layout| layout.model == ModelKind::Guitar,
        value: |row| Value::whole(row.advice.fretting?.fret),
    },
];

/// Decides which columns rows have.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    pub model: ModelKind,
    pub live: bool,
}

impl Layout {
    fn fields(self) -> impl Iterator<Item = &'static Field> {
        FIELDS.iter().filter(move |field| (field.is_in)(self))
    }

    pub fn csv_header(self) -> String {
        self.fields().map(|field| field.name).collect::<Vec<_>>().join(",")
    }
}

/// Users' text as one CSV cell, which a spreadsheet won't take for a formula.
pub(super) fn csv_cell(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

pub(crate) struct RowWriter {
    format: Format,
    layout: Layout,
    /// The end of every CSV or JSON row, which names the file when there are several.
    ending: String,
    table: table::Table,
}

impl RowWriter {
    /// `last` is the row with the largest numbers, if that is known, by which a table sizes its columns.
    pub fn new(format: Format, layout: Layout, file: Option<&str>, last: Option<&Row>) -> Self {
        let ending = match (format, file) {
            (Format::Jsonl, Some(file)) => format!(",\"file\":{}}}\n", serde_json::Value::from(file)),
            (Format::Jsonl, None) => "}\n".to_owned(),
            (_, Some(file)) => format!(",{}\n", csv_cell(file)),
            (_, None) => "\n".to_owned(),
        };
        Self { format, layout, ending, table: table::Table::new(layout, last) }
    }

    pub fn header(&self, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            Format::Table => self.table.header(out),
            Format::Csv => writeln!(out, "{}", self.layout.csv_header()),
            Format::Jsonl => Ok(()),
        }
    }

    pub fn write(&self, row: &Row, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            Format::Table => return self.table.row(row, out),
            Format::Csv => row.write_cells(self.layout, out)?,
            Format::Jsonl => row.write_open_json(out)?,
        }
        out.write_all(self.ending.as_bytes())
    }
}
