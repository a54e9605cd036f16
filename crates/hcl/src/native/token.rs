//! The tokens outside templates.

use std::ops::Range;

use crate::BinaryOperator::{self, *};
use crate::write::{continues_identifier, starts_identifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    Quote,
    /// `<<EOT` or `<<-EOT`, which a line break follows.
    Heredoc,
    OpenBrace,
    CloseBrace,
    /// `~}`
    StripClose,
    OpenBracket,
    CloseBracket,
    OpenParen,
    CloseParen,
    Comma,
    Dot,
    Ellipsis,
    Equals,
    Arrow,
    Colon,
    DoubleColon,
    Question,
    Bang,
    Operator(BinaryOperator),
    Comment,
    UnclosedComment,
    Newline,
    /// A character that has no meaning in HCL.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

impl Kind {
    pub fn closer(self) -> Kind {
        match self {
            Kind::OpenBracket => Kind::CloseBracket,
            Kind::OpenParen => Kind::CloseParen,
            _ => Kind::CloseBrace,
        }
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Kind::CloseBrace | Kind::CloseBracket | Kind::CloseParen)
    }
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// The first token at or after `from`.
pub(super) fn scan(source: &str, from: usize) -> Token {
    let rest = source.get(from..).unwrap_or_default();
    let rest = &rest[rest.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
    let start = source.len() - rest.len();
    let (kind, length) = classify(rest);
    Token { kind, start, end: start + length }
}

fn classify(rest: &str) -> (Kind, usize) {
    match rest.as_bytes() {
        [] => (Kind::End, 0),
        [b'\n', ..] => (Kind::Newline, 1),
        [b'\r', b'\n', ..] => (Kind::Newline, 2),
        [b'0'..=b'9', ..] => (Kind::Number, number_length(rest.as_bytes())),
        [b'#', ..] | [b'/', b'/', ..] => (Kind::Comment, rest.lines().next().map_or(0, str::len)),
        [b'/', b'*', ..] => {
            rest[2..].find("*/").map_or((Kind::UnclosedComment, 2), |at| (Kind::Comment, at + 4))
        }
        [b'<', b'<', ..] => heredoc_length(rest).map_or((Kind::Operator(Less), 1), |n| (Kind::Heredoc, n)),
        [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
        [b'~', b'}', ..] => (Kind::StripClose, 2),
        [b'=', b'>', ..] => (Kind::Arrow, 2),
        [b':', b':', ..] => (Kind::DoubleColon, 2),
        [b'=', b'=', ..] => (Kind::Operator(Equal), 2),
        [b'!', b'=', ..] => (Kind::Operator(NotEqual), 2),
        [b'<', b'=', ..] => (Kind::Operator(LessOrEqual), 2),
        [b'>', b'=', ..] => (Kind::Operator(GreaterOrEqual), 2),
        [b'&', b'&', ..] => (Kind::Operator(And), 2),
        [b'|', b'|', ..] => (Kind::Operator(Or), 2),
        [byte, ..] => match (symbol(*byte), name_length(rest)) {
            (Some(kind), _) => (kind, 1),
            (None, 0) => (Kind::Stray, rest.ceil_char_boundary(1)),
            (None, length) => (Kind::Name, length),
        },
    }
}

fn symbol(byte: u8) -> Option<Kind> {
    Some(match byte {
        b'"' => Kind::Quote,
        b'{' => Kind::OpenBrace,
        b'}' => Kind::CloseBrace,
        b'[' => Kind::OpenBracket,
        b']' => Kind::CloseBracket,
        b'(' => Kind::OpenParen,
        b')' => Kind::CloseParen,
        b',' => Kind::Comma,
        b'.' => Kind::Dot,
        b'=' => Kind::Equals,
        b':' => Kind::Colon,
        b'?' => Kind::Question,
        b'!' => Kind::Bang,
        b'<' => Kind::Operator(Less),
        b'>' => Kind::Operator(Greater),
        b'+' => Kind::Operator(Add),
        b'-' => Kind::Operator(Subtract),
        b'*' => Kind::Operator(Multiply),
        b'/' => Kind::Operator(Divide),
        b'%' => Kind::Operator(Modulo),
        _ => return None,
    })
}

fn name_length(rest: &str) -> usize {
    if !rest.starts_with(starts_identifier) {
        return 0;
    }
    rest.find(|c| !continues_identifier(c)).unwrap_or(rest.len())
}

/// A number takes in any dots between its digits, so that `1.2.3` is one bad number.
fn number_length(bytes: &[u8]) -> usize {
    let (mut at, mut length) = (0, 0);
    loop {
        match bytes[at..] {
            [b'.', ..] => {
                at += 1;
                continue;
            }
            [b'0'..=b'9', ..] => at += 1,
            [b'e' | b'E', b'0'..=b'9', ..] => at += 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => at += 3,
            _ => return length,
        }
        length = at;
    }
}

fn heredoc_length(rest: &str) -> Option<usize> {
    let word = rest.strip_prefix("<<-").or(rest.strip_prefix("<<"))?;
    let after = &word[name_length(word)..];
    let ends_line = after.starts_with('\n') || after.starts_with("\r\n");
    (after.len() < word.len() && ends_line).then_some(rest.len() - after.len())
}

/// The word that closes the heredoc which `opener` begins.
pub(super) fn heredoc_word(opener: &str) -> &str {
    opener.trim_start_matches(['<', '-'])
}
