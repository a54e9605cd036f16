//! Archives kept between runs, as `charts-v1/SOURCE/VERSION_DIGEST.tgz`.
//!
//! A file appears whole or not at all, and is checked against its name when read, so runs need no lock.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;
use tfvalues_helm::semver::Version;

use super::sha256;

const LAYOUT: &str = "charts-v1";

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

impl Cache {
    pub fn new(environment: &BTreeMap<String, String>) -> Cache {
        let chosen = environment.get("TFVALUES_CACHE_DIR").filter(|folder| !folder.is_empty());
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tfvalues"));
        Cache(chosen.map(PathBuf::from).or_else(usual))
    }

    /// The source's address is hashed, since it may hold a token.
    pub fn shelf(&self, source: &str) -> Shelf {
        Shelf(self.0.as_ref().map(|folder| folder.join(LAYOUT).join(sha256(source.as_bytes()))))
    }
}

impl Shelf {
    pub fn list(&self) -> Vec<Held> {
        let held = |path: PathBuf| {
            let (version, digest) = path.file_name()?.to_str()?.strip_suffix(".tgz")?.split_once('_')?;
            Some(Held { version: version.to_owned(), digest: digest.to_owned(), path })
        };
        let entries = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        entries.filter_map(|entry| held(entry.path())).collect()
    }

    /// The version and the archive, unless it is missing or damaged.
    pub fn read(&self, digest: &str) -> Option<(String, Vec<u8>)> {
        let held = self.list().into_iter().find(|held| held.digest == digest)?;
        let archive = fs::read(held.path).ok().filter(|archive| sha256(archive) == digest)?;
        Some((held.version, archive))
    }

    pub fn store(&self, version: &str, digest: &str, archive: &[u8]) -> io::Result<()> {
        let Some(folder) = &self.0 else { return Ok(()) };
        fs::create_dir_all(folder)?;
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(archive)?;
        draft.persist(folder.join(format!("{version}_{digest}.tgz")))?;
        let mut replaced =
            self.list().into_iter().filter(|held| held.version == version && held.digest != digest);
        replaced.try_for_each(|held| fs::remove_file(held.path))
    }
}
