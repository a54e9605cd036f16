//! Edits that give a value another spelling or type.

use tfvalues_data::Node;
use tfvalues_hcl::{Expr, ExprKind, quote, quote_key};
use tfvalues_source::{Change, Edit, KeyPath, Sources, Span, Text};

use super::conversions::conversions;
use super::document::{Document, reindented};
use super::{Proposal, yaml};
use crate::release::Release;
use crate::tree;

/// The ways to make a text that was written somewhere read `meant`.
pub(super) fn respelt(sources: &Sources, written: &Text, meant: &str) -> Vec<Proposal> {
    let title = format!("write `{}`", Text::from(meant).with_secret(written.has_secret()));
    let edits = [whole_literal(sources, written, meant), differing_part(sources, written, meant)];
    edits
        .into_iter()
        .flatten()
        .filter(|_| written.as_str() != meant)
        .map(|edit| Proposal::new(&title, [edit]))
        .collect()
}

/// Replaces the HCL string or key that is the whole text.
fn whole_literal(sources: &Sources, written: &Text, meant: &str) -> Option<Edit> {
    let span = written.pieces().next()?.span();
    let document = Document::at(sources, span)?;
    let literal = document.expressions_around(span).pop().filter(|expr| expr.as_text() == Some(written))?;
    let is_quoted = document.text(literal.span).starts_with('"');
    Some(Edit::replace(literal.span, if is_quoted { quote(meant) } else { quote_key(meant) }))
}

/// Replaces only what differs, such as the `B` of `"${size}MiB"`, if that much is literal.
fn differing_part(sources: &Sources, written: &Text, meant: &str) -> Option<Edit> {
    let old = written.known()?;
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let start = shared(&mut old.chars().zip(meant.chars()));
    let tail = shared(&mut old[start..].chars().rev().zip(meant[start..].chars().rev()));
    let part = written.slice(start..old.len() - tail);
    let span = part.pieces().next()?.span();
    let is_literal = Document::at(sources, span)?.text(span) == part.as_str();
    is_literal.then(|| Edit::replace(span, &meant[start..meant.len() - tail]))
}

/// The ways to make the value at `path`, which comes from `values`, be `meant`.
pub(super) fn giving(release: &Release, path: &KeyPath, meant: &Node) -> Vec<Proposal> {
    let (sources, values) = (release.sources, &release.values.tree);
    let Some(node) = values.at(path) else { return Vec::new() };
    let mut proposals = node
        .as_text()
        .zip(meant.as_str())
        .map(|(written, meant)| respelt(sources, written, meant))
        .unwrap_or_default();
    let title = format!("make it {}", meant.describe());
    let key = values.key_at(path).map(|key| key.mark().span());
    let mut edits = Vec::from_iter(kept_apart(sources, node));
    edits.extend(
        key.and_then(|key| converted(sources, key, meant, |document| Some(&document.item_at(key)?.1.value)))
            .into_iter()
            .flatten(),
    );
    edits.extend(yaml::retyped(sources, node, meant));
    let span = node.mark.span();
    edits.extend(
        converted(sources, span, meant, |document| document.expressions_around(span).pop())
            .into_iter()
            .flatten(),
    );
    proposals.extend(edits.into_iter().map(|edits| Proposal::new(&title, edits)));
    proposals
}

/// The conversions of the expression that `pick` finds in the file of `place`.
fn converted(
    sources: &Sources,
    place: Span,
    meant: &Node,
    pick: impl Fn(&Document) -> Option<&Expr>,
) -> Option<Vec<Vec<Edit>>> {
    let document = Document::at(sources, place)?;
    let expr = pick(&document)
        .filter(|expr| !document.text(expr.span).starts_with("<<") || tree::is_structure(meant))?;
    let in_place =
        |text: String| vec![Edit::replace(expr.span, reindented(&text, 0, document.indent(expr.span)))];
    Some(conversions(&document, expr, meant).into_iter().map(in_place).collect())
}

/// Keeps a conditional from unifying its two results, by choosing between their JSON.
fn kept_apart(sources: &Sources, node: &Node) -> Option<Vec<Edit>> {
    let (_, span) =
        node.mark.origin.changes().find(|(change, _)| matches!(change, Change::Unified { .. }))?;
    let document = Document::at(sources, span)?;
    let ExprKind::Conditional(choice) = &document.expression_at(span)?.kind else { return None };
    Some(vec![
        Edit::insert_before(span, "jsondecode("),
        Edit::insert_before(choice.then.span, "jsonencode("),
        Edit::insert_after(choice.then.span, ")"),
        Edit::insert_before(choice.otherwise.span, "jsonencode("),
        Edit::insert_after(span, "))"),
    ])
}
