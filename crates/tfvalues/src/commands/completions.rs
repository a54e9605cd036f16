//! `tfvalues completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::commands::Status;
use crate::error::Error;
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Arguments::command(), "tfvalues", &mut script);
    terminal::print_exact(script)?;
    Ok(Status::Clean)
}
