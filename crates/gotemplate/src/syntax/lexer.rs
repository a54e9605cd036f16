//! Cuts a template into text and the tokens of its actions.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Place;
use crate::ErrorKind;
use crate::format::{code_point, quote};

static OPENING: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("{{"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `}}`.
    Close,
    Word,
    Field,
    Variable,
    Dot,
    Number,
    Character,
    String,
    Pipe,
    LeftParen,
    RightParen,
    Declare,
    Assign,
    /// Any other printable character, of which only `,` is ever valid.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub place: Place,
    /// White space stands before it.
    pub spaced: bool,
}

/// What is wrong with a template, in Go's words.
#[derive(Debug)]
pub struct SyntaxError {
    /// `Parse`, unless it is a limit of ours that was passed.
    pub kind: ErrorKind,
    pub message: String,
    pub place: Place,
}

pub type Parsed<T> = Result<T, Box<SyntaxError>>;

#[cold]
pub fn fault<T>(message: impl Into<String>, place: Place) -> Parsed<T> {
    Err(Box::new(SyntaxError { kind: ErrorKind::Parse, message: message.into(), place }))
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    source: &'a str,
    at: usize,
    /// Where the current action starts.
    opened: usize,
    parentheses: usize,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Lexer<'a> {
        Lexer { source, at: 0, opened: 0, parentheses: 0 }
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    fn character(&self) -> Option<char> {
        self.source.get(self.at..)?.chars().next()
    }

    #[inline]
    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&test) {
            self.at += 1;
        }
    }

    fn accept(&mut self, options: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| options.contains(&byte));
        self.at += usize::from(found);
        found
    }

    fn since(&self, start: usize) -> Place {
        Place::new(start..self.at)
    }

    /// The `{{` of the current action.
    pub fn opening(&self) -> Place {
        Place::new(self.opened..self.opened + 2)
    }

    /// Reads the text up to the next action or comment, and says whether there is one.
    pub fn text(&mut self) -> (Place, bool) {
        let start = self.at;
        let Some(length) = OPENING.find(self.rest()) else {
            self.at = self.source.len();
            return (self.since(start), false);
        };
        let mut text = self.rest().get(..length).unwrap_or_default();
        self.opened = start + length;
        self.at = self.opened + 2;
        if matches!(self.rest(), [b'-', space, ..] if is_space(*space)) {
            self.at += 2;
            while let [before @ .., last] = text
                && is_space(*last)
            {
                text = before;
            }
        }
        (Place::new(start..start + text.len()), true)
    }

    /// Passes over the action that was just opened if it is a comment.
    pub fn comment(&mut self) -> Parsed<bool> {
        let Some(inside) = self.rest().strip_prefix(b"/*") else { return Ok(false) };
        let Some(slash) = memchr::memchr_iter(b'/', inside).find(|&at| inside[..at].ends_with(b"*")) else {
            return fault("unclosed comment", self.opening());
        };
        self.at += slash + 3;
        if self.close() { Ok(true) } else { fault("comment ends before closing delimiter", self.opening()) }
    }

    /// Passes over `}}`, or over ` -}}` and the white space after it.
    #[inline]
    fn close(&mut self) -> bool {
        match self.rest() {
            [b'}', b'}', ..] => self.at += 2,
            [space, b'-', b'}', b'}', ..] if is_space(*space) => {
                self.at += 4;
                self.skip_while(is_space);
            }
            _ => return false,
        }
        true
    }

    /// The next token of an action.
    pub fn token(&mut self) -> Parsed<Token> {
        let before = self.at;
        loop {
            let (start, spaced) = (self.at, self.at > before);
            if self.close() {
                let place = Place::new(start..start + 2);
                if self.parentheses > 0 {
                    return fault("unclosed left paren", place);
                }
                return Ok(Token { kind: Kind::Close, place, spaced });
            }
            match self.peek() {
                Some(byte) if is_space(byte) => self.at += 1,
                Some(byte) => return Ok(Token { kind: self.scan(byte)?, place: self.since(start), spaced }),
                None => return fault("unclosed action", self.opening()),
            }
        }
    }

    #[inline]
    fn scan(&mut self, first: u8) -> Parsed<Kind> {
        let start = self.at;
        self.at += 1;
        match first {
            b'.' if !self.peek().is_some_and(|next| next.is_ascii_digit()) => {
                self.name()?;
                Ok(if self.at == start + 1 { Kind::Dot } else { Kind::Field })
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.name().map(|()| Kind::Word),
            b'$' => self.name().map(|()| Kind::Variable),
            b'"' => self.quoted(b'"', "unterminated quoted string").map(|()| Kind::String),
            b'\'' => self.quoted(b'\'', "unterminated character constant").map(|()| Kind::Character),
            b'`' => match memchr::memchr(b'`', self.rest()) {
                Some(length) => {
                    self.at += length + 1;
                    Ok(Kind::String)
                }
                None => fault("unterminated raw quoted string", self.since(start)),
            },
            b'|' => Ok(Kind::Pipe),
            b'=' => Ok(Kind::Assign),
            b':' if self.accept(b"=") => Ok(Kind::Declare),
            b':' => fault("expected :=", self.since(start)),
            b'(' => {
                self.parentheses += 1;
                Ok(Kind::LeftParen)
            }
            b')' if self.parentheses == 0 => fault("unexpected right paren", self.since(start)),
            b')' => {
                self.parentheses -= 1;
                Ok(Kind::RightParen)
            }
            b'+' | b'-' | b'.' | b'0'..=b'9' => self.number(start),
            _ if first.is_ascii_graphic() => Ok(Kind::Other),
            _ => {
                self.at = start;
                match self.character() {
                    Some(letter) if letter.is_alphanumeric() => self.name().map(|()| Kind::Word),
                    _ => self.bad_character("unrecognized character in action:"),
                }
            }
        }
    }

    /// Passes over the rest of a name, which must end where a token may.
    #[inline]
    fn name(&mut self) -> Parsed<()> {
        loop {
            self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            match self.rest() {
                [] | [b' ' | b'\t' | b'\r' | b'\n' | b'.' | b',' | b'|' | b':' | b')' | b'(', ..] => {
                    return Ok(());
                }
                [b'}', b'}', ..] => return Ok(()),
                _ => match self.character().filter(|letter| letter.is_alphanumeric()) {
                    Some(letter) => self.at += letter.len_utf8(),
                    None => return self.bad_character("bad character"),
                },
            }
        }
    }

    fn bad_character<T>(&self, complaint: &str) -> Parsed<T> {
        let character = self.character().unwrap_or_default();
        let place = Place::new(self.at..self.at + character.len_utf8());
        fault(format!("{complaint} {}", code_point(character)), place)
    }

    fn quoted(&mut self, delimiter: u8, complaint: &str) -> Parsed<()> {
        let start = self.at - 1;
        loop {
            match self.rest() {
                [] | [b'\n', ..] | [b'\\'] | [b'\\', b'\n', ..] => {
                    return fault(complaint, self.since(start));
                }
                [b'\\', ..] => self.at += 2,
                [byte, ..] => {
                    self.at += 1;
                    if *byte == delimiter {
                        return Ok(());
                    }
                }
            }
        }
    }

    fn number(&mut self, start: usize) -> Parsed<Kind> {
        self.at = start;
        let mut valid = self.number_part();
        if valid && matches!(self.peek(), Some(b'+' | b'-')) {
            valid = self.number_part() && self.since(start).of(self.source).ends_with('i');
        }
        if valid {
            return Ok(Kind::Number);
        }
        fault(format!("bad number syntax: {}", quote(self.since(start).of(self.source))), self.since(start))
    }

    fn number_part(&mut self) -> bool {
        self.accept(b"+-");
        let (digits, exponent): (&[u8], &[u8]) = match self.accept(b"0") {
            true if self.accept(b"xX") => (b"0123456789abcdefABCDEF_", b"pP"),
            true if self.accept(b"oO") => (b"01234567_", b""),
            true if self.accept(b"bB") => (b"01_", b""),
            _ => (b"0123456789_", b"eE"),
        };
        self.skip_while(|byte| digits.contains(&byte));
        if self.accept(b".") {
            self.skip_while(|byte| digits.contains(&byte));
        }
        if self.accept(exponent) {
            self.accept(b"+-");
            self.skip_while(|byte| byte.is_ascii_digit() || byte == b'_');
        }
        self.accept(b"i");
        let stray = self.character().filter(|next| next.is_alphanumeric() || *next == '_');
        self.at += stray.map_or(0, char::len_utf8);
        stray.is_none()
    }
}
