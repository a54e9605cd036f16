//! The plain tree that every interpreter can turn its values into.

use indexmap::IndexMap;
use indexmap::map::{Entry, MutableEntryKey};
use tfvalues_source::{KeyPath, Mark, Segment, Step, Text, Unknown};

use crate::Number;

/// A value with its mark. Equality sees no marks, and no unknown equals anything.
///
/// Unlike an interpreter's containers, a tree passes nothing on lazily: each node and key holds its
/// whole history and its own flags. A string's mark sums up those of its text.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    pub mark: Mark,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    /// Certainly a string, though it may have holes.
    String(Text),
    List(Vec<Node>),
    Map(Map),
    /// Not even its type is known.
    Unknown(Unknown),
}

/// Entries in the order in which they were written.
#[derive(Clone, Debug, Default)]
pub struct Map {
    pub entries: IndexMap<Text, Node, foldhash::fast::RandomState>,
    /// Why it may have more entries than these: a key, or a spliced fragment, is unknown.
    pub open: Option<Unknown>,
}

impl Map {
    pub fn new() -> Map {
        Map::default()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.get(key)
    }

    /// The key as it was written, with its origin.
    pub fn key(&self, key: &str) -> Option<&Text> {
        self.entries.get_key_value(key).map(|(key, _)| key)
    }

    /// Sets an entry and gives back the one it replaces. The key takes its origin from the winner too.
    pub fn insert(&mut self, key: Text, node: Node) -> Option<(Text, Node)> {
        match self.entries.entry(key.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(node);
                None
            }
            Entry::Occupied(mut entry) => Some((std::mem::replace(entry.key_mut(), key), entry.insert(node))),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Text, &Node)> {
        self.entries.iter()
    }

    /// The entries in the byte order of their keys.
    pub fn sorted(&self) -> Vec<(&Text, &Node)> {
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_unstable_by_key(|(key, _)| *key);
        entries
    }

    /// An entry that stands for all that an open map may have besides.
    pub(crate) fn unknown_entry(&self, mark: &Mark) -> Option<(Text, Node)> {
        let unknown = self.open.clone()?;
        Some((Text::hole(unknown.clone(), mark.clone()), Node::new(Value::Unknown(unknown), mark.clone())))
    }
}

impl FromIterator<(Text, Node)> for Map {
    fn from_iter<I: IntoIterator<Item = (Text, Node)>>(entries: I) -> Map {
        Map { entries: entries.into_iter().collect(), open: None }
    }
}

impl Node {
    pub fn new(value: Value, mark: Mark) -> Node {
        Node { value, mark }
    }

    pub fn string(text: impl Into<Text>) -> Node {
        let text = text.into();
        Node { mark: text.mark(), value: Value::String(text) }
    }

    pub fn map(map: Map) -> Node {
        Node::new(Value::Map(map), Mark::NONE)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(bool) = self.value { Some(bool) } else { None }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    /// The string, if this is one and has no holes.
    pub fn as_str(&self) -> Option<&str> {
        self.as_text()?.known()
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Value::Map(map) = &self.value { Some(map) } else { None }
    }

    pub fn as_map_mut(&mut self) -> Option<&mut Map> {
        if let Value::Map(map) = &mut self.value { Some(map) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    pub fn at(&self, path: &KeyPath) -> Option<&Node> {
        path.0.iter().try_fold(self, |node, segment| match segment {
            Segment::Key(key) => node.get(key),
            Segment::Index(index) => node.as_list()?.get(*index),
        })
    }

    pub fn at_mut(&mut self, path: &KeyPath) -> Option<&mut Node> {
        path.0.iter().try_fold(self, |node, segment| match (segment, &mut node.value) {
            (Segment::Key(key), Value::Map(map)) => map.entries.get_mut(&**key),
            (Segment::Index(index), Value::List(items)) => items.get_mut(*index),
            _ => None,
        })
    }

    /// The key that `path` ends in, with its origin.
    pub fn key_at(&self, path: &KeyPath) -> Option<&Text> {
        self.at(&path.parent()?)?.as_map()?.key(path.last_key()?)
    }

    /// Its type for a message: "a string", "a list".
    pub fn describe(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            Value::Unknown(_) => "an unknown value",
        }
    }

    /// Why this very node is not wholly known, leaving its members aside.
    pub fn own_unknown(&self) -> Option<Unknown> {
        match &self.value {
            Value::Unknown(unknown) => Some(unknown.clone()),
            Value::String(text) => text.unknown(),
            Value::Map(map) => map.open.clone(),
            _ => None,
        }
    }

    /// Whether `test` holds for this node or any below it.
    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        self.find_map(&|node| test(node).then_some(())).is_some()
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&|node| node.own_unknown().is_some())
    }

    /// Whether all of it is known, and none of it is a guess.
    pub fn is_certain(&self) -> bool {
        !self.any(&|node| node.mark.guess || node.own_unknown().is_some())
    }

    /// The causes of everything unknown in it, at any depth.
    pub fn all_unknowns(&self) -> Option<Unknown> {
        let mut unknowns = Vec::new();
        self.walk(&mut |_, node| unknowns.extend(node.own_unknown()));
        Unknown::merged(&unknowns)
    }

    /// The first thing that `pick` finds in this node or any below it.
    pub fn find_map<T>(&self, pick: &impl Fn(&Node) -> Option<T>) -> Option<T> {
        pick(self).or_else(|| match &self.value {
            Value::List(items) => items.iter().find_map(|item| item.find_map(pick)),
            Value::Map(map) => map.entries.values().find_map(|member| member.find_map(pick)),
            _ => None,
        })
    }

    /// Visits this node and all below it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&KeyPath, &'a Node)) {
        self.walk_from(&mut KeyPath::root(), visit);
    }

    fn walk_from<'a>(&'a self, path: &mut KeyPath, visit: &mut impl FnMut(&KeyPath, &'a Node)) {
        visit(path, self);
        let mut descend = |segment, member: &'a Node| {
            path.0.push(segment);
            member.walk_from(path, visit);
            path.0.pop();
        };
        match &self.value {
            Value::List(items) => {
                items.iter().enumerate().for_each(|(at, item)| descend(Segment::Index(at), item))
            }
            Value::Map(map) => {
                map.iter().for_each(|(key, node)| descend(Segment::Key(key.as_str().into()), node))
            }
            _ => {}
        }
    }

    /// The whole tree, keys too, one hop further.
    pub fn through(&self, step: &Step) -> Node {
        self.within(&Mark::NONE.through(step.clone()))
    }

    /// The whole tree, keys too, with the hops and flags of `container` added.
    pub fn within(&self, container: &Mark) -> Node {
        let value = match &self.value {
            Value::String(text) => Value::String(text.within(container)),
            Value::List(items) => Value::List(items.iter().map(|item| item.within(container)).collect()),
            Value::Map(map) => Value::Map(Map {
                entries: map
                    .iter()
                    .map(|(key, node)| (key.within(container), node.within(container)))
                    .collect(),
                open: map.open.as_ref().map(|unknown| unknown.within(&container.origin)),
            }),
            Value::Unknown(unknown) => Value::Unknown(unknown.within(&container.origin)),
            scalar => scalar.clone(),
        };
        Node { value, mark: self.mark.within(container) }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::String(a), Value::String(b)) => a.known().is_some_and(|a| Some(a) == b.known()),
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => a.open.is_none() && b.open.is_none() && a.entries == b.entries,
            _ => false,
        }
    }
}
