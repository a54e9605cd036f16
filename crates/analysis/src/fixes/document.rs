//! One of the user's files, as lines and, if it is HCL, as syntax.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use tfvalues_hcl::{Body, Expr, ExprKind, ObjectItem};
use tfvalues_source::{Edit, FileKind, SourceFile, Sources, Span, Text};

use crate::lines::{indent_of, lead, next_line};

pub(super) struct Document {
    pub file: Arc<SourceFile>,
    body: OnceCell<Body>,
}

pub(super) fn is_hcl(file: &SourceFile) -> bool {
    file.path.extension().is_some_and(|ending| ["tf", "tofu", "tfvars"].iter().any(|known| ending == *known))
}

/// The text with every line but its first moved from the indent `from` to the indent `to`.
pub(super) fn reindented(text: &str, from: usize, to: usize) -> String {
    let shifted = |line: &str| match line.trim().is_empty() {
        true => line.to_owned(),
        false => " ".repeat(to) + &line[indent_of(line).min(from)..],
    };
    let mut lines = text.split_inclusive('\n');
    lines.next().map(str::to_owned).into_iter().chain(lines.map(shifted)).collect()
}

/// The only argument of a call to `yamlencode` or `jsonencode`.
pub(super) fn encoded_in(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Call(call) = &expr.unwrapped().kind else { return None };
    call.arguments.first().filter(|_| matches!(call.name.as_str(), "yamlencode" | "jsonencode"))
}

impl Document {
    /// The file that a span lies in, if a fix may edit it.
    pub fn at(sources: &Sources, span: Span) -> Option<Document> {
        let file = sources.get(span.file).filter(|_| span.file.kind() == Some(FileKind::Config))?;
        Some(Document { file, body: OnceCell::new() })
    }

