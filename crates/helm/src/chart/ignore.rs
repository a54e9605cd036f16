//! `.helmignore`, which looks like `.gitignore` and does not behave like it.

use tfvalues_source::EntryKind;

use crate::glob::Glob;

/// Helm adds this to every chart's rules.
const HIDDEN_TEMPLATES: &str = "templates/.*";

pub(super) struct Ignore(Vec<Rule>);

#[derive(Debug, thiserror::Error)]
pub(super) enum BadPattern {
    #[error("double-star (**) syntax is not supported; write `{0}` with single stars")]
    DoubleStar(String),
    #[error("syntax error in pattern `{0}`; write `\\[` for a bracket that is part of a name")]
    Syntax(String),
}

struct Rule {
    glob: Glob,
    is_negated: bool,
    only_directories: bool,
    /// It is matched against the whole path, and not the last name alone.
    is_anchored: bool,
}

impl Ignore {
    pub fn parse(text: &str) -> Result<Ignore, BadPattern> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines.chain([HIDDEN_TEMPLATES]).map(Rule::parse).collect::<Result<_, _>>().map(Ignore)
    }

    pub fn ignores(&self, path: &str, kind: EntryKind) -> bool {
        // A negated rule brings nothing back: it ignores all that it does not match.
        self.0.iter().any(|rule| rule.matches(path, kind) != rule.is_negated)
    }
}

impl Rule {
    fn parse(line: &str) -> Result<Rule, BadPattern> {
        if line.contains("**") {
            return Err(BadPattern::DoubleStar(line.to_owned()));
        }
        let positive = line.strip_prefix('!').unwrap_or(line);
        let pattern = positive.strip_suffix('/').unwrap_or(positive);
        let glob = Glob::of_path(pattern.strip_prefix('/').unwrap_or(pattern))
            .ok_or_else(|| BadPattern::Syntax(line.to_owned()))?;
        Ok(Rule {
            glob,
            is_negated: line.starts_with('!'),
            only_directories: positive.ends_with('/'),
            is_anchored: pattern.contains('/'),
        })
    }

    fn matches(&self, path: &str, kind: EntryKind) -> bool {
        let subject = if self.is_anchored { path } else { super::base_name(path) };
        (kind == EntryKind::Directory || !self.only_directories) && self.glob.matches(subject)
    }
}
