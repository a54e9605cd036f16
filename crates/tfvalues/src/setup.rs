//! From flags and settings to what the analysis is asked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_analysis::{ChartOptions, Cluster, ClusterOptions, Session, Target};
use tfvalues_data::{Node, json};
use tfvalues_expr::Value;
use tfvalues_host::Downloads;
use tfvalues_plan::Plan;
use tfvalues_source::{FileKind, Span, Text, World};
use tfvalues_terraform::Facts;
use tfvalues_vars::{Argument, Given};

use crate::config::{Config, ConfigFlags, Environment};
use crate::context::Context;
use crate::error::Error;
use crate::flags::{ChartFlags, ClusterFlags, InputFlags, StateFlag};
use crate::paths;

const MAX_TERRAGRUNT_BYTES: usize = 16 << 20;

/// The flags of every command that follows values into charts.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SetupFlags {
    #[command(flatten)]
    pub inputs: InputFlags,

    /// Take inputs from the output of `terragrunt render --json`
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    terragrunt_json: Option<PathBuf>,

    #[command(flatten)]
    pub state: StateFlag,

    /// Include releases whose `count` or `for_each` gives no instance
    #[arg(long, help_heading = "Inputs")]
    include_off: bool,

    #[command(flatten)]
    pub charts: ChartFlags,

    #[command(flatten)]
    pub cluster: ClusterFlags,

    #[command(flatten)]
    pub config: ConfigFlags,
}

/// A flag outranks an environment, which outranks the top of the settings file. Lists add up.
pub struct Setup {
    pub flags: SetupFlags,
    pub config: Config,
    /// What a plan or a state file knows.
    pub facts: Option<Arc<dyn Facts>>,
    /// The values that a plan was made with.
    planned_inputs: HashMap<String, Value>,
    /// Shared by all that have no cluster of their own, so that its CRDs are read once.
    cluster: Arc<Cluster>,
}

impl Setup {
    /// Reads the settings that hold for `paths`.
    pub fn new(context: &Context, flags: SetupFlags, paths: &[PathBuf]) -> Result<Setup, Error> {
        let here = [PathBuf::from(".")];
        let config = flags.config.load(context, if paths.is_empty() { &here } else { paths })?;
        let mut charts =
            flags.charts.use_chart.iter().map(|(_, path)| path).chain(&flags.charts.chart_mirror);
        charts.try_for_each(|path| context.kind(path).map(drop))?;
        let cluster = cluster(context, &[&flags.cluster, &config.cluster])?;
        Ok(Setup {
            facts: flags.state.facts(context)?,
            planned_inputs: HashMap::new(),
            flags,
            config,
            cluster,
        })
    }

    pub fn with_plan(self, plan: Arc<Plan>) -> Setup {
        Setup { planned_inputs: plan.inputs(), facts: Some(plan), ..self }
    }

    /// The environment that `--environment` names.
    pub fn chosen_environment(&self) -> Option<&Environment> {
        self.config.environments.first().filter(|_| self.flags.config.environment.is_some())
    }

    /// Where to look when no path is given.
    pub fn default_directory(&self) -> PathBuf {
        self.chosen_environment().map_or_else(|| ".".into(), |environment| environment.root.clone())
    }

    pub fn session(&self, context: &Context) -> Session {
        let (flags, config) = (&self.flags.charts, &self.config.charts);
        let charts = ChartOptions {
            use_charts: [&flags.use_chart[..], &config.use_chart].concat(),
            mirrors: [&flags.chart_mirror[..], &config.chart_mirror].concat(),
            downloader: Some(Arc::new(Downloads::new(context.world.clone(), context.sources.clone()))),
            offline: flags.offline,
        };
        Session::new(context.world.clone(), context.sources.clone(), charts)
    }

    pub fn target(
        &self,
        context: &Context,
        directory: &Path,
        environment: Option<&Environment>,
    ) -> Result<Target, Error> {
        let var_files = environment.iter().flat_map(|environment| &environment.var_files);
        let var_files = var_files.map(|file| var_file(&*context.world, directory, file));
        let arguments = var_files.chain(self.flags.inputs.0.clone()).collect();
        let rendered = self.flags.terragrunt_json.as_ref().or_else(|| environment?.terragrunt_json.as_ref());
        let wrapper = rendered.map(|path| terragrunt_inputs(context, path)).transpose()?;
        Ok(Target {
            directory: directory.to_owned(),
            inputs: Given { arguments, wrapper },
            facts: self.facts.clone(),
            include_off: self.flags.include_off,
            cluster: match environment.map(|it| &it.cluster).filter(|own| **own != ClusterFlags::default()) {
                Some(own) => cluster(context, &[&self.flags.cluster, own, &self.config.cluster])?,
                None => self.cluster.clone(),
            },
            planned_inputs: self.planned_inputs.clone(),
        })
    }
}

/// `-var-file` for a path from the working directory. Terraform's starts at the module.
pub fn var_file(world: &dyn World, module: &Path, file: &Path) -> Argument {
    Argument::VarFile(paths::relative(world, module, file))
}

fn cluster(context: &Context, layers: &[&ClusterFlags]) -> Result<Arc<Cluster>, Error> {
    let options = ClusterOptions {
        kube_version: layers.iter().find_map(|layer| layer.kube_version.clone()),
        api_versions: layers.iter().flat_map(|layer| layer.api_versions.clone()).collect(),
        crds: layers.iter().flat_map(|layer| layer.crds.clone()).collect(),
    };
    Ok(Arc::new(Cluster::new(&*context.world, &context.sources, &options)?))
}

fn terragrunt_inputs(context: &Context, path: &Path) -> Result<Node, Error> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::Usage(format!("{} is not the output of `terragrunt render --json`: {cause}", path.display()))
    };
    let text = context.read_text(path, MAX_TERRAGRUNT_BYTES)?;
    // It is generated and stands for `TF_VAR_` variables, so no fix may edit it.
    let file = context.sources.add(path, FileKind::Argument, text);
    let document =
        json::decode(&Text::of_file(&file), json::Numbers::Exact).map_err(|error| refuse(&error))?;
    let inputs = document.root.get("inputs").filter(|inputs| inputs.is_null() || inputs.as_map().is_some());
    let inputs = inputs.ok_or_else(|| refuse(&"it has no map of `inputs`"))?;
    // It is all one line, and its locals and backend settings may hold secrets that nothing marks.
    let (whole, shown) = (file.span(), inputs.mark.span());
    context.sources.hide(Span { end: shown.start, ..whole });
    context.sources.hide(Span { start: shown.end, ..whole });
    Ok(inputs.clone())
}
