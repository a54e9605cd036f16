//! Edits shown as the lines that they remove and add.

use std::time::Duration;

use anstyle::Style;
use similar::{ChangeTag, TextDiff};
use tfvalues_source::{Edit, Fix, SourceFile, Span, apply_edits};

use super::Reporter;
use super::excerpt::lines_around;
use crate::terminal::{BOLD, CYAN, GREEN, RED, inert_line, paint};

/// A finding shows this much of its fix. `--diff` shows the rest.
const MAX_PREVIEW_LINES: usize = 12;
const MAX_PREVIEW_COLUMNS: usize = 116;
const CONTEXT_LINES: usize = 3;

fn compare<'a>(before: &'a str, after: &'a str) -> TextDiff<'a, 'a, str> {
    // Past the deadline a diff is longer than it could be, but still right.
    TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after)
}

fn style_of(tag: ChangeTag) -> Style {
    match tag {
        ChangeTag::Delete => RED,
        ChangeTag::Insert => GREEN,
        ChangeTag::Equal => Style::new(),
    }
}

impl Reporter<'_> {
    /// A unified diff. It is coloured and inert `for_people`, and otherwise exact, as `patch` needs it.
    pub fn unified_diff(&self, before: &SourceFile, after: &SourceFile, for_people: bool) -> String {
        let line = |style, text: &str| if for_people { paint(style, text.trim_end_matches('\r')) } else { text.to_owned() } + "\n";
        let [old, new] = [before, after].map(|file| self.masked(file, 0..file.text.len()));
        let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let path = inert_line(&self.path(&before.path));
        // The tab tells `patch` where a name with spaces ends.
        let end = if path.contains(' ') { "\t" } else { "" };
        let mut patch =
            line(BOLD, &format!("--- a/{path}{end}")) + &line(BOLD, &format!("+++ b/{path}{end}"));
        let diff = compare(&before.text, &after.text);
        for hunk in diff.unified_diff().context_radius(CONTEXT_LINES).iter_hunks() {
            patch += &line(CYAN, &hunk.header().to_string());
            for change in hunk.iter_changes() {
                let shown = change.old_index().map_or_else(|| new.get(change.new_index()?), |at| old.get(at));
                let shown = shown.copied().unwrap_or_default();
                patch += &line(
                    style_of(change.tag()),
                    &format!("{}{}", change.tag(), shown.trim_end_matches('\n')),
                );
                if change.missing_newline() {
                    patch += "\\ No newline at end of file\n";
                }
            }
        }
        patch
    }

    /// The first lines that a fix changes in the file of its first edit. Nothing if they hold a secret.
    pub(super) fn preview(&self, fix: &Fix) -> Option<String> {
        let file = self.sources.get(fix.edits.first()?.span.file)?;
        let edits: Vec<&Edit> = fix.edits.iter().filter(|edit| edit.span.file == file.id).collect();
        let lines = lines_around(&file.text, edits.iter().map(|edit| edit.span).reduce(Span::to)?.range());
        let before = file.text.get(lines.clone())?;
        let secret = self.masked(&file, lines.clone()) != before
            || edits.iter().any(|edit| self.shown(&edit.replacement) != edit.replacement.as_str());
        if secret {
            return None;
        }
        let after = apply_edits(&file.text, edits)?;
        let diff = compare(&file.text, &after);
        let mut changes = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
        let line = |change: similar::Change<&str>| {
            let line = format!("{} {}", change.tag(), change.value().trim_end());
            paint(style_of(change.tag()), super::shortened(&line, MAX_PREVIEW_COLUMNS))
        };
        let mut shown: Vec<String> = changes.by_ref().take(MAX_PREVIEW_LINES).map(line).collect();
        if changes.next().is_some() {
            shown.push("… (--diff shows it all)".to_owned());
        }
        Some(shown.join("\n"))
    }
}
