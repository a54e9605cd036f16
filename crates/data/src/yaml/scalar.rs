//! Gives a parsed scalar the ranges of the text that it was read from.

use std::ops::Range;

use libyaml_safer::ScalarStyle;
use tfvalues_source::{Text, TextBuilder};

pub(super) struct Scalar<'a> {
    /// What the parser made of it.
    pub value: &'a str,
    pub style: ScalarStyle,
    /// With its quotes or header. It is one byte past the text if a newline was added to that.
    pub range: Range<usize>,
}

impl Scalar<'_> {
    /// `input` is what the parser read in place of `text`.
    pub fn trace(&self, text: &Text, input: &str) -> Text {
        let content = self.content(input);
        let value = self.without_added_newline(input);
        if value.is_empty() {
            return Text::new("", text.mark_of(self.range.clone()));
        }
        match input.get(content.clone()) {
            Some(written) if written == value => text.slice(content),
            written => self.align(text, written.unwrap_or_default(), content.start, value),
        }
    }

    /// The offset of a `\/`, which libyaml accepts and go-yaml does not.
    pub fn escaped_slash(&self, input: &str) -> Option<usize> {
        if self.style != ScalarStyle::DoubleQuoted {
            return None;
        }
        let mut bytes = input.get(self.range.clone())?.bytes().zip(self.range.clone());
        loop {
            let (_, offset) = bytes.find(|(byte, _)| *byte == b'\\')?;
            if bytes.next()?.0 == b'/' {
                return Some(offset);
            }
        }
    }

    /// The offset of a `?` outside quotes, at which go-yaml ends a scalar that is in brackets.
    pub fn bare_question_mark(&self, input: &str) -> Option<usize> {
        let at = self.written(input).find('?').filter(|_| self.style == ScalarStyle::Plain)?;
        Some(self.range.start + at)
    }

    pub fn is_block(&self) -> bool {
        matches!(self.style, ScalarStyle::Literal | ScalarStyle::Folded)
    }

    fn written<'i>(&self, input: &'i str) -> &'i str {
        input.get(self.range.start..self.range.end.min(input.len())).unwrap_or_default()
    }

    fn content(&self, input: &str) -> Range<usize> {
        let (start, written) = (self.range.start, self.written(input));
        let end = start + written.len();
        match self.style {
            ScalarStyle::Plain => start..end,
            _ if self.is_block() => written.find(['\n', '\r']).map_or(end, |header| start + header + 1)..end,
            _ => start + 1..end.saturating_sub(1),
        }
    }

    fn without_added_newline(&self, input: &str) -> &str {
        if !self.is_block() || self.range.end <= input.len() {
            return self.value;
        }
        let written = self.written(input);
        let keeps_blank_lines = written.chars().take(3).any(|c| c == '+');
        if keeps_blank_lines || !written.trim_end_matches(' ').ends_with(['\n', '\r']) {
            return self.value.strip_suffix('\n').unwrap_or(self.value);
        }
        self.value
    }

    /// Walks both strings in step. They differ only in escapes, and in blanks that were folded away.
    fn align(&self, text: &Text, mut written: &str, mut at: usize, mut value: &str) -> Text {
        let mut traced = TextBuilder::new();
        while let Some(wanted) = value.chars().next() {
            let (read, produced) = match self.step(written, value, wanted) {
                Step::Same(length) => {
                    traced.push_slice(text, at..at + length);
                    (length, length)
                }
                Step::Dropped(length) => (length, 0),
                Step::Replaced(length) => {
                    // An escaped quote may have been swapped for the other kind.
                    let swapped = wanted == '"' && text.as_str().get(at..at + length) == Some("\\'");
                    let character = if swapped { '\'' } else { wanted };
                    traced.push_str(character.encode_utf8(&mut [0; 4]), &text.mark_of(at..at + length));
                    (length, wanted.len_utf8())
                }
            };
            written = written.get(read..).unwrap_or_default();
            value = value.get(produced..).unwrap_or_default();
            at += read;
        }
        traced.finish()
    }

    fn step(&self, written: &str, value: &str, wanted: char) -> Step {
        let escape = match self.style {
            ScalarStyle::DoubleQuoted => Some(b'\\'),
            ScalarStyle::SingleQuoted => Some(b'\''),
            _ => None,
        };
        let pairs = written.bytes().zip(value.bytes());
        let same = pairs.take_while(|(a, b)| a == b && Some(*a) != escape).count();
        match (written.floor_char_boundary(same), written.chars().next()) {
            (0, Some(first)) if escape.map(char::from) == Some(first) => escape_step(written),
            (0, Some(first @ ('\n' | '\u{85}'))) if wanted == ' ' => Step::Replaced(first.len_utf8()),
            (0, Some(' ')) => Step::Dropped(written.len() - written.trim_start_matches(' ').len()),
            (0, Some(first)) if first.is_whitespace() => Step::Dropped(first.len_utf8()),
            (0, _) => Step::Replaced(0),
            (same, _) => Step::Same(same),
        }
    }
}

/// What became of the next bytes of the written text.
enum Step {
    Same(usize),
    Dropped(usize),
    /// They stand for the value's next character.
    Replaced(usize),
}

fn escape_step(written: &str) -> Step {
    match written.chars().nth(1) {
        Some('\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}') => Step::Dropped(1),
        Some('x') => Step::Replaced(4),
        Some('u') => Step::Replaced(6),
        Some('U') => Step::Replaced(10),
        _ => Step::Replaced(2),
    }
}
