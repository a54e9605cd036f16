//! Internal to tfvalues, with no stable API: traced YAML and JSON, as Go reads and writes them.

mod node;

pub use node::{Map, Node, Number, Value};
