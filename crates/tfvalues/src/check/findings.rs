//! One finding for each cause, in a stable order.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use tfvalues_source::Diagnostic;

use super::{Job, fingerprints};
use crate::context::Context;
use crate::paths;
use crate::report::Reporter;

pub struct Finding {
    pub diagnostic: Diagnostic,
    /// The folder and environment of each job that found it.
    pub found_in: Vec<(PathBuf, Option<String>)>,
    /// Unique within its file. It is made from masked text, so it says nothing of a secret.
    pub fingerprint: String,
}

impl Finding {
    /// The folder of the first module that it was found in.
    pub fn directory(&self) -> &Path {
        self.found_in.first().map_or(Path::new("."), |(directory, _)| directory)
    }

    fn new(job: &Job, diagnostic: Diagnostic) -> Finding {
        let found_in = vec![(job.target.directory.clone(), job.environment.clone())];
        Finding { diagnostic, found_in, fingerprint: String::new() }
    }

    fn absorb(&mut self, mut other: Finding) {
        // What is a guess in one module may be proved in another.
        if other.diagnostic.severity > self.diagnostic.severity {
            std::mem::swap(&mut self.diagnostic, &mut other.diagnostic);
        }
        self.diagnostic.addresses.append(&mut other.diagnostic.addresses);
        self.diagnostic.addresses.sort();
        self.diagnostic.addresses.dedup();
        self.found_in.append(&mut other.found_in);
        self.found_in.dedup();
    }
}

pub(super) fn merge<'a>(
    context: &Context,
    found: impl Iterator<Item = (&'a Job, Diagnostic)>,
) -> Vec<Finding> {
    // Fingerprints and order must not depend on `--show-sensitive`.
    let reporter = Reporter { show_sensitive: false, ..context.reporter() };
    let mut causes = IndexMap::new();
    for (job, diagnostic) in found {
        let span = diagnostic.label.span;
        let path = context
            .sources
            .get(span.file)
            .map_or_else(|| job.target.directory.clone(), |file| file.path.clone());
        let cause = (
            paths::identity(&*context.world, &path),
            span.range(),
            diagnostic.rule.name,
            diagnostic.message.clone(),
        );
        let finding = Finding::new(job, diagnostic);
        match causes.get_mut(&cause) {
            Some(earlier) => Finding::absorb(earlier, finding),
            None => _ = causes.insert(cause, finding),
        }
    }
    let mut findings: Vec<Finding> = causes.into_values().collect();
    findings.sort_by_cached_key(|Finding { diagnostic, .. }| {
        (reporter.place(diagnostic.label.span), diagnostic.rule.name, diagnostic.message.to_string())
    });
    fingerprints::assign(reporter, &mut findings);
    findings
}
