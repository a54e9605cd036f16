//! The modules' reports after the settings, the ignore comments and the baseline have had their say.

use std::path::{Path, PathBuf};

use tfvalues_analysis::{Coverage, Status};
use tfvalues_source::{Diagnostic, Severity};

use super::comments::Comments;
use super::{Checked, Checker, Finding, Job, findings};
use crate::paths;
use crate::rules::INTERNAL_ERROR;

#[derive(Default)]
pub struct Outcome {
    pub modules: Vec<Checked>,
    pub findings: Vec<Finding>,
    /// Those that the baseline holds.
    pub accepted: Vec<Finding>,
    pub ignored: usize,
    /// How many fixes were written.
    pub fixed: usize,
    pub show_notes: bool,
    /// Modules that only `--recursive` would reach.
    pub nested: Vec<PathBuf>,
    /// Given files that no module uses.
    pub unused_files: Vec<PathBuf>,
    /// What kept the search for modules from looking everywhere.
    pub obstacles: Vec<String>,
}

impl Outcome {
    pub fn shown(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| self.show_notes || finding.diagnostic.severity > Severity::Note)
    }

    pub fn releases(&self) -> impl Iterator<Item = (&Job, &Coverage)> {
        self.modules
            .iter()
            .flat_map(|module| module.report.releases.iter().map(|release| (&module.job, release)))
    }

    pub fn manifests(&self) -> impl Iterator<Item = (&Job, &Coverage)> {
        self.modules
            .iter()
            .flat_map(|module| module.report.manifests.iter().map(|manifest| (&module.job, manifest)))
    }

    /// The releases and manifests that are partial or skipped.
    pub fn incomplete(&self) -> impl Iterator<Item = (&Job, &Coverage)> {
        let all = self.releases().chain(self.manifests());
        all.filter(|(_, release)| matches!(release.status, Status::Partial | Status::Skipped))
    }

    pub fn has_crashed(&self) -> bool {
        self.modules.iter().any(Checked::has_crashed)
    }
}

impl Checker<'_> {
    pub fn outcome(&self, modules: Vec<Checked>) -> Outcome {
        let identity = |path: &Path| paths::identity(&*self.context.world, path);
        let (findings, ignored) = self.findings(&modules);
        let (accepted, findings) =
            findings.into_iter().partition(|finding| self.baseline.holds(self.context, finding));
        let nested = self.scope.nested.iter().filter(|module| {
            let module = identity(module);
            !modules.iter().any(|checked| checked.reaches(&module))
        });
        let unused_files = self.scope.files.iter().filter(|file| {
            let file = identity(file);
            !modules.iter().any(|checked| checked.uses(&file))
        });
        Outcome {
            nested: nested.cloned().collect(),
            unused_files: unused_files.cloned().collect(),
            obstacles: self.scope.obstacles.clone(),
            modules,
            findings,
            accepted,
            ignored,
            ..Outcome::default()
        }
    }

    /// The findings that stand, and how many a comment hides.
    fn findings(&self, modules: &[Checked]) -> (Vec<Finding>, usize) {
        let mut comments = Comments::read(self, modules);
        let found = modules
            .iter()
            .flat_map(|module| module.report.findings.iter().map(|finding| (&module.job, finding.clone())));
        let (ignored, standing): (Vec<_>, Vec<_>) = found.partition(|(_, finding)| comments.hide(finding));
        let standing = standing.into_iter().chain(comments.faults());
        let leveled = standing.filter_map(|(job, finding)| Some((job, self.leveled(finding)?)));
        (findings::merge(self.context, leveled), findings::merge(self.context, ignored.into_iter()).len())
    }

    /// The finding at the level that the settings give it, unless they switch it off. A bug of ours always shows.
    pub(super) fn leveled(&self, finding: Diagnostic) -> Option<Diagnostic> {
        if finding.rule == &INTERNAL_ERROR {
            return Some(finding);
        }
        Some(Diagnostic { severity: self.setup.config.severity(&finding)?, ..finding })
    }
}
