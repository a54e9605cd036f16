//! A diff as a pull request comment. Users' text appears only inside code fences and escaped HTML.

use tfvalues_plan::{Diff, ResourceDiff};

use super::{Line, Marker, lines, summary, tally};
use crate::report::{Reporter, shortened};
use crate::terminal::{count, inert_line};

/// GitHub refuses a comment of more than 65,536 characters. Bytes are counted, which is never fewer.
const MAX_BYTES: usize = 65_000;
/// Kept for the sentence that says what was left out.
const RESERVE: usize = 200;
/// A resource that cannot have this much is left out, since its heading alone would take most of it.
const MIN_SHARE: usize = 1_500;
const MAX_LINE_CHARACTERS: usize = 400;

impl Reporter<'_> {
    /// `findings` is the text of any findings, with no styles in it.
    pub fn diff_markdown(&self, diff: &Diff, findings: &str) -> String {
        let mut page = format!("### tfvalues diff\n\n{}\n\n", summary(diff));
        let warnings = diff.warnings.iter().map(|warning| format!("warning: {warning}"));
        let remarks: Vec<String> = warnings.chain(findings.lines().map(str::to_owned)).collect();
        if !remarks.is_empty() {
            page += &fenced("text", remarks.iter().map(|line| inert_line(line)).collect(), MAX_BYTES / 4);
        }
        for (position, resource) in diff.resources.iter().enumerate() {
            let (room, left) =
                ((MAX_BYTES - RESERVE).saturating_sub(page.len()), diff.resources.len() - position);
            let details = self.details(resource, (room / left).max(MIN_SHARE), diff.resources.len() == 1);
            if details.len() > room {
                page +=
                    &format!("{} left out. Run `tfvalues diff` to see all.\n", count(left, "more resource"));
                break;
            }
            page += &details;
        }
        page
    }

    fn details(&self, resource: &ResourceDiff, share: usize, open: bool) -> String {
        let heading = format!(
            "<details{}><summary><code>{}</code> {}: {}</summary>\n\n",
            if open { " open" } else { "" },
            escaped(&resource.address),
            escaped(&lines::fate(resource).1),
            tally(resource.sections.iter().flat_map(|section| &section.leaves)),
        );
        let lines = self.resource_lines(resource).iter().map(with_sign_first).collect();
        let body = fenced("diff", lines, share.saturating_sub(heading.len() + RESERVE));
        format!("{heading}{body}</details>\n\n")
    }
}

/// Highlighters of diffs look only at the first column, where `!` is their sign for a change.
fn with_sign_first(line: &Line) -> String {
    let sign = if line.marker == Marker::Changed { '!' } else { line.marker.sign() };
    format!("{sign}{}{}", "  ".repeat(line.depth).get(1..).unwrap_or_default(), line.text)
}

/// As many of the lines as fit in `room`, in a fence that none of them can close.
fn fenced(language: &str, lines: Vec<String>, room: usize) -> String {
    let mut body = String::new();
    for (position, line) in lines.iter().enumerate() {
        let line = format!("{}\n", shortened(line, MAX_LINE_CHARACTERS));
        if body.len() + line.len() > room {
            body += &format!("  … {} left out\n", count(lines.len() - position, "more line"));
            break;
        }
        body += &line;
    }
    let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n\n")
}

/// Text for an HTML block. A word joiner after `@` keeps a name from notifying anyone.
fn escaped(text: &str) -> String {
    inert_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@&#8288;")
}
