//! Carries out one statement on the values.

use std::ops::Range;

use tfvalues_data::{Map, Node, Number, Value};
use tfvalues_source::{KeyPath, Mark, Segment, Text, Unknown, text};

use super::error::quoted;
use super::read::{Ending, Part, Statement};
use super::{Dialect, Error, ErrorKind};
use crate::merge::{Overridden, doubt};

/// Helm 3's limit on an index.
const MAX_INDEX: usize = 65_536;
/// Our limit on the list items that one line may create.
const MAX_ITEMS: usize = 1 << 20;

/// Whether the line ran out while the statement was read, as Helm's parser tells by `io.EOF`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Complete,
    RanOut,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    List,
    Map,
}

impl Container {
    /// The one that the first part of `name` looks into.
    fn needed_by(name: &[Part]) -> Container {
        match name.first() {
            Some(Part::Index(..) | Part::Unknown(_)) => Container::List,
            _ => Container::Map,
        }
    }

    /// A new one, in a place where something unknown may already have put one.
    fn empty(self, earlier: Option<&Unknown>, mark: Mark) -> Node {
        let value = match (self, earlier) {
            (Container::List, Some(unknown)) => Value::Unknown(unknown.clone()),
            (Container::List, None) => Value::List(Vec::new()),
            (Container::Map, _) => Value::Map(Map { open: earlier.cloned(), ..Map::new() }),
        };
        Node::new(value, mark)
    }
}

pub(super) struct Store {
    dialect: Dialect,
    path: KeyPath,
    items_made: usize,
    pub overridden: Vec<Overridden>,
}

impl Store {
    pub fn new(dialect: Dialect) -> Store {
        Store { dialect, path: KeyPath::root(), items_made: 0, overridden: Vec::new() }
    }

    pub fn carry_out(&mut self, values: &mut Map, statement: Statement) -> Result<(), Error> {
        self.path.0.clear();
        self.in_map(values, &statement.name, statement.ending).map(drop)
    }

    fn in_map(&mut self, map: &mut Map, name: &[Part], ending: Ending) -> Result<Flow, Error> {
        let Some((Part::Key(key, range), rest)) = name.split_first() else { return finish(ending) };
        if let Some(unknown) = key.unknown() {
            doubt(map, &unknown);
            return finish(ending);
        }
        self.path.0.push(Segment::Key(key.as_str().into()));
        if rest.is_empty() {
            return self.at_key(map, key, ending);
        }
        let mut fresh = Container::needed_by(rest).empty(map.open.as_ref(), key.mark());
        let is_fresh = map.get(key.as_str()).is_none();
        let member = map.entries.get_mut(key.as_str()).unwrap_or(&mut fresh);
        let flow = self.descend(member, range, rest, ending);
        let stayed_empty = member.as_map().is_some_and(|map| map.entries.is_empty() && map.open.is_none());
        if stayed_empty && (self.dialect == Dialect::Helm2 || matches!(flow, Ok(Flow::Complete))) {
            let message = text!["key map ", quoted(key), " has no value"];
            return Err(match flow {
                Err(error) if error.panics || error.uncertain => error,
                Err(error) => Error { message, ..error },
                Ok(_) => Error::new(ErrorKind::NoValue { is_before_comma: false }, range.clone(), message),
            });
        }
        if is_fresh && !stayed_empty && !key.is_empty() {
            map.insert(key.clone(), fresh);
        }
        flow
    }

    fn at_key(&mut self, map: &mut Map, key: &Text, ending: Ending) -> Result<Flow, Error> {
        let (node, flow) = match ending {
            Ending::Value(node) => (node, Ok(Flow::Complete)),
            Ending::EmptyAtEnd(node) => (node, Ok(Flow::RanOut)),
            Ending::Broken(error @ Error { kind: ErrorKind::NoValue { is_before_comma: true }, .. }) => {
                (Node::string(""), Err(error))
            }
            other => return finish(other),
        };
        let winner = node.mark.clone();
        if !key.is_empty()
            && let Some((key, loser)) = map.insert(key.clone(), node)
        {
            self.overridden.push(Overridden { path: self.path.clone(), key: Some(key), loser, winner });
        }
        flow
    }

    /// Goes on inside `member`, which the part at `range` names.
    fn descend(
        &mut self,
        member: &mut Node,
        range: &Range<usize>,
        rest: &[Part],
        ending: Ending,
    ) -> Result<Flow, Error> {
        let needed = Container::needed_by(rest);
        match (&member.value, rest.first()) {
            (Value::Unknown(unknown), _) => *member = needed.empty(Some(unknown), member.mark.clone()),
            (_, Some(Part::Unknown(unknown))) => member.value = Value::Unknown(unknown.clone()),
            _ => {}
        }
        match &mut member.value {
            Value::Unknown(_) => finish(ending),
            Value::List(items) if needed == Container::List => self.in_list(items, rest, ending),
            Value::Map(map) if needed == Container::Map => self.in_map(map, rest, ending),
            _ => Err(self.conflict(member, needed, range)),
        }
    }

