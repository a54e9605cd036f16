//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tfvalues_source::{FileKind, Rule};

use super::{Place, Reporter};
use crate::check::{Finding, Outcome};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

impl Reporter<'_> {
    pub fn sarif(&self, outcome: &Outcome) -> Value {
        let rules: BTreeMap<&str, &Rule> =
            outcome.shown().map(|finding| (finding.diagnostic.rule.name, finding.diagnostic.rule)).collect();
        let gaps = outcome.incomplete().map(|(job, release)| {
            let (name, status) = (self.release_name(outcome, job, release), release.status.name());
            format!("{name} is {status}: {}", release.reason().unwrap_or_default())
        });
        let notes = gaps.chain(outcome.obstacles.iter().cloned());
        let notes = notes.map(|text| json!({"level": "note", "message": message(&text)}));
        json!({
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "tfvalues",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": Value::from_iter(rules.into_values().map(descriptor)),
                }},
                "invocations": [{
                    "executionSuccessful": !outcome.has_crashed(),
                    "toolExecutionNotifications": Value::from_iter(notes),
                }],
                "columnKind": "unicodeCodePoints",
                "results": Value::from_iter(outcome.shown().map(|finding| self.result(finding))),
            }],
        })
    }

    fn result(&self, finding: &Finding) -> Value {
        let diagnostic = &finding.diagnostic;
        let in_files =
            diagnostic.related.iter().filter(|label| label.span.file.kind() != Some(FileKind::Argument));
        let related = in_files.enumerate().filter_map(|(id, label)| {
            let place = physical(&self.place(label.span)?);
            Some(
                json!({"id": id, "physicalLocation": place, "message": message(&self.prose(&label.message))}),
            )
        });
        json!({
            "ruleId": diagnostic.rule.name,
            "level": diagnostic.severity.name(),
            "message": message(&self.paragraph(finding)),
            "locations": [{"physicalLocation": physical(&self.pin(finding))}],
            "relatedLocations": Value::from_iter(related),
            "partialFingerprints": {"tfvalues/v1": finding.fingerprint},
        })
    }
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "help": {"text": rule.page(), "markdown": rule.page()},
        "defaultConfiguration": {"level": rule.severity.name()},
    })
}

fn physical(place: &Place) -> Value {
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(&place.file, ESCAPED_IN_PATHS).to_string()},
        "region": {
            "startLine": place.line,
            "startColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        },
    })
}

/// In SARIF's plain text `{0}` is a placeholder and `[a](b)` a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")})
}
