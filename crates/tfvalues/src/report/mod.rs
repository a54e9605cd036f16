//! How findings look, in each format.

mod excerpt;
mod json;
mod text;

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path};

use serde::Serialize;
use tfvalues_source::{Sources, Span, Text, normalize};

/// Turns findings and places into what is printed, with secrets masked unless they are asked for.
#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub sources: &'a Sources,
    pub working_directory: &'a Path,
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

    /// A path from the working directory, with `/` on every system.
    pub fn path(&self, path: &Path) -> String {
        let path = normalize(path);
        path.strip_prefix(self.working_directory)
            .unwrap_or(&path)
            .to_string_lossy()
            .replace(MAIN_SEPARATOR, "/")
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
