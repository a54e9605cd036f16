//! A function's view of its arguments.
//!
//! How an argument is read decides what the result inherits. Reading it plainly (`str`, `number`,
//! `whole`) needs it known, and makes the whole result secret if any of it is. Reading it with its trace
//! (`text`, `items`, `value`) leaves that to the ranges and members that the function keeps.

use std::cell::Cell;

use tfvalues_source::{Mark, Origin, Reason, Span, Step, StepKind, Text, Unknown, text};

use super::refusal;
use crate::convert::convert_to_match;
use crate::failure::Failure;
use crate::limits::{Budget, check_weight};
use crate::{Host, Kind, Mapping, Number, NumberError, SequenceKind, Type, Value};

pub(crate) struct Argument {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub span: Span,
    pub host: Host<'a>,
    pub budget: &'a Budget,
}

/// Why a function gives no value of its own.
pub(super) enum Stop {
    Unknown(Unknown),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Failed(failure)
    }
}

pub(super) type Returned<T = Value> = Result<T, Stop>;

/// The position to refuse when no one argument is at fault.
pub(super) const WHOLE_CALL: usize = usize::MAX;

pub(super) struct Call<'a> {
    name: &'static str,
    arguments: &'a [Argument],
    pub site: Site<'a>,
    secret: Cell<bool>,
    guess: Cell<bool>,
}

impl<'a> Call<'a> {
    pub fn new(name: &'static str, arguments: &'a [Argument], site: Site<'a>) -> Call<'a> {
        Call { name, arguments, site, secret: Cell::default(), guess: Cell::default() }
    }

    pub fn positions(&self) -> std::ops::Range<usize> {
        0..self.arguments.len()
    }

    pub fn values(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.arguments.iter().map(|argument| &argument.value)
    }

    /// The argument as it is, which may be unknown.
    pub fn value(&self, position: usize) -> &'a Value {
        &self.arguments[position].value
    }

    pub fn span_of(&self, position: usize) -> Span {
        self.arguments.get(position).map_or(self.site.span, |argument| argument.span)
    }

    /// Makes the whole result rest on something with this mark.
    pub fn absorb(&self, mark: &Mark) {
        self.secret.set(self.secret.get() || mark.secret);
        self.guess_if(mark.guess);
    }

    pub fn guess_if(&self, guess: bool) {
        self.guess.set(self.guess.get() || guess);
    }

    pub fn flags(&self) -> Mark {
        Mark { origin: Origin::NONE, secret: self.secret.get(), guess: self.guess.get() }
    }

