//! Tells which of the user's keys a chart knows, and what was meant by the others.

mod build;
mod flow;
mod frame;
mod functions;
mod names;
mod suggest;
mod survey;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use tfvalues_data::{Map, Node};
use tfvalues_source::{KeyPath, Segment};

pub(crate) use self::build::Vocabulary;
use self::names::{Cursor, Names};
use self::suggest::{Stray, Suggester};
use crate::{Chart, Reads, Rendering};

/// Each search for a suggestion visits all of the chart's names.
const MAX_SUGGESTED_KEYS: usize = 1000;

/// A key of the user's that no template read. Nothing below it is listed as well, unless it is `Known`.
#[derive(Clone, Debug)]
pub struct UnreadKey {
    /// It ends in the key. `user.key_at(&path)` is where that was written.
    pub path: KeyPath,
    pub standing: Standing,
    /// The paths that may have been meant, the likeliest first.
    pub suggestions: Vec<Suggestion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The chart has this key, but nothing read it in this render: its feature is off, say.
    Known,
    /// The chart does not name it, but could pass it on with a subtree above it.
    Doubtful,
    /// The chart cannot read it, whatever the other values are.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// What to move: the unread key, or a key below it.
    pub from: KeyPath,
    pub to: KeyPath,
    pub slip: Slip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// Only the last key differs, by a letter or two.
    Misspelt,
    /// Only the last key differs, and by more than a slip of the fingers: `replicas` for `replicaCount`.
    Reworded,
    /// A key with dots in it was meant to nest.
    Dotted,
    /// The subchart is addressed by its name, and has an alias.
    Alias,
    /// It belongs to a subchart, or to the parent of the one that it is under.
    SubchartLevel,
    /// The chart has it under another parent.
    Moved,
}

/// The keys of `user` that `rendering` did not read, in the order in which they were written.
pub fn unread_keys(chart: &Chart, user: &Node, rendering: &Rendering) -> Vec<UnreadKey> {
    let reads = &rendering.reads;
    if !has_unread_key(user, &KeyPath::root(), reads) {
        return Vec::new();
    }
    let names = chart.vocabulary().names(user);
    let mut judge = Judge { user, reads, names: &names, suggester: OnceCell::new(), found: Vec::new() };
    judge.members(user, &KeyPath::root(), &names.root(), Above::default());
    judge.found
}

/// Whether the path, or one below it, was asked for by name.
fn was_asked_for(path: &KeyPath, reads: &Reads) -> bool {
    let reaches =
        |paths: &BTreeSet<KeyPath>| paths.range(path..).next().is_some_and(|first| first.starts_with(path));
    reaches(&reads.read) || reaches(&reads.missing) || reaches(&reads.whole)
}

fn has_unread_key(node: &Node, path: &KeyPath, reads: &Reads) -> bool {
    members(node).any(|(segment, member)| {
        let path = path.join(&[segment]);
        (path.last_key().is_some() && !was_asked_for(&path, reads)) || has_unread_key(member, &path, reads)
    })
}

/// A list's items, or the entries of a map whose keys are known.
fn members(node: &Node) -> impl Iterator<Item = (Segment, &Node)> {
    let entries = node.as_map().into_iter().flat_map(Map::iter);
    let items =
        node.as_list().into_iter().flatten().enumerate().map(|(index, item)| (Segment::Index(index), item));
    entries.filter_map(|(key, member)| Some((Segment::Key(key.known()?.into()), member))).chain(items)
}

/// What holds for the keys above the one being judged.
#[derive(Clone, Copy, Default)]
struct Above {
    /// One was ranged over, merged or encoded in this render.
    is_used_whole: bool,
    /// One is already listed as unread.
    is_listed: bool,
}

struct Judge<'a> {
    user: &'a Node,
    reads: &'a Reads,
    names: &'a Names,
    suggester: OnceCell<Suggester<'a>>,
    found: Vec<UnreadKey>,
}

impl Judge<'_> {
    fn members(&mut self, node: &Node, path: &KeyPath, cursor: &Cursor, mut above: Above) {
        above.is_used_whole |= self.reads.whole.contains(path);
        if above.is_used_whole && cursor.is_passed_on {
            return;
        }
        for (segment, member) in members(node) {
            let (path, below) = (path.join(std::slice::from_ref(&segment)), cursor.step(&segment));
            let Some(key) = segment.as_key().filter(|_| !was_asked_for(&path, self.reads)) else {
                self.members(member, &path, &below, above);
                continue;
            };
            if !cursor.has(key) && !cursor.is_free_form() {
                self.stray(&Stray { path: &path, key, node: member, parent: cursor }, above);
                continue;
            }
            let is_quiet =
                above.is_listed || above.is_used_whole || below.places().any(|name| name.is_switch);
            if !is_quiet {
                let standing = if cursor.has(key) { Standing::Known } else { Standing::Doubtful };
                self.found.push(UnreadKey { path: path.clone(), standing, suggestions: Vec::new() });
            }
            self.members(member, &path, &below, Above { is_listed: above.is_listed || !is_quiet, ..above });
        }
    }

    fn stray(&mut self, stray: &Stray, above: Above) {
        let suggestions = if self.found.len() < MAX_SUGGESTED_KEYS {
            self.suggester.get_or_init(|| Suggester::new(self.names, self.user)).suggest(stray)
        } else {
            Vec::new()
        };
        // Such keys are there to hold YAML anchors.
        let is_holder =
            stray.path.0.len() == 1 && ["x-", "_", "."].iter().any(|start| stray.key.starts_with(start));
        // Where the render used a map whole and the survey does not see why, only a near miss is trusted.
        let is_unexplained = above.is_used_whole && stray.misspelt().is_none();
        let is_doubtful = stray.parent.is_passed_on || is_holder || is_unexplained;
        if !is_doubtful || !above.is_listed || stray.misspelt().is_some() {
            let standing = if is_doubtful { Standing::Doubtful } else { Standing::Unknown };
            self.found.push(UnreadKey { path: stray.path.clone(), standing, suggestions });
        }
    }
}
