//! How a plan's diff looks, in each format.

mod causes;
mod json;
mod lines;
mod markdown;
mod values;
mod why;

use anstyle::Style;
use tfvalues_plan::{Diff, Kind, Leaf};

use super::Reporter;
use crate::terminal::{BOLD, CYAN, DIM, GREEN, RED, YELLOW, count, inert_line, paint};

/// A line of a diff, before it is dressed for a terminal or a comment.
struct Line {
    depth: usize,
    marker: Marker,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    Added,
    Removed,
    Changed,
    Unknown,
    /// An unchanged line of a long string.
    Context,
    Heading,
    Prose,
}

impl Line {
    fn new(depth: usize, marker: Marker, text: impl AsRef<str>) -> Line {
        Line { depth, marker, text: inert_line(text.as_ref()) }
    }

    fn painted(&self) -> String {
        let (indent, sign, text) = ("  ".repeat(self.depth), self.marker.sign(), &self.text);
        let line = match self.marker {
            Marker::Heading | Marker::Prose => paint(self.marker.style(), text),
            Marker::Context => paint(DIM, format_args!("  {text}")),
            _ => format!("{} {text}", paint(self.marker.style(), sign)),
        };
        format!("{indent}{line}\n")
    }
}

impl Marker {
    fn sign(self) -> char {
        match self {
            Marker::Added => '+',
            Marker::Removed => '-',
            Marker::Changed => '~',
            Marker::Unknown => '?',
            Marker::Context | Marker::Heading | Marker::Prose => ' ',
        }
    }

    fn style(self) -> Style {
        match self {
            Marker::Added => GREEN,
            Marker::Removed => RED,
            Marker::Changed => YELLOW,
            Marker::Unknown => CYAN,
            Marker::Heading => BOLD,
            Marker::Context | Marker::Prose => Style::new(),
        }
    }
}

impl Reporter<'_> {
    pub fn diff_text(&self, diff: &Diff) -> String {
        let mut text = String::new();
        for resource in &diff.resources {
            let (marker, fate) = lines::fate(resource);
            let address = paint(BOLD, inert_line(&resource.address));
            text += &format!("{} {address} {}\n", paint(marker.style(), marker.sign()), inert_line(&fate));
            text.extend(self.resource_lines(resource).iter().map(Line::painted));
            text.push('\n');
        }
        text + &summary(diff) + "\n"
    }
}

/// "1 changed, 4 unknown".
fn tally<'a>(leaves: impl IntoIterator<Item = &'a Leaf>) -> String {
    let mut totals = [(0, "added"), (0, "changed"), (0, "removed"), (0, "unknown")];
    for leaf in leaves {
        let position = match leaf.kind {
            Kind::Added => 0,
            Kind::Changed | Kind::Reordered => 1,
            Kind::Removed => 2,
            Kind::Unknown => 3,
        };
        totals[position].0 += 1;
    }
    let parts = totals.iter().filter(|(total, _)| *total > 0).map(|(total, word)| format!("{total} {word}"));
    Some(Vec::from_iter(parts).join(", ")).filter(|tally| !tally.is_empty()).unwrap_or("no change".into())
}

fn summary(diff: &Diff) -> String {
    let ours = match diff.resources.len() {
        0 => "No values or documents change.".to_owned(),
        resources => format!("{}: {}.", count(resources, "resource"), tally(diff.leaves())),
    };
    match diff.others {
        0 => ours,
        others => format!("{ours} The plan also changes {}.", count(others, "other resource")),
    }
}
