//! The values of string, character and number literals.

use std::borrow::Cow;

use super::{Number, StringLiteral};
use crate::format::quote;
use crate::numbers::{parse_float, parse_integer};

impl StringLiteral {
    /// Its value, with U+FFFD for any escaped bytes that are not UTF-8.
    pub fn value(self, source: &str) -> Cow<'_, str> {
        match self.bytes(source).unwrap_or_default() {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => Cow::Owned(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }

    /// Its value, or `None` if it has an invalid escape.
    pub(crate) fn bytes(self, source: &str) -> Option<Cow<'_, [u8]>> {
        let [delimiter, inside @ .., _] = self.place.of(source).as_bytes() else { return None };
        match delimiter {
            b'`' if inside.contains(&b'\r') => Some(inside.iter().copied().filter(|&b| b != b'\r').collect()),
            b'"' if inside.contains(&b'\\') => unescape(inside).map(Cow::Owned),
            _ => Some(Cow::Borrowed(inside)),
        }
    }
}

enum Escaped {
    Byte(u8),
    Character(char),
}

fn unescape(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((&first, after)) = rest.split_first() {
        rest = after;
        match if first == b'\\' { escape(&mut rest, b'"')? } else { Escaped::Byte(first) } {
            Escaped::Byte(byte) => bytes.push(byte),
            Escaped::Character(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Some(bytes)
}

/// Reads what follows a backslash.
fn escape(rest: &mut &[u8], delimiter: u8) -> Option<Escaped> {
    let letter = *rest.first()?;
    let (skipped, count, radix) = match letter {
        b'x' => (1, 2, 16),
        b'u' => (1, 4, 16),
        b'U' => (1, 8, 16),
        b'0'..=b'7' => (0, 3, 8),
        _ => (1, 0, 0),
    };
    let (digits, after) = rest.get(skipped..)?.split_at_checked(count)?;
    *rest = after;
    let code =
        digits.iter().try_fold(0, |code, &digit| Some(code * radix + char::from(digit).to_digit(radix)?))?;
    Some(Escaped::Byte(match letter {
        b'u' | b'U' => return char::from_u32(code).map(Escaped::Character),
        b'x' | b'0'..=b'7' => code.try_into().ok()?,
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        _ if letter == b'\\' || letter == delimiter => letter,
        _ => return None,
    }))
}

pub fn character(written: &str) -> Result<Number, String> {
    let inside = written.get(1..written.len() - 1).unwrap_or_default();
    let (code, rest) = match inside.strip_prefix('\\').map(str::as_bytes) {
        Some(mut rest) => match escape(&mut rest, b'\'').ok_or("invalid syntax")? {
            Escaped::Byte(byte) => (u32::from(byte), rest),
            Escaped::Character(character) => (character.into(), rest),
        },
        None => {
            let mut characters = inside.chars();
            (characters.next().ok_or("invalid syntax")?.into(), characters.as_str().as_bytes())
        }
    };
    if rest.is_empty() {
        Ok(Number::Int(code.into()))
    } else {
        Err(format!("malformed character constant: {written}"))
    }
}

pub fn number(written: &str) -> Result<Number, String> {
    let illegal = || format!("illegal number syntax: {}", quote(written));
    if let Some(parts) = written.strip_suffix('i') {
        return complex(parts).ok_or_else(illegal);
    }
    let integer = parse_integer(written);
    if let Some(int) = integer.and_then(|integer| integer.try_into().ok()) {
        return Ok(Number::Int(int));
    }
    if integer.is_some_and(i128::is_positive) {
        return Ok(Number::Huge);
    }
    match parse_float(written) {
        Some(float) if written.contains(['.', 'e', 'E', 'p', 'P']) => Ok(Number::Float(float)),
        Some(_) => Err(format!("integer overflow: {}", quote(written))),
        None => Err(illegal()),
    }
}

fn complex(parts: &str) -> Option<Number> {
    let both = |(at, _)| {
        let (real, imaginary) = parts.split_at(at);
        Some(Number::Complex(parse_float(real)?, parse_float(imaginary)?))
    };
    parse_float(parts)
        .map(|imaginary| Number::Complex(0.0, imaginary))
        .or_else(|| parts.match_indices(['+', '-']).find_map(both))
}
