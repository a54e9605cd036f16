//! Why a `--set` line is refused.

use std::ops::Range;

use tfvalues_source::{Mark, Text, TextBuilder};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The bytes of the line at fault.
    pub range: Range<usize>,
    /// In Helm's words.
    pub message: Text,
    /// Helm 2's parser does not report this: it panics, and takes the provider down.
    pub panics: bool,
    /// It rests on a hole, a guess or a limit of ours, so the real parser may accept the line.
    pub uncertain: bool,
}

#[derive(Clone, Debug)]
pub enum ErrorKind {
    /// A name without `=`, most often what follows a comma in a value.
    NoValue {
        is_before_comma: bool,
    },
    /// A value starts with `{` and has no `}`.
    UnclosedList,
    /// What stands between `[` and `]` is no whole number, or something other than `.`, `[` or `=` follows.
    BadIndex,
    NegativeIndex,
    /// An index or a depth beyond the limit.
    TooLarge,
    /// The name leads through a value that is not the map, or the list, that it needs.
    Conflict {
        /// "a map" or "a list".
        needed: &'static str,
        /// As [`Node::describe`](tfvalues_data::Node::describe) gives it.
        found: &'static str,
        /// The mark of the value that is in the way.
        held: Box<Mark>,
    },
    /// Broken JSON, or a file that cannot be read.
    BadValue,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, range: Range<usize>, message: impl Into<Text>) -> Error {
        Error { kind, range, message: message.into(), panics: false, uncertain: false }
    }

    /// A line that Helm would take, and that is too large for us.
    pub(super) fn our_limit(range: Range<usize>, message: String) -> Error {
        Error { uncertain: true, ..Error::new(ErrorKind::TooLarge, range, message) }
    }
}

/// The text in double quotes, as Go's `%q` writes the characters that people type.
pub(super) fn quoted(text: &Text) -> Text {
    let mut builder = TextBuilder::new();
    builder.push_str("\"", &Mark::NONE);
    for piece in text.pieces() {
        let json = serde_json::Value::from(piece.text).to_string();
        match json.get(1..json.len() - 1).filter(|escaped| *escaped != piece.text) {
            Some(escaped) => builder.push_str(escaped, &piece.mark()),
            None => builder.push_piece(&piece),
        }
    }
    builder.push_str("\"", &Mark::NONE);
    builder.finish()
}
