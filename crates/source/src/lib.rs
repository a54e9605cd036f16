//! Internal to tfvalues, with no stable API: spans, traced text and diagnostics.
//!
//! Every interpreter has its own value type. They meet here, as [`Text`] and [`Mark`].

mod diagnostic;
mod fix;
mod flat;
mod key_path;
mod mark;
mod nearest;
mod origin;
mod sources;
mod span;
mod text;
mod text_builder;
mod unknown;
mod world;

pub use diagnostic::{Diagnostic, Label, Rule, Severity};
pub use fix::{Edit, Fix, Safety, apply_edits};
pub use key_path::{KeyPath, KeyPathError, Segment};
pub use mark::Mark;
pub use nearest::nearest;
pub use origin::{Change, Origin, Step, StepKind};
pub use sources::{Location, SourceFile, Sources};
pub use span::{FileId, FileKind, Span};
pub use text::{HOLE_PLACEHOLDER, Piece, SECRET_MASK, Text, UNKNOWN_MASK};
pub use text_builder::TextBuilder;
pub use unknown::{Cause, Reason, Unknown};
pub use world::{Entry, EntryKind, MemoryWorld, Overlay, World, normalize};
