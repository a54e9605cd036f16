//! Parts of a YAML text that are lost or misplaced when Helm reads it.

use tfvalues_data::{Duplicate, Node};
use tfvalues_source::{
    Diagnostic, KeyPath, Mark, Piece, Rule, Span, StepKind, Text, TextBuilder, rule, text,
};

use super::{Harm, Suspect};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::provider::{self, Entry};
use crate::release::Release;
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&DUPLICATE_KEY, &EXTRA_DOCUMENT, &FRAGMENT_INDENT];

rule! {
    /// A key is written twice in one map, and the later one replaces the earlier.
    ///
    /// Neither YAML as Helm reads it nor an HCL object merges the two, and neither complains. Put what both
    /// hold under one key.
    pub(super) DUPLICATE_KEY = Warning("duplicate-key");

    /// An entry of `values` holds several YAML documents, and Helm reads only the first.
    ///
    /// Remove the `---`, or give each document as an entry of its own.
    EXTRA_DOCUMENT = Warning("extra-document");

    /// A fragment of several lines is interpolated into YAML, and only its first line is indented.
    ///
    /// The other lines land at the top level, or break the document.
    ///
    /// ```yaml
    /// nodeSelector:
    ///   ${indent(2, yamlencode(selector))}
    /// ```
    FRAGMENT_INDENT = Warning("fragment-indent");
}

pub(super) fn find(release: &Release, suspects: &mut Vec<Suspect>) {
    for entry in &release.values.entries {
        let Ok(document) = &entry.decoded else { continue };
        let fragments = unindented_fragments(release, entry);
        // A fragment that falls out of its place may well repeat a key, or start a new document.
        if fragments.is_empty() {
            suspects
                .extend(document.duplicates.iter().filter_map(|duplicate| of_duplicate(release, duplicate)));
            suspects.extend(document.next_document.as_ref().map(|mark| of_document(release, mark)));
        }
        suspects.extend(fragments);
    }
}

fn of_duplicate(release: &Release, duplicate: &Duplicate) -> Option<Suspect> {
    let (values, path) = (&release.values.tree, &duplicate.path);
    let winner = values.at(path)?;
    let are_maps = winner.as_map().is_some() && duplicate.lost.as_map().is_some();
    let meant = if are_maps { tree::merged(&duplicate.lost, winner) } else { duplicate.lost.clone() };
    if tree::is_empty(&duplicate.lost) || quote::same(&meant, winner) {
        return None;
    }
    let (earlier, later) = (duplicate.earlier.clone(), duplicate.later.clone());
    let diagnostic = Diagnostic::new(&DUPLICATE_KEY, text![quote::path(values, path), " is written twice"])
        .at(later.mark().origin.blame(), "this replaces the earlier one whole")
        .related(earlier.mark().origin.blame(), "this is lost")
        .help(if are_maps { "put the members of both under one key" } else { "remove one of the two" });
    let finding = Finding::new(diagnostic, &later.mark());
    let meant = tree::with(values, path, meant);
    let finding = finding.perhaps(are_maps.then(|| Remedy::Unite { earlier, later, values: meant.clone() }));
    Some(Suspect::new(release, finding, path, Harm::Likely).meaning(meant))
}

fn of_document(release: &Release, start: &Mark) -> Suspect {
    let diagnostic = Diagnostic::new(&EXTRA_DOCUMENT, "Helm reads only the first YAML document of an entry")
        .at(
            first_line(release.sources, start.origin.blame()).or(release.argument_span("values")),
            "all from here on is ignored",
        )
        .help("remove the `---`, or make this another entry of `values`");
    Suspect::new(release, Finding::new(diagnostic, start), &KeyPath::root(), Harm::Certain)
}

/// A suspect for each fragment whose later lines fall out of the place where it starts, if indenting them
/// gives other values.
pub(crate) fn unindented_fragments(release: &Release, entry: &Entry) -> Vec<Suspect> {
    let suspect = |(splice, range): (Span, std::ops::Range<usize>)| {
        let (width, text) = indented(&entry.text, range)?;
        let meant = provider::values(&release.arguments.with_entry(entry.index, text), release.major);
        let parses = meant.entries.iter().any(|other| other.index == entry.index && other.decoded.is_ok());
        let differs = entry.decoded.is_err() || !quote::same(&meant.tree, &release.values.tree);
        (parses && differs).then(|| of_fragment(release, splice, width, meant.tree))
    };
    fragments(&entry.text).into_iter().filter_map(suspect).collect()
}

fn of_fragment(release: &Release, splice: Span, width: usize, values: Node) -> Suspect {
    let diagnostic = Diagnostic::new(&FRAGMENT_INDENT, "only the first line of this fragment is indented")
        .at(blame::first_line(release.sources, splice), "its other lines start at the margin")
        .help(format!("wrap it in `indent({width}, …)`"));
    let finding =
        Finding::new(diagnostic, &Mark::at(splice)).perhaps(Remedy::Indent { splice, width, values });
    Suspect::new(release, finding, &KeyPath::root(), Harm::Likely)
}

/// Each interpolated range that has several lines, with the expression that gave it.
fn fragments(text: &Text) -> Vec<(Span, std::ops::Range<usize>)> {
    let splices = |piece: &Piece| -> Vec<Span> {
        let mark = piece.mark();
        mark.origin
            .steps()
            .iter()
            .filter(|step| matches!(step.kind, StepKind::Spliced))
            .map(|step| step.span)
            .collect()
    };
    let mut found: Vec<(Span, std::ops::Range<usize>)> = Vec::new();
    for piece in text.pieces() {
        for splice in splices(&piece) {
            match found
                .iter_mut()
                .rev()
                .take(8)
                .find(|(span, range)| *span == splice && range.end == piece.range.start)
            {
                Some((_, range)) => range.end = piece.range.end,
                None => found.push((splice, piece.range.clone())),
            }
        }
    }
    found.retain(|(_, range)| {
        text.as_str().get(range.clone()).is_some_and(|part| part.trim_end().contains('\n'))
    });
    found
}

/// The text with the fragment's later lines lined up under its first, if that is indented and they are not.
fn indented(text: &Text, fragment: std::ops::Range<usize>) -> Option<(usize, Text)> {
    let flat = text.as_str();
    let lead = flat.get(..fragment.start)?.rsplit('\n').next()?;
    let lines = flat.get(fragment.clone())?.trim_end();
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let falls_out = lines.lines().skip(1).any(|line| !line.trim().is_empty() && indent_of(line) < lead.len());
    if !falls_out || !lead.chars().all(|c| c == ' ' || c == '-') {
        return None;
    }
    let (mut builder, mut done) = (TextBuilder::new(), 0);
    for (at, _) in lines.match_indices('\n') {
        builder.push_slice(text, done..fragment.start + at + 1);
        builder.push_str(&" ".repeat(lead.len()), &Mark::NONE);
        done = fragment.start + at + 1;
    }
    builder.push_slice(text, done..text.len());
    Some((lead.len(), builder.finish()))
}
