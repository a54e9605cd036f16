//! Guesses which path was meant by a key that the chart does not have.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tfvalues_data::Node;
use tfvalues_source::{KeyPath, Segment, nearest};

use super::names::{Cursor, NameId, Names};
use super::{Slip, Suggestion};

const MAX_SUGGESTIONS: usize = 3;
const MAX_EDITS: usize = 3;
/// Keys that say nothing without their parent.
const GENERIC_KEYS: &[&str] = &[
    "create", "disabled", "enable", "enabled", "host", "key", "kind", "mode", "name", "path", "port", "size",
    "type", "url", "value", "version",
];

/// A key that the chart does not have.
pub(super) struct Stray<'a> {
    pub path: &'a KeyPath,
    pub key: &'a str,
    pub node: &'a Node,
    pub parent: &'a Cursor<'a>,
}

pub(super) struct Suggester<'a> {
    names: &'a Names,
    user: &'a Node,
    /// Each path that the chart has by name.
    paths: Vec<(KeyPath, NameId)>,
}

impl Stray<'_> {
    fn beside(&self, keys: &[Segment], slip: Slip) -> Suggestion {
        Suggestion { from: self.path.clone(), to: self.path.parent().unwrap_or_default().join(keys), slip }
    }

    fn renamed(&self, key: &str, slip: Slip) -> Suggestion {
        self.beside(&[Segment::Key(key.into())], slip)
    }

    pub fn misspelt(&self) -> Option<Suggestion> {
        nearest(self.key, self.parent.keys()).map(|key| self.renamed(key, Slip::Misspelt))
    }

    /// `a.b` as one key. Once it reaches a map of the user's own keys, the rest is one of those.
    pub fn dotted(&self) -> Option<Suggestion> {
        let written = self.key.parse::<KeyPath>().ok().filter(|path| path.0.len() > 1)?;
        let (mut cursor, mut meant) = (self.parent.clone(), Vec::new());
        for (position, segment) in written.0.iter().enumerate() {
            if segment.as_key().is_some_and(|key| !cursor.has(key)) {
                let rest: Option<Vec<_>> = written.0.iter().skip(position).map(Segment::as_key).collect();
                let is_open = position > 0 && (cursor.is_free_form() || cursor.is_passed_on);
                let rest = rest.filter(|_| is_open)?;
                let is_one_key = cursor.keys().next().is_none() && rest.iter().any(|key| key.contains('/'));
                if is_one_key {
                    meant.push(Segment::Key(rest.join(".").into()));
                } else {
                    meant.extend(KeyPath::of_keys(rest).0);
                }
                break;
            }
            cursor = cursor.step(segment);
            meant.push(segment.clone());
        }
        Some(self.beside(&meant, Slip::Dotted))
    }

    fn aliases(&self) -> impl Iterator<Item = Suggestion> {
        let is_alias =
            |key: &&str| self.parent.key(key).places().any(|name| name.chart.as_deref() == Some(self.key));
        self.parent.keys().filter(is_alias).map(|alias| self.renamed(alias, Slip::Alias))
    }

    /// A level inside a section that the chart does without: `database.host` for `database.external.host`.
    /// A switch is never hoisted, since it would then switch the whole section.
    fn hoisted(&self) -> Option<Suggestion> {
        let mut members = self.node.as_map()?.iter().filter(|_| self.path.0.len() > 1);
        let (key, _) =
            members.find(|(key, node)| node.as_bool().is_none() && self.parent.has(key.as_str()))?;
        Some(Suggestion { from: self.path.key(key.as_str()), ..self.renamed(key.as_str(), Slip::Moved) })
    }

    /// A sibling that says the same in more or fewer words: `replicaCount` for `replicas`.
    fn reworded(&self) -> Option<Suggestion> {
        let written = self.key.to_lowercase();
        let distance = |key: &str| {
            let key = key.to_lowercase();
            let (short, long) = if key.len() < written.len() { (&key, &written) } else { (&written, &key) };
            let stem = short.trim_end_matches('s');
            let edits = strsim::osa_distance(short, long);
            let is_part = stem.len() >= 3 && long.contains(stem) && stem.len() * 3 > long.len();
            let is_close = edits <= (long.len() / 4).min(MAX_EDITS) && short.get(..2) == long.get(..2);
            (is_part || is_close).then_some(edits)
        };
        let fitting = self.parent.keys().filter(|key| fit(&self.parent.key(key), self.node) >= 0);
        let (_, key) = fitting.filter_map(|key| Some((distance(key)?, key))).min()?;
        Some(self.renamed(key, Slip::Reworded))
    }
}

