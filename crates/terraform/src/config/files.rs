//! Which files of a folder make a module, and how paths and bytes become text.

use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tfvalues_source::{Entry, EntryKind, FileKind, SourceFile, Sources, World, normalize};

/// The largest configuration file that is read.
const MAX_FILE_BYTES: usize = 16 << 20;

/// Each ending, with the one that OpenTofu reads in its place.
const ENDINGS: [(&str, Option<&str>); 4] =
    [(".tf", Some(".tofu")), (".tf.json", Some(".tofu.json")), (".tofu", None), (".tofu.json", None)];

#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error("it does not exist")]
    Missing,
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is not valid UTF-8")]
    NotUtf8,
    #[error("{0}")]
    Other(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        match error.kind() {
            io::ErrorKind::NotFound => ReadError::Missing,
            io::ErrorKind::FileTooLarge => ReadError::TooLarge,
            _ => ReadError::Other(error),
        }
    }
}

fn split_ending(name: &str) -> Option<(&str, Option<&'static str>)> {
    ENDINGS.iter().find_map(|(ending, preferred)| Some((name.strip_suffix(ending)?, *preferred)))
}

/// Whether Terraform or OpenTofu reads a file of this name as part of a module.
pub fn is_configuration_file(name: &str) -> bool {
    !name.starts_with('.') && split_ending(name).is_some()
}

pub(super) fn is_override(name: &str) -> bool {
    split_ending(name).is_some_and(|(stem, _)| stem == "override" || stem.ends_with("_override"))
}

/// The names of a module's files, with the override files last.
pub(super) fn configuration_files(entries: &[Entry]) -> Vec<&str> {
    let is_replaced = |name: &str| {
        let Some((stem, Some(ending))) = split_ending(name) else { return false };
        entries.binary_search_by_key(&format!("{stem}{ending}").as_str(), |entry| &entry.name).is_ok()
    };
    let files = entries.iter().filter(|entry| entry.kind == EntryKind::File).map(|entry| entry.name.as_str());
    let mut names: Vec<_> = files.filter(|name| is_configuration_file(name) && !is_replaced(name)).collect();
    names.sort_by_key(|name| is_override(name));
    names
}

/// Whether a file of this name shows that its folder is applied, and not only called.
pub(super) fn marks_a_root(name: &str) -> bool {
    name == super::providers::LOCK_FILE || name.ends_with(".tfvars") || name.ends_with(".tfvars.json")
}

/// A file, and whether it is all UTF-8. Other bytes become replacement characters.
pub(super) fn read_text(
    world: &dyn World,
    sources: &Sources,
    path: &Path,
    kind: FileKind,
) -> Result<(Arc<SourceFile>, bool), ReadError> {
    let bytes = world.read(path, MAX_FILE_BYTES)?;
    let text = String::from_utf8_lossy(&bytes);
    let is_utf8 = matches!(text, Cow::Borrowed(_));
    Ok((sources.add(path, kind, text), is_utf8))
}

/// The clean path of what a program running in `directory` finds at `path`.
pub(super) fn resolve(world: &dyn World, directory: &Path, path: &Path) -> PathBuf {
    let joined = directory.join(path);
    let clean = normalize(&joined);
    if !path.components().any(|component| component == Component::ParentDir) {
        return clean;
    }
    // After a symbolic link, `..` leads somewhere else than the path's text says.
    match (world.canonical(&joined), world.canonical(world.working_directory())) {
        (Ok(real), Ok(base)) if world.canonical(&clean).ok().as_ref() != Some(&real) => {
            relative_path(&base, &real)
        }
        _ => clean,
    }
}

/// The way from one clean absolute path to another.
pub(super) fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    normalize(&up.chain(to.components().skip(shared)).collect::<PathBuf>())
}
