//! Sets that Terraform, the provider or Helm's parser refuses.

use tfvalues_data::{Node, Value};
use tfvalues_helm::strvals::{self, ErrorKind};
use tfvalues_source::{Diagnostic, KeyPath, Rule, Severity, Text, nearest, rule, text};
use tfvalues_terraform::Form;

use super::{ARGUMENT_TYPE, about};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::provider::{AppliedSet, Major, SetKind};
use crate::release::Release;
use crate::rules::diagnosis::Diagnosis;
use crate::rules::intent::{self, SET_STRUCTURE, SET_VALUE_SPLIT};
use crate::tree;

pub(super) static RULES: &[&Rule] = &[&SET_SYNTAX, &SET_IGNORED];

rule! {
    /// Helm's parser refuses a `set`.
    ///
    /// The provider joins name and value as `name=value` and parses that like `helm --set`. An index must be a
    /// whole number, a name cannot lead through a value that is no map, and a value that starts with `{` is a
    /// list. Provider 3.1 crashes on some of these.
    SET_SYNTAX = Error("set-syntax");

    /// `set_wo` has no effect without `set_wo_revision`.
    ///
    /// The provider sends write-only values only when the revision is given and has risen.
    SET_IGNORED = Warning("set-ignored");
}

pub(super) fn find(release: &Release, diagnosis: Option<&Diagnosis>, findings: &mut Vec<Finding>) {
    for kind in SetKind::ALL {
        findings
            .extend(release.arguments.get(kind.argument()).and_then(|sets| misshapen(release, kind, sets)));
    }
    for applied in &release.values.sets {
        if let Some(finding) = stray_member(release, applied) {
            findings.push(finding);
            continue;
        }
        let refused =
            || applied.report.error.as_ref().map(|error| of_error(release, applied, error, diagnosis));
        findings.extend(mistyped(release, applied).or_else(refused).or_else(|| of_literal(release, applied)));
    }
    let arguments = &release.arguments;
    let is_ignored = arguments.may_have("set_wo") && arguments.get("set_wo_revision").is_none();
    if is_ignored && !arguments.is_template && release.major != Some(Major::V2) {
        let diagnostic = Diagnostic::new(&SET_IGNORED, "`set_wo` is ignored without `set_wo_revision`")
            .at(arguments.name_span("set_wo"), "these values never reach Helm")
            .help("add `set_wo_revision = 1`, and raise it whenever they change");
        findings.push(Finding::of_source(diagnostic).perhaps(Remedy::AddRevision));
    }
}

/// The argument is no list of objects with a name and a value.
fn misshapen(release: &Release, kind: SetKind, sets: &Node) -> Option<Finding> {
    let name = kind.argument();
    let refuse = |node: &Node, message: String| {
        let span = first_line(release.sources, node.mark.origin.blame()).or(release.argument_span(name));
        about(Diagnostic::new(&ARGUMENT_TYPE, message).at(span, ""), &node.mark)
    };
    if sets.own_unknown().is_some() {
        return None;
    }
    let Some(items) = sets.as_list() else {
        let finding = refuse(sets, format!("`{name}` must be a list of objects, not {}", sets.describe()));
        return Some(finding.safely(Remedy::WrapInList { argument: name }));
    };
    let item = items.iter().find(|item| {
        item.own_unknown().is_none() && !item.is_null() && item.get("name").is_none_or(Node::is_null)
    })?;
    Some(refuse(item, format!("each entry of `{name}` needs a `name`")))
}

/// Provider 2 refuses a member that a set does not have. Provider 3 takes an object, whose conversion drops it.
fn stray_member(release: &Release, applied: &AppliedSet) -> Option<Finding> {
    let (set, argument) = (&applied.set, applied.set.kind.argument());
    let members = if set.kind == SetKind::List { &["name", "value"][..] } else { &["name", "value", "type"] };
    let item = release.arguments.get(argument)?.as_list()?.get(set.position)?;
    let (stray, _) = item.as_map()?.iter().find(|(key, _)| !members.contains(&key.as_str()))?;
    let meant = nearest(stray.as_str(), members.iter().copied());
    let is_block = release.forms.contains(&(argument, Form::Blocks));
    let diagnostic = Diagnostic::new(&ARGUMENT_TYPE, text!["`", argument, "` has no `", stray, "`"])
        .at(stray.mark().origin.blame(), if is_block { "" } else { "this is dropped" })
        .help(meant.map_or("remove it".to_owned(), |meant| format!("write `{meant}`")))
        .at_most(if is_block { Severity::Error } else { Severity::Warning });
    let remedy = meant.map(|meant| Remedy::Respell { written: stray.clone(), meant: meant.to_owned() });
    (is_block || meant.is_some()).then(|| about(diagnostic, &stray.mark()).perhaps(remedy))
}

