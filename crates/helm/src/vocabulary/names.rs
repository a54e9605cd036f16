//! The tree of the names that a chart has for its values.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::sync::Arc;

use tfvalues_data::{Map, Node, Value};
use tfvalues_source::Segment;

/// Deeper names are not told apart: all below this depth counts as passed on whole.
const MAX_DEPTH: usize = 16;
/// Limits the parts of a schema that are visited, which references multiply. Past it, any name may be there.
const MAX_SCHEMA_PARTS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NameId(usize);

/// One place in the values.
#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    pub children: BTreeMap<Arc<str>, NameId>,
    /// Stands for every member, where the user chooses the keys, and for a list's items.
    any: Option<NameId>,
    /// Stands for a member whose key the chart works out. That key is taken to be one that the chart has.
    computed: Option<NameId>,
    /// Other places where what stands here arrives: a subchart's globals, or where a template puts it.
    pub copies: BTreeSet<NameId>,
    /// It can be encoded with all that is below it.
    pub is_whole: bool,
    /// It is a dependency's condition or tag, or leads to one.
    pub is_switch: bool,
    /// The defaults or the schema have it, and not only a template.
    pub is_declared: bool,
    /// If it holds a chart's values, that chart's own name.
    pub chart: Option<Arc<str>>,
    depth: usize,
}

/// A way from a place to a member.
#[derive(Clone, Copy)]
pub(super) enum Edge<'a> {
    Key(&'a str),
    Any,
    Computed,
}

#[derive(Clone, Debug)]
pub(super) struct Names(Vec<Name>);

impl std::ops::Index<NameId> for Names {
    type Output = Name;

    fn index(&self, id: NameId) -> &Name {
        &self.0[id.0]
    }
}

impl std::ops::IndexMut<NameId> for Names {
    fn index_mut(&mut self, id: NameId) -> &mut Name {
        &mut self.0[id.0]
    }
}

impl Names {
    pub const ROOT: NameId = NameId(0);

    pub fn new() -> Names {
        Names(vec![Name::default()])
    }

    /// The member at `edge`, which is added if it is new.
    pub fn member(&mut self, parent: NameId, edge: Edge<'_>) -> NameId {
        let (fresh, name) = (NameId(self.0.len()), &mut self[parent]);
        if name.depth == MAX_DEPTH {
            name.is_whole = true;
            return parent;
        }
        let member = match edge {
            Edge::Key(key) => match name.children.get(key) {
                Some(known) => *known,
                None => *name.children.entry(key.into()).or_insert(fresh),
            },
            Edge::Any => *name.any.get_or_insert(fresh),
            Edge::Computed => *name.computed.get_or_insert(fresh),
        };
        if member == fresh {
            let depth = name.depth + 1;
            self.0.push(Name { depth, ..Name::default() });
        }
        member
    }

    pub fn add_switch<'a>(&mut self, mut at: NameId, keys: impl IntoIterator<Item = &'a str>) {
        for key in keys {
            at = self.declare(at, key);
            self[at].is_switch = true;
        }
    }

    pub fn declare(&mut self, parent: NameId, key: &str) -> NameId {
        let member = self.member(parent, Edge::Key(key));
        self[member].is_declared = true;
        member
    }

    pub fn add_defaults(&mut self, at: NameId, defaults: &Map) {
        for (key, node) in defaults.iter() {
            let member = self.declare(at, key.as_str());
            self.add_default(member, node);
        }
    }

    fn add_default(&mut self, at: NameId, node: &Node) {
        match &node.value {
            Value::Map(map) => self.add_defaults(at, map),
            Value::List(items) => {
                let member = self.member(at, Edge::Computed);
                items.iter().for_each(|item| self.add_default(member, item));
            }
            _ => {}
        }
    }

    pub fn add_schema(&mut self, chart: NameId, root: &serde_json::Value) {
        let mut pending = VecDeque::from([(chart, root)]);
        let mut seen = HashSet::new();
        while let Some((at, schema)) = pending.pop_front() {
            if seen.len() + pending.len() >= MAX_SCHEMA_PARTS {
                self[chart].is_whole = true;
                return;
            }
            if !seen.insert((at, std::ptr::from_ref(schema))) {
                continue;
            }
            for (keyword, value) in schema.as_object().into_iter().flatten() {
                let members = value.as_object().into_iter().flatten();
                match keyword.as_str() {
                    "properties" => pending.extend(members.map(|(key, part)| (self.declare(at, key), part))),
                    "patternProperties" => {
                        pending.extend(members.map(|(_, part)| (self.member(at, Edge::Computed), part)))
                    }
                    "items" | "additionalProperties" => {
                        pending.push_back((self.member(at, Edge::Computed), value))
                    }
                    "allOf" | "anyOf" | "oneOf" => {
                        pending.extend(value.as_array().into_iter().flatten().map(|part| (at, part)))
                    }
                    "then" | "else" => pending.push_back((at, value)),
                    "$ref" if self[at].depth < MAX_DEPTH => {
                        let target = value.as_str().and_then(|url| root.pointer(url.strip_prefix('#')?));
                        pending.extend(target.map(|part| (at, part)));
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn root(&self) -> Cursor<'_> {
        self.cursor(vec![Names::ROOT], false)
    }

    fn cursor(&self, mut pending: Vec<NameId>, is_below_whole: bool) -> Cursor<'_> {
        let mut places = BTreeSet::new();
        while let Some(place) = pending.pop() {
            if places.insert(place) {
                pending.extend(&self[place].copies);
            }
        }
        let is_passed_on = is_below_whole || places.iter().any(|place| self[*place].is_whole);
        Cursor { names: self, places, is_passed_on }
    }
}

/// All the places that one path of the user's stands for.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    names: &'a Names,
    places: BTreeSet<NameId>,
    /// It, or something above it, can be passed on whole.
    pub is_passed_on: bool,
}

impl<'a> Cursor<'a> {
    pub fn places(&self) -> impl Iterator<Item = &'a Name> {
        self.places.iter().map(|place| &self.names[*place])
    }

    /// The keys that the chart has here, perhaps more than once.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.places().flat_map(|name| name.children.keys()).map(|key| &**key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.places().any(|name| name.children.contains_key(key))
    }

    /// Whether the keys here are the user's to choose, or the chart says nothing of them.
    pub fn is_free_form(&self) -> bool {
        self.keys().next().is_none() || self.places().any(|name| name.any.is_some())
    }

    pub fn key(&self, key: &str) -> Cursor<'a> {
        self.step(&Segment::Key(key.into()))
    }

    pub fn step(&self, segment: &Segment) -> Cursor<'a> {
        let named = |name: &Name| name.children.get(segment.as_key()?).copied();
        let members = self.places().flat_map(|name| [named(name), name.any, name.computed]);
        self.names.cursor(members.flatten().collect(), self.is_passed_on)
    }
}
