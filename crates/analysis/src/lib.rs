//! Internal to tfvalues, with no stable API: the Helm provider, rules and fixes.
//!
//! This is where Terraform's values meet Helm and Kubernetes. A [`Session`] checks, shows or fixes one
//! [`Target`] at a time, on any number of threads.

mod blame;
mod charts;
mod check;
mod cluster;
mod finding;
mod fixes;
mod gaps;
mod lines;
mod manifests;
mod nested_files;
pub mod provider;
mod quote;
mod release;
mod report;
mod rules;
mod session;
mod show;
mod tree;
mod trial;
mod weighing;

pub use blame::way;
pub use charts::ChartOptions;
pub use cluster::{Cluster, ClusterError, ClusterOptions};
pub use fixes::{EditedFile, Fixed};
pub use release::Release;
pub use report::{Coverage, Gap, Report, Status};
pub use rules::rules;
pub use session::{Root, Session, Target};
pub use show::{Object, Rendered, Shown, ShownRelease, hide_secret_data};
