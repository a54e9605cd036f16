//! `tfvalues diff`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_plan::{Diff, Inquiry, Options, Pairing, Plan, Renderer};

use crate::commands::Status;
use crate::config::ConfigFlags;
use crate::context::Context;
use crate::error::Error;
use crate::flags::{ChartFlags, ClusterFlags, InputFlags};
use crate::plan_file::TerraformFlag;
use crate::setup::{Setup, SetupFlags};
use crate::{paths, terminal};

/// With `--detailed-exitcode` the numbers mean what they mean in Terraform.
const FAILED: Status = Status::Findings;
const HAS_CHANGES: Status = Status::CouldNotRun;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A saved plan, or the output of `terraform show -json` on one; `-` reads that from standard input
    plan: PathBuf,

    #[command(flatten)]
    flags: DiffFlags,
}

/// The flags that `plan` has too.
#[derive(Debug, clap::Args)]
pub struct DiffFlags {
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// Render each release's chart before and after, and compare the Kubernetes objects too
    #[arg(long)]
    manifests: bool,

    /// Exit as `terraform plan` does: 0 for no changes, 1 for a failure, 2 for changes
    #[arg(long)]
    detailed_exitcode: bool,

    #[command(flatten)]
    pub terraform: TerraformFlag,

    #[command(flatten)]
    charts: ChartFlags,

    #[command(flatten)]
    cluster: ClusterFlags,

    #[command(flatten)]
    config: ConfigFlags,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For a pull request comment
    Markdown,
}

pub fn run(Args { plan, flags }: Args, context: &Context) -> Result<Status, Error> {
    flags.conclude(context, || {
        let setup = flags.setup(context, InputFlags::default())?;
        let diff = flags.diff(context, &setup, flags.terraform.read_plan(context, &plan)?)?;
        let reporter = context.reporter();
        match flags.format {
            Format::Text => print_text(context, &diff),
            Format::Json => terminal::print_json(&reporter.diff_json(&diff)),
            Format::Markdown => terminal::print_exact(reporter.diff_markdown(&diff, "")),
        }?;
        Ok((Status::Clean, diff.has_changes()))
    })
}

pub fn print_text(context: &Context, diff: &Diff) -> Result<(), Error> {
    diff.warnings.iter().for_each(|warning| terminal::print_warning(warning));
    terminal::print(&context.reporter().diff_text(diff))
}

impl DiffFlags {
    pub fn setup(&self, context: &Context, inputs: InputFlags) -> Result<Setup, Error> {
        let mut flags = SetupFlags::default();
        (flags.charts, flags.cluster) = (self.charts.clone(), self.cluster.clone());
        (flags.config, flags.inputs) = (self.config.clone(), inputs);
        let setup = Setup::new(context, flags, &[])?;
        let root = setup.default_directory();
        if paths::identity(&*context.world, &root) != paths::identity(&*context.world, Path::new(".")) {
            return Err(Error::Usage(format!(
                "that environment is planned elsewhere; add -chdir={}",
                root.display()
            )));
        }
        Ok(setup)
    }

    pub fn diff(&self, context: &Context, setup: &Setup, plan: Arc<Plan>) -> Result<Diff, Error> {
        let (session, target) =
            (setup.session(context), setup.target(context, Path::new("."), setup.chosen_environment())?);
        Ok(Inquiry::of_plan(plan, context.world.clone(), context.sources.clone()).diff(Options {
            pairing: if self.format == Format::Json { Pairing::ByIndex } else { Pairing::ByIdentity },
            show_sensitive: context.show_sensitive,
            renderer: self.manifests.then_some(Renderer { session: &session, target: &target }),
        }))
    }

    /// The exit status of a run that gives its own status and whether anything changes.
    pub fn conclude(
        &self,
        context: &Context,
        run: impl FnOnce() -> Result<(Status, bool), Error>,
    ) -> Result<Status, Error> {
        match run() {
            outcome if !self.detailed_exitcode => outcome.map(|(status, _)| status),
            Ok((Status::Clean, has_changes)) => Ok(if has_changes { HAS_CHANGES } else { Status::Clean }),
            Ok(_) => Ok(FAILED),
            Err(error) => {
                context.print_error(&error);
                Ok(FAILED)
            }
        }
    }
}
