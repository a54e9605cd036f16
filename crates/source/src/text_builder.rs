//! Puts a [`Text`] together from pieces.

use std::ops::Range;

use crate::text::Run;
use crate::{HOLE_PLACEHOLDER, Mark, Piece, Span, Text, Unknown};

/// A range takes far more memory than a character, so all past this many are merged into one.
const MAX_RUNS: usize = 500_000;

#[derive(Clone, Debug, Default)]
pub struct TextBuilder {
    string: String,
    runs: Vec<Run>,
}

impl TextBuilder {
    pub fn new() -> TextBuilder {
        TextBuilder::default()
    }

    pub fn with_capacity(bytes: usize) -> TextBuilder {
        TextBuilder { string: String::with_capacity(bytes), runs: Vec::new() }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.string
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.string.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    pub fn push(&mut self, text: &Text) {
        self.push_slice(text, 0..text.len());
    }

    pub fn push_slice(&mut self, text: &Text, range: Range<usize>) {
        text.pieces_in(range).for_each(|piece| self.push_piece(&piece));
    }

    pub fn push_piece(&mut self, piece: &Piece<'_>) {
        self.push_run(piece.text, piece.mark(), piece.hole.cloned(), piece.verbatim);
    }

    /// Adds computed text.
    pub fn push_str(&mut self, string: &str, mark: &Mark) {
        self.push_run(string, mark.clone(), None, false);
    }

    /// Adds a literal, as [`Text::written`] takes it.
    pub fn push_written(&mut self, string: &str, span: Span) {
        self.push_run(string, Mark::at(span), None, string.len() == span.range().len());
    }

    pub fn push_hole(&mut self, unknown: Unknown, mark: &Mark) {
        self.push_run(HOLE_PLACEHOLDER, mark.clone(), Some(unknown), false);
    }

    #[inline]
    fn push_run(&mut self, string: &str, mark: Mark, hole: Option<Unknown>, verbatim: bool) {
        // An empty run is kept only while it is alone, to give an empty text its mark.
        if string.is_empty() && !self.runs.is_empty() {
            return;
        }
        if self.string.is_empty() {
            self.runs.clear();
        }
        self.string.push_str(string);
        let end = self.string.len() as u32;
        if let Some(last) = self.runs.last_mut()
            && (last.hole.is_none() && hole.is_none())
            && (last.verbatim == verbatim && last.mark.is_like(&mark))
        {
            let (held, added) = (last.mark.span(), mark.span());
            let continues =
                if verbatim { held.file == added.file && held.end == added.start } else { held == added };
            if continues {
                last.end = end;
                last.mark.origin.span.end = added.end;
                return;
            }
        }
        match self.runs.get_mut(MAX_RUNS) {
            None => self.runs.push(Run { end, mark, hole, verbatim }),
            Some(rest) => {
                let hole = Unknown::merged(rest.hole.iter().chain(&hole));
                *rest = Run { end, mark: Mark::merged([&rest.mark, &mark]), hole, verbatim: false };
            }
        }
    }

    pub fn finish(self) -> Text {
        Text { string: self.string.into(), runs: (!self.runs.is_empty()).then(|| self.runs.into()) }
    }
}
