//! Gives each cause one finding: symptoms go to the suspect or value behind them, and the remaining
//! suspects are reported if they do harm.

use std::cell::OnceCell;
use std::collections::HashSet;

use tfvalues_data::Node;
use tfvalues_source::{KeyPath, Severity};

use super::suspects::{Harm, Suspect};
use super::symptoms::{Offence, Symptom};
use super::{culprit, effect, repairs};
use crate::blame::{self, values_path};
use crate::finding::Finding;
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
    outcome: OnceCell<Option<Outcome>>,
}

/// The keys that findings have dealt with.
#[derive(Default)]
struct Covered(HashSet<KeyPath>);

impl Covered {
    /// A key or a null that the suspect did not mean to give is a mere consequence of it.
    fn add(&mut self, suspect: &Suspect, values: &Node) {
        self.0.insert(suspect.path.clone());
        if let Some(meant) = suspect.meant(values) {
            let is_unmeant =
                |path: &KeyPath, node: &Node| meant.at(path).is_none_or(|it| node.is_null() && !it.is_null());
            values.walk(&mut |path, node| self.0.extend(is_unmeant(path, node).then(|| path.clone())));
        }
    }

    fn covers(&self, path: &KeyPath) -> bool {
        !path.is_root() && self.0.contains(path)
    }
}

/// With no chart to try them on, only the suspects that need no proof.
pub(super) fn untried(release: &Release, suspects: Vec<Suspect>) -> Vec<Finding> {
    let mut covered = Covered::default();
    let stands = |suspect: &Suspect| {
        let stands = matches!(suspect.harm, Harm::Certain | Harm::Likely) && !covered.covers(&suspect.path);
        if stands {
            covered.add(suspect, &release.values.tree);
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
            if !covered.covers(&tried.suspect.path)
                && let Some(finding) = self.convict(&tried)
            {
                if finding.diagnostic.severity > Severity::Note {
                    covered.add(&tried.suspect, &self.release.values.tree);
                }
                findings.push(finding);
            }
        }
        findings
    }

    fn outcome_of<'t>(&self, tried: &'t Tried) -> Option<&'t Outcome> {
        let meant = || tried.suspect.meant(&self.release.values.tree);
        tried.outcome.get_or_init(|| self.bench.what_if(meant)).as_ref()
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
            covered.add(&suspect, &self.release.values.tree);
            return (self.caused_by(symptom, suspect.finding), outcome.into_inner().flatten());
        }
        let culprits = blamed.map_or_else(|| culprit::find(self, symptom), |path| vec![path]);
        covered.0.extend(culprits.first().cloned());
        match culprits.first().and_then(|path| repairs::find(self, symptom, path)) {
            Some((finding, cure)) => (self.caused_by(symptom, finding), Some(cure)),
            None => (self.blamed_on(symptom, &culprits), None),
        }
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
