//! Archives kept between runs, as `charts-v1/SOURCE/VERSION_DIGEST.tgz`.
//!
//! A file appears whole or not at all, and is checked against its name when read, so runs need no lock.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;
use tfvalues_helm::download::DownloadError;
use tfvalues_helm::semver::Version;

use super::{sha256, unusable};
use crate::interrupt::Uninterrupted;

/// Each version of the layout has a folder of its own, so that several releases can share a cache.
const LAYOUT_PREFIX: &str = "charts-v";
const VERSION: u32 = 1;

/// It has no folder if the user has no home.
pub(super) struct Cache(Option<PathBuf>);

/// The versions of one chart from one place.
pub(super) struct Shelf(Option<PathBuf>);

pub(super) struct Held {
    pub version: String,
    pub digest: String,
    path: PathBuf,
}

/// A version is safe as a file's name, and has no `_`.
pub(super) fn is_version(text: &str) -> bool {
    text.parse::<Version>().is_ok()
}

/// What cannot be listed is as good as absent.
fn entries(folder: &Option<PathBuf>) -> impl Iterator<Item = fs::DirEntry> {
    folder.iter().flat_map(fs::read_dir).flatten().flatten()
}

impl Cache {
    pub fn new(environment: &BTreeMap<String, String>) -> Cache {
        let chosen = environment.get("TFVALUES_CACHE_DIR").filter(|folder| !folder.is_empty());
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tfvalues"));
        Cache(chosen.map(PathBuf::from).or_else(usual))
    }

    /// The source's address is hashed, since it may hold a token.
    pub fn shelf(&self, source: &str) -> Shelf {
        let layout = self.0.as_ref().map(|folder| folder.join(format!("{LAYOUT_PREFIX}{VERSION}")));
        Shelf(layout.map(|layout| layout.join(sha256(source.as_bytes()))))
    }

    /// Why a chart that may not be downloaded is not here.
    pub fn miss(&self) -> DownloadError {
        let version = |name: &str| name.strip_prefix(LAYOUT_PREFIX)?.parse::<u32>().ok();
        match entries(&self.0).filter_map(|entry| version(entry.file_name().to_str()?)).max() {
            Some(newest) if newest > VERSION => unusable(format!(
                "a newer tfvalues wrote the cache, in version {newest}; upgrade, or run this one online once"
            )),
            _ => DownloadError::Offline,
        }
    }
}

impl Shelf {
    pub fn list(&self) -> Vec<Held> {
        let held = |path: PathBuf| {
            let (version, digest) = path.file_name()?.to_str()?.strip_suffix(".tgz")?.split_once('_')?;
            Some(Held { version: version.to_owned(), digest: digest.to_owned(), path })
        };
        entries(&self.0).filter_map(|entry| held(entry.path())).collect()
    }

    /// The version and the archive, unless it is missing or damaged.
    pub fn read(&self, digest: &str) -> Option<(String, Vec<u8>)> {
        let held = self.list().into_iter().find(|held| held.digest == digest)?;
        let archive = fs::read(held.path).ok().filter(|archive| sha256(archive) == digest)?;
        Some((held.version, archive))
    }

    pub fn store(&self, version: &str, digest: &str, archive: &[u8]) -> io::Result<()> {
        let Some(folder) = &self.0 else { return Ok(()) };
        let _uninterrupted = Uninterrupted::begin();
        fs::create_dir_all(folder)?;
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(archive)?;
        draft.persist(folder.join(format!("{version}_{digest}.tgz")))?;
        let mut replaced =
            self.list().into_iter().filter(|held| held.version == version && held.digest != digest);
        replaced.try_for_each(|held| fs::remove_file(held.path))
    }
}
