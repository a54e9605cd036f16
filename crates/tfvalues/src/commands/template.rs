//! `tfvalues template`: a chart alone, with the arguments and output of `helm template`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Map, Node, Value};
use tfvalues_helm::{Capabilities, Failure, Listing, Mode, Options, Rendering, merge, render, strvals};
use tfvalues_source::{FileKind, Mark, Text};

use crate::commands::Status;
use crate::context::{Context, decoded, input_name};
use crate::error::Error;
use crate::remote_chart::RemoteFlags;
use crate::terminal;

const MAX_VALUES_BYTES: usize = 16 << 20;

#[derive(Debug, clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Args {
    /// The release's name
    #[arg(default_value = "release-name")]
    name: String,

    /// The chart: a folder, an archive, an address, or REPOSITORY/NAME
    chart: String,

    /// The release's namespace
    #[arg(short, long, env = "HELM_NAMESPACE", default_value = "default")]
    namespace: String,

    /// Set .Release.IsUpgrade instead of .Release.IsInstall
    #[arg(long)]
    is_upgrade: bool,

    #[command(flatten)]
    values: ValueFlags,

    /// The version in .Capabilities.KubeVersion
    #[arg(long, value_name = "VERSION", default_value = Capabilities::HELM_KUBE_VERSION, help_heading = "Cluster")]
    kube_version: String,

    /// APIs to add to .Capabilities.APIVersions
    #[arg(short, long, value_name = "API", value_delimiter = ',', help_heading = "Cluster")]
    api_versions: Vec<String>,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    remote: RemoteFlags,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Values")]
struct ValueFlags {
    /// Read values from a YAML file, or from standard input for `-`
    #[arg(short = 'f', long, value_name = "FILE", value_delimiter = ',')]
    values: Vec<PathBuf>,

    /// Set values, such as a.b=1,c={x,y}
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// Set values that stay strings
    #[arg(long, value_name = "KEY=VALUE")]
    set_string: Vec<String>,

    /// Set values written as JSON
    #[arg(long, value_name = "KEY=JSON")]
    set_json: Vec<String>,

    /// Set values to the text of files
    #[arg(long, value_name = "KEY=FILE")]
    set_file: Vec<String>,

    /// Set one string, with no escapes
    #[arg(long, value_name = "KEY=TEXT")]
    set_literal: Vec<String>,

