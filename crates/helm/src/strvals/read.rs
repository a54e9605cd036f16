//! Cuts a `--set` line into statements.

use std::num::IntErrorKind;
use std::ops::Range;

use serde_json::value::RawValue;
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::{Node, Number, Value};
use tfvalues_source::{Change, KeyPath, Segment, Step, Text, TextBuilder, Unknown, text};

use super::error::quoted;
use super::{Assignment, Dialect, Error, ErrorKind, Mode};

/// Helm 3's limit on the dots in a name.
const MAX_DOTS: usize = 30;
/// Our limit on the parts of a name, since storing a value recurses once for each.
const MAX_PARTS: usize = 100;

/// One part of a name, with its bytes in the line.
pub(super) enum Part {
    Key(Text, Range<usize>),
    Index(i64, Range<usize>),
    /// An index with a hole.
    Unknown(Unknown),
}

/// What follows a name.
pub(super) enum Ending {
    Value(Node),
    /// `name=` at the very end, which Helm handles on its way out.
    EmptyAtEnd(Node),
    /// The line ended after a `.` or a `]`.
    Nothing,
    Broken(Error),
}

pub(super) struct Statement {
    pub start: usize,
    pub name: Vec<Part>,
    pub ending: Ending,
    pub assignment: Option<Assignment>,
}

enum AfterName {
    Equals,
    End,
}

/// Text up to a delimiter, without its escapes.
struct Word {
    text: Text,
    range: Range<usize>,
    delimiter: Option<u8>,
}

