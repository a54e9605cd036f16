//! Spelling text as HCL.

use std::fmt::Write;
use std::ops::Range;

pub(crate) fn starts_identifier(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub(crate) fn continues_identifier(c: char) -> bool {
    c == '-' || unicode_ident::is_xid_continue(c)
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(starts_identifier) && text.chars().all(continues_identifier)
}

/// Whether a character would break the line, or not be seen on it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// A string literal, on one line, that reads back as `text`.
pub fn quote(text: &str) -> String {
    quote_avoiding(text, |_| false)
}

/// Like [`quote`], with a `\u` escape for each character that the literal's carrier would harm.
pub fn quote_avoiding(text: &str, avoid: impl Fn(char) -> bool) -> String {
    format!("\"{}\"", escape(text, 0..text.len(), avoid))
}

/// How [`quote_avoiding`] spells the part of `text` at `range`, which depends on what follows that part.
pub fn escape(text: &str, range: Range<usize>, avoid: impl Fn(char) -> bool) -> String {
    let mut quoted = String::new();
    let text = text.get(range.start..).unwrap_or_default();
    for (at, c) in text.char_indices().take_while(|(at, _)| *at < range.len()) {
        let opens_template = matches!(c, '$' | '%') && text[at + 1..].starts_with('{') && !avoid('{');
        match c {
            _ if avoid(c) => push_code_point(&mut quoted, c),
            _ if opens_template => quoted.extend([c, c]),
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if is_unprintable(c) => push_code_point(&mut quoted, c),
            _ => quoted.push(c),
        }
    }
    quoted
}

fn push_code_point(quoted: &mut String, c: char) {
    _ = match c as u32 {
        code @ ..=0xffff => write!(quoted, "\\u{code:04x}"),
        code => write!(quoted, "\\U{code:08x}"),
    };
}

/// An object's key: bare where it can be. A first key `for` would start a loop.
pub fn quote_key(key: &str) -> String {
    if is_identifier(key) && key != "for" { key.to_owned() } else { quote(key) }
}
