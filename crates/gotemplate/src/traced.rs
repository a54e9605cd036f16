//! String operations that keep a text's ranges and never look inside a hole.

use std::ops::Range;

use memchr::memmem;
use tfvalues_source::{Text, TextBuilder};

use crate::Result;
use crate::limits::{check_items, check_text};

pub fn meets_hole(text: &Text, range: Range<usize>) -> bool {
    text.pieces_in(range).any(|piece| piece.hole.is_some())
}

/// Where `pattern` occurs in the known parts. An empty one occurs around every character.
pub fn occurrences<'a>(text: &'a Text, pattern: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let has_holes = text.has_holes();
    memmem::find_iter(text.as_str().as_bytes(), pattern)
        .filter(|&start| text.as_str().is_char_boundary(start))
        .map(|start| start..start + pattern.len())
        .filter(move |range| !has_holes || !meets_hole(text, range.clone()))
}

/// The text with each range, in order, replaced by what `write` adds.
pub fn splice(
    text: &Text,
    ranges: impl Iterator<Item = Range<usize>>,
    mut write: impl FnMut(&mut TextBuilder),
) -> Result<Text> {
    let (mut spliced, mut copied) = (TextBuilder::new(), None);
    for range in ranges {
        spliced.push_slice(text, copied.unwrap_or(0)..range.start);
        write(&mut spliced);
        check_text(spliced.len())?;
        copied = Some(range.end);
    }
    let Some(copied) = copied else { return Ok(text.clone()) };
    spliced.push_slice(text, copied..text.len());
    Ok(spliced.finish())
}

/// The parts between the ranges.
pub fn cut(text: &Text, separators: impl Iterator<Item = Range<usize>>) -> Result<Vec<Text>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for separator in separators {
        parts.push(text.slice(start..separator.start));
        check_items(parts.len())?;
        start = separator.end;
    }
    parts.push(text.slice(start..text.len()));
    Ok(parts)
}

/// What `trim` leaves of the text, which is never less than its holes.
pub fn trimmed(text: &Text, trim: impl Fn(&str) -> &str) -> Text {
    if !text.has_holes() {
        return text.select(trim);
    }
    let kept = trim(text.as_str());
    let start = kept.as_ptr().addr().saturating_sub(text.as_str().as_ptr().addr());
    let holes = text.pieces().filter(|piece| piece.hole.is_some());
    text.slice(holes.fold(start..start + kept.len(), |all, hole| {
        all.start.min(hole.range.start)..all.end.max(hole.range.end)
    }))
}

/// Adds the text with each known range rewritten on its own.
pub fn push_rewritten(out: &mut TextBuilder, text: &Text, mut rewrite: impl FnMut(&str, &mut String)) {
    let mut rewritten = String::new();
    for piece in text.pieces() {
        rewritten.clear();
        rewrite(piece.text, &mut rewritten);
        if piece.hole.is_some() || rewritten == piece.text {
            out.push_piece(&piece);
        } else {
            out.push_str(&rewritten, &piece.mark());
        }
    }
}

pub fn map_characters(text: &Text, map: impl Fn(char) -> char) -> Text {
    let mut mapped = TextBuilder::new();
    push_rewritten(&mut mapped, text, |part, out| out.extend(part.chars().map(&map)));
    mapped.finish()
}
