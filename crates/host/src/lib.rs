//! Internal to tfvalues, with no stable API: disk, network, cache and credentials.

mod discovery;
mod disk;
mod download;
mod terraform;
mod write;

pub use discovery::{DiscoveryError, folders_with};
pub use disk::Disk;
pub use download::Downloads;
pub use terraform::{Planned, Terraform, TerraformError};
pub use write::{Rewrite, WriteError, rewrite, write};
