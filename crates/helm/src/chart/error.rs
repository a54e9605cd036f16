//! Why a chart cannot be loaded.

use std::io;
use std::path::PathBuf;

use tfvalues_source::{Span, Text};

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is not a chart: Chart.yaml file is missing", path.display())]
    NoChartFile { path: PathBuf },
    #[error("{} is not a chart archive: {reason}", path.display())]
    BadArchive { path: PathBuf, reason: String },
    #[error("{} {limit}", path.display())]
    TooLarge { path: PathBuf, limit: Limit },
    /// A file of the chart says something that Helm refuses.
    #[error("cannot load {}: {message}", path.display())]
    Invalid { path: PathBuf, span: Span, message: Text },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("is larger than the maximum file size of a chart, {} MiB", Limit::FILE_BYTES >> 20)]
    File,
    #[error("unpacks to more than the maximum size of a chart, {} MiB", Limit::ARCHIVE_BYTES >> 20)]
    Archive,
    #[error(
        "takes the chart past {} MiB or {} files; list what it does not need in .helmignore",
        Limit::TOTAL_BYTES >> 20,
        Limit::ENTRIES
    )]
    Total,
    #[error("is nested more than {} levels deep; look for a link that leads in a circle", Limit::DEPTH)]
    Depth,
    #[error("lists more than {} dependencies", Limit::SUBCHARTS)]
    Dependencies,
    #[error("has a `parent` of more than {} keys in `import-values`", Limit::IMPORT_KEYS)]
    Import,
}

impl Limit {
    pub(super) const FILE_BYTES: usize = 5 << 20;
    pub(super) const ARCHIVE_BYTES: usize = 100 << 20;
    pub(super) const TOTAL_BYTES: usize = 256 << 20;
    pub(super) const ENTRIES: usize = 50_000;
    pub(super) const DEPTH: usize = 32;
    /// Of one release, where aliases within aliases multiply them.
    pub(crate) const SUBCHARTS: usize = 1_000;
    /// Everything that walks a tree of values recurses.
    pub(super) const IMPORT_KEYS: usize = 100;
}
