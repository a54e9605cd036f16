//! Reads JSON into a traced tree, and refuses it in Go's words.

use tfvalues_source::{Segment, Text, TextBuilder, Unknown, text};

use super::Numbers;
use crate::document::{Duplicates, add_causes, container_mark};
use crate::{DecodeError, Document, MAX_DEPTH, Map, Node, Number, Value};

pub fn decode(text: &Text, numbers: Numbers) -> Result<Document, DecodeError> {
    let mut reader =
        Reader { text, numbers, has_holes: text.has_holes(), at: 0, duplicates: Duplicates::default() };
    let root = reader.value(0)?;
    reader.skip_blanks();
    if reader.at < text.len() {
        return Err(reader.unexpected("after top-level value"));
    }
    Ok(Document { root, duplicates: reader.duplicates.0, next_document: None })
}

struct Reader<'a> {
    text: &'a Text,
    numbers: Numbers,
    has_holes: bool,
    at: usize,
    duplicates: Duplicates,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        self.text.as_str().as_bytes().get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, any_of: &[u8]) -> bool {
        let found = self.rest().first().is_some_and(|byte| any_of.contains(byte));
        self.at += usize::from(found);
        found
    }

    /// Passes over the bytes for which `test` holds, and says whether there was one.
    fn eat_while(&mut self, test: impl Fn(u8) -> bool) -> bool {
        let count = self.rest().iter().take_while(|byte| test(**byte)).count();
        self.at += count;
        count > 0
    }

    fn skip_blanks(&mut self) {
        self.eat_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    fn unexpected(&self, context: &str) -> DecodeError {
        let message = match self.text.as_str().get(self.at..).and_then(|rest| rest.chars().next()) {
            None => "unexpected end of JSON input".into(),
            Some(c) => {
                let quoted = Text::new(format!("{c:?}"), self.text.mark_of(self.at..self.at + c.len_utf8()));
                text!["invalid character ", quoted, " ", context]
            }
        };
        DecodeError::new(self.text, self.at, message)
    }

    /// Passes over blanks, and then over an unquoted word if it has a hole.
    fn hole(&mut self) -> Option<(Unknown, Text)> {
        self.skip_blanks();
        if !self.has_holes {
            return None;
        }
        let length = self
            .rest()
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            .count();
        let word = self.text.slice(self.at..self.at + length);
        let unknown = word.unknown()?;
        self.at += length;
        // A hole may go on over several lines.
        let rest = self.text.pieces_in(self.at..self.text.len()).next().filter(|piece| piece.hole.is_some());
        self.at = rest.map_or(self.at, |piece| piece.range.end);
        Some((unknown, word))
    }

    fn value(&mut self, depth: usize) -> Result<Node, DecodeError> {
        if let Some((unknown, word)) = self.hole() {
            return Ok(Node::new(Value::Unknown(unknown), word.mark()));
        }
        let start = self.at;
        let value = match self.rest().first() {
            Some(b'"') => return self.string().map(Node::string),
            Some(b'[' | b'{') if depth == MAX_DEPTH => return Err(DecodeError::too_deep(self.text, start)),
            Some(opening @ (b'[' | b'{')) => {
                self.at += 1;
                let value = if *opening == b'[' { self.list(depth + 1)? } else { self.map(depth + 1)? };
                return Ok(Node::new(value, container_mark(self.text, start..self.at)));
            }
            Some(b't') => self.literal("true", Value::Bool(true))?,
            Some(b'f') => self.literal("false", Value::Bool(false))?,
            Some(b'n') => self.literal("null", Value::Null)?,
            Some(b'-' | b'0'..=b'9') => Value::Number(self.number()?),
            _ => return Err(self.unexpected("looking for beginning of value")),
        };
        Ok(Node::new(value, self.text.mark_of(start..self.at)))
    }

    fn literal(&mut self, word: &str, value: Value) -> Result<Value, DecodeError> {
        match word.bytes().find(|byte| !self.eat(&[*byte])) {
            Some(byte) => {
                Err(self.unexpected(&format!("in literal {word} (expecting '{}')", char::from(byte))))
            }
            None => Ok(value),
        }
    }

    fn number(&mut self) -> Result<Number, DecodeError> {
        let (start, is_digit) = (self.at, |byte: u8| byte.is_ascii_digit());
        self.eat(b"-");
        if !self.eat(b"0") && !self.eat_while(is_digit) {
            return Err(self.unexpected("in numeric literal"));
        }
        if self.eat(b".") && !self.eat_while(is_digit) {
            return Err(self.unexpected("after decimal point in numeric literal"));
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            if !self.eat_while(is_digit) {
                return Err(self.unexpected("in exponent of numeric literal"));
            }
        }
        let literal = &self.text.as_str()[start..self.at];
        if self.numbers == Numbers::Exact {
            return Ok(Number::exact(literal));
        }
        literal.parse().ok().filter(|float: &f64| float.is_finite()).map(Number::Float).ok_or_else(|| {
            let number = self.text.slice(start..self.at);
            let message = text!["json: cannot unmarshal number ", number, " into Go value of type float64"];
            DecodeError::new(self.text, start, message)
        })
    }

    fn string(&mut self) -> Result<Text, DecodeError> {
        let (opening, mut unescaped) = (self.at, TextBuilder::new());
        self.at += 1;
        loop {
            let start = self.at;
            self.eat_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' '));
            let plain = start..self.at;
            if self.eat(b"\\") {
                unescaped.push_slice(self.text, plain.clone());
                let c = self.escaped()?;
                unescaped.push_str(c.encode_utf8(&mut [0; 4]), &self.text.mark_of(plain.end..self.at));
            } else if !self.eat(b"\"") {
                return Err(DecodeError { context_offset: opening, ..self.unexpected("in string literal") });
            } else if !unescaped.is_empty() {
                unescaped.push_slice(self.text, plain);
                return Ok(unescaped.finish());
            } else if plain.is_empty() {
                return Ok(Text::new("", self.text.mark_of(opening..self.at)));
            } else {
                return Ok(self.text.slice(plain));
            }
        }
    }

    fn escaped(&mut self) -> Result<char, DecodeError> {
        let c = match self.rest().first() {
            Some(byte @ (b'"' | b'\\' | b'/')) => char::from(*byte),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.unicode(),
            _ => return Err(self.unexpected("in string escape code")),
        };
        self.at += 1;
        Ok(c)
    }

    /// Half a surrogate pair is no error in Go, but the replacement character.
    fn unicode(&mut self) -> Result<char, DecodeError> {
        let first = self.code_unit()?;
        let after_first = self.at;
        if (0xd800..0xdc00).contains(&first) && self.rest().starts_with(b"\\u") {
            self.at += 1;
            if let Some(Ok(pair)) = char::decode_utf16([first, self.code_unit()?]).next() {
                return Ok(pair);
            }
            self.at = after_first;
        }
        Ok(char::from_u32(first.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// Reads a `u` and four hexadecimal digits.
    fn code_unit(&mut self) -> Result<u16, DecodeError> {
        self.at += 1;
        (0..4).try_fold(0, |unit, _| {
            let digit = self.rest().first().and_then(|byte| char::from(*byte).to_digit(16));
            let digit = digit.ok_or_else(|| self.unexpected("in \\u hexadecimal character escape"))?;
            self.at += 1;
            Ok(unit << 4 | digit as u16)
        })
    }

    fn list(&mut self, depth: usize) -> Result<Value, DecodeError> {
        let mut items = Vec::new();
        let spliced = self.members(b']', "after array element", |reader| {
            let known_duplicates = reader.duplicates.count();
            let item = reader.value(depth)?;
            reader.duplicates.nest(known_duplicates, || Segment::Index(items.len()));
            items.push(item);
            Ok(None)
        })?;
        Ok(spliced.map_or(Value::List(items), Value::Unknown))
    }

    fn map(&mut self, depth: usize) -> Result<Value, DecodeError> {
        let mut map = Map::new();
        map.open =
            self.members(b'}', "after object key:value pair", |reader| reader.entry(&mut map, depth))?;
        Ok(Value::Map(map))
    }

    /// Reads up to `closing`, and gives the causes of the members that are not known to be there.
    fn members(
        &mut self,
        closing: u8,
        context: &str,
        mut member: impl FnMut(&mut Self) -> Result<Option<Unknown>, DecodeError>,
    ) -> Result<Option<Unknown>, DecodeError> {
        let mut spliced = None;
        self.skip_blanks();
        let mut is_closed = self.eat(&[closing]);
        while !is_closed {
            add_causes(&mut spliced, member(self)?);
            add_causes(&mut spliced, self.hole().map(|(unknown, _)| unknown));
            self.skip_blanks();
            is_closed = self.eat(&[closing]);
            if !is_closed && !self.eat(b",") {
                return Err(self.unexpected(context));
            }
        }
        Ok(spliced)
    }

    /// Adds the next entry to `map`, or says why its key is unknown.
    fn entry(&mut self, map: &mut Map, depth: usize) -> Result<Option<Unknown>, DecodeError> {
        let (key, is_bare) = match self.hole() {
            Some((_, word)) => (word, true),
            None if self.rest().starts_with(b"\"") => (self.string()?, false),
            None => return Err(self.unexpected("looking for beginning of object key string")),
        };
        self.skip_blanks();
        if !self.eat(b":") {
            return if is_bare { Ok(key.unknown()) } else { Err(self.unexpected("after object key")) };
        }
        let known_duplicates = self.duplicates.count();
        let node = self.value(depth)?;
        self.duplicates.nest(known_duplicates, || Segment::Key(key.as_str().into()));
        if key.has_holes() {
            return Ok(key.unknown());
        }
        if let Some(replaced) = map.insert(key.clone(), node) {
            self.duplicates.add(replaced, key);
        }
        Ok(None)
    }
}
