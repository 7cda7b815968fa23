use std::io::{self, Write};

use serde_json::json;

use crate::music::counted;
use crate::output::summary::{tally_facts, tally_fields, write_object};
use crate::output::update::{Ending, Outcome, Reporter, Update};
use crate::output::{Format, Layout, ModelKind, RowWriter};

pub(crate) struct LiveLines<W> {
    out: W,
    format: Format,
    model: ModelKind,
    rows: RowWriter,
    has_header: bool,
}

impl<W: Write> LiveLines<W> {
    pub fn new(out: W, format: Format, model: ModelKind) -> Self {
        let rows = RowWriter::new(format, Layout { model, live: true }, None, None);
        Self { out, format, model, rows, has_header: false }
    }

    fn start(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.has_header, true) { Ok(()) } else { self.rows.header(&mut self.out) }
    }
}

impl<W: Write + Send> Reporter for LiveLines<W> {
    fn update(&mut self, update: Update) -> io::Result<()> {
        match update {
            Update::Note(row) => self.start().and_then(|()| self.rows.write(&row, &mut self.out)),
            other => super::tell(other, &mut self.out),
        }
    }

    fn show(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn finish(mut self: Box<Self>, ending: &Ending) -> io::Result<()> {
        let Outcome::Live { tally, best } = &ending.outcome else { return Ok(()) };
        if self.format == Format::Jsonl {
            let [common, own] = tally_fields(tally, self.model);
            let rest = json!({ "dropped": ending.dropped, "warnings": ending.warnings });
            write_object(
                [
                    json!({ "type": "summary" }),
                    common,
                    own,
                    best.map(|best| json!({ "best": best })).into(),
                    rest,
                ],
                &mut self.out,
            )?;
            return self.out.flush();
        }
        if self.format == Format::Csv {
            self.start()?;
        }
        let comparison = best.map_or(String::new(), |best| format!(", where the best possible was {best}"));
        let heading = format!("You played {}", counted(tally.note_count(), "note"));
        super::write_facts(
            &heading,
            tally_facts(tally, self.model, &comparison),
            ending,
            self.format,
            &mut self.out,
        )
    }
}
