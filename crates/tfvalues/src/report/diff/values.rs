//! Values and their changes, as people read them.

use similar::{ChangeTag, TextDiff};
use tfvalues_data::json::{self, Style};
use tfvalues_data::{Node, Value};
use tfvalues_plan::Side;
use tfvalues_source::{Reason, SECRET_MASK, Text, UNKNOWN_MASK, Unknown};

use super::{Line, Marker};
use crate::report::shortened;

const AT_APPLY: &str = "(known after apply)";
/// A map or list that an unknown replaces is cut to this many characters.
const MAX_COLLECTION_WIDTH: usize = 60;
const CONTEXT_LINES: usize = 2;

fn mask(unknown: &Unknown) -> &'static str {
    let is_left_to_apply = |reason| matches!(reason, Reason::Resource | Reason::DataSource | Reason::Impure);
    if unknown.causes().iter().all(|cause| is_left_to_apply(cause.reason)) { AT_APPLY } else { UNKNOWN_MASK }
}

/// The known parts of a string, with a mask for each hole.
pub(super) fn known_parts(text: &Text) -> String {
    let mut parts: Vec<(bool, &str)> = text
        .pieces()
        .map(|piece| piece.hole.map_or((false, piece.text), |hole| (true, mask(hole))))
        .collect();
    parts.dedup_by(|later, earlier| later.0 && earlier.0);
    parts.into_iter().map(|(_, part)| part).collect()
}

pub(super) fn shown(side: &Side) -> Option<String> {
    match side {
        Side::Absent => None,
        Side::Hidden => Some(SECRET_MASK.to_owned()),
        Side::Shown(node) => Some(on_one_line(node)),
    }
}

fn on_one_line(node: &Node) -> String {
    match (&node.value, node.own_unknown()) {
        (Value::String(text), _) if !text.is_hole() => serde_json::Value::from(known_parts(text)).to_string(),
        (Value::Map(_), Some(unknown)) => format!("{} may add or override keys", mask(&unknown)),
        (_, Some(unknown)) => mask(&unknown).to_owned(),
        _ => shortened(&known_parts(&json::encode(node, Style::Raw)), MAX_COLLECTION_WIDTH).into_owned(),
    }
}

/// The lines that differ and those around them, if either side is a string of several lines.
pub(super) fn line_diff(before: &Side, after: &Side, depth: usize) -> Option<Vec<Line>> {
    let text = |side: &Side| match side {
        Side::Absent => Some(String::new()),
        Side::Hidden => None,
        Side::Shown(node) => node.as_text().filter(|text| !text.is_hole()).map(known_parts),
    };
    let (old, new) = (text(before)?, text(after)?);
    if [&old, &new].iter().all(|text| text.lines().count() < 2) {
        return None;
    }
    let diff = TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        if !lines.is_empty() {
            lines.push(Line::new(depth, Marker::Context, "…"));
        }
        for change in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let marker = match change.tag() {
                ChangeTag::Equal => Marker::Context,
                ChangeTag::Delete => Marker::Removed,
                ChangeTag::Insert => Marker::Added,
            };
            let unfinished = marker != Marker::Context && change.missing_newline() && ends_differ(&old, &new);
            let remark = if unfinished { "  (no newline at the end)" } else { "" };
            lines.push(Line::new(depth, marker, change.value().trim_end_matches('\n').to_owned() + remark));
        }
    }
    Some(lines)
}

fn ends_differ(old: &str, new: &str) -> bool {
    !old.is_empty() && !new.is_empty() && old.ends_with('\n') != new.ends_with('\n')
}
