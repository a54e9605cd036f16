//! Gives each cause one finding: symptoms go to the suspect or value behind them, and the remaining
//! suspects are reported if they do harm.

use tfvalues_data::Node;
use tfvalues_source::{Diagnostic, FileKind, KeyPath, Severity};

use super::suspects::{Harm, Suspect};
use super::symptoms::{Offence, Symptom};
use super::{culprit, effect, repairs};
use crate::blame::{self, values_path};
use crate::finding::{Finding, Remedy};
use crate::release::Release;
use crate::trial::{Bench, Outcome};
use crate::{quote, tree};

pub(super) struct Diagnosis<'a> {
    pub release: &'a Release<'a>,
    pub bench: &'a Bench<'a>,
    pub baseline: &'a Outcome,
    /// Whether the user can edit the chart.
    pub is_own_chart: bool,
}

/// A suspect, and the outcome of what it meant once that has been asked for.
struct Tried {
    suspect: Suspect,
    outcome: std::cell::OnceCell<Option<Outcome>>,
}

/// The keys that findings have dealt with.
#[derive(Default)]
struct Covered {
    paths: Vec<KeyPath>,
    /// The values as reported suspects meant them. A key that one of them lacks is a mere consequence.
    meant: Vec<Node>,
}

impl Covered {
    fn add(&mut self, suspect: &Suspect) {
        self.paths.push(suspect.path.clone());
        self.meant.extend(suspect.meant.clone());
    }

    fn covers(&self, path: &KeyPath) -> bool {
        !path.is_root()
            && (self.paths.contains(path) || self.meant.iter().any(|meant| meant.at(path).is_none()))
    }
}

/// With no chart to try them on, only the suspects that need no proof.
pub(super) fn untried(suspects: Vec<Suspect>) -> Vec<Finding> {
    let mut covered = Covered::default();
    let stands = |suspect: &Suspect| {
        let stands = matches!(suspect.harm, Harm::Certain | Harm::Likely) && !covered.covers(&suspect.path);
        if stands {
            covered.add(suspect);
        }
        stands
    };
    suspects.into_iter().filter(stands).map(|suspect| suspect.finding).collect()
}

