//! `tfvalues explain`.

use crate::commands::Status;
use crate::error::Error;

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Status, Error> {
    Err(Error::Usage("`explain` is not written yet".into()))
}
