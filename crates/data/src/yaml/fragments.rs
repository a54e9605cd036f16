//! Finds the holes that stand where whole lines of YAML could be spliced in.
//!
//! Each is hidden from the parser as a comment, so that the lines around it still parse. The tree
//! builder then gives it to a value, a list or a map by its column.

use std::collections::VecDeque;
use std::ops::Range;

use tfvalues_source::Text;

#[derive(Clone)]
pub(super) struct Fragment {
    pub range: Range<usize>,
    pub column: usize,
}

pub(super) fn find(text: &Text) -> VecDeque<Fragment> {
    let source = text.as_str();
    let as_fragment = |range: Range<usize>| {
        let rest = source.get(range.end..)?.trim_start_matches([' ', '\t', '\r']);
        if !(rest.is_empty() || rest.starts_with(['\n', '#'])) {
            return None;
        }
        let before = source.get(..range.start)?.rsplit('\n').next()?;
        may_start_a_node(before).then_some(Fragment { range, column: before.len() })
    };
    holes(text).into_iter().filter_map(as_fragment).collect()
}

/// The ranges of the holes, line by line, with those that only spaces part taken as one.
fn holes(text: &Text) -> Vec<Range<usize>> {
    let mut holes: Vec<Range<usize>> = Vec::new();
    if !text.has_holes() {
        return holes;
    }
    let only_spaces = |gap: &str| gap.bytes().all(|byte| byte == b' ');
    for piece in text.pieces().filter(|piece| piece.hole.is_some()) {
        for word in piece.text.split_ascii_whitespace() {
            let start = word.as_ptr().addr() - text.as_str().as_ptr().addr();
            match holes.last_mut() {
                Some(last) if text.as_str().get(last.end..start).is_some_and(only_spaces) => {
                    last.end = start + word.len();
                }
                _ => holes.push(start..start + word.len()),
            }
        }
    }
    holes
}

fn may_start_a_node(line_so_far: &str) -> bool {
    let in_comment = line_so_far.starts_with('#') || line_so_far.contains(" #");
    let only_dashes = line_so_far.split(' ').all(|word| matches!(word, "" | "-"));
    let after_indicator = only_dashes || line_so_far.trim_end().ends_with(':');
    line_so_far.is_empty() || (line_so_far.ends_with(' ') && after_indicator && !in_comment)
}

/// Whether `gap` holds nothing but blanks and comments.
pub(super) fn is_blank(gap: &str) -> bool {
    gap.split('\n').map(str::trim_start).all(|line| line.is_empty() || line.starts_with('#'))
}
