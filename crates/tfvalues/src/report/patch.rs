//! Edits shown as the lines that they remove and add.

use std::time::Duration;

use anstyle::Style;
use similar::{ChangeTag, TextDiff};
use tfvalues_source::SourceFile;

use super::Reporter;
use crate::terminal::{BOLD, CYAN, GREEN, RED, inert_line, paint};

const CONTEXT_LINES: usize = 3;

fn style_of(tag: ChangeTag) -> Style {
    match tag {
        ChangeTag::Delete => RED,
        ChangeTag::Insert => GREEN,
        ChangeTag::Equal => Style::new(),
    }
}

/// As `patch` counts them: a lone carriage return ends none.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

impl Reporter<'_> {
    /// A unified diff. It is coloured and inert `for_people`, and otherwise exact, as `patch` needs it.
    pub fn unified_diff(&self, before: &SourceFile, after: &SourceFile, for_people: bool) -> String {
        let line = |style, text: &str| match for_people {
            true => paint(style, text.trim_end_matches('\r')) + "\n",
            false => format!("{text}\n"),
        };
        let [old, new] = [before, after].map(|file| self.masked(file, 0..file.text.len()));
        let [old, new] = [&old, &new].map(|text| lines(text));
        let path = inert_line(&self.path(&before.path));
        // The tab tells `patch` where a name with spaces ends.
        let end = if path.contains(' ') { "\t" } else { "" };
        let mut patch =
            line(BOLD, &format!("--- a/{path}{end}")) + &line(BOLD, &format!("+++ b/{path}{end}"));
        // Past the deadline a diff is longer than it could be, but still right.
        let (from, to) = (lines(&before.text), lines(&after.text));
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&from, &to);
        for hunk in diff.unified_diff().context_radius(self.context_lines(before)).iter_hunks() {
            patch += &line(CYAN, &hunk.header().to_string());
            for change in hunk.iter_changes() {
                let shown = change.old_index().map_or_else(|| new.get(change.new_index()?), |at| old.get(at));
                let shown = shown.copied().unwrap_or_default();
                patch += &line(
                    style_of(change.tag()),
                    &format!("{}{}", change.tag(), shown.trim_end_matches('\n')),
                );
                if !shown.ends_with('\n') {
                    patch += "\\ No newline at end of file\n";
                }
            }
        }
        patch
    }

    /// Only code that was evaluated has had its secrets hidden, and the lines around an edit may be any code.
    fn context_lines(&self, file: &SourceFile) -> usize {
        let text = file.text.to_lowercase();
        let may_hold_secrets = ["sensitive", "set_wo", "secret"].iter().any(|word| text.contains(word));
        if may_hold_secrets && !self.show_sensitive { 0 } else { CONTEXT_LINES }
    }
}
