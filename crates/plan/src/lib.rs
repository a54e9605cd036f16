//! Internal to tfvalues, with no stable API: Terraform plans, their diffs and their unknowns.
//!
//! A [`Plan`] knows the resources' values but blanks every string that has an unknown part. An
//! [`Inquiry`] evaluates the source again with those values, which leaves only the holes unknown.

mod address;
mod causes;
mod diff;
mod documents;
mod explanation;
mod file;
mod fill;
mod freshness;
mod inquiry;
mod leaves;
mod manifests;
mod outcome;
mod reconcile;
mod release;
mod secrets;
mod unknowns;
mod why;

pub use address::without_keys;
pub use diff::Options;
pub use explanation::{Because, Explanation, Hop, Root};
pub use file::{Action, MAX_PLAN_BYTES, Plan, PlanError, SavedPlan};
pub use freshness::Mismatch;
pub use inquiry::Inquiry;
pub use manifests::Renderer;
pub use outcome::{Diff, Kind, Leaf, Pairing, ResourceDiff, Section, Side};
pub use why::{Answer, Trace, WhyError};
