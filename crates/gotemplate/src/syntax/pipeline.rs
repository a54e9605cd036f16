//! Parses pipelines, commands and operands.

use super::lexer::{Kind, Parsed, fault};
use super::parser::Parser;
use super::{Command, Operand, Pipeline, Place, Slice, StringLiteral, Term, Variable, literal};
use crate::format::quote;
use crate::functions;

impl Parser<'_> {
    /// Parses up to the token `end`, which stays current.
    pub fn pipeline(&mut self, context: &str, end: Kind) -> Parsed<Pipeline> {
        let mut place = self.token.place;
        let (variables, assigns) = self.declarations(context)?;
        let opened = self.tree.commands.open();
        while self.token.kind != end {
            let command = self.command(context)?;
            place = place.to(command.place);
            self.tree.commands.push(command);
        }
        let commands = self.tree.commands.close(opened);
        self.check_stages(commands, context)?;
        Ok(Pipeline { variables, assigns, commands, place })
    }

    fn check_stages(&self, commands: Slice<Command>, context: &str) -> Parsed<()> {
        if commands.is_empty() {
            return fault(format!("missing value for {context}"), self.token.place);
        }
        for (stage, command) in self.tree[commands].iter().enumerate().skip(1) {
            if self.tree[command.operands]
                .first()
                .is_some_and(|first| first.fields.is_empty() && is_constant(first.term))
            {
                return fault(
                    format!("non executable command in pipeline stage {}", stage + 1),
                    command.place,
                );
            }
        }
        Ok(())
    }

    fn declarations(&mut self, context: &str) -> Parsed<([Option<Variable>; 2], bool)> {
        let mut variables = [None; 2];
        for position in 0..2 {
            if self.token.kind != Kind::Variable {
                break;
            }
            let next = { self.lexer }.token()?;
            let is_comma = next.place.of(self.source) == ",";
            if !is_comma && !matches!(next.kind, Kind::Declare | Kind::Assign) {
                break;
            }
            let variable = self.variable();
            variables[position] = Some(variable);
            self.in_scope.push(variable);
            self.advance()?;
            self.advance()?;
            if next.kind == Kind::Assign {
                variables.into_iter().flatten().for_each(|variable| self.tree.assigned.add(variable));
            }
            if !is_comma {
                return Ok((variables, next.kind == Kind::Assign));
            }
            if context != "range" || position == 1 {
                return fault(format!("too many declarations in {context}"), next.place);
            }
            if !matches!(self.token.kind, Kind::Variable | Kind::Close | Kind::RightParen) {
                return fault("range can only initialize variables", self.token.place);
            }
        }
        Ok((variables, false))
    }

    fn variable(&mut self) -> Variable {
        let (name, unused) = (self.written(), Variable(self.variable_numbers.len() as u32 + 1));
        if name == "$" { Variable::ROOT } else { *self.variable_numbers.entry(name).or_insert(unused) }
    }

    /// Parses operands up to the pipeline's end, or up to and including a `|`.
    fn command(&mut self, context: &str) -> Parsed<Command> {
        let (mut place, opened) = (self.token.place, self.tree.operands.open());
        while let Some(operand) = self.operand()? {
            place = place.to(operand.place);
            self.tree.operands.push(operand);
            if !self.token.spaced {
                break;
            }
        }
        let operands = self.tree.operands.close(opened);
        match self.token.kind {
            _ if operands.is_empty() => return self.unexpected(context),
            Kind::Pipe => self.advance()?,
            Kind::Close | Kind::RightParen => {}
            _ => return self.unexpected("operand"),
        }
        Ok(Command { operands, place })
    }

    fn operand(&mut self) -> Parsed<Option<Operand>> {
        let first = self.token;
        let Some(term) = self.term()? else { return Ok(None) };
        let (mut place, names) = (first.place.to(self.token.place), self.tree.names.all().len());
        if first.kind == Kind::Field {
            self.add_field();
        }
        self.advance()?;
        while self.token.kind == Kind::Field && !self.token.spaced {
            if first.kind != Kind::Field && is_constant(term) {
                let written = quote(first.place.of(self.source));
                return fault(format!("unexpected . after term {written}"), self.token.place);
            }
            place = place.to(self.token.place);
            self.add_field();
            self.advance()?;
        }
        Ok(Some(Operand { term, fields: self.tree.names.since(names), place }))
    }

    #[inline]
    fn add_field(&mut self) {
        let Place { start, end } = self.token.place;
        self.tree.names.add(Place { start: start + 1, end });
    }

    /// Parses a term, whose last token stays current.
    #[inline]
    fn term(&mut self) -> Parsed<Option<Term>> {
        let (written, place) = (self.written(), self.token.place);
        let number =
            |parsed: Result<_, String>| parsed.map(Term::Number).or_else(|message| fault(message, place));
        Ok(Some(match self.token.kind {
            Kind::Dot | Kind::Field => Term::Dot,
            Kind::String => Term::String(self.string()?),
            Kind::Number => number(literal::number(written))?,
            Kind::Character => number(literal::character(written))?,
            Kind::Variable => match self.variable() {
                known if known == Variable::ROOT || self.in_scope.contains(&known) => Term::Variable(known),
                _ => return fault(format!("undefined variable {}", quote(written)), place),
            },
            Kind::LeftParen => {
                self.advance()?;
                Term::Group(
                    self.nested(|parser| parser.pipeline("parenthesized pipeline", Kind::RightParen))?,
                )
            }
            Kind::Word => match (functions::find(written), written) {
                (Some(function), _) => Term::Function(function),
                (None, "nil") => Term::Nil,
                (None, "true" | "false") => Term::Bool(written == "true"),
                _ if self.is_at_keyword() => return Ok(None),
                _ => return fault(format!("function {} not defined", quote(written)), place),
            },
            _ => return Ok(None),
        }))
    }

    pub fn string(&mut self) -> Parsed<StringLiteral> {
        let literal = StringLiteral { place: self.token.place, index: self.tree.string_count as u32 };
        self.tree.string_count += 1;
        literal.bytes(self.source).map_or_else(|| fault("invalid syntax", literal.place), |_| Ok(literal))
    }
}

/// Whether a term, standing alone, can neither take arguments nor have fields.
fn is_constant(term: Term) -> bool {
    matches!(term, Term::Dot | Term::Nil | Term::Bool(_) | Term::Number(_) | Term::String(_))
}
