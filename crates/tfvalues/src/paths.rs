//! Paths as arguments and settings files write them.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use tfvalues_source::{EntryKind, World, normalize};

pub fn absolute(world: &dyn World, path: &Path) -> PathBuf {
    normalize(&world.working_directory().join(path))
}

/// One name for a file, however it was reached.
pub fn identity(world: &dyn World, path: &Path) -> PathBuf {
    world.canonical(path).unwrap_or_else(|_| absolute(world, path))
}

/// The way from `base` to `path`, which is the same from every working directory.
pub fn relative(world: &dyn World, base: &Path, path: &Path) -> PathBuf {
    normalize(&pathdiff::diff_paths(absolute(world, path), absolute(world, base)).unwrap_or_default())
}

pub fn parent(path: &Path) -> PathBuf {
    normalize(&path.join(".."))
}

/// With `/` on every system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The top of the Git repository that the working directory is in, or else that directory.
pub fn repository_top(world: &dyn World) -> &Path {
    let here = world.working_directory();
    here.ancestors().find(|folder| is_repository_top(world, folder)).unwrap_or(here)
}

fn is_repository_top(world: &dyn World, folder: &Path) -> bool {
    world.kind(&folder.join(".git")).is_some()
}

/// Looks for a file in the folder that holds all of `paths`, then upwards to the top of the repository.
pub fn nearest_file(world: &dyn World, name: &str, paths: &[PathBuf]) -> Option<PathBuf> {
    let mut folder = normalize(paths.first()?);
    loop {
        let here = absolute(world, &folder);
        if paths.iter().all(|path| absolute(world, path).starts_with(&here)) {
            let file = normalize(&folder.join(name));
            if world.kind(&file) == Some(EntryKind::File) {
                return Some(file);
            }
            if is_repository_top(world, &folder) {
                return None;
            }
        }
        here.parent()?;
        folder = parent(&folder);
    }
}
