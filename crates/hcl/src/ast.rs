//! The syntax tree. Cloning a body, a block or an attribute copies no expression.

use std::sync::Arc;

use tfvalues_source::{Span, Text};

/// An identifier or a block's label. A quoted label's span includes its quotes.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// In the order written. Of two with one name, which is an error, only the first is here.
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Arc<Block>>,
    /// The whole file, or a block's braces and what is between them.
    pub span: Span,
    /// A syntax error may have cost this body an item, so an absence proves nothing.
    pub damaged: bool,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Name,
    pub equals: Span,
    pub value: Arc<Expr>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Name,
    pub labels: Vec<Name>,
    pub open: Span,
    pub body: Body,
    /// Empty, at the end of the file, if the block is never closed.
    pub close: Span,
}

/// A span covers the brackets, the quotes, or a heredoc from `<<` to the end of its closing word.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// What a syntax error, already reported, left in an expression's place.
    Invalid,
    Null,
    Bool(bool),
    /// As spelt: `1.10`, `007`, `1e3`. Only in JSON can it have a sign.
    Number(Arc<str>),
    /// A template with no interpolation or directive. It is not yet in Unicode normal form.
    String(Text),
    Template(Vec<TemplatePart>),
    /// A template that is one interpolation and nothing else. Its value is not made a string.
    Wrapped(Box<Expr>),
    Tuple(Vec<Expr>),
    Object(Vec<ObjectItem>),
    Variable(Arc<str>),
    /// The expression in a splat's `each` that stands for the element.
    SplatElement,
    Attribute(Box<Expr>, Name),
    /// `collection[key]`, and the legacy `collection.0`.
    Index(Box<Expr>, Box<Expr>),
    Splat(Box<Splat>),
    Call(Box<Call>),
    Unary(UnaryOperator, Box<Expr>),
    Binary(Box<Binary>),
    Conditional(Box<Conditional>),
    For(Box<For>),
    Parenthesized(Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct ObjectItem {
    /// A bare name, `null` and `true` included, is already a `String` here.
    pub key: Expr,
    /// The `=` or `:`.
    pub equals: Span,
    pub value: Expr,
}

/// `source[*].a[0]` or `source.*.a`.
#[derive(Clone, Debug)]
pub struct Splat {
    pub source: Expr,
    /// The `[*]` or `.*`.
    pub marker: Span,
    /// What is taken from each element: steps that begin at a [`ExprKind::SplatElement`].
    pub each: Expr,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// With its namespaces and no spaces: `provider::aws::arn_parse`.
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Debug)]
pub struct Binary {
    pub left: Expr,
    pub operator: BinaryOperator,
    pub right: Expr,
}

#[derive(Clone, Debug)]
pub struct Conditional {
    pub condition: Expr,
    pub then: Expr,
    pub otherwise: Expr,
}

/// The `for k, v in collection` that expressions and directives share.
#[derive(Clone, Debug)]
pub struct Loop {
    pub key_name: Option<Name>,
    pub value_name: Name,
    pub collection: Expr,
}

#[derive(Clone, Debug)]
pub struct For {
    pub head: Loop,
    /// Present when it builds an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// The value is followed by `...`.
    pub grouped: bool,
    pub condition: Option<Expr>,
}

/// Strip markers and a heredoc's indentation are already applied to the literals.
#[derive(Clone, Debug)]
pub enum TemplatePart {
    Literal(Text),
    Interpolation(Box<Interpolation>),
    If(Box<IfDirective>),
    For(Box<ForDirective>),
}

#[derive(Clone, Debug)]
pub struct Interpolation {
    pub value: Expr,
    /// From `${` to `}`.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct IfDirective {
    pub condition: Expr,
    pub then: Vec<TemplatePart>,
    pub otherwise: Vec<TemplatePart>,
    /// From `%{ if` to the end of `%{ endif }`.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct ForDirective {
    pub head: Loop,
    pub body: Vec<TemplatePart>,
    /// From `%{ for` to the end of `%{ endfor }`.
    pub span: Span,
}

impl Name {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn to_text(&self) -> Text {
        Text::written(self.text.clone(), self.span)
    }
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.as_str() == name)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks.iter().filter(move |block| block.kind.as_str() == kind)
    }
}

impl Attribute {
    pub fn span(&self) -> Span {
        self.name.span.to(self.value.span)
    }
}

impl Block {
    pub fn label(&self, position: usize) -> Option<&str> {
        self.labels.get(position).map(Name::as_str)
    }

    /// Its kind and labels.
    pub fn header(&self) -> Span {
        self.labels.last().map_or(self.kind.span, |label| self.kind.span.to(label.span))
    }

    pub fn span(&self) -> Span {
        self.kind.span.to(self.close)
    }
}

impl ObjectItem {
    pub fn span(&self) -> Span {
        self.key.span.to(self.value.span)
    }
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        Expr { kind, span }
    }

    /// The text of a string that has no interpolation or directive.
    pub fn as_text(&self) -> Option<&Text> {
        if let ExprKind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_variable(&self) -> Option<&str> {
        if let ExprKind::Variable(name) = &self.kind { Some(name) } else { None }
    }

    /// The expression inside any parentheses and lone interpolations.
    pub fn unwrapped(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Parenthesized(inner) | ExprKind::Wrapped(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }
}

impl BinaryOperator {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOperator::Or => "||",
            BinaryOperator::And => "&&",
            BinaryOperator::Equal => "==",
            BinaryOperator::NotEqual => "!=",
            BinaryOperator::Less => "<",
            BinaryOperator::LessOrEqual => "<=",
            BinaryOperator::Greater => ">",
            BinaryOperator::GreaterOrEqual => ">=",
            BinaryOperator::Add => "+",
            BinaryOperator::Subtract => "-",
            BinaryOperator::Multiply => "*",
            BinaryOperator::Divide => "/",
            BinaryOperator::Modulo => "%",
        }
    }
}
