//! Guesses which name was meant.

/// The candidate that `name` is most likely a misspelling of, if any is close.
///
/// Letter case, `-` and `_` count for nothing, since they are the commonest slips.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = fold(name);
    let allowed = match folded.len() {
        0..=3 => 0,
        4..=8 => 1,
        9..=200 => 2,
        _ => return None,
    };
    let letters = tally(name);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name)
        // A loop may ask many times, and edit distances are dear.
        .filter(|candidate| differs_in_at_most(&letters, candidate, allowed))
        .map(|candidate| (strsim::osa_distance(&folded, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

fn is_separator(c: char) -> bool {
    matches!(c, '-' | '_')
}

fn fold(name: &str) -> String {
    name.chars().filter(|c| !is_separator(*c)).flat_map(char::to_lowercase).collect()
}

/// How often each letter occurs, with a few sharing a count. `None` if case is more than one bit.
fn tally(name: &str) -> Option<[usize; 32]> {
    let mut counts = [0; 32];
    name.bytes()
        .filter(|byte| !is_separator(char::from(*byte)))
        .for_each(|byte| counts[usize::from(byte % 32)] += 1);
    name.is_ascii().then_some(counts)
}

/// False only if more than `edits` are needed, since each changes at most two counts by one.
fn differs_in_at_most(letters: &Option<[usize; 32]>, other: &str, edits: usize) -> bool {
    let Some((own, other)) = letters.zip(tally(other)) else { return true };
    own.iter().zip(other).map(|(own, other)| own.abs_diff(other)).sum::<usize>() <= 2 * edits
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_slips_and_nothing_else() {
        let names = ["nodeAffinity", "podAffinity", "tag", "replicas"];
        assert_eq!(nearest("node_affinity", names), Some("nodeAffinity"));
        assert_eq!(nearest("replcias", names), Some("replicas"));
        assert_eq!(nearest("tls", names), None);
        assert_eq!(nearest("xodeAffinitx", names), Some("nodeAffinity"));
        assert_eq!(nearest("GRÖSSE", ["grösse"]), Some("grösse"));
    }
}