fn mistyped(release: &Release, applied: &AppliedSet) -> Option<Finding> {
    let (set, name) = (&applied.set, applied.set.kind.argument());
    let (given, is_v2) = (&set.given, release.major == Some(Major::V2));
    let refuse =
        |diagnostic, label: Text| about(intent::at_set(release, set, diagnostic, label), &given.mark);
    let wrong = |message: String| {
        refuse(Diagnostic::new(&ARGUMENT_TYPE, message), text!["this is ", given.describe()])
    };
    let takes_literal = !is_v2 && set.kind != SetKind::WriteOnly;
    if set.typing.known().is_some_and(|typing| {
        !(matches!(typing, "" | "auto" | "string") || takes_literal && set.is_literal())
    }) {
        let choices =
            if takes_literal { "\"auto\", \"string\" or \"literal\"" } else { "\"auto\" or \"string\"" };
        let diagnostic = Diagnostic::new(&ARGUMENT_TYPE, format!("the `type` of `{name}` must be {choices}"));
        return Some(about(diagnostic.at(set.typing.mark().origin.blame(), ""), &set.typing.mark()));
    }
    Some(match (set.kind, &given.value) {
        (_, Value::Unknown(_)) => return None,
        (SetKind::List, Value::List(items)) => {
            let item = items.iter().find(|item| tree::is_structure(item) || (is_v2 && item.is_null()))?;
            refuse(
                Diagnostic::new(&ARGUMENT_TYPE, "each item of a `set_list` must be a string"),
                text!["this holds ", item.describe()],
            )
        }
        (SetKind::List, _) => wrong("the `value` of a `set_list` must be a list of strings".into()),
        (_, Value::List(_) | Value::Map(_)) => {
            let diagnostic = Diagnostic::new(
                &SET_STRUCTURE,
                format!("`{name}` takes a single value, not {}", given.describe()),
            );
            let path = applied.path.clone()?;
            let finding = refuse(
                diagnostic.help(intent::move_to_values(set, &path)),
                "Terraform cannot make this a string".into(),
            );
            finding.safely(Remedy::Value { path, meant: given.clone() })
        }
        (_, Value::Null) if is_v2 || set.kind.is_secret() => {
            let mut finding = wrong(format!("the `value` of `{name}` must not be null"));
            finding.diagnostic.help = Some(
                "leave the entry out when there is no value, or write \"null\" to delete the default".into(),
            );
            finding
        }
        _ => return None,
    })
}

fn of_error(
    release: &Release,
    applied: &AppliedSet,
    error: &strvals::Error,
    diagnosis: Option<&Diagnosis>,
) -> Finding {
    let (set, line) = (&applied.set, applied.line());
    let cap = if error.uncertain { Severity::Warning } else { Severity::Error };
    let outcome = if error.panics { "the provider crashes with: " } else { "the apply fails with: " };
    let said =
        text![outcome, error.message.with_secret(error.message.has_secret() || applied.value.has_secret())];
    let of_rule = |rule, message: Text| Diagnostic::new(rule, message).note(&said).at_most(cap);
    let Some(path) = applied.path.clone().filter(|_| {
        error.range.end > applied.value_start() && !matches!(error.kind, ErrorKind::Conflict { .. })
    }) else {
        let mut diagnostic = of_rule(&SET_SYNTAX, text!["Helm cannot set `", &set.name, "`"])
            .at(set.name.mark().origin.blame().or(set.span), "");
        if let ErrorKind::Conflict { needed, found, held } = &error.kind {
            diagnostic.label.message = format!("this needs {needed} on its way").into();
            diagnostic = blame::also(
                release.sources,
                diagnostic,
                held.origin.blame(),
                format!("but there is {found} already"),
            );
        }
        return about(diagnostic, &line.mark());
    };
    let structure =
        intent::structure_in_set(applied).filter(|structure| suits(release, diagnosis, &path, structure));
    let (uncut, help) = intent::uncut(applied, diagnosis.and_then(|it| it.baseline.default_at(&path)));
    let (diagnostic, label) = match (&structure, &error.kind) {
        (Some(structure), _) => (
            of_rule(&SET_STRUCTURE, text!["`", set.kind.argument(), "` cannot carry ", structure.describe()])
                .help(intent::move_to_values(set, &path)),
            "Helm reads the braces and commas in this as its own syntax",
        ),
        (None, ErrorKind::NoValue { .. }) if !applied.value.as_str().starts_with('{') => (
            of_rule(&SET_VALUE_SPLIT, text!["Helm cuts the value of `", &set.name, "` at a comma"])
                .help(help),
            "what follows the comma is read as another key",
        ),
        (None, _) => (
            of_rule(&SET_SYNTAX, text!["Helm cannot parse the value of `", &set.name, "`"])
                .help("escape the `{` and each comma with a backslash"),
            "a value that starts with `{` is read as a list",
        ),
    };
    let is_structure = structure.is_some();
    let meant = structure.unwrap_or(uncut);
    let (finding, remedy) = (
        about(intent::at_set(release, set, diagnostic, label), &set.given.mark),
        Remedy::Value { path, meant },
    );
    if is_structure { finding.safely(remedy) } else { finding.perhaps(remedy) }
}

/// JSON in a `set` may be meant as a structure, or as a string such as an annotation. The chart tells which.
fn suits(release: &Release, diagnosis: Option<&Diagnosis>, path: &KeyPath, structure: &Node) -> bool {
    let Some(Diagnosis { bench, baseline, .. }) = diagnosis else { return true };
    if let Some(default) = baseline.default_at(path) {
        return tree::is_structure(default);
    }
    let outcome = bench.what_if(|| Some(tree::with(&release.values.tree, path, structure.clone())));
    outcome.is_none_or(|outcome| outcome.new_refusals(baseline).next().is_none())
}

fn of_literal(release: &Release, applied: &AppliedSet) -> Option<Finding> {
    let (set, error) = (&applied.set, applied.literal_error.as_ref()?);
    let diagnostic = Diagnostic::new(
        &SET_SYNTAX,
        text!["the provider reads a \"literal\" value as YAML: ", &error.message],
    )
    .help("pass it through `values`")
    .at_most(if error.uncertain { Severity::Note } else { Severity::Error });
    Some(about(intent::at_set(release, set, diagnostic, "this is not valid after `name: `"), &set.given.mark))
}
