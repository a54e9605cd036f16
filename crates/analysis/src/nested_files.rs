//! Searches the folders that a flag names.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use tfvalues_source::{EntryKind, World};

/// The files below `top` that are not hidden, at any depth, in order of path. A folder for which `is_whole`
/// holds is given like a file. One that several links lead to is searched once.
pub(crate) fn below(
    world: &dyn World,
    top: &Path,
    is_whole: impl Fn(&Path) -> bool,
) -> io::Result<Vec<PathBuf>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = vec![(top.to_owned(), EntryKind::Directory)];
    while let Some((path, kind)) = pending.pop() {
        if kind == EntryKind::File || is_whole(&path) {
            found.push(path);
        } else if seen.insert(world.canonical(&path)?) {
            let entries = world.list(&path)?.into_iter().rev().filter(|entry| !entry.name.starts_with('.'));
            pending.extend(entries.map(|entry| (path.join(entry.name), entry.kind)));
        }
    }
    Ok(found)
}
