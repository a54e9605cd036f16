//! Entries of `values` that are not the YAML of a map.

use std::ops::Range;

use tfvalues_data::{DecodeError, Node, Value};
use tfvalues_hcl::ExprKind;
use tfvalues_source::{Diagnostic, KeyPath, Mark, Rule, Severity, Span, rule, text};

use super::{ARGUMENT_TYPE, about};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::provider::{Entry, Major};
use crate::release::Release;
use crate::rules::{intent, suspects};
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&VALUES_NOT_YAML, &VALUES_NOT_MAP];

rule! {
    /// An entry of `values` is not valid YAML.
    ///
    /// A plan does not parse `values`, so this fails only at apply. Text that is interpolated into YAML is the
    /// usual cause. `yamlencode` of an object cannot go wrong in this way.
    VALUES_NOT_YAML = Error("values-not-yaml");

    /// An entry of `values` is YAML, but not a map.
    ///
    /// It is often the path of a file rather than its content, or text that went through `yamlencode` though it
    /// was YAML already.
    ///
    /// ```hcl
    /// values = [file("${path.module}/production.yaml")]
    /// ```
    VALUES_NOT_MAP = Error("values-not-map");
}

pub(super) fn find(release: &Release, findings: &mut Vec<Finding>) {
    let Some(values) = release.arguments.get("values") else { return };
    match &values.value {
        Value::List(items) => {
            findings.extend(items.iter().enumerate().filter_map(|(at, item)| of_item(release, at, item)))
        }
        Value::Unknown(_) => {}
        _ => findings.push(not_a_list(release, values)),
    }
    for entry in &release.values.entries {
        findings.extend(match &entry.decoded {
            Ok(document) => not_a_map(release, entry, &document.root),
            Err(error) => Some(not_yaml(release, entry, error)),
        });
    }
}

/// Where an entry is written: as an item of the argument, or wherever its value comes from.
fn entry_span(release: &Release, index: usize, mark: &Mark) -> Span {
    let written = release.block.body.attribute("values").and_then(|values| match &values.value.kind {
        ExprKind::Tuple(items) => Some(items.get(index)?.span),
        _ => None,
    });
    let places = [written.unwrap_or_default(), mark.origin.blame(), release.argument_span("values")];
    first_line(release.sources, places.into_iter().min_by_key(|span| span.blame_rank()).unwrap_or_default())
}

fn at_entry(release: &Release, index: usize, mark: &Mark, diagnostic: Diagnostic, label: &str) -> Finding {
    let diagnostic = diagnostic.at(entry_span(release, index, mark), label);
    about(blame::with_trace(release.sources, diagnostic, mark, Span::NONE), mark)
}

fn not_a_list(release: &Release, values: &Node) -> Finding {
    let help = if values.as_map().is_some() {
        "write `values = [yamlencode(…)]`"
    } else {
        "put it in brackets: `values = [ … ]`"
    };
    let diagnostic = Diagnostic::new(&ARGUMENT_TYPE, "`values` must be a list of strings")
        .at(
            first_line(release.sources, release.argument_span("values")),
            text!["this is ", values.describe()],
        )
        .help(help);
    about(diagnostic, &values.mark).safely(Remedy::WrapInList { argument: "values" })
}

fn of_item(release: &Release, index: usize, item: &Node) -> Option<Finding> {
    let (message, help) = match &item.value {
        Value::Null if release.major == Some(Major::V2) => {
            ("provider 2 refuses a null in `values`", "use \"\" instead, or `compact` the list")
        }
        Value::Map(_) => ("each entry of `values` must be a string", "wrap it in `yamlencode`"),
        Value::List(_) => ("each entry of `values` must be a string", "join the lists with `concat`"),
        _ => return None,
    };
    let diagnostic = Diagnostic::new(&ARGUMENT_TYPE, message).help(help);
    let finding = at_entry(release, index, &item.mark, diagnostic, &format!("this is {}", item.describe()));
    Some(if item.as_map().is_some() { finding.safely(Remedy::Encode { entry: index }) } else { finding })
}

