//! What goes wrong after Helm has the values, before anyone is blamed for it.

mod chart;
mod kubernetes;

use tfvalues_source::{Diagnostic, KeyPath, Label, Mark, Rule, Severity, Text};

pub(super) use self::chart::RULES as CHART_RULES;
pub(crate) use self::chart::of_chart;
pub(super) use self::kubernetes::RULES as KUBERNETES_RULES;
pub(crate) use self::kubernetes::{UNSERVED_API, name_of, of_manifest, of_object};

#[derive(Clone, Debug)]
pub(crate) struct Symptom {
    /// The same for the same fault in two renderings, and never shown.
    pub identity: String,
    pub rule: &'static Rule,
    pub message: Text,
    /// What is said at the offending value or key.
    pub label: Text,
    /// How grave it is if it rests on no guess.
    pub cap: Severity,
    /// Helm stops here, so other symptoms may be hidden behind it.
    pub stops: bool,
    pub guess: bool,
    /// The values or the key at fault, the likeliest first.
    pub offenders: Vec<Mark>,
    pub offence: Offence,
    /// The key of the values that the chart complains of, which the user may not have given.
    pub path: Option<KeyPath>,
    /// The place in the chart that refuses, or that wrote the offender.
    pub context: Label,
    /// The object that shows it, and the field there.
    pub landing: Option<(String, KeyPath)>,
    /// The names of the fields that cannot stand together.
    pub rivals: Vec<String>,
    /// The name or spelling that was probably meant.
    pub suggestion: Option<String>,
    pub help: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offence {
    Key,
    /// The value has another type than is needed, or may have.
    Type,
    Value,
    /// Something that is needed is not there.
    Absence,
}

impl Symptom {
    fn new(rule: &'static Rule, message: impl Into<Text>, offence: Offence) -> Symptom {
        Symptom {
            identity: String::new(),
            rule,
            message: message.into(),
            label: Text::default(),
            cap: rule.severity,
            stops: false,
            guess: false,
            offenders: Vec::new(),
            offence,
            path: None,
            context: Label::default(),
            landing: None,
            rivals: Vec::new(),
            suggestion: None,
            help: None,
        }
    }

    /// The offender that the Terraform side supplied, if any.
    pub fn supplied(&self) -> Option<&Mark> {
        self.offenders.iter().find(|mark| mark.origin.blame().is_supplied())
    }

    /// A diagnostic with no place yet. A guess is worth a warning only if a value of the user's is at fault.
    pub fn diagnostic(&self) -> Diagnostic {
        let cap = match (self.guess, self.offence, self.supplied()) {
            (false, ..) => Severity::Error,
            // Two fields may stand together only because both their conditions were guessed.
            (true, Offence::Key | Offence::Type | Offence::Value, Some(_))
                if !self.stops && self.rivals.is_empty() =>
            {
                Severity::Warning
            }
            (true, ..) => Severity::Note,
        };
        let mut diagnostic =
            Diagnostic { severity: self.cap.min(cap), ..Diagnostic::new(self.rule, &self.message) };
        diagnostic.help =
            self.help.clone().or(self.suggestion.as_ref().map(|meant| format!("write `{meant}`").into()));
        if self.guess {
            diagnostic =
                diagnostic.note("this rests on a guess about something that cannot be known offline");
        }
        diagnostic
    }

    /// The last hop of the offender's way.
    pub fn destination(&self) -> Option<String> {
        self.landing.as_ref().map(|(object, field)| format!("{object} {field}").trim_end().to_owned())
    }
}
