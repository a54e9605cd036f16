//! `tfvalues vars`.

use crate::commands::Status;
use crate::context::Context;
use crate::error::Error;

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _context: &Context) -> Result<Status, Error> {
    Err(Error::Usage("`vars` is not written yet".into()))
}
