//! The text being parsed, and where each part of it was written.

use std::ops::Range;

use tfvalues_source::{Span, Text, TextBuilder};

pub(crate) struct Input<'a> {
    pub text: &'a Text,
    /// The span that the whole text is a copy of, as a file is. It spares a search for each token.
    verbatim: Option<Span>,
}

impl<'a> Input<'a> {
    pub fn new(text: &'a Text) -> Input<'a> {
        let whole = text.pieces().next().filter(|piece| piece.range.len() == text.len());
        let verbatim = whole.map(|piece| piece.span()).filter(|span| span.range().len() == text.len());
        Input { text, verbatim }
    }

    pub fn as_str(&self) -> &'a str {
        self.text.as_str()
    }

    /// The text from an offset on.
    #[inline]
    pub fn from(&self, offset: usize) -> &'a str {
        self.as_str().get(offset..).unwrap_or_default()
    }

    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        if let Some(whole) = self.verbatim {
            return whole.part(range);
        }
        let at = |range: Range<usize>| self.text.pieces_in(range).next().map_or(Span::NONE, |p| p.span());
        let last = self.as_str().floor_char_boundary(range.end.saturating_sub(1)).max(range.start);
        at(range.clone()).to(at(last..range.end))
    }

    pub fn whole(&self) -> Span {
        self.span(0..self.text.len())
    }

    /// The span of the character at an offset.
    pub fn character(&self, offset: usize) -> Span {
        self.span(offset..offset + self.from(offset).chars().next().map_or(0, char::len_utf8))
    }

    /// Adds the character that the escape at `range` stands for.
    pub fn push_escape(&self, literal: &mut TextBuilder, c: char, range: Range<usize>) {
        literal.push_str(c.encode_utf8(&mut [0; 4]), &self.text.mark_of(range));
    }
}

/// The number spelt by exactly `digits` hexadecimal digits at the start of `text`.
pub(crate) fn hexadecimal(text: &str, digits: usize) -> Option<u32> {
    text.get(..digits)?.chars().try_fold(0, |code: u32, c| Some(code << 4 | c.to_digit(16)?))
}
