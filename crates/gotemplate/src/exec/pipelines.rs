//! Evaluates pipelines, commands and operands.

use tfvalues_source::{Mark, Reason, Text, Unknown, text};

use super::context::MAX_REPORTED;
use super::{Frame, Renderer};
use crate::functions::{Body, Complex, Function};
use crate::limits::{BYTES_PER_STEP, VARIABLES_PER_STEP};
use crate::syntax::{Command, Number, Operand, Pipeline, Place, Term, Variable};
use crate::{Data, Error, ErrorKind, IntType, Param, Result, Value};

/// What a function or method is given: the operands after its name, then the value that is piped in.
pub(super) struct Given<'t> {
    pub operands: &'t [Operand],
    pub piped: Option<Value>,
    /// The whole command.
    pub place: Place,
}

impl Given<'_> {
    pub fn nothing(place: Place) -> Given<'static> {
        Given { operands: &[], piped: None, place }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.operands.len() + usize::from(self.piped.is_some())
    }
}

impl Renderer<'_> {
    pub(super) fn pipeline(&mut self, frame: &Frame<'_>, pipeline: &Pipeline, dot: &Value) -> Result<Value> {
        self.spend(1 + pipeline.place.range().len() / BYTES_PER_STEP)?;
        let mut piped = None;
        for command in &frame.tree[pipeline.commands] {
            let mut value = match self.command(frame, command, piped, dot) {
                Ok(value) => value,
                Err(error) => self.recover(error, frame, command.place)?,
            };
            if let Data::Nil = value.data {
                value.data = Data::NoValue;
            }
            piped = Some(value);
        }
        let value = piped.unwrap_or_default();
        for variable in pipeline.variables.into_iter().flatten() {
            if !pipeline.assigns {
                self.variables.push((variable, value.clone()));
            } else if !self.assign(frame, variable, value.clone()) {
                let name = frame
                    .quote(pipeline.place)
                    .select(|all| all.split([' ', ',', '=']).next().unwrap_or(all));
                return Err(Error::other(text!["undefined variable: ", name]));
            }
        }
        Ok(value)
    }

    /// Notes an error that rests on a guess, and gives a value to go on with. Any other is passed on.
    #[cold]
    pub(super) fn recover(&mut self, error: Box<Error>, frame: &Frame<'_>, place: Place) -> Result<Value> {
        let error = self.locate(error, frame, place);
        if !error.guess || error.kind == ErrorKind::Limit {
            return Err(error);
        }
        let mark = Mark { guess: true, ..Mark::at(error.span) };
        let value = match error.kind {
            ErrorKind::Fail => Text::new("", mark).into(),
            _ => Value::unknown(Unknown::new(Reason::Failed, "a template action", mark.origin.clone()), mark),
        };
        self.context.guess(error.span, &value);
        let is_new = !self.guessed_errors.iter().any(|earlier| earlier.span == error.span);
        if is_new && self.guessed_errors.len() < MAX_REPORTED {
            self.guessed_errors.push(*error);
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn variable(&mut self, frame: &Frame<'_>, wanted: Variable) -> Option<&mut Value> {
        let own = self.variables.get_mut(frame.first_variable..)?;
        self.steps += own.len() / VARIABLES_PER_STEP;
        own.iter_mut().rev().find(|(variable, _)| *variable == wanted).map(|(_, value)| value)
    }

    /// Says whether there is such a variable.
    pub(super) fn assign(&mut self, frame: &Frame<'_>, variable: Variable, value: Value) -> bool {
        let value = if self.context.guessing { value.guessed() } else { value };
        self.variable(frame, variable).map(|held| *held = value).is_some()
    }

    #[inline]
    fn command(
        &mut self,
        frame: &Frame<'_>,
        command: &Command,
        piped: Option<Value>,
        dot: &Value,
    ) -> Result<Value> {
        let Some((first, operands)) = frame.tree[command.operands].split_first() else {
            return Ok(Value::NIL);
        };
        let given = Given { operands, piped, place: command.place };
        match &first.term {
            _ if !first.fields.is_empty() => self.chain(frame, first, given, dot),
            Term::Function(function) => self.function(frame, function, given, dot),
            Term::Nil => Err(Error::other("nil is not a command")),
            _ if given.count() > 0 => {
                let place = if let Term::Group(inside) = first.term { inside.place } else { first.place };
                Err(Error::other(text!["can't give argument to non-function ", frame.quote(place)]))
            }
            _ => self.term(frame, first, dot),
        }
    }

    #[inline]
    pub(super) fn operand(&mut self, frame: &Frame<'_>, operand: &Operand, dot: &Value) -> Result<Value> {
        if operand.fields.is_empty() {
            self.term(frame, operand, dot)
        } else {
            self.chain(frame, operand, Given::nothing(operand.place), dot)
        }
    }

    /// The value of an operand before its fields are read.
    pub(super) fn term(&mut self, frame: &Frame<'_>, operand: &Operand, dot: &Value) -> Result<Value> {
        let constant = match &operand.term {
            Term::Dot => return Ok(dot.clone()),
            Term::String(literal) => return Ok(frame.template.string(*literal)),
            Term::Group(pipeline) => return self.nested(|this| this.pipeline(frame, pipeline, dot)),
            Term::Function(function) => {
                return self.function(frame, function, Given::nothing(operand.place), dot);
            }
            Term::Variable(variable) => {
                let name = || frame.quote(operand.place).select(|all| all.split('.').next().unwrap_or(all));
                let value = self.variable(frame, *variable).cloned();
                return value.ok_or_else(|| Error::other(text!["undefined variable: ", name()]));
            }
            Term::Nil => Data::Nil,
            Term::Bool(bool) => Data::Bool(*bool),
            Term::Number(Number::Int(int)) => Data::Int(*int, IntType::Int),
            Term::Number(Number::Float(float)) => Data::Float(*float),
            Term::Number(Number::Complex(real, imaginary)) => Value::object(Complex(*real, *imaginary)).data,
            Term::Number(Number::Huge) => {
                return Err(Error::other(text![frame.quote(operand.place), " overflows int"]));
            }
        };
        Ok(Value::new(constant, frame.template.mark(operand.place)))
    }

    fn function(
        &mut self,
        frame: &Frame<'_>,
        function: &Function,
        given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        function.check_count(given.count(), given.operands.len())?;
        let (base, span) = (self.arguments.len(), frame.template.span(given.place));
        let result = match function.body {
            Body::Connective { stops_at } => return self.connective(frame, stops_at, given, dot),
            Body::Call => return Err(self.not_callable(frame, given, dot)?),
            _ => self.push_arguments(frame, |position| function.param(position), given, dot),
        };
        let result = result.and_then(|()| match &function.body {
            Body::Native(native) => {
                (self.context.call, self.context.function) = (span, function.name);
                function.call(native, &mut self.context, &self.arguments[base..])
            }
            _ => {
                let (argument, first) =
                    (self.arguments.pop().unwrap_or_default(), self.arguments.pop().unwrap_or_default());
                match function.body {
                    Body::Tpl => self.tpl(&first, argument.stored(), span),
                    _ => self.include(&first, argument.stored(), span),
                }
            }
        });
        self.arguments.truncate(base);
        result
    }

    /// The error of `call`, since no value that a chart can get hold of is a function.
    fn not_callable(&mut self, frame: &Frame<'_>, given: Given<'_>, dot: &Value) -> Result<Box<Error>> {
        let (callee, place) = match given.operands.first() {
            Some(operand) => (self.operand(frame, operand, dot)?, operand.place),
            None => (given.piped.unwrap_or_default(), given.place),
        };
        let message = match callee.is_nil() {
            true => "call of nil".into(),
            false => text!["non-function ", frame.quote(place), " of type ", callee.type_name()],
        };
        Ok(Error::wrong_type(message).in_call_of("call").blaming(&callee))
    }

    /// `and` and `or`, which give the first argument whose truth is `stops_at` and evaluate no further.
    fn connective(
        &mut self,
        frame: &Frame<'_>,
        stops_at: bool,
        given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        let was_guessing = self.context.guessing;
        let chosen = self.choose(frame, stops_at, given, dot);
        self.context.guessing = was_guessing;
        chosen
    }

    fn choose(
        &mut self,
        frame: &Frame<'_>,
        stops_at: bool,
        mut given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        let (count, mut doubted) = (given.count(), None::<Value>);
        for position in 0..count {
            let value = match given.operands.get(position) {
                Some(operand) => match self.argument(frame, operand, Param::Any, dot) {
                    Ok(value) => value,
                    Err(error) => self.recover(error, frame, operand.place)?,
                },
                None => given.piped.take().unwrap_or_default(),
            };
            let truth = value.truth();
            if truth.holds == stops_at || position + 1 == count {
                if !truth.sure {
                    self.skip_operands(frame, given.operands.get(position + 1..).unwrap_or_default(), dot)?;
                }
                // A false operand makes `and` false whatever the doubted ones before it are.
                let is_decided = truth.sure && !truth.holds && !stops_at;
                return Ok(match doubted.filter(|_| !is_decided) {
                    Some(doubted) => {
                        self.context.guess(frame.template.span(given.place), &doubted);
                        value.guessed()
                    }
                    None => value,
                });
            }
            if !truth.sure {
                self.context.guessing = true;
                doubted.get_or_insert(value);
            }
        }
        Ok(Value::NIL)
    }
}
