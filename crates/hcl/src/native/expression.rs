//! Operators, steps into a value, and single terms.

use super::Parser;
use super::token::{Kind, Token};
use crate::BinaryOperator::{self, *};
use crate::rules::{Result, syntax_error};
use crate::{Binary, Conditional, Expr, ExprKind, Splat, UnaryOperator};

const STAR: Kind = Kind::Operator(Multiply);

fn precedence(operator: BinaryOperator) -> u8 {
    match operator {
        Or => 1,
        And => 2,
        Equal | NotEqual => 3,
        Less | LessOrEqual | Greater | GreaterOrEqual => 4,
        Add | Subtract => 5,
        Multiply | Divide | Modulo => 6,
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.chain(Parser::conditional))
    }

    fn conditional(&mut self) -> Result<Expr> {
        let start = self.peek().start;
        let condition = self.operators_above(0)?;
        if self.take_if(Kind::Question).is_none() {
            return Ok(condition);
        }
        self.deepest += 1;
        let then = self.expression()?;
        self.expect(Kind::Colon, "`:` and the value for a false condition")?;
        let otherwise = self.expression()?;
        Ok(self.node(ExprKind::Conditional(Box::new(Conditional { condition, then, otherwise })), start))
    }

    fn operators_above(&mut self, floor: u8) -> Result<Expr> {
        let start = self.peek().start;
        let mut left = self.operand()?;
        while let Kind::Operator(operator) = self.peek().kind
            && precedence(operator) > floor
        {
            self.take();
            let right = self.chain(|parser| parser.operators_above(precedence(operator)))?;
            let binary = Binary { left, operator, right };
            left = self.link(ExprKind::Binary(Box::new(binary)), start)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr> {
        let start = self.peek().start;
        let operator = match self.peek().kind {
            Kind::Operator(Subtract) => UnaryOperator::Negate,
            Kind::Bang => UnaryOperator::Not,
            _ => return self.term().and_then(|term| self.steps(term, start)),
        };
        self.take();
        let operand = self.nested(Parser::operand)?;
        Ok(self.node(ExprKind::Unary(operator, Box::new(operand)), start))
    }

    fn steps(&mut self, mut value: Expr, start: usize) -> Result<Expr> {
        while matches!(self.peek().kind, Kind::Dot | Kind::OpenBracket) {
            let open = self.take();
            let kind = match (open.kind, self.take_if(STAR)) {
                (_, Some(_)) => self.splat(value, open)?,
                (Kind::Dot, None) => self.dotted_step(value)?,
                (_, None) => ExprKind::Index(Box::new(value), Box::new(self.bracketed(open, "`]`")?)),
            };
            value = self.link(kind, start)?;
        }
        Ok(value)
    }

    /// Reads one expression and the closer of `open`.
    fn bracketed(&mut self, open: Token, closer: &str) -> Result<Expr> {
        self.enclosed(false, |parser| {
            let inner = parser.expression()?;
            parser.close(open, closer)?;
            Ok(inner)
        })
    }

    fn dotted_step(&mut self, value: Expr) -> Result<ExprKind> {
        let Some(token) = self.take_if(Kind::Number) else {
            return Ok(ExprKind::Attribute(Box::new(value), self.name("an attribute's name after `.`")?));
        };
        if self.spelling(token).contains('.') {
            let fault = syntax_error("two indexes in a row need brackets", self.span(token), "");
            return Err(fault.help("write them like `[0][1]`").into());
        }
        Ok(ExprKind::Index(Box::new(value), Box::new(self.node(self.number(token)?, token.start))))
    }

    /// `[*]` takes in every later step, and `.*` only those with a dot.
    fn splat(&mut self, source: Expr, open: Token) -> Result<ExprKind> {
        if open.kind == Kind::OpenBracket {
            self.close(open, "`]`")?;
        }
        let mut each = self.node(ExprKind::SplatElement, open.start);
        let marker = each.span;
        if open.kind == Kind::OpenBracket {
            each = self.nested(|parser| parser.chain(|parser| parser.steps(each, open.start)))?;
        }
        while self.take_if(Kind::Dot).is_some() {
            let step = self.dotted_step(each)?;
            each = self.link(step, open.start)?;
        }
        Ok(ExprKind::Splat(Box::new(Splat { source, marker, each })))
    }

    fn term(&mut self) -> Result<Expr> {
        let token = self.peek();
        let read: fn(&mut Self, Token) -> Result<ExprKind> = match token.kind {
            Kind::Quote => return self.quoted_template(),
            Kind::Heredoc => return self.heredoc(),
            Kind::Name => Parser::named,
            Kind::Number => |parser, token| parser.number(token),
            Kind::OpenBracket => |parser, open| parser.enclosed(false, |parser| parser.tuple(open)),
            Kind::OpenBrace => |parser, open| parser.enclosed(true, |parser| parser.object(open)),
            Kind::OpenParen => {
                |parser, open| Ok(ExprKind::Parenthesized(parser.bracketed(open, "`)`")?.into()))
            }
            _ => return Err(self.unexpected("a value").into()),
        };
        self.take();
        let kind = read(self, token)?;
        Ok(self.node(kind, token.start))
    }

    fn named(&mut self, token: Token) -> Result<ExprKind> {
        if matches!(self.peek().kind, Kind::OpenParen | Kind::DoubleColon) {
            return self.call(token);
        }
        Ok(match self.spelling(token) {
            "null" => ExprKind::Null,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            name => ExprKind::Variable(name.into()),
        })
    }

    fn number(&self, token: Token) -> Result<ExprKind> {
        let spelling = self.spelling(token);
        if spelling.parse::<f64>().is_err() {
            let fault = syntax_error("this is not a number", self.span(token), "");
            return Err(fault.help("put a version or an address in double quotes").into());
        }
        Ok(ExprKind::Number(spelling.into()))
    }
}
