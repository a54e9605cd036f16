//! Folders that stand in for chart repositories.

use std::path::{Path, PathBuf};

use tfvalues_helm::Chart;
use tfvalues_helm::download::Request;
use tfvalues_helm::semver::Version;
use tfvalues_source::{EntryKind, World};

use super::Provenance;

const MAX_DEPTH: usize = 8;

/// The charts of all mirrors, in the order given.
pub(super) struct Mirror(Vec<Held>);

struct Held {
    name: String,
    version: String,
    path: PathBuf,
}

impl Mirror {
    pub fn index(world: &dyn World, folders: &[PathBuf]) -> Mirror {
        let mut mirror = Mirror(Vec::new());
        folders.iter().for_each(|folder| mirror.add_folder(world, folder, 0));
        mirror
    }

    fn add_folder(&mut self, world: &dyn World, folder: &Path, depth: usize) {
        if world.kind(&folder.join("Chart.yaml")).is_some() {
            return self.add(world, folder.to_owned());
        }
        for entry in
            world.list(folder).unwrap_or_default().iter().filter(|entry| !entry.name.starts_with('.'))
        {
            match entry.kind {
                EntryKind::Directory if depth < MAX_DEPTH => {
                    self.add_folder(world, &folder.join(&entry.name), depth + 1)
                }
                EntryKind::File if entry.name.ends_with(".tgz") => self.add(world, folder.join(&entry.name)),
                _ => {}
            }
        }
    }

    fn add(&mut self, world: &dyn World, path: PathBuf) {
        if let Ok(chart) = Chart::peek(world, &path) {
            self.0.push(Held { name: chart.name.to_string(), version: chart.version.to_string(), path });
        }
    }

    /// The chart with that very version, or else the newest that the version admits.
    pub fn find(&self, wanted: &Request) -> Option<(&Path, Provenance)> {
        let name = wanted.name();
        let bare = |version: &str| version.trim_start_matches('v').to_owned();
        let is_exact = |held: &&Held| {
            (held.name == name && bare(&held.version) == bare(&wanted.version))
                || name == format!("{}-{}.tgz", held.name, held.version)
        };
        if let Some(held) = self.0.iter().rev().filter(is_exact).max_by_key(|held| held.likeness(wanted)) {
            return Some((&held.path, Provenance::Remote));
        }
        let range = wanted.range()?;
        let admitted = self.0.iter().rev().filter(|held| held.name == name).filter_map(|held| {
            let version: Version = held.version.parse().ok()?;
            range.matches(&version).then_some((held, version))
        });
        let (held, _) = admitted.max_by_key(|(held, version)| (held.likeness(wanted), version.clone()))?;
        Some((&held.path, Provenance::Approximate))
    }
}

impl Held {
    /// Two publishers may use one name, and their folders are usually named after them.
    fn likeness(&self, wanted: &Request) -> usize {
        let (path, address) =
            (self.path.to_string_lossy(), format!("{} {}", wanted.repository, wanted.chart));
        let words = address.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| word.len() > 2);
        words
            .filter(|word| !matches!(*word, "charts" | "helm" | "helm-charts") && path.contains(word))
            .count()
    }
}
