//! Values that a template prints in a way that nobody could mean.

use tfvalues_data::{Duplicate, Node, Value};
use tfvalues_helm::Manifest;
use tfvalues_source::{Change, Diagnostic, KeyPath, Piece, Rule, Severity, Text, rule, text};

use super::yaml_text::DUPLICATE_KEY;
use super::{Harm, Suspect};
use crate::blame::{self, values_path};
use crate::finding::{Finding, Remedy};
use crate::provider::string_of;
use crate::release::Release;
use crate::rules::intent;
use crate::rules::symptoms::name_of;
use crate::trial::Outcome;
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&GO_FORMATTED_VALUE, &ZERO_IGNORED];

rule! {
    /// A template takes a value for a string, and prints it in Go's own notation.
    ///
    /// A map arrives as `map[a:1]`, a list as `[a b]`, a null as `<nil>`, and a number that is given to
    /// `printf "%s"` as `%!s(float64=16)`. Pass a string:
    ///
    /// ```hcl
    /// config = { ORIGINS = join(",", var.origins), FLAGS = jsonencode(var.flags) }
    /// ```
    GO_FORMATTED_VALUE = Warning("go-formatted-value");

    /// A template's `default` takes your `0` or `false` for nothing, and prints its own value.
    ///
    /// `{{ .Values.replicas | default 1 }}` cannot give 0. A string is not empty to `default`, so `"0"` or
    /// `"false"` gets through, and is printed the same.
    ZERO_IGNORED = Warning("zero-ignored");
}

pub(super) fn find(release: &Release, outcome: &Outcome, suspects: &mut Vec<Suspect>) {
    for manifest in outcome.rendering.manifests.iter().filter(|manifest| !manifest.is_test()) {
        suspects.extend(manifest.duplicates.iter().filter_map(|found| overwritten(release, manifest, found)));
        for piece in manifest.text.pieces().filter(|piece| piece.span().is_supplied()) {
            let found = ignored_zero(release, outcome, manifest, &piece);
            suspects.extend(found.or_else(|| go_formatted(release, outcome, manifest, &piece)));
        }
    }
}

fn ignored_zero(release: &Release, outcome: &Outcome, manifest: &Manifest, piece: &Piece) -> Option<Suspect> {
    let mark = &piece.mark();
    let (_, fallback) = mark.origin.changes().find(|(change, _)| matches!(change, Change::Defaulted))?;
    let (values, path) = (&release.values.tree, values_path(mark).filter(|_| !mark.guess)?);
    // Where it is the chart's own default, it is that chart's way to say "not set".
    let node =
        values.at(&path).filter(|node| outcome.default_at(&path).is_none_or(|it| !quote::same(it, node)))?;
    let meant = Node::string(string_of(node)?);
    let printed = quote::brief(&manifest.text.slice(piece.range.clone()));
    let message = text![quote::path(values, &path), " is ", quote::value(node), ", but arrives as ", printed];
    let diagnostic =
        Diagnostic::new(&ZERO_IGNORED, message).help(text!["pass the string ", quote::value(&meant)]);
    let diagnostic = release.at_value(diagnostic, &path, "to the chart's `default`, this is empty");
    let diagnostic = blame::also(release.sources, diagnostic, fallback, "so it takes this");
    let finding = Finding::new(diagnostic, &node.mark).perhaps(Remedy::Value { path: path.clone(), meant });
    Some(Suspect::new(finding, &path, Harm::Certain))
}

