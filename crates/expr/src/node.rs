//! To and from the plain tree.

use tfvalues_data::{self as data, Node};
use tfvalues_source::{Diagnostic, Mark, Origin, Reason, Span};

use crate::failure::Failure;
use crate::value::collect_entries;
use crate::{Kind, Number, Value};

impl Value {
    /// Fails if the value, which the expression at `span` gave, holds an infinity: JSON has none.
    pub fn check_finite(&self, span: Span) -> Result<(), Box<Diagnostic>> {
        if self.as_number().is_some_and(Number::is_infinite) {
            return Err(Failure::invalid(span, "infinity cannot be written as JSON").about(self).diagnostic);
        }
        self.stored().try_for_each(|member| member.check_finite(span))
    }

    /// The plain tree, in which every node holds its whole history.
    pub fn to_node(&self) -> Node {
        let mut mark = self.mark.clone();
        let value = match &self.kind {
            Kind::Null(_) => data::Value::Null,
            Kind::Bool(bool) => data::Value::Bool(*bool),
            Kind::Number(number) => data::Value::Number(to_number(number)),
            Kind::String(text) => data::Value::String(text.clone()),
            Kind::Unknown(unknown, _) => data::Value::Unknown(unknown.clone()),
            Kind::Sequence(sequence) => {
                mark.guess |= sequence.is_unsettled();
                data::Value::List(
                    sequence.items.iter().map(|item| item.inheriting(&mark).to_node()).collect(),
                )
            }
            Kind::Mapping(mapping) => {
                let entries = mapping.entries.iter();
                let map =
                    entries.map(|(key, value)| (key.within(&mark), value.within(self).to_node())).collect();
                data::Value::Map(data::Map { open: self.own_unknown(), ..map })
            }
        };
        Node::new(value, mark)
    }

    /// The tree as tuples and objects, as `jsondecode` gives them.
    pub fn from_node(node: &Node) -> Value {
        // Each member already holds the hops that its container would pass on.
        let container = Mark { origin: Origin::at(node.mark.span()), ..node.mark };
        let mark = node.mark.clone();
        match &node.value {
            data::Value::Null => Value::null(mark),
            data::Value::Bool(bool) => Value::bool(*bool, mark),
            data::Value::Number(number) => from_number(number, mark),
            data::Value::String(text) => Value::string(text),
            data::Value::Unknown(unknown) => Value::unknown(unknown.clone(), mark),
            data::Value::List(items) if items.is_empty() => Value::tuple([], mark),
            data::Value::List(items) => Value::tuple(items.iter().map(Value::from_node), container),
            data::Value::Map(map) => {
                let entries =
                    collect_entries(map.iter().map(|(key, node)| (key.clone(), Value::from_node(node))));
                let mark = if entries.is_empty() { mark } else { container };
                Value::mapping(None, entries, map.open.clone(), mark)
            }
        }
    }
}

fn to_number(number: &Number) -> data::Number {
    let digits = number.to_string();
    match digits.parse() {
        Ok(int) if digits != "-0" => data::Number::Int(int),
        _ => data::Number::Exact(digits.into()),
    }
}

fn from_number(number: &data::Number, mark: Mark) -> Value {
    let digits = match number {
        data::Number::Int(int) => int.to_string(),
        data::Number::Float(float) => float.to_string(),
        data::Number::Exact(digits) => digits.to_string(),
    };
    match Number::parse(&digits) {
        Ok(number) => Value::number(number, mark),
        Err(_) => Value::unknown_because(Reason::Unsupported, "a number out of range", mark.span()),
    }
}
