//! The findings that a repository has accepted for now, so that only new ones fail.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tfvalues_source::{FileKind, Severity};

use super::{Finding, Outcome};
use crate::context::Context;
use crate::error::Error;
use crate::paths;
use crate::rules::INTERNAL_ERROR;

pub const FILE_NAME: &str = ".tfvalues-baseline.json";
const VERSION: u64 = 1;
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error(
        "a newer tfvalues wrote {path}: its version is {version}, and this one reads {VERSION}; upgrade tfvalues"
    )]
    Newer { path: PathBuf, version: u64 },
    #[error("{path} is not a baseline: {cause}; mend it, or delete it and run with --write-baseline")]
    Damaged { path: PathBuf, cause: String },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Entry<File = String> {
    /// As stored, it starts at the baseline's own folder.
    file: File,
    rule: String,
    fingerprint: String,
}

/// All that every version has.
#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Deserialize)]
struct Stored {
    findings: BTreeSet<Entry>,
}

pub struct Baseline {
    pub path: PathBuf,
    entries: BTreeSet<Entry>,
    /// The entries that were read, by identity: a run may reach a file through another link than the writer did.
    held: HashSet<Entry<PathBuf>>,
}

impl Baseline {
    pub fn empty(path: PathBuf) -> Baseline {
        Baseline { path, entries: BTreeSet::new(), held: HashSet::new() }
    }

    pub fn read(context: &Context, path: PathBuf) -> Result<Baseline, Error> {
        let entries = parse(&path, &context.read_text(&path, MAX_BYTES)?)?;
        let folder = paths::parent(&path);
        let identified = |Entry { file, rule, fingerprint }| Entry {
            file: paths::identity(&*context.world, &folder.join::<String>(file)),
            rule,
            fingerprint,
        };
        Ok(Baseline { held: entries.iter().cloned().map(identified).collect(), entries, path })
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub fn holds(&self, context: &Context, finding: &Finding) -> bool {
        let identity = |path: &Path| paths::identity(&*context.world, path);
        !self.is_empty() && entries(context, finding, identity).any(|entry| self.held.contains(&entry))
    }

    /// Takes in every error and warning, and writes the file. Entries for modules that this run did not check stay.
    pub fn accept(mut self, context: &Context, outcome: &mut Outcome) -> Result<(), Error> {
        let is_fault = |Finding { diagnostic, .. }: &mut Finding| {
            diagnostic.severity > Severity::Note && diagnostic.rule != &INTERNAL_ERROR
        };
        outcome.accepted.extend(outcome.findings.extract_if(.., is_fault));
        let (world, folder) = (&*context.world, paths::parent(&self.path));
        let was_checked = |path: &Path| {
            let mut finished = outcome.modules.iter().filter(|module| !module.has_crashed());
            finished.any(|module| module.uses(path) || module.reaches(path))
        };
        self.entries
            .retain(|entry| world.canonical(&folder.join(&entry.file)).is_ok_and(|it| !was_checked(&it)));
        let stored = |path: &Path| paths::portable(&paths::relative(world, &folder, path));
        self.entries.extend(outcome.accepted.iter().flat_map(|finding| entries(context, finding, stored)));
        let document = serde_json::json!({"version": VERSION, "findings": self.entries});
        Ok(tfvalues_host::write(&self.path, &format!("{document:#}\n"))?)
    }
}

fn parse(path: &Path, json: &str) -> Result<BTreeSet<Entry>, BaselineError> {
    let damaged =
        |cause: &dyn ToString| BaselineError::Damaged { path: path.into(), cause: cause.to_string() };
    match serde_json::from_str::<Versioned>(json).map_err(|error| damaged(&error))?.version {
        VERSION => Ok(serde_json::from_str::<Stored>(json).map_err(|error| damaged(&error))?.findings),
        0 => Err(damaged(&"its version is 0")),
        version => Err(BaselineError::Newer { path: path.into(), version }),
    }
}

/// One for the user's file. Other kinds of file lie where a cache or `init` put them, which differs between
/// machines, so a finding in one has an entry for each module that it was found in.
fn entries<File>(
    context: &Context,
    finding: &Finding,
    file: impl Fn(&Path) -> File,
) -> impl Iterator<Item = Entry<File>> {
    let source = context.sources.get(finding.diagnostic.label.span.file);
    let files = match source.filter(|source| source.id.kind() == Some(FileKind::Config)) {
        Some(own) => vec![file(&own.path)],
        None => finding.found_in.iter().map(|(directory, _)| file(directory)).collect(),
    };
    files.into_iter().map(|file| Entry {
        file,
        rule: finding.diagnostic.rule.name.to_owned(),
        fingerprint: finding.fingerprint.clone(),
    })
}
