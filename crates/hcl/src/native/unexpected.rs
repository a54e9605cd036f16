//! Words for a token that does not belong, naming the cause where the token gives it away.

use tfvalues_source::Diagnostic;

use super::Parser;
use super::token::{Kind, Token};
use crate::rules::syntax_error;

impl Parser<'_> {
    pub(super) fn unexpected(&mut self, wanted: &str) -> Diagnostic {
        let token = self.peek();
        if let Some((cause, help)) = self.known_cause(token) {
            return syntax_error(cause, self.span(token), "").help(help);
        }
        let found = match token.kind {
            Kind::End => "the end of the text".to_owned(),
            Kind::Newline => "the end of the line".to_owned(),
            Kind::Name => "a name".to_owned(),
            Kind::Number => "a number".to_owned(),
            Kind::Quote | Kind::Heredoc => "a string".to_owned(),
            _ => format!("`{}`", self.spelling(token)),
        };
        let end = if token.kind == Kind::Newline { token.start } else { token.end };
        let span = self.input.span(token.start..end);
        syntax_error(format!("expected {wanted}, but found {found}"), span, format!("expected {wanted}"))
    }

    /// The fault when something other than `open`'s closer comes.
    pub(super) fn unclosed(&mut self, open: Token, wanted: &str) -> Diagnostic {
        let token = self.peek();
        let left_behind = super::recovery::has_left(self.input.as_str(), open.start, token.start);
        if token.kind == Kind::End || left_behind && self.known_cause(token).is_none() {
            return self.never_closed(open);
        }
        let opener = format!("inside this `{}`", self.spelling(open));
        self.unexpected(wanted).related(self.span(open), opener)
    }

    /// Blames the bracket inside `open` that took its closer, if indentation shows one.
    pub(super) fn never_closed(&self, open: Token) -> Diagnostic {
        let open = self.misaligned.filter(|inner| inner.start > open.start).unwrap_or(open);
        let closer = match open.kind.closer() {
            Kind::CloseBracket => ']',
            Kind::CloseParen => ')',
            _ => '}',
        };
        syntax_error(
            format!("this `{}` is never closed", self.spelling(open)),
            self.span(open),
            "opened here",
        )
        .help(format!("add the missing `{closer}`"))
    }

    fn known_cause(&self, token: Token) -> Option<(String, &'static str)> {
        let rest = self.input.from(token.start);
        let (cause, help) = match token.kind {
            Kind::UnclosedComment => ("this comment is never closed", "end it with `*/`"),
            _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| rest.starts_with(marker)) => {
                ("a merge conflict is left in the file", "keep one side, and remove the markers")
            }
            _ if rest.starts_with("<<") && token.kind != Kind::Heredoc => (
                "a heredoc starts with `<<` and a bare word, at the very end of a line",
                "remove any quotes around the word, and all that follows it, spaces too",
            ),
            Kind::Stray => return rest.chars().next().map(|c| stray(c, rest)),
            _ => return None,
        };
        Some((cause.to_owned(), help))
    }
}

fn stray(c: char, rest: &str) -> (String, &'static str) {
    let (cause, help) = match c {
        '\'' => ("single quotes do not make a string in HCL", "use double quotes"),
        '`' => ("backticks do not make a string in HCL", "use double quotes, or a heredoc for several lines"),
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            ("a typographic quote is not a quote in HCL", "use `\"`")
        }
        '–' | '—' | '−' => ("a typographic dash is not a minus sign", "use `-`"),
        ';' => ("HCL has no `;`", "put each argument on its own line, and commas between items"),
        '&' | '|' => ("HCL has no single `&` or `|`", "use `&&` or `||`"),
        '\\' => ("a backslash means nothing outside a string", "remove one layer of escaping"),
        '$' if rest.starts_with("${") => {
            ("`${` means nothing outside a string", "write the expression alone")
        }
        '\r' => ("a carriage return stands without a line feed", "end lines with LF or CRLF"),
        '\0' => ("the text holds a NUL character, as UTF-16 does", "save the file as UTF-8"),
        '\u{feff}' => ("a byte order mark stands in the middle of the text", "remove it"),
        _ if c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}') => {
            let cause = format!("the invisible character U+{:04X} is not a space in HCL", c as u32);
            return (cause, "replace it with a plain space");
        }
        _ => ("this character means nothing outside a string", "remove it, or put the text in double quotes"),
    };
    (cause.to_owned(), help)
}
