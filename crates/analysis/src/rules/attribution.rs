//! Words a symptom's finding, and puts it at the line of whoever is behind it.

use tfvalues_data::Node;
use tfvalues_source::{Diagnostic, FileKind, KeyPath, Severity, text};

use super::diagnosis::Diagnosis;
use super::symptoms::{Offence, Symptom, UNSERVED_API};
use crate::blame::{self, values_path};
use crate::finding::{Finding, Remedy};
use crate::{quote, tree};

impl Diagnosis<'_> {
    /// The user's key that the symptom itself points to.
    pub(super) fn blamed_path(&self, symptom: &Symptom) -> Option<KeyPath> {
        let values = &self.release.values.tree;
        if self.is_fault_of_own_chart(symptom) {
            return None;
        }
        let marked = symptom.offenders.iter().filter_map(values_path);
        symptom
            .path
            .clone()
            .into_iter()
            .chain(marked)
            .find(|path| !path.is_root() && values.at(path).is_some())
    }

    /// Whether it is a field that the user's own chart writes, whatever values are in it.
    fn is_fault_of_own_chart(&self, symptom: &Symptom) -> bool {
        let is_key_of_chart =
            symptom.offenders.first().is_some_and(|key| key.span().file.kind() == Some(FileKind::Chart));
        self.is_own_chart && symptom.offence == Offence::Key && symptom.landing.is_some() && is_key_of_chart
    }

    pub fn knows_all_values(&self) -> bool {
        !self.release.values.tree.has_unknown()
    }

    /// The diagnostic for a symptom that a key of the user's is behind. If all the values are known, a guess
    /// was only about the cluster or about chance, and that key is worth a warning.
    fn headline(&self, symptom: &Symptom) -> Diagnostic {
        let mut diagnostic = symptom.diagnostic();
        if self.knows_all_values() && symptom.cap == Severity::Error {
            diagnostic.severity = diagnostic.severity.max(Severity::Warning);
        }
        diagnostic
    }

    /// The symptom's headline at the cause's place, with the cause's advice.
    pub(super) fn caused_by(&self, symptom: &Symptom, cause: Finding) -> Finding {
        let (own, told) = (self.headline(symptom), cause.diagnostic);
        let notes = Some(told.message).into_iter().filter(|note| !note.is_empty());
        let diagnostic = Diagnostic {
            label: told.label,
            related: told.related,
            notes: notes.chain(told.notes).chain(own.notes.iter().cloned()).collect(),
            help: told.help.or(own.help.clone()),
            ..own
        };
        Finding { diagnostic: self.with_context(diagnostic, symptom), ..cause }
    }

    pub(super) fn blamed_on(&self, symptom: &Symptom, culprits: &[KeyPath]) -> Finding {
        let (release, mut diagnostic) = (self.release, self.headline(symptom));
        let values = &release.values.tree;
        let Some(path) = culprits.first() else { return self.blamed_elsewhere(symptom) };
        let is_offender = self.blamed_path(symptom).is_some();
        let is_own_key = symptom.offence == Offence::Key
            && (symptom.path.is_some() || symptom.offenders.first().and_then(values_path).is_some());
        diagnostic = match (is_offender, is_own_key) {
            (true, true) => release.at_key(diagnostic, path, &symptom.label),
            (true, false) => release.at_value(diagnostic, path, &symptom.label),
            (false, _) if values.at(path).is_some_and(tree::is_empty) => {
                release.at_value(diagnostic, path, "this is empty")
            }
            (false, _) => release.at_value(diagnostic, path, "this leads to it"),
        };
        if !is_offender && symptom.landing.is_some() && !symptom.label.is_empty() {
            diagnostic = diagnostic.note(&symptom.label);
        }
        for other in &culprits[1..] {
            let span = release.at_value(symptom.diagnostic(), other, "").label.span;
            diagnostic = blame::also(release.sources, diagnostic, span, "together with this");
        }
        let missing = symptom.path.as_ref().filter(|_| symptom.offence == Offence::Absence);
        if let Some(missing) = missing.filter(|_| diagnostic.help.is_none()) {
            diagnostic = diagnostic.help(text!["give ", quote::path(values, missing), " a value"]);
        }
        let node = values.at(path).filter(|_| is_offender);
        let differs = |default: &&Node| node.is_some_and(|node| node.describe() != default.describe());
        if let Some(default) =
            self.baseline.default_at(path).filter(differs).filter(|it| tree::is_structure(it))
        {
            diagnostic = diagnostic.note(text!["the chart's default is ", quote::value(default)]);
        }
        // A list or map that was built from nothing has no trace of what it was built from.
        let is_missing = |node: &&Node| {
            symptom.offence == Offence::Absence || (tree::is_structure(node) && tree::is_empty(node))
        };
        let rests_on = node.filter(|node| !is_missing(node)).map(|node| node.mark.clone());
        let finding = Finding::resting_on(self.with_context(diagnostic, symptom), rests_on);
        match node {
            Some(_) => with_suggestion(finding, symptom, path, is_own_key),
            None if is_switch_of_lost_api(symptom, values.at(path)) => switched_off(finding, values, path),
            None => finding,
        }
    }

    /// No value of the user's is behind it: it is the release's name, something left out, or the chart's own fault.
    fn blamed_elsewhere(&self, symptom: &Symptom) -> Finding {
        let (release, mut diagnostic) = (self.release, symptom.diagnostic());
        let is_dropped = symptom.cap < Severity::Error;
        let supplied = symptom.supplied().filter(|_| !self.is_fault_of_own_chart(symptom));
        diagnostic = match (supplied, &symptom.path) {
            (Some(mark), _) => {
                diagnostic.at(blame::first_line(release.sources, mark.origin.blame()), &symptom.label)
            }
            (None, Some(path)) if symptom.offence == Offence::Absence => {
                diagnostic.help.get_or_insert_with(|| format!("give `{path}` a value").into());
                diagnostic.at(release.header(), format!("this release does not set `{path}`"))
            }
            (None, _) if self.is_own_chart && is_dropped && !symptom.context.span.is_none() => {
                diagnostic.at(blame::first_line(release.sources, symptom.context.span), &symptom.label)
            }
            (None, _) => {
                let label =
                    if symptom.landing.is_some() { symptom.label.clone() } else { "in this release".into() };
                diagnostic.at(release.header(), label).at_most(if is_dropped {
                    Severity::Note
                } else {
                    Severity::Error
                })
            }
        };
        let rests_on = supplied.cloned().or(is_dropped.then(<_>::default));
        Finding::resting_on(self.with_context(diagnostic, symptom), rests_on)
    }

    fn with_context(&self, mut diagnostic: Diagnostic, symptom: &Symptom) -> Diagnostic {
        let sources = self.release.sources;
        diagnostic.path = symptom.supplied().map(|mark| blame::way(sources, mark)).unwrap_or_default();
        diagnostic.path.extend(symptom.destination());
        if let [only] = &diagnostic.path[..] {
            diagnostic.notes.extend(symptom.landing.as_ref().map(|_| format!("in {only}").into()));
            diagnostic.path.clear();
        }
        // Where a supplied value was printed is already in the path.
        if symptom.landing.is_some() && symptom.supplied().is_some() {
            return diagnostic;
        }
        blame::also(sources, diagnostic, symptom.context.span, &symptom.context.message)
    }
}

