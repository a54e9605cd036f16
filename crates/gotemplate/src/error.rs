//! Why a template could not be parsed or executed.

use std::fmt;

use tfvalues_source::{KeyPath, Mark, Span, StepKind, Text, text};

use crate::Value;

pub type Result<T> = std::result::Result<T, Box<Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A file, or the text given to `tpl`, is no valid template.
    Parse,
    /// A field or index of nil was read.
    NilPointer,
    /// A value's type does not suit the function, field or `range` that got it.
    WrongType,
    /// `eq`, `lt` or their kin got values that Go cannot compare.
    Comparison,
    /// `required` got nil or an empty string. The message is the chart's.
    Required,
    /// The chart called `fail`. The message is the chart's.
    Fail,
    /// `include` or `template` named a template that is not defined.
    NoTemplate,
    /// One of our limits was passed, which Helm may not have.
    Limit,
    /// A function refused its arguments for another reason, or an action makes no sense.
    Other,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    /// The cause in Go's words, such as `nil pointer evaluating interface {}.tag`.
    pub message: Text,
    /// The part of the template that failed. Inside `tpl` it lies where the text was written.
    pub span: Span,
    /// The calls that led there, innermost first.
    pub stack: Vec<Caller>,
    /// The marks of the values that were at fault, the likeliest first.
    pub operands: Vec<Mark>,
    /// The key of the tracked values that was nil or missing, if that is the cause.
    pub path: Option<KeyPath>,
    /// It rests on a guess or an unknown, so Helm may well succeed.
    pub guess: bool,
}

/// A call of `include`, `template` or `tpl`.
#[derive(Clone, Debug)]
pub struct Caller {
    /// The template that was called, or `None` for `tpl`.
    pub name: Option<Text>,
    pub span: Span,
}

impl Error {
    /// An error with no place yet: the executor adds that.
    pub fn new(kind: ErrorKind, message: impl Into<Text>) -> Box<Error> {
        Box::new(Error {
            kind,
            message: message.into(),
            span: Span::NONE,
            stack: Vec::new(),
            operands: Vec::new(),
            path: None,
            guess: false,
        })
    }

    pub fn other(message: impl Into<Text>) -> Box<Error> {
        Error::new(ErrorKind::Other, message)
    }

    pub(crate) fn wrong_type(message: impl Into<Text>) -> Box<Error> {
        Error::new(ErrorKind::WrongType, message)
    }

    pub(crate) fn in_call_of(mut self: Box<Error>, function: &str) -> Box<Error> {
        if !matches!(self.kind, ErrorKind::Fail | ErrorKind::Required) {
            self.message = text!["error calling ", function, ": ", &self.message];
        }
        self
    }

    /// Adds a value whose content was at fault.
    pub(crate) fn blaming(mut self: Box<Error>, operand: &Value) -> Box<Error> {
        self.guess |= operand.mark.guess || operand.own_unknown().is_some();
        self.blaming_type(operand)
    }

    /// Adds a value whose type was at fault, which holes in a string do not put in doubt.
    pub(crate) fn blaming_type(mut self: Box<Error>, operand: &Value) -> Box<Error> {
        let mark = operand.whole_mark();
        if self.path.is_none() && (operand.is_nil() || self.kind == ErrorKind::Required) {
            self.path = operand.mark.origin.steps().into_iter().rev().find_map(|step| match &step.kind {
                StepKind::Key(path) => Some(path.clone()),
                _ => None,
            });
        }
        self.guess |= mark.guess;
        self.operands.push(mark);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {}
