//! What a piece comes to as a whole.

mod fields;
mod text;

pub(crate) use fields::csv_header;
pub(super) use fields::{tally_fields, write_object};
pub(crate) use text::list_header;
pub(super) use text::{Facts, tally_facts};

use super::ModelKind;
use crate::advisor::{Summary, Tally};
use crate::music::{Bars, Part};

/// Everything that the summary of one file shows.
pub(crate) struct FileSummary<'a> {
    pub file: &'a str,
    pub model: ModelKind,
    pub summary: Summary,
    pub parts: &'a [Part],
    /// The bars that were asked for, and the notes in them.
    pub passage: Option<(Bars, Tally)>,
    pub warnings: &'a [String],
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}
