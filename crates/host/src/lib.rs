//! Internal to tfvalues, with no stable API: disk, network, cache and credentials.

mod disk;
mod terraform;

pub use disk::Disk;
pub use terraform::{Planned, Terraform, TerraformError};
