//! Reads fields and calls methods.

use tfvalues_source::{Text, text};

use super::pipelines::Given;
use super::{Frame, Renderer};
use crate::functions::{call_method, values_method};
use crate::syntax::{Operand, Place, Term};
use crate::{Data, Error, ErrorKind, MapType, Param, Result, Value};

impl Renderer<'_> {
    /// Evaluates an operand that has fields. Only the last can take arguments.
    pub(super) fn chain(
        &mut self,
        frame: &Frame<'_>,
        operand: &Operand,
        given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        let mut reached = match operand.term {
            Term::Dot => None,
            _ => Some(self.term(frame, operand, dot)?),
        };
        let Some((last, leading)) = frame.tree[operand.fields].split_last() else { return Ok(Value::NIL) };
        // Go names the static type in errors, which for a member of a map is `interface {}`.
        let mut is_boxed = false;
        for name in leading {
            let receiver = reached.as_ref().unwrap_or(dot);
            let member = self.field(frame, receiver, is_boxed, *name, Given::nothing(operand.place), dot)?;
            is_boxed = receiver.as_map().is_some_and(|map| map.map_type() != MapType::Strings);
            reached = Some(member);
        }
        self.field(frame, reached.as_ref().unwrap_or(dot), is_boxed, *last, given, dot)
    }

    #[inline]
    fn field(
        &mut self,
        frame: &Frame<'_>,
        receiver: &Value,
        is_boxed: bool,
        place: Place,
        given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        let name = place.of(frame.source);
        let method = match &receiver.data {
            Data::Map(map) if map.map_type() == MapType::Values => values_method(name),
            Data::Object(object) => object.method(name),
            _ => None,
        };
        if let Some(params) = method {
            return self.method(frame, receiver, name, params, given, dot);
        }
        match member(receiver, name) {
            Some(member)
                if given.count() == 0 || matches!(receiver.data, Data::NoValue | Data::Unknown { .. }) =>
            {
                Ok(member)
            }
            found => Err(no_field(receiver, is_boxed, found.is_some(), frame.quote(place))),
        }
    }

    fn method(
        &mut self,
        frame: &Frame<'_>,
        receiver: &Value,
        name: &str,
        params: &[Param],
        given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        if given.count() != params.len() {
            let (wanted, count) = (params.len(), given.count());
            return Err(Error::other(format!("wrong number of args for {name}: want {wanted} got {count}")));
        }
        let (base, span) = (self.arguments.len(), frame.template.span(given.place));
        let result = self.push_arguments(frame, |position| params[position], given, dot);
        let result = result.and_then(|()| call_method(receiver, name, &self.arguments[base..], span));
        self.arguments.truncate(base);
        result
    }
}

#[inline]
fn member(receiver: &Value, name: &str) -> Option<Value> {
    let member = match &receiver.data {
        Data::Map(map) => map.read_or_zero(name),
        Data::NoValue | Data::Unknown { .. } => return Some(receiver.clone()),
        Data::Object(object) => {
            let mut field =
                object.field(name).or_else(|| Some(object.underlying()?.as_map()?.read_or_zero(name)))?;
            if field.whole_mark().span().is_none() && !receiver.mark.span().is_none() {
                field = field.stamped(&receiver.mark);
            }
            field
        }
        _ => return None,
    };
    Some(member.flagged(&receiver.mark))
}

#[cold]
fn no_field(receiver: &Value, is_boxed: bool, exists: bool, name: Text) -> Box<Error> {
    let type_name = if is_boxed { "interface {}" } else { receiver.type_name() };
    let error = match &receiver.data {
        Data::Object(object) if object.unsupported_methods().contains(&name.as_str()) => {
            let message = text!["tfvalues does not support the method ", name, " of ", object.type_name()];
            Error::new(ErrorKind::Limit, message)
        }
        Data::Nil => Error::new(ErrorKind::NilPointer, text!["nil pointer evaluating interface {}.", name]),
        Data::Map(_) => Error::other(text![name, " is not a method but has arguments"]),
        _ if exists => Error::other(text![name, " has arguments but cannot be invoked as function"]),
        _ => Error::wrong_type(text!["can't evaluate field ", name, " in type ", type_name]),
    };
    error.blaming_type(receiver)
}
