//! Edits to a release's arguments, and to the entries of `values`.

use tfvalues_hcl::{Expr, ExprKind};
use tfvalues_source::{Edit, Sources, Span};

use super::Proposal;
use super::document::{Document, encoded_in, reindented};
use crate::lines::width_in;
use crate::release::Release;

fn entry<'a>(release: &'a Release, index: usize) -> Option<(Document, &'a Expr)> {
    let ExprKind::Tuple(items) = &release.block.body.attribute("values")?.value.kind else { return None };
    let item = items.get(index)?;
    Some((Document::at(release.sources, item.span)?, item))
}

pub(super) fn wrapped(release: &Release, index: usize, function: &str) -> Option<Proposal> {
    let (document, item) = entry(release, index)?;
    Some(Proposal::new(
        format!("wrap it in `{function}`"),
        document.wrapping(item.span, &format!("{function}("), ")"),
    ))
}

pub(super) fn unwrapped(release: &Release, index: usize) -> Option<Proposal> {
    let (document, item) = entry(release, index)?;
    Some(Proposal::new(
        "leave out the outer encoding",
        [Edit::replace(item.span, document.text(encoded_in(item)?.span))],
    ))
}

pub(super) fn listed(release: &Release, argument: &str) -> Option<Proposal> {
    let span = release.block.body.attribute(argument)?.value.span;
    let needs_encoding = argument == "values" && release.arguments.get(argument)?.as_map().is_some();
    let (before, after) = if needs_encoding { ("[yamlencode(", ")]") } else { ("[", "]") };
    Some(Proposal::new("make it a list", Document::at(release.sources, span)?.wrapping(span, before, after)))
}

pub(super) fn indented(sources: &Sources, splice: Span, width: usize) -> Option<Proposal> {
    let document = Document::at(sources, splice)?;
    Some(match width_in(document.text(splice)) {
        Some(number) => Proposal::new(
            format!("indent by {width}"),
            [Edit::replace(splice.part(number), width.to_string())],
        ),
        None => Proposal::new(
            "indent its other lines too",
            document.wrapping(splice, &format!("indent({width}, "), ")"),
        ),
    })
}

pub(super) fn quoted(sources: &Sources, splice: Span) -> Option<Proposal> {
    let document = Document::at(sources, splice)?;
    let mut edits = match document.text(splice).starts_with("yamlencode(") {
        true => vec![Edit::replace(splice.part(0.."yaml".len()), "json")],
        false => document.wrapping(splice, "jsonencode(", ")"),
    };
    let (before, after) = document.around(splice);
    let is_in =
        |quote: &&str| before.ends_with(&format!("{quote}${{")) && after.starts_with(&format!("}}{quote}"));
    // The encoding brings its own quotes.
    if ["\"", "'"].iter().any(is_in) {
        let (opener, closer) = (splice.start as usize - "\"${".len(), splice.end as usize + "}".len());
        edits.extend([opener, closer].map(|at| Edit::delete(document.span(at..at + 1))));
    }
    Some(Proposal::new("use `jsonencode`", edits))
}

pub(super) fn chomped(sources: &Sources, call: Span) -> Option<Proposal> {
    Some(Proposal::new("wrap it in `chomp`", Document::at(sources, call)?.wrapping(call, "chomp(", ")")))
}

pub(super) fn with_revision(release: &Release) -> Option<Proposal> {
    let span = release.block.body.attribute("set_wo")?.span();
    let document = Document::at(release.sources, span)?;
    let line = format!("{}set_wo_revision = 1\n", " ".repeat(document.indent(span)));
    Some(Proposal::new("add `set_wo_revision`", [Edit::insert_after(document.lines(span), line)]))
}

/// Takes out what stands at `removed`, and adds a last entry to `values`, whose later lines start at the margin.
pub(super) fn traded_for_entry(
    release: &Release,
    document: &Document,
    removed: Span,
    entry: &str,
) -> Option<Vec<Edit>> {
    let body = &release.block.body;
    let Some(values) = body.attribute("values") else {
        let mut arguments = body
            .attributes
            .iter()
            .map(|attribute| attribute.span())
            .chain(body.blocks.iter().map(|block| block.span()));
        let argument = arguments.find(|span| span.contains(removed))?;
        let indent = document.indent(argument);
        let added = format!("values = [{}]", reindented(entry, 0, indent));
        return Some(match argument == removed {
            true => vec![Edit::replace(removed, added)],
            false => vec![
                document.deletion(removed),
                Edit::insert_after(document.lines(argument), format!("\n{}{added}\n", " ".repeat(indent))),
            ],
        });
    };
    let mut edits = match values.value.kind {
        ExprKind::Tuple(_) => document.appending(&values.value, entry)?,
        _ => document.wrapping(
            values.value.span,
            "concat(",
            &format!(", [{}])", reindented(entry, 0, document.indent(values.span()))),
        ),
    };
    edits.push(document.deletion(removed));
    Some(edits)
}
