//! Internal to tfvalues, with no stable API: charts, values and rendering.
//!
//! All that Helm 3.18.5 does around its template engine. Build the user's values with [`merge`] and
//! [`strvals`], load a [`Chart`], [`render`] it, and ask which of the keys went [unread](unread_keys).

mod capabilities;
mod chart;
pub mod download;
mod glob;
mod listing;
mod merge;
mod render;
mod schema;
pub mod strvals;
mod version;
mod vocabulary;

pub use capabilities::Capabilities;
pub use chart::{Chart, Dependency, File, Limit, LoadError, Metadata};
pub use listing::{Listing, NoSuchTemplate};
pub use merge::{Overridden, doubt, merge};
pub use render::{BadOutput, Failure, Hook, Manifest, Options, RenderError, Rendering, render};
pub use schema::{UncheckedSchema, Violation, ViolationKind};
pub use tfvalues_gotemplate::{
    Error as TemplateError, ErrorKind as TemplateErrorKind, Guess, Mode, Reads, semver,
};
pub use vocabulary::{Slip, Standing, Suggestion, UnreadKey, unread_keys};
