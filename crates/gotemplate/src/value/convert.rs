//! Between template values and the plain tree.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfvalues_data::{self as data, Node, Number};
use tfvalues_source::{KeyPath, Mark, Segment, Text};

use super::{Data, IntType, List, ListType, Map, Object, ReadTracker, Value, flagged_text};
use crate::Result;
use crate::limits::Walk;

/// A value as an encoder sees it.
pub(crate) struct Exported {
    pub node: Node,
    /// The real run may have more keys or text in it.
    pub incomplete: bool,
}

impl Value {
    /// An integer becomes an `int64` and any other number a `float64`.
    pub fn from_node(node: &Node) -> Value {
        Importer { tracker: None, path: KeyPath::root() }.import(node)
    }

    /// The tree that Go's JSON encoder would see. It counts as using the value whole.
    pub(crate) fn export(&self) -> Result<Exported> {
        Exporter::default().run(self)
    }

    /// The tree that go-yaml would see, where it does not go by way of JSON.
    pub(crate) fn export_for_yaml(&self) -> Result<Exported> {
        Exporter { fills_nil: true, ..Exporter::default() }.run(self)
    }
}

pub(super) struct Importer<'a> {
    tracker: Option<&'a mut ReadTracker>,
    path: KeyPath,
}

impl<'a> Importer<'a> {
    pub fn tracking(tracker: &'a mut ReadTracker) -> Importer<'a> {
        Importer { tracker: Some(tracker), path: KeyPath::root() }
    }

    pub fn import(&mut self, node: &Node) -> Value {
        let data = match &node.value {
            data::Value::Null => Data::Nil,
            data::Value::Bool(bool) => Data::Bool(*bool),
            data::Value::Number(Number::Int(int)) => Data::Int(*int, IntType::Int64),
            data::Value::Number(number) => Data::Float(number.to_f64()),
            data::Value::String(text) => return text.clone().into(),
            data::Value::List(items) => {
                let import = |(index, item)| self.import_member(|| Segment::Index(index), item);
                Data::List(List::typed(ListType::Any, items.iter().enumerate().map(import).collect()))
            }
            data::Value::Map(map) => Data::Map(self.import_map(map)),
            data::Value::Unknown(why) => Data::Unknown { why: why.clone(), truthy: true },
        };
        Value::new(data, node.mark.clone())
    }

    fn import_map(&mut self, source: &data::Map) -> Map {
        let tracked = self.tracker.as_mut().map(|tracker| tracker.add(self.path.clone()));
        let import = |(key, node): (&Text, &Node)| {
            (key.clone(), self.import_member(|| Segment::Key(key.as_str().into()), node))
        };
        let map = Map::of(source.iter().map(import).collect(), tracked);
        if let Some(why) = &source.open {
            map.leave_open(why);
        }
        map
    }

    fn import_member(&mut self, segment: impl FnOnce() -> Segment, node: &Node) -> Value {
        if self.tracker.is_none() || !matches!(node.value, data::Value::List(_) | data::Value::Map(_)) {
            return self.import(node);
        }
        self.path.0.push(segment());
        let value = self.import(node);
        self.path.0.pop();
        value
    }
}

#[derive(Default)]
struct Exporter {
    /// A nil list or map is empty, where JSON has `null`.
    fills_nil: bool,
    incomplete: bool,
}

impl Exporter {
    fn run(mut self, value: &Value) -> Result<Exported> {
        let node = self.export(value, &Mark::NONE, &mut Walk::default())?;
        Ok(Exported { node, incomplete: self.incomplete })
    }

    fn export(&mut self, value: &Value, container: &Mark, walk: &mut Walk) -> Result<Node> {
        let mut mark = value.mark.clone();
        mark.secret |= container.secret;
        mark.guess |= container.guess;
        let exported = match &value.data {
            Data::Nil | Data::NoValue => data::Value::Null,
            Data::List(list) if list.is_nil() && !self.fills_nil => data::Value::Null,
            Data::Map(map) if map.is_nil() && !self.fills_nil => data::Value::Null,
            Data::Bool(bool) => data::Value::Bool(*bool),
            Data::Int(int, _) => data::Value::Number(Number::Int(*int)),
            Data::Float(float) => data::Value::Number(Number::Float(*float)),
            Data::String(text) => {
                self.incomplete |= value.mark.guess;
                return export_text(flagged_text(text, container), walk);
            }
            Data::Binary(bytes) => return export_text(Text::new(String::from_utf8_lossy(bytes), mark), walk),
            Data::Bytes(bytes) => return export_text(Text::new(BASE64_STANDARD.encode(bytes), mark), walk),
            Data::List(list) => data::Value::List(walk.descend(list.len(), |walk| {
                list.iter().map(|item| self.export(item, &mark, walk)).collect()
            })?),
            Data::Map(map) => {
                data::Value::Map(walk.descend(map.len(), |walk| self.export_map(map, &mark, walk))?)
            }
            Data::Object(object) => return self.export_object(&**object, &mark, walk),
            Data::Unknown { why, .. } => data::Value::Unknown(why.clone()),
        };
        Ok(Node::new(exported, mark))
    }

    fn export_map(&mut self, map: &Map, mark: &Mark, walk: &mut Walk) -> Result<data::Map> {
        self.incomplete |= map.has_guessed_keys();
        let mut exported = data::Map { open: map.open(), ..data::Map::new() };
        exported.entries.reserve(map.len());
        for (key, member) in map.entries().iter() {
            walk.count_text(key.len())?;
            exported.entries.insert(flagged_text(key, mark), self.export(member, mark, walk)?);
        }
        Ok(exported)
    }

    fn export_object(&mut self, object: &dyn Object, mark: &Mark, walk: &mut Walk) -> Result<Node> {
        if let Some(value) = object.encoded().or_else(|| object.underlying()) {
            return self.export(&value, mark, walk);
        }
        let fields = object.encoded_fields();
        let exported = walk.descend(fields.len(), |walk| {
            let export = |(name, field): &(&str, Value)| {
                Ok((flagged_text(&Text::from(*name), mark), self.export(field, mark, walk)?))
            };
            fields.iter().map(export).collect::<Result<data::Map>>()
        })?;
        Ok(Node::new(data::Value::Map(exported), mark.clone()))
    }
}

fn export_text(text: Text, walk: &mut Walk) -> Result<Node> {
    walk.count_text(text.len())?;
    Ok(Node::string(text))
}
