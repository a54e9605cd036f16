//! Edits that move or remove a key of an entry of `values`.

use tfvalues_data::{Node, Value};
use tfvalues_hcl::ExprKind;
use tfvalues_source::{Edit, KeyPath, Mark, Segment, Span};

use super::document::{Document, nested, reindented};
use super::{Proposal, scalars, yaml};
use crate::release::Release;
use crate::tree;

/// A key's move, in terms of where keys are written.
pub(super) struct Move<'a> {
    pub key: Span,
    /// The key that goes with it, because it holds nothing else. It may be the key itself.
    pub emptied: Span,
    /// The deepest key on the way to the new place that is there already. `None` stands for the top level.
    pub host: Option<Span>,
    /// The top-level key above the old place.
    pub top: Span,
    /// The keys from the host down.
    pub rest: Vec<&'a str>,
}

fn key_span(values: &Node, path: &KeyPath) -> Option<Span> {
    values.key_at(path)?.pieces().map(|piece| piece.span()).reduce(Span::to)
}

pub(super) fn moved(release: &Release, from: &KeyPath, to: &KeyPath) -> Vec<Proposal> {
    let values = &release.values.tree;
    let renamed = values.key_at(from).zip(to.last_key()).filter(|_| from.parent() == to.parent());
    let mut proposals =
        renamed.map(|(key, name)| scalars::respelt(release.sources, key, name)).unwrap_or_default();
    let edits = planned(values, from, to).and_then(|step| {
        let document = Document::at(release.sources, step.key)?;
        in_hcl(&document, &step).or_else(|| yaml::moved(&document, &step))
    });
    proposals.extend(edits.map(|edits| Proposal::new(format!("move it to `{to}`"), edits)));
    proposals
}

fn planned<'a>(values: &Node, from: &KeyPath, to: &'a KeyPath) -> Option<Move<'a>> {
    let key = key_span(values, from)?;
    let prefix = |path: &KeyPath, length: usize| KeyPath(path.0[..length].to_vec());
    let is_here =
        |length: &usize| key_span(values, &prefix(to, *length)).is_some_and(|host| host.file == key.file);
    let depth = (1..to.0.len()).rev().find(is_here).unwrap_or(0);
    Some(Move {
        key,
        emptied: key_span(values, &tree::emptied_by(values, from, to))?,
        host: key_span(values, &prefix(to, depth)),
        top: key_span(values, &prefix(from, 1))?,
        rest: to.0[depth..].iter().map(Segment::as_key).collect::<Option<_>>()?,
    })
}

fn in_hcl(document: &Document, step: &Move) -> Option<Vec<Edit>> {
    let (_, item) = document.item_at(step.key)?;
    let (old_object, removed) = document.item_at(step.emptied)?;
    let new_object = match step.host {
        Some(host) => &document.item_at(host)?.1.value,
        None => document.item_at(step.top)?.0,
    };
    let member = nested(&step.rest, &document.lifted(&item.value))
        .filter(|_| matches!(new_object.kind, ExprKind::Object(_)))?;
    if new_object.span == old_object.span {
        return Some(vec![Edit::replace(
            removed.span(),
            reindented(&member, 0, document.indent(removed.span())),
        )]);
    }
    Some([document.appending(new_object, &member)?, vec![document.deletion(removed.span())]].concat())
}

/// Adds a key that is null, to delete a default.
pub(super) fn nulled(release: &Release, path: &KeyPath) -> Option<Proposal> {
    let (host, name) = (key_span(&release.values.tree, &path.parent()?)?, path.last_key()?);
    let document = Document::at(release.sources, host)?;
    let edits = match document.item_at(host) {
        Some((_, item)) => document.appending(
            Some(&item.value).filter(|map| matches!(map.kind, ExprKind::Object(_)))?,
            &nested(&[name], "null")?,
        )?,
        None => vec![yaml::with_member(&document, host, &format!("{name}: null"))?],
    };
    Some(Proposal::new(format!("delete the default `{name}`"), edits))
}

pub(super) fn removed(release: &Release, path: &KeyPath) -> Vec<Proposal> {
    let values = &release.values.tree;
    let deleted = || {
        let key = key_span(values, path)?;
        let document = Document::at(release.sources, key)?;
        let edit = document.item_at(key).map(|(_, item)| document.deletion(item.span()));
        Some(Proposal::new("remove it", [edit.or_else(|| Some(Edit::delete(yaml::entry(&document, key)?)))?]))
    };
    // A null that is computed may be a value another day, so its key must stay.
    match values.at(path) {
        Some(node) if node.is_null() && !is_blank(release, node) => Vec::from_iter(filtered(release, path)),
        _ => Vec::from_iter(deleted()),
    }
}

/// Whether a null is a YAML key with nothing at all after it, not even a template's part that gave nothing.
fn is_blank(release: &Release, null: &Node) -> bool {
    let span = null.mark.span();
    Document::at(release.sources, span).is_some_and(|document| {
        let line = document.lines(span);
        let below = document.file.text.get(line.end as usize..).unwrap_or_default().trim_start();
        document.text(line).trim_end().ends_with(':') && !below.starts_with(['%', '$'])
    })
}

/// Filters the nulls out of the map or list that holds `path`.
fn filtered(release: &Release, path: &KeyPath) -> Option<Proposal> {
    let (values, parent) = (&release.values.tree, path.parent()?);
    let key = key_span(values, &parent)?;
    let document = Document::at(release.sources, key)?;
    let holder = &document.item_at(key)?.1.value;
    if let Some(items) = values.at(&parent)?.as_list() {
        let edits = document.wrapping(holder.span, "[for item in ", " : item if item != null]");
        let kept = Value::List(items.iter().filter(|item| !item.is_null()).cloned().collect());
        let gives = Some(tree::with(values, &parent, Node::new(kept, Mark::NONE)));
        return Some(Proposal { gives, ..Proposal::new("leave out the nulls", edits) });
    }
    let edits = document.wrapping(holder.span, "{ for key, value in ", " : key => value if value != null }");
    let nulls = values.at(&parent)?.as_map()?.iter().filter(|(_, member)| member.is_null());
    let gives =
        nulls.fold(values.clone(), |values, (key, _)| tree::without(&values, &parent.key(key.as_str())));
    holder
        .as_reference()
        .map(|_| Proposal { gives: Some(gives), ..Proposal::new("leave out the nulls", edits) })
}
