//! What a template's value may be, in any branch and for any values.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::names::{Edge, NameId, Names};

/// How far into dicts two arguments are compared.
const FINGERPRINT_DEPTH: usize = 4;
/// How far into a dict that is put into the values its members are followed.
const MAX_COPY_DEPTH: usize = 2;
const MAX_LITERAL_ITEMS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Atom {
    /// Whatever stands at this place in the values.
    Place(NameId),
    /// A dict or list that a template made.
    Dict(DictId),
    /// This very string or whole number.
    Literal(Arc<str>),
    /// A string that holds this text.
    Fragment(Arc<str>),
    /// A comparison of literals that cannot hold.
    False,
    /// Something computed from the values.
    Supplied,
    /// Anything else.
    Other,
}

/// Any one of these.
pub(super) type Possible = BTreeSet<Atom>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct DictId(usize);

/// Entries are only ever added to, so that they cover every branch.
#[derive(Clone, Debug, Default)]
pub(super) struct Dict {
    /// A list's items are here by their positions, while those are known.
    pub entries: BTreeMap<Arc<str>, Possible>,
    /// The members whose keys are not known.
    pub others: Possible,
    /// The maps whose entries it has too.
    pub merged: Possible,
}

#[derive(Clone, Debug)]
pub(super) struct Flow {
    pub names: Names,
    dicts: Vec<Dict>,
    /// The oldest dict that was changed since this was last taken.
    pub changed: Option<DictId>,
    /// Counts atoms handled, so that the caller can give up.
    pub work: usize,
}

pub(super) fn only(value: &Possible) -> Option<&Atom> {
    value.first().filter(|_| value.len() == 1)
}

/// The one literal that the value is.
pub(super) fn literal(value: &Possible) -> Option<&str> {
    if let Atom::Literal(text) = only(value)? { Some(text) } else { None }
}

impl Dict {
    pub fn of<'a>(entries: impl IntoIterator<Item = (&'a str, Atom)>) -> Dict {
        Dict {
            entries: entries.into_iter().map(|(key, atom)| (key.into(), [atom].into())).collect(),
            ..Dict::default()
        }
    }

    pub fn list(items: Possible) -> Dict {
        Dict { others: items, ..Dict::default() }
    }

    pub fn copy(merged: Possible) -> Dict {
        Dict { merged, ..Dict::default() }
    }

    /// A list, or with the prefix `_` the dict that `split` makes.
    pub fn positions(prefix: &str, items: impl IntoIterator<Item = Possible>) -> Dict {
        let entries = items
            .into_iter()
            .enumerate()
            .map(|(position, item)| (format!("{prefix}{position}").into(), item));
        Dict { entries: entries.collect(), ..Dict::default() }
    }

    pub fn insert(&mut self, key: &Possible, value: &Possible) {
        for key in key {
            let held = match key {
                Atom::Literal(key) => self.entries.entry(key.clone()).or_default(),
                _ => &mut self.others,
            };
            held.extend(value.iter().cloned());
        }
    }

    fn members(&self) -> impl Iterator<Item = &Atom> {
        self.entries.values().flatten().chain(&self.others)
    }
}

impl Flow {
    pub fn new() -> Flow {
        Flow { names: Names::new(), dicts: Vec::new(), changed: None, work: 0 }
    }

    /// Every dict made from now on is this or later.
    pub fn next_dict(&self) -> DictId {
        DictId(self.dicts.len())
    }

    pub fn add(&mut self, dict: Dict) -> Atom {
        let id = self.next_dict();
        self.work += dict.members().count() + dict.merged.len();
        self.dicts.push(dict);
        Atom::Dict(id)
    }

    /// The atoms, and those that were merged into them.
    fn with_merged(&mut self, value: &Possible) -> Possible {
        let (mut all, mut pending) = (Possible::new(), Vec::from_iter(value));
        while let Some(atom) = pending.pop() {
            self.work += 1;
            if let (true, Atom::Dict(id)) = (all.insert(atom.clone()), atom) {
                pending.extend(&self.dicts[id.0].merged);
            }
        }
        all
    }

    pub fn member(&mut self, container: &Possible, edge: Edge<'_>) -> Possible {
        let mut members = Possible::new();
        for atom in self.with_merged(container) {
            match (atom, edge) {
                (Atom::Place(place), Edge::Key(key)) if key.parse::<usize>().is_ok() => {
                    members.insert(Atom::Place(self.names.member(place, Edge::Computed)));
                }
                (Atom::Place(place), _) => _ = members.insert(Atom::Place(self.names.member(place, edge))),
                (Atom::Dict(id), Edge::Key(key)) => {
                    let dict = &self.dicts[id.0];
                    members.extend(dict.entries.get(key).into_iter().flatten().chain(&dict.others).cloned());
                }
                (Atom::Dict(id), _) => members.extend(self.dicts[id.0].members().cloned()),
                (Atom::Supplied, _) => _ = members.insert(Atom::Supplied),
                _ => _ = members.insert(Atom::Other),
            }
        }
        self.work += members.len();
        members
    }

