//! Folders that stand in for chart repositories.

use std::io;
use std::path::{Path, PathBuf};

use tfvalues_helm::Chart;
use tfvalues_helm::download::Request;
use tfvalues_helm::semver::Version;
use tfvalues_source::World;

use super::Provenance;
use crate::nested_files;

/// The charts of all mirrors, in the order given.
pub(super) struct Mirror(Vec<Held>);

struct Held {
    name: String,
    version: String,
    path: PathBuf,
}

impl Mirror {
    pub fn index(world: &dyn World, folders: &[PathBuf]) -> io::Result<Mirror> {
        let is_chart = |folder: &Path| world.kind(&folder.join("Chart.yaml")).is_some();
        let mut held = Vec::new();
        for folder in folders {
            let mut paths = nested_files::below(world, folder, is_chart)?;
            paths.retain(|path| path.extension().is_some_and(|ending| ending == "tgz") || is_chart(path));
            held.extend(paths.into_iter().filter_map(|path| {
                let chart = Chart::peek(world, &path).ok()?;
                Some(Held { name: chart.name.to_string(), version: chart.version.to_string(), path })
            }));
        }
        Ok(Mirror(held))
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
