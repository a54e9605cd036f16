//! Fixes module after module in memory, since they may share files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tfvalues_analysis::{EditedFile, Fixed};
use tfvalues_host::Rewrite;
use tfvalues_source::{Diagnostic, Safety, Severity, Span, World};

use super::{Checked, Checker, Job, MAX_FILE_BYTES, findings, ignores};
use crate::error::Error;
use crate::{panics, paths};

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("they would add an error to {0}")]
    Harm(String),
    #[error("{0} is not UTF-8, and writing it would lose characters; save it as UTF-8")]
    NotUtf8(PathBuf),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Panic(#[from] panics::Panic),
}

#[derive(Default)]
pub struct Fixes {
    /// By identity: the bytes on disk, and the way from their text to that after the last fix.
    files: BTreeMap<PathBuf, (Vec<u8>, EditedFile)>,
    pub applied: usize,
    /// Why some module's fixes were left out.
    pub obstacles: Vec<String>,
}

impl Fixes {
    pub fn files(&self) -> impl Iterator<Item = &EditedFile> {
        self.files.values().map(|(_, file)| file)
    }

    pub fn write(&self) -> Result<(), Error> {
        let rewrites = self.files.values().map(|(bytes, file)| Rewrite {
            path: &file.before.path,
            before: bytes,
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
            let adopted =
                fixed.map_err(Obstacle::from).and_then(|fixed| self.adopt(modules, index, fixed, &mut fixes));
            if let Err(cause) = adopted {
                fixes.obstacles.push(format!("the fixes for {name} were left out: {cause}"));
            }
        }
        // What is left was tried and did not hold, so it is not offered again.
        let left = modules.iter_mut().flat_map(|module| &mut module.report.findings);
        left.for_each(|finding| finding.fixes.retain(|fix| fix.safety > safety));
        fixes
    }

    /// Nobody expects an edit for a finding that they have silenced.
    fn is_reported(&self, job: &Job, finding: &Diagnostic, least: Severity) -> bool {
        let Checker { context, baseline, .. } = self;
        let is_ignored = |place: Span| {
            let ignores = context.sources.get(place.file).map(|file| ignores::read(&file).0);
            ignores.iter().flatten().any(|ignore| ignore.covers(finding.rule, place))
        };
        let is_accepted = |leveled: Diagnostic| {
            let alone = || findings::merge(context, std::iter::once((job, leveled)));
            !baseline.is_empty() && alone().iter().any(|alone| baseline.holds(context, alone))
        };
        self.leveled(finding.clone())
            .is_some_and(|leveled| leveled.severity >= least && !is_accepted(leveled))
            && !ignores::places(finding).any(is_ignored)
    }

    fn adopt(
        &mut self,
        modules: &mut [Checked],
        author: usize,
        fixed: Fixed,
        fixes: &mut Fixes,
    ) -> Result<(), Obstacle> {
        let saved = fixed.files.iter().map(|file| self.bytes_behind(file)).collect::<Result<Vec<_>, _>>()?;
        self.recheck(modules, author, &fixed.files)?;
        fixes.applied += fixed.applied.len();
        for (bytes, file) in saved.into_iter().zip(fixed.files) {
            let known = fixes.files.entry(paths::identity(&self.world, &file.before.path));
            known.and_modify(|(_, known)| known.after = file.after.clone()).or_insert((bytes, file));
        }
        Ok(())
    }

    /// What a file held when its edits were made. Its text differs from that if it had to be decoded.
    fn bytes_behind(&self, file: &EditedFile) -> Result<Vec<u8>, Obstacle> {
        let bytes = self.world.read(&file.before.path, MAX_FILE_BYTES)?;
        if str::from_utf8(&bytes).is_ok() {
            Ok(file.before.text.as_bytes().to_vec())
        } else if file.after.text.contains(char::REPLACEMENT_CHARACTER) {
            Err(Obstacle::NotUtf8(file.before.path.clone()))
        } else {
            Ok(bytes)
        }
    }

    /// Moves on to the edited files, unless they harm another module that reads them with other inputs.
    fn recheck(
        &mut self,
        modules: &mut [Checked],
        author: usize,
        files: &[EditedFile],
    ) -> Result<(), Obstacle> {
        let (mut world, mut edited) = (self.world.clone(), Vec::new());
        for EditedFile { after, .. } in files {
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
