//! Turns two trees into the leaves that are reported, and decides what of them may be shown.

use std::mem::discriminant;

use tfvalues_data::diff::{Difference, Kind, Pairing, Turn, diff};
use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Segment, Text, Unknown};

use crate::secrets::{has_secret, revealed};
use crate::unknowns::{is_only_type_guessed, settled};
use crate::{Because, Explanation, Hop, Leaf, Side};

/// A shorter secret may be part of any key by chance.
const MIN_TELLING_LENGTH: usize = 8;

pub(crate) struct Comparer<'a> {
    pub pairing: Pairing,
    pub show_sensitive: bool,
    /// The strings that sensitive variables hold, so that one used as a key is recognised.
    pub secrets: &'a [String],
    pub explain: &'a dyn Fn(&Unknown) -> Vec<Because>,
}

impl Comparer<'_> {
    pub fn compare(&self, before: Option<&Node>, after: Option<&Node>) -> Vec<Leaf> {
        let after = after.map(settled);
        let mut leaves: Vec<Leaf> = Vec::new();
        for difference in diff(before, after.as_ref(), self.pairing) {
            let ancestors = ancestors(after.as_ref(), &difference.path);
            let Some(leaf) = self.leaf(&difference, &ancestors) else { continue };
            match leaves.last_mut() {
                Some(last) if last.path == leaf.path && self.is_cut(&difference, &ancestors) => {
                    absorb(last, leaf)
                }
                _ => leaves.push(leaf),
            }
        }
        leaves
    }

    fn leaf(&self, difference: &Difference, ancestors: &[&Node]) -> Option<Leaf> {
        let doubt = ancestors.iter().rev().find_map(|node| node.as_map()?.open.as_ref());
        let nearest = difference.after.or(ancestors.last().copied());
        let unknown = match difference.after.and_then(Node::own_unknown) {
            // An open map inside another says nothing new.
            Some(own) if difference.after?.as_map().is_some() && doubt.is_some_and(|it| covers(it, &own)) => {
                return None;
            }
            Some(own) => Some(own),
            None => doubt.filter(|_| nearest.is_some_and(|node| node.mark.guess)).cloned(),
        };
        let shown = self.shown_turns(&difference.path, ancestors);
        let is_cut = shown < difference.path.len();
        // What takes the place of a secret, or stands where one will, is likely one too.
        let is_secret = nearest.is_some_and(|node| node.mark.secret)
            || difference.after.is_some_and(|node| node.as_map().is_none() && has_secret(node));
        let side = |node: Option<&Node>| match node {
            _ if is_cut => Side::Hidden,
            None => Side::Absent,
            Some(node) if self.show_sensitive => Side::Shown(revealed(node)),
            Some(node) if is_secret || has_secret(node) => Side::Hidden,
            Some(node) => Side::Shown(node.clone()),
        };
        let unmarked_unknown =
            difference.after.filter(|node| is_blank(node)).map(|node| Side::Shown(blank(node)));
        // An open map's members have leaves of their own.
        let is_open = difference.after.and_then(Node::as_map).is_some_and(|map| map.open.is_some());
        let before = side(difference.before.filter(|old| !is_open || old.as_map().is_none()));
        let mut causes =
            unknown.as_ref().map_or_else(|| Vec::from_iter(type_doubt(difference)), self.explain);
        if !self.show_sensitive && (is_secret || is_cut || difference.before.is_some_and(has_secret)) {
            causes.iter_mut().for_each(|cause| cause.precedent = None);
        }
        Some(Leaf {
            path: self.path(&difference.path[..shown]),
            place: KeyPath(difference.path[..shown].iter().map(segment).collect()),
            kind: match difference.kind {
                _ if !causes.is_empty() => Kind::Unknown,
                _ if is_cut => Kind::Changed,
                kind => kind,
            },
            before,
            after: unmarked_unknown.unwrap_or_else(|| side(difference.after)),
            causes,
        })
    }

    fn is_cut(&self, difference: &Difference, ancestors: &[&Node]) -> bool {
        self.shown_turns(&difference.path, ancestors) < difference.path.len()
    }

    /// How much of a path comes before its first secret key.
    ///
    /// A key that is secret only because all its text is, or that is spelt out in the source, is no
    /// secret itself. Otherwise a sensitive string could show nothing at all.
    fn shown_turns(&self, path: &[Turn], ancestors: &[&Node]) -> usize {
        let is_all_secret = matches!(path.first(), Some(Turn::Key(key)) if key.has_secret());
        let is_secret = |(depth, turn): (usize, &Turn)| {
            let Turn::Key(key) = turn else { return false };
            let map = ancestors.get(depth).and_then(|node| node.as_map());
            key.has_secret() && !self.show_sensitive && self.must_hide(key, map, is_all_secret)
        };
        path.iter().enumerate().position(is_secret).unwrap_or(path.len())
    }

    /// Whether a key that is flagged as secret may really be one. `map` is the newer one in its place.
    fn must_hide(&self, key: &Text, map: Option<&Map>, is_all_secret: bool) -> bool {
        // An old key is judged by those that stand in its place now.
        let judged_by: Vec<&Text> = match map {
            Some(map) if map.get(key.as_str()).is_none() => map.entries.keys().collect(),
            Some(_) => vec![key],
            None => Vec::new(),
        };
        let is_unwritten = !is_all_secret && key.mark().span().is_none();
        self.spells_secret(key)
            || judged_by.iter().any(|other| self.spells_secret(other) || is_unwritten && other.has_secret())
    }

    fn spells_secret(&self, key: &Text) -> bool {
        let is_in_key = |secret: &String| match secret.len() {
            ..MIN_TELLING_LENGTH => key.as_str() == secret,
            _ => key.as_str().contains(secret),
        };
        key.has_secret() && self.secrets.iter().any(is_in_key)
    }

    /// `a.b[0]`, or for people `a.b[batch]` where the item has a name that may be shown.
    fn path(&self, turns: &[Turn]) -> String {
        let mut path = String::new();
        for turn in turns {
            let segment = match turn {
                Turn::Item { name: Some(name), .. } if self.show_sensitive || !name.has_secret() => {
                    format!("[{}]", name.as_str())
                }
                _ => KeyPath(vec![segment(turn)]).to_string(),
            };
            path += if path.is_empty() || segment.starts_with('[') { "" } else { "." };
            path += &segment;
        }
        path
    }
}

