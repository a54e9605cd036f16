//! What the Helm provider makes of a release's arguments, in 2.17 and in 3.1.

mod arguments;
mod set;
mod values;

pub use arguments::Arguments;
pub(crate) use arguments::{ADDRESS, LOGIN, RENDERING, VALUES, string_of};
pub(crate) use set::{AppliedSet, Set, SetKind};
pub(crate) use values::Entry;
pub use values::{UserValues, values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Major {
    V2,
    V3,
}

impl Major {
    pub(crate) fn number(self) -> u64 {
        match self {
            Major::V2 => 2,
            Major::V3 => 3,
        }
    }
}
