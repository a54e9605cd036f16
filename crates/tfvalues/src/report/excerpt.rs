//! Lines of a file as they may be quoted: inert, with secrets masked, and each character in its column.

use std::ops::Range;

use tfvalues_source::SourceFile;

use super::Reporter;
use crate::terminal::inert_char;

pub(super) struct Excerpt<'a> {
    original: &'a str,
    /// Where `original` starts in its file.
    start: usize,
    pub text: String,
    pub first_line: usize,
}

/// The whole lines that hold a range, without the last one's line break or a byte order mark.
pub(super) fn lines_around(text: &str, range: Range<usize>) -> Range<usize> {
    let (before, _) = text.split_at(text.floor_char_boundary(range.start));
    let (until, after) = text.split_at(text.floor_char_boundary(range.end.max(range.start)));
    let top = text.len() - text.trim_start_matches('\u{feff}').len();
    let start = before.rfind('\n').map_or(top, |newline| newline + 1);
    start..(until.len() + after.find('\n').unwrap_or(after.len())).max(start)
}

impl Reporter<'_> {
    pub(super) fn excerpt<'f>(&self, file: &'f SourceFile, range: Range<usize>) -> Excerpt<'f> {
        let lines = lines_around(&file.text, range);
        let original = file.text.get(lines.clone()).unwrap_or_default();
        let masked = self.masked(file, lines.clone()).replace("\r\n", " \n");
        let text = masked.trim_end_matches('\r').chars().map(inert_char).collect();
        Excerpt { original, start: lines.start, text, first_line: file.position(lines.start).0 }
    }

    /// A part of a file, with a star for each character of a secret but its line breaks.
    pub fn masked(&self, file: &SourceFile, range: Range<usize>) -> String {
        let hidden = if self.show_sensitive { Vec::new() } else { self.sources.hidden(file.id) };
        let (mut hidden, mut hidden_until) = (hidden.into_iter().peekable(), 0);
        let mask = |(at, c): (usize, char)| {
            while let Some(secret) = hidden.next_if(|secret| secret.start <= range.start + at) {
                hidden_until = hidden_until.max(secret.end);
            }
            if range.start + at < hidden_until && !matches!(c, '\n' | '\r') { '*' } else { c }
        };
        file.text.get(range.clone()).unwrap_or_default().char_indices().map(mask).collect()
    }
}

impl Excerpt<'_> {
    /// Where a range of the file lies in the excerpt's text.
    pub fn range_of(&self, range: Range<usize>) -> Range<usize> {
        self.offset_of(range.start)..self.offset_of(range.end.max(range.start))
    }

    fn offset_of(&self, offset: usize) -> usize {
        let before = self.original.char_indices().take_while(|(at, _)| self.start + at < offset).count();
        self.text.char_indices().nth(before).map_or(self.text.len(), |(at, _)| at)
    }
}
