//! The native syntax. A fault abandons the argument or block that it is in; `body` goes on after it.

mod body;
mod collection;
mod expression;
mod literal;
mod recovery;
mod template;
mod token;
mod unexpected;
mod whitespace;

use std::ops::Range;

use tfvalues_source::{Span, Text};

use self::token::{Kind, Token};
use crate::faults::Faults;
use crate::input::Input;
use crate::rules::{MAX_DEPTH, Result, too_deep};
use crate::{Body, Expr, ExprKind, Name, Parsed};

/// Parses a file.
pub fn parse_body(source: &Text) -> Parsed<Body> {
    let mut parser = Parser::new(source);
    let body = parser.file();
    parser.finish(body)
}

/// Parses a lone expression, in which line breaks mean nothing outside objects.
pub fn parse_expression(source: &Text) -> Parsed<Expr> {
    Parser::new(source).lone(|parser| {
        parser.lines_matter = false;
        let value = parser.expression()?;
        parser.expect(Kind::End, "the end of the value")?;
        Ok(value)
    })
}

/// Parses a template with no quotes around it, as `templatefile` and `templatestring` do.
pub fn parse_template(source: &Text) -> Parsed<Expr> {
    Parser::new(source).lone(Parser::bare_template)
}

struct Parser<'a> {
    input: Input<'a>,
    /// The offset of the first byte not yet read.
    at: usize,
    /// The offset just past the last token taken.
    taken: usize,
    peeked: Option<Token>,
    /// Whether a line break is a token here.
    lines_matter: bool,
    depth: usize,
    /// The depth of the deepest leaf of the chain being read.
    deepest: usize,
    /// The first bracket whose closer is indented less than it, so is probably another's.
    misaligned: Option<Token>,
    faults: Faults,
    comments: Vec<Span>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Text) -> Parser<'a> {
        let at = source.len() - source.as_str().strip_prefix('\u{feff}').unwrap_or(source.as_str()).len();
        Parser {
            input: Input::new(source),
            at,
            taken: at,
            peeked: None,
            lines_matter: true,
            depth: 0,
            deepest: 0,
            misaligned: None,
            faults: Faults::default(),
            comments: Vec::new(),
        }
    }

    fn finish<T>(mut self, value: T) -> Parsed<T> {
        // Recovery reads some text twice.
        self.comments.sort_unstable();
        self.comments.dedup();
        Parsed { value, diagnostics: self.faults.reported, comments: self.comments }
    }

    fn lone(mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Parsed<Expr> {
        let value = parse(&mut self).unwrap_or_else(|fault| {
            self.faults.add(*fault);
            Expr::new(ExprKind::Invalid, self.input.whole())
        });
        self.finish(value)
    }

    /// The next token, past any spaces and comments.
    #[inline]
    fn peek(&mut self) -> Token {
        match self.peeked {
            Some(token) if token.kind != Kind::Newline || self.lines_matter => token,
            _ => self.scan(),
        }
    }

    fn scan(&mut self) -> Token {
        loop {
            let token = token::scan(self.input.as_str(), self.at);
            match token.kind {
                Kind::Comment => self.comments.push(self.span(token)),
                Kind::Newline if !self.lines_matter => {}
                _ => {
                    self.at = token.start;
                    return *self.peeked.insert(token);
                }
            }
            self.at = token.end;
        }
    }

    fn take(&mut self) -> Token {
        let token = self.peek();
        self.move_to(token.end);
        token
    }

    fn move_to(&mut self, offset: usize) {
        (self.at, self.taken, self.peeked) = (offset, offset, None);
    }

    fn take_if(&mut self, kind: Kind) -> Option<Token> {
        (self.peek().kind == kind).then(|| self.take())
    }

    fn take_keyword(&mut self, keyword: &str) -> bool {
        let token = self.peek();
        self.spelling(token) == keyword && self.take_if(Kind::Name).is_some()
    }

    fn skip_newlines(&mut self) {
        while self.take_if(Kind::Newline).is_some() {}
    }

    fn expect(&mut self, kind: Kind, wanted: &str) -> Result<Token> {
        self.take_if(kind).ok_or_else(|| self.unexpected(wanted).into())
    }

    fn name(&mut self, wanted: &str) -> Result<Name> {
        let token = self.expect(Kind::Name, wanted)?;
        Ok(Name { text: self.spelling(token).into(), span: self.span(token) })
    }

    fn spelling(&self, token: Token) -> &'a str {
        self.input.as_str().get(token.range()).unwrap_or_default()
    }

    fn span(&self, token: Token) -> Span {
        self.input.span(token.range())
    }

    fn since(&self, start: usize) -> Range<usize> {
        start..self.taken
    }

    fn node(&self, kind: ExprKind, start: usize) -> Expr {
        Expr::new(kind, self.input.span(self.since(start)))
    }

    /// Reads something one level down.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_DEPTH {
            return Err(too_deep(self.input.character(self.at)).into());
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Reads a chain such as `a + b + c`, whose tree grows upwards, at each [`Parser::link`].
    fn chain(&mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let outside = std::mem::replace(&mut self.deepest, self.depth);
        let result = parse(self);
        self.deepest = self.deepest.max(outside);
        result
    }

    fn link(&mut self, kind: ExprKind, start: usize) -> Result<Expr> {
        self.deepest += 1;
        if self.deepest > MAX_DEPTH {
            return Err(too_deep(self.input.character(self.at)).into());
        }
        Ok(self.node(kind, start))
    }

    /// Reads up to and including a closing bracket, with line breaks mattering or not.
    fn enclosed<T>(&mut self, lines_matter: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outside = std::mem::replace(&mut self.lines_matter, lines_matter);
        let result = parse(self);
        self.lines_matter = outside;
        result
    }

    /// Takes the closer of `open`. `wanted` names all that could have come instead.
    fn close(&mut self, open: Token, wanted: &str) -> Result<Token> {
        let Some(close) = self.take_if(open.kind.closer()) else {
            return Err(self.unclosed(open, wanted).into());
        };
        if self.misaligned.is_none() && recovery::is_outdented(self.input.as_str(), open.start, close.start) {
            self.misaligned = Some(open);
        }
        Ok(close)
    }
}
