//! `tfvalues check`.

use std::io::IsTerminal;
use std::path::PathBuf;

use tfvalues_source::{Safety, Severity};

use crate::check::{BASELINE_NAME, Baseline, Checked, Checker, Fixes, Outcome, Scope};
use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;
use crate::paths;
use crate::plan_file::{self, PlanFlag};
use crate::report::Reporter;
use crate::setup::{Setup, SetupFlags};
use crate::terminal::{self, count, inert_line};

#[derive(Debug, Default, clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true))]
pub struct Args {
    /// Modules, folders to search for modules, or files whose users to check [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Search below a folder even if it is a module itself
    #[arg(short, long)]
    recursive: bool,

    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,

    /// Show notes too: things that are often intended
    #[arg(long, help_heading = "Output")]
    show_notes: bool,

    /// Exit with 0 even if there are errors or warnings
    #[arg(long, help_heading = "Output")]
    exit_zero: bool,

    /// Exit with 1 if anything was skipped or only partly checked
    #[arg(long, conflicts_with = "exit_zero", help_heading = "Output")]
    fail_on_skipped: bool,

    /// Apply the fixes that cannot change what was meant
    #[arg(long, help_heading = "Fixes")]
    fix: bool,

    /// With --fix or --diff, also those that rest on a reading of what was meant
    #[arg(long, requires = "fixing", help_heading = "Fixes")]
    unsafe_fixes: bool,

    /// Print the fixes as a unified diff, and write nothing
    #[arg(long, conflicts_with = "format", help_heading = "Fixes")]
    diff: bool,

    /// Leave out the findings in this file [default: the nearest .tfvalues-baseline.json]
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,

    /// Accept today's findings by writing them to the baseline
    #[arg(long, conflicts_with_all = ["fixing", "environment"], help_heading = "Baseline")]
    write_baseline: bool,

    /// Report the baseline's findings too
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"], help_heading = "Baseline")]
    no_baseline: bool,

    #[command(flatten)]
    plan: PlanFlag,

    #[command(flatten)]
    setup: SetupFlags,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
}

pub fn run(mut args: Args, context: &Context) -> Result<Status, Error> {
    let mut setup = Setup::new(context, std::mem::take(&mut args.setup), &args.paths)?;
    if args.paths.is_empty() {
        args.paths.push(setup.default_directory());
    }
    if let Some(plan) = args.plan.read(context)? {
        plan_file::expect_source(context, &plan, &args.paths[0])?;
        setup = setup.with_plan(plan);
    }
    check(&args, context, &setup)
}

/// Checks the module in the working directory, and gives the exit status that `check` would.
pub fn check_here(context: &Context, setup: &Setup) -> Result<(Outcome, Status), Error> {
    let args = Args { paths: vec![".".into()], ..Args::default() };
    let (scope, baseline) = (Scope::new(context, setup, &args.paths, false)?, args.baseline(context, setup)?);
    let mut checker = Checker::new(context, setup, &scope, &baseline);
    let modules = checker.check()?;
    let outcome = args.outcome(&mut checker, modules)?;
    let status = args.status(&outcome);
    Ok((outcome, status))
}

fn check(args: &Args, context: &Context, setup: &Setup) -> Result<Status, Error> {
    let scope = Scope::new(context, setup, &args.paths, args.recursive)?;
    if setup.facts.is_some() && !scope.is_one_module() {
        return Err(Error::Usage(
            "a plan or state belongs to one root module; give that folder alone".into(),
        ));
    }
    let baseline = args.baseline(context, setup)?;
    let mut checker = Checker::new(context, setup, &scope, &baseline);
    let modules = checker.check()?;
    if args.diff {
        return args.preview(context, &mut checker, modules);
    }
    let mut outcome = args.outcome(&mut checker, modules)?;
    if args.write_baseline {
        let name = inert_line(&context.reporter().path(&baseline.path));
        baseline.accept(context, &mut outcome)?;
        terminal::eprint(&format!("Wrote {name}.\n"));
    }
    print(context, args.format, &outcome)?;
    Ok(args.status(&outcome))
}

