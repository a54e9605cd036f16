//! The text of every file that a span may point into.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::{FileId, FileKind, Span};

#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// As given to the [`World`](crate::World), or a label such as `-var pools` for an argument.
    pub path: PathBuf,
    pub text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn span(&self) -> Span {
        Span::new(self.id, 0..self.text.len())
    }

    /// The text at `span`, or nothing if the span does not lie in this file.
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).filter(|_| span.file == self.id).unwrap_or_default()
    }

    /// The line and the column in characters, both counted from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let offset = self.text.floor_char_boundary(offset);
        let line = starts.partition_point(|&start| start <= offset);
        let before = self.text[starts[line - 1]..offset].trim_start_matches('\u{feff}');
        (line, before.chars().count() + 1)
    }
}

/// A span as people count it: from 1, with `end_column` just past the last character.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

/// An append-only table of files, shared by all threads of a run.
#[derive(Debug, Default)]
pub struct Sources(Mutex<Table>);

#[derive(Debug, Default)]
struct Table {
    files: Vec<Arc<SourceFile>>,
    /// A path has several versions while a fix is being proved.
    versions: HashMap<(PathBuf, FileKind), Vec<Arc<SourceFile>>>,
    hidden: BTreeSet<Span>,
}

impl Sources {
    pub fn new() -> Arc<Sources> {
        Arc::default()
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Registers a file. The same path, kind and text give the same file again.
    pub fn add(
        &self,
        path: impl Into<PathBuf>,
        kind: FileKind,
        text: impl Into<Arc<str>>,
    ) -> Arc<SourceFile> {
        let (path, text) = (path.into(), text.into());
        let table = &mut *self.table();
        let versions = table.versions.entry((path.clone(), kind)).or_default();
        if let Some(known) = versions.iter().find(|file| file.text == text) {
            return known.clone();
        }
        let id = FileId::new(table.files.len(), kind);
        let file = Arc::new(SourceFile { id, path, text, line_starts: OnceLock::new() });
        versions.push(file.clone());
        table.files.push(file.clone());
        file
    }

    pub fn get(&self, id: FileId) -> Option<Arc<SourceFile>> {
        self.table().files.get(id.index()?).cloned()
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let file = self.get(span.file)?;
        let (line, column) = file.position(span.start as usize);
        let (end_line, end_column) = file.position(span.end as usize);
        Some(Location { path: file.path.clone(), line, column, end_line, end_column })
    }

    /// Records that the text at `span` spells a secret, so that quoted lines mask it.
    pub fn hide(&self, span: Span) {
        if !span.is_none() {
            self.table().hidden.insert(span);
        }
    }

    /// The ranges of a file that spell secrets, by their start. They may overlap.
    pub fn hidden(&self, file: FileId) -> Vec<Range<usize>> {
        let whole = Span { file, start: 0, end: 0 }..=Span { file, start: u32::MAX, end: u32::MAX };
        self.table().hidden.range(whole).map(|span| span.range()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_a_byte_order_mark() {
        let file = Sources::new().add("a.tf", FileKind::Config, "\u{feff}é = 1\r\nb = 2");
        assert_eq!(file.position(5), (1, 2));
        assert_eq!(file.position(11), (2, 1));
        assert_eq!(file.position(usize::MAX), (2, 6));
    }

    #[test]
    fn an_edited_file_is_a_new_version() {
        let sources = Sources::new();
        let first = sources.add("a.tf", FileKind::Installed, "a = 1").id;
        assert_eq!(sources.add("a.tf", FileKind::Installed, "a = 1").id, first);
        assert_ne!(sources.add("a.tf", FileKind::Installed, "a = 2").id, first);
        assert_eq!(first.kind(), Some(FileKind::Installed));
    }
}
