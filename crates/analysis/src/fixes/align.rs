//! Lines up `=` signs and trailing comments as `terraform fmt` does, since an edit can shift them.

use std::sync::Arc;

use tfvalues_hcl::{Body, ExprKind};
use tfvalues_source::{Edit, FileKind, SourceFile, Sources, Span, Text, apply_edits};

use crate::lines::{lead, next_line};

/// A token that is lined up with its like on the lines around it.
struct Cell {
    token: Span,
    /// Where the next cell's line must start for the two to be lined up.
    next_line: usize,
}

/// The text with its columns lined up. Nothing else of it changes.
pub(super) fn aligned(text: &str) -> Option<String> {
    let text = lined_up(text, |file| {
        let mut cells = Vec::new();
        assignments(file, &tfvalues_hcl::parse_body(&Text::of_file(file)).value, &mut cells);
        cells
    })?;
    lined_up(&text, |file| {
        let comments = tfvalues_hcl::parse_body(&Text::of_file(file)).comments.into_iter();
        let trailing = comments.filter(|span| {
            !file.slice(*span).starts_with("/*") && !lead(&file.text, span.start as usize).trim().is_empty()
        });
        trailing.map(|token| Cell { token, next_line: next_line(&file.text, token.end as usize) }).collect()
    })
}

fn lined_up(text: &str, find: impl Fn(&Arc<SourceFile>) -> Vec<Cell>) -> Option<String> {
    let mut cells = find(&Sources::new().add("", FileKind::Config, text));
    cells.sort_by_key(|cell| cell.token);
    let lead_of = |cell: &Cell| lead(text, cell.token.start as usize);
    let mut edits = Vec::new();
    for column in cells.chunk_by(|a, b| a.next_line == b.token.start as usize - lead_of(b).len()) {
        let width_of = |cell: &Cell| lead_of(cell).trim_end().chars().count();
        let widest = column.iter().map(width_of).max()?;
        edits.extend(column.iter().map(|cell| {
            let lead = lead_of(cell);
            let gap = Span {
                start: cell.token.start - (lead.len() - lead.trim_end().len()) as u32,
                end: cell.token.start,
                ..cell.token
            };
            Edit::replace(gap, " ".repeat(widest - width_of(cell) + 1))
        }));
    }
    apply_edits(text, &edits)
}

/// The `=` of each line that starts with a name and leaves no bracket open or closed.
fn assignments(file: &SourceFile, body: &Body, cells: &mut Vec<Cell>) {
    let mut add = |name: Span, equals: Span, value: Span| {
        let next_line = next_line(&file.text, value.end as usize);
        let rest =
            file.text.get(value.end as usize..next_line).unwrap_or_default().trim_start_matches([' ', ',']);
        let is_whole = file.slice(value).starts_with("<<") || !file.slice(value).contains('\n');
        if file.slice(equals) == "="
            && lead(&file.text, name.start as usize).trim().is_empty()
            && is_whole
            && !rest.starts_with(['}', ']', ')'])
        {
            cells.push(Cell { token: equals, next_line });
        }
    };
    for attribute in &body.attributes {
        add(attribute.name.span, attribute.equals, attribute.value.span);
        attribute.value.walk(&mut |expr| {
            if let ExprKind::Object(items) = &expr.kind {
                items.iter().for_each(|item| add(item.key.span, item.equals, item.value.span));
            }
        });
    }
    body.blocks.iter().for_each(|block| assignments(file, &block.body, cells));
}
