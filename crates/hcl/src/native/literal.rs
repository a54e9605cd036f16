//! The literal text of a template, with its escapes.

use std::ops::Range;

use tfvalues_source::{Diagnostic, Text, TextBuilder};

use super::Parser;
use crate::input::hexadecimal;
use crate::rules::{Result, syntax_error};

impl Parser<'_> {
    /// Where the literal text ahead ends: at `${`, `%{` or the closing quote, or else after the line.
    pub(super) fn literal_end(&self, quoted: bool) -> usize {
        let (bytes, mut at) = (self.input.as_str().as_bytes(), self.at);
        loop {
            at += match bytes.get(at..).unwrap_or_default() {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [] | [b'$' | b'%', b'{', ..] => return at,
                [b'"' | b'\n' | b'\r', ..] if quoted => return at,
                [b'\\', next, ..] if quoted && !matches!(next, b'\n' | b'\r') => 2,
                [b'\n', ..] => return at + 1,
                [b'\r', after @ ..] if !after.starts_with(b"\n") => return at,
                _ => 1,
            };
        }
    }

    /// Takes the literal text up to `end`, with each escape as a range of its own.
    pub(super) fn literal(&mut self, end: usize, quoted: bool) -> Result<Text> {
        let (mut literal, mut at) = (TextBuilder::new(), self.at);
        self.move_to(end);
        while let Some(escape) = self.next_escape(at..end, quoted) {
            literal.push_slice(self.input.text, at..escape);
            let (c, length) = self.escape_at(escape)?;
            at = escape + length;
            self.input.push_escape(&mut literal, c, escape..at);
        }
        if literal.is_empty() {
            return Ok(self.input.text.slice(at..end));
        }
        literal.push_slice(self.input.text, at..end);
        Ok(literal.finish())
    }

    fn next_escape(&self, range: Range<usize>, quoted: bool) -> Option<usize> {
        let bytes = self.input.as_str().as_bytes().get(..range.end)?;
        range.into_iter().find(|&at| match bytes[at..] {
            [b'\\', ..] => quoted,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => true,
            _ => false,
        })
    }

    /// The character that the escape stands for, and the escape's length.
    fn escape_at(&self, at: usize) -> Result<(char, usize)> {
        let rest = self.input.from(at);
        let code_point = |digits| Some((char::from_u32(hexadecimal(&rest[2..], digits)?)?, digits + 2));
        let escape = match rest.as_bytes() {
            [b'\\', b'n', ..] => Some(('\n', 2)),
            [b'\\', b'r', ..] => Some(('\r', 2)),
            [b'\\', b't', ..] => Some(('\t', 2)),
            [b'\\', b'u', ..] => code_point(4),
            [b'\\', b'U', ..] => code_point(8),
            [b'\\', byte @ (b'"' | b'\\'), ..] | [byte @ (b'$' | b'%'), ..] => Some((char::from(*byte), 2)),
            _ => None,
        };
        escape.ok_or_else(|| self.bad_escape(at).into())
    }

    fn bad_escape(&self, at: usize) -> Diagnostic {
        let rest = self.input.from(at);
        let help = match rest.as_bytes().get(1) {
            Some(b'u') if hexadecimal(&rest[2..], 4).is_some() => {
                "HCL has no surrogate pairs: write the character itself, or `\\U` and eight digits"
            }
            Some(b'$' | b'%') => "write `$${` for a literal `${`, and `%%{` for `%{`",
            _ => {
                "write `\\\\` for a backslash; the others are `\\n`, `\\r`, `\\t`, `\\\"`, `\\uNNNN` and `\\UNNNNNNNN`"
            }
        };
        syntax_error("HCL has no such escape", self.input.span(at..at + rest.ceil_char_boundary(2)), "")
            .help(help)
    }
}
