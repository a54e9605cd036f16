//! Sees at a glance that a document in plain block style is valid, as nearly all manifests are.
//!
//! It reads a small part of YAML, a line at a time and many times faster than the parser. It never
//! refuses anything: at the first thing that it is not sure of, it leaves the document to the parser.

use std::ops::Range;

const MAX_DEPTH: usize = 100;
/// The parser finds no key that is much longer.
const MAX_KEY_BYTES: usize = 500;

/// The ranges of the top-level entries with these keys, if the whole text is surely a valid map.
pub(super) fn entries(text: &str, keys: &[&str]) -> Option<Vec<Range<usize>>> {
    let mut skimmer = Skimmer { open: vec![(0, Collection::Map)], after: After::Value };
    let (mut found, mut is_wanted, mut offset) = (Vec::<Range<usize>>::new(), false, 0);
    for line in text.split_inclusive('\n') {
        let bare = line.strip_suffix('\n').unwrap_or(line);
        skimmer.line(bare)?;
        if let Some((key, _)) = split_key(bare) {
            is_wanted = keys.contains(&key.trim_matches(['"', '\'', ' ']));
        }
        match found.last_mut() {
            _ if !is_wanted => {}
            Some(last) if last.end == offset => last.end += line.len(),
            _ => found.push(offset..offset + line.len()),
        }
        offset += line.len();
    }
    (!matches!(skimmer.after, After::Quote(_)) && !found.is_empty()).then_some(found)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Collection {
    Map,
    List,
}

/// What the last line ended in, which decides what a deeper line may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Value,
    /// A key or dash whose value is still to come.
    Opening,
    Plain,
    /// A string that this quote has yet to close.
    Quote(u8),
    /// A block scalar, with its indent once its first line has told that.
    Block(Option<usize>),
}

struct Skimmer {
    /// The collections that the line lies in, each with its indent.
    open: Vec<(usize, Collection)>,
    after: After,
}

impl Skimmer {
    fn line(&mut self, line: &str) -> Option<()> {
        let rest = line.trim_start_matches(' ');
        let (indent, parent) = (line.len() - rest.len(), self.open.last()?.0);
        let is_in_block = matches!(self.after, After::Block(Some(block)) if indent >= block);
        sure(is_printable(rest, is_in_block))?;
        self.after = match self.after {
            After::Block(None) if rest.is_empty() => return sure(indent == 0),
            _ if is_in_block || rest.is_empty() => return Some(()),
            After::Block(None) if indent > parent => After::Block(Some(indent)),
            After::Quote(quote) => sure(indent > parent).and(after_quoted(rest, quote))?,
            After::Opening if rest.starts_with('#') => After::Opening,
            _ if rest.starts_with('#') => After::Value,
            After::Plain if indent > parent => after_plain(rest)?,
            After::Opening if indent > parent => self.node(indent, rest)?,
            _ => self.sibling(indent, rest)?,
        };
        Some(())
    }

    /// The next member of a collection that is open.
    fn sibling(&mut self, indent: usize, rest: &str) -> Option<After> {
        let item = split_dash(rest);
        // A list may stand at the indent of its key.
        if item.is_some()
            && self.after == After::Opening
            && self.open.last() == Some(&(indent, Collection::Map))
        {
            return self.node(indent, rest);
        }
        let wanted = (indent, if item.is_some() { Collection::List } else { Collection::Map });
        while *self.open.last()? != wanted {
            let closed = self.open.pop()?;
            sure(closed.0 > indent || closed == (indent, Collection::List))?;
        }
        match item {
            Some(item) => self.node(indent + rest.len() - item.len(), item),
            None => after_value(split_key(rest)?.1),
        }
    }

    /// A new collection or scalar that starts at `column`.
    fn node(&mut self, column: usize, rest: &str) -> Option<After> {
        sure(self.open.len() < MAX_DEPTH)?;
        if let Some(item) = split_dash(rest) {
            self.open.push((column, Collection::List));
            return self.node(column + rest.len() - item.len(), item);
        }
        let Some((_, value)) = split_key(rest) else { return after_value(rest) };
        self.open.push((column, Collection::Map));
        after_value(value)
    }
}

fn sure(holds: bool) -> Option<()> {
    holds.then_some(())
}

fn is_printable(line: &str, may_have_tabs: bool) -> bool {
    let is_allowed = |c: char| match c {
        '\t' => may_have_tabs,
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => false,
        _ => !c.is_control(),
    };
    // With no early exit, the test of the bytes is vectorised.
    line.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte)) || line.chars().all(is_allowed)
}

fn split_dash(rest: &str) -> Option<&str> {
    let item = rest.strip_prefix('-').filter(|item| item.is_empty() || item.starts_with(' '))?;
    Some(item.trim_start_matches(' '))
}

