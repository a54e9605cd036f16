//! Tells why values are unknown, once for each cause.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use tfvalues_plan::{Because, Explanation, Hop};

use super::{Line, Marker};
use crate::report::Reporter;
use crate::terminal::count;

const MAX_PRECEDENTS: usize = 4;

/// Why something is unknown, in words.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Story {
    /// What follows its address, such as "is read at apply".
    pub state: String,
    /// A line for each step down to the root causes.
    pub reasons: Vec<String>,
    /// The remedies met on the way, a line each.
    pub help: Vec<String>,
}

/// The causes that the rows of one resource refer to by number.
pub(super) struct Footnotes<'a> {
    reporter: Reporter<'a>,
    /// Instances of one block with the same story share a footnote.
    by_story: IndexMap<(String, Story), Footnote>,
}

#[derive(Default)]
struct Footnote {
    addresses: IndexSet<String>,
    precedents: IndexSet<String>,
}

impl<'a> Footnotes<'a> {
    pub fn new(reporter: Reporter<'a>) -> Footnotes<'a> {
        Footnotes { reporter, by_story: IndexMap::new() }
    }

    /// "  [1] [2]".
    pub fn references(&mut self, causes: &[Because]) -> String {
        let numbers: IndexSet<usize> = causes.iter().map(|cause| self.number(cause)).collect();
        let references: Vec<String> = numbers.iter().map(|number| format!("[{number}]")).collect();
        if references.is_empty() { String::new() } else { format!("  {}", references.join(" ")) }
    }

    fn number(&mut self, cause: &Because) -> usize {
        let address = &cause.explanation.address;
        let story = self.reporter.story(&cause.explanation, false);
        let entry = self.by_story.entry((tfvalues_plan::without_keys(address), story));
        let number = entry.index() + 1;
        let footnote = entry.or_default();
        footnote.addresses.insert(address.clone());
        footnote.precedents.extend(cause.precedent.clone());
        number
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (((_, story), footnote), number) in self.by_story.iter().zip(1..) {
            let subject = subject(&footnote.addresses);
            lines.push(Line::new(1, Marker::Prose, format!("[{number}] {subject} {}", story.state)));
            let precedents = footnote.precedents.iter().take(MAX_PRECEDENTS).map(|it| format!("note: {it}"));
            let details = story.reasons.iter().cloned().chain(precedents).chain(story.help.iter().cloned());
            lines.extend(details.map(|text| Line::new(3, Marker::Prose, text)));
        }
        lines
    }
}

pub(super) fn subject(addresses: &IndexSet<String>) -> String {
    let first = addresses.first().cloned().unwrap_or_default();
    match addresses.len() {
        0 | 1 => first,
        all => format!("{first} (like {})", count(all - 1, "other instance")),
    }
}

impl Reporter<'_> {
    pub(super) fn story(&self, explanation: &Explanation, with_ways: bool) -> Story {
        let mut teller = Teller {
            reporter: *self,
            with_ways,
            told: HashSet::new(),
            lines: Vec::new(),
            help: IndexSet::new(),
        };
        teller.causes_of(explanation, "");
        let help = teller.help.iter().map(|help| format!("help: {help}")).collect();
        Story { state: explanation.state.clone(), reasons: teller.lines, help }
    }

    /// "local.values (main.tf:12)".
    pub(super) fn hop(&self, hop: &Hop) -> String {
        self.file_and_line(hop.span).map_or(hop.text.clone(), |place| format!("{} ({place})", hop.text))
    }
}

struct Teller<'a> {
    reporter: Reporter<'a>,
    with_ways: bool,
    told: HashSet<&'a str>,
    lines: Vec<String>,
    help: IndexSet<&'a str>,
}

impl<'a> Teller<'a> {
    fn causes_of(&mut self, explanation: &'a Explanation, indent: &str) {
        if !self.told.insert(&explanation.address) {
            return;
        }
        self.help.extend(explanation.remedy.as_deref());
        for cause in &explanation.causes {
            self.lines.push(format!("{indent}because {}", self.reporter.hop(&cause.tie)));
            let way = cause.way.iter().filter(|_| self.with_ways);
            self.lines.extend(way.map(|hop| format!("{indent}  ← {}", self.reporter.hop(hop))));
            self.lines.push(format!("{indent}and {} {}", cause.explanation.address, cause.explanation.state));
            self.causes_of(&cause.explanation, &format!("{indent}  "));
        }
    }
}