    fn in_list(&mut self, items: &mut Vec<Node>, name: &[Part], ending: Ending) -> Result<Flow, Error> {
        let Some((Part::Index(index, range), rest)) = name.split_first() else { return finish(ending) };
        let index = self.index(*index, range)?;
        self.path.0.push(Segment::Index(index));
        let needed = Container::needed_by(rest);
        let mark = match rest.first() {
            Some(Part::Key(key, _)) => key.mark(),
            _ => Mark::NONE,
        };
        let ending = match ending {
            Ending::Value(node) | Ending::EmptyAtEnd(node) if rest.is_empty() => {
                return self.set_item(items, index, range, node).map(|()| Flow::Complete);
            }
            other if rest.is_empty() => return finish(other),
            other => other,
        };
        let mut item = needed.empty(None, mark);
        match items.get_mut(index) {
            Some(held) if matches!(held.value, Value::Map(_) | Value::Unknown(_)) => {
                return self.descend(held, range, rest, ending);
            }
            Some(held) if needed == Container::List && !held.is_null() => {
                return self.descend(held, range, rest, ending);
            }
            _ => {}
        }
        let path = self.path.clone();
        let flow = self.descend(&mut item, range, rest, ending)?;
        // Helm 3 forgets a new item when the line runs out inside it.
        if flow == Flow::Complete
            || self.dialect == Dialect::Helm2
            || (index < items.len() && needed == Container::Map)
        {
            self.path = path;
            self.set_item(items, index, range, item)?;
        }
        Ok(flow)
    }

    fn index(&self, index: i64, range: &Range<usize>) -> Result<usize, Error> {
        usize::try_from(index).map_err(|_| {
            let panics = self.dialect == Dialect::Helm2;
            let message = if panics {
                format!("runtime error: index out of range [{index}]")
            } else {
                format!("negative {index} index not allowed")
            };
            Error { panics, ..Error::new(ErrorKind::NegativeIndex, range.clone(), message) }
        })
    }

    fn set_item(
        &mut self,
        items: &mut Vec<Node>,
        index: usize,
        range: &Range<usize>,
        node: Node,
    ) -> Result<(), Error> {
        if index > MAX_INDEX && self.dialect == Dialect::Helm3 {
            let message = format!("index of {index} is greater than maximum supported index of {MAX_INDEX}");
            return Err(Error::new(ErrorKind::TooLarge, range.clone(), message));
        }
        if let Some(held) = items.get_mut(index) {
            let (winner, loser) = (node.mark.clone(), std::mem::replace(held, node));
            if !loser.is_null() {
                self.overridden.push(Overridden { path: self.path.clone(), key: None, loser, winner });
            }
            return Ok(());
        }
        self.items_made = self.items_made.saturating_add(index - items.len());
        if self.items_made > MAX_ITEMS {
            return Err(Error::our_limit(
                range.clone(),
                format!("the indexes skip more than {MAX_ITEMS} items"),
            ));
        }
        items.resize(index, Node::new(Value::Null, Mark::at(node.mark.span())));
        items.push(node);
        Ok(())
    }

    fn conflict(&self, held: &Node, needed: Container, range: &Range<usize>) -> Error {
        let (needed, go_needed) = match needed {
            Container::List => ("a list", GO_LIST),
            Container::Map => ("a map", GO_MAP),
        };
        let panics = self.dialect == Dialect::Helm2;
        let prefix = if panics { "" } else { "unable to parse key: " };
        let message =
            format!("{prefix}interface conversion: interface {{}} is {}, not {go_needed}", go_type(held));
        let kind = ErrorKind::Conflict { needed, found: held.describe(), held: Box::new(held.mark.clone()) };
        Error { panics, uncertain: held.mark.guess, ..Error::new(kind, range.clone(), message) }
    }
}

const GO_LIST: &str = "[]interface {}";
const GO_MAP: &str = "map[string]interface {}";

fn go_type(node: &Node) -> &'static str {
    match node.value {
        Value::Null | Value::Unknown(_) => "nil",
        Value::Bool(_) => "bool",
        Value::Number(Number::Int(_)) => "int64",
        Value::Number(_) => "float64",
        Value::String(_) => "string",
        Value::List(_) => GO_LIST,
        Value::Map(_) => GO_MAP,
    }
}

/// Ends a statement that stores nothing.
fn finish(ending: Ending) -> Result<Flow, Error> {
    match ending {
        Ending::Value(_) => Ok(Flow::Complete),
        Ending::EmptyAtEnd(_) | Ending::Nothing => Ok(Flow::RanOut),
        Ending::Broken(error) => Err(error),
    }
}
