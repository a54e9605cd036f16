//! The cluster versions that an object is checked against.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A Kubernetes 1.x version, by its minor number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// Any version that we know. Only what holds for every one of them is reported.
    #[default]
    Any,
    /// It may be older or newer than those we know.
    Minor(u32),
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a Kubernetes version; write it like `1.31` or `v1.31.4`")]
pub struct TargetError(String);

impl Target {
    pub const OLDEST: u32 = 29;
    pub const NEWEST: u32 = 34;

    /// The version to render charts for.
    pub fn minor(self) -> u32 {
        *self.minors().end()
    }

    pub(crate) fn minors(self) -> RangeInclusive<u32> {
        match self {
            Target::Any => Target::OLDEST..=Target::NEWEST,
            Target::Minor(minor) => minor..=minor,
        }
    }

    /// The versions in the type table that stand for this target.
    pub(crate) fn known_minors(self) -> RangeInclusive<u32> {
        let nearest = |minor: &u32| (*minor).clamp(Target::OLDEST, Target::NEWEST);
        nearest(self.minors().start())..=nearest(self.minors().end())
    }

    pub(crate) fn is_newer_than_known(self) -> bool {
        self.is_from(Target::NEWEST + 1)
    }

    /// Whether every version of the target is 1.`minor` or later.
    pub(crate) fn is_from(self, minor: u32) -> bool {
        *self.minors().start() >= minor
    }

    /// Whether every version of the target is earlier than 1.`minor`.
    pub(crate) fn is_before(self, minor: u32) -> bool {
        self.minor() < minor
    }
}

/// Reads `1.31`, `v1.31.4` and a provider's spelling such as `1.31.4-eks-2d5f260` or `1.31+`.
impl FromStr for Target {
    type Err = TargetError;

    fn from_str(version: &str) -> Result<Target, TargetError> {
        let minor = || {
            version
                .trim()
                .trim_start_matches('v')
                .strip_prefix("1.")?
                .split(['.', '-', '+'])
                .next()?
                .parse()
                .ok()
        };
        minor().map(Target::Minor).ok_or_else(|| TargetError(version.to_owned()))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Any => write!(f, "Kubernetes 1.{} to 1.{}", Target::OLDEST, Target::NEWEST),
            Target::Minor(minor) => write!(f, "Kubernetes 1.{minor}"),
        }
    }
}