fn not_a_map(release: &Release, entry: &Entry, root: &Node) -> Option<Finding> {
    if matches!(root.value, Value::Null | Value::Map(_) | Value::Unknown(_)) {
        return None;
    }
    let is_path = root.as_text().is_some_and(|text| {
        !text.as_str().contains('\n')
            && [".yaml", ".yml", ".json", ".tpl", ".tftpl"]
                .iter()
                .any(|ending| text.as_str().ends_with(ending))
    });
    let is_encoded_twice =
        root.as_text().and_then(intent::decoded).is_some_and(|inner| inner.as_map().is_some());
    let (label, help, remedy) = match (is_path, is_encoded_twice) {
        (true, _) => (
            "this is the file's path, not its content",
            "read it with `file(…)`",
            Some(Remedy::ReadFile { entry: entry.index }),
        ),
        (_, true) => (
            "this text was YAML already before it was encoded",
            "leave out the outer encoding",
            Some(Remedy::EncodeOnce { entry: entry.index }),
        ),
        _ if entry.text.has_holes() => return None,
        _ if tree::is_structure(root) => ("this is a list", "put it under a key", None),
        _ => ("this has no keys", "write it as `key: value`, with a space after the colon", None),
    };
    let diagnostic =
        Diagnostic::new(&VALUES_NOT_MAP, text!["this entry of `values` is ", root.describe(), ", not a map"]);
    let diagnostic = diagnostic.note(text!["Helm reads it as ", quote::value(root)]).help(help);
    let finding = at_entry(release, entry.index, &entry.text.mark(), diagnostic, label);
    Some(match remedy {
        Some(remedy) => finding.safely(remedy),
        None => finding,
    })
}

fn not_yaml(release: &Release, entry: &Entry, error: &DecodeError) -> Finding {
    let cap = if error.uncertain { Severity::Note } else { Severity::Error };
    let diagnostic = Diagnostic::new(
        &VALUES_NOT_YAML,
        text!["this entry of `values` is not valid YAML: ", &error.message],
    )
    .at_most(cap);
    let splices = suspects::splices(&entry.text);
    if let Some(slip) = suspects::misindented(release, entry, &splices).into_iter().next() {
        let told = slip.finding.diagnostic;
        let diagnostic =
            Diagnostic { label: told.label, related: told.related, help: told.help, ..diagnostic }
                .note(told.message);
        return Finding { diagnostic, ..slip.finding };
    }
    let mark = entry.text.mark_of(error.offset..error.offset + 1);
    let is_at_fault = |range: &Range<usize>| {
        let is_after_key = entry
            .text
            .as_str()
            .get(..range.start)
            .is_some_and(|lead| !lead.trim_end_matches(' ').ends_with('\n'));
        is_after_key && [error.offset, error.context_offset].iter().any(|at| range.contains(at))
    };
    let mut at_fault = splices.into_iter().filter(|(_, range)| is_at_fault(range));
    if let Some((splice, values)) =
        at_fault.find_map(|(splice, range)| Some((splice, suspects::with_quoted(release, entry, range)?)))
    {
        let diagnostic = diagnostic
            .at(splice, "this holds YAML's own punctuation")
            .help("interpolate it through `jsonencode`, whose output is YAML on one line");
        let diagnostic = blame::with_trace(release.sources, diagnostic, &mark, Span::NONE);
        return about(diagnostic, &mark).perhaps(Remedy::Quote { splice }).giving(&KeyPath::root(), values);
    }
    let (sources, place) = (release.sources, entry_span(release, entry.index, &mark));
    let diagnostic =
        diagnostic.at(first_line(sources, mark.origin.blame()).or(place), "the parser gives up here");
    let started = entry.text.mark_of(error.context_offset..error.context_offset + 1).origin.blame();
    let diagnostic = blame::with_trace(sources, diagnostic, &mark, Span::NONE);
    about(blame::also(sources, diagnostic, started, "while reading what starts here"), &mark)
}
