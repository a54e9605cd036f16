//! `tfvalues show`.

use std::path::PathBuf;

use serde_json::json;
use tfvalues_analysis::ShownRelease;
use tfvalues_source::{Diagnostic, Severity, normalize};

use crate::check::is_module;
use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;
use crate::flags::Format;
use crate::report::some_of;
use crate::setup::{Setup, SetupFlags};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The module [default: .]
    #[arg(value_name = "DIR")]
    directory: Option<PathBuf>,

    /// Show only this release, or those of this resource or module
    #[arg(long, value_name = "ADDRESS")]
    release: Option<String>,

    /// Render the charts, and show the objects that Kubernetes would get
    #[arg(long)]
    manifests: bool,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    setup: SetupFlags,
}

pub fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let setup = Setup::new(context, args.setup, args.directory.as_slice())?;
    let directory = normalize(&args.directory.unwrap_or_else(|| setup.default_directory()));
    context.kind(&directory)?;
    if !is_module(&*context.world, &directory) {
        return Err(Error::Usage(format!("`{}` is not a folder with .tf files", directory.display())));
    }
    let target = setup.target(context, &directory, setup.chosen_environment())?;
    let shown = setup.session(context).show(&target, args.manifests);
    let releases = select(&shown.releases, args.release.as_deref())?;
    // Warnings are for `check`. An error may be why something is missing here.
    let errors: Vec<&Diagnostic> =
        shown.findings.iter().filter(|finding| finding.severity == Severity::Error).collect();

    let reporter = context.reporter();
    match args.format {
        Format::Json => {
            let releases = releases.iter().map(|release| reporter.values_json(release, args.manifests));
            let findings = errors.iter().map(|error| reporter.json(error));
            let (releases, findings) = (Vec::from_iter(releases), Vec::from_iter(findings));
            terminal::print_json(&json!({"version": 1, "releases": releases, "findings": findings}))?;
        }
        Format::Text => {
            let text = |release: &&ShownRelease| {
                if args.manifests { reporter.manifests_text(release) } else { reporter.values_text(release) }
            };
            terminal::print(&releases.iter().map(text).collect::<Vec<_>>().join("\n"))?;
            terminal::eprint(&reporter.text(errors.iter().copied()));
            if releases.is_empty() {
                terminal::eprint("There is no helm_release here.\n");
            }
        }
    }
    Ok(Status::of(errors))
}

fn select<'a>(releases: &'a [ShownRelease], wanted: Option<&str>) -> Result<Vec<&'a ShownRelease>, Error> {
    let Some(wanted) = wanted else { return Ok(releases.iter().collect()) };
    let is_wanted = |release: &&ShownRelease| {
        release
            .coverage
            .address
            .strip_prefix(wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let selected: Vec<&ShownRelease> = releases.iter().filter(is_wanted).collect();
    if selected.is_empty() && !releases.is_empty() {
        let addresses: Vec<&str> = releases.iter().map(|release| &*release.coverage.address).collect();
        return Err(Error::Usage(format!(
            "there is no release `{wanted}`; the module has {}",
            some_of(&addresses)
        )));
    }
    Ok(selected)
}
