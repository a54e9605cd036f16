//! Tells whether some fixes hold, by applying them in memory and running again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use tfvalues_data::Node;
use tfvalues_data::diff::{Pairing, diff};
use tfvalues_data::json::{self, Style};
use tfvalues_source::{
    Diagnostic, Edit, FileId, FileKind, Fix, KeyPath, Overlay, Severity, SourceFile, Text, apply_edits,
};

use super::align::aligned;
use super::document::is_hcl;
use crate::session::{Session, Target};
use crate::{quote, tree};

#[derive(Clone, Debug)]
pub struct EditedFile {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
}

/// What a run gives over some state of the files.
pub(super) struct State {
    overlay: Overlay,
    pub findings: Vec<Diagnostic>,
    /// Each release's values, by address.
    values: BTreeMap<String, Node>,
}

/// A fix that is claimed to mend a finding.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub finding: &'a Diagnostic,
    pub fix: &'a Fix,
}

/// What stays the same of a finding when lines move.
pub(super) type Identity = (&'static str, Text);

pub(super) fn identity(finding: &Diagnostic) -> Identity {
    (finding.rule.name, finding.message.clone())
}

/// Stands for a release's values in a fix, of which there may be one for each key.
pub(super) fn digest(values: &Node) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(json::encode(values, Style::Raw))
}

impl Claim<'_> {
    /// A repaired input goes wherever that input is used, so any values may change.
    fn reaches_anywhere(self) -> bool {
        (self.finding.variable.is_some() && self.fix.expected.is_none()) || self.finding.addresses.is_empty()
    }

    /// Whether it would be seen if another fix changed the values of its releases too.
    pub fn is_exact(self) -> bool {
        self.fix.expected.is_some() && !self.reaches_anywhere()
    }
}

impl Session {
    pub(super) fn run(&self, target: &Target, overlay: Overlay) -> State {
        let session = self.with_world(Arc::new(overlay.clone()));
        let root = session.open(target);
        let (report, releases) = root.check();
        let values = releases.into_iter().map(|release| (release.address, release.values.tree));
        State { overlay, findings: report.findings, values: values.collect() }
    }

    /// The edited files and the state with them, if all the claims hold. No two may concern one release.
    pub(super) fn prove(
        &self,
        target: &Target,
        before: &State,
        claims: &[Claim],
    ) -> Option<(Vec<EditedFile>, State)> {
        let mut by_file: BTreeMap<FileId, Vec<&Edit>> = BTreeMap::new();
        for edit in claims.iter().flat_map(|claim| &claim.fix.edits) {
            by_file.entry(edit.span.file).or_default().push(edit);
        }
        let edited: Vec<EditedFile> =
            by_file.into_iter().map(|(file, edits)| self.edited(file, edits)).collect::<Option<_>>()?;
        let mut overlay = before.overlay.clone();
        edited.iter().try_for_each(|file| overlay.edit(&file.after.path, file.after.text.clone())).ok()?;
        let after = self.run(target, overlay);
        (mends(before, &after, claims) && keeps_other_values(before, &after, claims))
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

fn counted<'a>(
    findings: impl IntoIterator<Item = &'a Diagnostic>,
    least: Severity,
) -> HashMap<Identity, usize> {
    let mut counts = HashMap::new();
    for finding in findings.into_iter().filter(|finding| finding.severity >= least) {
        *counts.entry(identity(finding)).or_default() += 1;
    }
    counts
}

/// The findings are gone, and no error has come.
fn mends(before: &State, after: &State, claims: &[Claim]) -> bool {
    let [loud_before, loud_after] = [before, after].map(|state| counted(&state.findings, Severity::Warning));
    let [errors_before, errors_after] =
        [before, after].map(|state| counted(&state.findings, Severity::Error));
    let claimed = counted(claims.iter().map(|claim| claim.finding), Severity::Warning);
    let times = |counts: &HashMap<Identity, usize>, identity| counts.get(identity).copied().unwrap_or(0);
    claimed.iter().all(|(mended, gone)| times(&loud_after, mended) + gone <= times(&loud_before, mended))
        && errors_after.iter().all(|(error, count)| *count <= times(&errors_before, error))
}

/// Each claim's release gets the values that were meant, its fellows change only at the same keys, and no
/// other release changes.
fn keeps_other_values(before: &State, after: &State, claims: &[Claim]) -> bool {
    if claims.iter().any(|claim| claim.reaches_anywhere()) {
        return true;
    }
    let changed_keys = |address: &String| -> HashSet<KeyPath> {
        let differences = diff(before.values.get(address), after.values.get(address), Pairing::ByIndex);
        let changed = differences
            .iter()
            .filter(|found| found.before.zip(found.after).is_none_or(|(a, b)| !quote::same(a, b)));
        changed.map(tree::path_of).collect()
    };
    let gives_what_was_meant = |claim: &Claim| {
        let (addresses, Some(expected)) = (&claim.finding.addresses, claim.fix.expected) else { return true };
        let lead = addresses.iter().find(|address| after.values.get(*address).map(digest) == Some(expected));
        lead.map(changed_keys)
            .is_some_and(|allowed| addresses.iter().all(|fellow| changed_keys(fellow).is_subset(&allowed)))
    };
    let concerned: HashSet<&String> = claims.iter().flat_map(|claim| &claim.finding.addresses).collect();
    before.values.keys().eq(after.values.keys())
        && claims.iter().all(gives_what_was_meant)
        && before.values.keys().all(|address| concerned.contains(address) || changed_keys(address).is_empty())
}
