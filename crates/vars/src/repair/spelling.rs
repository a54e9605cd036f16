//! Which declared name was meant.

use std::collections::BTreeSet;

use tfvalues_source::nearest;

/// The one candidate that `name` is a misspelling of, or has a word more or less than, or the same
/// words as.
pub(crate) fn closest<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let distance = |candidate: &str| strsim::osa_distance(&name.to_lowercase(), candidate);
    if let Some(best) = nearest(name, candidates.iter().copied()) {
        let rival = nearest(name, candidates.iter().copied().filter(|candidate| *candidate != best));
        return rival.is_none_or(|rival| distance(rival) > distance(best)).then_some(best);
    }
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short).is_some_and(|rest| rest == "s" || rest.starts_with('_'))
            || long.strip_suffix(short).is_some_and(|rest| rest.ends_with(['_', '.']))
    };
    let is_related = |candidate: &str| {
        extends(name, candidate) || extends(candidate, name) || words(name) == words(candidate)
    };
    let mut related = candidates.iter().filter(|candidate| is_related(candidate));
    related.next().filter(|_| related.next().is_none()).copied()
}

fn words(name: &str) -> BTreeSet<&str> {
    name.split(['_', '-', ' ']).filter(|word| !word.is_empty()).collect()
}