    /// Do not check the values against values.schema.json
    #[arg(long)]
    skip_schema_validation: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputFlags {
    /// Print only what these templates give, such as templates/service.yaml
    #[arg(short, long, value_name = "TEMPLATE")]
    show_only: Vec<String>,

    /// Print the files of crds/ too
    #[arg(long)]
    include_crds: bool,

    /// Leave out hooks
    #[arg(long)]
    no_hooks: bool,

    /// Leave out tests
    #[arg(long)]
    skip_tests: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let options = args.options()?;
    let values = Node::map(args.values.read(context)?);
    let chart = args.remote.load(&args.chart, context)?;
    let rendering = render(&chart, &values, &options);
    let status = print(&rendering, args.output, context);
    // The process is about to end, so freeing them piece by piece would be wasted time.
    std::mem::forget((chart, rendering));
    status
}

impl Args {
    fn options(&self) -> Result<Options, Error> {
        let capabilities =
            Capabilities::without_cluster(&self.kube_version, &self.api_versions).map_err(|error| {
                Error::Usage(format!("invalid kube version '{}': {error}", self.kube_version))
            })?;
        Ok(Options {
            name: self.name.as_str().into(),
            namespace: self.namespace.as_str().into(),
            is_upgrade: self.is_upgrade,
            capabilities: Arc::new(capabilities),
            skip_schema_validation: self.values.skip_schema_validation,
            mode: Mode::Real,
        })
    }
}

impl ValueFlags {
    /// Helm applies the flags kind by kind, wherever they stand on the command line.
    fn read(&self, context: &Context) -> Result<Map, Error> {
        let mut values = Map::new();
        for path in &self.values {
            merge(&mut values, read_values(path, context)?);
        }
        let read_file =
            |path: &str| read_verbatim(Path::new(path), context).map_err(|error| error.to_string());
        let flags = [
            ("--set-json", &self.set_json, strvals::Mode::Json),
            ("--set", &self.set, strvals::Mode::Auto),
            ("--set-string", &self.set_string, strvals::Mode::String),
            ("--set-file", &self.set_file, strvals::Mode::File(&read_file)),
            ("--set-literal", &self.set_literal, strvals::Mode::Literal),
        ];
        for (flag, lines, mode) in flags {
            for line in lines {
                let line = Text::of_file(&context.sources.add(flag, FileKind::Argument, line.as_str()));
                if let Some(error) =
                    strvals::parse_into(&line, &mut values, mode, strvals::Dialect::Helm3).error
                {
                    return Err(Error::Usage(format!("failed parsing {flag} data: {error}")));
                }
            }
        }
        Ok(values)
    }
}

/// `--set-file` keeps every byte, a byte order mark too.
fn read_verbatim(path: &Path, context: &Context) -> Result<Text, Error> {
    let (bytes, name) = (context.read_input(path, MAX_VALUES_BYTES)?, input_name(path));
    let text = String::from_utf8(bytes).map_err(|_| Error::NotUtf8(name.to_owned()))?;
    Ok(Text::of_file(&context.sources.add(name, FileKind::Config, text)))
}

fn read_values(path: &Path, context: &Context) -> Result<Map, Error> {
    let (bytes, name) = (context.read_input(path, MAX_VALUES_BYTES)?, input_name(path));
    let refuse = |why: String| Error::Usage(format!("failed to parse {}: {why}", name.display()));
    let file = context.sources.add(name, FileKind::Config, decoded(name, &bytes)?);
    let document = yaml::decode(&Text::of_file(&file), Dialect::Helm);
    let root = document.map_err(|error| refuse(error.yaml_message().to_string()))?.root;
    match root.value {
        Value::Null => Ok(Map::new()),
        Value::Map(map) => Ok(map),
        _ => Err(refuse(format!("it holds {}, not a map", root.describe()))),
    }
}

fn print(rendering: &Rendering, flags: OutputFlags, context: &Context) -> Result<Status, Error> {
    for schema in &rendering.unchecked_schemas {
        let (chart, reason) = (&schema.chart, &schema.reason);
        terminal::print_warning(&format!("the values.schema.json of {chart} was not checked: {reason}"));
    }
    let mut failures = rendering.errors.iter().map(|error| &error.failure);
    if let Some(first) = failures.next() {
        // Helm stops at the first failure, but lists all that a schema refuses.
        let violations = failures.take_while(|failure| matches!(failure, Failure::Schema(_)));
        std::iter::once(first).chain(violations).for_each(|failure| print_failure(failure, context));
        return Ok(Status::Findings);
    }
    let OutputFlags { show_only, include_crds, no_hooks, skip_tests } = flags;
    let listing = Listing { include_crds, no_hooks, skip_tests, show_only };
    terminal::print_exact(listing.print(rendering).map_err(|error| Error::Usage(error.to_string()))?)?;
    Ok(Status::Clean)
}

fn print_failure(failure: &Failure, context: &Context) {
    let reporter = context.reporter();
    let mut places = vec![("at", failure.span())];
    match failure {
        Failure::Template { error, .. } => {
            places.extend(error.stack.last().map(|outermost| ("called from", outermost.span)));
            let supplied = error.operands.iter().map(Mark::span).find(|span| span.is_supplied());
            places.extend(supplied.map(|span| ("on the value from", span)));
        }
        Failure::Output(output) => {
            places.extend(
                output.suspects.first().map(|suspect| ("near the value from", suspect.mark().span())),
            );
        }
        _ => {}
    }
    let line = |(relation, span)| Some(format!("\n  {relation} {}", reporter.file_and_line(span)?));
    let places: String = places.into_iter().filter_map(line).collect();
    terminal::print_error(&format!("{}{places}", reporter.shown(&failure.message()).trim()));
}
