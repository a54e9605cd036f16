//! Go's maps with string keys: shared and mutable.

use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use tfvalues_source::{Mark, Text, Unknown};

use super::reads::Tracked;
use super::{Data, Value, flagged_text, release};

/// Clones share the entries. They are kept in key order, which is how templates range and print.
#[derive(Clone, Default)]
pub struct Map {
    shared: Rc<Shared>,
    map_type: MapType,
}

#[derive(Default)]
struct Shared {
    entries: RefCell<BTreeMap<Text, Value>>,
    /// Why it may have more entries than these.
    open: RefCell<Option<Unknown>>,
    /// Which keys it has rests on a guess.
    guessed_keys: Cell<bool>,
    tracked: Option<Rc<Tracked>>,
    nil: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MapType {
    /// `map[string]interface {}`.
    #[default]
    Any,
    /// `chartutil.Values`: the same, with the methods `AsMap`, `Table`, `PathValue` and `YAML`.
    Values,
    /// `map[string]string`, where a missing key reads as an empty string.
    Strings,
}

impl MapType {
    pub(crate) fn name(self) -> &'static str {
        match self {
            MapType::Any => "map[string]interface {}",
            MapType::Values => "chartutil.Values",
            MapType::Strings => "map[string]string",
        }
    }
}

impl Map {
    pub fn new() -> Map {
        Map::default()
    }

    /// A nil map: empty, but encoded as `null`.
    pub fn nil(map_type: MapType) -> Map {
        let mut shared = Shared::default();
        shared.nil = true;
        Map { shared: Rc::new(shared), map_type }
    }

    pub(super) fn of(entries: BTreeMap<Text, Value>, tracked: Option<Rc<Tracked>>) -> Map {
        let (open, guessed_keys) = Default::default();
        let shared = Shared { entries: RefCell::new(entries), open, guessed_keys, tracked, nil: false };
        Map { shared: Rc::new(shared), map_type: MapType::Any }
    }

    /// The same entries, still shared, seen as another type.
    pub fn with_type(self, map_type: MapType) -> Map {
        Map { map_type, ..self }
    }

    pub(crate) fn map_type(&self) -> MapType {
        self.map_type
    }

    pub(crate) fn is_nil(&self) -> bool {
        self.shared.nil
    }

    pub(crate) fn is_same(&self, other: &Map) -> bool {
        Rc::ptr_eq(&self.shared, &other.shared)
    }

    pub fn len(&self) -> usize {
        self.shared.entries.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An entry, without counting it as read.
    #[inline]
    pub fn peek(&self, key: &str) -> Option<Value> {
        self.shared.entries.borrow().get(key).cloned()
    }

    /// The key as it was written, with its origin.
    pub(crate) fn key(&self, key: &str) -> Option<Text> {
        self.shared.entries.borrow().get_key_value(key).map(|(key, _)| key.clone())
    }

    /// Reads an entry. `Err` holds what Go gives for a missing key, or an unknown if the map is open.
    #[inline]
    pub(crate) fn read(&self, key: &str) -> Result<Value, Value> {
        let found = self.peek(key);
        let Some(tracked) = &self.shared.tracked else { return found.ok_or_else(|| self.absent(Mark::NONE)) };
        tracked.ask(key, found.is_some());
        match found {
            Some(value) if value.is_nil() || value.as_text().is_some_and(Text::is_empty) => {
                Ok(Value::new(value.data, tracked.at_key(key, &value.mark)))
            }
            Some(value) => Ok(value),
            None => Err(self.absent(tracked.at_key(key, &Mark::NONE))),
        }
    }

    /// Reads an entry as `map[key]` does.
    #[inline]
    pub(crate) fn read_or_zero(&self, key: &str) -> Value {
        self.read(key).unwrap_or_else(|zero| zero)
    }

    fn absent(&self, mut mark: Mark) -> Value {
        mark.guess |= self.has_guessed_keys();
        match (self.open(), self.map_type) {
            (Some(why), _) => Value::new(Data::Unknown { why, truthy: false }, mark),
            (None, MapType::Strings) => Value::new(Data::String(Text::default()), mark),
            (None, _) => Value::new(Data::Nil, mark),
        }
    }

    /// All entries, which counts as using the map whole. Nothing may change the map meanwhile.
    pub(crate) fn entries(&self) -> Ref<'_, BTreeMap<Text, Value>> {
        if let Some(tracked) = &self.shared.tracked {
            tracked.use_whole();
        }
        self.peek_entries()
    }

    /// All entries, without counting them as read.
    pub(crate) fn peek_entries(&self) -> Ref<'_, BTreeMap<Text, Value>> {
        self.shared.entries.borrow()
    }

    /// A copy of the entries, for a loop whose body may change the map.
    pub(crate) fn snapshot(&self) -> Vec<(Text, Value)> {
        self.entries().iter().map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// A new map of these entries that stands for this one: reading it counts as reading this.
    pub(crate) fn copy_with(&self, entries: BTreeMap<Text, Value>) -> Map {
        let copy = Map::of(entries, self.shared.tracked.clone()).with_type(self.map_type);
        copy.take_doubts_of(self);
        copy
    }

    pub fn insert(&self, key: impl Into<Text>, value: impl Into<Value>) {
        let value = value.into().stored();
        self.shared.entries.borrow_mut().insert(key.into(), value);
    }

    pub(crate) fn remove(&self, key: &str) {
        self.shared.entries.borrow_mut().remove(key);
    }

    pub(crate) fn open(&self) -> Option<Unknown> {
        self.shared.open.borrow().clone()
    }

    /// Records that the map may have more entries than it shows.
    pub(crate) fn leave_open(&self, why: &Unknown) {
        let why = self.open().map_or_else(|| why.clone(), |earlier| earlier.and(why));
        self.shared.open.replace(Some(why));
    }

    pub(crate) fn has_guessed_keys(&self) -> bool {
        self.shared.guessed_keys.get()
    }

    pub(crate) fn guess_keys(&self) {
        self.shared.guessed_keys.set(true);
    }

    /// Records that the real run may have set this entry, or removed it.
    pub(crate) fn doubt_entry(&self, key: &str, removed: bool) {
        let mut entries = self.shared.entries.borrow_mut();
        let held = entries.remove_entry(key);
        if held.is_some() == removed {
            self.guess_keys();
        }
        if let Some((key, value)) = held {
            entries.insert(flagged_text(&key, &Mark { guess: removed, ..Mark::NONE }), value.guessed());
        }
    }

    /// Becomes as unsure of its keys as a map that it takes entries from.
    pub(crate) fn take_doubts_of(&self, source: &Map) {
        if let Some(why) = source.open() {
            self.leave_open(&why);
        }
        if source.has_guessed_keys() {
            self.guess_keys();
        }
    }

    pub(super) fn take_if_last(&mut self) -> impl Iterator<Item = Value> + use<> {
        Rc::get_mut(&mut self.shared).map(|last| last.entries.take()).unwrap_or_default().into_values()
    }
}

impl Value {
    /// The value as a container holds it.
    #[inline]
    pub(crate) fn stored(mut self) -> Value {
        if let Data::NoValue = self.data {
            self.data = Data::Nil;
        }
        self
    }
}

impl<K: Into<Text>> FromIterator<(K, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Map {
        Map::of(entries.into_iter().map(|(key, value)| (key.into(), value.stored())).collect(), None)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        release(self.entries.take().into_values());
    }
}

impl fmt::Debug for Map {
    /// Only the keys, since a map may contain itself.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.peek_entries().keys()).finish()
    }
}
