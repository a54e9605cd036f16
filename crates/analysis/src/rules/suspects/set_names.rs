//! Names of sets that lead somewhere other than was meant.

use tfvalues_data::{Node, Value};
use tfvalues_source::{Diagnostic, KeyPath, Rule, Segment, Text, rule, text};

use super::{Harm, Suspect};
use crate::finding::{Finding, Remedy};
use crate::provider::AppliedSet;
use crate::release::Release;
use crate::trial::Outcome;
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&SET_REPLACES_LIST, &SET_INDEX_GAP, &SET_NAME_QUOTES, &SET_NAME_DOT];

rule! {
    /// A `set` with an index replaces the chart's whole default list.
    ///
    /// `hosts[0].host` edits the lists that `values` gives, but the chart's defaults come in later. The other
    /// items, and this item's other fields, are gone unless they are given too. Nor does an index add to a
    /// list that `values` gives: it replaces the item that is there.
    SET_REPLACES_LIST = Warning("set-replaces-list");

    /// The indexes of some sets leave a gap, which Helm fills with null.
    ///
    /// Indexes start at 0, and do not continue the chart's default list.
    SET_INDEX_GAP = Warning("set-index-gap");

    /// Quotes in the name of a `set` become part of the key, and do not protect its dots.
    ///
    /// ```hcl
    /// name = "podAnnotations.example\\.com/team"
    /// ```
    SET_NAME_QUOTES = Warning("set-name-quotes");

    /// The name of a `set` starts or ends with a dot, and Helm drops it without a word.
    ///
    /// Templates say `.Values.image.tag`, and a `set` says `image.tag`.
    SET_NAME_DOT = Warning("set-name-dot");
}

pub(super) fn find(release: &Release, outcome: Option<&Outcome>, suspects: &mut Vec<Suspect>) {
    for applied in release.values.sets.iter().filter(|applied| !applied.is_refused()) {
        let Some(path) = &applied.path else { continue };
        let depth = path.0.iter().position(|segment| matches!(segment, Segment::Index(_)));
        let list = depth.map(|depth| KeyPath(path.0[..depth].to_vec()));
        // Several sets build one list, and the first of them stands for all.
        if let Some(list) = list.filter(|list| suspects.iter().all(|held| held.path != *list)) {
            let replaced = outcome.and_then(|outcome| replaced_list(release, applied, &list, outcome));
            suspects.extend(replaced.into_iter().chain(gap(release, applied, &list)));
        }
        suspects.extend(quoted(applied, path).or_else(|| empty_key(release, applied, path)));
        suspects.extend(replaced_item(release, applied, path));
    }
}

fn at_name(applied: &AppliedSet, diagnostic: Diagnostic, label: &str) -> Finding {
    let mark = applied.set.name.mark();
    Finding::new(diagnostic.at(mark.origin.blame().or(applied.set.span), label), &mark)
}

fn replaced_list(
    release: &Release,
    applied: &AppliedSet,
    list: &KeyPath,
    outcome: &Outcome,
) -> Option<Suspect> {
    let values = &release.values.tree;
    let mut entries = release.values.entries.iter().filter_map(|entry| entry.decoded.as_ref().ok());
    if entries.any(|document| document.root.at(list).is_some()) {
        return None;
    }
    let (given, default) = (values.at(list)?, outcome.default_at(list)?);
    let filled =
        |(index, item): (usize, &Node)| match default.as_list().and_then(|defaults| defaults.get(index)) {
            Some(default) if item.is_null() => default.clone(),
            // An item with a name of its own is another item, not an edit of the default one.
            Some(default) if item.get("name").is_none() => tree::merged(default, item),
            _ => item.clone(),
        };
    let meant =
        Node::new(Value::List(given.as_list()?.iter().enumerate().map(filled).collect()), given.mark.clone());
    if quote::same(&meant, given) {
        return None;
    }
    let diagnostic = Diagnostic::new(
        &SET_REPLACES_LIST,
        text!["this replaces the chart's whole default for ", quote::path(values, list)],
    )
    .note(text!["the default was ", quote::value(default)])
    .help("give the other fields too, or the whole list through `values`");
    let finding = at_name(applied, diagnostic, "the list starts empty here");
    Some(Suspect::new(finding.perhaps(Remedy::Value { path: list.clone(), meant }), list, Harm::Possible))
}