impl Diagnosis<'_> {
    pub fn findings(&self, suspects: Vec<Suspect>) -> Vec<Finding> {
        let mut suspects: Vec<Tried> =
            suspects.into_iter().map(|suspect| Tried { suspect, outcome: <_>::default() }).collect();
        let mut symptoms: Vec<&Symptom> = self.baseline.symptoms.iter().collect();
        // The last is taken first: what surely fails, and what has a value of the user's in it.
        symptoms.reverse();
        symptoms.sort_by_key(|symptom| (!symptom.guess, symptom.cap, symptom.supplied().is_some()));
        let (mut findings, mut covered) = (Vec::new(), Covered::default());
        while let Some(symptom) = symptoms.pop() {
            let (finding, cure) = self.explain(symptom, &mut suspects, &mut covered);
            if let Some(cure) = cure {
                symptoms.retain(|other| cure.shows(other));
            }
            // One bad name may be refused in several fields.
            let is_told = |told: &Finding| {
                told.diagnostic.rule == symptom.rule
                    && told.diagnostic.label.span == finding.diagnostic.label.span
            };
            if self.blamed_path(symptom).is_none() || !findings.iter().any(is_told) {
                findings.push(finding);
            }
        }
        for tried in suspects {
            if let Some(finding) =
                (!covered.covers(&tried.suspect.path)).then(|| self.convict(&tried)).flatten()
            {
                if finding.diagnostic.severity > Severity::Note {
                    covered.add(&tried.suspect);
                }
                findings.push(finding);
            }
        }
        findings
    }

    fn outcome_of<'t>(&self, tried: &'t Tried) -> Option<&'t Outcome> {
        tried.outcome.get_or_init(|| self.bench.what_if(tried.suspect.meant.as_ref()?)).as_ref()
    }

    /// Whether changing what stands at `path` has ended the symptom, and not just traded it for another.
    pub fn is_cure(&self, outcome: &Outcome, symptom: &Symptom, path: &KeyPath) -> bool {
        let is_traded = |new: &Symptom| {
            let mut paths = new.offenders.iter().filter_map(values_path).chain(new.path.clone());
            (new.stops && !symptom.stops) || paths.any(|blamed| blamed == *path)
        };
        !outcome.shows(symptom) && !outcome.new_refusals(self.baseline).any(is_traded)
    }

    /// The finding for a symptom, and the outcome once its cause is mended, if that is known.
    fn explain(
        &self,
        symptom: &Symptom,
        suspects: &mut Vec<Tried>,
        covered: &mut Covered,
    ) -> (Finding, Option<Outcome>) {
        let blamed = self.blamed_path(symptom);
        let is_near = |suspect: &Suspect| {
            blamed.as_ref().is_none_or(|path| tree::are_related(path, &suspect.path))
                || symptom.offence == Offence::Absence
        };
        let cures = |tried: &Tried| {
            let outcome = is_near(&tried.suspect).then(|| self.outcome_of(tried)).flatten();
            outcome.is_some_and(|outcome| self.is_cure(outcome, symptom, &tried.suspect.path))
        };
        if let Some(position) = suspects.iter().position(cures) {
            let Tried { suspect, outcome } = suspects.remove(position);
            covered.add(&suspect);
            return (self.caused_by(symptom, suspect.finding), outcome.into_inner().flatten());
        }
        let culprits = blamed.map_or_else(|| culprit::find(self, symptom), |path| vec![path]);
        covered.paths.extend(culprits.first().cloned());
        match culprits.first().and_then(|path| repairs::find(self, symptom, path)) {
            Some((finding, cure)) => (self.caused_by(symptom, finding), Some(cure)),
            None => (self.blamed_on(symptom, &culprits), None),
        }
    }

    /// The user's key that the symptom itself points to.
    fn blamed_path(&self, symptom: &Symptom) -> Option<KeyPath> {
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

    /// The symptom's headline at the cause's place, with the cause's advice.
    fn caused_by(&self, symptom: &Symptom, cause: Finding) -> Finding {
        let (own, told) = (symptom.diagnostic(), cause.diagnostic);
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

    fn blamed_on(&self, symptom: &Symptom, culprits: &[KeyPath]) -> Finding {
        let (release, mut diagnostic) = (self.release, symptom.diagnostic());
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
            diagnostic =
                diagnostic.help(tfvalues_source::text!["give ", quote::path(values, missing), " a value"]);
        }
        let node = values.at(path).filter(|_| is_offender);
        let remedy = match (&symptom.suggestion, node) {
            (Some(key), Some(_)) if is_own_key => {
                path.parent().map(|up| Remedy::Move { from: path.clone(), to: up.key(key) })
            }
            (Some(value), Some(_)) if symptom.offence == Offence::Value => {
                Some(Remedy::Value { path: path.clone(), meant: Node::string(value.as_str()) })
            }
            (None, Some(_)) if is_own_key && symptom.path.is_some() => Some(Remedy::Remove(path.clone())),
            _ => None,
        };
        let rests_on = node.map(|node| node.mark.clone()).filter(|_| symptom.offence != Offence::Absence);
        let finding = Finding::resting_on(self.with_context(diagnostic, symptom), rests_on);
        match remedy {
            // Only one field is spelt so but for its letter case.
            Some(Remedy::Move { from, to }) if from.to_string().eq_ignore_ascii_case(&to.to_string()) => {
                finding.safely(Remedy::Move { from, to })
            }
            remedy => finding.perhaps(remedy),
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

    /// The finding for a suspect that explains no symptom, if it does harm.
    fn convict(&self, tried: &Tried) -> Option<Finding> {
        let Suspect { finding, path, harm, .. } = &tried.suspect;
        let (sources, mut finding) = (self.release.sources, finding.clone());
        let values = &self.release.values.tree;
        let named = values.at(path).map(|node| blame::way(sources, &node.mark)).unwrap_or_default();
        // The encoding alone is no way worth showing.
        if named.iter().any(|hop| !hop.ends_with("()")) {
            finding.diagnostic.path = named
                .into_iter()
                .chain([format!("values {}", quote::path(values, path)).replace('`', "")])
                .collect();
        }
        let Some(outcome) = (*harm != Harm::Certain).then(|| self.outcome_of(tried)).flatten() else {
            return matches!(harm, Harm::Certain | Harm::Likely).then_some(finding);
        };
        if *harm != Harm::Likely && outcome.new_refusals(self.baseline).next().is_some() {
            return None;
        }
        let effects = effect::between(&self.baseline.rendering, &outcome.rendering);
        let is_hidden = *harm == Harm::Likely && !outcome.rendering.errors.is_empty();
        let severity = harm.judge(&effects).or(is_hidden.then_some(Severity::Warning))?;
        finding.diagnostic = finding.diagnostic.at_most(severity);
        if let Some(effect) = effects.first() {
            finding.diagnostic.notes.insert(0, effect.sentence());
            let printed = effect
                .actual
                .iter()
                .map(|node| &node.mark)
                .find(|mark| values_path(mark).as_ref() == Some(path));
            if let Some(mark) = printed {
                finding.diagnostic.path = [blame::way(sources, mark), vec![effect.destination()]].concat();
            }
        }
        Some(finding)
    }
}
