//! `tfvalues why`.

use std::path::PathBuf;

use tfvalues_plan::{Inquiry, Options, Pairing, Renderer};

use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;
use crate::flags::Format;
use crate::plan_file::PlanFlag;
use crate::setup::{Setup, SetupFlags};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A release or any other resource, such as module.app.helm_release.this
    address: String,

    /// A key of its values, such as image.tag [default: those that are unknown]
    key: Option<String>,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    plan: PlanFlag,

    #[command(flatten)]
    setup: SetupFlags,
}

pub fn run(args: Args, context: &Context) -> Result<Status, Error> {
    let plan = args.plan.read(context)?;
    let setup = Setup::new(context, args.setup, &[])?;
    let directory = if plan.is_some() { PathBuf::from(".") } else { setup.default_directory() };
    let (session, target) =
        (setup.session(context), setup.target(context, &directory, setup.chosen_environment())?);
    let inquiry = match plan {
        Some(plan) => Inquiry::of_plan(plan, context.world.clone(), context.sources.clone()),
        None => Inquiry::of_source(session.open(&target).evaluator),
    };
    let options = Options {
        pairing: if args.format == Format::Json { Pairing::ByIndex } else { Pairing::ByIdentity },
        show_sensitive: context.show_sensitive,
        renderer: Some(Renderer { session: &session, target: &target }),
    };
    inquiry.warnings().iter().for_each(|warning| terminal::print_warning(warning));
    let answers = inquiry.why(&args.address, args.key.as_deref(), options)?;
    let reporter = context.reporter();
    match args.format {
        Format::Json => terminal::print_json(&reporter.why_json(&answers, inquiry.warnings())),
        Format::Text => {
            let texts = answers.iter().map(|answer| reporter.why_text(answer, args.key.is_some()));
            terminal::print(&Vec::from_iter(texts).join("\n"))
        }
    }?;
    Ok(Status::Clean)
}
