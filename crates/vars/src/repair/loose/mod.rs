//! Translates what looks like a value, in any common notation, into HCL with the same layout.
//!
//! It reads JSON and HCL with faults, and what Python, Ruby, JavaScript, Go and PowerShell print.

mod bare;
mod string;

use tfvalues_expr::Type;
use tfvalues_hcl::is_identifier;

use super::shape::{is_mapping, is_sequence, item_type, member_type};
use super::{Cause, Doubt};

const MAX_NESTING: usize = 100;
const CLOSERS: [char; 3] = ['}', ']', ')'];

type Step = Result<(), Doubt>;

/// What a value stands in, which decides where one without quotes ends.
#[derive(Clone, Copy)]
enum Place<'a> {
    Alone,
    Item,
    MemberOf(&'a Type),
}

struct Translator<'a> {
    rest: &'a str,
    hcl: String,
    causes: Vec<Cause>,
    /// Some string has its quotes, so a word without any is probably no string.
    has_quotes: bool,
    has_commas: bool,
    /// Go prints spaces between items.
    is_go: bool,
    depth: usize,
}

pub(super) fn translate(text: &str, ty: &Type) -> Result<(String, Vec<Cause>), Doubt> {
    let mut translator = Translator {
        rest: text,
        hcl: String::new(),
        causes: Vec::new(),
        has_quotes: text.contains(['"', '“', '‘']) || text.matches('\'').count() > 1,
        has_commas: text.contains(','),
        is_go: text.contains("map["),
        depth: 0,
    };
    translator.whole(ty)?;
    Ok((translator.hcl, translator.causes))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// The length of the bracketed group that `text` starts with.
fn group_length(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' if depth == 1 => return Some(at + 1),
            '}' | ']' | ')' => depth = depth.checked_sub(1)?,
            _ if depth == 0 => return None,
            _ => {}
        }
    }
    None
}

/// What lies between two items.
#[derive(Default)]
struct Gap {
    /// Its spaces, line breaks and comments.
    layout: String,
    has_comma: bool,
}

