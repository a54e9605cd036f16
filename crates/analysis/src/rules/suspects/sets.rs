//! Values that Helm's `--set` parser accepts, and changes.

use tfvalues_data::{Node, Value};
use tfvalues_source::{Diagnostic, KeyPath, Rule, Severity, Text, rule, text};

use super::{Harm, Suspect};
use crate::finding::{Finding, Remedy};
use crate::provider::{AppliedSet, Major, SetKind};
use crate::release::Release;
use crate::rules::intent::{self, SET_STRUCTURE, SET_VALUE_SPLIT};
use crate::trial::Outcome;
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&SET_BACKSLASH, &SET_EMPTY, &SET_LITERAL, &SET_VALUE_QUOTES];

rule! {
    /// Helm drops a backslash from the value of a `set`.
    ///
    /// Its parser takes each backslash as an escape, in passwords and regular expressions too. Double it, or
    /// pass the value through `values`.
    ///
    /// ```hcl
    /// value = replace(var.password, "\\", "\\\\")
    /// ```
    SET_BACKSLASH = Warning("set-backslash");

    /// A `set` turns nothing into an empty string, or an empty string into nothing.
    ///
    /// In provider 3, `value = null` becomes `""` and overrides the chart's default; the string `"null"` is
    /// what deletes it. An empty `set_list`, and the value `"{}"`, become a list with one empty string.
    /// Provider 2 drops the empty strings of a `set_list`. To pass the word "null", give the type `"string"`.
    SET_EMPTY = Warning("set-empty");

    /// The value of a `set` with the type `"literal"` is read as YAML, and loses something.
    ///
    /// It is not Helm's `--set-literal`: the provider parses `name: value`, so ` #` starts a comment. Pass such
    /// a value through `values`.
    SET_LITERAL = Warning("set-literal");

    /// Quotes in the value of a `set` become part of it.
    ///
    /// No shell or YAML parser takes them off, whether they are written out or come from `jsonencode` of a
    /// string. To keep a value a string, give its `set` the type `"string"`.
    SET_VALUE_QUOTES = Warning("set-value-quotes");
}

pub(super) fn find(release: &Release, outcome: Option<&Outcome>, suspects: &mut Vec<Suspect>) {
    for applied in release.values.sets.iter().filter(|applied| !applied.is_refused()) {
        let Some(path) = &applied.path else { continue };
        let is_final = release.values.sets.iter().rfind(|other| other.path == applied.path);
        if !is_final.is_some_and(|last| std::ptr::eq(last, applied)) {
            continue;
        }
        if let Some(readings) =
            misread_json(release, applied, path).filter(|_| applied.value.as_str() != "{}")
        {
            suspects.extend(readings);
            continue;
        }
        let default = outcome.and_then(|outcome| outcome.default_at(path));
        let others = [emptied, lost_backslash, reparsed, lost_item, quoted, nulled];
        let other = || others.iter().find_map(|rule| rule(release, applied, path));
        suspects.extend(split(release, applied, path, default).or_else(other));
    }
}

fn at_set(release: &Release, applied: &AppliedSet, diagnostic: Diagnostic, label: &str) -> Finding {
    Finding::new(intent::at_set(release, &applied.set, diagnostic, label), &applied.set.given.mark)
}

fn emptied(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let (values, given) = (&release.values.tree, &applied.set.given);
    let name = quote::path(values, path);
    let becomes = |value| Remedy::Value { path: path.clone(), meant: Node::new(value, given.mark.clone()) };
    if given.is_null() && applied.set.kind == SetKind::Plain && release.major != Some(Major::V2) {
        let diagnostic =
            Diagnostic::new(&SET_EMPTY, text!["a null in `set` makes ", name, " an empty string"]).help(
                "write the string \"null\" to delete the chart's default, or leave the entry out to keep it",
            );
        let finding = at_set(release, applied, diagnostic, "this arrives as \"\"");
        let is_literal = applied.set.span.contains(given.mark.span()) && !given.mark.origin.has_steps();
        let remedy = if is_literal { becomes(Value::Null) } else { Remedy::Remove(path.clone()) };
        return Some(Suspect::new(finding.perhaps(remedy), path, Harm::Possible));
    }
    if applied.value.known() != Some("{}") || applied.set.is_literal() {
        return None;
    }
    let meant =
        if applied.set.kind == SetKind::List { Value::List(Vec::new()) } else { Value::Map(<_>::default()) };
    let diagnostic = Diagnostic::new(&SET_EMPTY, text![name, " becomes a list that holds one empty string"])
        .help("pass it through `values`, where empty stays empty");
    let finding = at_set(release, applied, diagnostic, "this arrives as [\"\"]").perhaps(becomes(meant));
    Some(Suspect::new(finding, path, Harm::Likely))
}

