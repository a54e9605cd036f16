//! Gets charts from repositories and registries, through a cache.

mod cache;
mod helm_config;
mod http;
mod index;
mod memo;
mod registry;
mod source;
mod tls;
mod transport;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};
use tfvalues_helm::Chart;
use tfvalues_helm::download::{Download, DownloadError, Downloader, Request};
use tfvalues_source::{Sources, World};

use self::cache::{Cache, Shelf};
use self::helm_config::HelmConfig;
use self::http::{Endpoint, Http};
use self::index::Index;
use self::memo::Memo;
use self::registry::{Reference, Registry};
use self::source::{Repository, Source};
use crate::locked;

const MAX_ARCHIVE_BYTES: usize = 100 << 20;

type Result<T> = std::result::Result<T, DownloadError>;

/// The downloads of one run. It touches neither the disk nor the network until a chart is asked for.
pub struct Downloads {
    sources: Arc<Sources>,
    config: HelmConfig,
    cache: Cache,
    http: Http,
    answers: Memo<Request, Result<Download>>,
    indexes: Memo<Endpoint, Result<Arc<Index>>>,
    /// By source. The lock makes a request wait for another that may be downloading its chart.
    charts: Memo<String, Arc<Mutex<Loaded>>>,
}

impl Downloader for Downloads {
    fn fetch(&self, request: &Request) -> Result<Download> {
        self.answers.get(request, || {
            let (source, request) = Source::locate(request, &self.config)?;
            let identity = source.identity();
            let job = Job { downloads: self, request: &request, shelf: self.cache.shelf(&identity) };
            let loaded = self.charts.get(&identity, Arc::default);
            job.answer(&source, &mut locked(&loaded))
        })
    }
}

impl Downloads {
    pub fn new(world: Arc<dyn World>, sources: Arc<Sources>) -> Downloads {
        Downloads {
            sources,
            cache: Cache::new(world.environment()),
            http: Http::new(world.clone()),
            config: HelmConfig::new(world),
            answers: Memo::default(),
            indexes: Memo::default(),
            charts: Memo::default(),
        }
    }
}

/// The work for one request.
struct Job<'a> {
    downloads: &'a Downloads,
    request: &'a Request,
    shelf: Shelf,
}

/// The charts of one source that this run has loaded, by digest.
type Loaded = HashMap<String, Chart>;

impl Job<'_> {
    fn answer(&self, source: &Source, loaded: &mut Loaded) -> Result<Download> {
        let held = self.shelf.list();
        let mut pinned = held.iter().filter(|held| source.pins(self.request, &held.version));
        if let Some(chart) = pinned.find_map(|held| self.cached(&held.digest, loaded)) {
            return Ok(Download { chart, is_approximate: false });
        }
        let fresh = if self.request.access.offline {
            Err(self.downloads.cache.miss())
        } else {
            self.fresh(source, loaded)
        };
        match fresh {
            Ok(chart) => Ok(Download { chart, is_approximate: false }),
            Err(error @ DownloadError::NotPublished { .. }) => Err(error),
            Err(error) => {
                let best = self.request.choose(&held, |held| &held.version).ok();
                let chart = best.and_then(|held| self.cached(&held.digest, loaded)).ok_or(error)?;
                Ok(Download { chart, is_approximate: true })
            }
        }
    }

    fn fresh(&self, source: &Source, loaded: &mut Loaded) -> Result<Chart> {
        match source {
            Source::Listed(repository, name) => self.listed(repository, name, loaded),
            Source::Archive(endpoint) => self.keep(None, &self.archive(endpoint)?, loaded),
            Source::Registry(reference) => self.pulled(reference, None, loaded),
        }
    }

    fn listed(&self, repository: &Repository, name: &str, loaded: &mut Loaded) -> Result<Chart> {
        let Downloads { indexes, http, .. } = self.downloads;
        let endpoint = repository.index()?;
        let index = indexes.get(&endpoint, || Index::download(http, &endpoint).map(Arc::new))?;
        let entry = self.request.choose(index.entries(name), |entry| &entry.version)?;
        let url = repository.resolve(&entry.url)?;
        if url.scheme() == "oci" {
            return self.pulled(&Reference::parse(&url)?, Some(&entry.version), loaded);
        }
        self.verified(&entry.version, entry.sha256(), loaded, || self.archive(&repository.endpoint_for(url)))
    }

    /// `version` is the one that an index lists the reference under.
    fn pulled(&self, reference: &Reference, version: Option<&str>, loaded: &mut Loaded) -> Result<Chart> {
        let Downloads { http, config, .. } = self.downloads;
        let mut registry = Registry::new(http, config, reference, &self.request.access);
        let request =
            Request { version: version.unwrap_or(&self.request.version).to_owned(), ..self.request.clone() };
        let (tagged, digest) = registry.find(&request)?;
        self.verified(version.unwrap_or(&tagged), Some(&digest), loaded, || {
            registry.archive(&digest, &self.progress_label())
        })
    }

    fn archive(&self, endpoint: &Endpoint) -> Result<Vec<u8>> {
        self.downloads.http.bytes(endpoint, MAX_ARCHIVE_BYTES, &self.progress_label())
    }

    fn progress_label(&self) -> String {
        format!("{} {}", self.request.name(), self.request.version)
    }

    /// The chart with this digest, or else this version, which is downloaded only if the cache lacks it.
    fn verified(
        &self,
        version: &str,
        digest: Option<&str>,
        loaded: &mut Loaded,
        download: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Chart> {
        let held = self.shelf.list().into_iter().find(|held| held.version == version);
        let expected = digest.or(held.as_ref().map(|held| held.digest.as_str()));
        if let Some(chart) = expected.and_then(|digest| self.cached(digest, loaded)) {
            return Ok(chart);
        }
        let archive = download()?;
        if digest.is_some_and(|digest| digest != sha256(&archive)) {
            return Err(unusable("the archive does not match the digest that its repository lists"));
        }
        self.keep(Some(version), &archive, loaded)
    }

    /// Only what loads as a chart enters the cache.
    fn keep(&self, version: Option<&str>, archive: &[u8], loaded: &mut Loaded) -> Result<Chart> {
        let version = version.filter(|version| cache::is_version(version));
        let (chart, digest) = (self.load(version, archive)?, sha256(archive));
        // A cache that cannot be written costs only time.
        _ = self.shelf.store(version.unwrap_or(chart.version()), &digest, archive);
        Ok(loaded.entry(digest).or_insert(chart).clone())
    }

    fn cached(&self, digest: &str, loaded: &mut Loaded) -> Option<Chart> {
        if !loaded.contains_key(digest) {
            let (version, archive) = self.shelf.read(digest)?;
            loaded.insert(digest.to_owned(), self.load(Some(&version), &archive).ok()?);
        }
        loaded.get(digest).cloned()
    }

    fn load(&self, version: Option<&str>, archive: &[u8]) -> Result<Chart> {
        let name = self.request.name().split([':', '@']).next().unwrap_or_default();
        let label = match version.filter(|_| !name.ends_with(".tgz")) {
            Some(version) => format!("{name}-{version}.tgz"),
            None => name.to_owned(),
        };
        Chart::from_archive(&self.downloads.sources, Path::new(&label), archive).map_err(unusable)
    }
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The hexadecimal part of a SHA-256 digest, with or without the algorithm's name.
fn sha256_in(digest: &str) -> Option<&str> {
    let hex = digest.strip_prefix("sha256:").unwrap_or(digest);
    (hex.len() == 64 && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))).then_some(hex)
}

fn unusable(why: impl ToString) -> DownloadError {
    DownloadError::Unusable(why.to_string())
}
