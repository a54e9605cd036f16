//! Reads the plan that an argument names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_host::Terraform;
use tfvalues_plan::{MAX_PLAN_BYTES, Mismatch, Plan, PlanError, SavedPlan};
use tfvalues_source::EntryKind;

use crate::context::{Context, input_name};
use crate::error::Error;
use crate::{paths, terminal};

const MAX_LOCK_FILE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct TerraformFlag {
    /// The program that makes and reads saved plans [default: terraform or tofu, whichever this folder uses]
    #[arg(long, value_name = "PROGRAM", env = "TFVALUES_TERRAFORM", help_heading = "Inputs")]
    terraform: Option<OsString>,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct PlanFlag {
    /// Take inputs and resources' attributes from a saved plan, or from `terraform show -json` on one
    #[arg(long, value_name = "FILE", conflicts_with = "state", help_heading = "Inputs")]
    plan: Option<PathBuf>,

    #[command(flatten)]
    terraform: TerraformFlag,
}

impl PlanFlag {
    pub fn read(&self, context: &Context) -> Result<Option<Arc<Plan>>, Error> {
        self.plan.as_ref().map(|path| self.terraform.read_plan(context, path)).transpose()
    }
}

impl TerraformFlag {
    pub fn program(&self, context: &Context, saved: Option<&SavedPlan>) -> Result<Terraform, Error> {
        match &self.terraform {
            Some(program) => Ok(Terraform::named(program.clone())),
            None => {
                Ok(Terraform::find(saved.is_some_and(SavedPlan::is_by_opentofu) || uses_opentofu(context))?)
            }
        }
    }

    /// `show -json` output from a file or, for `-`, standard input; or a saved plan.
    pub fn read_plan(&self, context: &Context, path: &Path) -> Result<Arc<Plan>, Error> {
        let bytes = context.read_input(path, MAX_PLAN_BYTES)?;
        if !SavedPlan::is_one(&bytes) {
            return Ok(Arc::new(Plan::from_json(&bytes).map_err(not_a_plan(input_name(path)))?));
        }
        if path == "-" {
            return Err(Error::Usage(
                "a saved plan cannot come through standard input; give its file name".into(),
            ));
        }
        let saved = SavedPlan::read(&bytes).map_err(not_a_plan(path))?;
        shown(&self.program(context, Some(&saved))?, path, Some(saved))
    }
}

/// A saved plan, as the program that made it reads it.
pub fn shown(terraform: &Terraform, path: &Path, saved: Option<SavedPlan>) -> Result<Arc<Plan>, Error> {
    let plan = Plan::from_json(&terraform.show(path)?).map_err(not_a_plan(path))?;
    Ok(Arc::new(plan.with_saved(saved)))
}

/// Refuses another module's plan. Edits only earn a warning, since mending findings is an edit.
pub fn expect_source(context: &Context, plan: &Plan, path: &Path) -> Result<(), Error> {
    let directory =
        if context.kind(path)? == EntryKind::File { paths::parent(path) } else { path.to_owned() };
    match plan.mismatch(&context.load(&directory)) {
        Some(mismatch @ Mismatch::OtherModule) => return Err(Error::Usage(mismatch.to_string())),
        Some(mismatch @ Mismatch::Edited(_)) => terminal::print_warning(&mismatch.to_string()),
        Some(Mismatch::NoSource | Mismatch::Damaged) | None => {}
    }
    Ok(())
}

fn not_a_plan(path: &Path) -> impl FnOnce(PlanError) -> Error {
    move |source| Error::Plan { path: path.to_owned(), source }
}

fn uses_opentofu(context: &Context) -> bool {
    let lock = context.world.read(Path::new(".terraform.lock.hcl"), MAX_LOCK_FILE_BYTES).unwrap_or_default();
    let entries = context.world.list(Path::new(".")).unwrap_or_default();
    String::from_utf8_lossy(&lock).contains("registry.opentofu.org/")
        || entries.iter().any(|it| it.name.ends_with(".tofu"))
}
