//! The syntax tree of Go's text/template.
//!
//! A tree holds places in its source rather than text, and keeps its nodes in a few flat tables, so
//! parsing allocates little and one tree serves every `tpl` of the same string.

mod arena;
mod lexer;
mod literal;
mod parser;
mod pipeline;

use std::ops::{Index, Range};

use arena::Arena;
pub use arena::Slice;
pub(crate) use parser::parse;

use crate::functions::Function;

/// A byte range of a template's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    start: u32,
    end: u32,
}

impl Place {
    fn new(range: Range<usize>) -> Place {
        Place { start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn of(self, source: &str) -> &str {
        source.get(self.range()).unwrap_or_default()
    }

    fn to(self, last: Place) -> Place {
        Place { start: self.start, end: last.end }
    }
}

/// Index it with a [`Slice`] to get the nodes.
#[derive(Debug, Default)]
pub struct Tree {
    /// What stands outside every `define`.
    pub body: Slice<Node>,
    pub definitions: Vec<Definition>,
    nodes: Arena<Node>,
    commands: Arena<Command>,
    operands: Arena<Operand>,
    names: Arena<Place>,
    /// The target of each `=`, in the order of the source.
    assigned: Arena<Variable>,
    pub(crate) string_count: usize,
}

/// A `define` or a `block`.
#[derive(Debug)]
pub struct Definition {
    pub name: Box<str>,
    pub body: Slice<Node>,
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Text(Place),
    /// Prints the pipeline's value, unless it sets a variable.
    Action(Pipeline),
    If(Branch),
    With(Branch),
    Range(Branch),
    /// `template` or `block`.
    Call {
        name: StringLiteral,
        argument: Option<Pipeline>,
    },
    Break,
    Continue,
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub pipeline: Pipeline,
    pub then: Slice<Node>,
    /// An `else if` or `else with` is the only node here.
    pub otherwise: Slice<Node>,
    /// The variables that either arm assigns to.
    pub(crate) assigned: Slice<Variable>,
    /// Either arm may break or continue a loop around it.
    pub(crate) leaves_loop: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Pipeline {
    /// The variables that it sets. Only `range` has two.
    pub variables: [Option<Variable>; 2],
    /// They are set with `=` rather than declared with `:=`.
    pub assigns: bool,
    /// Each gets the value of the one before as its last argument.
    pub commands: Slice<Command>,
    pub place: Place,
}

/// A variable's name, as a number that is the same throughout one tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(u32);

impl Variable {
    /// `$`, which starts as the template's argument.
    pub const ROOT: Variable = Variable(0);
}

#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// A function or method and its arguments, or a single value.
    pub operands: Slice<Operand>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub term: Term,
    /// The names, without their dots, of the fields read from the term. `.a.b` is `Dot` with two.
    pub fields: Slice<Place>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug)]
pub enum Term {
    Dot,
    Variable(Variable),
    Function(&'static Function),
    /// A pipeline in parentheses.
    Group(Pipeline),
    Nil,
    Bool(bool),
    Number(Number),
    String(StringLiteral),
}

/// A number as it is spelt, which decides its type where no parameter does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    /// An integer that fits only a `uint64`.
    Huge,
    Float(f64),
    Complex(f64, f64),
}

#[derive(Clone, Copy, Debug)]
pub struct StringLiteral {
    /// With its quotes.
    pub place: Place,
    /// Counts the literals of a tree from 0.
    pub(crate) index: u32,
}

impl Tree {
    /// Whether Go would let another definition of the same name win over this body.
    pub(crate) fn is_blank(&self, body: Slice<Node>, source: &str) -> bool {
        self[body].iter().all(|node| matches!(node, Node::Text(place) if place.of(source).trim().is_empty()))
    }

    /// Whether `range` of the source is printed as it is, rather than lying in an action.
    pub(crate) fn is_text(&self, range: &Range<usize>) -> bool {
        let covers = |place: &Place| place.range().start <= range.start && range.end <= place.range().end;
        self.nodes.all().iter().any(|node| matches!(node, Node::Text(place) if covers(place)))
    }
}

macro_rules! index_tree {
    ($($table:ident: $item:ty),*) => {$(
        impl Index<Slice<$item>> for Tree {
            type Output = [$item];

            #[inline]
            fn index(&self, slice: Slice<$item>) -> &[$item] {
                self.$table.get(slice)
            }
        }
    )*};
}

index_tree!(nodes: Node, commands: Command, operands: Operand, names: Place, assigned: Variable);
