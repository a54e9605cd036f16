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

/// Off the main thread, glibc's allocator grows its heap by a system call for nearly every page.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    panics::silence();
    let outcome = std::thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(|| panics::contain(run)?)
        .map_err(Error::Thread)
        .and_then(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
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
