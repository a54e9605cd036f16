//! Values and keys as messages quote them, with their secrets still marked.

use tfvalues_data::Node;
use tfvalues_data::json::{self, Style};
use tfvalues_source::{KeyPath, Segment, Text, text};

pub(crate) const MAX_QUOTED_BYTES: usize = 70;

/// The value as JSON, cut short if it is long.
pub(crate) fn value(node: &Node) -> Text {
    brief(&json::encode(node, Style::Raw))
}

/// The text's first line, cut short if it is long.
pub(crate) fn brief(text: &Text) -> Text {
    let end = text.as_str().find('\n').unwrap_or(text.len()).min(MAX_QUOTED_BYTES);
    if end < text.as_str().trim_end().len() { text![text.slice(0..end), "…"] } else { text.slice(0..end) }
}

/// A path into `tree`, in backquotes. Keys can be secret too: a comma turns the rest of a password into one.
pub(crate) fn path(tree: &Node, path: &KeyPath) -> Text {
    let (mut node, mut is_secret) = (Some(tree), false);
    for segment in &path.0 {
        node = node.and_then(|node| match segment {
            Segment::Key(key) => {
                is_secret |= node.as_map()?.key(key)?.has_secret();
                node.get(key)
            }
            Segment::Index(index) => node.as_list()?.get(*index),
        });
    }
    text!["`", Text::from(path.to_string()).with_secret(is_secret), "`"]
}

/// Whether two trees read the same, where an unknown reads as any other.
pub(crate) fn same(a: &Node, b: &Node) -> bool {
    json::encode(a, Style::Raw) == json::encode(b, Style::Raw)
}
