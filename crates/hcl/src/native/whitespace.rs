//! What strip markers and `<<-` remove from a template.
//!
//! Both work on one line's literal at a time, so `~` never reaches past the next line break.

use std::ops::Range;

use super::template::{Fragment, Tag};

fn trim(source: &str, range: &mut Range<usize>, from_start: bool) {
    let text = source.get(range.clone()).unwrap_or_default();
    if from_start {
        range.start = range.end - text.trim_start().len();
    } else {
        range.end = range.start + text.trim_end().len();
    }
}

pub(super) fn apply_strip_markers(source: &str, fragments: &mut [Fragment]) {
    for at in 1..fragments.len() {
        match &mut fragments[at - 1..=at] {
            [Fragment::Literal(range), Fragment::Tag(Tag { strips_before: true, .. })] => {
                trim(source, range, false);
            }
            [Fragment::Tag(Tag { strips_after: true, .. }), Fragment::Literal(range)] => {
                trim(source, range, true)
            }
            _ => {}
        }
    }
}

/// Removes the least indentation. A blank line neither counts nor loses any; a tag counts as none.
pub(super) fn remove_indentation(source: &str, fragments: &mut [Fragment]) {
    let text = |range: &Range<usize>| source.get(range.clone()).unwrap_or_default();
    let (mut lines, mut starts_line) = (Vec::new(), true);
    for fragment in fragments {
        let Fragment::Literal(range) = fragment else {
            if starts_line {
                return;
            }
            continue;
        };
        let (ends_line, is_blank) = (text(range).ends_with('\n'), text(range).trim().is_empty());
        if std::mem::replace(&mut starts_line, ends_line) && !(ends_line && is_blank) {
            lines.push(range);
        }
    }
    let indentation = |range: &Range<usize>| text(range).chars().take_while(|c| c.is_whitespace()).count();
    let least = lines.iter().map(|range| indentation(range)).min().unwrap_or(0);
    for range in lines {
        range.start += text(range).chars().take(least).map(char::len_utf8).sum::<usize>();
    }
}
