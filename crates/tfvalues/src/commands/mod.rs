//! A module for each command, with its `Args` and its `run`.

mod check;
mod completions;
mod diff;
mod eval;
mod explain;
mod plan;
mod show;
mod template;
mod vars;
mod why;

use std::process::ExitCode;

use tfvalues_source::{Diagnostic, Severity};

use crate::context::Context;
use crate::error::Error;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Find the faults in Helm values before they are applied
    Check(check::Args),
    /// Show what each release passes to Helm, each value with the line that won
    Show(show::Args),
    /// Show a plan's changes key by key, through unknown values
    Diff(diff::Args),
    /// Say where a value comes from, where it lands, and why it is unknown
    Why(why::Args),
    /// Run `terraform plan` or `tofu plan`, then `diff` and `check` on the result
    Plan(plan::Args),
    /// Show each input's final value and source, or write a value on one line
    Vars(vars::Args),
    /// Evaluate an expression in a module's scope, with no `init`
    Eval(eval::Args),
    /// Render a chart, as `helm template` does
    Template(template::Args),
    /// Show a rule's page, or list the rules
    Explain(explain::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Status, Error> {
        match self {
            Command::Check(args) => check::run(args, context),
            Command::Show(args) => show::run(args, context),
            Command::Diff(args) => diff::run(args, context),
            Command::Why(args) => why::run(args, context),
            Command::Plan(args) => plan::run(args, context),
            Command::Vars(args) => vars::run(args, context),
            Command::Eval(args) => eval::run(args, context),
            Command::Template(args) => template::run(args, context),
            Command::Explain(args) => explain::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    /// There are errors or warnings.
    Findings = 1,
    CouldNotRun = 2,
}

impl Status {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> Status {
        let fails = findings.into_iter().any(|finding| finding.severity > Severity::Note);
        if fails { Status::Findings } else { Status::Clean }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}
