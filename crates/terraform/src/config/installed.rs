//! The modules that `terraform get` has downloaded.

use std::collections::HashMap;

use serde::Deserialize;

use super::version::{Range, Version};

/// Why the module of a call cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    /// It is remote, and has not been downloaded.
    NotInstalled,
    /// What was downloaded is not the version that the call now asks for.
    Outdated,
    /// It is local, and its folder is missing or has no Terraform files.
    NoFolder,
    /// The call itself is at fault, which is among the configuration's diagnostics.
    Refused,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Record {
    key: String,
    #[serde(default)]
    pub source: String,
    version: Option<String>,
    /// From the root's folder.
    pub dir: String,
}

/// Reads `modules.json`. A key is the names of the calls, joined by dots.
pub(super) fn records(text: &str) -> serde_json::Result<HashMap<String, Record>> {
    #[derive(Deserialize)]
    struct Manifest {
        #[serde(rename = "Modules")]
        modules: Option<Vec<Record>>,
    }
    let modules = serde_json::from_str::<Manifest>(text)?.modules.unwrap_or_default();
    Ok(modules.into_iter().map(|record| (record.key.clone(), record)).collect())
}

pub(super) fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
}

impl Record {
    /// Terraform rewrites a source before it records it, so only the revision is compared.
    pub fn is_outdated(&self, source: Option<&str>, constraints: Option<&str>) -> bool {
        let versions =
            constraints.and_then(Range::parse).zip(self.version.as_deref().and_then(Version::parse));
        versions.is_some_and(|(range, version)| !range.allows(version))
            || source
                .is_some_and(|source| is_local(&self.source) || revision(source) != revision(&self.source))
    }
}

fn revision(source: &str) -> Option<String> {
    let (_, query) = source.split_once('?')?;
    let revision = query.split('&').find_map(|pair| pair.strip_prefix("ref="))?;
    Some(revision.split("//").next()?.replace("%2F", "/").replace("%2B", "+"))
}
