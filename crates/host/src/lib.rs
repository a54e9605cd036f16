//! Internal to tfvalues, with no stable API: disk, network, cache and credentials.

mod disk;

pub use disk::Disk;
