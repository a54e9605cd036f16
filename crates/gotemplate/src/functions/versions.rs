//! `semver` and `semverCompare`.

use super::signature::Fresh;
use crate::semver::{Constraint, SemverError, Version};
use crate::{Data, Error, IntType, Object, Param, Result, Value};

functions! {
    semver(text: &str) -> Fresh = Fresh(Value::object(Parsed { version: parse(text)?, original: text.into(), is_pointer: true }));
    semverCompare(constraint: &str, version: &str) -> bool = parse::<Constraint>(constraint)?.matches(&parse(version)?);
}

fn parse<T: std::str::FromStr<Err = SemverError>>(text: &str) -> Result<T> {
    text.parse().map_err(|error: SemverError| Error::other(error.to_string()))
}

const POINTER: &str = "*semver.Version";

struct Parsed {
    version: Version,
    original: String,
    is_pointer: bool,
}

impl Parsed {
    /// A changed copy, which keeps the `v` of the original.
    fn changed(&self, version: Version) -> Value {
        let prefix = if self.original.starts_with('v') { "v" } else { "" };
        Value::object(Parsed { original: format!("{prefix}{version}"), version, is_pointer: false })
    }

    fn raised(&self, major: u64, minor: u64, patch: u64) -> Value {
        self.changed(Version { major, minor, patch, ..Version::default() })
    }

    fn compared(&self, method: &str, other: &Version) -> Value {
        let order = self.version.cmp(other);
        match method {
            "Compare" => Value::int(order as i64),
            "LessThan" => order.is_lt().into(),
            "LessThanEqual" => order.is_le().into(),
            "GreaterThan" => order.is_gt().into(),
            "GreaterThanEqual" => order.is_ge().into(),
            _ => order.is_eq().into(),
        }
    }
}

impl Object for Parsed {
    fn type_name(&self) -> &'static str {
        if self.is_pointer { POINTER } else { "semver.Version" }
    }

    fn method(&self, name: &str) -> Option<&'static [Param]> {
        match name {
            "Major" | "Minor" | "Patch" | "Prerelease" | "Metadata" | "String" => Some(&[]),
            "IncMajor" | "IncMinor" | "IncPatch" => Some(&[]),
            "SetPrerelease" | "SetMetadata" => Some(&[Param::String]),
            _ if !self.is_pointer => None,
            "Original" => Some(&[]),
            "Compare" | "Equal" | "LessThan" | "LessThanEqual" | "GreaterThan" | "GreaterThanEqual" => {
                Some(&[Param::Named(POINTER)])
            }
            _ => None,
        }
    }

    fn unsupported_methods(&self) -> &'static [&'static str] {
        &["MarshalJSON", "MarshalText", "Value"]
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value> {
        let Version { major, minor, patch, prerelease, metadata } = &self.version;
        if let Some(other) = arguments.first().and_then(Value::as_object::<Parsed>) {
            return Ok(self.compared(name, &other.version));
        }
        let number = |number: &u64| Data::Int(*number as i64, IntType::Uint64).into();
        let label = || {
            arguments
                .first()
                .and_then(Value::as_text)
                .map(|text| text.as_str().to_owned())
                .unwrap_or_default()
        };
        let checked = |version: Version| parse(&version.to_string()).map(|version| self.changed(version));
        Ok(match name {
            "Major" => number(major),
            "Minor" => number(minor),
            "Patch" => number(patch),
            "Prerelease" => prerelease.as_str().into(),
            "Metadata" => metadata.as_str().into(),
            "Original" => self.original.as_str().into(),
            "IncMajor" => self.raised(major.wrapping_add(1), 0, 0),
            "IncMinor" => self.raised(*major, minor.wrapping_add(1), 0),
            "IncPatch" => self.raised(*major, *minor, patch.wrapping_add(prerelease.is_empty().into())),
            "SetPrerelease" => checked(Version { prerelease: label(), ..self.version.clone() })?,
            "SetMetadata" => checked(Version { metadata: label(), ..self.version.clone() })?,
            _ => self.version.to_string().into(),
        })
    }

    fn display(&self) -> Option<String> {
        Some(self.version.to_string())
    }

    fn encoded(&self) -> Option<Value> {
        self.display().map(Value::from)
    }
}
