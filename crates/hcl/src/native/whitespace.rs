//! What strip markers and `<<-` remove from a template.
//!
//! Both work on one line's literal at a time, so `~` never reaches past the next line break.

use tfvalues_source::Text;

use super::template::{Fragment, Tag};

pub(super) fn apply_strip_markers(fragments: &mut [Fragment]) {
    for at in 1..fragments.len() {
        match &mut fragments[at - 1..=at] {
            [Fragment::Literal(text), Fragment::Tag(Tag { strips_before: true, .. })] => {
                *text = text.select(str::trim_end);
            }
            [Fragment::Tag(Tag { strips_after: true, .. }), Fragment::Literal(text)] => {
                *text = text.select(str::trim_start);
            }
            _ => {}
        }
    }
}

/// Removes the least indentation. A blank line neither counts nor loses any; a tag counts as none.
pub(super) fn remove_indentation(fragments: &mut [Fragment]) {
    let (mut lines, mut starts_line) = (Vec::new(), true);
    for fragment in fragments {
        let Fragment::Literal(text) = fragment else {
            if starts_line {
                return;
            }
            continue;
        };
        let (ends_line, is_blank) = (text.as_str().ends_with('\n'), text.as_str().trim().is_empty());
        if std::mem::replace(&mut starts_line, ends_line) && !(ends_line && is_blank) {
            lines.push(text);
        }
    }
    let indentation = |text: &Text| text.as_str().chars().take_while(|c| c.is_whitespace()).count();
    let least = lines.iter().map(|text| indentation(text)).min().unwrap_or(0);
    for text in lines {
        *text = text.slice(text.as_str().chars().take(least).map(char::len_utf8).sum()..text.len());
    }
}
