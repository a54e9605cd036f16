//! Nulls and empty values, which mean one thing to Terraform and another to Helm.

use std::path::Path;

use tfvalues_data::{Node, Value};
use tfvalues_source::{Change, Diagnostic, FileKind, KeyPath, Rule, Segment, Severity, StepKind, rule, text};

use super::{Harm, Suspect};
use crate::finding::{Finding, Remedy};
use crate::release::Release;
use crate::trial::Outcome;
use crate::{blame, quote, tree};

pub(super) static RULES: &[&Rule] =
    &[&NULL_DELETES_DEFAULT, &NULL_LIST_ITEM, &EMPTY_MAP_IGNORED, &EMPTY_REPLACES_DEFAULT];

rule! {
    /// A null that stands for "not set" deletes the chart's default, or an earlier entry's value.
    ///
    /// To Terraform null means "leave it as it is". To Helm it means "remove this key". Such nulls come from an
    /// `optional()` attribute that was left out, a variable's default, a conditional, or a YAML key with
    /// nothing after it. A `null` that is written right at its key is taken to be meant. Leave the key out:
    ///
    /// ```hcl
    /// resources = { for key, value in var.resources : key => value if value != null }
    /// ```
    NULL_DELETES_DEFAULT = Warning("null-deletes-default");

    /// A null in a list stays an item of it.
    ///
    /// `var.debug ? "--debug" : null` gives the container an empty argument, rather than none. Leave the item
    /// out:
    ///
    /// ```hcl
    /// extraArgs = concat(["--serve"], var.debug ? ["--debug"] : [])
    /// ```
    NULL_LIST_ITEM = Warning("null-list-item");

    /// An empty map does not clear the chart's default.
    ///
    /// Helm merges your map into the chart's, so `{}` changes nothing. It is reported where `{}` is written
    /// right at its key. Write `null` to delete the default, or leave the key out to keep it.
    ///
    /// ```hcl
    /// values = [yamlencode({ podSecurityContext = null })]
    /// ```
    EMPTY_MAP_IGNORED = Warning("empty-map-ignored");

    /// A variable is left at its default of `""`, which replaces the chart's default or an earlier entry's value.
    ///
    /// To Helm an empty string is a value like any other. Pass the key only when the variable is set:
    ///
    /// ```hcl
    /// image = var.repository == "" ? {} : { repository = var.repository }
    /// ```
    EMPTY_REPLACES_DEFAULT = Warning("empty-replaces-default");
}

const LEAVE_OUT: &str = "leave the key out when there is no value for it";

pub(super) fn find(release: &Release, outcome: &Outcome, suspects: &mut Vec<Suspect>) {
    release.values.tree.walk(&mut |path, node| {
        // A list replaces the default one whole, so nothing in it meets a default.
        let default =
            || outcome.default_at(path).filter(|_| path.0.iter().all(|part| part.as_key().is_some()));
        let earlier = || replaced_value(release, path, node);
        let found = match &node.value {
            Value::Null if matches!(path.0.last(), Some(Segment::Index(_))) => null_item(release, path, node),
            Value::Null => {
                earlier().or_else(|| default().map(|default| deletion(release, path, node, default)))
            }
            Value::Map(map) if map.entries.is_empty() => {
                default().and_then(|default| empty_map(release, path, node, default))
            }
            Value::String(text) if text.is_empty() => earlier()
                .or_else(|| default().and_then(|default| unset_variable(release, path, node, default))),
            _ => None,
        };
        suspects.extend(found.map(|finding| Suspect::new(finding, path, Harm::Possible)));
    });
}

fn deletion(release: &Release, path: &KeyPath, null: &Node, default: &Node) -> Finding {
    let label = if is_left_out(null) {
        "an optional attribute is left out here, so it is null"
    } else {
        "this is null"
    };
    let is_meant = release.set_at(path).is_some()
        || written_at_key(release, path, null)
            .is_some_and(|word| word == "~" || word.eq_ignore_ascii_case("null"));
    let message = text!["a null deletes the chart's default for ", quote::path(&release.values.tree, path)];
    let diagnostic = Diagnostic::new(&NULL_DELETES_DEFAULT, message)
        .note(text!["the default was ", quote::value(default)])
        .help(LEAVE_OUT)
        .at_most(if is_meant { Severity::Note } else { Severity::Warning });
    // What an interpolation left empty has no trace, so it counts as something missing.
    let rests_on = Some(null.mark.clone()).filter(|mark| !mark.span().range().is_empty());
    Finding::resting_on(release.at_value(diagnostic, path, label), rests_on)
        .perhaps(Remedy::Remove(path.clone()))
}

