//! `tfvalues eval`.

use std::path::Path;

use tfvalues_data::{Node, json};
use tfvalues_expr::{Dialect, Value};
use tfvalues_source::{
    Cause, Diagnostic, FileKind, Reason, SECRET_MASK, Severity, Text, UNKNOWN_MASK, Unknown,
};
use tfvalues_terraform::{Configuration, Evaluator, Options};
use tfvalues_vars::Given;

use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;
use crate::flags::{Format, InputFlags, StateFlag};
use crate::report::cause_name;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An expression, which may use the names of the module in the working directory
    #[arg(value_name = "EXPR", allow_negative_numbers = true)]
    expression: String,

    /// Print HCL, or what `jsonencode` gives
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Whose functions to use [default: opentofu beside a .tofu file, otherwise terraform]
    #[arg(long, value_enum)]
    dialect: Option<Tool>,

    #[command(flatten)]
    inputs: InputFlags,

    #[command(flatten)]
    state: StateFlag,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Tool {
    Terraform,
    Opentofu,
}

pub fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let source = context.sources.add("<expression>", FileKind::Argument, args.expression);
    let parsed = tfvalues_hcl::parse_expression(&Text::of_file(&source));
    if !parsed.diagnostics.is_empty() {
        return Ok(report(context, &parsed.diagnostics));
    }
    let configuration = context.load(Path::new("."));
    let given = Given { arguments: args.inputs.0, wrapper: None };
    let inputs = tfvalues_vars::resolve(&*context.world, &context.sources, &configuration, &given);
    let options = Options {
        inputs: inputs.values(),
        facts: args.state.facts(context)?,
        dialect: dialect(args.dialect, &configuration),
        run_impure: true,
        ..Options::default()
    };
    let evaluator = Evaluator::new(configuration.clone(), options);
    let outcome = evaluator.evaluate(&parsed.value).and_then(|value| {
        if args.format == Format::Json {
            value.check_finite(parsed.value.span).map(|()| value)
        } else {
            Ok(value)
        }
    });
    let mut findings = findings(configuration.diagnostics().iter().chain(&inputs.diagnostics), &evaluator);
    match outcome {
        Ok(value) => {
            print(context, &value, args.format)?;
            Ok(report(context, &findings))
        }
        Err(error) => {
            findings.push(*error);
            report(context, &findings);
            Ok(Status::Findings)
        }
    }
}

/// The errors in the module and its inputs, and the other faults that the evaluation met.
fn findings<'a>(of_module: impl Iterator<Item = &'a Diagnostic>, evaluator: &Evaluator) -> Vec<Diagnostic> {
    let errors: Vec<_> = of_module.filter(|finding| finding.severity == Severity::Error).cloned().collect();
    let mut others = evaluator.diagnostics();
    others.retain(|other| {
        other.severity > Severity::Note && errors.iter().all(|seen| seen.label.span != other.label.span)
    });
    [errors, others].concat()
}

fn dialect(chosen: Option<Tool>, configuration: &Configuration) -> Dialect {
    let is_tofu = |file| Path::new(file).extension().is_some_and(|extension| extension == "tofu");
    match chosen {
        Some(Tool::Opentofu) => Dialect::OpenTofu,
        None if configuration.files().iter().any(is_tofu) => Dialect::OpenTofu,
        _ => Dialect::Terraform,
    }
}

/// Prints findings to standard error, which keeps them out of what is piped on.
fn report(context: &Context, findings: &[Diagnostic]) -> Status {
    terminal::eprint(&context.reporter().text(findings));
    Status::of(findings)
}

fn print(context: &Context, value: &Value, format: Format) -> Result<(), Error> {
    let reporter = context.reporter();
    match format {
        Format::Text => {
            terminal::print(&format!("{}\n", terminal::inert(&reporter.shown(&value.to_hcl(0)))))?
        }
        Format::Json => {
            let shown = masked(&value.to_node(), context.show_sensitive);
            terminal::print_exact(format!("{}\n", json::encode(&shown, json::Style::Compact).as_str()))?;
        }
    }
    for cause in
        value.any_unknown().iter().flat_map(Unknown::causes).filter(|cause| cause.reason != Reason::Failed)
    {
        terminal::eprint(&format!(
            "{}: {}\n",
            terminal::paint(terminal::BOLD, "unknown"),
            terminal::inert_line(&explained(cause))
        ));
    }
    Ok(())
}

/// The tree with a string in the place of each unknown and secret, so that it is still JSON.
fn masked(node: &Node, show_sensitive: bool) -> Node {
    use tfvalues_data::Value::{List, Map, String, Unknown};
    let shown = |text: &Text| Text::from(&*text.shown(show_sensitive));
    match &node.value {
        String(text) => Node::string(shown(text)),
        _ if node.mark.secret && !show_sensitive => Node::string(SECRET_MASK),
        Unknown(_) => Node::string(UNKNOWN_MASK),
        List(items) => Node::new(
            List(items.iter().map(|item| masked(item, show_sensitive)).collect()),
            node.mark.clone(),
        ),
        Map(map) => {
            let entries = map.iter().map(|(key, member)| (shown(key), masked(member, show_sensitive)));
            let more = map.open.iter().map(|_| (UNKNOWN_MASK.into(), Node::string(UNKNOWN_MASK)));
            Node::map(entries.chain(more).collect())
        }
        _ => node.clone(),
    }
}

fn explained(cause: &Cause) -> String {
    let why = match cause.reason {
        Reason::Input => "has no value; give it one with -var or -var-file",
        Reason::Resource | Reason::DataSource => "is decided by its provider; --state gives its last value",
        Reason::Module => "is not installed; run `terraform get`",
        _ => "is not something that tfvalues evaluates",
    };
    format!("{} {why}", cause_name(cause))
}