fn go_formatted(release: &Release, outcome: &Outcome, manifest: &Manifest, piece: &Piece) -> Option<Suspect> {
    if !piece.text.starts_with(['[', 'm', '<', '%']) {
        return None;
    }
    let (offset, mark) = (piece.range.start, &piece.mark());
    let (values, path) = (&release.values.tree, values_path(mark).filter(|_| !mark.guess)?);
    let (node, (before, printed)) = (values.at(&path)?, manifest.text.as_str().split_at_checked(offset)?);
    let (closer, help) = match &node.value {
        Value::Map(map) if !map.entries.is_empty() && printed.starts_with("map[") => {
            (']', "pass a string, such as its `jsonencode`")
        }
        Value::List(items) if is_go_list(items, before, printed) && path.last_key().is_none() => {
            (']', "join the lists with `concat` or `flatten`")
        }
        Value::List(items) if is_go_list(items, before, printed) => {
            (']', "pass a string, such as its `join`")
        }
        Value::Null if printed.starts_with("<nil>") => ('>', "leave it out when there is no value for it"),
        Value::Null if printed.starts_with("%!") => (')', "leave it out when there is no value for it"),
        Value::Number(_) | Value::Bool(_) if printed.starts_with("%!s(") => (')', "pass it as a string"),
        _ => return None,
    };
    let line = printed.lines().next()?;
    let shown = quote::brief(&manifest.text.slice(offset..offset + line.rfind(closer)? + 1));
    let message = text![quote::path(values, &path), " is printed as `", shown, "`"];
    // Where the chart's own default has this shape, it may be read back in that notation.
    let is_usual = tree::is_structure(node)
        && outcome.default_at(&path).is_some_and(|default| default.describe() == node.describe());
    let cap = if is_usual { Severity::Note } else { Severity::Warning };
    let diagnostic = Diagnostic::new(&GO_FORMATTED_VALUE, message).help(help).at_most(cap);
    let diagnostic = release.at_value(diagnostic, &path, text!["this is ", node.describe()]);
    let diagnostic =
        blame::also(release.sources, diagnostic, blame::printed_at(mark), "printed as a string here");
    Some(Suspect::new(
        Finding::new(diagnostic, &node.mark).perhaps(reshaped(values, &path)),
        &path,
        Harm::Certain,
    ))
}

/// A list in a list was meant to join it, and anything else to be a string.
fn reshaped(values: &Node, path: &KeyPath) -> Option<Remedy> {
    let parent = path.parent()?;
    Some(match intent::flattened(values.at(&parent)?) {
        Some(meant) => Remedy::Value { path: parent, meant },
        None => Remedy::Value { path: path.clone(), meant: intent::as_string(values.at(path)?)? },
    })
}

/// Whether a list is printed as `[a b]`. Outside quotes, YAML reads `[a]` as the same list again.
fn is_go_list(items: &[Node], before: &str, printed: &str) -> bool {
    let spelt = |item: &Node| match &item.value {
        Value::Map(_) => Some("map[".to_owned()),
        _ => Some(string_of(item)?.known()?.to_owned()),
    };
    let Some(first) = items.first().and_then(spelt) else { return false };
    let Some(rest) = printed.strip_prefix('[').and_then(|inside| inside.strip_prefix(&first)) else {
        return false;
    };
    match items {
        [only, ..] if only.as_map().is_some() => true,
        [only] => only.as_text().is_some() && rest.starts_with(']') && before.ends_with(['"', '\'']),
        // A list of pieces of YAML or JSON with their own commas is a known way to fill such a template.
        _ => rest.starts_with(' ') && !first.ends_with(','),
    }
}

/// A key of the user's that the template writes again after it.
fn overwritten(release: &Release, manifest: &Manifest, duplicate: &Duplicate) -> Option<Suspect> {
    let (lost, winner) = (&duplicate.lost, manifest.node().at(&duplicate.path)?);
    let is_own_key = |key: &Text| key.mark().span().is_supplied() && !key.mark().guess;
    let path: KeyPath = values_path(&lost.mark).filter(|_| is_own_key(&duplicate.earlier))?;
    if !lost.is_certain() || !winner.is_certain() || duplicate.later.mark().guess || quote::same(lost, winner)
    {
        return None;
    }
    let name = quote::path(&release.values.tree, &path);
    let diagnostic =
        Diagnostic::new(&DUPLICATE_KEY, text![name, " is lost, since the chart writes that key too"])
            .note(format!("in {} {}", name_of(manifest.node()), duplicate.path))
            .help("use the value that the chart has for this key, if there is one");
    let diagnostic = release.at_key(diagnostic, &path, "this is replaced");
    let diagnostic =
        blame::also(release.sources, diagnostic, duplicate.later.mark().origin.blame(), "by this");
    Some(Suspect::new(Finding::new(diagnostic, &lost.mark), &path, Harm::Certain))
}
