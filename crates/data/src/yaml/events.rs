//! The one place that calls libyaml, and that keeps its panics from spreading.

use std::cell::Cell;
use std::io::{BufReader, Chain, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use libyaml_safer::{Encoding, Error, ErrorKind, EventData, Parser};
use tfvalues_source::Text;

use crate::DecodeError;

/// libyaml widens all that it is given to four bytes a character, so it is given a little at a time.
const CHUNK_BYTES: usize = 2048;
const BOM: &str = "\u{feff}";

thread_local! {
    static PARSING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is inside the YAML parser, whose panics become errors and must not be printed.
pub fn panic_is_contained() -> bool {
    PARSING.get()
}

pub(super) struct Event {
    pub data: EventData,
    pub range: Range<usize>,
    pub column: usize,
}

pub(super) struct Events<'a> {
    text: &'a Text,
    parser: Parser<BufReader<Chain<&'a [u8], &'static [u8]>>>,
    skipped: usize,
    /// Where the last event ended.
    pub position: usize,
}

impl<'a> Events<'a> {
    /// `input` is the string of `text`, but for characters that were swapped to get it past libyaml.
    pub fn new(text: &'a Text, input: &'a str) -> Events<'a> {
        let body = input.strip_prefix(BOM).unwrap_or(input);
        // libyaml-safer 0.3 panics if a block scalar or an escape ends the input.
        let ending: &[u8] = if body.ends_with('\n') { b"" } else { b"\n" };
        let mut parser = Parser::new();
        parser.set_encoding(Encoding::Utf8);
        parser.set_input(BufReader::with_capacity(CHUNK_BYTES, body.as_bytes().chain(ending)));
        Events { text, parser, skipped: input.len() - body.len(), position: 0 }
    }

    pub fn next(&mut self) -> Result<Event, DecodeError> {
        PARSING.set(true);
        let parsed = catch_unwind(AssertUnwindSafe(|| self.parser.parse()));
        PARSING.set(false);
        match parsed {
            Ok(Ok(event)) => {
                let range = self.offset(event.start_mark)..self.offset(event.end_mark);
                self.position = range.end;
                Ok(Event { data: event.data, range, column: event.start_mark.column as usize })
            }
            Ok(Err(error)) => Err(self.describe(&error)),
            Err(_) => Err(DecodeError::limit(self.text, self.position, "this YAML syntax is not supported")),
        }
    }

    fn offset(&self, mark: libyaml_safer::Mark) -> usize {
        self.skipped + mark.index as usize
    }

    fn describe(&self, error: &Error) -> DecodeError {
        let Some(problem) = error.problem_mark() else {
            let offset = self.text.as_str().find(is_forbidden).unwrap_or(self.position);
            return DecodeError::new(self.text, offset, error.problem());
        };
        let context = error.context_mark().unwrap_or(problem);
        // go-yaml v2 counts from 1 only for the scanner's errors, and names no first line.
        let in_scanner = error.kind() == ErrorKind::Scanner;
        let after_added_newline = in_scanner && self.offset(problem) > self.text.len();
        let line = match problem.line.saturating_sub(after_added_newline.into()) {
            0 => context.line,
            line => line + u64::from(in_scanner),
        };
        DecodeError {
            context_offset: self.offset(context).min(self.text.len()),
            line: (line > 0).then_some(line as usize),
            ..DecodeError::new(self.text, self.offset(problem), error.problem())
        }
    }
}

/// Whether YAML allows the character only as an escape.
pub fn is_forbidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// libyaml skips a byte order mark at the start of any line, where go-yaml takes it for a letter. These
/// are the swaps that make it one.
pub(super) fn inner_boms(input: &str) -> impl Iterator<Item = (usize, char)> {
    let found = memchr::memchr_iter(BOM.as_bytes()[0], input.as_bytes());
    found.filter(|&at| input[..at].ends_with('\n') && input[at..].starts_with(BOM)).map(|at| (at, '\u{fefc}'))
}

/// For what go-yaml accepts and libyaml does not: a byte to swap for another that is read alike.
pub(super) fn repair(input: &str, error: &DecodeError) -> Option<(usize, char)> {
    match error.message.as_str() {
        "found unknown escape character" if input.get(error.offset..)?.starts_with("\\'") => {
            Some((error.offset + 1, '"'))
        }
        "found unexpected ':'" if input.get(error.offset..)?.starts_with(':') => Some((error.offset, '_')),
        _ => None,
    }
}
