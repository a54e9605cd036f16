//! A string whose every range knows where it came from.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::flat::Flat;
use crate::{Mark, SourceFile, Span, Step, TextBuilder, Unknown};

/// Stands in the flat string where a hole is, so that parsers can pass over it. It is a valid YAML
/// scalar and DNS label. Never search for it: the ranges are the authority.
pub const HOLE_PLACEHOLDER: &str = "unknown";
pub const SECRET_MASK: &str = "(sensitive)";
pub const UNKNOWN_MASK: &str = "(unknown)";

/// A flat string plus ranges, each with a [`Mark`] and perhaps a hole. Cloning is cheap.
///
/// Equality, order and hashing see only the flat string, so ask [`Text::known`] first where a hole
/// could matter. `Display` masks secrets and holes, so formatting a text never leaks.
#[derive(Clone, Default)]
pub struct Text {
    pub(crate) string: Flat,
    /// They cover the string in order. An empty string may keep one empty run, for its mark.
    pub(crate) runs: Option<Arc<[Run]>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub end: u32,
    pub mark: Mark,
    pub hole: Option<Unknown>,
    /// The text is byte for byte that of the mark's span, so a part of it has a span of its own.
    pub verbatim: bool,
}

/// One range of a [`Text`].
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    pub hole: Option<&'a Unknown>,
    run_mark: &'a Mark,
    /// Narrowed to this piece where the run is verbatim.
    span: Span,
    /// The text is byte for byte what stands at its span.
    pub verbatim: bool,
}

impl Piece<'_> {
    #[inline]
    pub fn mark(&self) -> Mark {
        let mut mark = self.run_mark.clone();
        mark.origin.span = self.span;
        mark
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }

    pub fn is_secret(&self) -> bool {
        self.run_mark.secret
    }
}

static UNTRACED: Mark = Mark::NONE;

impl Text {
    /// Computed text, all of it with one mark.
    pub fn new(string: impl Into<Arc<str>>, mark: Mark) -> Text {
        Text::single(Flat::Copied(string.into()), mark, None, false)
    }

    /// A literal. If it is as long as `span`, it is taken to be that span's very text.
    pub fn written(string: impl Into<Arc<str>>, span: Span) -> Text {
        let string = string.into();
        let verbatim = string.len() == span.range().len();
        Text::single(Flat::Copied(string), Mark::at(span), None, verbatim)
    }

    pub fn of_file(file: &SourceFile) -> Text {
        Text::written(file.text.clone(), file.span())
    }

    /// Text that is wholly unknown.
    pub fn hole(unknown: Unknown, mark: Mark) -> Text {
        Text::hole_like(HOLE_PLACEHOLDER, unknown, mark)
    }

    /// Text that is wholly unknown, but for its layout: `filler` is placeholders, spaces and line ends.
    pub fn hole_like(filler: &str, unknown: Unknown, mark: Mark) -> Text {
        Text::single(Flat::Copied(filler.into()), mark, Some(unknown), false)
    }

    fn single(string: Flat, mark: Mark, hole: Option<Unknown>, verbatim: bool) -> Text {
        let run = Run { end: string.len() as u32, mark, hole, verbatim };
        Text { string, runs: Some(Arc::new([run])) }
    }

    /// The flat string: secrets in clear, and a placeholder for each hole.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// The string, if none of it is unknown.
    #[inline]
    pub fn known(&self) -> Option<&str> {
        (!self.has_holes()).then(|| self.as_str())
    }

