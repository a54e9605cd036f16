//! Arguments and blocks.

use std::collections::HashMap;
use std::sync::Arc;

use tfvalues_source::Diagnostic;

use super::token::{Kind, Token};
use super::{Parser, recovery};
use crate::rules::{Result, set_twice, syntax_error};
use crate::{Attribute, Block, Body, Expr, ExprKind, Name};

/// An argument or a block, with the offset at which it begins.
type Placed = (usize, Item);

enum Item {
    Attribute(Attribute),
    Block(Block),
}

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Body {
        let items = self.items(Kind::End);
        Body { span: self.input.whole(), ..self.body(items, 0) }
    }

    /// `faults` is how many there were before its first item.
    fn body(&mut self, items: Vec<Placed>, faults: usize) -> Body {
        let mut body = Body::default();
        let mut seen = HashMap::new();
        for (_, item) in items {
            match item {
                Item::Block(block) => body.blocks.push(Arc::new(block)),
                Item::Attribute(attribute) => match seen.get(&attribute.name.text) {
                    Some(first) => self.faults.add(set_twice(&attribute.name, *first)),
                    None => {
                        seen.insert(attribute.name.text.clone(), attribute.name.span);
                        body.attributes.push(attribute);
                    }
                },
            }
        }
        Body { damaged: self.faults.count > faults, ..body }
    }

    fn items(&mut self, end: Kind) -> Vec<Placed> {
        let mut items = Vec::new();
        loop {
            self.skip_newlines();
            let first = self.peek();
            if first.kind == end || first.kind == Kind::End {
                return items;
            }
            if end == Kind::End {
                self.misaligned = None;
            }
            if let Err(fault) = self.item(first.start, &mut items) {
                self.recover(first.start, *fault);
            }
        }
    }

    fn recover(&mut self, item_start: usize, fault: Diagnostic) {
        self.faults.add(fault);
        // Each recovery may scan all the rest.
        if self.faults.are_too_many() {
            return self.move_to(self.input.as_str().len());
        }
        let resumption = recovery::end_of_item(self.input.as_str(), item_start);
        self.faults.adrift |= !resumption.certain;
        self.move_to(resumption.at);
    }

    fn item(&mut self, start: usize, items: &mut Vec<Placed>) -> Result<()> {
        if self.peek().kind != Kind::Name {
            return Err(self.not_an_item().into());
        }
        let name = self.name("a name")?;
        let Some(equals) = self.take_if(Kind::Equals) else { return self.block(start, name, items) };
        let value_start = self.peek().start;
        let value = self.expression().and_then(|value| self.end_of_argument(value)).unwrap_or_else(|fault| {
            self.recover(start, *fault);
            let written = self.input.as_str().get(value_start..self.at).unwrap_or_default().trim_end();
            Expr::new(ExprKind::Invalid, self.input.span(value_start..value_start + written.len()))
        });
        items.push((
            start,
            Item::Attribute(Attribute { name, equals: self.span(equals), value: value.into() }),
        ));
        Ok(())
    }

    fn not_an_item(&mut self) -> Diagnostic {
        let token = self.peek();
        let span = self.span(token);
        match token.kind {
            Kind::Quote => {
                syntax_error("an argument's name cannot be quoted", span, "").help("remove the quotes")
            }
            kind if kind.is_closer() => {
                syntax_error(format!("this `{}` closes nothing", self.spelling(token)), span, "")
                    .help("remove it, or add the opening bracket that is missing above")
            }
            Kind::Operator(_) | Kind::Question | Kind::Colon | Kind::Dot => self
                .unexpected("an argument or a block")
                .note("an expression goes on over a line break only inside parentheses"),
            _ => self.unexpected("an argument or a block"),
        }
    }

    fn end_of_argument(&mut self, value: Expr) -> Result<Expr> {
        let token = self.peek();
        let fault = match token.kind {
            Kind::Newline | Kind::End => return Ok(value),
            Kind::Comma => syntax_error("arguments are not separated by commas", self.span(token), "")
                .help("put each argument on its own line, with no comma"),
            _ => match self.inner_quote(&value) {
                Some(fault) => fault,
                None => self.unexpected("the end of the line"),
            },
        };
        Err(fault.into())
    }

    fn block(&mut self, start: usize, kind: Name, items: &mut Vec<Placed>) -> Result<()> {
        let labels = self.labels()?;
        let open = self.take();
        let faults = self.faults.count;
        let mut inner = self.nested(|parser| match parser.peek().kind {
            Kind::Newline | Kind::End | Kind::CloseBrace => Ok(parser.items(Kind::CloseBrace)),
            _ => parser.one_line_body(),
        })?;
        let mut outside = Vec::new();
        let close = self.close(open, "`}`").unwrap_or_else(|fault| {
            self.faults.add(*fault);
            self.faults.adrift = true;
            outside = self.split_off_outdented(&mut inner, start);
            self.peek()
        });
        let (open, close) = (self.span(open), self.span(close));
        let body = Body { span: open.to(close), ..self.body(inner, faults) };
        items.push((start, Item::Block(Block { kind, labels, open, body, close })));
        items.append(&mut outside);
        match self.peek().kind {
            Kind::Newline | Kind::End => Ok(()),
            _ => Err(self.unexpected("the end of the line after a block").into()),
        }
    }

    /// Reads up to the `{`.
    fn labels(&mut self) -> Result<Vec<Name>> {
        let mut labels = Vec::new();
        loop {
            let token = self.peek();
            match token.kind {
                Kind::OpenBrace => return Ok(labels),
                Kind::Name => labels.push(self.name("a label")?),
                Kind::Quote => labels.push(self.quoted_label()?),
                _ => return Err(self.not_a_block(token, labels.is_empty()).into()),
            }
        }
    }

    fn quoted_label(&mut self) -> Result<Name> {
        let label = self.quoted_template()?;
        let text =
            label.as_text().ok_or_else(|| syntax_error("a label cannot be a template", label.span, ""))?;
        Ok(Name { text: text.as_str().into(), span: label.span })
    }

    fn not_a_block(&mut self, token: Token, is_bare: bool) -> Diagnostic {
        let fault = self.unexpected(if is_bare { "`=` or `{`" } else { "`{`" });
        match token.kind {
            Kind::Colon if is_bare => fault.help("an argument is written `name = value`"),
            Kind::Equals => fault.help("a block takes no `=`, and an argument's name is one word"),
            Kind::Newline | Kind::End => {
                fault.help("an argument needs `=`, and a block needs its `{` on the same line")
            }
            _ => fault,
        }
    }

    fn one_line_body(&mut self) -> Result<Vec<Placed>> {
        const HELP: &str = "a block on one line holds one argument; otherwise break the line after `{`";
        let start = self.peek().start;
        let name = self.name("an argument")?;
        let equals = self.expect(Kind::Equals, "`=`").map_err(|fault| fault.help(HELP))?;
        let value = self.expression()?;
        if self.peek().kind != Kind::CloseBrace {
            return Err(self.unexpected("`}`").help(HELP).into());
        }
        Ok(vec![(start, Item::Attribute(Attribute { name, equals: self.span(equals), value: value.into() }))])
    }

    /// The items that a block with no `}` took in, though their indentation puts them outside it.
    fn split_off_outdented(&self, items: &mut Vec<Placed>, block_start: usize) -> Vec<Placed> {
        let is_outside = |(start, _): &Placed| recovery::has_left(self.input.as_str(), block_start, *start);
        items.split_off(items.iter().position(is_outside).unwrap_or(items.len()))
    }
}
