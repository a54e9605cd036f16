//! Checks arguments against the types of Go's parameters.

use tfvalues_source::{Text, text};

use super::pipelines::Given;
use super::{Frame, Renderer};
use crate::syntax::{Number, Operand, Term};
use crate::{Data, Error, IntType, List, ListType, Map, MapType, Param, Result, Value};

impl Renderer<'_> {
    /// Evaluates the arguments onto the renderer's stack.
    #[inline]
    pub(super) fn push_arguments(
        &mut self,
        frame: &Frame<'_>,
        param: impl Fn(usize) -> Param,
        given: Given<'_>,
        dot: &Value,
    ) -> Result<()> {
        for (position, operand) in given.operands.iter().enumerate() {
            let argument = self.argument(frame, operand, param(position), dot)?;
            self.arguments.push(argument);
        }
        if let Some(piped) = given.piped {
            self.arguments.push(fit(piped, param(given.operands.len()))?);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn argument(
        &mut self,
        frame: &Frame<'_>,
        operand: &Operand,
        param: Param,
        dot: &Value,
    ) -> Result<Value> {
        let argument = match operand.term {
            _ if param == Param::Any => self.operand(frame, operand, dot),
            Term::String(_) if matches!(param, Param::String | Param::Binary) => {
                self.term(frame, operand, dot).and_then(|value| fit(value, param))
            }
            Term::Nil | Term::Bool(_) | Term::Number(_) | Term::String(_) => constant(frame, operand, param),
            _ => self.operand(frame, operand, dot).and_then(|value| fit(value, param)),
        };
        argument.map_err(|error| self.locate(error, frame, operand.place))
    }
}

/// A constant has no type of its own, so `4.0` is a good `int`.
fn constant(frame: &Frame<'_>, operand: &Operand, param: Param) -> Result<Value> {
    let wants_integer = matches!(param, Param::Int | Param::Named("int64" | "uint32" | "time.Duration"));
    let data = match (operand.term, param) {
        (Term::Bool(bool), Param::Bool) => Data::Bool(bool),
        (Term::Number(Number::Int(int)), Param::Float) => Data::Float(int as f64),
        (Term::Number(Number::Float(float)), Param::Float) => Data::Float(float),
        (Term::Number(Number::Int(int)), _) if wants_integer => Data::Int(int, IntType::Int),
        (Term::Number(Number::Float(float)), _) if wants_integer && float as i64 as f64 == float => {
            Data::Int(float as i64, IntType::Int)
        }
        (Term::Nil, _) => nil_of(param)
            .ok_or_else(|| Error::wrong_type(format!("cannot assign nil to {}", param.name())))?,
        _ => {
            let written = frame.quote(operand.place);
            return Err(Error::wrong_type(match param {
                Param::Named("uint32") => text!["expected unsigned integer; found ", written],
                _ if wants_integer => text!["expected integer; found ", written],
                Param::Float => text!["expected float; found ", written],
                Param::Map | Param::Named(_) => {
                    text!["can't handle ", written, " for arg of type ", param.name()]
                }
                _ => text!["expected ", param.name(), "; found ", written],
            }));
        }
    };
    Ok(Value::new(data, frame.template.mark(operand.place)))
}

fn nil_of(param: Param) -> Option<Data> {
    match param {
        Param::Map => Some(Data::Map(Map::nil(MapType::Any))),
        Param::Named(name) if name.starts_with("[]") => Some(Data::List(List::nil(ListType::Any))),
        _ => None,
    }
}

/// The value as a parameter receives it. An unknown string is a hole, and an unknown map an open one.
#[inline]
fn fit(value: Value, param: Param) -> Result<Value> {
    match (&value.data, param) {
        (_, Param::Any)
        | (Data::String(_), Param::String | Param::Binary)
        | (Data::Binary(_), Param::Binary)
        | (Data::Bool(_), Param::Bool)
        | (Data::Int(_, IntType::Int), Param::Int)
        | (Data::Float(_), Param::Float) => Ok(value),
        (Data::Map(map), Param::Map) if map.map_type() == MapType::Any => Ok(value),
        _ => convert(value, param),
    }
}

fn convert(value: Value, param: Param) -> Result<Value> {
    let data = match (&value.data, param) {
        (Data::Map(map), Param::Map) if map.map_type() == MapType::Values => {
            Data::Map(map.clone().with_type(MapType::Any))
        }
        (Data::Binary(bytes), Param::String) => {
            return Ok(Text::new(String::from_utf8_lossy(bytes), value.mark).into());
        }
        (Data::Unknown { why, .. }, Param::String | Param::Binary) => {
            return Ok(Text::hole(why.clone(), value.mark).into());
        }
        (Data::Unknown { why, .. }, Param::Map) => {
            let map = Map::new();
            map.leave_open(why);
            Data::Map(map)
        }
        (Data::Unknown { .. }, _) => return Ok(value),
        (_, Param::Named(name)) if name == value.type_name() => return Ok(value),
        (Data::NoValue, _) => nil_of(param).ok_or_else(|| {
            Error::wrong_type(format!("invalid value; expected {}", param.name())).blaming(&value)
        })?,
        (data, _) => {
            let got = if let Data::Nil = data { "interface {}" } else { value.type_name() };
            let message = format!("wrong type for value; expected {}; got {got}", param.name());
            return Err(Error::wrong_type(message).blaming_type(&value));
        }
    };
    Ok(Value::new(data, value.mark))
}
