//! Findings, as data. The binary decides how they look.

use crate::{Fix, Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Often intended. Never fails a run.
    Note,
    /// It applies, but something written is lost or changed on the way.
    Warning,
    /// The real tools reject it, as proved from known values.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// A kind of finding. Declare it with [`rule!`](crate::rule).
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Users' configuration and baselines hold this name, so it never changes.
    pub name: &'static str,
    /// What its findings usually are. One that rests on a guess is lower.
    pub severity: Severity,
    /// Its doc comment, each line still with the space after `///`.
    pub doc: &'static str,
}

impl Rule {
    /// The page that `tfvalues explain` shows, in Markdown.
    pub fn page(&self) -> String {
        self.doc.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The first paragraph of its page, on one line.
    pub fn summary(&self) -> String {
        self.doc.lines().map(str::trim).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// Declares rules, each with its doc comment as its manual page.
#[macro_export]
macro_rules! rule {
    ($($(#[doc = $line:literal])+ $visibility:vis $constant:ident = $severity:ident($name:literal);)+) => {$(
        $(#[doc = $line])+
        $visibility static $constant: $crate::Rule =
            $crate::Rule { name: $name, severity: $crate::Severity::$severity, doc: concat!($($line, "\n"),+) };
    )+};
}

#[derive(Clone, Debug, Default)]
pub struct Label {
    pub span: Span,
    pub message: Text,
}

/// All prose in it is [`Text`], so that a reporter can mask or show the secrets that it quotes.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: Text,
    /// The place to edit. Its span is `NONE` when there is none.
    pub label: Label,
    /// Other places, most telling first.
    pub related: Vec<Label>,
    /// The value's way from the user's line to where it does harm, a hop each.
    pub path: Vec<String>,
    pub notes: Vec<Text>,
    pub help: Option<Text>,
    /// Candidate fixes, best first, until they are proved; afterwards at most the one that held.
    pub fixes: Vec<Fix>,
    /// The addresses of the releases or resources that it concerns.
    pub addresses: Vec<String>,
    /// The input variable that it concerns.
    pub variable: Option<String>,
    /// That variable's whole value once repaired, as JSON.
    pub suggested_value: Option<Text>,
}

impl Diagnostic {
    pub fn new(rule: &'static Rule, message: impl Into<Text>) -> Diagnostic {
        Diagnostic {
            rule,
            severity: rule.severity,
            message: message.into(),
            label: Label::default(),
            related: Vec::new(),
            path: Vec::new(),
            notes: Vec::new(),
            help: None,
            fixes: Vec::new(),
            addresses: Vec::new(),
            variable: None,
            suggested_value: None,
        }
    }

    pub fn at(mut self, span: Span, message: impl Into<Text>) -> Diagnostic {
        self.label = Label { span, message: message.into() };
        self
    }

    /// Adds a place, unless it is nowhere or is already shown.
    pub fn related(mut self, span: Span, message: impl Into<Text>) -> Diagnostic {
        if !span.is_none() && span != self.label.span && self.related.iter().all(|label| label.span != span) {
            self.related.push(Label { span, message: message.into() });
        }
        self
    }

    pub fn note(mut self, note: impl Into<Text>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<Text>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Diagnostic {
        self.fixes.extend(fix.into());
        self
    }

    /// Lowers the severity to `cap`, if it is higher.
    pub fn at_most(mut self, cap: Severity) -> Diagnostic {
        self.severity = self.severity.min(cap);
        self
    }
}
