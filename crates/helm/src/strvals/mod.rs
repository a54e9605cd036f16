//! The language of `--set`: `a.b[0]=1,c={x,y}`.
//!
//! A hole is taken to hold no comma, backslash or brace.

mod error;
mod read;
mod store;

use std::ops::Range;

use tfvalues_data::Map;
use tfvalues_source::{KeyPath, Text};

pub use self::error::{Error, ErrorKind};
use self::read::Reader;
use self::store::Store;
use crate::Overridden;

/// Whose parser reads the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Helm 3, and so provider 2.
    Helm3,
    /// Helm 2.17, which provider 3.1 links. It has no limits, and panics where Helm 3 gives an error.
    Helm2,
}

/// What a value means.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// `--set`: booleans, null and whole numbers are converted.
    Auto,
    /// `--set-string`.
    String,
    /// `--set-json`.
    Json,
    /// `--set-literal`: one assignment, with no escapes.
    Literal,
    /// `--set-file`: the value names a file, which this reads.
    File(&'a dyn Fn(&str) -> Result<Text, String>),
}

/// What the parser did. Ranges and offsets count bytes of the line.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Those that were carried out, in order.
    pub assignments: Vec<Assignment>,
    /// Each comma that ended a value. Those between a list's items are not among them.
    pub commas: Vec<usize>,
    /// Each backslash that was dropped.
    pub backslashes: Vec<usize>,
    pub overridden: Vec<Overridden>,
    /// Why it stopped early.
    pub error: Option<Error>,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    /// It stops before a key that has a hole. After a comma it may spell part of a secret: quote `name`.
    pub path: KeyPath,
    pub name: Range<usize>,
    pub value: Range<usize>,
}

/// Carries out the assignments of `line` on `values`.
pub fn parse_into(line: &Text, values: &mut Map, mode: Mode<'_>, dialect: Dialect) -> Report {
    let mut report = Report::default();
    let mut reader = Reader::new(line, mode, dialect);
    let mut store = Store::new(dialect);
    while !reader.is_done() && report.error.is_none() {
        let mut statement = reader.statement();
        let (start, assignment) = (statement.start, statement.assignment.take());
        match store.carry_out(values, statement) {
            Ok(()) => report.assignments.extend(assignment),
            Err(mut error) => {
                let read = line.slice(start..error.range.end);
                error.uncertain |= read.has_holes() || read.mark().guess;
                report.error = Some(error);
            }
        }
    }
    Report { commas: reader.commas, backslashes: reader.backslashes, overridden: store.overridden, ..report }
}
