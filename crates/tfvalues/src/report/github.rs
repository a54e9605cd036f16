//! Workflow commands, which GitHub shows as annotations on a pull request.

use tfvalues_source::Severity;

use super::Reporter;
use crate::check::{Finding, Outcome};
use crate::terminal::inert;

impl Reporter<'_> {
    /// Every line is a command with its text escaped, so that no text of the user's can be taken for one.
    pub fn github(&self, outcome: &Outcome) -> String {
        let summary = anstream::adapter::strip_str(&self.summary(outcome)).to_string();
        let annotations = outcome.shown().map(|finding| self.annotation(finding));
        annotations.chain([format!("::notice title=tfvalues::{}\n", data(summary.trim_end()))]).collect()
    }

    fn annotation(&self, finding: &Finding) -> String {
        let command = match finding.diagnostic.severity {
            Severity::Note => "notice",
            other => other.name(),
        };
        let at = self.pin(finding);
        // GitHub refuses columns for a span of several lines.
        let columns = if at.line == at.end_line {
            format!(",col={},endColumn={}", at.column, at.end_column)
        } else {
            String::new()
        };
        format!(
            "::{command} title={},file={},line={},endLine={}{columns}::{}\n",
            finding.diagnostic.rule.name,
            data(&at.file).replace(':', "%3A").replace(',', "%2C"),
            at.line,
            at.end_line,
            data(&self.paragraph(finding)),
        )
    }
}

fn data(text: &str) -> String {
    inert(text).replace('%', "%25").replace('\n', "%0A")
}
