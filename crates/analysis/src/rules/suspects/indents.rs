//! Lines of YAML that reach Helm with another indent than they seem to have.

use std::ops::Range;

use tfvalues_data::Node;
use tfvalues_source::{Diagnostic, KeyPath, Mark, Piece, Rule, Span, Text, TextBuilder, rule};

use super::interpolations::{Splice, splices, with_text};
use super::yaml_text::folded_item;
use super::{Harm, Suspect};
use crate::blame::{first_line, share_line};
use crate::finding::{Finding, Remedy};
use crate::lines::{indent_of, lead, width_in};
use crate::provider::Entry;
use crate::quote;
use crate::release::Release;

pub(super) static RULES: &[&Rule] = &[&FRAGMENT_INDENT, &MISREAD_INDENT];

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

    /// A line of YAML has another indent than it seems to have.
    ///
    /// In a template, the spaces before `%{ if … ~}` or `%{ endfor ~}` are added to the next line, so start those
    /// directives at the margin. And no-break spaces, as text from a web page has them, are no indent to YAML.
    MISREAD_INDENT = Warning("misread-indent");
}

const NO_BREAK_SPACE: char = '\u{a0}';

/// A range of an entry's text, and how many spaces should stand there.
type Spacing = (Range<usize>, usize);

/// A suspect for each slip in an entry's indents without which it gives other values.
pub(crate) fn misindented(release: &Release, entry: &Entry) -> Vec<Suspect> {
    let fragments = splices(&entry.text).into_iter().filter_map(|splice| fragment(release, entry, splice));
    fragments.chain(directives(release, entry)).chain(no_break_spaces(release, entry)).collect()
}

fn suspect(release: &Release, entry: &Entry, finding: Finding, spacings: &[Spacing]) -> Option<Suspect> {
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

fn fragment(release: &Release, entry: &Entry, (splice, range): Splice) -> Option<Suspect> {
    let flat = entry.text.as_str();
    let (before, lines) = (lead(flat, range.start), flat.get(range.clone())?.trim_end());
    let width = before.len();
    if !lines.contains('\n') || !before.chars().all(|c| c == ' ' || c == '-') {
        return None;
    }
    let told = |message: &str, label: String, help: String, remedy| {
        let diagnostic =
            Diagnostic::new(&FRAGMENT_INDENT, message).at(first_line(release.sources, splice), label);
        Finding::new(diagnostic.help(help), &Mark::at(splice)).perhaps(remedy)
    };
    let later_lines = |given: usize| -> Vec<Spacing> {
        let starts = lines.match_indices('\n').map(|(end, _)| range.start + end + 1);
        starts.map(|start| (start..start + given.min(indent_of(&flat[start..])), width)).collect()
    };
    let Some(given) = given_width(release, entry, splice, &range) else {
        let falls_out = lines.lines().skip(1).any(|line| !line.trim().is_empty() && indent_of(line) < width);
        let finding = told(
            "only the first line of this fragment is indented",
            "its other lines start at the margin".into(),
            format!("wrap it in `indent({width}, …)`"),
            Remedy::Indent { splice, width },
        );
        return falls_out.then(|| suspect(release, entry, finding, &later_lines(0)))?;
    };
    let message = "the first line of this fragment is not in line with the rest";
    let label = format!("its first line is indented by {width}, and the others by {given}");
    let above = flat[..range.start - width].trim_end().lines().next_back().unwrap_or_default();
    if above.ends_with([':', '|']) && (width..given).contains(&indent_of(above)) {
        let opener = Span { start: splice.start.checked_sub(2)?, end: splice.start - 2, ..splice };
        let help = "`indent` leaves the first line alone, so indent the `${` itself".into();
        let finding = told(message, label, help, Remedy::Respace(vec![(opener, given - width)]));
        return suspect(release, entry, finding, &[(range.start..range.start, given - width)]);
    }
    let finding =
        told(message, label, format!("write `indent({width}, …)`"), Remedy::Indent { splice, width });
    (given != width).then(|| suspect(release, entry, finding, &later_lines(given)))?
}

/// The number in `${indent(2, …)}`, where only that call and the line's own start decide the fragment's indents.
fn given_width(release: &Release, entry: &Entry, splice: Span, range: &Range<usize>) -> Option<usize> {
    let (flat, file) = (entry.text.as_str(), release.sources.get(splice.file)?);
    let (source_lead, start) =
        (lead(&file.text, splice.start as usize), range.start - lead(flat, range.start).len());
    let is_from_line = |piece: Piece| {
        piece.span().file == splice.file
            && splice.start.checked_sub(piece.span().end).is_some_and(|gap| gap as usize <= source_lead.len())
    };
    let has_first_line = !flat[range.start..].starts_with(['\n', '\r', '#']);
    let is_plain = has_first_line
        && entry
            .text
            .slice(start..range.start)
            .pieces()
            .filter(|piece| !piece.text.is_empty())
            .all(is_from_line);
    let call = file.slice(splice);
    call[width_in(call).filter(|_| is_plain)?].parse().ok()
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
    suspect(release, entry, Finding::new(diagnostic, &Mark::at(first)).perhaps(remedy), &spacings)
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

fn no_break_spaces(release: &Release, entry: &Entry) -> Option<Suspect> {
    let flat = entry.text.as_str();
    let mut spacings: Vec<Spacing> = Vec::new();
    for start in flat.match_indices('\n').map(|(end, _)| end + 1) {
        let rest = &flat[start..];
        let indent = &rest[..rest.len() - rest.trim_start_matches([' ', NO_BREAK_SPACE]).len()];
        let found = indent.match_indices(NO_BREAK_SPACE);
        spacings.extend(found.map(|(at, space)| (start + at..start + at + space.len(), 1)));
    }
    let place = |(range, width): &Spacing| (entry.text.mark_of(range.clone()).span(), *width);
    let (first, _) = place(spacings.first()?);
    let diagnostic = Diagnostic::new(&MISREAD_INDENT, "this line is indented with no-break spaces")
        .at(first, "to YAML, this is a letter")
        .help("replace them with plain spaces");
    let finding = Finding::new(diagnostic, &Mark::at(first))
        .perhaps(Remedy::Respace(spacings.iter().map(place).collect()));
    // In a block of text they are content, and then no key starts with one.
    let starts_key = |node: &Node| entries(node).any(|(key, _)| key.as_str().starts_with(NO_BREAK_SPACE));
    let is_content = entry.decoded.as_ref().is_ok_and(|document| !document.root.any(&starts_key));
    (!is_content).then(|| suspect(release, entry, finding, &spacings))?
}
