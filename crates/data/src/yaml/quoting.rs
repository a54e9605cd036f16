//! How each writer quotes a string.

use tfvalues_source::Text;

use super::{Dialect, Style, resolve, timestamp};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Plain,
    Single,
    Double,
    Literal,
}

pub(super) fn choose(text: &Text, style: Style) -> Quoting {
    let string = text.as_str();
    let is_special = |c: char| !(is_printable(c) || (c == '\t' && style == Style::HelmPretty));
    let neighbours = || string.chars().zip(string.chars().skip(1));
    let has_break = string.contains(is_break);
    if string.contains(is_special) || (has_break && neighbours().any(|(a, b)| a == ' ' && is_break(b))) {
        Quoting::Double
    } else if string.contains('\n') {
        if string.ends_with(' ') { Quoting::Double } else { Quoting::Literal }
    } else if style == Style::Terraform
        || string.contains('\t')
        || reads_as_another_type(string)
        || (has_break && neighbours().any(|(a, b)| is_break(a) && b == ' '))
    {
        Quoting::Double
    } else if has_break || has_indicator(string) || text.has_holes() {
        // Quotes tell the reader that a hole is part of a string, whatever fills it.
        Quoting::Single
    } else {
        Quoting::Plain
    }
}

pub(super) fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// go-yaml escapes all that lies outside the basic plane too.
fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

fn reads_as_another_type(string: &str) -> bool {
    resolve::plain(string, Dialect::Helm).is_some()
        || (string.starts_with(|c| matches!(c, '0'..='9' | '+' | '-'))
            && (timestamp::parse(string).is_some() || is_base_60(string)))
}

/// YAML 1.1 reads `1:20` as a number. go-yaml does not, but quotes it for readers that do.
fn is_base_60(string: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let unsigned = string.strip_prefix(['+', '-']).unwrap_or(string);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let Some((first, rest)) = whole.split_once(':') else { return false };
    first.starts_with(|c: char| c.is_ascii_digit())
        && is_digits(first)
        && is_digits(fraction)
        && rest.split(':').all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}

fn has_indicator(string: &str) -> bool {
    string.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["---", "...", "- ", "? "].iter().any(|start| string.starts_with(start))
        || matches!(string, "-" | "?")
        || string.ends_with([' ', ':'])
        || string.contains(": ")
        || string.contains(" #")
}

/// What stands for `c` between double quotes, if it cannot stand for itself.
pub(super) fn escape(c: char) -> Option<String> {
    let letter = match c {
        '"' | '\\' => c,
        '\0' => '0',
        '\u{7}' => 'a',
        '\u{8}' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\u{b}' => 'v',
        '\u{c}' => 'f',
        '\r' => 'r',
        '\u{1b}' => 'e',
        '\u{85}' => 'N',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ if is_printable(c) => return None,
        ..='\u{ff}' => return Some(format!("\\x{:02X}", u32::from(c))),
        '\u{100}'..='\u{ffff}' => return Some(format!("\\u{:04X}", u32::from(c))),
        _ => return Some(format!("\\U{:08X}", u32::from(c))),
    };
    Some(format!("\\{letter}"))
}
