//! The findings that a repository has accepted for now, so that only new ones fail.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tfvalues_source::{FileKind, Severity};

use super::{Finding, Outcome};
use crate::context::Context;
use crate::error::Error;
use crate::paths;

pub const FILE_NAME: &str = ".tfvalues-baseline.json";
const VERSION: u32 = 1;
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error(
    "{path} is not a baseline that this tfvalues can read: {cause}; delete it and run with --write-baseline"
)]
pub struct BaselineError {
    path: PathBuf,
    cause: String,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    /// From the baseline's own folder.
    file: String,
    rule: String,
    fingerprint: String,
}

#[derive(Serialize, Deserialize)]
struct Stored<Findings> {
    version: u32,
    findings: Findings,
}

pub struct Baseline {
    pub path: PathBuf,
    entries: BTreeSet<Entry>,
}

impl Baseline {
    pub fn empty(path: PathBuf) -> Baseline {
        Baseline { path, entries: BTreeSet::new() }
    }

    pub fn read(context: &Context, path: PathBuf) -> Result<Baseline, Error> {
        let json = context.read_text(&path, MAX_BYTES)?;
        let entries = match serde_json::from_str::<Stored<serde_json::Value>>(&json) {
            Ok(Stored { version, .. }) if version != VERSION => Err(format!("its version is {version}")),
            stored => {
                stored.and_then(|stored| serde_json::from_value(stored.findings)).map_err(|e| e.to_string())
            }
        };
        match entries {
            Ok(entries) => Ok(Baseline { path, entries }),
            Err(cause) => Err(BaselineError { path, cause }.into()),
        }
    }

    pub fn holds(&self, context: &Context, finding: &Finding) -> bool {
        self.entries.contains(&self.entry(context, finding))
    }

    /// Takes in every error and warning. Entries for modules that this run did not check stay.
    pub fn accept(&mut self, context: &Context, outcome: &mut Outcome) {
        let faults = outcome.findings.extract_if(.., |finding| finding.diagnostic.severity > Severity::Note);
        outcome.accepted.extend(faults);
        let was_checked =
            |path: PathBuf| outcome.modules.iter().any(|module| module.uses(&path) || module.reaches(&path));
        let folder = paths::parent(&self.path);
        self.entries
            .retain(|entry| !context.world.canonical(&folder.join(&entry.file)).ok().is_none_or(was_checked));
        let entries: Vec<Entry> =
            outcome.accepted.iter().map(|finding| self.entry(context, finding)).collect();
        self.entries.extend(entries);
    }

    pub fn write(&self) -> Result<(), Error> {
        let stored = Stored { version: VERSION, findings: &self.entries };
        Ok(tfvalues_host::write(&self.path, &format!("{:#}\n", serde_json::json!(stored)))?)
    }

    fn entry(&self, context: &Context, finding: &Finding) -> Entry {
        // Other kinds of file lie where a cache or `init` put them, which differs between machines.
        let file = context.sources.get(finding.diagnostic.label.span.file);
        let own = file.as_ref().filter(|file| file.id.kind() == Some(FileKind::Config));
        let path = own.map_or(finding.directory(), |file| &file.path);
        Entry {
            file: paths::portable(&paths::relative(&*context.world, &paths::parent(&self.path), path)),
            rule: finding.diagnostic.rule.name.to_owned(),
            fingerprint: finding.fingerprint.clone(),
        }
    }
}
