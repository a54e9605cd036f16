//! Strings in any quotes, with any language's escapes.

use tfvalues_expr::evaluate_constant;
use tfvalues_hcl::quote;

use super::bare::is_reference;
use super::key::leading_key;
use super::{Step, Translator, group_length};
use crate::repair::{Cause, Doubt, parse_scratch};

/// The characters that may close a string which `open` begins.
fn closers(open: char) -> Option<&'static str> {
    Some(match open {
        '"' => "\"",
        '\'' => "'",
        '`' => "`",
        '“' | '”' | '„' | '″' => "”“″\"",
        '‘' | '’' => "’‘'",
        '«' => "»",
        _ => return None,
    })
}

/// Whether what follows a quote shows that the quote ends its string.
fn ends_string(after: &str) -> bool {
    !after.starts_with(char::is_alphanumeric) || leading_key(after).is_some()
}

/// Whether it starts as a Windows path whose backslashes are not doubled. No quote in one is escaped.
fn is_raw_path(text: &str) -> bool {
    let after_drive =
        text.strip_prefix(|c: char| c.is_ascii_alphabetic()).and_then(|rest| rest.strip_prefix(":\\"));
    after_drive.is_some_and(|rest| !rest.starts_with('\\'))
}

/// Whether the double quotes that are not escaped do not pair up.
pub(super) fn has_odd_quotes(text: &str) -> bool {
    text.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1
}

pub(super) fn holds_reference(template: &str) -> bool {
    template.split("${").skip(1).any(|inside| is_reference(inside.trim_start()))
}

/// The length of the string's content, which starts at the start of `text`.
fn content_length(text: &str, open: char) -> Option<usize> {
    let closers = closers(open)?;
    if open == '"' && is_raw_path(text) {
        return text.find('"');
    }
    let (mut chars, mut in_inner_quotes) = (text.char_indices(), false);
    while let Some((at, c)) = chars.next() {
        let after = &text[at + c.len_utf8()..];
        match c {
            '\\' => _ = chars.next(),
            '\'' if open == c && after.starts_with(c) && at > 0 => _ = chars.next(),
            '”' if open == '"'
                && !text[..at].contains('“')
                && after.trim_start().starts_with([',', ':', '}', ']']) =>
            {
                return Some(at);
            }
            _ if !closers.contains(c) || std::mem::take(&mut in_inner_quotes) => {}
            _ if ends_string(after)
                && !(text[..at].ends_with(['{', '[']) && after.starts_with(char::is_alphanumeric)) =>
            {
                return Some(at);
            }
            _ => match group_length(text).filter(|length| text[*length..].starts_with(c)) {
                // JSON was pasted between quotes as it is.
                Some(length) => return Some(length),
                None => in_inner_quotes = !matches!(c, '\'' | '’'),
            },
        }
    }
    None
}

impl<'a> Translator<'a> {
    pub(super) fn is_at_string(&self) -> bool {
        self.rest.starts_with("u'") || self.rest.starts_with(|c| closers(c).is_some())
    }

    pub(super) fn string(&mut self) -> Step {
        self.take_any(&["u"]);
        if let Some(content) = self.unclosed() {
            self.lacks_quote = false;
            self.note(Cause::LostQuote);
            self.take(content.len() + 1);
            let text = self.decoded(content.trim_end_matches('\''), '"');
            self.hcl.push_str(&quote(&text));
            return Ok(());
        }
        let open = self.rest.chars().next().ok_or(Doubt::Unreadable)?;
        let length = content_length(&self.rest[open.len_utf8()..], open).ok_or(Doubt::Unreadable)?;
        let written = self.take(self.rest.ceil_char_boundary(open.len_utf8() + length + 1));
        let content = &written[open.len_utf8()..][..length];
        let is_plain =
            open == '"' && written.ends_with('"') && !content.contains(['\\', '"', '{', '\n', '\r']);
        if is_plain || parse_scratch(written).is_some_and(|expr| evaluate_constant(&expr).is_ok()) {
            self.hcl.push_str(written);
            return Ok(());
        }
        if holds_reference(content) && open == '"' {
            return Err(Doubt::Reference);
        }
        if !written.starts_with('"') || !written.ends_with('"') {
            self.note(if matches!(open, '\'' | '`') { Cause::Foreign } else { Cause::Typographic });
        }
        let text = self.decoded(content, open);
        self.hcl.push_str(&quote(&text));
        Ok(())
    }

