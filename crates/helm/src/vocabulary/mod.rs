//! Tells which of the user's keys a chart knows, and what was meant by the others.

use tfvalues_data::Node;
use tfvalues_source::KeyPath;

use crate::{Chart, Rendering};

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
    /// Only the last key differs.
    Misspelt,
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
pub fn unread_keys(_chart: &Chart, _user: &Node, _rendering: &Rendering) -> Vec<UnreadKey> {
    Vec::new()
}
