//! Strings that are interpolated into YAML, and are then read as YAML themselves.

use std::collections::HashMap;
use std::ops::Range;

use tfvalues_data::Node;
use tfvalues_data::json::{self, Style};
use tfvalues_source::{Diagnostic, KeyPath, Piece, Rule, Span, StepKind, Text, rule, text};

use super::{Harm, Suspect};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::lines::lead;
use crate::provider::{self, Entry};
use crate::quote;
use crate::release::Release;
use crate::rules::intent;

pub(super) static RULES: &[&Rule] = &[&CUT_BY_COMMENT, &MISREAD_INTERPOLATION];

rule! {
    /// An interpolated value holds a `#`, and YAML takes the rest of it for a comment.
    ///
    /// A colour, a chat channel or a password may start with `#` or have one after a space. Quote the value:
    ///
    /// ```yaml
    /// channel: ${jsonencode(channel)}
    /// ```
    CUT_BY_COMMENT = Warning("cut-by-comment");

    /// YAML changes an interpolated string as it reads it.
    ///
    /// Inside quotes it joins lines with a space, which ruins a certificate, and inside double quotes it takes
    /// each backslash for an escape. Outside quotes, it drops a first word that starts with `!` or `&`. Let
    /// `jsonencode` do the quoting:
    ///
    /// ```yaml
    /// certificate: ${jsonencode(certificate)}
    /// ```
    MISREAD_INTERPOLATION = Warning("misread-interpolation");
}

/// A suspect for each interpolation that is a whole scalar, and does not arrive as it is.
pub(super) fn misread(release: &Release, entry: &Entry, splices: &[Splice]) -> Vec<Suspect> {
    splices.iter().cloned().filter_map(|splice| of_scalar(release, entry, splice)).collect()
}

/// What YAML would make of a string that stands between these quotes, or between none.
fn misreading(value: &Text, quote: &str) -> Option<(&'static Rule, &'static str, &'static str)> {
    let string = value.as_str();
    let is_one_line = !string.trim_end().contains('\n');
    Some(match quote {
        "" if !is_one_line || string.starts_with(['"', '\'']) => return None,
        "" if string.starts_with('#') || string.contains(" #") => {
            (&CUT_BY_COMMENT, " at a `#`", "what follows the `#` in this is a comment")
        }
        "" if string.starts_with(['!', '&']) && !string.starts_with("!!") => {
            (&MISREAD_INTERPOLATION, " at its start", "this is read as a tag or an anchor")
        }
        "\"" | "'" if !is_one_line && !is_encoded(value) => {
            (&MISREAD_INTERPOLATION, " at its line ends", "inside quotes, the lines of this are joined")
        }
        "\"" if string.contains('\\') && is_one_literal(value) => {
            (&MISREAD_INTERPOLATION, " at a backslash", "inside double quotes, this has escapes")
        }
        _ => return None,
    })
}

fn is_encoded(text: &Text) -> bool {
    text.mark().origin.call_to("yamlencode").is_some()
}

/// Whether a text stands as it was written. One that `replace` or an encoder made may be escaped on purpose.
fn is_one_literal(text: &Text) -> bool {
    let spans: Vec<Span> = text.pieces().map(|piece| piece.span()).collect();
    let is_computed =
        text.mark().origin.steps().iter().any(|step| matches!(step.kind, StepKind::Function(_)));
    !is_computed && spans.windows(2).all(|pair| pair[0].file == pair[1].file && pair[0].end == pair[1].start)
}

fn of_scalar(release: &Release, entry: &Entry, (splice, range): Splice) -> Option<Suspect> {
    let (flat, value) = (entry.text.as_str(), entry.text.slice(range.clone()));
    let (before, after) = (lead(flat, range.start), flat.get(range.end..)?);
    let quote =
        ["\"", "'", ""].into_iter().find(|quote| before.ends_with(quote) && after.starts_with(quote))?;
    let before = before.strip_suffix(quote)?.strip_suffix(' ')?.trim();
    let (rule, place, label) =
        misreading(&value, quote).filter(|_| before.ends_with(':') || before == "-")?;
    let meant = with_scalar(
        release,
        entry,
        range.start - quote.len()..range.end + quote.len(),
        &Node::string(&value),
    )?;
    let mut changed = None;
    meant.walk(&mut |path, node| {
        let arrives = release.values.tree.at(path).and_then(Node::as_text);
        if node.as_text() == Some(&value) && arrives != Some(&value) {
            changed = Some(path.clone());
        }
    });
    let (path, mark) = (changed?, value.mark());
    let verb = if rule == &CUT_BY_COMMENT { "YAML cuts " } else { "YAML changes " };
    let help = match quote {
        "" => "wrap it in `jsonencode`, which quotes it",
        _ => "wrap it in `jsonencode`, in place of the quotes",
    };
    let diagnostic = Diagnostic::new(rule, text![verb, quote::path(&meant, &path), place])
        .at(first_line(release.sources, splice), label)
        .help(help);
    let finding = Finding::new(blame::with_trace(release.sources, diagnostic, &mark, Span::NONE), &mark);
    let finding = finding.perhaps(Remedy::Quote { splice }).giving(&KeyPath::root(), meant);
    Some(Suspect::new(finding, &path, Harm::Likely))
}

/// The values if a range of an entry were JSON, which is YAML on one line, provided that the entry then parses.
/// It is the JSON of a string, or of the structure that `yamlencode` was given.
pub(crate) fn with_quoted(release: &Release, entry: &Entry, range: Range<usize>) -> Option<Node> {
    let part = entry.text.slice(range.clone());
    let structure = is_encoded(&part).then(|| intent::decoded(&part)).flatten();
    with_scalar(release, entry, range, &structure.unwrap_or_else(|| Node::string(part)))
}

fn with_scalar(release: &Release, entry: &Entry, range: Range<usize>, node: &Node) -> Option<Node> {
    let (text, quoted) = (&entry.text, json::encode(node, Style::Raw));
    with_text(release, entry, text![text.slice(0..range.start), quoted, text.slice(range.end..text.len())])
}

pub(super) fn with_text(release: &Release, entry: &Entry, text: Text) -> Option<Node> {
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