    /// The content of the string ahead, if the one quote that the text lacks belongs at the end of its line.
    fn unclosed(&self) -> Option<&'a str> {
        let inside = self.rest.strip_prefix('"').filter(|_| self.lacks_quote)?;
        let (line, after) = inside.split_at(inside.find(['"', '\n'])?);
        after.starts_with('\n').then(|| line.trim_end().trim_end_matches(','))
    }

    fn decoded(&mut self, content: &str, open: char) -> String {
        let mut text = if open == '\'' { content.replace("''", "'") } else { content.to_owned() };
        let has_inner_quotes = open == '"' && text.replace("\\\\", "").replace("\\\"", "").contains('"');
        if has_inner_quotes || text.contains('\n') {
            self.note(Cause::InnerQuotes);
        }
        if open == '"' && (text.contains("${") || text.contains("%{")) {
            self.note(Cause::TemplateMarker);
            text = text.replace("$${", "${").replace("%%{", "%{");
        }
        if has_inner_quotes && text.starts_with(['{', '[']) {
            return text;
        }
        self.unescaped(&text)
    }

    fn unescaped(&mut self, text: &str) -> String {
        let (mut plain, mut rest, mut has_stray) = (String::new(), text, false);
        while let Some((before, after)) = rest.split_once('\\') {
            let (c, length) = escape(after).unwrap_or_else(|| {
                has_stray = true;
                ('\\', 0)
            });
            if after.starts_with(['/', 'b', 'f']) || c.len_utf16() == 2 && after.starts_with('u') {
                self.note(Cause::JsonEscape);
            }
            plain.push_str(before);
            plain.push(c);
            rest = &after[length..];
        }
        let is_windows_path = text.get(1..3) == Some(":\\") && !text.contains("\\\\");
        if has_stray || is_windows_path {
            self.causes.retain(|cause| *cause != Cause::JsonEscape);
            self.note(Cause::Backslash);
        }
        // One who escapes nothing means every backslash, also before an `n`.
        let after_server_mark = text.strip_prefix("\\\\").unwrap_or(text);
        let escapes_nothing = has_stray && !after_server_mark.contains("\\\\") && !text.contains("\\\"");
        if escapes_nothing || is_windows_path { text.to_owned() } else { plain + rest }
    }
}

/// The character that the text after a backslash stands for, and how much of the text that takes.
fn escape(after: &str) -> Option<(char, usize)> {
    let code = |from: usize, digits: usize| {
        let digits = after.get(from..from + digits).filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok()
    };
    let c = match after.chars().next()? {
        c @ ('"' | '\'' | '\\' | '/' | '`') => c,
        c @ ('$' | '%') if after[1..].starts_with('{') => c,
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'b' => '\u{8}',
        'f' => '\u{c}',
        'x' => return Some((char::from_u32(code(1, 2)?)?, 3)),
        'U' => return Some((char::from_u32(code(1, 8)?)?, 9)),
        'u' => {
            let second = code(7, 4).filter(|_| after.get(5..7) == Some("\\u"));
            let units = [code(1, 4)?].into_iter().chain(second).map(|unit| unit as u16);
            let c = char::decode_utf16(units).next()?.ok()?;
            return Some((c, 6 * c.len_utf16() - 1));
        }
        _ => return None,
    };
    Some((c, 1))
}
