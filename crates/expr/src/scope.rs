//! What an expression may ask of the module that it stands in.

use std::path::Path;

use tfvalues_source::{Diagnostic, FileKind, Sources, Span, World};

use crate::Value;

/// The two differ in a few functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    Terraform,
    OpenTofu,
    /// It is not known which will run, so whatever one of them accepts is accepted.
    #[default]
    Either,
}

/// What functions may know of the outside.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub world: &'a dyn World,
    pub sources: &'a Sources,
    /// Where Terraform would run, as a path in `world`. The paths given to `file` start here.
    pub root: &'a Path,
    /// The kind of the calling module's files. A file that it reads is registered as such.
    pub file_kind: FileKind,
    /// Whether Terraform is known to run in `root`. A reusable module's caller may run anywhere.
    pub is_root_known: bool,
    pub dialect: Dialect,
    /// Those of today's missing functions that the module's older Terraform has. Their results are unknown.
    pub removed_functions: &'a [&'a str],
    /// The result of `plantimestamp()`, in RFC 3339, if there is a plan.
    pub plan_timestamp: Option<&'a str>,
    /// Whether `timestamp`, `uuid` and `bcrypt` really run. Otherwise their results are unknown.
    pub run_impure: bool,
    /// Whether to know no more than `terraform validate`, which does not look past an unknown part.
    pub validating: bool,
}

/// A name and the steps that follow it, up to the first splat: `module.app[each.key].url`.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    pub root: &'a str,
    /// The span of the root name alone.
    pub span: Span,
    pub steps: &'a [Access],
}

/// One step into a value.
#[derive(Clone, Debug)]
pub struct Access {
    /// An attribute's name, or the evaluated key in brackets, which may be unknown.
    pub key: Value,
    /// From the start of the reference to the end of this step.
    pub span: Span,
}

impl Reference<'_> {
    /// The step at `position`, if it is a known string.
    pub fn name(&self, position: usize) -> Option<&str> {
        self.steps.get(position)?.key.as_str()
    }

    /// The span of the root and its first `steps` steps.
    pub fn span_through(&self, steps: usize) -> Span {
        self.steps.iter().take(steps).next_back().map_or(self.span, |step| step.span)
    }
}

/// The value of the start of a reference. The evaluator takes the remaining steps.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub value: Value,
    /// How many of the reference's steps the value accounts for.
    pub used: usize,
}

pub trait Scope {
    /// Looks up a reference and adds the `Named` hop to its value.
    ///
    /// Fail only if the reference itself is invalid: as in Terraform, neither `try` nor an untaken
    /// arm hides that. If what it names fails, report that once and give an unknown (`Reason::Failed`).
    fn resolve(&self, reference: Reference<'_>) -> Result<Resolved, Box<Diagnostic>>;

    fn host(&self) -> Host<'_>;
}
