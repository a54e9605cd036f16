//! Rewrites provider 2's blocks as provider 3's attributes.

use tfvalues_hcl::{Block, Body, Expr, ExprKind};
use tfvalues_source::{Edit, Span, apply_edits};

use super::Proposal;
use super::document::{Document, reindented};
use crate::release::{RESHAPED, Release};

const TITLE: &str = "write it for provider 3";

fn kind_of(block: &Block) -> &str {
    block.label(0).filter(|_| block.kind.as_str() == "dynamic").unwrap_or(block.kind.as_str())
}

pub(super) fn of_release(release: &Release) -> Option<Proposal> {
    let document = Document::at(release.sources, release.header())?;
    let mut edits = Vec::new();
    for name in RESHAPED {
        let shape = if name == "postrender" { Shape::Object } else { Shape::List };
        edits.extend(rewritten(&document, &release.block.body, name, name, shape)?);
    }
    Some(Proposal::new(TITLE, edits))
}

pub(super) fn of_provider(release: &Release) -> Option<Proposal> {
    let provider = release.provider_block.as_ref()?;
    let document = Document::at(release.sources, provider.header())?;
    let mut edits = rewritten(&document, &provider.body, "registry", "registries", Shape::List)?;
    let objects = provider.body.blocks.iter().filter(|block| kind_of(block) != "registry");
    for block in objects.flat_map(|block| std::iter::once(block).chain(&block.body.blocks)) {
        (block.kind.as_str() != "dynamic").then_some(())?;
        edits.push(Edit::insert_after(block.kind.span, " ="));
    }
    Some(Proposal::new(TITLE, edits))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    List,
    Object,
}

/// Replaces the first block of this kind by one attribute that holds them all, and deletes the others.
fn rewritten(document: &Document, body: &Body, kind: &str, name: &str, shape: Shape) -> Option<Vec<Edit>> {
    let blocks: Vec<&Block> =
        body.blocks.iter().map(|block| &**block).filter(|block| kind_of(block) == kind).collect();
    let Some((first, others)) = blocks.split_first() else { return Some(Vec::new()) };
    let mut lists = Vec::new();
    for run in blocks.chunk_by(|a, b| a.kind.as_str() == kind && b.kind.as_str() == kind) {
        let comments = |block: &Block| {
            if block.span() == first.span() { String::new() } else { comments_above(document, block).0 }
        };
        lists.push(match run {
            [block] if block.kind.as_str() == "dynamic" => comments(block) + &generated(document, block)?,
            [block] if others.is_empty() => format!("[{}]", object(document, block, &[])?),
            _ => listed(
                "[",
                run.iter()
                    .map(|block| Some(comments(block) + &object(document, block, &[])?))
                    .collect::<Option<_>>()?,
                "]",
            ),
        });
    }
    let list = if lists.len() == 1 { lists.concat() } else { listed("concat(", lists, ")") };
    let value = match shape {
        Shape::List => list,
        Shape::Object if first.kind.as_str() == kind && others.is_empty() => object(document, first, &[])?,
        Shape::Object => format!("one({list})"),
    };
    let attribute = format!("{name} = {}", reindented(&value, 0, document.indent(first.span())));
    // Neighbours go in one edit, so that the blank lines between them do too.
    let mut removed: Vec<Span> = vec![first.span()];
    for span in others.iter().map(|block| comments_above(document, block).1) {
        match removed.last_mut() {
            Some(last)
                if document.text(Span { start: last.end, end: span.start, ..span }).trim().is_empty() =>
            {
                *last = last.to(span)
            }
            _ => removed.push(span),
        }
    }
    let deletions = removed[1..].iter().map(|span| document.deletion(*span));
    Some(deletions.chain([Edit::replace(removed[0], attribute)]).collect())
}

fn listed(open: &str, items: Vec<String>, close: &str) -> String {
    let lines: String = items.iter().map(|item| format!("  {},\n", reindented(item, 0, 2))).collect();
    format!("{open}\n{lines}{close}")
}

/// The comment lines right above a block, at the margin, and the span of both together.
fn comments_above(document: &Document, block: &Block) -> (String, Span) {
    let start = document.lines(block.span()).start as usize;
    let above = document.file.text[..start].split_inclusive('\n').rev();
    let mut lines: Vec<&str> = above.take_while(|line| line.trim_start().starts_with(['#', '/'])).collect();
    lines.reverse();
    let length: usize = lines.iter().map(|line| line.len()).sum();
    (
        lines.iter().map(|line| line.trim_start()).collect(),
        document.span(start - length..block.span().end as usize),
    )
}

/// A block's braces and what is in them, with some edits made.
fn object(document: &Document, block: &Block, edits: &[Edit]) -> Option<String> {
    Some(reindented(&edited(document, block.body.span, edits)?, document.indent(block.span()), 0))
}

fn edited(document: &Document, span: Span, edits: &[Edit]) -> Option<String> {
    let inside = |edit: &Edit| Edit {
        span: Span { start: edit.span.start - span.start, end: edit.span.end - span.start, ..span },
        ..edit.clone()
    };
    apply_edits(
        document.text(span),
        &edits.iter().filter(|edit| span.contains(edit.span)).map(inside).collect::<Vec<_>>(),
    )
}

/// The `for` expression that gives what a `dynamic` block does.
fn generated(document: &Document, block: &Block) -> Option<String> {
    let (collection, content) =
        (&block.body.attribute("for_each")?.value, block.body.blocks_of("content").next()?);
    let named = block.body.attribute("iterator").and_then(|iterator| iterator.value.as_variable());
    let iterator = named.unwrap_or(kind_of(block));
    let (mut edits, mut uses_key) = (Vec::new(), false);
    for attribute in &content.body.attributes {
        attribute.value.walk(&mut |expr| match member_of(expr, iterator) {
            Some("key") => {
                uses_key = true;
                edits.push(Edit::replace(expr.span, format!("{iterator}_key")));
            }
            Some("value") => edits.push(Edit::replace(expr.span, iterator)),
            _ => {}
        });
    }
    let names = if uses_key { format!("{iterator}_key, {iterator}") } else { iterator.to_owned() };
    let source = document.lifted(collection);
    let source =
        if matches!(collection.kind, ExprKind::Conditional(_)) { format!("({source})") } else { source };
    Some(format!("[for {names} in {source} : {}]", object(document, content, &edits)?))
}

/// `value` for `set.value` and `set["value"]`.
fn member_of<'a>(expr: &'a Expr, iterator: &str) -> Option<&'a str> {
    let reference =
        expr.as_reference().filter(|reference| reference.root == iterator && reference.steps.len() == 1)?;
    reference.name(0)
}
