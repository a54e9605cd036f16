//! Versions and version ranges by the rules of Masterminds/semver 3.3, which Helm uses throughout.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// The messages are Go's, since templates and Helm's errors show them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SemverError {
    #[error("Invalid Semantic Version")]
    Version,
    #[error("Version segment starts with 0")]
    LeadingZero,
    #[error("improper constraint: {0}")]
    Constraint(String),
    #[error("constraint Parser Error")]
    ConstraintVersion,
}

/// A version such as `v1.2` or `1.2.3-rc.1+build`. Order and equality ignore the build metadata.
#[derive(Clone, Debug, Default)]
pub struct Version {
    pub major: u64,
    pub minor: u64,
    pub patch: u64,
    pub prerelease: String,
    pub metadata: String,
}

/// A version or a pattern for one, cut into its parts.
struct Parts<'a> {
    numbers: Vec<&'a str>,
    prerelease: &'a str,
    metadata: &'a str,
}

impl<'a> Parts<'a> {
    fn split(text: &'a str, is_digit: fn(char) -> bool) -> Option<Parts<'a>> {
        let (rest, metadata) = split_labels(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (rest, prerelease) = split_labels(rest, '-')?;
        let numbers: Vec<_> = rest.split('.').collect();
        let valid = numbers.len() <= 3 && numbers.iter().all(|part| is_made_of(part, is_digit));
        valid.then_some(Parts { numbers, prerelease, metadata })
    }

    fn version(&self) -> Result<Version, SemverError> {
        let number =
            |at: usize| self.numbers.get(at).map_or(Ok(0), |n| n.parse().map_err(|_| SemverError::Version));
        let is_padded = |label: &str| label.len() > 1 && label.starts_with('0') && is_numeric(label);
        if self.prerelease.split('.').any(is_padded) {
            return Err(SemverError::LeadingZero);
        }
        Ok(Version {
            major: number(0)?,
            minor: number(1)?,
            patch: number(2)?,
            prerelease: self.prerelease.to_owned(),
            metadata: self.metadata.to_owned(),
        })
    }
}

fn split_labels(text: &str, separator: char) -> Option<(&str, &str)> {
    let Some((rest, labels)) = text.split_once(separator) else { return Some((text, "")) };
    let is_label = |label| is_made_of(label, |c| c.is_ascii_alphanumeric() || c == '-');
    labels.split('.').all(is_label).then_some((rest, labels))
}

fn is_made_of(text: &str, allowed: fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(allowed)
}

fn is_numeric(text: &str) -> bool {
    is_made_of(text, |c| c.is_ascii_digit())
}

impl FromStr for Version {
    type Err = SemverError;

    fn from_str(text: &str) -> Result<Version, SemverError> {
        Parts::split(text, |c| c.is_ascii_digit()).ok_or(SemverError::Version)?.version()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)?;
        for (separator, labels) in [('-', &self.prerelease), ('+', &self.metadata)] {
            if !labels.is_empty() {
                write!(f, "{separator}{labels}")?;
            }
        }
        Ok(())
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Version) -> Ordering {
        fn labels(version: &Version) -> impl Iterator<Item = Result<u64, &str>> {
            version.prerelease.split('.').map(|label| label.parse().map_err(|_| label))
        }
        let key = |v: &Version| (v.major, v.minor, v.patch, v.prerelease.is_empty());
        key(self).cmp(&key(other)).then_with(|| labels(self).cmp(labels(other)))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Version) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Version) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

/// A range such as `>=1.19-0`, `~1.2`, `1.x || 2.1 - 2.4` or `>=1.2, <2`.
#[derive(Clone, Debug)]
pub struct Constraint {
    alternatives: Vec<Vec<Bound>>,
}

#[derive(Clone, Debug)]
struct Bound {
    operator: Operator,
    /// With zeros for the numbers that are left open.
    version: Version,
    /// How many of the three numbers are given.
    given: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Equal,
    NotEqual,
    Greater,
    Less,
    AtLeast,
    AtMost,
    Tilde,
    Caret,
}

const OPERATORS: [(&str, Operator); 11] = [
    ("!=", Operator::NotEqual),
    (">=", Operator::AtLeast),
    ("=>", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("=<", Operator::AtMost),
    ("~>", Operator::Tilde),
    ("=", Operator::Equal),
    (">", Operator::Greater),
    ("<", Operator::Less),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

impl Constraint {
    pub fn matches(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|bounds| bounds.iter().all(|bound| bound.matches(version)))
    }
}

impl FromStr for Constraint {
    type Err = SemverError;

    fn from_str(text: &str) -> Result<Constraint, SemverError> {
        Ok(Constraint { alternatives: text.split("||").map(parse_bounds).collect::<Result<_, _>>()? })
    }
}

fn parse_bounds(text: &str) -> Result<Vec<Bound>, SemverError> {
    let improper = || SemverError::Constraint(text.to_owned());
    let (mut bounds, mut rest, mut may_be_range) = (Vec::new(), text.trim_ascii(), true);
    loop {
        let written =
            OPERATORS.iter().find_map(|(sign, operator)| Some((*operator, rest.strip_prefix(sign)?)));
        let (operator, after) = written.unwrap_or((Operator::Equal, rest));
        let (pattern, after) = next_pattern(after).ok_or_else(improper)?;
        rest = after;
        let upper =
            rest.strip_prefix('-').filter(|upper| upper.starts_with(|c: char| c.is_ascii_whitespace()));
        match upper.filter(|_| written.is_none() && may_be_range) {
            Some(upper) => {
                let (upper, after) = next_pattern(upper).ok_or_else(improper)?;
                bounds
                    .extend([Bound::new(Operator::AtLeast, pattern)?, Bound::new(Operator::AtMost, upper)?]);
                rest = after;
            }
            None => bounds.push(Bound::new(operator, pattern)?),
        }
        if rest.is_empty() {
            return Ok(bounds);
        }
        may_be_range = upper.is_some() || rest.starts_with(',');
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_ascii_start();
    }
}

fn next_pattern(text: &str) -> Option<(Parts<'_>, &str)> {
    let text = text.trim_ascii_start();
    let end = text.find(|c: char| c == ',' || c.is_ascii_whitespace()).unwrap_or(text.len());
    let (pattern, rest) = text.split_at(end);
    let parts = Parts::split(pattern, |c| c.is_ascii_digit() || matches!(c, 'x' | 'X' | '*' | '|'))?;
    Some((parts, rest.trim_ascii_start()))
}

impl Bound {
    fn new(operator: Operator, mut pattern: Parts<'_>) -> Result<Bound, SemverError> {
        let given = pattern.numbers.iter().take_while(|number| !matches!(**number, "x" | "X" | "*")).count();
        pattern.numbers.truncate(given);
        let version = pattern.version().map_err(|_| SemverError::ConstraintVersion)?;
        Ok(Bound { operator, version, given })
    }

    fn matches(&self, version: &Version) -> bool {
        let (bound, given) = (&self.version, self.given);
        let is_exact_exclusion = self.operator == Operator::NotEqual && given == 3;
        if !version.prerelease.is_empty() && bound.prerelease.is_empty() && !is_exact_exclusion {
            return false;
        }
        let (ours, theirs) =
            ([version.major, version.minor, version.patch], [bound.major, bound.minor, bound.patch]);
        let first = |count: usize| ours.iter().take(count).cmp(theirs.iter().take(count));
        match (self.operator, given) {
            (Operator::Equal, 3) => version == bound,
            (Operator::NotEqual, 1) => first(1).is_ne(),
            (Operator::NotEqual, 2) => first(2).is_ne() || version.prerelease != bound.prerelease,
            (Operator::NotEqual, _) => version != bound,
            (Operator::Greater, 1 | 2) => first(given).is_gt(),
            (Operator::Greater, _) => version > bound,
            (Operator::Less, _) => version < bound,
            (Operator::AtLeast, _) => version >= bound,
            (Operator::AtMost, 3) => version <= bound,
            (Operator::AtMost, 1) => first(1).is_le(),
            (Operator::AtMost, _) => first(2).is_le(),
            _ if version < bound => false,
            (_, 1) => first(1).is_eq(),
            (Operator::Caret, _) if bound.major > 0 => first(1).is_eq(),
            (Operator::Caret, _) if bound.minor == 0 && given != 2 => first(3).is_eq(),
            (Operator::Equal | Operator::Tilde, 0 | 3) if theirs == [0; 3] => true,
            _ => first(2).is_eq(),
        }
    }
}
