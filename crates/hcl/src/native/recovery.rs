//! Finds where a broken item ends, by its brackets or, failing that, by indentation.

use super::token::{self, Kind};

/// Indentation is looked for only this far back, so that one long line costs no quadratic time.
const MAX_LINE: usize = 400;

pub(super) struct Resumption {
    /// The end of the item's last line.
    pub at: usize,
    /// Its brackets balance, so what follows is certainly another item.
    pub certain: bool,
}

/// What stands before `offset` on its line.
fn line_before(source: &str, offset: usize) -> Option<&[u8]> {
    let from = offset.saturating_sub(MAX_LINE);
    let before = source.as_bytes().get(from..offset)?;
    let start = before.iter().rposition(|byte| *byte == b'\n').map(|at| at + 1);
    before.get(start.or((from == 0).then_some(0))?..)
}

/// The indentation of the line that `offset` is in.
fn indentation(source: &str, offset: usize) -> usize {
    line_before(source, offset).map_or(0, |line| line.len() - line.trim_ascii_start().len())
}

/// The indentation of `offset`, if nothing comes before it on its line.
fn leading(source: &str, offset: usize) -> Option<usize> {
    let before = source.as_bytes().get(..offset)?;
    let blanks = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    before[..offset - blanks].ends_with(b"\n").then_some(blanks)
}

/// Whether `later` begins a line that is indented less than the line of `open`.
pub(super) fn is_outdented(source: &str, open: usize, later: usize) -> bool {
    leading(source, later).is_some_and(|blanks| blanks < indentation(source, open))
}

/// Whether `later` begins a line that is not indented under the line of `open`.
pub(super) fn has_left(source: &str, open: usize, later: usize) -> bool {
    leading(source, later).is_some_and(|blanks| blanks <= indentation(source, open))
}

/// Where to go on after the broken item that begins at `start`.
pub(super) fn end_of_item(source: &str, start: usize) -> Resumption {
    let indent = indentation(source, start);
    let (mut closers, mut at) = (Vec::new(), start);
    let (mut line_end, mut by_indentation) = (None, None);
    loop {
        let token = token::scan(source, at);
        at = token.end;
        let begins_line = !matches!(token.kind, Kind::Newline | Kind::Comment | Kind::End);
        if let Some(end) = line_end.take_if(|_| begins_line) {
            let blanks = indentation(source, token.start);
            if blanks < indent || blanks == indent && !token.kind.is_closer() {
                by_indentation.get_or_insert(end);
            }
            if blanks < indent {
                break;
            }
        }
        match token.kind {
            Kind::Newline | Kind::End if closers.is_empty() => {
                return Resumption { at: token.start, certain: !continues_below(source, at, indent) };
            }
            Kind::End | Kind::UnclosedComment => break,
            Kind::Newline => _ = line_end.get_or_insert(token.start),
            Kind::OpenBrace | Kind::OpenBracket | Kind::OpenParen => closers.push(token.kind.closer()),
            Kind::Quote => at += string_length(&source[at..]),
            Kind::Heredoc => at += heredoc_length(&source[at..], token::heredoc_word(&source[token.range()])),
            kind => _ = closers.pop_if(|closer| *closer == kind),
        }
    }
    Resumption { at: by_indentation.unwrap_or(source.len()), certain: false }
}

/// Whether what follows `from` looks like more of the same item, rather than the start of another.
fn continues_below(source: &str, mut from: usize, indent: usize) -> bool {
    loop {
        let token = token::scan(source, from);
        from = token.end;
        let blanks = indentation(source, token.start);
        return match token.kind {
            Kind::Newline | Kind::Comment => continue,
            Kind::End => false,
            Kind::CloseBrace => blanks >= indent,
            Kind::Name => {
                let next = token::scan(source, from).kind;
                blanks != indent || !matches!(next, Kind::Equals | Kind::Quote | Kind::OpenBrace)
            }
            _ => true,
        };
    }
}

/// Up to the closing quote, or the end of the line.
fn string_length(rest: &str) -> usize {
    let mut escaped = false;
    for (at, byte) in rest.bytes().enumerate() {
        match byte {
            b'\n' => return at,
            b'"' if !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    rest.len()
}

/// Up to the end of the closing word, or of the text.
fn heredoc_length(rest: &str, word: &str) -> usize {
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim() == word {
            return length + line.trim_end().len();
        }
        length += line.len();
    }
    length
}
