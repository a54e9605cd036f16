//! Writes text and values to a template's output.

use tfvalues_source::{Mark, Piece, Span, Step, StepKind, Text, TextBuilder};

use super::{Frame, Renderer};
use crate::limits::check_text;
use crate::syntax::Place;
use crate::traced::{occurrences, splice};
use crate::{Data, Result, Value, format};

const NO_VALUE: &str = "<no value>";
const GUESS: Mark = Mark { guess: true, ..Mark::NONE };

/// Helm removes it from a file and from the result of `tpl`, wherever it came from, but not from `include`.
pub fn without_no_value(text: &Text) -> Result<Text> {
    splice(text, occurrences(text, NO_VALUE), |_| {})
}

impl Renderer<'_> {
    #[inline]
    pub(super) fn write_text(
        &mut self,
        frame: &Frame<'_>,
        place: Place,
        out: &mut TextBuilder,
    ) -> Result<()> {
        match frame.template.plain_span(place) {
            _ if self.context.guessing => out.push(&frame.quote(place).within(&GUESS)),
            Some(span) => out.push_written(place.of(frame.source), span),
            None => out.push_slice(frame.template.source(), place.range()),
        }
        self.context.charge(place.range().len())?;
        check_text(out.len())
    }

    pub(super) fn write_value(&mut self, value: &Value, action: Span, out: &mut TextBuilder) -> Result<()> {
        let displayed;
        let text = match &value.data {
            Data::String(text) => text,
            _ => {
                displayed = display(value)?;
                &displayed
            }
        };
        // What is not there can carry no mark, though the real run may print something.
        if (text.is_empty() || value.is_nil()) && value.whole_mark().guess {
            self.context.guess(action, value);
        } else if value.mark.guess {
            self.context.guess_count += 1;
        }
        text.pieces().for_each(|piece| self.write_piece(&piece, text, action, out));
        self.context.charge(text.len())?;
        check_text(out.len())
    }

    #[inline]
    fn write_piece(&self, piece: &Piece<'_>, text: &Text, action: Span, out: &mut TextBuilder) {
        let (span, guess) = (piece.span(), self.context.guessing);
        let is_followed = span.is_supplied() || piece.hole.is_some();
        if span.is_none() && piece.hole.is_none() {
            out.push_str(piece.text, &piece.mark().within(&Mark { guess, ..Mark::at(action) }));
        } else if is_followed || guess {
            let mut hop = Mark { guess, ..Mark::NONE };
            if is_followed {
                hop = hop.through(Step::new(StepKind::Printed, action));
            }
            out.push(&text.slice(piece.range.clone()).within(&hop));
        } else {
            out.push_piece(piece);
        }
    }
}

fn display(value: &Value) -> Result<Text> {
    match &value.data {
        Data::Nil | Data::NoValue => Ok(Text::new(NO_VALUE, value.mark.clone())),
        // An action prints what a pointer points to.
        Data::Object(object) if object.display().is_none() => {
            Ok(format::display(value)?.select(|printed| printed.strip_prefix('&').unwrap_or(printed)))
        }
        _ => format::display(value),
    }
}
