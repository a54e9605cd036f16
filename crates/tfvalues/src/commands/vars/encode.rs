//! One value on one line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use tfvalues_expr::{Type, Value};
use tfvalues_source::{Diagnostic, FileKind, Severity, SourceFile, nearest};
use tfvalues_terraform::{Configuration, Options};
use tfvalues_vars::{Carrier, MAX_VAR_FILE_BYTES, Shell};

use crate::commands::Status;
use crate::context::{Context, decoded, input_name};
use crate::error::Error;
use crate::flags::InputFlags;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The variable's name
    name: String,

    /// The root module's folder
    #[arg(value_name = "DIR", default_value = ".")]
    directory: PathBuf,

    /// Where the line will be pasted
    #[arg(long = "as", value_enum, value_name = "CHANNEL", default_value = "tfvars")]
    channel: Channel,

    /// The shell that will read it, for `--as var` and `--as env`
    #[arg(long, value_enum, default_value = "bash")]
    shell: ShellName,

    /// Take the value from this HCL, JSON or YAML file, or from standard input with `-`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["var", "var-file"], help_heading = "Inputs")]
    from: Option<PathBuf>,

    #[command(flatten)]
    inputs: InputFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Channel {
    /// A line of a .tfvars file
    Tfvars,
    /// A whole .tfvars.json file
    Json,
    /// A -var argument
    Var,
    /// A command that sets TF_VAR_NAME
    Env,
    /// An entry under `env:` in a GitHub Actions workflow
    Github,
    /// An entry under `variables:` in .gitlab-ci.yml
    Gitlab,
    /// An entry under a step's `env:` in Azure Pipelines
    Azure,
    /// The value of an HCP Terraform variable that has "HCL" ticked
    Hcp,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ShellName {
    #[value(alias = "dash")]
    Sh,
    Bash,
    Zsh,
    Fish,
    #[value(alias = "pwsh")]
    Powershell,
    Cmd,
}

impl Args {
    fn carrier(&self) -> Carrier {
        let shell = match self.shell {
            ShellName::Sh => Shell::Sh,
            ShellName::Bash => Shell::Bash,
            ShellName::Zsh => Shell::Zsh,
            ShellName::Fish => Shell::Fish,
            ShellName::Powershell => Shell::PowerShell,
            ShellName::Cmd => Shell::Cmd,
        };
        match self.channel {
            Channel::Tfvars => Carrier::Tfvars,
            Channel::Json => Carrier::Json,
            Channel::Var => Carrier::Var(shell),
            Channel::Env => Carrier::Env(shell),
            Channel::Github => Carrier::GitHub,
            Channel::Gitlab => Carrier::GitLab,
            Channel::Azure => Carrier::Azure,
            Channel::Hcp => Carrier::Hcp,
        }
    }
}

pub fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let configuration = super::load(context, &args.directory)?;
    let (name, variable) = (args.name.as_str(), configuration.variable(&args.name));
    if variable.is_none() {
        check_undeclared(&args, &configuration)?;
    }
    if variable.is_some_and(|variable| variable.sensitive) && !context.show_sensitive {
        return Err(Error::Usage(format!("`{name}` is sensitive; add --show-sensitive to print it")));
    }
    let (value, mut findings) = match &args.from {
        Some(path) => tfvalues_vars::read_value(&context.sources, &read(context, path)?, name, variable),
        None => from_inputs(&args, context, &configuration),
    };
    let inputs = value.iter().map(|value| (name.to_owned(), value.clone())).collect();
    let validated = super::validate(&configuration, Options { inputs, ..Options::default() });
    findings.extend(validated.into_iter().filter(|finding| finding.variable.as_deref() == Some(name)));
    let status = super::report(context, &findings);
    let Some(value) = value.filter(|_| findings.iter().all(|finding| finding.severity < Severity::Error))
    else {
        return Ok(Status::Findings);
    };
    // With no declaration, the variable is taken to have the value's own type.
    let ty: Option<Type> = variable.map_or_else(|| Some(value.ty()), |variable| variable.ty.clone());
    let line = tfvalues_vars::encode(name, &value, ty.as_ref(), args.carrier())
        .map_err(|error| Error::Usage(format!("cannot encode `{name}`: {error}")))?;
    terminal::print_exact(line + "\n")?;
    Ok(status)
}

/// A name needs no declaration if the value comes with `--from`, unless it is nearly one that is declared.
fn check_undeclared(args: &Args, configuration: &Configuration) -> Result<(), Error> {
    let name = &args.name;
    let advice = match nearest(name, configuration.variables().map(|variable| &*variable.name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if !tfvalues_hcl::is_identifier(name) => {
            "a name has only letters, digits, `_` and `-`".to_owned()
        }
        None if args.from.is_none() => "name the module's folder, or give the value with --from".to_owned(),
        None => return Ok(()),
    };
    Err(Error::Usage(format!("no variable is named `{name}` in {}; {advice}", args.directory.display())))
}

/// The variable's value, and the findings that could bear on it.
fn from_inputs(
    args: &Args,
    context: &Context,
    configuration: &Configuration,
) -> (Option<Value>, Vec<Diagnostic>) {
    let mut inputs = super::resolve(context, configuration, args.inputs.clone());
    let Some(input) = inputs.variables.iter().find(|input| input.name == args.name) else {
        return (None, Vec::new());
    };
    if input.is_doubted() {
        return (None, inputs.diagnostics);
    }
    inputs.diagnostics.retain(|finding| finding.variable.as_ref() == Some(&args.name));
    (Some(input.value.clone()), inputs.diagnostics)
}

fn read(context: &Context, path: &Path) -> Result<Arc<SourceFile>, Error> {
    let (bytes, name) = (context.read_input(path, MAX_VAR_FILE_BYTES)?, input_name(path));
    let kind = if path == "-" { FileKind::Argument } else { FileKind::Config };
    Ok(context.sources.add(name, kind, decoded(name, &bytes)?))
}
