//! Edits to block-style YAML, in a file of its own, a template or a heredoc.

use tfvalues_data::Node;
use tfvalues_data::json::{self, Style};
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_source::{Edit, Sources, Span, StepKind, Text};

use super::Proposal;
use super::document::{Document, reindented};
use super::keys::Move;
use crate::lines::indent_of;

/// The lines of the entry whose key is at `key`, if that key starts its line.
pub(super) fn entry(document: &Document, key: Span) -> Option<Span> {
    let (lead, _) = document.around(key);
    lead.trim_matches([' ', '"', '\'', '\u{feff}']).is_empty().then_some(())?;
    let (first, indent) = (document.lines(key), document.indent(key));
    let (mut end, mut offset) = (first.end as usize, first.end as usize);
    for line in document.file.text[offset..].split_inclusive('\n') {
        offset += line.len();
        // A list may stand at the indent of its key.
        let is_inside =
            indent_of(line) > indent || (indent_of(line) == indent && line.trim_start().starts_with("- "));
        match line.trim().is_empty() {
            true => {}
            false if is_inside => end = offset,
            false => break,
        }
    }
    Some(document.span(first.start as usize..end))
}

/// The lines below an entry's first, and their indent.
fn members(document: &Document, key: Span) -> Option<(Span, usize)> {
    let below = Span { start: document.lines(key).end, ..entry(document, key)? };
    let first = document.text(below).lines().find(|line| !line.trim().is_empty())?;
    Some((below, indent_of(first)))
}

fn as_lines(text: &str) -> String {
    if text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") }
}

/// Adds whole lines after others, which may end the file without a line end.
fn appending(document: &Document, lines: Span, added: &str) -> Edit {
    let separator = if document.text(lines).ends_with('\n') { "" } else { "\n" };
    Edit::insert_after(lines, format!("{separator}{}", as_lines(added)))
}

pub(super) fn with_member(document: &Document, key: Span, line: &str) -> Option<Edit> {
    let (lines, indent) = members(document, key)?;
    Some(appending(document, lines, &(" ".repeat(indent) + line)))
}

pub(super) fn united(sources: &Sources, earlier: &Text, later: &Text) -> Option<Proposal> {
    let (earlier, later) = (earlier.mark().span(), later.mark().span());
    let document = Document::at(sources, earlier).filter(|_| earlier.file == later.file)?;
    let ((kept, indent), (moved, old_indent)) = (members(&document, earlier)?, members(&document, later)?);
    let added = reindented(&format!("\n{}", document.text(moved)), old_indent, indent);
    let removed = entry(&document, later)?;
    let removed = removed.part(0..document.text(removed).trim_end().len());
    Some(Proposal::new(
        "put both under one key",
        [appending(&document, kept, &added[1..]), document.deletion(removed)],
    ))
}

pub(super) fn moved(document: &Document, step: &Move) -> Option<Vec<Edit>> {
    let (old, removed) = (entry(document, step.key)?, entry(document, step.emptied)?);
    let (host, indent) = match step.host {
        Some(host) => members(document, host)?,
        None => (entry(document, step.top)?, document.indent(step.top)),
    };
    let value = document.text(Span { start: step.key.end, ..old }).trim_start_matches(['"', '\'']);
    let key_line = |(depth, key): (usize, &&str)| " ".repeat(indent + 2 * depth) + &spelt_as_key(key);
    let keys = step.rest.iter().enumerate().map(key_line).collect::<Vec<_>>().join(":\n");
    let added =
        keys + &reindented(value, document.indent(step.key), indent + 2 * step.rest.len().checked_sub(1)?);
    Some(match host.contains(removed) && document.indent(step.emptied) == indent {
        true => vec![Edit::replace(removed, added)],
        false => vec![Edit::delete(removed), appending(document, host, &added)],
    })
}

fn spelt_as_key(key: &str) -> String {
    let read_back = yaml::decode(&key.into(), Dialect::Helm);
    match read_back.is_ok_and(|document| document.root.as_str() == Some(key)) {
        true => key.to_owned(),
        false => json::encode(&Node::string(key), Style::Raw).as_str().to_owned(),
    }
}

/// Puts quotes around a scalar that should be a string, or takes them off one that should not.
pub(super) fn retyped(sources: &Sources, node: &Node, meant: &Node) -> Vec<Vec<Edit>> {
    let steps = node.mark.origin.steps();
    let splice = steps.iter().rfind(|step| matches!(step.kind, StepKind::Spliced)).map(|step| step.span);
    let place = splice.unwrap_or(node.mark.span());
    let Some(document) = Document::at(sources, place) else { return Vec::new() };
    let Some(span) = scalar_around(&document, place) else { return Vec::new() };
    let written = document.text(span);
    let bare = written.trim_matches(['"', '\'']);
    let spellings = match meant.as_str() {
        // Inside an HCL string, only single quotes need no escape.
        Some(text) if splice.is_none() => vec![format!("\"{text}\""), format!("'{text}'")],
        Some(_) => vec![format!("\"{bare}\""), format!("'{bare}'")],
        None if meant.is_null() => vec!["null".to_owned()],
        None => vec![bare.to_owned(), format!("[{written}]")],
    };
    spellings
        .into_iter()
        .filter(|spelling| spelling != written)
        .map(|spelling| vec![Edit::replace(span, spelling)])
        .collect()
}

/// All that follows the `key:` or `-` on the line of `place`, less a comment.
fn scalar_around(document: &Document, place: Span) -> Option<Span> {
    let (before, after) = document.around(place);
    let marker = before.rfind(": ").or_else(|| before.rfind("- "))? + 2;
    let lead = before[marker..].trim_start();
    let tail = after.split(" #").next()?.split("\\n").next()?.trim_end();
    Some(document.span(place.start as usize - lead.len()..place.end as usize + tail.len()))
}
