//! A finding as JSON. docs/check.schema.json describes it.

use serde_json::{Value, json};
use tfvalues_source::{Diagnostic, Fix, Label, Safety, Text};

use super::Reporter;

impl Reporter<'_> {
    pub fn json(&self, finding: &Diagnostic) -> Value {
        let related = |label: &Label| json!({"location": self.place(label.span), "message": self.shown(&label.message)});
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
