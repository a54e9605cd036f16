//! Each input's final value, the source that won, and those that lost.

use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tfvalues_source::{SECRET_MASK, UNKNOWN_MASK};
use tfvalues_terraform::Options;
use tfvalues_vars::{Channel, Input, Source};

use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;
use crate::flags::{Format, InputFlags};
use crate::terminal::{self, BOLD, DIM, inert, paint};

/// A longer value is laid out over several lines.
const MAX_LINE: usize = 72;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The root module's folder
    #[arg(value_name = "DIR", default_value = ".")]
    directory: PathBuf,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    inputs: InputFlags,
}

pub fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let configuration = super::load_module(context, &args.directory)?;
    let mut inputs = super::resolve(context, &configuration, args.inputs);
    let options = Options { inputs: inputs.values(), ..Options::default() };
    inputs.diagnostics.extend(super::validate(&configuration, options));
    if args.format == Format::Json {
        let variables: Vec<_> = inputs.variables.iter().map(|input| as_json(context, input)).collect();
        let findings: Vec<_> =
            inputs.diagnostics.iter().map(|finding| context.reporter().json(finding)).collect();
        terminal::print_json(&json!({ "version": 1, "variables": variables, "findings": findings }))?;
        return Ok(Status::of(&inputs.diagnostics));
    }
    let status = super::report(context, &inputs.diagnostics);
    let listing: String = inputs.variables.iter().map(|input| as_text(context, input)).collect();
    terminal::print(if listing.is_empty() { "This module declares no variables.\n" } else { &listing })?;
    Ok(status)
}

fn is_masked(context: &Context, input: &Input) -> bool {
    input.value.has_secret() && !context.show_sensitive
}

fn as_json(context: &Context, input: &Input) -> Json {
    let place = |source: &Source| context.reporter().place(source.span);
    let lost = |source: &Source| json!({ "source": source.label, "location": place(source) });
    let is_shown = input.value.is_known() && !is_masked(context, input);
    json!({
        "name": input.name,
        "value": is_shown.then(|| tfvalues_data::json::to_serde(&input.value.to_node())),
        "known": input.value.is_known(),
        "sensitive": input.value.has_secret(),
        "source": input.source.as_ref().map(|source| &source.label),
        "location": input.source.as_ref().and_then(place),
        "overridden": input.overridden.iter().map(lost).collect::<Vec<_>>(),
    })
}

fn as_text(context: &Context, input: &Input) -> String {
    let line = input.value.to_hcl_line();
    let laid_out = if line.len() > MAX_LINE { input.value.to_hcl(0) } else { line };
    let value = match &input.source {
        None => UNKNOWN_MASK.into(),
        Some(_) if is_masked(context, input) => SECRET_MASK.into(),
        Some(_) => context.reporter().shown(&laid_out),
    };
    let describe = |source: &Source| match source.channel {
        Channel::File => {
            context.reporter().file_and_line(source.span).unwrap_or_else(|| source.label.clone())
        }
        _ => source.label.clone(),
    };
    let mut origin = input.source.as_ref().map_or_else(|| "required, and not set".to_owned(), describe);
    if !input.overridden.is_empty() {
        origin += &format!(", over {}", input.overridden.iter().map(describe).collect::<Vec<_>>().join(", "));
    }
    if input.is_doubted() {
        origin += "; Terraform skips a broken file or argument that may set it";
    }
    let (first, rest) = value.split_at(value.find('\n').unwrap_or(value.len()));
    let comment = paint(DIM, format!("# {}", terminal::inert_line(&origin)));
    format!("{} = {}  {comment}{}\n", paint(BOLD, &input.name), inert(first), inert(rest))
}
