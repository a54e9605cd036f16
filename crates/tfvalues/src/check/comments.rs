//! The ignore comments of all files that a run read: what they hide, and which hide nothing.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_analysis::Status;
use tfvalues_source::{Diagnostic, FileId, FileKind, Severity, SourceFile, Span, World};

use super::ignores::{self, Ignore};
use super::{Checked, Checker, Job, MAX_FILE_BYTES};
use crate::paths;

/// A file of the user's that has comments, with the modules that read it through any link.
struct Commented<'a> {
    identity: PathBuf,
    readers: Vec<&'a Checked>,
    ignores: Vec<Ignore>,
    faults: Vec<Diagnostic>,
}

pub(super) struct Comments<'a> {
    checker: &'a Checker<'a>,
    files: Vec<Commented<'a>>,
    /// The position in `files` of each path to one of them.
    positions: HashMap<FileId, usize>,
    /// The names in comments that have hidden a finding.
    used: HashSet<Span>,
}

impl<'a> Comments<'a> {
    pub fn read(checker: &'a Checker<'a>, modules: &'a [Checked]) -> Comments<'a> {
        let mut readers: BTreeMap<&Path, Vec<&Checked>> = BTreeMap::new();
        for module in modules {
            module.report.files.iter().for_each(|path| readers.entry(path).or_default().push(module));
        }
        let mut comments =
            Comments { checker, files: Vec::new(), positions: HashMap::new(), used: HashSet::new() };
        for (path, readers) in readers {
            if let Some(file) = checker.file_with_comments(path) {
                comments.add(&file, readers);
            }
        }
        comments
    }

    fn add(&mut self, file: &SourceFile, readers: Vec<&'a Checked>) {
        let identity = paths::identity(&self.checker.world, &file.path);
        let position = self.files.iter().position(|known| known.identity == identity).unwrap_or_else(|| {
            let (ignores, faults) = ignores::read(file);
            self.files.push(Commented { identity, readers: Vec::new(), ignores, faults });
            self.files.len() - 1
        });
        self.files[position].readers.extend(readers);
        self.positions.insert(file.id, position);
    }

    /// Whether a comment covers any place that the finding shows. Each that does counts as used.
    pub fn hide(&mut self, finding: &Diagnostic) -> bool {
        let mut is_hidden = false;
        for place in ignores::places(finding) {
            let file = self.positions.get(&place.file).map(|position| &self.files[*position]);
            for ignore in
                file.iter().flat_map(|file| &file.ignores).filter(|it| it.covers(finding.rule, place))
            {
                self.used.insert(ignore.name);
                is_hidden = true;
            }
        }
        is_hidden
    }

    /// The findings about the comments themselves, once all others have been through [`Comments::hide`].
    pub fn faults(&self) -> Vec<(&'a Job, Diagnostic)> {
        let mut faults = Vec::new();
        for file in &self.files {
            let Some(reader) = file.readers.first() else { continue };
            let unused: Vec<_> =
                file.ignores.iter().filter(|ignore| !self.used.contains(&ignore.name)).collect();
            let is_sure = !unused.is_empty() && self.saw_every_use(file);
            let cap = if is_sure { Severity::Warning } else { Severity::Note };
            let unused = unused.iter().map(|ignore| ignore.unused().at_most(cap));
            faults.extend(file.faults.iter().cloned().chain(unused).map(|fault| (&reader.job, fault)));
        }
        faults
    }

    fn saw_every_use(&self, file: &Commented<'_>) -> bool {
        let checker = self.checker;
        checker.scope.covers(&file.identity)
            && checker.setup.chosen_environment().is_none()
            && file
                .readers
                .iter()
                .all(|reader| ran_to_the_end(reader) && checker.has_real_inputs(&reader.job))
    }
}

/// An error stops the way of the value that it is about, and may keep later findings from arising.
fn ran_to_the_end(module: &Checked) -> bool {
    let report = &module.report;
    report.releases.iter().chain(&report.manifests).all(|release| release.status == Status::Checked)
        && report.findings.iter().all(|finding| finding.severity < Severity::Error)
}

impl Checker<'_> {
    /// It is read again with the fixes so far, so that it is the version that the reports are about.
    fn file_with_comments(&self, path: &Path) -> Option<Arc<SourceFile>> {
        let is_installed = path.iter().any(|part| part == ".terraform");
        let bytes = (!is_installed).then(|| self.world.read(path, MAX_FILE_BYTES))?.ok()?;
        let text = String::from_utf8_lossy(&bytes);
        text.contains(ignores::MARKER).then(|| self.context.sources.add(path, FileKind::Config, &*text))
    }

    /// Otherwise a comment may be for a finding that only a caller's values or a `-var-file` bring about.
    fn has_real_inputs(&self, job: &Job) -> bool {
        let configuration = self.session.configuration(&job.target.directory);
        let inputs =
            tfvalues_vars::resolve(&self.world, &self.context.sources, &configuration, &job.target.inputs);
        let is_root = configuration.is_root() || job.environment.is_some();
        let is_planned = |name: &String| job.target.planned_inputs.contains_key(name);
        inputs.variables.iter().all(|input| is_planned(&input.name) || is_root && input.source.is_some())
    }
}
