//! GitLab's code quality report.

use serde_json::{Value, json};
use tfvalues_source::Severity;

use super::Reporter;
use crate::check::{Finding, Outcome};

impl Reporter<'_> {
    pub fn gitlab(&self, outcome: &Outcome) -> Value {
        outcome.shown().map(|finding| self.issue(finding)).collect()
    }

    fn issue(&self, finding: &Finding) -> Value {
        let at = self.pin(finding);
        json!({
            "check_name": finding.diagnostic.rule.name,
            "description": self.paragraph(finding),
            "severity": match finding.diagnostic.severity {
                Severity::Error => "critical",
                Severity::Warning => "major",
                Severity::Note => "info",
            },
            "fingerprint": format!("{}:{}", at.file, finding.fingerprint),
            "location": {"path": at.file, "lines": {"begin": at.line, "end": at.end_line}},
        })
    }
}
