//! The `tfvalues` command.

mod arguments;
mod check;
mod commands;
mod config;
mod context;
mod error;
mod flags;
mod panics;
mod paths;
mod plan_file;
mod plan_log;
mod remote_chart;
mod report;
mod rules;
mod setup;
mod terminal;

use std::process::ExitCode;

use crate::arguments::Arguments;
use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;

/// The interpreters recurse, each up to its stated depth. Pages that are never touched cost nothing.
const STACK_SIZE: usize = 256 << 20;

fn main() -> ExitCode {
    panics::silence();
    // A thread could have this stack too, but there glibc grows the heap by a system call for nearly every page.
    let on_large_stack = || stacker::grow(STACK_SIZE, || panics::contain(run)?);
    let outcome = panics::contain(on_large_stack).unwrap_or(Err(Error::NoStack));
    match outcome {
        Ok(status) => status.into(),
        Err(error) => {
            terminal::print_error(&error.to_string());
            Status::CouldNotRun.into()
        }
    }
}

fn run() -> Result<Status, Error> {
    let arguments = Arguments::read();
    arguments.color_choice().write_global();
    let context = Context::new(&arguments)?;
    Ok(arguments.command.run(&context).unwrap_or_else(|error| {
        context.print_error(&error);
        Status::CouldNotRun
    }))
}
