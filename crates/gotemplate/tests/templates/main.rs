//! Templates against the answers recorded from Helm, and what we add to them: marks, guesses, reads and limits.

mod recorded;
mod support;
