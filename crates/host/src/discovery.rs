//! Finds the folders of a repository that hold Terraform files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use tfvalues_source::normalize;

#[derive(Debug, thiserror::Error)]
#[error("cannot search for modules: {0}")]
pub struct DiscoveryError(#[from] ignore::Error);

/// Each folder at or below `top` with a file whose name `is_wanted`, and what could not be searched.
///
/// It passes over what `.gitignore` names, hidden folders such as `.terraform`, and links to folders.
pub fn folders_with(
    top: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> (BTreeSet<PathBuf>, Vec<DiscoveryError>) {
    let (mut folders, mut errors) = (BTreeSet::new(), Vec::new());
    // A developer's own ignore rules are left out, so that CI finds the same modules.
    for entry in WalkBuilder::new(top).require_git(in_repository(top)).git_global(false).build() {
        match entry {
            Ok(entry) if is_wanted(&entry.file_name().to_string_lossy()) && entry.path().is_file() => {
                folders.extend(entry.path().parent().map(normalize));
            }
            Ok(_) => {}
            Err(error) => errors.push(error.into()),
        }
    }
    (folders, errors)
}

/// In a repository, ignore files above its top do not count. An exported tree has no `.git`, yet its own do.
fn in_repository(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(|above| above.join(".git").exists()))
}
