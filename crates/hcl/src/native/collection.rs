//! Tuples, objects, calls and `for` expressions.

use tfvalues_source::Diagnostic;

use super::token::{Kind, Token};
use super::{Parser, recovery};
use crate::rules::{Result, syntax_error};
use crate::{Call, Expr, ExprKind, For, Loop, Name, ObjectItem};

impl Parser<'_> {
    pub(super) fn tuple(&mut self, open: Token) -> Result<ExprKind> {
        if self.take_keyword("for") {
            return self.for_expression(open);
        }
        let items = self.separated()?;
        self.close_after(items.last(), open, "`,` or `]`")?;
        Ok(ExprKind::Tuple(items))
    }

    pub(super) fn call(&mut self, first: Token) -> Result<ExprKind> {
        let mut name = self.spelling(first).to_owned();
        while self.take_if(Kind::DoubleColon).is_some() {
            name = name + "::" + self.name("a function's name after `::`")?.as_str();
        }
        let name = Name { text: name.into(), span: self.input.span(self.since(first.start)) };
        let open = self.expect(Kind::OpenParen, "`(` after a function's name")?;
        self.enclosed(false, |parser| {
            let arguments = parser.separated()?;
            let expands_last = !arguments.is_empty() && parser.take_if(Kind::Ellipsis).is_some();
            parser.close_after(arguments.last(), open, if expands_last { "`)`" } else { "`,` or `)`" })?;
            Ok(ExprKind::Call(Box::new(Call { name, arguments, expands_last })))
        })
    }

    fn separated(&mut self) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.is_at_closer() {
            items.push(self.expression()?);
            if self.take_if(Kind::Comma).is_none() {
                break;
            }
        }
        Ok(items)
    }

    fn is_at_closer(&mut self) -> bool {
        let kind = self.peek().kind;
        kind.is_closer() || kind == Kind::End
    }

    /// Takes the closer, or says why something else follows the item `last`.
    fn close_after(&mut self, last: Option<&Expr>, open: Token, wanted: &str) -> Result<()> {
        let Some(last) = last.filter(|_| !self.is_at_closer()) else {
            return self.close(open, wanted).map(drop);
        };
        let next = self.peek();
        let is_inside = |offset| !recovery::has_left(self.input.as_str(), open.start, offset);
        let starts_item = matches!(
            next.kind,
            Kind::Name | Kind::Number | Kind::Quote | Kind::OpenBrace | Kind::OpenParen | Kind::Heredoc
        );
        let last_end = self.input.as_str().floor_char_boundary(self.taken.saturating_sub(1));
        let fault = if next.kind == Kind::Equals && !is_inside(self.line_start(next.start)) {
            self.never_closed(open)
        } else if starts_item && is_inside(next.start) {
            let comma = syntax_error("a comma is missing between two items", self.span(next), "before this");
            let comma = comma.related(self.input.character(last_end), "add `,` after this");
            self.inner_quote(last).unwrap_or(comma)
        } else {
            self.inner_quote(last).unwrap_or_else(|| self.unclosed(open, wanted))
        };
        Err(fault.into())
    }

    /// The offset of the first token on the line that `offset` is in.
    fn line_start(&self, offset: usize) -> usize {
        let before = self.input.as_str().get(..offset).unwrap_or_default();
        offset - before.rsplit('\n').next().unwrap_or_default().trim_start().len()
    }

    /// The fault when text is glued to the end of the string `last`: its closing quote was not meant as one.
    pub(super) fn inner_quote(&mut self, last: &Expr) -> Option<Diagnostic> {
        let next = self.peek();
        let is_string =
            matches!(last.kind, ExprKind::String(_) | ExprKind::Template(_) | ExprKind::Wrapped(_));
        let line = self.input.from(next.start).lines().next().unwrap_or_default();
        (is_string && next.start == self.taken && line.contains('"')).then(|| {
            let quote = self.input.character(next.start.saturating_sub(1));
            syntax_error("a quote inside this string ends it early", quote, "the string ends here")
                .help("write `\\\"` for a quote inside a string; a map or a list needs no quotes around it")
        })
    }

    pub(super) fn object(&mut self, open: Token) -> Result<ExprKind> {
        self.skip_newlines();
        if self.take_keyword("for") {
            return self.enclosed(false, |parser| parser.for_expression(open));
        }
        let mut items: Vec<ObjectItem> = Vec::new();
        while !self.is_at_closer() {
            items.push(self.object_item(open)?);
            if self.take_if(Kind::Comma).or_else(|| self.take_if(Kind::Newline)).is_none() {
                break;
            }
            self.skip_newlines();
        }
        self.close_after(items.last().map(|item| &item.value), open, "`,`, a line break or `}`")?;
        Ok(ExprKind::Object(items))
    }

    fn object_item(&mut self, open: Token) -> Result<ObjectItem> {
        let first = self.peek();
        let mut key = self.expression()?;
        if first.kind == Kind::Name && self.taken == first.end {
            key.kind = ExprKind::String(self.input.text.slice(first.range()));
        }
        let Some(equals) = self.take_if(Kind::Equals).or_else(|| self.take_if(Kind::Colon)) else {
            let starts_block = matches!(self.peek().kind, Kind::Quote | Kind::OpenBrace);
            if starts_block && recovery::is_outdented(self.input.as_str(), open.start, first.start) {
                return Err(self.never_closed(open).into());
            }
            return Err(self.unexpected("`=` after the key").into());
        };
        Ok(ObjectItem { key, equals: self.span(equals), value: self.expression()? })
    }

    /// Reads what follows the word `for`, up to the end of the collection.
    pub(super) fn loop_head(&mut self) -> Result<Loop> {
        let first = self.name("a name after `for`").map_err(|fault| fault.help("quote a key named `for`"))?;
        let (key_name, value_name) = match self.take_if(Kind::Comma) {
            Some(_) => (Some(first), self.name("a second name")?),
            None => (None, first),
        };
        if !self.take_keyword("in") {
            return Err(self.unexpected("`in`").into());
        }
        Ok(Loop { key_name, value_name, collection: self.expression()? })
    }

    fn for_expression(&mut self, open: Token) -> Result<ExprKind> {
        let head = self.loop_head()?;
        self.expect(Kind::Colon, "`:` after the collection")?;
        let (mut key, mut value, mut grouped) = (None, self.expression()?, false);
        if open.kind == Kind::OpenBrace {
            self.expect(Kind::Arrow, "`=>` after the key")?;
            key = Some(std::mem::replace(&mut value, self.expression()?));
            grouped = self.take_if(Kind::Ellipsis).is_some();
        }
        let condition = if self.take_keyword("if") { Some(self.expression()?) } else { None };
        self.close(open, if key.is_some() { "`}`" } else { "`]`" })?;
        Ok(ExprKind::For(Box::new(For { head, key, value, grouped, condition })))
    }
}
