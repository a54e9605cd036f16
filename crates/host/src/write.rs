//! Writes users' files so that a crash leaves each one whole, and Ctrl-C all of them old or all new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::interrupt::Uninterrupted;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{0} changed while it was being checked, so nothing was written; run the command again")]
    Changed(PathBuf),
    #[error("{0} is read-only, so nothing was written")]
    ReadOnly(PathBuf),
    #[error("{0} is not a regular file, so nothing was written")]
    NotRegular(PathBuf),
    #[error("cannot write {path}: {source}")]
    Io { path: PathBuf, source: io::Error },
}

/// A file's new text, with the bytes that it was made from.
#[derive(Clone, Copy, Debug)]
pub struct Rewrite<'a> {
    pub path: &'a Path,
    pub before: &'a [u8],
    pub after: &'a str,
}

/// New contents, already on disk beside the file that they will replace.
struct Staged {
    draft: NamedTempFile,
    target: PathBuf,
}

impl Staged {
    fn new(path: &Path, text: &str) -> io::Result<Staged> {
        // Resolved, so that a link stays a link and the file behind it is the one replaced.
        let target = fs::canonicalize(path)?;
        let metadata = fs::metadata(&target)?;
        let mut draft =
            tempfile::Builder::new().prefix(".tfvalues").tempfile_in(target.parent().unwrap_or(path))?;
        draft.write_all(text.as_bytes())?;
        // Only root may give a file away, and only root needs to: in a container, on a user's files.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        draft.as_file().set_permissions(metadata.permissions())?;
        draft.as_file().sync_all()?;
        Ok(Staged { draft, target })
    }

    fn commit(self) -> io::Result<()> {
        self.draft.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    |source| WriteError::Io { path: path.to_owned(), source }
}

/// Rewrites the files, or none of them if one cannot be prepared: a fix may span several.
pub fn rewrite(rewrites: &[Rewrite<'_>]) -> Result<(), WriteError> {
    let _uninterrupted = Uninterrupted::begin();
    let stage =
        |rewrite: &Rewrite<'_>| Staged::new(rewrite.path, rewrite.after).map_err(failed(rewrite.path));
    let staged = rewrites.iter().map(stage).collect::<Result<Vec<_>, _>>()?;
    for Rewrite { path, before, .. } in rewrites {
        if fs::metadata(path).map_err(failed(path))?.permissions().readonly() {
            return Err(WriteError::ReadOnly(path.into()));
        }
        if fs::read(path).map_err(failed(path))? != *before {
            return Err(WriteError::Changed(path.into()));
        }
    }
    staged
        .into_iter()
        .zip(rewrites)
        .try_for_each(|(staged, rewrite)| staged.commit().map_err(failed(rewrite.path)))
}

/// Creates a file or replaces it whole.
pub fn write(path: &Path, text: &str) -> Result<(), WriteError> {
    if path.exists() && !path.is_file() {
        return Err(WriteError::NotRegular(path.into()));
    }
    let _uninterrupted = Uninterrupted::begin();
    // Created first, so that a new file gets the user's usual permissions and not a temporary file's.
    let created = fs::OpenOptions::new().create(true).append(true).open(path).map(drop);
    created.and_then(|()| Staged::new(path, text)?.commit()).map_err(failed(path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_and_the_permissions_behind_it_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("shared.tf"), folder.path().join("main.tf"));
        write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("shared.tf", &link).unwrap();

        rewrite(&[Rewrite { path: &link, before: b"old", after: "new" }]).unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn one_file_that_changed_meanwhile_stops_them_all() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a.tf", "b.tf"].map(|name| folder.path().join(name));
        write(&paths[0], "old").unwrap();
        write(&paths[1], "edited by hand").unwrap();

        let refusal = rewrite(&paths.each_ref().map(|path| Rewrite { path, before: b"old", after: "new" }));

        assert!(matches!(refusal, Err(WriteError::Changed(path)) if path == paths[1]));
        assert_eq!(fs::read_to_string(&paths[0]).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a draft was left behind");
    }
}
