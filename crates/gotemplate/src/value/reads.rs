//! Records which of a release's values its templates read.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use tfvalues_data::Node;
use tfvalues_source::{KeyPath, Mark, Span, Step, StepKind};

use super::Value;
use super::convert::Importer;

/// What the templates did with the values.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// Keys that were asked for by name and found. Reading `a.b` records `a` too.
    pub read: BTreeSet<KeyPath>,
    /// Keys that were asked for by name and not found.
    pub missing: BTreeSet<KeyPath>,
    /// Maps that were printed, ranged over, encoded, compared or merged into another, so that any key
    /// below them may matter. None lies below another.
    pub whole: BTreeSet<KeyPath>,
}

/// Makes values whose maps, and deep copies of them, record how they are read.
#[derive(Default)]
pub struct ReadTracker {
    maps: Vec<Rc<Tracked>>,
}

pub(super) struct Tracked {
    path: KeyPath,
    whole: Cell<bool>,
    /// Each key that was asked for, and whether it was ever there.
    asked: RefCell<BTreeMap<Box<str>, bool>>,
}

impl ReadTracker {
    pub fn new() -> ReadTracker {
        ReadTracker::default()
    }

    /// Like [`Value::from_node`], with paths counted from `node`.
    pub fn track(&mut self, node: &Node) -> Value {
        Importer::tracking(self).import(node)
    }

    pub(super) fn add(&mut self, path: KeyPath) -> Rc<Tracked> {
        let tracked = Rc::new(Tracked { path, whole: Cell::new(false), asked: RefCell::default() });
        self.maps.push(tracked.clone());
        tracked
    }

    pub fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        let mut last_whole = None;
        // A map comes straight before those below it.
        for map in &self.maps {
            if map.whole.get() && !last_whole.is_some_and(|above| map.path.starts_with(above)) {
                reads.whole.insert(map.path.clone());
                last_whole = Some(&map.path);
            }
            for (key, &found) in map.asked.borrow().iter() {
                if found { &mut reads.read } else { &mut reads.missing }.insert(map.path.key(key));
            }
        }
        reads
    }
}

impl Tracked {
    pub fn ask(&self, key: &str, found: bool) {
        let mut asked = self.asked.borrow_mut();
        match asked.get_mut(key) {
            Some(ever_found) => *ever_found |= found,
            None => drop(asked.insert(key.into(), found)),
        }
    }

    pub fn use_whole(&self) {
        self.whole.set(true);
    }

    /// The mark of an empty value, which remembers its key for the error that it may cause.
    pub fn at_key(&self, key: &str, mark: &Mark) -> Mark {
        mark.through(Step::new(StepKind::Key(self.path.key(key)), Span::NONE))
    }
}
