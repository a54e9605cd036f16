//! Checks any number of modules, and makes one outcome of their reports.

mod baseline;
mod comments;
mod findings;
mod fingerprints;
mod fixing;
mod ignores;
mod jobs;
mod outcome;
mod scope;
mod selection;

pub use baseline::{Baseline, BaselineError, FILE_NAME as BASELINE_NAME};
pub use findings::Finding;
pub use fixing::Fixes;
pub use jobs::{Checked, Job};
pub use outcome::Outcome;
pub use scope::{Scope, is_module};
use tfvalues_analysis::Session;
use tfvalues_source::Overlay;

use crate::context::Context;
use crate::setup::Setup;

/// For files that the analysis has read already, so no lower than any limit of its own.
const MAX_FILE_BYTES: usize = 64 << 20;

pub struct Checker<'a> {
    context: &'a Context,
    setup: &'a Setup,
    scope: &'a Scope,
    baseline: &'a Baseline,
    /// The files, with the fixes made so far.
    world: Overlay,
    session: Session,
}

impl<'a> Checker<'a> {
    pub fn new(
        context: &'a Context,
        setup: &'a Setup,
        scope: &'a Scope,
        baseline: &'a Baseline,
    ) -> Checker<'a> {
        let (world, session) = (Overlay::new(context.world.clone()), setup.session(context));
        Checker { context, setup, scope, baseline, world, session }
    }
}
