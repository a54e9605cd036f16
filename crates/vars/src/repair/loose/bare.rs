//! Scalars without quotes: numbers, any language's keywords, and strings that have lost theirs.

use tfvalues_expr::Type;
use tfvalues_hcl::quote;

use super::key::leading_key;
use super::{Place, Step, Translator, group_length, is_blank};
use crate::repair::shape::declares;
use crate::repair::{Cause, Doubt};

/// Longer text without quotes or separators is no value that we can guess at.
const MAX_RUN: usize = 1024;
/// What PowerShell and JavaScript print for a structure that they do not serialise.
const TYPE_NAMES: &[&str] = &["System.Object", "System.Collections.", "System.String[", "object Object"];

pub(super) fn is_null(word: &str) -> bool {
    matches!(word, "null" | "None" | "nil" | "<nil>" | "$null" | "NULL" | "Null" | "undefined")
}

pub(super) fn is_reference(text: &str) -> bool {
    ["var.", "local.", "module.", "data.", "path.", "terraform.", "each."]
        .iter()
        .any(|root| text.starts_with(root))
}

fn boolean(word: &str, ty: &Type) -> Option<bool> {
    match word.trim_start_matches('$').to_ascii_lowercase().as_str() {
        "true" => Some(true),
        "false" => Some(false),
        "yes" | "y" | "on" if *ty == Type::Bool => Some(true),
        "no" | "n" | "off" if *ty == Type::Bool => Some(false),
        _ => None,
    }
}

fn number(word: &str) -> Option<String> {
    let plain = word.trim_start_matches('+').replace(['–', '—', '−'], "-").replace('_', "");
    let radix =
        [("0x", 16), ("0o", 8)].iter().find_map(|(mark, radix)| Some((plain.strip_prefix(mark)?, *radix)));
    if let Some((digits, radix)) = radix {
        return u64::from_str_radix(digits, radix).ok().map(|number| number.to_string());
    }
    let (sign, digits) = plain.split_at(usize::from(plain.starts_with('-')));
    let is_number =
        digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') && plain.parse::<f64>().is_ok();
    let zero = if digits.starts_with('.') { "0" } else { "" };
    is_number.then(|| format!("{sign}{zero}{}", digits.trim_end_matches('.')))
}

fn is_literal(word: &str) -> bool {
    is_null(word) || boolean(word, &Type::Any).is_some() || number(word).is_some()
}

impl Translator<'_> {
    pub(super) fn bare(&mut self, ty: &Type, place: Place<'_>) -> Step {
        let run = self.rest[..self.run_length(place)?].trim_end_matches(is_blank);
        let word = self.take(self.own_length(run, ty, place)?);
        let may_be_keyword = self.has_quotes || *ty != Type::String;
        let (hcl, cause) = if word == "null" || is_null(word) && may_be_keyword {
            ("null".to_owned(), Cause::Foreign)
        } else if let Some(bool) = boolean(word, ty).filter(|_| may_be_keyword) {
            (bool.to_string(), Cause::Foreign)
        } else if let Some(number) = number(word).filter(|number| *ty == Type::Number || number == word) {
            (number, if word.is_ascii() { Cause::Foreign } else { Cause::Typographic })
        } else if let Some(word) = word.strip_suffix('"').filter(|_| std::mem::take(&mut self.lacks_quote)) {
            (lost_string(word, ty)?, Cause::LostQuote)
        } else {
            (lost_string(word, ty)?, Cause::Unquoted)
        };
        if hcl != word {
            self.note(cause);
        }
        self.hcl.push_str(&hcl);
        Ok(())
    }

    /// Up to the next separator, closing bracket or comment.
    fn run_length(&self, place: Place<'_>) -> Result<usize, Doubt> {
        let mut at = 0;
        while let Some(c) = self.rest[at..].chars().next() {
            let after = &self.rest[at + c.len_utf8()..];
            at += match c {
                _ if at > MAX_RUN => return Err(Doubt::Unreadable),
                '\n' | '\r' => break,
                ' ' if after.starts_with("# ") || after.starts_with("// ") => break,
                ';' if after.is_empty() || after.starts_with([' ', '\n', '\r', '}']) => break,
                _ if matches!(place, Place::Alone) => c.len_utf8(),
                ';' if leading_key(after).is_some() && self.causes.contains(&Cause::Foreign) => break,
                '\t' if matches!(place, Place::Item) => break,
                ',' | '，' | '}' | ']' | ')' => break,
                '{' | '[' | '(' => group_length(&self.rest[at..]).ok_or(Doubt::Unreadable)?,
                _ => c.len_utf8(),
            };
        }
        Ok(at)
    }

    /// How much of a run of words belongs to this value, and not to items that lost their comma.
    fn own_length(&self, run: &str, ty: &Type, place: Place<'_>) -> Result<usize, Doubt> {
        if matches!(place, Place::Item) && !self.has_commas && run.contains(';') {
            return Err(Doubt::TwoReadings);
        }
        let Some(first_end) = run.find(is_blank) else { return Ok(run.len()) };
        let stands_alone = is_literal(&run[..first_end]);
        if matches!(ty, Type::Number | Type::Bool) || stands_alone && self.has_quotes {
            return Ok(first_end);
        }
        let later_key = run.match_indices(is_blank).find_map(|(at, blank)| {
            leading_key(&self.rest[at + blank.len()..]).map(|key| (run[..at].trim_end().len(), key))
        });
        let has_own_line = self.starts_line() || self.rest[run.len()..].starts_with(['\r', '\n']);
        match (place, later_key) {
            (Place::Item, _) if self.is_go || run.split_whitespace().all(is_literal) => Ok(first_end),
            (Place::Item, _) if !self.has_commas && !has_own_line => Err(Doubt::TwoReadings),
            (Place::Item, _) | (_, None) => Ok(run.len()),
            (Place::Alone, Some(_)) => Err(Doubt::Unreadable),
            (Place::MemberOf(owner), Some((end, key))) => {
                if self.is_go || declares(owner, key) || stands_alone && end == first_end {
                    Ok(end)
                } else if matches!(owner, Type::Object(_)) {
                    Ok(run.len())
                } else {
                    Err(Doubt::TwoReadings)
                }
            }
        }
    }
}

fn is_placeholder(word: &str) -> bool {
    let is_between =
        |(open, close): &(&str, &str)| word.strip_prefix(open).is_some_and(|it| it.ends_with(close));
    ["$", "{{", "#{"].iter().any(|opener| word.starts_with(opener))
        || [("%", "%"), ("__", "__"), ("<", ">")].iter().any(is_between)
}

fn lost_string(word: &str, ty: &Type) -> Result<String, Doubt> {
    if is_placeholder(word) {
        return Err(Doubt::Placeholder);
    }
    if TYPE_NAMES.iter().any(|name| word.starts_with(name)) || matches!(word, "Array" | "Object") {
        return Err(Doubt::TypeName);
    }
    if is_reference(word) {
        return Err(Doubt::Reference);
    }
    let is_string = *ty == Type::String || ty.is_any() && !word.is_empty();
    let is_code = word.starts_with("<<") || word.contains("['") || word.contains("('") || word == "...";
    if !is_string || is_code || word.contains(['"', '“', '”', '\n']) {
        return Err(Doubt::Unreadable);
    }
    Ok(quote(word))
}
