//! Groups of flags that several commands share.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, ValueEnum, value_parser};
use tfvalues_terraform::{Facts, State};
use tfvalues_vars::Argument;

use crate::context::Context;
use crate::error::Error;

/// The hidden flag of each further argument that a shell made of the `--var` before it.
pub const VAR_PIECE: &str = "var-piece";
const MAX_STATE_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// `-var` and `-var-file` in the order given, because the last one wins.
#[derive(Clone, Debug, Default)]
pub struct InputFlags(pub Vec<Argument>);

impl Args for InputFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |name| Arg::new(name).long(name).action(ArgAction::Append).help_heading("Inputs");
        let command = command.arg(flag(VAR_PIECE).hide(true));
        command.arg(flag("var").value_name("NAME=VALUE").help("Set an input variable")).arg(
            flag("var-file")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help("Read input variables from a file"),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        InputFlags::augment_args(command)
    }
}

impl FromArgMatches for InputFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<InputFlags, clap::Error> {
        let positions = |name| matches.indices_of(name).into_iter().flatten();
        let vars = matches.get_many("var").into_iter().flatten().cloned().map(Argument::Var);
        let files = matches.get_many("var-file").into_iter().flatten().cloned().map(Argument::VarFile);
        let mut inputs: BTreeMap<_, _> =
            positions("var").zip(vars).chain(positions("var-file").zip(files)).collect();
        let pieces = matches.get_many::<String>(VAR_PIECE).into_iter().flatten();
        for (position, piece) in positions(VAR_PIECE).zip(pieces) {
            inputs
                .range_mut(..position)
                .next_back()
                .into_iter()
                .for_each(|(_, input)| input.add_piece(piece));
        }
        Ok(InputFlags(inputs.into_values().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        InputFlags::from_arg_matches(matches).map(|inputs| self.0.extend(inputs.0))
    }
}

#[derive(Clone, Debug, Default, Args)]
pub struct StateFlag {
    /// Take the attributes of existing resources from a state file, or from `terraform show -json`
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    state: Option<PathBuf>,
}

impl StateFlag {
    pub fn facts(&self, context: &Context) -> Result<Option<Arc<dyn Facts>>, Error> {
        let Some(path) = &self.state else { return Ok(None) };
        let state = State::parse(&context.read_text(path, MAX_STATE_BYTES)?);
        Ok(Some(Arc::new(state.map_err(|source| Error::State { path: path.clone(), source })?)))
    }
}

#[derive(Clone, Debug, Default, Args)]
pub struct ChartFlags {
    /// Download nothing; charts that are in the cache are still used
    #[arg(long, help_heading = "Charts")]
    pub offline: bool,

    /// Use this folder or archive for the chart or release of that name
    #[arg(long, value_name = "NAME=PATH", value_parser = named_path, help_heading = "Charts")]
    pub use_chart: Vec<(String, PathBuf)>,

    /// Look for charts in this folder, by name and version
    #[arg(long, value_name = "DIR", help_heading = "Charts")]
    pub chart_mirror: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Args)]
pub struct ClusterFlags {
    /// The cluster's Kubernetes version [default: report only what holds for every version]
    #[arg(long, value_name = "VERSION", help_heading = "Cluster")]
    pub kube_version: Option<String>,

    /// APIs that the cluster has besides the built-in ones, such as monitoring.coreos.com/v1
    #[arg(long, value_name = "API", value_delimiter = ',', help_heading = "Cluster")]
    pub api_versions: Vec<String>,

    /// A file or folder of CustomResourceDefinitions to check custom resources against
    #[arg(long, value_name = "PATH", help_heading = "Cluster")]
    pub crds: Vec<PathBuf>,
}

fn named_path(argument: &str) -> Result<(String, PathBuf), &'static str> {
    match argument.split_once('=') {
        Some((name, path)) if !name.is_empty() && !path.is_empty() => Ok((name.to_owned(), path.into())),
        _ => Err("write it as NAME=PATH, such as keda=./keda-2.14.2.tgz"),
    }
}
