//! Lays out one resource's changes.

use tfvalues_plan::{Action, Kind, Leaf, ResourceDiff, Section, Side};

use super::causes::Footnotes;
use super::{Line, Marker, tally, values};
use crate::report::Reporter;

/// Longer paths do not push every other row's value to the right.
const MAX_PATH_COLUMN: usize = 48;
/// An old and a new value that are wider together go on two lines.
const MAX_PAIR_WIDTH: usize = 100;

/// What will become of it: "will be updated".
pub(super) fn fate(resource: &ResourceDiff) -> (Marker, String) {
    let (marker, fate) = match resource.action {
        None => (Marker::Unknown, "cannot be planned"),
        Some(Action::Create) => (Marker::Added, "will be created"),
        Some(Action::Delete) => (Marker::Removed, "will be destroyed"),
        Some(Action::Forget) => (Marker::Removed, "will no longer be managed"),
        Some(Action::Replace) => (Marker::Changed, "will be replaced"),
        Some(Action::Update) => (Marker::Changed, "will be updated"),
        Some(Action::Keep | Action::Read) => (Marker::Changed, "stays as it is"),
    };
    let moved = resource.moved_from.as_ref().map(|from| format!(" (moved from {from})"));
    (marker, format!("{fate}{}", moved.unwrap_or_default()))
}

impl Reporter<'_> {
    pub(super) fn resource_lines(&self, resource: &ResourceDiff) -> Vec<Line> {
        let mut footnotes = Footnotes::new(*self);
        let mut lines = Vec::new();
        for section in &resource.sections {
            let title = title(section);
            match section.leaves.as_slice() {
                [only] if only.path.is_empty() => lines.extend(rows(only, title, 1, &mut footnotes)),
                leaves => {
                    lines.push(Line::new(1, Marker::Heading, format!("{title}: {}", tally(leaves))));
                    if resource.action != Some(Action::Delete) {
                        lines.extend(table(leaves, &mut footnotes));
                    }
                }
            }
        }
        lines.extend(footnotes.lines());
        lines.extend(resource.notes.iter().map(|note| Line::new(1, Marker::Prose, format!("note: {note}"))));
        lines
    }
}

fn title(section: &Section) -> &str {
    section.object.as_deref().unwrap_or(&section.attribute)
}

/// What is certain comes first.
fn table(leaves: &[Leaf], footnotes: &mut Footnotes) -> Vec<Line> {
    let widths = leaves.iter().map(|leaf| leaf.path.chars().count());
    let width = widths.filter(|width| *width <= MAX_PATH_COLUMN).max().unwrap_or_default();
    let (unknown, known): (Vec<&Leaf>, Vec<&Leaf>) =
        leaves.iter().partition(|leaf| leaf.kind == Kind::Unknown);
    let row = |leaf: &Leaf| {
        let path = if leaf.path.is_empty() { "." } else { &leaf.path };
        rows(leaf, &format!("{path:width$}"), 2, footnotes)
    };
    known.into_iter().chain(unknown).flat_map(row).collect()
}

fn rows(leaf: &Leaf, label: &str, depth: usize, footnotes: &mut Footnotes) -> Vec<Line> {
    let marker = match leaf.kind {
        Kind::Added => Marker::Added,
        Kind::Removed => Marker::Removed,
        Kind::Changed => Marker::Changed,
        Kind::Unknown => Marker::Unknown,
        Kind::Reordered => return vec![Line::new(depth, Marker::Changed, format!("{label}  (reordered)"))],
    };
    let references = footnotes.references(&leaf.causes);
    let row = |value: &str| Line::new(depth, marker, format!("{label}{value}{references}").trim_end());
    if let Some(lines) = values::line_diff(&leaf.before, &leaf.after, depth + 2) {
        return std::iter::once(row("")).chain(lines).collect();
    }
    let is_doubted = leaf.kind == Kind::Unknown
        && matches!(&leaf.after, Side::Shown(node) if node.own_unknown().is_none());
    let new = values::shown(&leaf.after).map(|new| if is_doubted { format!("perhaps {new}") } else { new });
    match (values::shown(&leaf.before), new) {
        (Some(old), Some(new)) if old.chars().count() + new.chars().count() > MAX_PAIR_WIDTH => {
            vec![
                row(""),
                Line::new(depth + 2, Marker::Removed, old),
                Line::new(depth + 2, Marker::Added, new),
            ]
        }
        (Some(old), Some(new)) => vec![row(&format!("  {old} → {new}"))],
        (old, new) => vec![row(&format!("  {}", old.or(new).unwrap_or_default()))],
    }
}
