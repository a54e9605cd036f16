//! The output of `helm template`.

use tfvalues_source::Text;

use crate::glob::Glob;
use crate::render::split;
use crate::{Manifest, Rendering};

const SOURCE_LINE: &str = "---\n# Source: ";

/// Which parts of a release to print.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub include_crds: bool,
    pub no_hooks: bool,
    pub skip_tests: bool,
    /// Patterns such as `templates/*.yaml`. With none, everything is printed.
    pub show_only: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("could not find template {0} in chart")]
pub struct NoSuchTemplate(String);

impl Listing {
    pub fn print(&self, rendering: &Rendering) -> Result<String, NoSuchTemplate> {
        let (proper, hooks): (Vec<&Manifest>, _) =
            rendering.manifests.iter().partition(|manifest| manifest.hooks.is_empty());
        let size =
            |manifest: &Manifest| SOURCE_LINE.len() + manifest.template.len() + manifest.text.len() + 2;
        let mut stream = String::with_capacity(rendering.manifests.iter().map(size).sum::<usize>() + 1);
        for (path, file) in rendering.crd_files().filter(|_| self.include_crds) {
            push_document(&mut stream, &path, &String::from_utf8_lossy(&file.bytes));
        }
        for manifest in proper {
            push_document(&mut stream, &manifest.template, manifest.text.as_str());
        }
        stream.truncate(stream.trim_end().len());
        stream.push('\n');
        for hook in hooks.iter().filter(|hook| !(self.no_hooks || self.skip_tests && hook.is_test())) {
            push_document(&mut stream, &hook.template, hook.text.as_str());
        }
        if self.show_only.is_empty() { Ok(stream) } else { self.select(&stream.into()) }
    }

    /// Helm cuts its own output up again, so of a CRD file with several documents only the first is found.
    fn select(&self, stream: &Text) -> Result<String, NoSuchTemplate> {
        let (documents, mut selected) = (split(stream), String::new());
        for pattern in &self.show_only {
            let glob = Glob::of_path(pattern);
            let matches = |document: &&Text| {
                glob.as_ref().zip(source(document.as_str())).is_some_and(|(glob, path)| glob.matches(path))
            };
            let before = selected.len();
            selected.extend(documents.iter().filter(matches).flat_map(|text| ["---\n", text.as_str(), "\n"]));
            if selected.len() == before {
                return Err(NoSuchTemplate(pattern.clone()));
            }
        }
        Ok(selected)
    }
}

fn push_document(stream: &mut String, path: &str, text: &str) {
    stream.extend([SOURCE_LINE, path, "\n", text, "\n"]);
}

/// The template that a document names as its source, without the chart's own name.
fn source(document: &str) -> Option<&str> {
    document.split_once("# Source: ")?.1.split_once('/')?.1.lines().next()
}
