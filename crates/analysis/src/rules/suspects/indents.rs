//! Lines of YAML that reach Helm with another indent than they seem to have.

use std::ops::Range;

use tfvalues_data::Node;
use tfvalues_source::{Diagnostic, KeyPath, Mark, Piece, Rule, Span, Text, TextBuilder, rule};

use super::interpolations::{Splice, with_text};
use super::yaml_text::folded_item;
use super::{Harm, Suspect, fragments};
use crate::blame::share_line;
use crate::finding::{Finding, Remedy};
use crate::lines::{indent_of, lead};
use crate::provider::Entry;
use crate::quote;
use crate::release::Release;

pub(super) static RULES: &[&Rule] = &[&MISREAD_INDENT];

rule! {
    /// A line of YAML has another indent than it seems to have.
    ///
    /// In a template, the spaces before `%{ if … ~}` or `%{ endfor ~}` are added to the next line, so start those
    /// directives at the margin. Tabs are no indent to YAML, and neither are the no-break spaces in
    /// text from a web page.
    MISREAD_INDENT = Warning("misread-indent");
}

const NO_BREAK_SPACE: char = '\u{a0}';
const SPACES_PER_TAB: usize = 2;

/// A range of an entry's text, and how many spaces should stand there.
pub(super) type Spacing = (Range<usize>, usize);

/// A suspect for each slip in an entry's indents without which it gives other values.
pub(crate) fn misindented(release: &Release, entry: &Entry, splices: &[Splice]) -> Vec<Suspect> {
    let fragments = splices.iter().cloned().filter_map(|splice| fragments::find(release, entry, splice));
    fragments.chain(directives(release, entry)).chain(odd_spaces(release, entry)).collect()
}

/// The finding as a suspect, if the entry gives other values with these spacings.
pub(super) fn respaced(
    release: &Release,
    entry: &Entry,
    finding: Finding,
    spacings: &[Spacing],
) -> Option<Suspect> {
    let (mut builder, mut done) = (TextBuilder::new(), 0);
    for (range, width) in spacings {
        builder.push_slice(&entry.text, done..range.start);
        builder.push_str(&" ".repeat(*width), &Mark::NONE);
        done = range.end;
    }
    builder.push_slice(&entry.text, done..entry.text.len());
    let meant = with_text(release, entry, builder.finish())?;
    let differs = entry.decoded.is_err() || !quote::same(&meant, &release.values.tree);
    differs.then(|| Suspect::new(finding.giving(&KeyPath::root(), meant), &KeyPath::root(), Harm::Likely))
}

fn directives(release: &Release, entry: &Entry) -> Option<Suspect> {
    let flat = entry.text.as_str();
    let leak = |piece: Piece| {
        let (span, spaces) = (piece.span(), piece.text.len() - piece.text.trim_end_matches(' ').len());
        let file = (spaces > 0).then(|| release.sources.get(span.file))??;
        let (before, after) = file.text.split_at_checked(span.end as usize)?;
        let is_leak = after.starts_with("%{") && lead(before, before.len()).trim().is_empty();
        let place = Span { start: span.end.checked_sub(u32::try_from(spaces).ok()?)?, ..span };
        let starts_line = || lead(flat, piece.range.end).trim().is_empty();
        (is_leak && starts_line()).then(|| (piece.range.end - spaces..piece.range.end, place))
    };
    let (ranges, mut places): (Vec<_>, Vec<_>) = entry.text.pieces().filter_map(leak).unzip();
    places.sort();
    places.dedup();
    let first = *places.first()?;
    // A template may have been made to work with these spaces, but not so that it looks other than it is.
    let is_misread =
        |root: &Node| has_misplaced_key(release, root) || folded_item(release, entry, root).is_some();
    if entry.decoded.as_ref().is_ok_and(|document| !is_misread(&document.root)) {
        return None;
    }
    let diagnostic =
        Diagnostic::new(&MISREAD_INDENT, "the indent of a directive is added to the line after it")
            .at(first, "these spaces stay in the text")
            .help("start each `%{ … ~}` at the margin");
    let diagnostic =
        places.iter().take(3).fold(diagnostic, |all, place| all.related(*place, "and so do these"));
    let remedy = Remedy::Respace(places.into_iter().map(|place| (place, 0)).collect());
    let spacings: Vec<Spacing> = ranges.into_iter().map(|range| (range, 0)).collect();
    respaced(release, entry, Finding::new(diagnostic, &Mark::at(first)).perhaps(remedy), &spacings)
}

/// Whether a key arrives inside another that it is not written to the right of.
fn has_misplaced_key(release: &Release, root: &Node) -> bool {
    let column = |key: &Text| {
        let span = key.mark().span();
        Some((span.file, indent_of(lead(&release.sources.get(span.file)?.text, span.start as usize))))
    };
    let is_misplaced = |outer: &Text, inner: &Text| {
        column(outer)
            .zip(column(inner))
            .is_some_and(|(outer, inner)| outer.0 == inner.0 && inner.1 <= outer.1)
            && !share_line(release.sources, outer.mark().span(), inner.mark().span())
    };
    root.any(&|node| {
        entries(node).any(|(outer, member)| entries(member).any(|(inner, _)| is_misplaced(outer, inner)))
    })
}

fn entries(node: &Node) -> impl Iterator<Item = (&Text, &Node)> {
    node.as_map().into_iter().flat_map(|map| map.iter())
}

fn odd_spaces(release: &Release, entry: &Entry) -> Option<Suspect> {
    let flat = entry.text.as_str();
    let (mut spacings, mut start) = (Vec::new(), 0);
    for line in flat.split_inclusive('\n') {
        spacings.extend(
            odd_spaces_in(line).map(|(range, width)| (start + range.start..start + range.end, width)),
        );
        start += line.len();
    }
    let place = |(range, width): &Spacing| (entry.text.mark_of(range.clone()).span(), *width);
    let first = spacings.first()?;
    let (message, label) = match &flat[first.0.clone()] {
        "\t" => ("this line is indented with a tab", "YAML takes only spaces here"),
        _ => ("this line has a no-break space", "to YAML, this is a letter"),
    };
    let (first, _) = place(first);
    let diagnostic = Diagnostic::new(&MISREAD_INDENT, message).at(first, label).help("write plain spaces");
    let remedy = Remedy::Respace(spacings.iter().map(place).collect());
    let suspect =
        respaced(release, entry, Finding::new(diagnostic, &Mark::at(first)).perhaps(remedy), &spacings)?;
    // In a block of text they are content, and no key or item hangs on them.
    let (values, mut is_of_shape) = (&release.values.tree, entry.decoded.is_err());
    suspect.meant(values)?.walk(&mut |path, _| is_of_shape |= values.at(path).is_none());
    is_of_shape.then_some(suspect)
}

/// The tabs that start a line, and the no-break spaces in its indent or after its `:` or `-`.
fn odd_spaces_in(line: &str) -> impl Iterator<Item = Spacing> {
    let tabs = (0..line.len() - line.trim_start_matches('\t').len()).map(|at| (at..at + 1, SPACES_PER_TAB));
    let indent = line.len() - line.trim_start_matches([' ', '\t', '-', NO_BREAK_SPACE]).len();
    let after_colon = line.find(':').map(|colon| colon + 1);
    let no_breaks =
        line.match_indices(NO_BREAK_SPACE).filter(move |(at, _)| *at < indent || Some(*at) == after_colon);
    tabs.chain(no_breaks.map(|(at, space)| (at..at + space.len(), 1)))
}