    /// Needs all of the value to be known, and makes the result rest on it.
    pub fn read<'v>(&self, value: &'v Value) -> Returned<&'v Value> {
        self.absorb(&value.whole_mark());
        self.spend(value.summary().weight)?;
        value.any_unknown().map_or(Ok(value), |unknown| Err(Stop::Unknown(unknown)))
    }

    pub fn whole(&self, position: usize) -> Returned<&'a Value> {
        self.read(self.value(position))
    }

    pub fn str(&self, position: usize) -> Returned<&'a str> {
        self.whole(position)?.as_str().ok_or_else(|| self.needs(position, "a string"))
    }

    pub fn number(&self, position: usize) -> Returned<&'a Number> {
        self.whole(position)?.as_number().ok_or_else(|| self.needs(position, "a number"))
    }

    pub fn integer(&self, position: usize) -> Returned<i64> {
        self.number(position)?
            .to_i64()
            .ok_or_else(|| self.fail(position, "needs a whole number that fits in 64 bits"))
    }

    pub fn count(&self, position: usize) -> Returned<usize> {
        self.integer(position)?
            .try_into()
            .map_err(|_| self.fail(position, "needs a number that is not negative"))
    }

    /// A string with its ranges. An unknown one is a hole.
    pub fn text(&self, position: usize) -> Returned<Text> {
        self.spend(self.value(position).summary().weight)?;
        self.value(position).to_text().ok_or_else(|| self.needs(position, "a string"))
    }

    /// The argument, if at least its kind is known.
    pub fn present(&self, position: usize) -> Returned<&'a Value> {
        let value = self.value(position);
        self.guess_if(value.mark.guess || value.is_unsettled());
        match &value.kind {
            Kind::Unknown(unknown, _) => Err(Stop::Unknown(unknown.clone())),
            _ => Ok(value),
        }
    }

    /// The kind and members of a tuple, list or set.
    pub fn sequence(&self, position: usize) -> Returned<(SequenceKind, Vec<Value>)> {
        let value = self.present(position)?;
        let sequence = value.as_sequence().ok_or_else(|| self.needs(position, "a list, a set or a tuple"))?;
        self.spend(sequence.items.len() * size_of::<Value>())?;
        Ok((sequence.kind.clone(), value.items().unwrap_or_default()))
    }

    pub fn items(&self, position: usize) -> Returned<Vec<Value>> {
        Ok(self.sequence(position)?.1)
    }

    /// The kind and members of a tuple or list.
    pub fn ordered(&self, position: usize) -> Returned<(SequenceKind, Vec<Value>)> {
        let value = self.present(position)?;
        if value.is_set() || value.as_sequence().is_none() {
            return Err(self.needs(position, "a list or a tuple"));
        }
        self.sequence(position)
    }

    pub fn mapping(&self, position: usize) -> Returned<&'a Mapping> {
        self.present(position)?.as_mapping().ok_or_else(|| self.needs(position, "a map or an object"))
    }

    /// Converts an argument, or a member of it, to the type that it must share with others.
    pub fn matched(&self, position: usize, value: &Value, ty: &Type) -> Returned {
        convert_to_match(value, ty, self.site.span)
            .map_err(|mismatch| self.fail(position, text!["cannot take this: ", mismatch.message()]))
    }

    pub fn spend(&self, bytes: usize) -> Returned<()> {
        Ok(self.site.budget.spend(bytes, self.site.span)?)
    }

    /// Refuses, before it is built, a result that would be too large.
    pub fn reserve(&self, bytes: usize) -> Returned<()> {
        check_weight(bytes, self.site.span)?;
        self.spend(bytes)
    }

    /// The mark of something that the call itself makes.
    pub fn mark(&self) -> Mark {
        Mark::at(self.site.span)
    }

    /// The hop that shows this function in a value's path.
    pub fn step(&self) -> Step {
        Step::new(StepKind::Function(self.name), self.site.span)
    }

    /// A computed string, blamed on the argument that the user can best edit.
    pub fn string(&self, string: impl AsRef<str>) -> Value {
        let mark = self.mark();
        let origin = Mark::merged(self.values().map(|value| &value.mark).chain([&mark])).origin;
        Value::string(Text::new(string.as_ref(), Mark { origin, ..Mark::NONE }))
    }

    pub fn bool(&self, bool: bool) -> Value {
        Value::bool(bool, self.mark())
    }

    pub fn numeric(&self, result: Result<Number, NumberError>) -> Returned {
        match result {
            Ok(number) => Ok(Value::number(number, self.mark())),
            Err(error) => Err(Failure::of_arithmetic(error, self.site.span).into()),
        }
    }

    pub fn list(&self, element: Type, items: impl IntoIterator<Item = Value>) -> Value {
        self.collection(SequenceKind::List(element), items)
    }

    pub fn collection(&self, kind: SequenceKind, items: impl IntoIterator<Item = Value>) -> Value {
        Value::sequence(kind, items.into_iter().collect(), self.mark())
    }

    /// The result that is unknown for `unknown`, and for whatever else is unknown in the arguments.
    pub fn unknown_result(&self, ty: Type, unknown: &Unknown) -> Value {
        let unknown =
            self.values().filter_map(Value::any_unknown).fold(unknown.clone(), |all, next| all.and(&next));
        self.values().fold(Value::pending(ty, unknown, self.mark()), |result, value| {
            result.flagged(&value.whole_mark())
        })
    }

    /// Stops because of the unknowns in `value`, of which there must be some.
    pub fn undecided(&self, value: &Value) -> Stop {
        value.any_unknown().map_or_else(|| self.unknown_because(Reason::Unsupported), Stop::Unknown)
    }

    /// Stops with this function itself as the cause.
    pub fn unknown_because(&self, reason: Reason) -> Stop {
        Stop::Unknown(Unknown::new(reason, format!("{}()", self.name), Origin::at(self.site.span)))
    }

    /// Goes on only if results that differ at each call are wanted.
    pub fn impure(&self) -> Returned<()> {
        if self.site.host.run_impure { Ok(()) } else { Err(self.unknown_because(Reason::Impure)) }
    }

    /// Refuses an argument. `problem` follows the function's name in a sentence.
    pub fn failure(&self, position: usize, problem: impl Into<Text>) -> Failure {
        let failure = refusal(self.span_of(position), text!["`", self.name, "` ", problem.into()]);
        self.arguments
            .get(position)
            .into_iter()
            .fold(failure, |failure, argument| failure.about(&argument.value))
    }

    pub fn fail(&self, position: usize, problem: impl Into<Text>) -> Stop {
        self.failure(position, problem).into()
    }

    pub fn needs(&self, position: usize, wanted: &str) -> Stop {
        self.fail(position, format!("needs {wanted}, not {}", self.value(position).describe()))
    }

    /// Refuses an argument that is not well formed, and quotes it.
    pub fn malformed(&self, position: usize, wanted: &str) -> Stop {
        let given = self.value(position).to_hcl_line();
        let ellipsis = if given.len() > 60 { "…" } else { "" };
        self.fail(position, text!["needs ", wanted, ", not ", given.slice(0..60), ellipsis])
    }
}
