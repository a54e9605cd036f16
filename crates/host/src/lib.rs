//! Internal to tfvalues, with no stable API: disk, network, cache and credentials.

mod discovery;
mod disk;
mod download;
mod interrupt;
mod terraform;
mod write;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use discovery::{DiscoveryError, folders_with};
pub use disk::{Disk, standard_input};
pub use download::Downloads;
pub use terraform::{Planned, Terraform, TerraformError};
pub use write::{Rewrite, WriteError, rewrite, write};

/// A panic spoils only the module that was being checked, so the others go on with what it held.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
