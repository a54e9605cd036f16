//! Applies fixes in memory, one at a time, and keeps each only if running again bears it out.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use tfvalues_data::Node;
use tfvalues_data::diff::{Pairing, diff};
use tfvalues_data::json::{self, Style};
use tfvalues_source::{
    Diagnostic, Edit, FileId, FileKind, Fix, KeyPath, Overlay, Safety, Severity, SourceFile, Text,
    apply_edits,
};

use super::align::aligned;
use super::document::is_hcl;
use crate::release::RELEASE_TYPES;
use crate::session::{Session, Target};
use crate::{quote, tree};

/// Fixes could undo each other for ever.
const MAX_FIXES: usize = 1_000;

#[derive(Clone, Debug)]
pub struct EditedFile {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
}

#[derive(Clone, Debug, Default)]
pub struct Fixed {
    pub files: Vec<EditedFile>,
    /// The findings that were mended, each with the fix that held.
    pub applied: Vec<Diagnostic>,
}

/// What a run gives over some state of the files.
struct State {
    overlay: Overlay,
    findings: Vec<Diagnostic>,
    /// Each release's values, by address.
    values: BTreeMap<String, Node>,
}

/// What stays the same of a finding when lines move.
type Identity = (&'static str, Text);

fn identity(finding: &Diagnostic) -> Identity {
    (finding.rule.name, finding.message.clone())
}

impl Session {
    /// Mends the findings that `accept` lets through, with fixes no less safe than `safety`, until none is left.
    /// Nothing is written.
    pub fn fix(&self, target: &Target, safety: Safety, accept: &dyn Fn(&Diagnostic) -> bool) -> Fixed {
        let mut state = self.run(target, Overlay::new(self.world.clone()));
        let (mut files, mut applied) = (BTreeMap::<PathBuf, EditedFile>::new(), Vec::new());
        let mut refused = HashSet::new();
        while applied.len() < MAX_FIXES {
            let wanted =
                state.findings.iter().filter(|finding| finding.severity > Severity::Note && accept(finding));
            let mut untried = wanted.flat_map(|finding| {
                finding.fixes.iter().filter(|fix| fix.safety <= safety).map(move |fix| (finding, fix))
            });
            let Some((finding, edited, next)) = untried.find_map(|(finding, fix)| {
                let edits: Vec<_> = fix.edits.iter().map(|edit| edit.replacement.clone()).collect();
                let attempt = (identity(finding), finding.addresses.clone(), edits, fix.expected.clone());
                let proved =
                    (!refused.contains(&attempt)).then(|| self.prove(target, &state, finding, fix)).flatten();
                if proved.is_none() {
                    refused.insert(attempt);
                }
                proved.map(|(edited, next)| {
                    (Diagnostic { fixes: vec![fix.clone()], ..finding.clone() }, edited, next)
                })
            }) else {
                break;
            };
            for file in edited {
                let path =
                    self.world.canonical(&file.before.path).unwrap_or_else(|_| file.before.path.clone());
                files.entry(path).and_modify(|held| held.after = file.after.clone()).or_insert(file);
            }
            applied.push(finding);
            state = next;
        }
        Fixed { files: files.into_values().collect(), applied }
    }

    fn run(&self, target: &Target, overlay: Overlay) -> State {
        let session = self.with_world(Arc::new(overlay.clone()));
        let root = session.open(target);
        let findings = root.check().findings;
        let instances = root.evaluator.instances(RELEASE_TYPES).into_iter();
        let values = instances
            .map(|instance| root.release(&instance))
            .map(|release| (release.address, release.values.tree));
        State { overlay, findings, values: values.collect() }
    }

    fn prove(
        &self,
        target: &Target,
        before: &State,
        finding: &Diagnostic,
        fix: &Fix,
    ) -> Option<(Vec<EditedFile>, State)> {
        let mut by_file: BTreeMap<FileId, Vec<&Edit>> = BTreeMap::new();
        fix.edits.iter().for_each(|edit| by_file.entry(edit.span.file).or_default().push(edit));
        let edited: Vec<EditedFile> =
            by_file.into_iter().map(|(file, edits)| self.edited(file, edits)).collect::<Option<_>>()?;
        let mut overlay = before.overlay.clone();
        edited.iter().try_for_each(|file| overlay.edit(&file.after.path, file.after.text.clone())).ok()?;
        let after = self.run(target, overlay);
        (mends(before, &after, finding) && keeps_other_values(before, &after, finding, fix))
            .then_some((edited, after))
    }

    fn edited(&self, file: FileId, edits: Vec<&Edit>) -> Option<EditedFile> {
        let before = self.sources.get(file).filter(|_| file.kind() == Some(FileKind::Config))?;
        let mut text = apply_edits(&before.text, edits)?;
        if is_hcl(&before) && aligned(&before.text).is_some_and(|tidy| tidy == *before.text) {
            text = aligned(&text)?;
        }
        let after = self.sources.add(&before.path, FileKind::Config, text);
        Some(EditedFile { before, after })
    }
}

/// The finding is gone, and no error has come.
fn mends(before: &State, after: &State, finding: &Diagnostic) -> bool {
    let count = |state: &State, least: Severity| {
        let mut counts = HashMap::<Identity, usize>::new();
        state
            .findings
            .iter()
            .filter(|held| held.severity >= least)
            .for_each(|held| *counts.entry(identity(held)).or_default() += 1);
        counts
    };
    let mended = identity(finding);
    let errors_before = count(before, Severity::Error);
    count(after, Severity::Warning).get(&mended) < count(before, Severity::Warning).get(&mended)
        && count(after, Severity::Error).iter().all(|(error, times)| Some(times) <= errors_before.get(error))
}

/// The release gets the values that were meant, its fellows change only at the same keys, and no other changes.
fn keeps_other_values(before: &State, after: &State, finding: &Diagnostic, fix: &Fix) -> bool {
    // A repaired input goes wherever that input is used.
    if finding.variable.is_some() || finding.addresses.is_empty() {
        return true;
    }
    let changed_keys = |address: &String| -> HashSet<KeyPath> {
        let differences = diff(before.values.get(address), after.values.get(address), Pairing::ByIndex);
        let changed = differences
            .iter()
            .filter(|found| found.before.zip(found.after).is_none_or(|(a, b)| !quote::same(a, b)));
        changed.map(tree::path_of).collect()
    };
    let written = |address: &String| after.values.get(address).map(|values| json::encode(values, Style::Raw));
    let lead =
        finding.addresses.iter().find(|address| fix.expected.is_none() || written(address) == fix.expected);
    let Some(allowed) = lead.map(changed_keys) else { return false };
    let holds = |address: &String| match finding.addresses.contains(address) {
        true => fix.expected.is_none() || changed_keys(address).is_subset(&allowed),
        false => changed_keys(address).is_empty(),
    };
    before.values.keys().eq(after.values.keys()) && before.values.keys().all(holds)
}
