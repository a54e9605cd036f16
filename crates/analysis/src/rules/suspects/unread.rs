//! Keys that the chart never reads.

use tfvalues_data::Node;
use tfvalues_helm::{Slip, Standing, Suggestion, UnreadKey, unread_keys};
use tfvalues_source::{
    Diagnostic, FileKind, Reason, Rule, Severity, Step, StepKind, Text, Unknown, rule, text,
};

use super::{Harm, Suspect};
use crate::finding::{Finding, Remedy};
use crate::lines::indent_of;
use crate::provider::AppliedSet;
use crate::release::Release;
use crate::trial::{Bench, Outcome};
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&UNREAD_KEY];

rule! {
    /// The chart never reads this key, so its value has no effect.
    ///
    /// The key is misspelt, has moved in this version of the chart, has dots that were meant to nest, or
    /// belongs under a subchart's name or alias. Helm accepts any key unless the chart's schema forbids it.
    ///
    /// It is a warning when no template read the key, the chart's defaults, schema and templates do not name
    /// it in any branch, and no map above it could be passed on whole. In doubt it is a note, and so is a real
    /// key under a feature that is switched off, or a time or a hash that is there to force an upgrade.
    pub(crate) UNREAD_KEY = Warning("unread-key");
}

pub(super) fn find(release: &Release, bench: &Bench, outcome: &Outcome, suspects: &mut Vec<Suspect>) {
    let unread = unread_keys(bench.chart, &release.values.tree, &outcome.rendering);
    // A template that failed may not have come as far as a key.
    let is_whole = outcome.rendering.errors.is_empty();
    let worth_telling = |key: &&UnreadKey| is_whole || key.standing != Standing::Known;
    suspects.extend(unread.iter().filter(worth_telling).filter_map(|key| of_key(release, bench, key)));
}

fn of_key(release: &Release, bench: &Bench, unread: &UnreadKey) -> Option<Suspect> {
    let (values, path) = (&release.values.tree, &unread.path);
    let (key, node) = (values.key_at(path)?, values.at(path)?);
    let (name, chart) =
        (quote::path(values, path), format!("{} {}", bench.chart.name(), bench.chart.version()));
    let (message, label) = match unread.standing {
        Standing::Known => (text![name, " has no effect with these values"], "no template reads this now"),
        Standing::Doubtful => (text!["the chart does not seem to read ", name], "no template names this key"),
        Standing::Unknown => (text!["the chart never reads ", name], "this has no effect"),
    };
    let is_editable = key.mark().origin.blame().file.kind() != Some(FileKind::Installed);
    let is_lost =
        unread.standing == Standing::Unknown && !tree::is_empty(node) && !holds_anchor(release, key);
    let is_on_purpose = unread.suggestions.is_empty() && forces_upgrades(node);
    let cap = if is_lost && is_editable && !is_on_purpose { Severity::Warning } else { Severity::Note };
    let mut diagnostic = release.at_key(Diagnostic::new(&UNREAD_KEY, message).at_most(cap), path, label);
    let suggestion = unread.suggestions.first().filter(|_| !key.has_secret());
    diagnostic = match suggestion {
        Some(suggestion) => diagnostic.help(advice(suggestion, release.set_at(path))),
        None if unread.standing == Standing::Unknown => diagnostic.note(format!("{chart} has no such key")),
        None => diagnostic,
    };
    let remedy = suggestion.map(|found| Remedy::Move { from: found.from.clone(), to: found.to.clone() });
    Some(Suspect::new(Finding::new(diagnostic, &node.mark).perhaps(remedy), path, Harm::Certain))
}

/// A time or a hash is often given only so that Terraform sees a change.
fn forces_upgrades(node: &Node) -> bool {
    let is_hash = |step: &&Step| matches!(step.kind, StepKind::Function(name) if name.contains("sha") || name.ends_with("md5"));
    let is_impure = |unknown: Unknown| unknown.causes().iter().any(|cause| cause.reason == Reason::Impure);
    node.as_map().is_none()
        && (node.mark.origin.steps().iter().any(is_hash) || node.all_unknowns().is_some_and(is_impure))
}

/// Whether the key is there to hold a YAML anchor, which is read where it is referred to.
fn holds_anchor(release: &Release, key: &Text) -> bool {
    let span = key.mark().span();
    let Some(file) = release.sources.get(span.file) else { return false };
    let (before, after) = file.text.split_at_checked(span.end as usize).unwrap_or_default();
    let own_indent = before.lines().next_back().map_or(0, indent_of);
    let mut lines = after.lines();
    let own_line = lines.next();
    let below = lines.take_while(|line| line.trim().is_empty() || indent_of(line) > own_indent);
    own_line.into_iter().chain(below).any(|line| line.contains(": &") || line.contains("- &"))
}

fn advice(suggestion: &Suggestion, set: Option<&AppliedSet>) -> String {
    let to = &suggestion.to;
    match suggestion.slip {
        Slip::Misspelt | Slip::Reworded => format!("write `{}`", to.last_key().unwrap_or_default()),
        Slip::Dotted if set.is_some_and(|applied| applied.set.is_literal()) => {
            format!("with the type \"literal\" the name is one key; use the type \"string\" to reach `{to}`")
        }
        Slip::Dotted if set.is_some() => format!("escape only the dots inside a key, to reach `{to}`"),
        Slip::Dotted => format!("a dot in a key does not nest; write it as the maps `{to}`"),
        Slip::Alias => format!("the subchart goes by its alias: `{to}`"),
        Slip::SubchartLevel => format!("a subchart sees only what is under its name: `{to}`"),
        Slip::Moved => format!("the chart has it at `{to}`"),
    }
}
