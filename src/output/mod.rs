//! Ways to show and save advice. Nothing here computes any.

pub(crate) mod atomic;
pub(crate) mod dashboard;
pub(crate) mod diagram;
pub(crate) mod export;
pub(crate) mod lines;
mod row;
pub(crate) mod smf;
mod style;
pub(crate) mod summary;
pub(crate) mod tablature;
mod table;
pub(crate) mod update;

pub(crate) use row::{Format, Layout, ModelKind, Row, RowWriter};
pub(crate) use style::{complain, note, warn};