fn segment(turn: &Turn) -> Segment {
    match turn {
        Turn::Key(key) => Segment::Key(key.as_str().into()),
        Turn::Item { index, .. } => Segment::Index(*index),
    }
}

/// Makes one leaf of two that lie under the same secret key.
fn absorb(leaf: &mut Leaf, other: Leaf) {
    if other.kind == Kind::Unknown {
        leaf.kind = Kind::Unknown;
        leaf.causes.extend(other.causes);
    }
}

/// The containers of the newer tree that lie on a path, as far as it has them.
fn ancestors<'a>(root: Option<&'a Node>, path: &[Turn]) -> Vec<&'a Node> {
    let mut turns = path.iter();
    let step = |node: &&'a Node| match turns.next()? {
        Turn::Key(key) => node.get(key.as_str()),
        Turn::Item { index, .. } => node.as_list()?.get(*index),
    };
    std::iter::successors(root, step).take(path.len()).collect()
}

fn covers(outer: &Unknown, inner: &Unknown) -> bool {
    outer.and(inner).causes().len() == outer.causes().len()
}

/// Whether nothing of it would be printed but that it is unknown.
fn is_blank(node: &Node) -> bool {
    match &node.value {
        Value::String(text) => text.is_hole(),
        _ => node.own_unknown().is_some(),
    }
}

fn blank(node: &Node) -> Node {
    let value = match (node.as_map(), node.own_unknown()) {
        (Some(_), open) => Value::Map(Map { open, ..Map::new() }),
        (None, unknown) => unknown.map_or(Value::Null, Value::Unknown),
    };
    Node { value, ..Node::default() }
}

/// What stays open about a number or bool. If the old value has its type, nothing made a string of that.
fn type_doubt(difference: &Difference) -> Option<Because> {
    let after = difference.after.filter(|node| is_only_type_guessed(node) && node.as_text().is_none())?;
    let is_proved =
        difference.before.is_some_and(|old| discriminant(&old.value) == discriminant(&after.value));
    let state = "must match that of an unknown value, which no plan records, so it may become a string";
    let explanation = Explanation::new("its type", state).into();
    (!is_proved).then(|| Because {
        tie: Hop::new("it is unknown", after.mark.span()),
        way: Vec::new(),
        precedent: None,
        explanation,
    })
}
