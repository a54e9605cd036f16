//! Templates against the answers recorded from Helm, and what we add to them: marks, guesses, reads and limits.
#![cfg(test)]

mod bytes;
mod certificates;
mod errors;
mod guesses;
mod properties;
mod reads;
mod recorded;
mod support;
mod tracing;
