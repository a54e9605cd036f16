//! Merges `values` and every kind of `set` into what Helm receives.

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{DecodeError, Document, Map, Node, Value};
use tfvalues_helm::{Overridden, doubt, merge};
use tfvalues_source::{Text, Unknown};

use super::arguments::{items_of, refused, string_of};
use super::{AppliedSet, Arguments, Major, Set, SetKind};

/// The user-supplied values, with a record of how they were put together.
#[derive(Clone, Debug, Default)]
pub struct UserValues {
    /// A map, as `helm get values` would give it. What the provider refuses is unknown.
    pub tree: Node,
    /// Every value that a later entry or set replaced, in the order in which that happened.
    pub overridden: Vec<Overridden>,
    pub(crate) entries: Vec<Entry>,
    /// In the order in which they were applied.
    pub(crate) sets: Vec<AppliedSet>,
}

/// One string of `values`.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub index: usize,
    pub text: Text,
    pub decoded: Result<Document, DecodeError>,
}

/// With no `major`, provider 3 is assumed: the two differ only in sets, whose syntax tells them apart.
pub fn values(arguments: &Arguments, major: Option<Major>) -> UserValues {
    let mut merger =
        Merger { arguments, major: major.unwrap_or(Major::V3), map: Map::new(), record: <_>::default() };
    merger.merge_entries();
    SetKind::ALL.into_iter().for_each(|kind| merger.apply_sets(kind));
    UserValues { tree: Node::map(merger.map), ..merger.record }
}

impl UserValues {
    /// Why a whole entry or set is unknown, so that any key may be given or overridden.
    pub fn incomplete(&self) -> Option<Unknown> {
        self.tree.own_unknown()
    }
}

struct Merger<'a> {
    arguments: &'a Arguments,
    major: Major,
    map: Map,
    record: UserValues,
}

impl<'a> Merger<'a> {
    fn items(&mut self, argument: &str) -> &'a [Node] {
        let items = self.arguments.get(argument).map_or(Ok(&[][..]), items_of);
        items.map_err(|unknown| doubt(&mut self.map, &unknown)).unwrap_or_default()
    }

    fn merge_entries(&mut self) {
        for (index, item) in self.items("values").iter().enumerate() {
            let Some(text) = string_of(item) else { continue };
            let decoded = yaml::decode(&text, Dialect::Helm);
            match decoded.as_ref().map(|document| &document.root.value) {
                Ok(Value::Null) => {}
                Ok(Value::Map(map)) => self.record.overridden.extend(merge(&mut self.map, map.clone())),
                _ => doubt(&mut self.map, &text.unknown().unwrap_or_else(|| refused(&item.mark))),
            }
            self.record.entries.push(Entry { index, text, decoded });
        }
    }

    fn apply_sets(&mut self, kind: SetKind) {
        let is_ignored = !self.arguments.is_template && self.arguments.get("set_wo_revision").is_none();
        if kind == SetKind::WriteOnly && is_ignored {
            return;
        }
        let items = self.items(kind.argument()).iter().enumerate();
        let mut sets: Vec<_> = items.map(|(position, item)| Set::read(kind, position, item)).collect();
        let is_unordered = kind != SetKind::List && (self.major == Major::V2 || self.arguments.is_template);
        if is_unordered {
            // One that is unknown may come anywhere, so it goes last and puts all the others in doubt.
            sets.sort_by_cached_key(|set| set.as_ref().map(|set| self.order_of(set)).map_err(|_| ()));
        }
        for set in sets {
            match set {
                Ok(set) => self.apply(set, is_unordered),
                Err(unknown) => doubt(&mut self.map, &unknown),
            }
        }
    }

    fn order_of(&self, set: &Set) -> [Text; 3] {
        match self.major {
            Major::V2 => [set.hash_order().into(), Text::default(), Text::default()],
            Major::V3 => [set.name.clone(), set.typing.clone(), string_of(&set.given).unwrap_or_default()],
        }
    }

    fn apply(&mut self, set: Set, is_unordered: bool) {
        let applied = set.apply(&mut self.map, self.major);
        // The order rests on the values, so an unknown one may win after all.
        let rivals =
            self.record.sets.iter().filter(|rival| is_unordered && rival.set.kind == applied.set.kind);
        let unknown =
            rivals.filter(|rival| rival.path == applied.path).find_map(|rival| rival.value.unknown());
        if let (Some(unknown), Some(path)) = (unknown, &applied.path) {
            let mut tree = Node::map(std::mem::take(&mut self.map));
            tree.at_mut(path).into_iter().for_each(|node| node.value = Value::Unknown(unknown.clone()));
            self.map = tree.as_map_mut().map(std::mem::take).unwrap_or_default();
        }
        self.record.overridden.extend_from_slice(&applied.report.overridden);
        self.record.sets.push(applied);
    }
}
