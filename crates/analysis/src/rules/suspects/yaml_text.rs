//! Parts of a YAML text that are lost or misplaced when Helm reads it.

use std::collections::HashMap;
use std::ops::Range;

use tfvalues_data::json::{self, Style};
use tfvalues_data::{Duplicate, Node};
use tfvalues_source::{
    Diagnostic, KeyPath, Mark, Piece, Rule, Span, StepKind, Text, TextBuilder, rule, text,
};

use super::{Harm, Suspect};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::lines::{indent_of, lead};
use crate::provider::{self, Entry};
use crate::release::Release;
use crate::rules::intent;
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&DUPLICATE_KEY, &EXTRA_DOCUMENT, &FRAGMENT_INDENT, &CUT_BY_COMMENT];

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

    /// An interpolated value holds a `#`, and YAML takes the rest of it for a comment.
    ///
    /// A colour, a chat channel or a password may start with `#` or have one after a space. Quote the value:
    ///
    /// ```yaml
    /// channel: ${jsonencode(channel)}
    /// ```
    CUT_BY_COMMENT = Warning("cut-by-comment");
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
        suspects
            .extend(splices(&entry.text).into_iter().filter_map(|splice| of_comment(release, entry, splice)));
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
    let finding = finding.perhaps(are_maps.then(|| Remedy::Unite { earlier, later })).giving(path, meant);
    Some(Suspect::new(finding, path, Harm::Likely))
}

fn of_document(release: &Release, start: &Mark) -> Suspect {
    let diagnostic = Diagnostic::new(&EXTRA_DOCUMENT, "Helm reads only the first YAML document of an entry")
        .at(
            first_line(release.sources, start.origin.blame()).or(release.argument_span("values")),
            "all from here on is ignored",
        )
        .help("remove the `---`, or make this another entry of `values`");
    Suspect::new(Finding::new(diagnostic, start), &KeyPath::root(), Harm::Certain)
}

/// A suspect for each fragment whose later lines fall out of the place where it starts, if indenting them
/// gives other values.
pub(crate) fn unindented_fragments(release: &Release, entry: &Entry) -> Vec<Suspect> {
    let suspect = |(splice, range): Splice| {
        let (width, text) = indented(&entry.text, range)?;
        let meant = with_text(release, entry, text)?;
        let differs = entry.decoded.is_err() || !quote::same(&meant, &release.values.tree);
        differs.then(|| of_fragment(release, splice, width, meant))
    };
    splices(&entry.text).into_iter().filter_map(suspect).collect()
}

fn of_fragment(release: &Release, splice: Span, width: usize, values: Node) -> Suspect {
    let diagnostic = Diagnostic::new(&FRAGMENT_INDENT, "only the first line of this fragment is indented")
        .at(first_line(release.sources, splice), "its other lines start at the margin")
        .help(format!("wrap it in `indent({width}, …)`"));
    let finding = Finding::new(diagnostic, &Mark::at(splice))
        .perhaps(Remedy::Indent { splice, width })
        .giving(&KeyPath::root(), values);
    Suspect::new(finding, &KeyPath::root(), Harm::Likely)
}

fn of_comment(release: &Release, entry: &Entry, (splice, range): Splice) -> Option<Suspect> {
    let (flat, value) = (entry.text.as_str(), entry.text.slice(range.clone()));
    let lead = lead(flat, range.start);
    let is_whole_scalar = (lead.trim_end().ends_with(':') || lead.trim() == "-") && lead.ends_with(' ');
    let has_comment = value.as_str().starts_with('#') || value.as_str().contains(" #");
    if !is_whole_scalar
        || !has_comment
        || value.as_str().contains('\n')
        || value.as_str().starts_with(['"', '\''])
    {
        return None;
    }
    let meant = with_quoted(release, entry, range)?;
    let mut cut = None;
    meant.walk(&mut |path, node| {
        if node.as_text() == Some(&value)
            && release.values.tree.at(path).and_then(Node::as_text) != Some(&value)
        {
            cut = Some(path.clone());
        }
    });
    let (path, mark) = (cut?, value.mark());
    let diagnostic =
        Diagnostic::new(&CUT_BY_COMMENT, text!["YAML cuts ", quote::path(&meant, &path), " at a `#`"])
            .at(first_line(release.sources, splice), "what follows the `#` in this is a comment")
            .help("wrap it in `jsonencode`, which quotes it");
    let finding = Finding::new(blame::with_trace(release.sources, diagnostic, &mark, Span::NONE), &mark);
    let finding = finding.perhaps(Remedy::Quote { splice }).giving(&KeyPath::root(), meant);
    Some(Suspect::new(finding, &path, Harm::Likely))
}

/// The values if a range of an entry were JSON, which is YAML on one line, provided that the entry then parses.
/// It is the JSON of a string, or of the structure that `yamlencode` was given.
pub(crate) fn with_quoted(release: &Release, entry: &Entry, range: Range<usize>) -> Option<Node> {
    let (text, part) = (&entry.text, entry.text.slice(range.clone()));
    let is_encoded =
        part.mark().origin.steps().iter().any(|step| matches!(step.kind, StepKind::Function("yamlencode")));
    let structure = is_encoded.then(|| intent::decoded(&part)).flatten();
    let quoted = json::encode(&structure.unwrap_or_else(|| Node::string(part)), Style::Raw);
    with_text(release, entry, text![text.slice(0..range.start), quoted, text.slice(range.end..text.len())])
}

fn with_text(release: &Release, entry: &Entry, text: Text) -> Option<Node> {
    let values = provider::values(&release.arguments.with_entry(entry.index, text), release.major);
    values
        .entries
        .iter()
        .any(|other| other.index == entry.index && other.decoded.is_ok())
        .then_some(values.tree)
}

/// An interpolation's expression, and the range of the text that it gave.
pub(crate) type Splice = (Span, Range<usize>);

pub(crate) fn splices(text: &Text) -> Vec<Splice> {
    let splices = |piece: &Piece| -> Vec<Span> {
        let mark = piece.mark();
        mark.origin
            .steps()
            .iter()
            .filter(|step| matches!(step.kind, StepKind::Spliced))
            .map(|step| step.span)
            .collect()
    };
    // Where each interpolation's latest text stands in `found`.
    let (mut found, mut latest) = (Vec::<Splice>::new(), HashMap::<Span, usize>::new());
    for piece in text.pieces() {
        for splice in splices(&piece) {
            match latest.get(&splice).map(|at| &mut found[*at].1) {
                Some(range) if range.end >= piece.range.start => range.end = piece.range.end,
                _ => {
                    latest.insert(splice, found.len());
                    found.push((splice, piece.range.clone()));
                }
            }
        }
    }
    found
}

/// The text with the fragment's later lines lined up under its first, if that is indented and they are not.
fn indented(text: &Text, fragment: Range<usize>) -> Option<(usize, Text)> {
    let flat = text.as_str();
    let lead = lead(flat, fragment.start);
    let lines = flat.get(fragment.clone())?.trim_end();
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