impl Args {
    fn baseline(&self, context: &Context, setup: &Setup) -> Result<Baseline, Error> {
        let world = &*context.world;
        match self.baseline.clone().or_else(|| paths::nearest_file(world, BASELINE_NAME, &self.paths)) {
            Some(path) if self.no_baseline || self.write_baseline && world.kind(&path).is_none() => {
                Ok(Baseline::empty(path))
            }
            Some(path) => Baseline::read(context, path),
            None => Ok(Baseline::empty(setup.config.directory.join(BASELINE_NAME))),
        }
    }

    fn fixes(&self, checker: &mut Checker<'_>, modules: &mut [Checked]) -> Fixes {
        let safety = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        checker.fix(modules, safety, if self.show_notes { Severity::Note } else { Severity::Warning })
    }

    fn outcome(&self, checker: &mut Checker<'_>, mut modules: Vec<Checked>) -> Result<Outcome, Error> {
        let fixes = if self.fix { self.fixes(checker, &mut modules) } else { Fixes::default() };
        fixes.write()?;
        let mut outcome =
            Outcome { show_notes: self.show_notes, fixed: fixes.applied, ..checker.outcome(modules) };
        outcome.obstacles.extend(fixes.obstacles);
        Ok(outcome)
    }

    fn preview(
        &self,
        context: &Context,
        checker: &mut Checker<'_>,
        mut modules: Vec<Checked>,
    ) -> Result<Status, Error> {
        let (reporter, for_people) = (context.reporter(), std::io::stdout().is_terminal());
        let fixes = self.fixes(checker, &mut modules);
        let patch: String =
            fixes.files().map(|file| reporter.unified_diff(&file.before, &file.after, for_people)).collect();
        if for_people {
            terminal::print(&patch)?
        } else {
            terminal::print_exact(patch)?
        }
        let mut outcome = checker.outcome(modules);
        outcome.obstacles.extend(fixes.obstacles);
        terminal::eprint(&format!(
            "Would fix {}, and then:\n{}",
            count(fixes.applied, "finding"),
            reporter.summary(&outcome)
        ));
        let pending = if fixes.applied > 0 && !self.exit_zero { Status::Findings } else { Status::Clean };
        Ok(pending.max(self.status(&outcome)))
    }

    fn status(&self, outcome: &Outcome) -> Status {
        let is_incomplete = outcome.incomplete().next().is_some() || !outcome.obstacles.is_empty();
        if outcome.has_crashed() {
            Status::CouldNotRun
        } else if self.exit_zero {
            Status::Clean
        } else if self.fail_on_skipped && is_incomplete {
            Status::Findings
        } else {
            Status::of(outcome.findings.iter().map(|finding| &finding.diagnostic))
        }
    }
}

fn print(context: &Context, format: Format, outcome: &Outcome) -> Result<(), Error> {
    let reporter = context.reporter();
    // CI systems resolve paths from the top of the repository, wherever the job runs.
    let from_top = Reporter { base: paths::repository_top(&*context.world), ..reporter };
    match format {
        Format::Text => terminal::print(&(reporter.outcome_text(outcome) + &reporter.summary(outcome))),
        Format::Concise => {
            terminal::print(&outcome.shown().map(|finding| reporter.concise(finding)).collect::<String>())
        }
        Format::Json => terminal::print_json(&reporter.outcome_json(outcome)),
        Format::Sarif => terminal::print_json(&from_top.sarif(outcome)),
        Format::Github => terminal::print_exact(from_top.github(outcome)),
        Format::Gitlab => terminal::print_json(&from_top.gitlab(outcome)),
        Format::Junit => terminal::print_exact(from_top.junit(outcome)),
    }?;
    if !matches!(format, Format::Text | Format::Json | Format::Github) {
        terminal::eprint(&reporter.summary(outcome));
    }
    Ok(())
}
