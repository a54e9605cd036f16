//! How a chart is asked of a repository or registry. Only the host can answer.

use std::path::PathBuf;

use crate::Chart;
use crate::semver::{Constraint, Version};

pub trait Downloader: Send + Sync {
    /// The chart, which is downloaded and loaded once however many threads ask.
    fn fetch(&self, request: &Request) -> Result<Download, DownloadError>;
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Request {
    /// An address, the name of a repository in Helm's configuration, or nothing.
    pub repository: String,
    /// A name, `repository/name`, or the address of an archive or of a chart in a registry.
    pub chart: String,
    /// A version, a range, or nothing.
    pub version: String,
    /// With no `version`, admit pre-releases.
    pub devel: bool,
    pub access: Access,
}

/// What the checked code says about reaching a chart. None of it is trusted.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// Only the cache may answer.
    pub offline: bool,
    pub login: Option<Login>,
    pub tls: Tls,
    /// Send `login` for an archive that the index puts on another host, too.
    pub pass_credentials: bool,
    /// Logins by the address of their registry.
    pub registries: Vec<(String, Login)>,
    /// In place of Helm's `repositories.yaml`.
    pub repository_config: Option<PathBuf>,
    /// In place of Helm's `registry/config.json`.
    pub registry_config: Option<PathBuf>,
}

/// It has no `Debug`, so that nothing that holds it can be printed.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Login {
    pub username: String,
    pub password: String,
}

/// Files of PEM text.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Tls {
    pub ca_file: Option<PathBuf>,
    pub cert_file: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Download {
    pub chart: Chart,
    /// It is the cache's best match, and the repository could not be asked for a better one.
    pub is_approximate: bool,
}

/// Why a chart cannot be had. No text in it holds a login or a query.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DownloadError {
    #[error("it is not in the cache")]
    Offline,
    /// The repository answered, and these are its versions that come closest.
    #[error("the repository has no such {}", if nearest.is_empty() { "chart" } else { "version" })]
    NotPublished { nearest: Vec<String> },
    #[error("Helm's configuration has no repository named `{0}`")]
    UnknownRepository(String),
    #[error("{host} refuses access")]
    Denied { host: String },
    #[error("{host} cannot be reached: {cause}")]
    Unreachable { host: String, cause: String },
    #[error("{url} answers with status {status}")]
    Status { url: String, status: u16 },
    /// An address, a file or an answer is not what it must be.
    #[error("{0}")]
    Unusable(String),
}

const NEAREST_ON_EACH_SIDE: usize = 2;

impl Request {
    /// The last part of `chart`, which holds no login or query.
    pub fn name(&self) -> &str {
        let path = match self.chart.split_once("://") {
            Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
            None => &self.chart,
        };
        let path = path.split(['?', '#']).next().unwrap_or_default();
        path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// Whether `version` is one whole version, and no range.
    pub fn is_pinned(&self) -> bool {
        let numbers = self.version.split(['-', '+']).next().unwrap_or_default();
        numbers.split('.').count() == 3 && self.version.parse::<Version>().is_ok()
    }

    /// Whether a repository that has this version gives it, whatever else it has.
    pub fn is_exactly(&self, version: &str) -> bool {
        version == self.version
            || (self.is_pinned() && version.trim_start_matches('v') == self.version.trim_start_matches('v'))
    }

    /// The versions that it admits, or `None` if `version` is no range.
    pub fn range(&self) -> Option<Constraint> {
        let any = if self.devel { ">0.0.0-0" } else { "*" };
        if self.version.is_empty() { any } else { &self.version }.parse().ok()
    }

    /// The one with that very text, or else the newest in range, as Helm's `IndexFile.Get` chooses.
    pub fn choose<'a, T>(
        &self,
        offers: &'a [T],
        version: impl Fn(&T) -> &str,
    ) -> Result<&'a T, DownloadError> {
        let mut valid: Vec<(Version, &T)> =
            offers.iter().rev().filter_map(|offer| Some((version(offer).parse().ok()?, offer))).collect();
        valid.sort_by(|(a, _), (b, _)| a.cmp(b));
        let range = self.range();
        let exact = valid.iter().rfind(|(_, offer)| version(offer) == self.version);
        let chosen = exact
            .or_else(|| valid.iter().rfind(|(it, _)| range.as_ref().is_some_and(|range| range.matches(it))));
        chosen.map(|(_, offer)| *offer).ok_or_else(|| {
            let aim = self.version.trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<Version>();
            let at = aim.map_or(valid.len(), |aim| valid.partition_point(|(it, _)| *it < aim));
            let around =
                valid.iter().take(at + NEAREST_ON_EACH_SIDE).skip(at.saturating_sub(NEAREST_ON_EACH_SIDE));
            DownloadError::NotPublished {
                nearest: around.map(|(_, offer)| version(offer).to_owned()).collect(),
            }
        })
    }
}