/// A set that was meant to add an item, and takes the place of one that `values` gave.
fn replaced_item(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let item = path.parent().filter(|item| item.last_key().is_none() && !item.is_root())?;
    let lost = applied.report.overridden.first().filter(|_| path.last_key() == Some("name"))?;
    let (values, name) = (&release.values.tree, &lost.loser);
    let is_from_set = release.values.sets.iter().any(|other| other.set.given.mark.span() == name.mark.span());
    if is_from_set || tree::is_empty(name) || quote::same(name, values.at(path)?) {
        return None;
    }
    let message = text!["this replaces ", quote::path(values, &item), ", which is ", quote::value(name)];
    let count = values.at(&item.parent()?)?.as_list()?.len();
    let diagnostic = Diagnostic::new(&SET_REPLACES_LIST, message)
        .related(name.mark.origin.blame(), "this is lost")
        .help(format!("to add an item, give it the index {count}"));
    let finding = at_name(applied, diagnostic, "`values` has an item at this index");
    Some(Suspect::new(finding.giving(path, name.clone()), path, Harm::Likely))
}

fn empty_key(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let name = &applied.set.name;
    path.0.iter().find(|segment| segment.as_key() == Some("") && release.values.tree.at(path).is_none())?;
    let meant = name.select(|name| name.trim_start_matches(".Values.").trim_matches('.'));
    let diagnostic =
        Diagnostic::new(&SET_NAME_DOT, text!["Helm drops `", name, "`, since a key in it is empty"])
            .help(text!["write `", &meant, "`"]);
    let remedy = Remedy::Respell { written: name.clone(), meant: meant.as_str().to_owned() };
    Some(Suspect::new(at_name(applied, diagnostic, "this sets nothing").perhaps(remedy), path, Harm::Certain))
}

fn gap(release: &Release, applied: &AppliedSet, list: &KeyPath) -> Option<Suspect> {
    let (values, given) = (&release.values.tree, release.values.tree.at(list)?);
    let items = given.as_list()?;
    let missing = items.iter().enumerate().position(|(index, item)| {
        let mut paths = release.values.sets.iter().filter_map(|other| other.path.as_ref());
        item.is_null() && paths.all(|path| *path != list.index(index))
    })?;
    let kept = Value::List(items.iter().filter(|item| !item.is_null()).cloned().collect());
    let diagnostic = Diagnostic::new(
        &SET_INDEX_GAP,
        text![quote::path(values, &list.index(missing)), " is not set, so it is null"],
    )
    .help("number the items from 0, with no gap");
    let finding = at_name(applied, diagnostic, "this leaves a gap");
    let meant = Node::new(kept, given.mark.clone());
    Some(Suspect::new(finding.giving(list, meant), list, Harm::Possible))
}

fn quoted(applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let keys = || path.0.iter().map(|segment| segment.as_key().unwrap_or_default());
    let first =
        keys().position(|key| key.starts_with(['"', '\''])).filter(|_| !applied.set.name.has_secret())?;
    let length = keys().skip(first).position(|key| key.len() > 1 && key.ends_with(['"', '\'']))? + 1;
    let key = keys().skip(first).take(length).collect::<Vec<_>>().join(".");
    let key = key.trim_matches(['"', '\'']);
    let to = KeyPath(path.0[..first].to_vec()).key(key).join(&path.0[first + length..]);
    let help: Text =
        format!("leave them out, and escape each dot of the key: `{}`", key.replace('.', "\\\\.")).into();
    let diagnostic =
        Diagnostic::new(&SET_NAME_QUOTES, "quotes in the name of a `set` are part of the key").help(help);
    let finding = at_name(applied, diagnostic, "these quotes protect nothing");
    Some(Suspect::new(finding.perhaps(Remedy::Move { from: path.clone(), to }), path, Harm::Possible))
}
