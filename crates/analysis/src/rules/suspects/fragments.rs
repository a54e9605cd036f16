//! Fragments of several lines that are interpolated into YAML.

use std::ops::Range;

use tfvalues_source::{Diagnostic, Mark, Piece, Rule, Span, rule};

use super::Suspect;
use super::indents::{Spacing, respaced};
use super::interpolations::Splice;
use crate::blame::first_line;
use crate::finding::{Finding, Remedy};
use crate::lines::{indent_of, lead, width_in};
use crate::provider::Entry;
use crate::release::Release;

pub(super) static RULES: &[&Rule] = &[&FRAGMENT_INDENT];

rule! {
    /// A fragment of several lines is interpolated into YAML, and its first line is not in line with the rest.
    ///
    /// The other lines land at another level, or break the document. Terraform's `indent` leaves the first line
    /// alone, so its number must be the indent of the `${`, less what `<<-` takes off.
    ///
    /// ```yaml
    /// nodeSelector:
    ///   ${indent(2, yamlencode(selector))}
    /// ```
    FRAGMENT_INDENT = Warning("fragment-indent");
}

const OUT_OF_LINE: &str = "the first line of this fragment is not in line with the rest";

/// An interpolation that starts a line or an item, and gives several lines.
struct Fragment<'a> {
    release: &'a Release<'a>,
    entry: &'a Entry,
    splice: Span,
    /// Its place in the entry's text, less its last line end.
    range: Range<usize>,
    /// The column of its first line.
    width: usize,
}

pub(super) fn find(release: &Release, entry: &Entry, (splice, range): Splice) -> Option<Suspect> {
    let flat = entry.text.as_str();
    let lines = flat.get(range.clone()).map(str::trim_end).filter(|lines| lines.contains('\n'))?;
    let before =
        Some(lead(flat, range.start)).filter(|before| before.chars().all(|c| c == ' ' || c == '-'))?;
    let range = range.start..range.start + lines.len();
    let fragment = Fragment { release, entry, splice, range, width: before.len() };
    match fragment.given_width() {
        None => fragment.unindented(lines),
        Some(given) if fragment.belongs_at(given) => fragment.left_behind(given),
        Some(given) => fragment.miscounted(given),
    }
}

impl Fragment<'_> {
    /// The number in `${indent(2, …)}`, where only that and the line's own start decide the indents.
    fn given_width(&self) -> Option<usize> {
        let (text, start) = (&self.entry.text, self.range.start);
        let file = self.release.sources.get(self.splice.file)?;
        let (call, line) = (file.slice(self.splice), lead(&file.text, self.splice.start as usize));
        let given = call[width_in(call)?].parse().ok()?;
        let is_on_line = |piece: Piece| {
            let gap = self.splice.start.checked_sub(piece.span().end);
            piece.span().file == self.splice.file && gap.is_some_and(|gap| gap as usize <= line.len())
        };
        let is_own_indent = self.width == 0 || text.pieces_in(start - self.width..start).all(is_on_line);
        (is_own_indent && !text.as_str()[start..].starts_with(['\n', '\r', '#'])).then_some(given)
    }

    /// Whether the line above opens a block that holds the later lines, and not the first.
    fn belongs_at(&self, given: usize) -> bool {
        let before = &self.entry.text.as_str()[..self.range.start - self.width];
        let above = before.trim_end().lines().next_back().unwrap_or_default();
        above.ends_with([':', '|']) && (self.width..given).contains(&indent_of(above))
    }

    fn unindented(&self, lines: &str) -> Option<Suspect> {
        lines.lines().skip(1).find(|line| !line.trim().is_empty() && indent_of(line) < self.width)?;
        let diagnostic =
            Diagnostic::new(&FRAGMENT_INDENT, "only the first line of this fragment is indented")
                .at(first_line(self.release.sources, self.splice), "its other lines start at the margin")
                .help(format!("wrap it in `indent({}, …)`", self.width));
        self.lined_up(diagnostic, 0)
    }

    fn miscounted(&self, given: usize) -> Option<Suspect> {
        if given == self.width {
            return None;
        }
        self.lined_up(self.out_of_line(given).help(format!("write `indent({}, …)`", self.width)), given)
    }

    /// Helm's `indent` moves the first line too, and Terraform's does not.
    fn left_behind(&self, given: usize) -> Option<Suspect> {
        let diagnostic =
            self.out_of_line(given).help("`indent` leaves the first line alone, so indent the `${` itself");
        let (opener, added) = (self.splice.start.checked_sub(2)?, given - self.width);
        let remedy = Remedy::Respace(vec![(Span { start: opener, end: opener, ..self.splice }, added)]);
        self.suspect(diagnostic, remedy, &[(self.range.start..self.range.start, added)])
    }

    fn out_of_line(&self, given: usize) -> Diagnostic {
        let label = format!("its first line is indented by {}, and the others by {given}", self.width);
        Diagnostic::new(&FRAGMENT_INDENT, OUT_OF_LINE)
            .at(first_line(self.release.sources, self.splice), label)
    }

    /// The suspect whose later lines were indented by `given`, and are meant to stand under the first.
    fn lined_up(&self, diagnostic: Diagnostic, given: usize) -> Option<Suspect> {
        let flat = self.entry.text.as_str();
        let starts = flat[self.range.clone()].match_indices('\n').map(|(end, _)| self.range.start + end + 1);
        let spacing = |start: usize| (start..start + given.min(indent_of(&flat[start..])), self.width);
        let spacings: Vec<Spacing> = starts.map(spacing).collect();
        self.suspect(diagnostic, Remedy::Indent { splice: self.splice, width: self.width }, &spacings)
    }

    fn suspect(&self, diagnostic: Diagnostic, remedy: Remedy, spacings: &[Spacing]) -> Option<Suspect> {
        let finding = Finding::new(diagnostic, &Mark::at(self.splice)).perhaps(remedy);
        respaced(self.release, self.entry, finding, spacings)
    }
}
