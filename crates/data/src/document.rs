//! What decoding YAML or JSON gives.

use tfvalues_source::{KeyPath, Mark, Text};

use crate::Node;

/// Deeper nesting is refused, as Go's decoders refuse it.
pub const MAX_DEPTH: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Null if the text is empty or holds only comments.
    pub root: Node,
    pub duplicates: Vec<Duplicate>,
    /// Where the first further YAML document that is not empty starts.
    pub next_document: Option<Mark>,
}

/// A key that one map has twice. The later one wins.
#[derive(Clone, Debug)]
pub struct Duplicate {
    /// It ends in the key.
    pub path: KeyPath,
    pub earlier: Text,
    pub later: Text,
    /// What stood at the earlier key.
    pub lost: Node,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct DecodeError {
    /// In Go's words, without the `yaml: line 3: ` before them.
    pub message: Text,
    /// Where the decoder gave up, in bytes.
    pub offset: usize,
    /// Where the unfinished thing started, such as an unclosed quote. It is `offset` if there is none.
    pub context_offset: usize,
    /// The line that go-yaml names, if it names one.
    pub line: Option<usize>,
    /// The text had holes, or we met a limit of our own, so the real decoder may well accept it.
    pub uncertain: bool,
    /// The mark of the text at `offset`.
    pub mark: Box<Mark>,
}
