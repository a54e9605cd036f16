//! What decoding YAML or JSON gives.

use std::ops::Range;

use tfvalues_source::{KeyPath, Mark, Segment, Text, Unknown, text};

use crate::Node;

/// Deeper nesting is refused, since everything that walks a tree recurses.
pub const MAX_DEPTH: usize = 1_000;
/// Each repeated key that is noted keeps its whole path.
const MAX_DUPLICATES: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Null if the text is empty or holds only comments.
    pub root: Node,
    pub duplicates: Vec<Duplicate>,
    /// Where the YAML that is never read starts: a further document that is not empty, or lines
    /// that are indented less than the first.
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

impl DecodeError {
    pub(crate) fn new(text: &Text, offset: usize, message: impl Into<Text>) -> DecodeError {
        let offset = text.as_str().floor_char_boundary(offset);
        DecodeError {
            message: message.into(),
            offset,
            context_offset: offset,
            line: None,
            uncertain: text.has_holes(),
            mark: Box::new(text.mark_of(offset..text.as_str().ceil_char_boundary(offset + 1))),
        }
    }

    /// A refusal of our own, which the real decoder may not share.
    pub(crate) fn limit(text: &Text, offset: usize, message: impl Into<Text>) -> DecodeError {
        DecodeError { uncertain: true, ..DecodeError::new(text, offset, message) }
    }

    pub(crate) fn too_deep(text: &Text, offset: usize) -> DecodeError {
        DecodeError::limit(text, offset, format!("nesting deeper than {MAX_DEPTH} levels is not supported"))
    }

    /// The whole message of go-yaml, such as `yaml: line 3: did not find expected key`.
    pub fn yaml_message(&self) -> Text {
        text!["yaml: ", self.line.map_or_else(String::new, |line| format!("line {line}: ")), &self.message]
    }
}

/// The repeated keys met so far. Each path grows on the way back up, so a clean text builds none.
#[derive(Default)]
pub(crate) struct Duplicates(pub Vec<Duplicate>);

impl Duplicates {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, (earlier, lost): (Text, Node), later: Text) {
        if self.count() < MAX_DUPLICATES {
            self.0.push(Duplicate { path: KeyPath::of_keys([later.as_str()]), earlier, later, lost });
        }
    }

    /// Says that all but the first `count` were found under `segment`.
    pub fn nest(&mut self, count: usize, segment: impl Fn() -> Segment) {
        for duplicate in self.0.iter_mut().skip(count) {
            duplicate.path.0.insert(0, segment());
        }
    }
}

/// The mark of a list or map written at `range`: that of its first stretch, whatever its members are.
pub(crate) fn container_mark(text: &Text, range: Range<usize>) -> Mark {
    text.pieces_in(range).next().map_or(Mark::NONE, |piece| piece.mark())
}

/// Adds the causes of `unknown` to those in `slot`.
pub(crate) fn add_causes(slot: &mut Option<Unknown>, unknown: Option<Unknown>) {
    *slot = Unknown::merged(slot.iter().chain(&unknown));
}
