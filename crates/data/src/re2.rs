//! Go's regular expressions, run by the `regex` crate.

use std::sync::Arc;

use regex::Regex;

/// It does not quote the pattern, which may be secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("error parsing regexp: {0}")]
pub struct Error(String);

/// Compiles a pattern as Go's `regexp` reads it. Patterns are cached, so call this freely.
pub fn compile(_pattern: &str) -> Result<Arc<Regex>, Error> {
    todo!()
}
