//! Strict JSON, with a span on every key, colon and value.

use tfvalues_source::{Diagnostic, Text, TextBuilder};

use crate::input::{Input, hexadecimal};
use crate::rules::{MAX_DEPTH, Result, syntax_error, too_deep};
use crate::{Expr, ExprKind, ObjectItem};

pub(super) fn read(source: &Text) -> Result<Expr> {
    let mut reader = Reader { input: Input::new(source), at: 0 };
    let value = reader.value(0)?;
    if reader.rest().is_empty() { Ok(value) } else { Err(reader.unexpected("the end of the text").into()) }
}

struct Reader<'a> {
    input: Input<'a>,
    at: usize,
}

impl<'a> Reader<'a> {
    /// The text from the next token on.
    fn rest(&mut self) -> &'a str {
        let rest = self.input.from(self.at).trim_start_matches([' ', '\t', '\r', '\n']);
        self.at = self.input.as_str().len() - rest.len();
        rest
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn unexpected(&mut self, wanted: &str) -> Diagnostic {
        let help = match self.rest().chars().next() {
            Some('\u{feff}') => {
                "Terraform takes no byte order mark in a JSON file: save it as UTF-8 without one"
            }
            Some('\'' | '“' | '”' | '‘' | '’') => "JSON strings take straight double quotes",
            Some('#' | '/') => "JSON has no comments",
            Some('=') => "JSON has `:` after a key; HCL belongs in a file whose name does not end in `.json`",
            Some('}' | ']') => "check the brackets, and remove any comma after the last item",
            Some(c) if c.is_alphabetic() => {
                "only `true`, `false`, `null` and numbers go without double quotes"
            }
            Some(_) => "correct the JSON here",
            None => "the text ends too early",
        };
        syntax_error(format!("invalid JSON: expected {wanted}"), self.input.character(self.at), "").help(help)
    }

    fn value(&mut self, depth: usize) -> Result<Expr> {
        let (first, start) = (self.rest().bytes().next(), self.at);
        let kind = match first {
            _ if depth >= MAX_DEPTH => return Err(too_deep(self.input.character(start)).into()),
            Some(b'{') => ExprKind::Object(self.members("}", |reader| reader.property(depth))?),
            Some(b'[') => ExprKind::Tuple(self.members("]", |reader| reader.value(depth + 1))?),
            Some(b'"') => ExprKind::String(self.string()?),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ if self.take("null") => ExprKind::Null,
            _ if self.take("true") => ExprKind::Bool(true),
            _ if self.take("false") => ExprKind::Bool(false),
            _ => return Err(self.unexpected("a value").into()),
        };
        Ok(Expr::new(kind, self.input.span(start..self.at)))
    }

    fn members<T>(&mut self, closer: &str, member: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.at += 1;
        let mut members = Vec::new();
        while !self.take(closer) {
            if !members.is_empty() && !self.take(",") {
                return Err(self.unexpected(&format!("`,` or `{closer}`")).into());
            }
            members.push(member(self)?);
        }
        Ok(members)
    }

    fn property(&mut self, depth: usize) -> Result<ObjectItem> {
        if !self.rest().starts_with('"') {
            return Err(self.unexpected("a key in double quotes").into());
        }
        let key = self.value(depth)?;
        if !self.take(":") {
            return Err(self.unexpected("`:` after the key").into());
        }
        Ok(ObjectItem { key, equals: self.input.span(self.at - 1..self.at), value: self.value(depth + 1)? })
    }

    fn number(&mut self) -> Result<ExprKind> {
        let rest = self.rest();
        let end = rest.find(|c| !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')).unwrap_or(rest.len());
        let spelling = &rest[..end];
        let mantissa = spelling.trim_start_matches('-').split(['e', 'E']).next().unwrap_or_default();
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let is_padded = whole.len() > 1 && whole.starts_with('0');
        if spelling.parse::<f64>().is_err() || whole.is_empty() || fraction.is_empty() || is_padded {
            let fault = syntax_error(
                "invalid JSON: this is not a number",
                self.input.span(self.at..self.at + end),
                "",
            );
            return Err(fault.help("put it in double quotes").into());
        }
        self.at += end;
        Ok(ExprKind::Number(spelling.into()))
    }

    fn string(&mut self) -> Result<Text> {
        let (open, mut text) = (self.at, TextBuilder::new());
        self.at += 1;
        loop {
            let rest = self.input.from(self.at);
            let plain = rest.find(|c| matches!(c, '"' | '\\' | ..' ')).unwrap_or(rest.len());
            text.push_slice(self.input.text, self.at..self.at + plain);
            self.at += plain;
            if rest[plain..].starts_with('"') {
                self.at += 1;
                return Ok(text.finish());
            }
            let (c, length) = escape(&rest[plain..]).ok_or_else(|| self.broken_string(open))?;
            self.input.push_escape(&mut text, c, self.at..self.at + length);
            self.at += length;
        }
    }

    fn broken_string(&self, open: usize) -> Diagnostic {
        if self.input.from(self.at).starts_with('\\') {
            return syntax_error("invalid JSON: there is no such escape", self.input.character(self.at), "")
                .help("write `\\\\` for a backslash");
        }
        syntax_error("invalid JSON: this string is not closed", self.input.span(open..self.at), "")
            .help("add the closing `\"`; write a line break as `\\n` and a tab as `\\t`")
    }
}

/// The character that the escape at the start of `rest` stands for, and the escape's length.
fn escape(rest: &str) -> Option<(char, usize)> {
    let unit = |at: usize| u16::try_from(hexadecimal(rest.get(at..)?.strip_prefix("\\u")?, 4)?).ok();
    let c = match rest.strip_prefix('\\')?.chars().next()? {
        c @ ('"' | '\\' | '/') => c,
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        _ => {
            let decoded = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?;
            return Some(decoded.map_or((char::REPLACEMENT_CHARACTER, 6), |c| (c, 6 * c.len_utf16())));
        }
    };
    Some((c, 2))
}
