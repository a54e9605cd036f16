//! An object's keys, and the sign after each.

use tfvalues_hcl::{is_identifier, quote};

use super::{Step, Translator, is_blank};
use crate::repair::{Cause, Doubt};

/// A key is looked for after every quote and space, so not far.
const MAX_KEY: usize = 128;

/// The key that `text` starts with, if a `=` or `:` follows it.
pub(super) fn leading_key(text: &str) -> Option<&str> {
    let text = &text[..text.floor_char_boundary(MAX_KEY)];
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_-./\"'".contains(c)).filter(|end| *end > 0)?;
    let after = text[end..].trim_start_matches([' ', '\t']);
    (after.starts_with(['=', ':']) && !after.starts_with("://") && !after.starts_with("=="))
        .then(|| &text[..end])
}

/// The length of the key without quotes that `text` starts with. In `aws:team = …` the colon is part of it.
fn key_length(text: &str) -> usize {
    let near = &text[..text.floor_char_boundary(MAX_KEY)];
    let is_word = |word: &&str| word.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c));
    let before_sign = || text.split(|c| "=:：{}[],\"\n".contains(c)).next().unwrap_or_default();
    let before_spaced_equals = near.split_once(" =").map(|(key, _)| key.trim_end()).filter(is_word);
    before_spaced_equals.unwrap_or_else(before_sign).trim_end_matches(is_blank).len()
}

impl Translator<'_> {
    /// Whether an object's first key, or its end, comes next.
    pub(super) fn is_at_key(&self) -> bool {
        let mut ahead = self.lookahead();
        ahead.gap();
        ahead.rest.starts_with('}') || ahead.key().and_then(|_| ahead.equals()).is_ok()
    }

    pub(super) fn key(&mut self) -> Result<String, Doubt> {
        if self.is_at_string() {
            let start = self.hcl.len();
            self.string()?;
            return Ok(self.hcl[start..].trim_matches('"').to_owned());
        }
        if self.take_any(&[":", "export "]).is_some() {
            self.note(Cause::Foreign);
        }
        let key = self.take(key_length(self.rest));
        let is_one_key =
            !key.is_empty() && (!self.has_quotes || self.starts_line() || !key.contains(is_blank));
        if !is_one_key || key.starts_with('$') {
            return Err(if key.starts_with('$') { Doubt::Placeholder } else { Doubt::Unreadable });
        }
        if is_identifier(key) && key != "for" {
            self.hcl.push_str(key);
        } else {
            self.note(Cause::Unquoted);
            self.hcl.push_str(&quote(key));
        }
        Ok(key.to_owned())
    }

    pub(super) fn equals(&mut self) -> Step {
        let start = self.rest;
        self.rest = self.rest.trim_start_matches(is_blank);
        let sign = self.take_any(&["=>", ":=", "==", "=", ":", "："]);
        let follows_bare_key =
            self.rest.starts_with('"') && !self.hcl.ends_with('"') && start.starts_with(' ');
        if sign.is_none() && !self.rest.starts_with(['{', '[']) && !follows_bare_key {
            return Err(Doubt::Unreadable);
        }
        let below = self.rest.trim_start_matches(is_blank);
        let is_empty =
            self.rest[..self.rest.len() - below.len()].contains('\n') && leading_key(below).is_some();
        self.rest = if is_empty { self.rest.trim_start_matches([' ', '\t']) } else { below };
        let written = &start[..start.len() - self.rest.len()];
        if matches!(written.trim_matches([' ', '\t']), "=" | ":") {
            self.hcl.push_str(written);
            return Ok(());
        }
        self.note(match sign {
            Some("=>" | ":=") => Cause::Foreign,
            _ if written.is_ascii() => Cause::Separators,
            _ => Cause::Typographic,
        });
        self.hcl.push_str(" = ");
        Ok(())
    }
}
