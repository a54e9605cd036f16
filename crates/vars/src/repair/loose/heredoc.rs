//! Heredocs as a shell takes them: with a quoted word, with more after the last one, or with `${…}` as text.

use tfvalues_expr::evaluate_constant;
use tfvalues_hcl::quote;

use super::string::holds_reference;
use super::{CLOSERS, Place, Step, Translator};
use crate::repair::{Cause, Doubt, parse_scratch};

/// The text of a heredoc, cut into the three parts that it is put together from again.
struct Heredoc<'a> {
    opening: &'a str,
    body: &'a str,
    closing: &'a str,
}

impl<'a> Heredoc<'a> {
    fn starting(text: &'a str) -> Option<Heredoc<'a>> {
        let mut lines = text.split_inclusive('\n');
        let opening = lines.next()?;
        let word = opening.trim_start_matches(['<', '-']).trim().trim_matches(['"', '\'']);
        let mut end = opening.len();
        for line in lines {
            let closing =
                line.trim_end_matches(|c: char| c.is_whitespace() || c == ',' || CLOSERS.contains(&c));
            if closing.trim_start() == word {
                return Some(Heredoc { opening, body: text.get(opening.len()..end)?, closing });
            }
            end += line.len();
        }
        None
    }
}

fn value_of(hcl: &str) -> Option<String> {
    evaluate_constant(&parse_scratch(hcl)?).ok()?.as_str().map(String::from)
}

impl Translator<'_> {
    pub(super) fn heredoc(&mut self, place: Place<'_>) -> Step {
        let Heredoc { opening, body, closing } = Heredoc::starting(self.rest).ok_or(Doubt::Unreadable)?;
        self.take(opening.len() + body.len() + closing.len());
        let bare_opening = opening.replace(['"', '\'', ' ', '\t'], "");
        let ends_line = self.rest.is_empty() || self.rest.starts_with(['\r', '\n']);
        if bare_opening != opening || !ends_line {
            self.note(Cause::Heredoc);
        }
        let mut hcl = format!("{bare_opening}{body}{closing}");
        if value_of(&hcl).is_none() {
            if holds_reference(body) {
                return Err(Doubt::Reference);
            }
            self.note(Cause::TemplateMarker);
            let escaped =
                body.replace("$${", "${").replace("${", "$${").replace("%%{", "%{").replace("%{", "%%{");
            hcl = format!("{bare_opening}{escaped}{closing}");
        }
        // No comma or bracket may follow the closing word, so before one it becomes a quoted string.
        if !ends_line || matches!(place, Place::Item) {
            hcl = quote(&value_of(&hcl).ok_or(Doubt::Unreadable)?);
        } else if self.rest.is_empty() && matches!(place, Place::MemberOf(_)) {
            hcl.push('\n');
        }
        self.hcl.push_str(&hcl);
        Ok(())
    }
}
