//! Internal to tfvalues, with no stable API: Terraform's modules, evaluated on demand.
//!
//! A [`Loader`] reads a root's [`Configuration`]. An [`Evaluator`] then works out only what it is asked
//! for, so the rest of a module costs nothing and cannot fail.

mod address;
mod config;
mod eval;
mod facts;
pub mod rules;
mod state;

pub use address::{Address, InstanceKey, Mode};
pub use config::{
    Absence, Configuration, Dependency, Link, Loader, Majors, Symbol, SymbolKind, Variable,
    is_configuration_file,
};
pub use eval::{Argument, Evaluator, Form, Instance, MissingModule, Options, Status, UnknownExpansion};
pub use facts::Facts;
pub use rules::RULES;
pub use state::{State, StateError};
