//! Fixes module after module in memory, since they may share files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tfvalues_analysis::{EditedFile, Fixed};
use tfvalues_host::Rewrite;
use tfvalues_source::{Diagnostic, Safety, Severity, World};

use super::{Checked, Checker, Job, findings, ignores};
use crate::error::Error;
use crate::{panics, paths};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("they would add an error to {0}")]
    Harm(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Panic(#[from] panics::Panic),
}

#[derive(Default)]
pub struct Fixes {
    /// By identity, each from the text on disk to that after the last fix.
    files: BTreeMap<PathBuf, EditedFile>,
    pub applied: usize,
    /// Why some module's fixes were left out.
    pub obstacles: Vec<String>,
}

impl Fixes {
    fn add(&mut self, world: &dyn World, fixed: Fixed) {
        self.applied += fixed.applied.len();
        for file in fixed.files {
            let known = self.files.entry(paths::identity(world, &file.before.path));
            known.and_modify(|known| known.after = file.after.clone()).or_insert(file);
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &EditedFile> {
        self.files.values()
    }

    pub fn write(&self) -> Result<(), Error> {
        let rewrites = self.files().map(|file| Rewrite {
            path: &file.before.path,
            before: &file.before.text,
            after: &file.after.text,
        });
        Ok(tfvalues_host::rewrite(&rewrites.collect::<Vec<_>>())?)
    }
}

impl Checker<'_> {
    /// Fixes the findings of at least that severity, and leaves in `modules` the reports that result.
    pub fn fix(&mut self, modules: &mut [Checked], safety: Safety, least: Severity) -> Fixes {
        let mut fixes = Fixes::default();
        for index in 0..modules.len() {
            let Checked { job, report, .. } = &modules[index];
            if report.findings.iter().all(|finding| finding.fixes.is_empty()) {
                continue;
            }
            let name = self.context.reporter().job_name(job);
            let is_wanted = |finding: &Diagnostic| self.is_reported(job, finding, least);
            let fixed = panics::contain(|| self.session.fix(&job.target, safety, &is_wanted));
            let adopted = fixed
                .map_err(Obstacle::from)
                .and_then(|fixed| self.adopt(modules, index, &fixed).map(|()| fixed));
            match adopted {
                Ok(fixed) => fixes.add(&self.world, fixed),
                Err(cause) => fixes.obstacles.push(format!("the fixes for {name} were left out: {cause}")),
            }
        }
        fixes
    }

    /// Nobody expects an edit for a finding that they have silenced.
    fn is_reported(&self, job: &Job, finding: &Diagnostic, least: Severity) -> bool {
        let Checker { context, setup, baseline, .. } = self;
        let places = std::iter::once(&finding.label).chain(&finding.related);
        let mut files = places.filter_map(|label| context.sources.get(label.span.file));
        let alone = findings::merge(context, std::iter::once((job, finding.clone())));
        setup.config.severity(finding).is_some_and(|severity| severity >= least)
            && !files.any(|file| ignores::read(&file).0.iter().any(|ignore| ignore.hides(finding)))
            && !alone.iter().any(|finding| baseline.holds(context, finding))
    }

    /// Takes over one module's edits, unless they harm another that reads the same files with other inputs.
    fn adopt(&mut self, modules: &mut [Checked], author: usize, fixed: &Fixed) -> Result<(), Obstacle> {
        let (mut world, mut edited) = (self.world.clone(), Vec::new());
        for EditedFile { after, .. } in &fixed.files {
            world.edit(&after.path, after.text.clone())?;
            edited.push(paths::identity(&world, &after.path));
        }
        let is_affected = |(_, module): &(usize, &mut Checked)| edited.iter().any(|file| module.uses(file));
        let affected: Vec<_> = modules.iter_mut().enumerate().filter(is_affected).collect();
        let session = self.session.with_world(Arc::new(world.clone()));
        let rechecked = self.run(&session, affected.iter().map(|(_, module)| module.job.clone()).collect());
        for ((index, before), after) in affected.iter().zip(&rechecked) {
            if *index != author && errors(after) > errors(before) {
                return Err(Obstacle::Harm(self.context.reporter().job_name(&after.job)));
            }
        }
        affected.into_iter().zip(rechecked).for_each(|((_, module), after)| *module = after);
        (self.world, self.session) = (world, session);
        Ok(())
    }
}

fn errors(module: &Checked) -> usize {
    module.report.findings.iter().filter(|finding| finding.severity == Severity::Error).count()
}
