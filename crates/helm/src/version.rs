//! Versions and ranges, as charts use them.

use tfvalues_gotemplate::semver::{Constraint, Version};

pub(crate) fn is_valid(version: &str) -> bool {
    version.parse::<Version>().is_ok()
}

/// A range or a version that does not parse matches nothing.
pub(crate) fn satisfies(version: &str, range: &str) -> bool {
    matches!((version.parse(), range.parse::<Constraint>()), (Ok(version), Ok(range)) if range.matches(&version))
}
