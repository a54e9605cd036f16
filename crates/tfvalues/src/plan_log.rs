//! Passes on the log of `plan -json` as people would have seen it.
//!
//! The plan's own text is not shown, because it prints a release's old secrets as part of `metadata`.

use serde::Deserialize;

use crate::terminal::{self, DIM, RED, YELLOW, inert, paint};

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "@message")]
    message: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    diagnostic: Option<Problem>,
}

#[derive(Deserialize)]
struct Problem {
    severity: String,
    #[serde(default)]
    detail: String,
    address: Option<String>,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: usize,
}

pub fn pass_on(line: &str) {
    let Ok(entry) = serde_json::from_str::<Entry>(line) else {
        return terminal::eprint(&format!("{}\n", inert(line.trim_end())));
    };
    terminal::eprint(&match (entry.diagnostic, entry.kind.as_deref()) {
        (Some(problem), _) => problem.text(&entry.message),
        (None, Some("planned_change" | "change_summary")) => format!("{}\n", inert(&entry.message)),
        (None, _) => paint(DIM, &entry.message) + "\n",
    });
}

impl Problem {
    fn text(&self, headline: &str) -> String {
        let color = if self.severity == "error" { RED } else { YELLOW };
        let with = self.address.iter().map(|address| format!("with {address}"));
        let on = self.range.iter().map(|range| format!("on {} line {}", range.filename, range.start.line));
        let lines = with.chain(on).chain(self.detail.lines().map(String::from));
        let body: String =
            lines.map(|line| format!("  {}", inert(&line)).trim_end().to_owned() + "\n").collect();
        format!("\n{}\n{body}\n", paint(color.bold(), headline))
    }
}
