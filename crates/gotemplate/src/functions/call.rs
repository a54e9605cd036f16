//! Calls a function or method, looking after the unknowns and marks that it leaves to us.

use tfvalues_source::{Mark, Span, Text, Unknown};

use super::helm::call_values_method;
use super::signature::{Function, Native, Role};
use crate::exec::Context;
use crate::limits::{Walk, check_items, check_text};
use crate::{Data, Error, ErrorKind, Result, Value};

/// What looking at an item or an entry counts for, in bytes of work.
pub const ITEM_COST: usize = 32;

/// A string that is only passed on or compared counts for one byte in so many.
const COMPARED_PER_BYTE: usize = 16;

/// What is known of the arguments that a function does not trace itself.
#[derive(Default)]
pub struct Inputs {
    pub mark: Mark,
    pub unknown: Option<Unknown>,
    /// Parts of a traced string may be missing.
    incomplete: bool,
    /// The bytes of work that reading them takes.
    size: usize,
}

impl Inputs {
    /// Sums up values with all their members.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<Inputs> {
        let (mut inputs, mut walk) = (Inputs::default(), Walk::default());
        values.into_iter().try_for_each(|value| inputs.add_whole(value, &mut walk))?;
        Ok(inputs)
    }

    fn add_itself(&mut self, value: &Value) {
        self.mark = Mark::merged([&self.mark, &value.whole_mark()]);
        if let Some(why) = value.own_unknown() {
            self.unknown = Unknown::merged(self.unknown.iter().chain([&why]));
        }
    }

    fn add_whole(&mut self, value: &Value, walk: &mut Walk) -> Result<()> {
        self.add_itself(value);
        self.size += value.string_bytes().map_or(ITEM_COST, <[u8]>::len);
        match &value.data {
            Data::List(list) => {
                walk.descend(list.len(), |walk| list.iter().try_for_each(|item| self.add_whole(item, walk)))
            }
            Data::Map(map) => {
                self.mark.guess |= map.has_guessed_keys();
                walk.descend(map.len(), |walk| {
                    map.entries().values().try_for_each(|member| self.add_whole(member, walk))
                })
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn add(&mut self, value: &Value, role: Role) -> Result<()> {
        match (role, &value.data) {
            (Role::Opaque, _) => return self.add_whole(value, &mut Walk::default()),
            (Role::Traced, Data::String(text)) => self.size += text.len() / COMPARED_PER_BYTE,
            (Role::Traced, _) => {}
            (Role::Known, Data::String(text)) if text.has_holes() => self.add_itself(value),
            (_, Data::String(text)) => {
                self.incomplete |= value.mark.guess;
                self.size += text.len();
            }
            _ => self.add_itself(value),
        }
        Ok(())
    }

    /// Go's errors quote their arguments in many ways, so the whole of one is hidden if any is secret.
    #[cold]
    fn explain(&self, mut error: Box<Error>, name: &str, arguments: &[Value]) -> Box<Error> {
        let quotes_values = error.kind == ErrorKind::Other;
        if quotes_values
            && (self.mark.secret || arguments.iter().any(|argument| argument.whole_mark().secret))
        {
            error.message = error.message.with_secret(true);
        }
        if error.operands.is_empty() && error.kind != ErrorKind::Fail {
            error = arguments.iter().rev().fold(error, Error::blaming);
            error.operands.sort_by_key(|mark| mark.span().blame_rank());
        }
        error.guess |= self.mark.guess;
        error.in_call_of(name)
    }
}

impl Function {
    pub(crate) fn call(&self, native: &Native, context: &mut Context, arguments: &[Value]) -> Result<Value> {
        let mut inputs = Inputs::default();
        for (position, argument) in arguments.iter().enumerate() {
            inputs.add(argument, self.parameter(position).1)?;
        }
        inputs.mark.origin.span = inputs.mark.span().or(context.call);
        if let Some(why) = inputs.unknown {
            inputs.mark.secret |= arguments.iter().any(|argument| argument.whole_mark().secret);
            return Ok(if native.gives_text {
                Text::hole(why, inputs.mark).into()
            } else {
                Value::unknown(why, inputs.mark)
            });
        }
        let result = (native.run)(context, arguments, &inputs.mark).and_then(|result| {
            context.charge(inputs.size + checked_size(&result)?)?;
            Ok(result)
        });
        let mut result = result.map_err(|error| inputs.explain(error, self.name, arguments))?;
        result.mark.guess |= inputs.incomplete;
        Ok(result)
    }
}

#[inline]
fn checked_size(result: &Value) -> Result<usize> {
    match &result.data {
        Data::String(text) => check_text(text.len()).map(|()| text.footprint()),
        Data::List(list) => check_items(list.len()).map(|()| list.len() * size_of::<Value>()),
        _ => Ok(0),
    }
}

pub fn call_method(receiver: &Value, name: &str, arguments: &[Value], call: Span) -> Result<Value> {
    let inputs = Inputs::of(arguments)?;
    if let Some(why) = inputs.unknown {
        return Ok(Value::unknown(why, inputs.mark));
    }
    let result = match &receiver.data {
        Data::Object(object) => object.call(name, arguments),
        _ => call_values_method(receiver, name, arguments),
    };
    let mut result = result.map_err(|error| inputs.explain(error, name, arguments))?;
    if result.as_text().is_none() {
        result.mark.origin.span = result.mark.span().or(call);
    }
    Ok(result.flagged(&inputs.mark).flagged(&receiver.mark))
}
