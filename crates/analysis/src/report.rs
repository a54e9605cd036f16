//! What checking a root gives.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tfvalues_source::{Diagnostic, Span};

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// One for each cause, in no particular order.
    pub findings: Vec<Diagnostic>,
    /// Every release, and every module that could not be read and so may hold some.
    pub releases: Vec<Coverage>,
    /// Every `kubectl_manifest` and `kubernetes_manifest`.
    pub manifests: Vec<Coverage>,
    /// Every file that was read or looked for, less those of charts.
    pub files: BTreeSet<PathBuf>,
    /// The folder or archive of each local chart.
    pub charts: BTreeSet<PathBuf>,
    /// The folders of the user's own modules that the root calls.
    pub modules: BTreeSet<PathBuf>,
}

/// How far one release or manifest was checked.
#[derive(Clone, Debug)]
pub struct Coverage {
    pub address: String,
    pub span: Span,
    pub status: Status,
    /// Why it is not `Checked`.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Rendered and validated, perhaps around unknown leaves.
    Checked,
    /// Its chart or a whole entry of its values is missing, or some object could not be validated.
    Partial,
    /// It has no instance.
    Off,
    /// It was not evaluated.
    Skipped,
}

/// Something that was not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// What is missing, for this release. It holds no secret.
    pub reason: String,
    /// What would unlock it, in words that hold for every gap of its kind, so that gaps can be grouped by it.
    pub remedy: &'static str,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Checked => "checked",
            Status::Partial => "partial",
            Status::Off => "off",
            Status::Skipped => "skipped",
        }
    }
}

impl Coverage {
    /// Checked, unless there are gaps.
    pub(crate) fn new(address: &str, span: Span, gaps: Vec<Gap>) -> Coverage {
        let status = if gaps.is_empty() { Status::Checked } else { Status::Partial };
        Coverage { address: address.to_owned(), span, status, gaps }
    }

    /// The reasons of its gaps as one sentence.
    pub fn reason(&self) -> Option<String> {
        let reasons: Vec<_> = self.gaps.iter().map(|gap| gap.reason.as_str()).collect();
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }
}
