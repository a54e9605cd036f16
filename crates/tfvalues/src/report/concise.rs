//! A finding in few words: on one line, or as a paragraph for tools that quote the source themselves.

use tfvalues_source::{FileKind, Label, Severity};

use super::{Place, Reporter};
use crate::check::Finding;
use crate::terminal::{BOLD, CYAN, RED, YELLOW, inert, inert_line, paint};

impl Reporter<'_> {
    /// `main.tf:14:5: warning[unknown-field]: …`, as editors and `grep` expect.
    pub fn concise(&self, finding: &Finding) -> String {
        let diagnostic = &finding.diagnostic;
        let place = match self.place(diagnostic.label.span) {
            Some(at) => format!("{}:{}:{}", at.file, at.line, at.column),
            None => self.path(finding.directory()),
        };
        let color = match diagnostic.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Note => CYAN,
        };
        let kind =
            paint(color.bold(), format_args!("{}[{}]", diagnostic.severity.name(), diagnostic.rule.name));
        let scope = self.scope(finding).map(|scope| format!(" ({scope})")).unwrap_or_default();
        let message = inert_line(&(self.prose(&diagnostic.message) + &scope));
        format!("{}: {kind}: {message}\n", paint(BOLD, inert_line(&place)))
    }

    /// All that a finding says, as plain lines.
    pub(super) fn paragraph(&self, finding: &Finding) -> String {
        let diagnostic = &finding.diagnostic;
        let related = |label: &Label| {
            Some(format!("{}: {}", self.file_and_line(label.span)?, self.prose(&label.message)))
        };
        let mut lines = vec![self.prose(&diagnostic.message), self.prose(&diagnostic.label.message)];
        lines.extend(diagnostic.related.iter().filter_map(related));
        lines.extend((!diagnostic.path.is_empty()).then(|| format!("path: {}", diagnostic.path.join(" → "))));
        let notes = diagnostic.notes.iter().map(|note| self.prose(note)).chain(self.scope(finding));
        lines.extend(notes.map(|note| format!("note: {note}")));
        lines.extend(diagnostic.help.iter().map(|help| format!("help: {}", self.prose(help))));
        lines.retain(|line| !line.is_empty());
        inert(&lines.join("\n")).into_owned()
    }

    /// Where to pin a finding in a repository. One that is in no file goes to its module's folder.
    pub(super) fn pin(&self, finding: &Finding) -> Place {
        let span = finding.diagnostic.label.span;
        self.place(span).filter(|_| span.file.kind() != Some(FileKind::Argument)).unwrap_or_else(|| Place {
            file: self.path(finding.directory()),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
        })
    }
}