/// Where a plain scalar ends: at a colon that starts a value, at a comment, or with the line.
fn end_of_plain(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let ends_it = |at: &usize| match bytes[*at] {
        b':' => bytes.get(at + 1).is_none_or(|next| *next == b' '),
        _ => bytes[..*at].ends_with(b" "),
    };
    memchr::memchr2_iter(b':', b'#', bytes).find(ends_it).unwrap_or(rest.len())
}

/// A key that is surely a string to Kubernetes, and what follows its colon.
fn split_key(rest: &str) -> Option<(&str, &str)> {
    let end = match rest.bytes().next()? {
        quote @ (b'"' | b'\'') => rest.bytes().skip(1).position(|byte| byte == quote)? + 2,
        first if first.is_ascii_alphabetic() || first == b'_' => end_of_plain(rest),
        _ => return None,
    };
    let (key, value) = (&rest[..end], rest[end..].strip_prefix(':')?);
    let is_sure = end <= MAX_KEY_BYTES && !key.contains('\\') && !key.trim_end().eq_ignore_ascii_case("null");
    sure(is_sure && (value.is_empty() || value.starts_with(' ')))
        .map(|()| (key, value.trim_start_matches(' ')))
}

fn after_value(value: &str) -> Option<After> {
    match value.trim_end_matches(' ').as_bytes() {
        [] | [b'#', ..] => Some(After::Opening),
        b"{}" | b"[]" => Some(After::Value),
        [b'|' | b'>'] | [b'|' | b'>', b'-' | b'+'] => Some(After::Block(None)),
        [quote @ (b'"' | b'\''), ..] => after_quoted(&value[1..], *quote),
        // `.inf` and `.nan` have no JSON.
        [b'.', b'i' | b'I' | b'n' | b'N', ..] | [b'-' | b'+', b'.', ..] | [b'-'] | [b'-', b' ', ..] => None,
        [first, ..] if b"?:,[]{}&*!|>%@`<=".contains(first) => None,
        _ => after_plain(value),
    }
}

fn after_plain(rest: &str) -> Option<After> {
    match rest.as_bytes().get(end_of_plain(rest)) {
        None => Some(After::Plain),
        Some(b'#') => Some(After::Value),
        Some(_) => None,
    }
}

fn after_quoted(rest: &str, quote: u8) -> Option<After> {
    let (bytes, mut at) = (rest.trim_end_matches(' ').as_bytes(), 0);
    while let Some(found) = memchr::memchr2(quote, b'\\', &bytes[at..]) {
        at += found;
        at += match (quote, bytes[at], bytes.get(at + 1)) {
            (b'\'', b'\\', _) => 1,
            (b'\'', b'\'', Some(b'\'')) | (b'"', b'\\', Some(b'"' | b'\\' | b'n' | b't')) => 2,
            (_, last, None) if last == quote => return Some(After::Value),
            _ => return None,
        };
    }
    Some(After::Quote(quote))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;
    use tfvalues_source::Text;

    use super::entries;
    use crate::yaml::{Dialect, decode, decode_keys};

    const LEADS: &[&str] = &["", "", "", "", "- ", "- ", "-", "- - ", "-   "];
    const KEYS: &[&str] =
        &["a: ", "a: ", "kind: ", "kind: ", "b c: ", "\"kind\": ", "a:", "", "", "null: ", "<<: "];
    const VALUES: &[&str] = &[
        "", "", "", "", "x", "x", "x y", "é", "|", "|", ">-", "{}", "\"x\"", "'x''y'", "\"x", "x\"", "'x",
        "x'", "# c", "x # c", "x: y", "x:y", "-x", "*x", "&x", ".inf", "\"\\q\"", "\tx", "[x", "\"x\" y",
        "---", "...",
    ];

    fn document() -> impl Strategy<Value = String> {
        let line = (select(&[0, 0, 0, 1, 2, 2, 2, 4][..]), select(LEADS), select(KEYS), select(VALUES));
        let line =
            line.prop_map(|(indent, lead, key, value)| format!("{}{lead}{key}{value}", " ".repeat(indent)));
        let start = select(
            &["kind:", "kind: x", "kind: |", "kind:\n  - a:", "kind:\n- x", "kind: x\na:\n  a: >"][..],
        );
        (start, prop::collection::vec(line, 1..4))
            .prop_map(|(start, lines)| format!("{start}\n{}", lines.join("\n")))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_skimmed_is_what_the_parser_reads(text in document()) {
            if entries(&text, &["kind"]).is_some() {
                let text = Text::from(text);
                let (whole, kept) = (decode(&text, Dialect::Kubernetes), decode_keys(&text, Dialect::Kubernetes, &["kind"]));
                let (whole, kept) = (whole.unwrap().root, kept.unwrap());
                prop_assert_eq!(whole.get("kind"), kept.get("kind"));
            }
        }
    }

    #[test]
    fn a_manifest_is_skimmed() {
        let text = "kind: Pod\nspec:\n  containers:\n  - name: a\n    args:\n      - |\n        x: [\n    note: one\n      two\n";
        assert_eq!(entries(text, &["kind"]).unwrap().first(), Some(&(0.."kind: Pod\n".len())));
    }
}
