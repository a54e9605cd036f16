//! The modules' reports after the settings, the ignore comments and the baseline have had their say.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_analysis::{Coverage, Status};
use tfvalues_source::{Diagnostic, Severity, SourceFile, Sources, World};

use super::ignores::{self, Ignore};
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

/// A file of the user's, with its ignore comments and the modules that read it.
struct Commented<'a> {
    file: Arc<SourceFile>,
    readers: Vec<&'a Checked>,
    ignores: Vec<Ignore>,
    faults: Vec<Diagnostic>,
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
        let found =
            || modules.iter().flat_map(|module| module.report.findings.iter().map(|it| (&module.job, it)));
        let commented = commented_files(&self.world, &self.context.sources, modules);
        let ignores: Vec<&Ignore> = commented.iter().flat_map(|file| &file.ignores).collect();
        let (ignored, standing): (Vec<_>, Vec<_>) =
            found().partition(|(_, finding)| ignores.iter().any(|ignore| ignore.hides(finding)));
        let about_comments = commented.iter().flat_map(|file| self.comment_faults(file, &ignored));
        let standing =
            standing.into_iter().map(|(job, finding)| (job, finding.clone())).chain(about_comments);
        let leveled = standing.filter_map(|(job, finding)| {
            let severity = if finding.rule == &INTERNAL_ERROR {
                finding.severity
            } else {
                self.setup.config.severity(&finding)?
            };
            Some((job, Diagnostic { severity, ..finding }))
        });
        let ignored =
            findings::merge(self.context, ignored.iter().map(|(job, finding)| (*job, (*finding).clone())));
        (findings::merge(self.context, leveled), ignored.len())
    }

    fn comment_faults<'a>(
        &self,
        commented: &Commented<'a>,
        ignored: &[(&Job, &Diagnostic)],
    ) -> Vec<(&'a Job, Diagnostic)> {
        let Some(reader) = commented.readers.first() else { return Vec::new() };
        let is_sure = self.scope.covers(&paths::identity(&*self.context.world, &commented.file.path))
            && self.setup.chosen_environment().is_none()
            && commented.readers.iter().all(|reader| saw_everything(reader));
        let unused = commented
            .ignores
            .iter()
            .filter(|ignore| !ignored.iter().any(|(_, finding)| ignore.hides(finding)));
        let unused = unused
            .map(|ignore| if is_sure { ignore.unused() } else { ignore.unused().at_most(Severity::Note) });
        commented.faults.iter().cloned().chain(unused).map(|fault| (&reader.job, fault)).collect()
    }
}

/// An error stops the way of the value that it is about, and may keep later findings from arising.
fn saw_everything(module: &Checked) -> bool {
    let report = &module.report;
    report.releases.iter().chain(&report.manifests).all(|release| release.status == Status::Checked)
        && report.findings.iter().all(|finding| finding.severity < Severity::Error)
}

/// Each file is read again through `world`, so that it is the version that the reports are about.
fn commented_files<'a>(world: &dyn World, sources: &Sources, modules: &'a [Checked]) -> Vec<Commented<'a>> {
    let mut readers: BTreeMap<&Path, Vec<&Checked>> = BTreeMap::new();
    for module in modules {
        module.report.files.iter().for_each(|path| readers.entry(path).or_default().push(module));
    }
    let commented = |(path, readers)| {
        let file = ignores::file_with_comments(world, sources, path)?;
        let (ignores, faults) = ignores::read(&file);
        Some(Commented { file, readers, ignores, faults })
    };
    readers.into_iter().filter_map(commented).collect()
}
