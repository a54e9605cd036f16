//! Templates against the answers recorded from Helm, and what we add to them: marks, guesses and reads.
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
