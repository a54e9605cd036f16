//! How findings look, in each format.

mod concise;
mod diff;
mod excerpt;
mod github;
mod gitlab;
mod json;
mod junit;
mod patch;
mod sarif;
mod summary;
mod text;
mod values;

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;
use tfvalues_source::{Cause, Sources, Span, Text, normalize};

use crate::paths::portable;

/// Fixed, so that a report is the same in every terminal and log.
const WIDTH: usize = 120;

/// Turns findings and places into what is printed, with secrets masked unless they are asked for.
#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub sources: &'a Sources,
    pub working_directory: &'a Path,
    /// The folder that printed paths start at.
    pub base: &'a Path,
    pub show_sensitive: bool,
}

/// A span as every format gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Reporter<'_> {
    pub fn shown<'t>(&self, text: &'t Text) -> Cow<'t, str> {
        text.shown(self.show_sensitive)
    }

    pub fn path(&self, path: &Path) -> String {
        let absolute = normalize(&self.working_directory.join(path));
        portable(&normalize(absolute.strip_prefix(self.base).unwrap_or(path)))
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        let at = self.sources.locate(span)?;
        let file = self.path(&at.path);
        Some(Place {
            file,
            line: at.line,
            column: at.column,
            end_line: at.end_line,
            end_column: at.end_column,
        })
    }

    /// `main.tf:14`.
    pub fn file_and_line(&self, span: Span) -> Option<String> {
        self.place(span).map(|place| format!("{}:{}", place.file, place.line))
    }
}

/// The text, cut to at most this many characters and an ellipsis.
pub fn shortened(text: &str, characters: usize) -> Cow<'_, str> {
    text.char_indices().nth(characters).map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]).into())
}

/// `aws_vpc.main.id`.
pub fn cause_name(cause: &Cause) -> String {
    match &cause.attribute {
        Some(attribute) => format!("{}.{attribute}", cause.subject),
        None => cause.subject.to_string(),
    }
}

/// "a, b, c and 4 more".
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const NAMED: usize = 3;
    let named = names.iter().take(NAMED).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > NAMED { format!("{named} and {} more", names.len() - NAMED) } else { named }
}