/// JSON that the parser takes for its own list syntax. It was meant as a structure, or else as a string.
fn misread_json(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<[Suspect; 2]> {
    let (values, structure) = (&release.values.tree, intent::structure_in_set(applied)?);
    let arrives = values.at(path).filter(|node| node.as_list().is_some())?;
    let suspect = |meant: Node, help: Text| {
        let diagnostic =
            Diagnostic::new(&SET_STRUCTURE, "`set` reads the braces of this JSON as its own list syntax")
                .note(text![quote::path(values, path), " arrives as ", quote::value(arrives)])
                .help(help)
                .at_most(Severity::Warning);
        let finding = at_set(release, applied, diagnostic, "this becomes a list");
        Suspect::new(finding.perhaps(Remedy::Value { path: path.clone(), meant }), path, Harm::Likely)
    };
    Some([
        suspect(structure, intent::move_to_values(&applied.set, path)),
        suspect(
            Node::string(&applied.value),
            "pass the text through `values`, where nothing needs escaping".into(),
        ),
    ])
}

fn split(release: &Release, applied: &AppliedSet, path: &KeyPath, default: Option<&Node>) -> Option<Suspect> {
    let values = &release.values.tree;
    let consequence = if applied.set.kind == SetKind::List {
        let given = applied.set.given.as_list()?;
        given.iter().filter_map(Node::as_text).find(|item| intent::has_bare_comma(item.as_str()))?;
        text![quote::path(values, path), " arrives as ", quote::value(values.at(path)?)]
    } else {
        applied.report.commas.iter().find(|comma| **comma >= applied.value_start())?;
        let strays = applied.report.assignments.get(1).map(|stray| applied.line().slice(stray.name.clone()));
        strays.map_or("the comma is dropped".into(), |name| text!["the rest sets the key `", name, "`"])
    };
    let (meant, help) = intent::uncut(applied, default);
    let diagnostic = Diagnostic::new(
        &SET_VALUE_SPLIT,
        text!["Helm cuts the value of ", quote::path(values, path), " at a comma"],
    )
    .note(consequence)
    .help(help)
    .at_most(Severity::Warning);
    let strays = applied.report.assignments.iter().skip(1);
    let without_strays = strays.fold(values.clone(), |values, stray| tree::without(&values, &stray.path));
    let whole = tree::with(&without_strays, path, meant.clone());
    let finding = at_set(release, applied, diagnostic, "this holds a comma");
    let finding = finding.perhaps(Remedy::Value { path: path.clone(), meant });
    Some(Suspect::new(finding.giving(&KeyPath::root(), whole), path, Harm::Likely))
}

fn lost_backslash(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let line = applied.line();
    // People escape the parser's own punctuation on purpose, also where they need not.
    let is_unmeant = |at: &&usize| {
        let escaped = line.as_str().get(**at + 1..).unwrap_or_default();
        **at >= applied.value_start()
            && !escaped.starts_with([',', '.', '\\', '{', '}', '[', ']', '=', '/', ':'])
    };
    applied.report.backslashes.iter().find(is_unmeant)?;
    let (values, is_list) = (&release.values.tree, applied.set.kind == SetKind::List);
    let meant = if is_list { applied.set.given.clone() } else { Node::string(&applied.value) };
    let diagnostic =
        Diagnostic::new(&SET_BACKSLASH, text!["Helm drops a backslash from ", quote::path(values, path)])
            .help(r#"double it, as `replace(…, "\\", "\\\\")` does, or pass the value through `values`"#);
    let finding = at_set(release, applied, diagnostic, "a backslash in this is taken as an escape");
    Some(Suspect::new(finding.perhaps(Remedy::Value { path: path.clone(), meant }), path, Harm::Likely))
}

fn reparsed(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let (values, given) = (&release.values.tree, applied.value.known()?);
    let arrives = values
        .at(path)
        .filter(|_| applied.set.is_literal() && (given.starts_with('#') || given.contains(" #")))?;
    let diagnostic = Diagnostic::new(
        &SET_LITERAL,
        text![quote::path(values, path), " arrives as ", quote::value(arrives)],
    )
    .help("pass it through `values`");
    let finding = at_set(release, applied, diagnostic, "the provider reads this as YAML");
    let remedy = Remedy::Value { path: path.clone(), meant: Node::string(&applied.value) };
    (!arrives.as_str().is_some_and(|kept| kept.contains('#')))
        .then(|| Suspect::new(finding.perhaps(remedy), path, Harm::Certain))
}

fn quoted(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let values = &release.values.tree;
    let meant = Node::string(intent::unquoted(values.at(path)?.as_text()?)?);
    let diagnostic =
        Diagnostic::new(&SET_VALUE_QUOTES, text![quote::path(values, path), " arrives with its quotes"])
            .help("leave them out, and give this `set` the type \"string\"");
    let finding = at_set(release, applied, diagnostic, "the quotes in this are part of the value");
    Some(Suspect::new(finding.perhaps(Remedy::Value { path: path.clone(), meant }), path, Harm::Quotes))
}

/// The word "null" deletes a default. Where there is none to delete, it may be meant as a word.
fn nulled(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let values = &release.values.tree;
    values.at(path).filter(|node| node.is_null() && applied.report.overridden.is_empty())?;
    let diagnostic =
        Diagnostic::new(&SET_EMPTY, text![quote::path(values, path), " arrives as null, not as a word"])
            .help("give this `set` the type \"string\"");
    let remedy = Remedy::Value { path: path.clone(), meant: Node::string(&applied.value) };
    let finding = at_set(release, applied, diagnostic, "`set` reads this as null").perhaps(remedy);
    Some(Suspect::new(finding, path, Harm::Blank))
}

/// Provider 2 drops the empty strings of a `set_list`, and both read the item "null" as null.
fn lost_item(release: &Release, applied: &AppliedSet, path: &KeyPath) -> Option<Suspect> {
    let (values, given) = (&release.values.tree, &applied.set.given);
    let is_lost = |item: &&str| {
        item.eq_ignore_ascii_case("null") || (item.is_empty() && release.major == Some(Major::V2))
    };
    given.as_list()?.iter().filter_map(Node::as_str).find(is_lost)?;
    let message =
        text![quote::path(values, path), " loses an item, and arrives as ", quote::value(values.at(path)?)];
    let diagnostic = Diagnostic::new(&SET_EMPTY, message).help("pass the list through `values`");
    let finding = at_set(release, applied, diagnostic, "`set_list` does not carry this as it is");
    Some(Suspect::new(
        finding.perhaps(Remedy::Value { path: path.clone(), meant: given.clone() }),
        path,
        Harm::Possible,
    ))
}