impl<'a> Translator<'a> {
    fn note(&mut self, cause: Cause) {
        if !self.causes.contains(&cause) {
            self.causes.push(cause);
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn take_any(&mut self, tokens: &[&str]) -> Option<&'a str> {
        let token = tokens.iter().find(|token| self.rest.starts_with(**token))?;
        Some(self.take(token.len()))
    }

    fn whole(&mut self, ty: &Type) -> Step {
        let leading = self.gap();
        let opens = ["{", "[", "(", "@", "map[", "dict("].iter().any(|opener| self.rest.starts_with(opener));
        let is_bracketless = !opens && self.verbatim_length().is_none() && !bare::is_null(self.rest);
        let is_series =
            self.rest.starts_with('{') && is_sequence(ty) && group_length(self.rest) < Some(self.rest.len());
        if is_bracketless && is_mapping(ty) {
            self.note(Cause::Brackets);
            self.hcl = format!("{{{}", leading.layout);
            return self.members(ty, None);
        }
        if is_series || is_bracketless && is_sequence(ty) {
            self.note(Cause::Brackets);
            self.hcl.push('[');
            return self.items(ty, None);
        }
        self.value(ty, Place::Alone)?;
        let trailing = self.gap();
        if trailing.has_comma {
            self.note(Cause::Separators);
        }
        if !self.rest.is_empty() {
            self.note(Cause::Brackets);
        }
        self.hcl.push_str(trailing.layout.trim_end());
        if self.rest.chars().all(|c| CLOSERS.contains(&c) || is_blank(c)) {
            Ok(())
        } else {
            Err(Doubt::Unreadable)
        }
    }

    fn value(&mut self, ty: &Type, place: Place<'_>) -> Step {
        if ["{{ ", "{{.", "${", "$("].iter().any(|marker| self.rest.starts_with(marker)) {
            return self.bare(ty, place);
        }
        if let Some(length) = self.verbatim_length() {
            let verbatim = self.take(length);
            self.hcl.push_str(verbatim);
            return Ok(());
        }
        match self.take_any(&["{", "[", "(", "@{", "@(", "map[", "dict("]) {
            Some(opener) if self.depth < MAX_NESTING => self.collection(opener, ty),
            Some(_) => Err(Doubt::Unreadable),
            None if self.is_at_string() => self.string(),
            None => self.bare(ty, place),
        }
    }

    /// The length of the heredoc or call ahead, which is HCL already.
    fn verbatim_length(&self) -> Option<usize> {
        let length = match self.rest.strip_prefix("<<") {
            Some(heredoc) => {
                let word = heredoc.lines().next()?.trim_start_matches('-');
                let closing = self.rest.split_inclusive('\n').skip(1).find(|line| line.trim() == word)?;
                closing.as_ptr().addr() - self.rest.as_ptr().addr() + closing.trim_end().len()
            }
            None => {
                let name = self.rest.find(|c: char| !c.is_ascii_lowercase()).filter(|length| *length > 0)?;
                let arguments = Some(&self.rest[name..]).filter(|arguments| arguments.starts_with('('))?;
                name + group_length(arguments)?
            }
        };
        super::parse_scratch(&self.rest[..length]).map(|_| length)
    }

    fn collection(&mut self, opener: &str, ty: &Type) -> Step {
        let closer = match opener.chars().next_back() {
            Some('{') => '}',
            Some('[') => ']',
            _ => ')',
        };
        let is_object = match opener {
            "{" | "[" if is_mapping(ty) || is_sequence(ty) => {
                self.is_at_key() || opener == "{" && is_mapping(ty)
            }
            _ => matches!(opener, "{" | "@{" | "map[" | "dict("),
        };
        if opener != if is_object { "{" } else { "[" } {
            self.note(Cause::Foreign);
        }
        // `[a:b]` is a list of one string whose quotes are lost, unless the type wants keys.
        let is_object = is_object && !(opener == "[" && is_sequence(ty));
        self.hcl.push(if is_object { '{' } else { '[' });
        self.depth += 1;
        let step = match (is_object, is_sequence(ty)) {
            (true, true) => self.members(item_type(ty, 0), Some(closer)),
            (true, false) => self.members(ty, Some(closer)),
            (false, _) => self.items(ty, Some(closer)),
        };
        self.depth -= 1;
        step
    }

    fn items(&mut self, ty: &Type, closer: Option<char>) -> Step {
        let mut position = 0;
        while self.next_item(position == 0, closer, ']')? {
            self.value(item_type(ty, position), Place::Item)?;
            position += 1;
        }
        Ok(())
    }

    fn members(&mut self, ty: &Type, closer: Option<char>) -> Step {
        let mut is_first = true;
        while self.next_item(std::mem::take(&mut is_first), closer, '}')? {
            let key = self.key()?;
            self.equals()?;
            self.value(member_type(ty, &key), Place::MemberOf(ty))?;
        }
        Ok(())
    }

    /// Writes the separator before the next item, or else the closing bracket, and tells which.
    fn next_item(
        &mut self,
        is_first: bool,
        closer: Option<char>,
        written_closer: char,
    ) -> Result<bool, Doubt> {
        let gap = self.gap();
        let is_over = self.rest.is_empty() || self.rest.starts_with(CLOSERS);
        let needs_comma = !is_first && !is_over && (written_closer == ']' || !gap.layout.contains('\n'));
        if needs_comma && !gap.has_comma || is_first && gap.has_comma {
            self.note(if self.is_go { Cause::Foreign } else { Cause::Separators });
        }
        if needs_comma || gap.has_comma && !is_first {
            self.hcl.push(',');
        }
        self.hcl.push_str(&gap.layout);
        if !is_over {
            return Ok(true);
        }
        match (closer, self.rest.chars().next()) {
            (None, None) => {}
            (None, Some(_)) => return Err(Doubt::Unreadable),
            (Some(wanted), Some(found)) if wanted == found => _ = self.take(1),
            // After a comma, in a comment or with no item at all, more than a bracket is lost.
            _ if gap.has_comma || is_first || gap.layout.contains(CLOSERS) => return Err(Doubt::Unreadable),
            _ => self.note(Cause::Brackets),
        }
        if gap.layout.contains(['#', '/']) && !gap.layout.trim_end_matches(' ').ends_with('\n') {
            self.hcl.push('\n');
        }
        self.hcl.push(written_closer);
        Ok(false)
    }

    fn gap(&mut self) -> Gap {
        let mut gap = Gap::default();
        while let Some(c) = self.rest.chars().next() {
            let comment = match self.rest.as_bytes() {
                // Where quotes are lost, `#fff` and `//host` are strings.
                [b'#', next, ..] | [b'/', b'/', next, ..] if !self.has_quotes && *next != b' ' => None,
                [b'#', ..] | [b'/', b'/', ..] => self.rest.lines().next().map(str::len),
                [b'/', b'*', ..] => self.rest.find("*/").map(|end| end + 2),
                _ => None,
            };
            if let Some(length) = comment {
                gap.layout.push_str(self.take(length));
                continue;
            }
            match c {
                ',' | ';' | '，' => {
                    if c != ',' || gap.has_comma || gap.layout.contains('\n') {
                        self.note(Cause::Separators);
                    }
                    gap.has_comma = true;
                }
                '\\' if self.rest[1..].trim_start_matches('\r').starts_with('\n') => {
                    self.note(Cause::Foreign)
                }
                '\r' if !self.rest.starts_with("\r\n") => gap.layout.push('\n'),
                ' ' | '\t' | '\r' | '\n' => gap.layout.push(c),
                _ if is_blank(c) => {
                    self.note(Cause::Typographic);
                    gap.layout.extend(c.is_whitespace().then_some(' '));
                }
                _ => break,
            }
            self.take(c.len_utf8());
        }
        gap
    }

    /// Whether an object's first key, or its end, comes next.
    fn is_at_key(&self) -> bool {
        let mut ahead = Translator { hcl: String::new(), causes: Vec::new(), ..*self };
        ahead.gap();
        ahead.rest.starts_with('}') || ahead.key().and_then(|_| ahead.equals()).is_ok()
    }

    fn key(&mut self) -> Result<String, Doubt> {
        if self.is_at_string() {
            let start = self.hcl.len();
            self.string()?;
            return Ok(self.hcl[start..].trim_matches('"').to_owned());
        }
        if self.take_any(&[":", "export "]).is_some() {
            self.note(Cause::Foreign);
        }
        let end = self.rest.find(|c| "=:：{}[],\"\n".contains(c)).unwrap_or(self.rest.len());
        let key = self.take(self.rest[..end].trim_end_matches(is_blank).len());
        let is_one_key = !key.is_empty() && (!self.has_quotes || !key.contains(is_blank));
        if !is_one_key || key.starts_with('$') {
            return Err(if key.starts_with('$') { Doubt::Placeholder } else { Doubt::Unreadable });
        }
        if is_identifier(key) && key != "for" {
            self.hcl.push_str(key);
        } else {
            self.note(Cause::Unquoted);
            self.hcl.push_str(&tfvalues_hcl::quote(key));
        }
        Ok(key.to_owned())
    }

    fn equals(&mut self) -> Step {
        let start = self.rest;
        self.rest = self.rest.trim_start_matches(is_blank);
        let sign = self.take_any(&["=>", ":=", "=", ":", "："]);
        if sign.is_none() && !self.rest.starts_with(['{', '[']) {
            return Err(Doubt::Unreadable);
        }
        let below = self.rest.trim_start_matches(is_blank);
        let is_empty =
            self.rest[..self.rest.len() - below.len()].contains('\n') && bare::leading_key(below).is_some();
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