impl<'a> Suggester<'a> {
    pub fn new(names: &'a Names, user: &'a Node) -> Suggester<'a> {
        let (mut paths, mut pending) = (Vec::new(), vec![(KeyPath::root(), Names::ROOT)]);
        while let Some((path, place)) = pending.pop() {
            pending.extend(names[place].children.iter().map(|(key, member)| (path.key(key), *member)));
            paths.push((path, place));
        }
        Suggester { names, user, paths }
    }

    pub fn suggest(&self, stray: &Stray) -> Vec<Suggestion> {
        let (near, far): (Vec<_>, Vec<_>) = self.moves(stray.path, stray.node).into_iter().partition(is_near);
        let mut all: Vec<_> = stray.aliases().chain(stray.dotted()).chain(stray.misspelt()).collect();
        all.extend(
            near.into_iter()
                .chain(self.unwrapped(stray))
                .chain(stray.reworded())
                .chain(far.into_iter().filter(is_related))
                // Whoever gives a key there as well did not mistake its place.
                .filter(|suggestion| self.user.at(&suggestion.to).is_none()),
        );
        let mut seen = BTreeSet::new();
        all.retain(|suggestion| seen.insert(suggestion.to.clone()));
        all.truncate(MAX_SUGGESTIONS);
        all
    }

    /// The places where the chart has the key that `from` ends in, or has it as two: `image.tag` for `imageTag`.
    fn moves(&self, from: &KeyPath, node: &Node) -> Vec<Suggestion> {
        let key = from.last_key().unwrap_or_default();
        let ends_in_key = |path: &KeyPath| match path.0.as_slice() {
            [.., Segment::Key(last)] if **last == *key => true,
            [.., Segment::Key(first), Segment::Key(last)] => {
                first.len() + last.len() == key.len()
                    && [&**first, &**last].concat().eq_ignore_ascii_case(key)
            }
            _ => false,
        };
        let candidates = self
            .paths
            .iter()
            .filter(|(path, _)| ends_in_key(path) && path != from && keeps_meaning(from, path));
        let mut ranked: Vec<_> = candidates
            .filter_map(|(to, place)| {
                let fit =
                    fit(&to.0.iter().fold(self.names.root(), |cursor, segment| cursor.step(segment)), node);
                let rank = (Reverse(fit), distance(from, to), !self.names[*place].is_declared, to.0.len());
                (fit >= 0).then_some((rank, to))
            })
            .collect();
        ranked.sort();
        let suggest = |to: &KeyPath| {
            let slip =
                if self.chart_of(from) == self.chart_of(to) { Slip::Moved } else { Slip::SubchartLevel };
            Suggestion { from: from.clone(), to: to.clone(), slip }
        };
        ranked.into_iter().take(MAX_SUGGESTIONS).map(|(_, to)| suggest(to)).collect()
    }

    /// The key is one level too many, such as the chart's own name: its members belong elsewhere.
    fn unwrapped(&self, stray: &Stray) -> Vec<Suggestion> {
        let members = stray.node.as_map().into_iter().flat_map(|map| map.iter()).take(MAX_SUGGESTIONS);
        let best = members
            .filter_map(|(key, node)| self.moves(&stray.path.key(key.as_str()), node).into_iter().next());
        best.filter(is_near).chain(stray.hoisted()).collect()
    }

    /// The innermost chart whose values hold `path`.
    fn chart_of(&self, path: &KeyPath) -> NameId {
        let subchart = |at: &mut NameId, segment: &Segment| {
            *at = *self.names[*at].children.get(segment.as_key()?)?;
            self.names[*at].chart.is_some().then_some(*at)
        };
        path.0.iter().scan(Names::ROOT, subchart).last().unwrap_or(Names::ROOT)
    }
}

/// How many keys must be added or taken away to get from one path to the other.
fn distance(from: &KeyPath, to: &KeyPath) -> usize {
    let shared = from.0.iter().filter(|segment| to.0.contains(segment)).count();
    (from.0.len() + to.0.len()).saturating_sub(2 * shared)
}

fn is_near(suggestion: &Suggestion) -> bool {
    let Suggestion { from, to, .. } = suggestion;
    distance(from, to) <= 2 || from.last_key() != to.last_key()
}

/// A generic key moves only with its parent: `metrics.enabled` never meant `ingress.enabled`.
fn keeps_meaning(from: &KeyPath, to: &KeyPath) -> bool {
    let Some((key, parents)) = from.0.split_last() else { return false };
    let theirs = || to.0.iter().filter_map(Segment::as_key);
    let is_kept = |parent| theirs().any(|key| key == parent) || nearest(parent, theirs()).is_some();
    !key.as_key().is_some_and(|key| GENERIC_KEYS.contains(&key))
        || parents.last().and_then(Segment::as_key).is_some_and(is_kept)
}

/// Whether a distant path has more in common with the written one than its last key.
fn is_related(Suggestion { from, to, .. }: &Suggestion) -> bool {
    let parents = from.parent().unwrap_or_default();
    parents.is_root() || parents.0.iter().any(|segment| to.0.contains(segment))
}

/// 1 if the chart has most of the value's keys at that place, -1 if it could use none of it, else 0.
fn fit(place: &Cursor, node: &Node) -> i8 {
    let Some(map) = node.as_map().filter(|map| !map.entries.is_empty()) else {
        let is_scalar = !node.is_null() && node.as_map().is_none() && node.own_unknown().is_none();
        return -i8::from(is_scalar && !place.is_free_form() && !place.is_passed_on);
    };
    match map.entries.keys().filter(|key| place.has(key.as_str())).count() {
        0 if !place.is_free_form() && !place.is_passed_on => -1,
        known => i8::from(known * 2 > map.entries.len()),
    }
}
