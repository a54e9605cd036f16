//! Measures of lines of text, which rules and fixes both go by.

use std::ops::Range;

pub(crate) fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// What stands before `offset` on its line.
pub(crate) fn lead(text: &str, offset: usize) -> &str {
    text.get(..offset).and_then(|before| before.rsplit('\n').next()).unwrap_or_default()
}

/// Where the line after that of `offset` starts, or else the end of the text.
pub(crate) fn next_line(text: &str, offset: usize) -> usize {
    text.get(offset..).and_then(|rest| rest.find('\n')).map_or(text.len(), |at| offset + at + 1)
}

/// Where the number stands in an expression such as `indent(2, text)`.
pub(crate) fn width_in(call: &str) -> Option<Range<usize>> {
    let start = call.len() - call.strip_prefix("indent(")?.trim_start().len();
    let end = call.len() - call[start..].trim_start_matches(|c: char| c.is_ascii_digit()).len();
    call[end..].starts_with(',').then_some(start..end)
}