pub(super) struct Reader<'a> {
    line: &'a Text,
    at: usize,
    mode: Mode<'a>,
    dialect: Dialect,
    pub commas: Vec<usize>,
    pub backslashes: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(line: &'a Text, mode: Mode<'a>, dialect: Dialect) -> Reader<'a> {
        Reader { line, at: 0, mode, dialect, commas: Vec::new(), backslashes: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.line.len()
    }

    pub fn statement(&mut self) -> Statement {
        let (start, mut name, mut assignment) = (self.at, Vec::new(), None);
        let ending = match self.name(&mut name) {
            Ok(AfterName::Equals) => {
                let (name_range, value) = (start..self.at - 1, self.at..self.at);
                let path = known_path(&name);
                let assignment = assignment.insert(Assignment { path, name: name_range, value });
                self.value(assignment).unwrap_or_else(Ending::Broken)
            }
            Ok(AfterName::End) => Ending::Nothing,
            Err(error) => Ending::Broken(error),
        };
        Statement { start, name, ending, assignment }
    }

    fn name(&mut self, parts: &mut Vec<Part>) -> Result<AfterName, Error> {
        let delimiters: &[u8] = if matches!(self.mode, Mode::Literal) { b"=[." } else { b"=[.," };
        let mut dots = 0;
        loop {
            let Word { text: key, range, mut delimiter } = self.word(delimiters);
            self.push_part(parts, Part::Key(key.clone(), range.clone()))?;
            let no_value = |is_before_comma| {
                let detail = if is_before_comma { " (cannot end with ,)" } else { "" };
                let message = text!["key ", quoted(&key), " has no value", detail];
                Err(Error::new(ErrorKind::NoValue { is_before_comma }, range.clone(), message))
            };
            match delimiter {
                None if key.is_empty() => return Ok(AfterName::End),
                None => return no_value(false),
                Some(b',') => return no_value(true),
                Some(b'.') => dots += 1,
                Some(_) => {}
            }
            if dots > MAX_DOTS && self.dialect == Dialect::Helm3 {
                let message = format!(
                    "value name nested level is greater than maximum supported nested level of {MAX_DOTS}"
                );
                return Err(Error::new(ErrorKind::TooLarge, range, message));
            }
            while delimiter == Some(b'[') {
                let index = self.index()?;
                self.push_part(parts, index)?;
                delimiter = self.after_index()?;
            }
            match delimiter {
                Some(b'.') => {}
                Some(_) => return Ok(AfterName::Equals),
                None => return Ok(AfterName::End),
            }
        }
    }

    fn push_part(&self, parts: &mut Vec<Part>, part: Part) -> Result<(), Error> {
        if parts.len() == MAX_PARTS {
            let message = format!("the name has more than {MAX_PARTS} parts");
            return Err(Error::our_limit(self.at..self.at, message));
        }
        parts.push(part);
        Ok(())
    }

    fn index(&mut self) -> Result<Part, Error> {
        let Word { text: digits, range, delimiter } = self.word(b"]");
        if delimiter.is_none() {
            return Err(Error::new(ErrorKind::BadIndex, range, "error parsing index: EOF"));
        }
        if let Some(unknown) = digits.unknown() {
            return Ok(Part::Unknown(unknown));
        }
        digits.as_str().parse().map(|index| Part::Index(index, range.clone())).map_err(|error| {
            let why = match error.kind() {
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => ": value out of range",
                _ => ": invalid syntax",
            };
            let message = text!["error parsing index: strconv.Atoi: parsing ", quoted(&digits), why];
            Error::new(ErrorKind::BadIndex, range, message)
        })
    }

    fn after_index(&mut self) -> Result<Option<u8>, Error> {
        let Word { text: stray, range, delimiter } = self.word(b"[.=");
        if stray.is_empty() {
            return Ok(delimiter);
        }
        // Helm quotes a slice of runes.
        let runes =
            stray.derive(|stray| stray.chars().map(|c| format!("{c:?}")).collect::<Vec<_>>().join(" "));
        Err(Error::new(
            ErrorKind::BadIndex,
            range,
            text!["unexpected data at end of array index: [", runes, "]"],
        ))
    }

    fn value(&mut self, assignment: &mut Assignment) -> Result<Ending, Error> {
        let node = match (self.mode, self.rest().as_bytes().first()) {
            (Mode::Json, _) => self.json(assignment)?,
            (Mode::Literal, _) => self.scalar(assignment, b"")?,
            (_, None) => return Ok(Ending::EmptyAtEnd(Node::string(self.line.slice(self.at..self.at)))),
            (_, Some(b'{')) => self.list(assignment)?,
            (_, Some(_)) => self.scalar(assignment, b",")?,
        };
        Ok(Ending::Value(node))
    }

    fn scalar(&mut self, assignment: &mut Assignment, delimiters: &[u8]) -> Result<Node, Error> {
        let word = self.word(delimiters);
        assignment.value = word.range.clone();
        self.commas.extend(word.delimiter.map(|_| word.range.end));
        self.convert(word)
    }

    fn list(&mut self, assignment: &mut Assignment) -> Result<Node, Error> {
        let (start, mut items) = (self.at, Vec::new());
        self.at += 1;
        loop {
            let word = self.word(b",}");
            let Some(delimiter) = word.delimiter else {
                return Err(Error::new(
                    ErrorKind::UnclosedList,
                    start..self.at,
                    "list must terminate with '}'",
                ));
            };
            items.push(self.convert(word)?);
            if delimiter == b'}' {
                break;
            }
        }
        assignment.value = start..self.at;
        self.skip_comma();
        Ok(Node::new(Value::List(items), self.line.mark_of(assignment.value.clone())))
    }

    fn json(&mut self, assignment: &mut Assignment) -> Result<Node, Error> {
        self.skip_spaces();
        let start = self.at;
        if self.is_done() || self.skip_comma() {
            return Ok(Node::new(Value::Null, self.line.mark_of(start..start)));
        }
        let broken = |message: Text| Error::new(ErrorKind::BadValue, start..self.line.len(), message);
        let mut stream = serde_json::Deserializer::from_str(self.rest()).into_iter::<&RawValue>();
        stream.next().transpose().map_err(|error| broken(error.to_string().into()))?;
        assignment.value = start..start + stream.byte_offset();
        let document = json::decode(&self.line.slice(assignment.value.clone()), Numbers::Float)
            .map_err(|error| broken(error.message))?;
        self.at = assignment.value.end;
        self.skip_spaces();
        self.skip_comma();
        Ok(document.root)
    }

    fn convert(&self, word: Word) -> Result<Node, Error> {
        match self.mode {
            Mode::Auto => Ok(typed(word.text)),
            Mode::File(read) => read(word.text.as_str())
                .map(Node::string)
                .map_err(|message| Error::new(ErrorKind::BadValue, word.range, message)),
            _ => Ok(Node::string(word.text)),
        }
    }

    fn rest(&self) -> &'a str {
        self.line.as_str().get(self.at..).unwrap_or_default()
    }

    fn skip_spaces(&mut self) {
        self.at = self.line.len() - self.rest().trim_start().len();
    }

    fn skip_comma(&mut self) -> bool {
        let found = self.rest().starts_with(',');
        if found {
            self.commas.push(self.at);
            self.at += 1;
        }
        found
    }

    fn word(&mut self, delimiters: &[u8]) -> Word {
        let bytes = self.line.as_str().as_bytes();
        let (start, mut kept_from, mut builder) = (self.at, self.at, TextBuilder::new());
        while let Some(byte) = bytes.get(self.at).filter(|byte| !delimiters.contains(byte)) {
            if *byte == b'\\' && !matches!(self.mode, Mode::Literal) {
                builder.push_slice(self.line, kept_from..self.at);
                self.backslashes.push(self.at);
                self.at += 1;
                kept_from = self.at;
            }
            self.at = bytes.len().min(self.at + 1);
        }
        builder.push_slice(self.line, kept_from..self.at);
        let word =
            Word { text: builder.finish(), range: start..self.at, delimiter: bytes.get(self.at).copied() };
        self.at += usize::from(word.delimiter.is_some());
        word
    }
}

fn known_path(name: &[Part]) -> KeyPath {
    let segment = |part: &Part| match part {
        Part::Key(key, _) => Some(Segment::Key(key.known()?.into())),
        Part::Index(index, _) => Some(Segment::Index(usize::try_from(*index).ok()?)),
        Part::Unknown(_) => None,
    };
    KeyPath(name.iter().map_while(segment).collect())
}

fn typed(written: Text) -> Node {
    let mark = written.mark();
    if let Some(unknown) = written.unknown() {
        let could_be_number = written.pieces().filter(|piece| piece.hole.is_none()).all(|piece| {
            piece.text.bytes().all(|byte| byte.is_ascii_digit())
                || (piece.text == "-" && piece.range.start == 0)
        });
        return if could_be_number {
            Node::new(Value::Unknown(unknown), mark)
        } else {
            Node::string(written)
        };
    }
    let value = match written.as_str() {
        word if word.eq_ignore_ascii_case("true") => Value::Bool(true),
        word if word.eq_ignore_ascii_case("false") => Value::Bool(false),
        word if word.eq_ignore_ascii_case("null") => Value::Null,
        word => match word.parse() {
            Ok(int) if word == "0" || !word.starts_with('0') => Value::Number(Number::Int(int)),
            _ => return Node::string(written),
        },
    };
    Node::new(value, mark.through(Step::changed(Change::SetTyped { written }, mark.span())))
}
