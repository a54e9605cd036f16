//! Go's quoted strings.

use std::fmt::Write;

use tfvalues_source::{Mark, Text, TextBuilder};
use unicode_general_category::{GeneralCategory, get_general_category};

use crate::traced::push_rewritten;

/// Go's `unicode.IsPrint`.
pub fn is_printable(character: char) -> bool {
    use GeneralCategory::*;
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    !matches!(
        get_general_category(character),
        Control
            | Format
            | Surrogate
            | PrivateUse
            | Unassigned
            | SpaceSeparator
            | LineSeparator
            | ParagraphSeparator
    )
}

/// `%#U`.
pub fn code_point(character: char) -> String {
    let number = format!("U+{:04X}", u32::from(character));
    if is_printable(character) { format!("{number} '{character}'") } else { number }
}

pub(super) fn escape(text: &str, delimiter: char, only_ascii: bool, out: &mut String) {
    for character in text.chars() {
        let code = u32::from(character);
        // Writing to a string cannot fail.
        let _ = match character {
            _ if character == delimiter || character == '\\' => write!(out, "\\{character}"),
            _ if is_printable(character) && (character.is_ascii() || !only_ascii) => {
                out.write_char(character)
            }
            '\x07' => out.write_str("\\a"),
            '\x08' => out.write_str("\\b"),
            '\x0c' => out.write_str("\\f"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            '\x0b' => out.write_str("\\v"),
            ..'\u{80}' => write!(out, "\\x{code:02x}"),
            ..'\u{10000}' => write!(out, "\\u{code:04x}"),
            _ => write!(out, "\\U{code:08x}"),
        };
    }
}

/// `strconv.Quote`.
pub fn quote(text: &str) -> String {
    quote_bytes(text.as_bytes(), false)
}

pub(super) fn quote_bytes(bytes: &[u8], only_ascii: bool) -> String {
    let mut quoted = String::from('"');
    for chunk in bytes.utf8_chunks() {
        escape(chunk.valid(), '"', only_ascii, &mut quoted);
        quoted.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    quoted + "\""
}

/// The quotes have no origin of their own, so that a quoted scalar is blamed on what is inside them.
pub fn push_quoted(out: &mut TextBuilder, text: &Text) {
    let quotes = if text.is_empty() { text.mark() } else { Mark::NONE };
    out.push_str("\"", &quotes);
    push_rewritten(out, text, |part, escaped| escape(part, '"', false, escaped));
    out.push_str("\"", &quotes);
}
