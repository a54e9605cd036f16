//! A `-var` that a shell made several arguments of, because it was not in quotes.

const OPENERS: [char; 2] = ['{', '['];
const CLOSERS: [char; 2] = ['}', ']'];

/// How many of the arguments that follow the `-var` assignment `first` were written as part of it.
pub fn further_pieces(first: &str, following: &[&str]) -> usize {
    let Some((name, value)) = first.split_once('=') else { return 0 };
    let mut open = unclosed(value);
    if open <= 0 {
        return following.iter().take_while(|word| assigns(word, name)).count();
    }
    let closes = |word: &&str| {
        open += unclosed(word);
        open <= 0
    };
    following.iter().take_while(|word| !word.starts_with("--")).position(closes).map_or(0, |last| last + 1)
}

/// The assignment as it was written, but for the quotes that the shell took.
pub(crate) fn rejoined(pieces: &[String]) -> String {
    let name = pieces.first().and_then(|first| first.split_once('=')).map_or("", |(name, _)| name);
    if pieces.iter().all(|piece| assigns(piece, name)) { unexpanded(pieces) } else { pieces.join(" ") }
}

fn assigns(word: &str, name: &str) -> bool {
    word.split_once('=').is_some_and(|(own, _)| own == name)
}

fn unclosed(text: &str) -> isize {
    text.chars().map(|c| isize::from(OPENERS.contains(&c)) - isize::from(CLOSERS.contains(&c))).sum()
}

/// `x=[{a=1,b=2}]`, from which brace expansion makes `x=[a=1]` and `x=[b=2]`.
fn unexpanded(pieces: &[String]) -> String {
    let first = pieces.first().map_or("", String::as_str);
    let mut starts = first.rmatch_indices(['=', ':', '{', '[']).map(|(at, _)| &first[..=at]);
    let is_shared = |start: &&str| pieces.iter().all(|piece| piece.starts_with(start));
    let before = starts.find(is_shared).unwrap_or_default();
    let after_length = usize::try_from(unclosed(before)).unwrap_or(0);
    let end =
        |piece: &str| piece.floor_char_boundary(piece.len().saturating_sub(after_length)).max(before.len());
    let members: Vec<&str> = pieces.iter().map(|piece| &piece[before.len()..end(piece)]).collect();
    format!("{before}{{{}}}{}", members.join(","), &first[end(first)..])
}