    pub fn text(&self, span: Span) -> &str {
        self.file.slice(span)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file.id, range)
    }

    pub fn line_end(&self) -> &'static str {
        if self.file.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// The whole lines that a span touches, with the last one's end.
    pub fn lines(&self, span: Span) -> Span {
        let text = &*self.file.text;
        let Range { start, end } = span.range();
        self.span(start.min(text.len()) - lead(text, start).len()..next_line(text, end))
    }

    /// The indent of the line on which a span starts.
    pub fn indent(&self, span: Span) -> usize {
        indent_of(self.text(self.lines(span)))
    }

    /// What stands on a span's lines before it and after it.
    pub fn around(&self, span: Span) -> (&str, &str) {
        let lines = self.lines(span);
        (self.text(Span { end: span.start, ..lines }), self.text(Span { start: span.end, ..lines }))
    }

    /// Whether nothing but a comma shares a span's lines.
    pub fn stands_alone(&self, span: Span) -> bool {
        let (before, after) = self.around(span);
        before.trim().is_empty() && matches!(after.trim(), "" | ",")
    }

    /// Deletes a block, attribute or item, with its comma, or its lines and a blank line that they leave over.
    pub fn deletion(&self, span: Span) -> Edit {
        let (text, (before, after)) = (&*self.file.text, self.around(span));
        if !self.stands_alone(span) {
            let range = match after.trim_start().strip_prefix(',') {
                Some(rest) => {
                    span.start as usize..span.end as usize + after.len() - rest.trim_start_matches(' ').len()
                }
                None => {
                    let kept = before.trim_end().strip_suffix(',').unwrap_or(before);
                    span.start as usize - (before.len() - kept.len())..span.end as usize
                }
            };
            return Edit::delete(self.span(range));
        }
        let Range { mut start, mut end } = self.lines(span).range();
        let previous = text[..start].split_inclusive('\n').next_back().unwrap_or_default();
        let next = text[end..].split_inclusive('\n').next().unwrap_or_default();
        if previous.trim().is_empty() && (next.trim().is_empty() || next.trim_start().starts_with(['}', ']']))
        {
            start -= previous.len();
        } else if previous.trim_end().ends_with(['{', '[']) && next.trim().is_empty() {
            end += next.len();
        }
        Edit::delete(self.span(start..end))
    }

    /// The expressions that cover a span, the innermost last.
    pub fn expressions_around(&self, span: Span) -> Vec<&Expr> {
        let parse = || tfvalues_hcl::parse_body(&Text::of_file(&self.file)).value;
        let mut body = self.body.get_or_init(|| if is_hcl(&self.file) { parse() } else { Body::default() });
        while let Some(block) = body.blocks.iter().find(|block| block.span().contains(span)) {
            body = &block.body;
        }
        let outermost =
            body.attributes.iter().map(|attribute| &*attribute.value).find(|expr| expr.span.contains(span));
        std::iter::successors(outermost, |expr| {
            expr.children().into_iter().find(|child| child.span.contains(span))
        })
        .collect()
    }

    pub fn expression_at(&self, span: Span) -> Option<&Expr> {
        self.expressions_around(span).into_iter().find(|expr| expr.span == span)
    }

    /// The object literal that has a key at `key`, and that item.
    pub fn item_at(&self, key: Span) -> Option<(&Expr, &ObjectItem)> {
        self.expressions_around(key).into_iter().rev().find_map(|expr| match &expr.kind {
            ExprKind::Object(items) => Some((expr, items.iter().find(|item| item.key.span.contains(key))?)),
            _ => None,
        })
    }

    /// Adds a member at the end of a literal object or list. The member's later lines start at the margin.
    pub fn appending(&self, container: &Expr, member: &str) -> Option<Vec<Edit>> {
        let is_list = matches!(container.kind, ExprKind::Tuple(_));
        let length = container.span.range().len();
        let closer = container.span.part(length.checked_sub(1)?..length);
        let Some(last) = container.children().last().map(|child| child.span) else {
            let member = reindented(member, 0, self.indent(container.span));
            return Some(vec![Edit::replace(
                container.span,
                if is_list { format!("[{member}]") } else { format!("{{ {member} }}") },
            )]);
        };
        if !self.around(closer).0.trim().is_empty() {
            return Some(vec![Edit::insert_after(
                last,
                format!(", {}", reindented(member, 0, self.indent(closer))),
            )]);
        }
        let indent = self.indent(closer) + 2;
        let has_comma = self.text(Span { start: last.end, ..closer }).trim_start().starts_with(',');
        let line = format!(
            "{}{}{}\n",
            " ".repeat(indent),
            reindented(member, 0, indent),
            if is_list || has_comma { "," } else { "" }
        );
        let mut edits = vec![Edit::insert_before(self.lines(closer), line)];
        // A heredoc's closing word must stand alone, so its comma goes on the next line.
        if is_list && !has_comma {
            let is_heredoc = self.text(last).starts_with("<<");
            edits.push(Edit::insert_after(
                last,
                if is_heredoc { format!("\n{},", " ".repeat(indent)) } else { ",".into() },
            ));
        }
        Some(edits)
    }

    /// An expression's text, with its later lines moved to the margin.
    pub fn lifted(&self, expr: &Expr) -> String {
        reindented(self.text(expr.span), self.indent(expr.span), 0)
    }

    /// Puts `before` and `after` around an expression.
    pub fn wrapping(&self, span: Span, before: &str, after: &str) -> Vec<Edit> {
        let is_heredoc = self.text(span).starts_with("<<");
        let after =
            if is_heredoc { format!("\n{}{after}", " ".repeat(self.indent(span))) } else { after.to_owned() };
        vec![Edit::insert_before(span, before), Edit::insert_after(span, after)]
    }
}

/// `a = { b = value }` for the keys `a` and `b`, on several lines if the value has several.
pub(super) fn nested(keys: &[&str], value: &str) -> Option<String> {
    let (last, outer) = keys.split_last()?;
    let item = |key: &str, value: &str| format!("{} = {value}", tfvalues_hcl::quote_key(key));
    Some(outer.iter().rev().fold(item(last, value), |inner, key| item(key, &braced(&inner))))
}

pub(super) fn braced(item: &str) -> String {
    if item.contains('\n') {
        format!("{{\n  {}\n}}", reindented(item, 0, 2))
    } else {
        format!("{{ {item} }}")
    }
}
