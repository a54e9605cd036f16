//! Findings as JSON. docs/check.schema.json describes it.

use std::path::Path;

use serde_json::{Value, json};
use tfvalues_analysis::{Coverage, Gap};
use tfvalues_source::{Diagnostic, Fix, Label, Safety, Text};

use super::Reporter;
use crate::check::{Finding, Job, Outcome};

impl Reporter<'_> {
    pub fn outcome_json(&self, outcome: &Outcome) -> Value {
        let module = |directory: &Path, environment: &Option<String>| {
            let directory = self.path(directory);
            json!({"module": directory, "environment": environment})
        };
        let job = |job: &Job| module(&job.target.directory, &job.environment);
        let finding = |finding: &Finding| {
            let mut json = self.json(&finding.diagnostic);
            json["found_in"] =
                finding.found_in.iter().map(|(directory, name)| module(directory, name)).collect();
            json["fingerprint"] = finding.fingerprint.as_str().into();
            json
        };
        let release = |(found_in, release): (&Job, &Coverage)| {
            let mut json = self.release_json(release);
            json["found_in"] = job(found_in);
            json
        };
        json!({
            "version": 1,
            "findings": Value::from_iter(outcome.findings.iter().map(finding)),
            "releases": Value::from_iter(outcome.releases().map(release)),
            "manifests": Value::from_iter(outcome.manifests().map(release)),
            "modules": Value::from_iter(outcome.modules.iter().map(|checked| job(&checked.job))),
            "fixed": outcome.fixed,
            "ignored": outcome.ignored,
            "in_baseline": outcome.accepted.len(),
            "nested_modules": Value::from_iter(outcome.nested.iter().map(|path| self.path(path))),
            "unused_files": Value::from_iter(outcome.unused_files.iter().map(|path| self.path(path))),
            "obstacles": outcome.obstacles,
        })
    }

    pub fn release_json(&self, release: &Coverage) -> Value {
        let gap = |gap: &Gap| json!({"reason": gap.reason, "remedy": gap.remedy});
        json!({
            "address": release.address,
            "status": release.status.name(),
            "reason": release.reason(),
            "gaps": Value::from_iter(release.gaps.iter().map(gap)),
            "location": self.place(release.span),
        })
    }

    pub fn json(&self, finding: &Diagnostic) -> Value {
        let related = |Label { span, message }: &Label| {
            let (location, message) = (self.place(*span), self.shown(message));
            json!({"location": location, "message": message})
        };
        let mut json = json!({
            "rule": finding.rule.name,
            "severity": finding.severity.name(),
            "message": self.shown(&finding.message),
            "location": self.place(finding.label.span),
            "label": self.shown(&finding.label.message),
            "related": Value::from_iter(finding.related.iter().map(related)),
            "path": finding.path,
            "notes": Value::from_iter(finding.notes.iter().map(|note| self.shown(note))),
            "help": finding.help.as_ref().map(|help| self.shown(help)),
            "fix": finding.fixes.first().map(|fix| self.fix_json(fix)),
            "addresses": finding.addresses,
        });
        if let Some(variable) = &finding.variable {
            json["variable"] = variable.as_str().into();
        }
        if let Some(value) = finding.suggested_value.as_ref().and_then(|value| self.printable_value(value)) {
            json["suggested_value"] = value;
        }
        json
    }

    fn fix_json(&self, fix: &Fix) -> Value {
        json!({"title": self.shown(&fix.title), "safe": fix.safety == Safety::Safe})
    }

    /// A value with a mask in it would be a wrong suggestion, so it is left out whole.
    fn printable_value(&self, json: &Text) -> Option<Value> {
        serde_json::from_str(json.known().filter(|_| self.show_sensitive || !json.has_secret())?).ok()
    }
}
