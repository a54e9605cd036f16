//! `tfvalues plan`.

use std::ffi::{OsStr, OsString};
use std::iter::once;
use std::path::Path;
use std::sync::Arc;

use tfvalues_plan::{MAX_PLAN_BYTES, Plan, SavedPlan};
use tfvalues_vars::Argument;

use super::diff::{self, DiffFlags, Format};
use crate::commands::{Status, check};
use crate::context::Context;
use crate::error::Error;
use crate::flags::InputFlags;
use crate::{plan_file, plan_log, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: DiffFlags,

    #[command(flatten)]
    inputs: InputFlags,

    /// Arguments for `terraform plan`, such as -out=tfplan or -var-file=prod.tfvars
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

pub fn run(Args { flags, inputs, arguments }: Args, context: &Context) -> Result<Status, Error> {
    flags.conclude(context, || {
        let setup = flags.setup(context, inputs)?;
        let inputs = setup.target(context, Path::new("."), setup.chosen_environment())?.inputs.arguments;
        let plan =
            make_plan(context, &flags, &Vec::from_iter(inputs.iter().flat_map(spelt).chain(arguments)))?;
        let diff = flags.diff(context, &setup, plan.clone())?;
        let reporter = context.reporter();
        let checked = (!plan.errored).then(|| check::check_here(context, &setup.with_plan(plan)));
        let (outcome, status) = checked.transpose()?.unzip();
        let findings =
            outcome.iter().map(|outcome| reporter.outcome_text(outcome) + &reporter.summary(outcome));
        match flags.format {
            Format::Text => {
                diff::print_text(context, &diff)?;
                terminal::print(&String::from_iter(findings.map(|text| format!("\n{text}"))))
            }
            Format::Markdown => {
                let findings = anstream::adapter::strip_str(&String::from_iter(findings)).to_string();
                terminal::print_exact(reporter.diff_markdown(&diff, &findings))
            }
            Format::Json => {
                let mut document = reporter.diff_json(&diff);
                document["check"] = outcome.as_ref().map(|outcome| reporter.outcome_json(outcome)).into();
                terminal::print_json(&document)
            }
        }?;
        Ok((status.unwrap_or(Status::CouldNotRun), diff.has_changes()))
    })
}

fn spelt(input: &Argument) -> Vec<OsString> {
    match input {
        Argument::Var(assignment) => vec![format!("-var={assignment}").into()],
        Argument::Split(pieces) => once("-var".into()).chain(pieces.iter().map(OsString::from)).collect(),
        Argument::VarFile(path) => vec![OsString::from_iter([OsStr::new("-var-file="), path.as_os_str()])],
    }
}

/// Runs the real plan. One that fails on an unknown `for_each` or `count` is still saved, and worth reading.
fn make_plan(context: &Context, flags: &DiffFlags, arguments: &[OsString]) -> Result<Arc<Plan>, Error> {
    let terraform = flags.terraform.program(context, None)?;
    let planned = terraform.plan(arguments, plan_log::pass_on)?;
    terminal::eprint("\n");
    let plan = context.read(&planned.file, MAX_PLAN_BYTES).and_then(|bytes| {
        // An encrypted plan is no archive, but OpenTofu can still show it.
        plan_file::shown(&terraform, &planned.file, SavedPlan::read(&bytes).ok())
    });
    match plan {
        _ if planned.succeeded => plan,
        Ok(plan) if plan.errored => Ok(plan),
        _ => Err(Error::PlanFailed),
    }
}
