//! `tfvalues vars`, `vars encode` and `vars example`.

mod encode;
mod list;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_source::{Diagnostic, EntryKind, Severity};
use tfvalues_terraform::{Configuration, Evaluator, Options};
use tfvalues_vars::{Given, Inputs};

use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;
use crate::flags::InputFlags;
use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    list: list::Args,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write a variable's value on one line, for a file, a shell or a CI system
    Encode(encode::Args),
    /// Print a starter tfvars file from the declared types
    Example {
        /// The root module's folder
        #[arg(value_name = "DIR", default_value = ".")]
        directory: PathBuf,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Status, Error> {
    match args.command {
        None => list::run(args.list, context),
        Some(Command::Encode(args)) => encode::run(args, context),
        Some(Command::Example { directory }) => {
            let configuration = load_module(context, &directory)?;
            terminal::print(&terminal::inert(&tfvalues_vars::example(&configuration)))?;
            Ok(report(context, configuration.diagnostics()))
        }
    }
}

fn load(context: &Context, directory: &Path) -> Result<Arc<Configuration>, Error> {
    if context.world.kind(directory) != Some(EntryKind::Directory) {
        return Err(Error::Usage(format!("{} is not a folder", directory.display())));
    }
    Ok(context.load(directory))
}

fn load_module(context: &Context, directory: &Path) -> Result<Arc<Configuration>, Error> {
    let configuration = load(context, directory)?;
    if configuration.is_empty() && configuration.diagnostics().is_empty() {
        return Err(Error::Usage(format!(
            "{} has no Terraform files; name a module's folder",
            directory.display()
        )));
    }
    Ok(configuration)
}

/// The inputs, with the findings about the module's files among their own.
fn resolve(context: &Context, configuration: &Configuration, flags: InputFlags) -> Inputs {
    let given = Given { arguments: flags.0, wrapper: None };
    let mut inputs = tfvalues_vars::resolve(&*context.world, &context.sources, configuration, &given);
    inputs.diagnostics.splice(0..0, configuration.diagnostics().iter().cloned());
    inputs
}

/// What the `validation` blocks say about the inputs.
fn validate(configuration: &Arc<Configuration>, options: Options) -> Vec<Diagnostic> {
    let evaluator = Evaluator::new(configuration.clone(), options);
    evaluator.check_inputs();
    evaluator.diagnostics()
}

/// Prints the errors and warnings to standard error, which keeps them out of what is piped on.
fn report(context: &Context, findings: &[Diagnostic]) -> Status {
    terminal::eprint(
        &context.reporter().text(findings.iter().filter(|finding| finding.severity > Severity::Note)),
    );
    Status::of(findings)
}
