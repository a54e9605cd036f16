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
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name)
        .map(|candidate| (strsim::osa_distance(&folded, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '-' | '_')).flat_map(char::to_lowercase).collect()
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
    }
}