    /// The string up to its first hole.
    pub fn known_prefix(&self) -> &str {
        let end =
            self.pieces().find(|piece| piece.hole.is_some()).map_or(self.len(), |piece| piece.range.start);
        &self.string[..end]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.string.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    /// The bytes of memory that the string and its ranges take.
    #[inline]
    pub fn footprint(&self) -> usize {
        self.len() + size_of_val(self.runs())
    }

    #[inline]
    fn runs(&self) -> &[Run] {
        self.runs.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn has_holes(&self) -> bool {
        self.runs().iter().any(|run| run.hole.is_some())
    }

    /// Whether nothing of the text is known.
    pub fn is_hole(&self) -> bool {
        self.has_holes() && self.runs().iter().all(|run| run.hole.is_some())
    }

    /// The causes of all its holes.
    pub fn unknown(&self) -> Option<Unknown> {
        Unknown::merged(self.runs().iter().filter_map(|run| run.hole.as_ref()))
    }

    pub fn has_secret(&self) -> bool {
        self.runs().iter().any(|run| run.mark.secret)
    }

    /// One mark for the whole text: every flag of its ranges, and the origin best to blame.
    pub fn mark(&self) -> Mark {
        Mark::merged(self.runs().iter().map(|run| &run.mark))
    }

    /// One mark for a range, as `slice(range).mark()` gives. An empty range has its neighbour's.
    pub fn mark_of(&self, range: Range<usize>) -> Mark {
        let mut pieces = self.pieces_in(range);
        let Some(first) = pieces.next() else { return Mark::NONE };
        pieces.fold(first.mark(), |all, next| Mark::merged([&all, &next.mark()]))
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.pieces_in(0..self.len())
    }

    /// The ranges that meet `range`, cut to it. An empty range gives one empty piece.
    pub fn pieces_in(&self, range: Range<usize>) -> impl Iterator<Item = Piece<'_>> {
        let end = self.string.floor_char_boundary(range.end);
        let mut at = Some(self.string.floor_char_boundary(range.start).min(end));
        let runs = self.runs();
        let before = runs.partition_point(|run| Some(run.end as usize) <= at);
        let mut index = before.min(runs.len().saturating_sub(1));
        std::iter::from_fn(move || {
            let start = at?;
            let run = runs.get(index);
            let range = start..run.map_or(end, |run| end.min(run.end as usize));
            let (run_mark, verbatim) = run.map_or((&UNTRACED, false), |run| (&run.mark, run.verbatim));
            let mut span = run_mark.span();
            if verbatim {
                let run_start = index.checked_sub(1).map_or(0, |previous| runs[previous].end as usize);
                span = span.part(range.start - run_start..range.end - run_start);
            }
            let hole = run.and_then(|run| run.hole.as_ref()).filter(|_| !range.is_empty());
            at = (range.end < end).then_some(range.end);
            index += 1;
            Some(Piece { text: &self.string[range.clone()], range, hole, run_mark, span, verbatim })
        })
    }

    /// The text at a byte range, which is cut to the text and to whole characters.
    pub fn slice(&self, range: Range<usize>) -> Text {
        if range.start == 0 && range.end >= self.len() {
            return self.clone();
        }
        let mut pieces = self.pieces_in(range.clone());
        if let (Some(only), None) = (pieces.next(), pieces.next()) {
            let string = Flat::Copied(only.text.into());
            return Text::single(string, only.mark(), only.hole.cloned(), only.verbatim);
        }
        let mut builder = TextBuilder::with_capacity(range.len().min(self.len()));
        builder.push_slice(self, range);
        builder.finish()
    }

    /// The text that `select` picks from the flat string, such as `str::trim`.
    pub fn select(&self, select: impl FnOnce(&str) -> &str) -> Text {
        let part = select(&self.string);
        let start = part.as_ptr().addr().saturating_sub(self.string.as_ptr().addr());
        self.slice(start..start.saturating_add(part.len()))
    }

    /// The result of a function that keeps no ranges: wholly unknown, or secret, if any of this is.
    pub fn derive(&self, compute: impl FnOnce(&str) -> String) -> Text {
        match self.unknown() {
            Some(unknown) => Text::hole(unknown, self.mark()),
            None => Text::new(compute(&self.string), self.mark()),
        }
    }

    /// Every range, one hop further.
    pub fn through(&self, step: &Step) -> Text {
        self.within(&Mark::NONE.through(step.clone()))
    }

    /// Every range, with the hops and flags of the container that the text is taken out of.
    pub fn within(&self, container: &Mark) -> Text {
        let Some(runs) = &self.runs else {
            return Text::single(self.string.clone(), container.clone(), None, false);
        };
        if !container.passes_on() {
            return self.clone();
        }
        let inherit = |run: &Run| Run {
            end: run.end,
            mark: run.mark.within(container),
            hole: run.hole.as_ref().map(|unknown| unknown.within(&container.origin)),
            verbatim: run.verbatim,
        };
        Text { string: self.string.clone(), runs: Some(runs.iter().map(inherit).collect()) }
    }

    /// The same text, with every range secret or with none.
    pub fn with_secret(&self, secret: bool) -> Text {
        let Some(runs) = &self.runs else {
            return Text::single(self.string.clone(), Mark { secret, ..Mark::NONE }, None, false);
        };
        let flag = |run: &Run| Run { mark: Mark { secret, ..run.mark.clone() }, ..run.clone() };
        Text { string: self.string.clone(), runs: Some(runs.iter().map(flag).collect()) }
    }

    /// The text for people, with a mask for each hole and, unless they are to be shown, each secret.
    pub fn shown(&self, show_sensitive: bool) -> Cow<'_, str> {
        if !self.has_holes() && (show_sensitive || !self.has_secret()) {
            return Cow::Borrowed(&self.string);
        }
        let (mut shown, mut last_mask) = (String::new(), None);
        for piece in self.pieces() {
            let hidden = piece.is_secret() && !show_sensitive;
            let mask = piece.hole.map(|_| UNKNOWN_MASK).or(hidden.then_some(SECRET_MASK));
            if mask.is_none() || mask != last_mask {
                shown.push_str(mask.unwrap_or(piece.text));
            }
            last_mask = mask;
        }
        Cow::Owned(shown)
    }
}

/// Joins texts and strings into a [`Text`], keeping secrets apart: ``text!["`", &value, "` is cut"]``.
#[macro_export]
macro_rules! text {
    ($($part:expr),* $(,)?) => {{
        let mut builder = $crate::TextBuilder::new();
        $(builder.push(&$crate::Text::from($part));)*
        builder.finish()
    }};
}

impl From<&str> for Text {
    fn from(string: &str) -> Text {
        Text { string: Flat::Copied(string.into()), runs: None }
    }
}

impl From<String> for Text {
    fn from(string: String) -> Text {
        Text { string: string.into(), runs: None }
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Text {
        text.clone()
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Text) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    #[inline]
    fn cmp(&self, other: &Text) -> std::cmp::Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Borrow<str> for Text {
    #[inline]
    fn borrow(&self) -> &str {
        &self.string
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.shown(false))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.shown(false), f)
    }
}
