//! `.tfvalues.hcl`: what a repository's checks have in common.

mod reader;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use tfvalues_source::{Diagnostic, FileKind, Severity, Text, World};

use crate::context::Context;
use crate::error::Error;
use crate::flags::{ChartFlags, ClusterFlags};
use crate::paths;

pub const FILE_NAME: &str = ".tfvalues.hcl";
const MAX_BYTES: usize = 1 << 20;

/// Its paths start at the working directory, like those of the command line.
#[derive(Debug, Default)]
pub struct Config {
    /// The folder that holds the file.
    pub directory: PathBuf,
    pub charts: ChartFlags,
    pub cluster: ClusterFlags,
    pub environments: Vec<Environment>,
    /// By rule name. `None` switches the rule off.
    levels: BTreeMap<&'static str, Option<Severity>>,
    exclude: GlobSet,
}

/// A root module with the inputs that it is applied with.
#[derive(Debug, Default)]
pub struct Environment {
    pub name: String,
    pub root: PathBuf,
    pub var_files: Vec<PathBuf>,
    pub terragrunt_json: Option<PathBuf>,
    pub cluster: ClusterFlags,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ConfigFlags {
    /// Take the settings from this file [default: the nearest .tfvalues.hcl]
    #[arg(long, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,

    /// Read no settings file
    #[arg(long, conflicts_with = "config", help_heading = "Settings")]
    no_config: bool,

    /// Use only this environment of the settings file
    #[arg(long, value_name = "NAME", help_heading = "Settings")]
    pub environment: Option<String>,
}

impl ConfigFlags {
    /// The settings that hold for all of `paths`.
    pub fn load(&self, context: &Context, paths: &[PathBuf]) -> Result<Config, Error> {
        let found =
            || (!self.no_config).then(|| paths::nearest_file(&*context.world, FILE_NAME, paths)).flatten();
        let mut config = match self.config.clone().or_else(found) {
            Some(path) => Config::read(context, &path)?,
            None => Config { directory: ".".into(), ..Config::default() },
        };
        if let Some(name) = &self.environment {
            config.keep_environment(name)?;
        }
        Ok(config)
    }
}

impl Config {
    fn read(context: &Context, path: &Path) -> Result<Config, Error> {
        let file = context.sources.add(path, FileKind::Config, context.read_text(path, MAX_BYTES)?);
        let parsed = tfvalues_hcl::parse_body(&Text::of_file(&file));
        // A newer version's settings would only give misleading faults.
        if let Some(fault) = reader::newer_version(&parsed.value) {
            return Err(Error::Invalid(vec![fault]));
        }
        if !parsed.diagnostics.is_empty() {
            return Err(Error::Invalid(parsed.diagnostics));
        }
        reader::read(&*context.world, paths::parent(path), &parsed.value).map_err(Error::Invalid)
    }

    fn keep_environment(&mut self, name: &str) -> Result<(), Error> {
        let names: Vec<&str> = self.environments.iter().map(|environment| &*environment.name).collect();
        if !names.contains(&name) {
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Error::Usage(format!("there is no environment `{name}`; {FILE_NAME} has {known}")));
        }
        self.environments.retain(|environment| environment.name == name);
        Ok(())
    }

    pub fn excludes(&self, world: &dyn World, folder: &Path) -> bool {
        paths::relative(world, &self.directory, folder).ancestors().any(|above| self.exclude.is_match(above))
    }

    /// The finding's severity under these settings, or `None` if its rule is off.
    pub fn severity(&self, finding: &Diagnostic) -> Option<Severity> {
        let Some(level) = self.levels.get(finding.rule.name) else { return Some(finding.severity) };
        // What was lowered because it rests on a guess is never raised again.
        let is_lowered = finding.severity < finding.rule.severity;
        level.map(|level| if is_lowered { level.min(finding.severity) } else { level })
    }
}
