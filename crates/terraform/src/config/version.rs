//! Versions and constraints as Terraform writes them: `~> 2.9`, `>= 2, < 4`.

/// Major, minor and patch. What follows a `-` or `+` is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version([u64; 3]);

/// The versions from `from` up to but not including `until`, less those in `except`.
#[derive(Clone, Debug)]
pub(super) struct Range {
    from: Version,
    until: Version,
    except: Vec<Version>,
}

impl Version {
    pub fn parse(text: &str) -> Option<Version> {
        Version::with_precision(text).map(|(version, _)| version)
    }

    /// The version, and how many of its numbers are written.
    fn with_precision(text: &str) -> Option<(Version, usize)> {
        let numbers = text.trim().trim_start_matches('v').split(['-', '+']).next()?;
        let mut version = [0; 3];
        for (position, number) in numbers.split('.').enumerate() {
            *version.get_mut(position)? = number.parse().ok()?;
        }
        Some((Version(version), numbers.split('.').count()))
    }

    pub fn major(self) -> u64 {
        self.0[0]
    }

    /// The first version that differs from this one in its first `kept` numbers.
    fn next(self, kept: usize) -> Version {
        Version(std::array::from_fn(|position| match (position + 1).cmp(&kept) {
            std::cmp::Ordering::Less => self.0[position],
            std::cmp::Ordering::Equal => self.0[position].saturating_add(1),
            std::cmp::Ordering::Greater => 0,
        }))
    }
}

impl Range {
    pub const ANY: Range = Range { from: Version([0; 3]), until: Version([u64::MAX; 3]), except: Vec::new() };

    pub fn parse(constraints: &str) -> Option<Range> {
        constraints.split(',').try_fold(Range::ANY, |all, one| Some(all.and(&Range::parse_one(one.trim())?)))
    }

    fn parse_one(constraint: &str) -> Option<Range> {
        let number = constraint.trim_start_matches(['=', '!', '<', '>', '~']);
        let (version, precision) = Version::with_precision(number)?;
        let (after, any) = (version.next(3), Range::ANY);
        Some(match constraint.strip_suffix(number)? {
            "" | "=" => Range { from: version, until: after, ..any },
            "!=" => Range { except: vec![version], ..any },
            ">" => Range { from: after, ..any },
            ">=" => Range { from: version, ..any },
            "<" => Range { until: version, ..any },
            "<=" => Range { until: after, ..any },
            "~>" => Range { from: version, until: version.next((precision - 1).max(1)), ..any },
            _ => return None,
        })
    }

    pub fn and(mut self, other: &Range) -> Range {
        self.except.extend(&other.except);
        Range { from: self.from.max(other.from), until: self.until.min(other.until), ..self }
    }

    pub fn allows(&self, version: Version) -> bool {
        (self.from..self.until).contains(&version) && !self.except.contains(&version)
    }

    pub fn ends_before(&self, major: u64, minor: u64) -> bool {
        self.until <= Version([major, minor, 0])
    }

    pub fn allows_major(&self, major: u64) -> bool {
        let first = Version([major, 0, 0]);
        self.from.max(first) < self.until.min(first.next(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_leave_these_majors() {
        let cases: [(&str, &[u64]); 10] = [
            ("2.17.0", &[2]),
            ("= v3.0.0-pre1", &[3]),
            ("~> 2", &[2]),
            ("~>2.9", &[2]),
            ("~> 2.9.1", &[2]),
            (">= 2.4", &[2, 3]),
            (">= 2, < 3.0.0", &[2]),
            ("<= 3.0", &[1, 2, 3]),
            ("> 2, != 3.0.0", &[2, 3]),
            ("< 2, > 3", &[]),
        ];
        for (constraints, expected) in cases {
            let range = Range::parse(constraints).unwrap();
            let majors: Vec<u64> = (1..=3).filter(|major| range.allows_major(*major)).collect();
            assert_eq!(majors, expected, "{constraints}");
        }
    }

    #[test]
    fn only_the_last_number_written_may_grow() {
        let allows = |range, version| Range::parse(range).unwrap().allows(Version::parse(version).unwrap());
        assert!(allows("~> 2.9", "2.17.0") && allows("~> 2.9.1", "2.9.5"));
        assert!(!allows("~> 2.9.1", "2.10.0") && !allows("!= 2.9", "2.9.0"));
    }

    #[test]
    fn nonsense_is_no_constraint() {
        for text in ["", "latest", "=> 2", "1.2.3.4", ">= 2,"] {
            assert!(Range::parse(text).is_none(), "{text}");
        }
    }
}
