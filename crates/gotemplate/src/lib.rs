//! Internal to tfvalues, with no stable API: Go templates and Sprig, with tracing.
//!
//! Parse each file once into a [`Template`], name the templates in a [`TemplateSet`], and give a
//! [`Renderer`] a [`Value`] to render them with. The reference is Helm 3.18.5 with Sprig 3.3.

mod error;
mod exec;
mod format;
mod functions;
mod limits;
mod numbers;
pub mod semver;
pub mod syntax;
mod template;
mod time;
mod traced;
mod value;

pub use error::{Caller, Error, ErrorKind, Result};
pub use exec::{Guess, Mode, Rendered, Renderer};
pub use functions::{Function, function_names};
pub use template::{Template, TemplateSet};
pub use value::{Data, IntType, List, ListType, Map, MapType, Object, Param, ReadTracker, Reads, Value};
