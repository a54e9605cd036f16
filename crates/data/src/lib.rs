//! Internal to tfvalues, with no stable API: traced YAML and JSON, as Go reads and writes them.

pub mod diff;
mod document;
pub mod json;
mod node;
mod number;
pub mod re2;
pub mod yaml;

pub use document::{DecodeError, Document, Duplicate, MAX_DEPTH};
pub use node::{Map, Node, Value};
pub use number::{Number, go_float, go_integer};
