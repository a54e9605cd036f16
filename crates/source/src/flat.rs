//! The shared characters of a [`Text`](crate::Text).

use std::ops::Deref;
use std::sync::Arc;

/// From here on, a copy costs more in fresh pages than a second pointer does in reads.
const ADOPTED_FROM_BYTES: usize = 8 << 10;

#[derive(Clone)]
pub(crate) enum Flat {
    Copied(Arc<str>),
    /// Kept where it was built.
    Adopted(Arc<String>),
}

impl Default for Flat {
    fn default() -> Flat {
        Flat::Copied(Arc::default())
    }
}

impl From<String> for Flat {
    fn from(mut string: String) -> Flat {
        if string.len() < ADOPTED_FROM_BYTES {
            return Flat::Copied(string.into());
        }
        string.shrink_to_fit();
        Flat::Adopted(Arc::new(string))
    }
}

impl Deref for Flat {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Flat::Copied(string) => string,
            Flat::Adopted(string) => string,
        }
    }
}
