//! What one expression may cost.

use std::cell::Cell;

use tfvalues_source::Span;

use crate::Value;
use crate::failure::{Failure, Outcome};

/// The size of a value in bytes, with 64 for each member and each traced range of text.
pub(crate) const MAX_WEIGHT: usize = 64 << 20;
/// Levels of collections in a value, and of expressions and templates being evaluated.
const MAX_DEPTH: usize = 5_000;
/// Parts of an expression evaluated, counting each round of a loop.
const MAX_STEPS: usize = 2_000_000;
/// Handling this many bytes counts as a step.
const BYTES_PER_STEP: usize = 1024;

/// Shared by an expression and the templates that it renders.
#[derive(Default)]
pub(crate) struct Budget {
    steps: Cell<usize>,
    depth: Cell<usize>,
}

impl Budget {
    /// Runs one step, one level deeper.
    pub fn descend<T>(&self, span: Span, step: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.spend(0, span)?;
        let depth = self.depth.replace(self.depth.get() + 1);
        let outcome = if depth < MAX_DEPTH { step() } else { Err(too_deep(span)) };
        self.depth.set(depth);
        outcome
    }

    /// Accounts for a step that handled so many bytes.
    pub fn spend(&self, bytes: usize, span: Span) -> Outcome<()> {
        self.steps.set(self.steps.get().saturating_add(1 + bytes / BYTES_PER_STEP));
        if self.steps.get() > MAX_STEPS {
            return Err(Failure::limit(
                span,
                format!("this expression takes more than the limit of {MAX_STEPS} steps"),
            ));
        }
        Ok(())
    }
}

fn too_deep(span: Span) -> Failure {
    Failure::limit(span, format!("this is nested deeper than the limit of {MAX_DEPTH} levels"))
}

pub(crate) fn check_weight(weight: usize, span: Span) -> Outcome<()> {
    if weight > MAX_WEIGHT {
        return Err(Failure::limit(
            span,
            format!("this value is larger than the limit of {} MiB", MAX_WEIGHT >> 20),
        ));
    }
    Ok(())
}

pub(crate) fn check_size(value: Value, span: Span) -> Outcome<Value> {
    let summary = value.summary();
    check_weight(summary.weight, span)?;
    if summary.depth > MAX_DEPTH { Err(too_deep(span)) } else { Ok(value) }
}