    pub fn index(&mut self, container: &Possible, key: &Possible) -> Possible {
        let edges = key.iter().map(|atom| match atom {
            Atom::Literal(key) => Edge::Key(key),
            Atom::Place(_) | Atom::Supplied => Edge::Any,
            _ => Edge::Computed,
        });
        edges.flat_map(|edge| self.member(container, edge)).collect()
    }

    pub fn keys(&mut self, container: &Possible) -> Possible {
        let mut keys = Possible::new();
        for atom in self.with_merged(container) {
            match atom {
                Atom::Dict(id) => {
                    let dict = &self.dicts[id.0];
                    keys.extend(dict.entries.keys().cloned().map(Atom::Literal));
                    keys.extend((!dict.others.is_empty()).then_some(Atom::Supplied));
                }
                Atom::Place(_) | Atom::Supplied => _ = keys.insert(Atom::Supplied),
                _ => _ = keys.insert(Atom::Other),
            }
        }
        keys
    }

    /// The items of a short list that is known to hold just these literals, in this order.
    pub fn literal_items(&self, container: &Possible) -> Option<Vec<Possible>> {
        let Atom::Dict(id) = only(container)? else { return None };
        let Dict { entries, others, merged } = &self.dicts[id.0];
        let is_exact =
            others.is_empty() && merged.is_empty() && (1..=MAX_LITERAL_ITEMS).contains(&entries.len());
        let are_literals = entries.values().all(|item| literal(item).is_some());
        (is_exact && are_literals).then(|| entries.values().cloned().collect())
    }

    pub fn set(&mut self, container: &Possible, key: &Possible, value: &Possible) {
        let mut entry = Dict::default();
        entry.insert(key, value);
        let entry = [self.add(entry)].into();
        for atom in container {
            let Atom::Dict(id) = atom else {
                self.merge(&[atom.clone()].into(), &entry);
                continue;
            };
            let dict = &mut self.dicts[id.0];
            let before = dict.members().count();
            dict.insert(key, value);
            self.work += before;
            if dict.members().count() > before {
                self.note_change(Some(*id));
            }
        }
    }

    pub fn merge(&mut self, container: &Possible, source: &Possible) {
        self.work += container.len() * source.len();
        for atom in container {
            match atom {
                Atom::Dict(id) if !source.is_subset(&self.dicts[id.0].merged) => {
                    self.dicts[id.0].merged.extend(source.iter().cloned());
                    self.note_change(Some(*id));
                }
                Atom::Place(place) => self.copy_to(*place, source, 0),
                Atom::Supplied | Atom::Other => self.pass_on(&(source - container)),
                _ => {}
            }
        }
    }

    /// Records that a template put `source` into the values at `target`, where any other may read it.
    fn copy_to(&mut self, target: NameId, source: &Possible, depth: usize) {
        for atom in self.with_merged(source) {
            match atom {
                Atom::Place(place) => _ = self.names[place].copies.insert(target),
                Atom::Dict(_) if depth == MAX_COPY_DEPTH => self.pass_on(&[atom].into()),
                Atom::Dict(id) => {
                    let Dict { entries, others, .. } = self.dicts[id.0].clone();
                    for (key, member) in &entries {
                        let below = self.names.member(target, Edge::Key(key));
                        self.copy_to(below, member, depth + 1);
                    }
                    self.pass_on(&others);
                }
                _ => {}
            }
        }
    }

    pub fn note_change(&mut self, dict: Option<DictId>) {
        self.changed = self.changed.into_iter().chain(dict).min();
    }

    /// Records that the value is used with all that is in it.
    pub fn pass_on(&mut self, value: &Possible) {
        self.places_in(value).into_iter().for_each(|place| self.names[place].is_whole = true);
    }

    /// Records that the value goes where we cannot follow. A chart's context is handed to nearly every
    /// helper, which does not mean that all its values are used.
    pub fn lose_track(&mut self, value: &Possible) {
        for place in self.places_in(value) {
            let name = &mut self.names[place];
            name.is_whole |= name.chart.is_none();
        }
    }

    fn places_in(&mut self, value: &Possible) -> Vec<NameId> {
        let (mut places, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), Vec::from_iter(value));
        while let Some(atom) = pending.pop() {
            self.work += 1;
            match atom {
                Atom::Place(place) => places.push(*place),
                Atom::Dict(id) if seen.insert(*id) => {
                    pending.extend(self.dicts[id.0].members().chain(&self.dicts[id.0].merged));
                }
                _ => {}
            }
        }
        places
    }

    /// The same for two values that hold the same, though their dicts were made apart.
    pub fn fingerprint(&mut self, value: &Possible) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        let mut pending = vec![(value, 0)];
        let mut seen = BTreeSet::new();
        while let Some((value, depth)) = pending.pop() {
            self.work += value.len();
            value.len().hash(&mut hasher);
            for atom in value {
                match atom {
                    Atom::Dict(id) if depth < FINGERPRINT_DEPTH && seen.insert(*id) => {
                        let dict = &self.dicts[id.0];
                        dict.entries.keys().for_each(|key| key.hash(&mut hasher));
                        let parts = dict.entries.values().chain([&dict.others, &dict.merged]);
                        pending.extend(parts.map(|part| (part, depth + 1)));
                    }
                    _ => atom.hash(&mut hasher),
                }
            }
        }
        hasher.finish()
    }
}