fn null_item(release: &Release, path: &KeyPath, null: &Node) -> Option<Finding> {
    let message = text![quote::path(&release.values.tree, path), " is null, and stays in the list"];
    let diagnostic = Diagnostic::new(&NULL_LIST_ITEM, message).help("leave the item out, as `compact` does");
    let finding = Finding::new(release.at_value(diagnostic, path, "this is null"), &null.mark);
    // The nulls that sets leave have rules of their own.
    release.set_at(&path.parent()?).is_none().then(|| finding.perhaps(Remedy::Remove(path.clone())))
}

fn empty_map(release: &Release, path: &KeyPath, node: &Node, default: &Node) -> Option<Finding> {
    let is_own = node.mark.span().file.kind() == Some(FileKind::Config);
    let written = written_at_key(release, path, node).filter(|_| is_own && !tree::is_empty(default))?;
    default.as_map().filter(|_| written.starts_with('{') && written[1..].trim_start().starts_with('}'))?;
    let message =
        text!["`{}` does not clear the chart's default for ", quote::path(&release.values.tree, path)];
    let diagnostic = Diagnostic::new(&EMPTY_MAP_IGNORED, message)
        .help("write `null` to delete the default, or leave the key out to keep it");
    let diagnostic =
        release.at_value(diagnostic, path, "this is merged into the default, and changes nothing");
    let remedy = Remedy::Value { path: path.clone(), meant: Node::new(Value::Null, node.mark.clone()) };
    Some(Finding::new(diagnostic, &node.mark).perhaps(remedy))
}

/// Whether a value is the default in a variable's declaration. One that is given for a variable lies in a tfvars
/// file, or is passed to a module first.
fn is_variables_default(release: &Release, node: &Node) -> bool {
    let (origin, steps) = (&node.mark.origin, node.mark.origin.steps());
    let is_variable = steps
        .first()
        .is_some_and(|step| matches!(&step.kind, StepKind::Named(name) if name.starts_with("var.")));
    let file = release.sources.get(origin.span.file).filter(|file| file.id.kind() == Some(FileKind::Config));
    let is_declaration =
        |path: &Path| path.extension().is_some_and(|ending| ending == "tf" || ending == "tofu");
    is_variable && file.is_some_and(|file| is_declaration(&file.path))
}

/// An unset variable over a value that an earlier entry gave.
fn replaced_value(release: &Release, path: &KeyPath, node: &Node) -> Option<Finding> {
    let is_unset = is_variables_default(release, node) || is_left_out(node);
    let lost =
        &release.values.overridden.iter().rfind(|overridden| is_unset && overridden.path == *path)?.loser;
    let (rule, what) = if node.is_null() {
        (&NULL_DELETES_DEFAULT, "a null")
    } else {
        (&EMPTY_REPLACES_DEFAULT, "an empty string")
    };
    let message = text![what, " replaces the earlier value of ", quote::path(&release.values.tree, path)];
    let diagnostic =
        release.at_value(Diagnostic::new(rule, message).help(LEAVE_OUT), path, "this stands for \"not set\"");
    let diagnostic = blame::also(release.sources, diagnostic, lost.mark.origin.blame(), "this is lost");
    (!tree::is_empty(lost)).then(|| Finding::new(diagnostic, &node.mark).giving(path, lost.clone()))
}

fn is_left_out(node: &Node) -> bool {
    node.mark.origin.changes().any(|(change, _)| matches!(change, Change::OptionalLeftOut))
}

fn unset_variable(release: &Release, path: &KeyPath, node: &Node, default: &Node) -> Option<Finding> {
    if !is_variables_default(release, node) || tree::is_empty(default) {
        return None;
    }
    let message =
        text!["an empty string replaces the chart's default for ", quote::path(&release.values.tree, path)];
    let diagnostic = Diagnostic::new(&EMPTY_REPLACES_DEFAULT, message)
        .note(text!["the default was ", quote::value(default)])
        .help(LEAVE_OUT);
    let finding = Finding::new(release.at_value(diagnostic, path, "the variable is left empty"), &node.mark);
    // It may have a value another day, so its key must stay, and there is no fix.
    Some(finding.giving(path, default.clone()))
}

/// The text of a value that is written right at its key, or else whatever lies between the two.
fn written_at_key(release: &Release, path: &KeyPath, node: &Node) -> Option<String> {
    let (key, value) = (release.values.tree.key_at(path)?.mark().span(), node.mark.span());
    let file = release.sources.get(key.file).filter(|_| key.file == value.file)?;
    let written = file.text.get(key.end as usize..value.end as usize)?;
    Some(written.trim_start_matches(['"', '\'', '=', ':', ' ', '\t']).to_owned())
}
