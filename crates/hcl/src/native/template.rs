//! Quoted strings, heredocs and template files: first cut into fragments, then nested.

use std::iter::Peekable;
use std::vec::IntoIter;

use tfvalues_source::{Diagnostic, Span, Text, TextBuilder};

use super::token::{self, Kind, Token};
use super::{Parser, whitespace};
use crate::rules::{Result, syntax_error};
use crate::{Expr, ExprKind, ForDirective, IfDirective, Interpolation, Loop, TemplatePart};

pub(super) enum Fragment {
    /// At most one line.
    Literal(Text),
    Tag(Tag),
}

/// A `${ }` or `%{ }`.
pub(super) struct Tag {
    content: Content,
    span: Span,
    pub strips_before: bool,
    pub strips_after: bool,
}

enum Content {
    Value(Expr),
    If(Expr),
    For(Box<Loop>),
    /// `else`, `endif` or `endfor`.
    End(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Quoted,
    Heredoc,
    Bare,
}

type Fragments = Peekable<IntoIter<Fragment>>;

/// The `else`, `endif` or `endfor` that ends a run of parts.
type End = Option<(&'static str, Span)>;

impl Parser<'_> {
    pub(super) fn quoted_template(&mut self) -> Result<Expr> {
        let open = self.take();
        let fragments =
            self.fragments(Form::Quoted, |parser| match parser.input.from(parser.at).as_bytes() {
                [b'"', ..] => Ok(true),
                [] | [b'\n' | b'\r', ..] => {
                    let span = parser.input.span(parser.since(open.start));
                    let fault = syntax_error("this string is not closed on its line", span, "");
                    Err(fault.help("add the closing `\"`; for several lines, use `\\n` or a heredoc").into())
                }
                _ => Ok(false),
            })?;
        self.move_to(self.at + 1);
        self.assemble(fragments, open.start)
    }

    pub(super) fn heredoc(&mut self) -> Result<Expr> {
        let open = self.take();
        let (source, word) = (self.input.as_str(), token::heredoc_word(self.spelling(open)));
        self.move_to(token::scan(source, open.end).end);
        let mut fragments = self.fragments(Form::Heredoc, |parser| {
            let (before, rest) = source.split_at_checked(parser.at).unwrap_or_default();
            if rest.is_empty() {
                return Err(parser.unclosed_heredoc(open, word).into());
            }
            Ok(before.ends_with('\n') && rest.split_once('\n').is_some_and(|(line, _)| line.trim() == word))
        })?;
        let closing_line = self.input.from(self.at).lines().next().unwrap_or_default();
        let line_end = self.at + closing_line.len();
        self.move_to(self.at + closing_line.trim_end().len());
        self.at = line_end;
        if self.spelling(open).starts_with("<<-") {
            whitespace::remove_indentation(&mut fragments);
        }
        self.assemble(fragments, open.start)
    }

    fn unclosed_heredoc(&self, open: Token, word: &str) -> Diagnostic {
        let last_line = self.input.as_str().rsplit('\n').next().unwrap_or_default();
        let help = if last_line.trim() == word {
            format!("add a line break after the closing `{word}`")
        } else {
            format!("end it with `{word}` on a line of its own, with nothing after it")
        };
        syntax_error("this heredoc is never closed", self.span(open), "opened here").help(help)
    }

    pub(super) fn bare_template(&mut self) -> Result<Expr> {
        let fragments = self.fragments(Form::Bare, |parser| Ok(parser.input.from(parser.at).is_empty()))?;
        self.assemble(fragments, 0)
    }

    fn fragments(&mut self, form: Form, is_over: impl Fn(&Self) -> Result<bool>) -> Result<Vec<Fragment>> {
        let (mut fragments, quoted) = (Vec::new(), form == Form::Quoted);
        while !is_over(self)? {
            fragments.push(match self.input.from(self.at).as_bytes() {
                [b'$' | b'%', b'{', ..] => Fragment::Tag(self.enclosed(false, Parser::tag)?),
                [b'\r', after @ ..] if !after.starts_with(b"\n") => match form {
                    // HCL's scanner gives up at a lone CR, and takes the rest of a file as literal text.
                    Form::Bare => Fragment::Literal(self.literal(self.input.text.len(), false)?),
                    _ => return Err(self.unexpected("text").into()),
                },
                _ => Fragment::Literal(self.literal(self.literal_end(quoted), quoted)?),
            });
        }
        whitespace::apply_strip_markers(&mut fragments);
        Ok(fragments)
    }

    fn tag(&mut self) -> Result<Tag> {
        let open = Token { kind: Kind::OpenBrace, start: self.at, end: self.at + 2 };
        let strips_before = self.input.from(open.end).starts_with('~');
        self.move_to(open.end + usize::from(strips_before));
        let opener = self.spelling(open);
        let content = if opener == "${" { self.expression().map(Content::Value) } else { self.directive() };
        let tag = content.and_then(|content| {
            let strips_after = self.take_if(Kind::StripClose).is_some();
            if !strips_after && self.take_if(Kind::CloseBrace).is_none() {
                return Err(self.unclosed_tag(open).into());
            }
            Ok(Tag { content, span: self.input.span(self.since(open.start)), strips_before, strips_after })
        });
        tag.map_err(|mut fault| {
            let escape = || format!("for a literal `{opener}`, write `{}{opener}`", &opener[..1]).into();
            fault.help.get_or_insert_with(escape);
            fault
        })
    }

    fn unclosed_tag(&mut self, open: Token) -> Diagnostic {
        match self.peek().kind {
            Kind::Quote => self.never_closed(open),
            _ => self.unclosed(open, "`}`"),
        }
    }

    fn directive(&mut self) -> Result<Content> {
        if self.take_keyword("if") {
            return self.expression().map(Content::If);
        }
        if self.take_keyword("for") {
            return Ok(Content::For(Box::new(self.loop_head()?)));
        }
        let end = ["else", "endif", "endfor"].into_iter().find(|word| self.take_keyword(word));
        end.map(Content::End)
            .ok_or_else(|| self.unexpected("`if`, `for`, `else`, `endif` or `endfor`").into())
    }

    fn assemble(&mut self, fragments: Vec<Fragment>, start: usize) -> Result<Expr> {
        // The tags' expressions are already read, so the directives' levels come on top of theirs.
        let outside = std::mem::replace(&mut self.depth, self.deepest);
        let parts = self.parts(&mut fragments.into_iter().peekable());
        self.depth = outside;
        let (mut parts, end) = parts?;
        if let Some((word, span)) = end {
            return Err(syntax_error(format!("this `{word}` belongs to no directive"), span, "").into());
        }
        let kind = match parts.pop() {
            None => ExprKind::String(self.input.text.slice(start..self.taken).derive(|_| String::new())),
            Some(TemplatePart::Literal(text)) if parts.is_empty() => ExprKind::String(text),
            Some(TemplatePart::Interpolation(only)) if parts.is_empty() => {
                ExprKind::Wrapped(only.value.into())
            }
            Some(last) => {
                parts.push(last);
                ExprKind::Template(parts)
            }
        };
        Ok(self.node(kind, start))
    }

    fn parts(&mut self, fragments: &mut Fragments) -> Result<(Vec<TemplatePart>, End)> {
        let mut parts = Vec::new();
        while let Some(fragment) = fragments.next() {
            let Tag { content, span, .. } = match fragment {
                Fragment::Tag(tag) => tag,
                Fragment::Literal(line) => {
                    parts.push(TemplatePart::Literal(join_lines(line, fragments)));
                    continue;
                }
            };
            parts.push(match content {
                Content::End(word) => return Ok((parts, Some((word, span)))),
                Content::Value(value) => TemplatePart::Interpolation(Box::new(Interpolation { value, span })),
                Content::If(condition) => self.if_directive(condition, span, fragments)?,
                Content::For(head) => {
                    let (body, end) = self.nested(|parser| parser.parts(fragments))?;
                    let span = closed_by("endfor", span, end)?;
                    TemplatePart::For(Box::new(ForDirective { head: *head, body, span }))
                }
            });
        }
        Ok((parts, None))
    }

    fn if_directive(&mut self, condition: Expr, open: Span, rest: &mut Fragments) -> Result<TemplatePart> {
        let (then, end) = self.nested(|parser| parser.parts(rest))?;
        let (otherwise, end) = match end {
            Some(("else", _)) => self.nested(|parser| parser.parts(rest))?,
            _ => (Vec::new(), end),
        };
        let span = closed_by("endif", open, end)?;
        Ok(TemplatePart::If(Box::new(IfDirective { condition, then, otherwise, span })))
    }
}

/// Joins a literal with those that follow it directly.
fn join_lines(first: Text, rest: &mut Fragments) -> Text {
    if !matches!(rest.peek(), Some(Fragment::Literal(_))) {
        return first;
    }
    let mut joined = TextBuilder::new();
    joined.push(&first);
    while let Some(Fragment::Literal(line)) = rest.next_if(|next| matches!(next, Fragment::Literal(_))) {
        joined.push(&line);
    }
    joined.finish()
}

/// The span of the whole directive, if `end` is the tag that it needs.
fn closed_by(wanted: &str, open: Span, end: End) -> Result<Span> {
    let fault = || syntax_error(format!("this directive has no `%{{ {wanted} }}`"), open, "opened here");
    match end {
        Some((word, span)) if word == wanted => Ok(open.to(span)),
        Some((word, span)) => Err(fault().related(span, format!("`{word}` comes first")).into()),
        None => Err(fault().into()),
    }
}
