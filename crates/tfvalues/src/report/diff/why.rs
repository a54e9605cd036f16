//! The answer of `why`, for people and as JSON.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};
use tfvalues_plan::{Answer, Because, Explanation, Hop, Side, Trace};

use super::causes::{Story, subject};
use super::{json as diff_json, values};
use crate::report::Reporter;
use crate::terminal::{BOLD, CYAN, count, inert_line, paint};

/// Further ways from one cause to the same resource are mostly the same again.
const MAX_WAYS: usize = 3;

/// The unknown values that have one cause.
#[derive(Default)]
struct Group<'a> {
    traces: IndexMap<&'a str, &'a Trace>,
    addresses: IndexSet<String>,
    ways: IndexSet<&'a [Hop]>,
    precedents: IndexSet<&'a str>,
}

impl Reporter<'_> {
    /// With `in_detail`, each value's own way is told too.
    pub fn why_text(&self, answer: &Answer, in_detail: bool) -> String {
        let mut paragraphs: Vec<Vec<String>> = Vec::new();
        paragraphs.extend(answer.deferral.iter().map(|read| told(&read.address, self.story(read, true))));
        let has_more_to_tell =
            |it: &&Trace| it.leaf.causes.is_empty() || !it.lands.is_empty() || !it.overrides.is_empty();
        let detailed = answer.traces.iter().filter(|_| in_detail).filter(has_more_to_tell);
        paragraphs.extend(detailed.map(|trace| self.trace_lines(trace)));
        paragraphs.extend(
            self.groups(&answer.traces)
                .into_iter()
                .map(|((_, story), group)| self.group_lines(story, &group)),
        );
        if paragraphs.is_empty() && answer.notes.is_empty() {
            paragraphs.push(vec!["Every value is known. Name a key to see where it comes from.".to_owned()]);
        }
        let notes = answer.notes.iter().map(|note| format!("note: {note}"));
        paragraphs.push(notes.chain(answer.remedy.iter().map(|remedy| format!("help: {remedy}"))).collect());
        let mut text = paint(BOLD, inert_line(&answer.address)) + "\n";
        for paragraph in paragraphs.iter().filter(|lines| !lines.is_empty()) {
            text.push('\n');
            for (position, line) in paragraph.iter().map(|line| inert_line(line)).enumerate() {
                text += &format!("  {}\n", if position == 0 { paint(CYAN, line) } else { line });
            }
        }
        text
    }

    fn trace_lines(&self, trace: &Trace) -> Vec<String> {
        let mut lines = vec![assignment(trace)];
        // The way of an unknown value is told with its cause.
        if trace.leaf.causes.is_empty() {
            lines.extend(self.file_and_line(trace.written).map(|place| format!("  written at {place}")));
            lines.extend(trace.way.iter().map(|hop| format!("    → {}", self.hop(hop))));
        }
        let loser =
            |(value, span): &(Side, _)| Hop { text: values::shown(value).unwrap_or_default(), span: *span };
        lines.extend(trace.overrides.iter().rev().map(|it| format!("  overrides {}", self.hop(&loser(it)))));
        lines.extend(trace.lands.iter().map(|hop| format!("  lands in {}", self.hop(hop))));
        lines
    }

    fn groups<'a>(&self, traces: &'a [Trace]) -> IndexMap<(String, Story), Group<'a>> {
        let mut groups: IndexMap<_, Group> = IndexMap::new();
        for (trace, cause) in
            traces.iter().flat_map(|trace| trace.leaf.causes.iter().map(move |it| (trace, it)))
        {
            let address = &cause.explanation.address;
            let group = groups
                .entry((tfvalues_plan::without_keys(address), self.story(&cause.explanation, true)))
                .or_default();
            group.traces.insert(&trace.leaf.path, trace);
            group.addresses.insert(address.clone());
            group.precedents.extend(cause.precedent.as_deref());
            let spans = |way: &[Hop]| Vec::from_iter(way.iter().map(|hop| hop.span));
            if group.ways.iter().all(|way| spans(way) != spans(&cause.way)) {
                group.ways.insert(&cause.way);
            }
        }
        groups
    }

    fn group_lines(&self, story: Story, group: &Group) -> Vec<String> {
        let mut lines = vec![format!("{}:", count(group.traces.len(), "unknown value"))];
        lines.extend(group.traces.values().map(|trace| format!("  {}", assignment(trace))));
        for way in group.ways.iter().take(MAX_WAYS) {
            let lead = |position| if position == 0 { "  from" } else { "     ←" };
            lines.extend(
                way.iter().enumerate().map(|(position, hop)| format!("{} {}", lead(position), self.hop(hop))),
            );
        }
        lines.extend(told(&subject(&group.addresses), story));
        lines.extend(group.precedents.iter().map(|precedent| format!("  note: {precedent}")));
        lines
    }

    pub fn why_json(&self, answers: &[Answer], warnings: &[String]) -> Value {
        let answer = |answer: &Answer| {
            json!({
                "address": answer.address,
                "deferred": answer.deferral.as_ref().map(|read| self.explanation_json(read, &mut IndexSet::new())),
                "values": Value::from_iter(answer.traces.iter().map(|trace| self.trace_json(trace))),
                "notes": answer.notes,
                "help": answer.remedy,
            })
        };
        json!({"version": 1, "resources": Value::from_iter(answers.iter().map(answer)), "warnings": warnings})
    }

    fn trace_json(&self, trace: &Trace) -> Value {
        let with_value = |mut entry: Value, side: &Side| {
            entry["sensitive"] = matches!(side, Side::Hidden).into();
            diff_json::value("value", side).into_iter().for_each(|(name, value)| entry[name] = value);
            entry
        };
        let loser = |(side, span): &(Side, _)| with_value(json!({"location": self.place(*span)}), side);
        let entry = json!({
            "path": trace.leaf.path,
            "location": self.place(trace.written),
            "way": self.hops_json(&trace.way),
            "overrides": Value::from_iter(trace.overrides.iter().map(loser)),
            "lands": self.hops_json(&trace.lands),
            "causes": diff_json::causes(&trace.leaf.causes),
            "because": self.because_json(&trace.leaf.causes, &mut IndexSet::new()),
        });
        with_value(entry, &trace.leaf.after)
    }

    fn hops_json(&self, hops: &[Hop]) -> Value {
        hops.iter().map(|hop| json!({"name": hop.text, "location": self.place(hop.span)})).collect()
    }

    fn because_json<'a>(&self, causes: &'a [Because], told: &mut IndexSet<&'a str>) -> Value {
        let entry = |cause: &'a Because| {
            let mut entry = self.explanation_json(&cause.explanation, told);
            entry["tie"] = json!({"name": cause.tie.text, "location": self.place(cause.tie.span)});
            entry["way"] = self.hops_json(&cause.way);
            entry
        };
        causes.iter().map(entry).collect()
    }

    /// An address that comes a second time has its causes only the first.
    fn explanation_json<'a>(&self, explanation: &'a Explanation, told: &mut IndexSet<&'a str>) -> Value {
        let causes = if told.insert(&explanation.address) { &explanation.causes[..] } else { &[] };
        json!({
            "address": explanation.address,
            "reason": explanation.state,
            "help": explanation.remedy,
            "because": self.because_json(causes, told),
        })
    }
}

fn told(subject: &str, Story { state, reasons, help }: Story) -> Vec<String> {
    let details = reasons.iter().chain(&help).map(|line| format!("  {line}"));
    std::iter::once(format!("{subject} {state}")).chain(details).collect()
}

fn assignment(trace: &Trace) -> String {
    let path = if trace.leaf.path.is_empty() { "." } else { &trace.leaf.path };
    format!("{path} = {}", values::shown(&trace.leaf.after).unwrap_or_default())
}