fn is_switch_of_lost_api(symptom: &Symptom, culprit: Option<&Node>) -> bool {
    symptom.rule == &UNSERVED_API && culprit.and_then(Node::as_bool) == Some(true)
}

/// Gives a finding the remedy of leaving a key out, with the maps that hold nothing else.
fn switched_off(finding: Finding, values: &Node, path: &KeyPath) -> Finding {
    let emptied = tree::emptied_by(values, path, &KeyPath::root());
    let diagnostic = finding.diagnostic.help("leave this out, or use a newer chart");
    Finding { diagnostic, ..finding }.perhaps(Remedy::Remove(emptied))
}

/// Gives a finding the remedy that the symptom suggests for the key or value at `path`.
fn with_suggestion(finding: Finding, symptom: &Symptom, path: &KeyPath, is_key: bool) -> Finding {
    match &symptom.suggestion {
        Some(key) if is_key => {
            let remedy = Remedy::Move { from: path.clone(), to: path.parent().unwrap_or_default().key(key) };
            // Only one field is spelt so but for its letter case.
            let is_of_case = path.last_key().is_some_and(|written| written.eq_ignore_ascii_case(key));
            if is_of_case { finding.safely(remedy) } else { finding.perhaps(remedy) }
        }
        Some(value) if symptom.offence == Offence::Value => {
            finding.perhaps(Remedy::Value { path: path.clone(), meant: Node::string(value.as_str()) })
        }
        None if is_key && symptom.path.is_some() => finding.perhaps(Remedy::Remove(path.clone())),
        _ => finding,
    }
}
