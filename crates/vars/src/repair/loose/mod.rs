//! Translates what looks like a value, in any common notation, into HCL with the same layout.
//!
//! It reads JSON and HCL with faults, and what Python, Ruby, JavaScript, Go and PowerShell print.

mod bare;
mod heredoc;
mod key;
mod string;

use tfvalues_expr::Type;

use super::shape::{is_mapping, is_sequence, item_type, member_type};
use super::{Cause, Doubt};

const MAX_NESTING: usize = 100;
const CLOSERS: [char; 3] = ['}', ']', ')'];
const OPENERS: &[&str] = &["{", "[", "(", "@{", "@(", "map[", "dict("];
/// Calls that keep the shape of their one argument, as `terraform output` prints them.
const CONVERSIONS: &[&str] = &["tomap(", "tolist(", "toset("];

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
    /// The quotes do not pair up, and the missing one has not been placed yet.
    lacks_quote: bool,
    /// How many more brackets open than close, less those that have been placed.
    unclosed: usize,
    /// That of the line being read.
    indent: usize,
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
        lacks_quote: string::has_odd_quotes(text),
        unclosed: text.matches(['{', '[']).count().saturating_sub(text.matches(['}', ']']).count()),
        indent: 0,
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

/// A collection's opening bracket.
#[derive(Clone, Copy)]
struct Open {
    closer: char,
    /// That of its line.
    indent: usize,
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

    /// Whether nothing has been written on the current line.
    fn starts_line(&self) -> bool {
        self.hcl.trim_end_matches([' ', '\t']).ends_with('\n')
    }

    fn whole(&mut self, ty: &Type) -> Step {
        let leading = self.gap();
        let opens = [OPENERS, CONVERSIONS, &["@", "<<"]].concat().iter().any(|it| self.rest.starts_with(it));
        let is_bracketless = !opens && self.call_length().is_none() && !bare::is_null(self.rest);
        let is_series =
            self.rest.starts_with('{') && is_sequence(ty) && group_length(self.rest) < Some(self.rest.len());
        if is_bracketless && is_mapping(ty) {
            self.note(Cause::Bracketless);
            self.hcl = format!("{{{}", leading.layout);
            return self.members(ty, None);
        }
        if is_series || is_bracketless && is_sequence(ty) {
            self.note(Cause::Bracketless);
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
        if self.rest.starts_with("<<") {
            return self.heredoc(place);
        }
        if let Some(length) = self.call_length() {
            let call = self.take(length);
            self.hcl.push_str(call);
            return Ok(());
        }
        let Some(opener) = self.take_any(OPENERS).or_else(|| self.take_any(CONVERSIONS)) else {
            return if self.is_at_string() { self.string() } else { self.bare(ty, place) };
        };
        if self.depth >= MAX_NESTING {
            return Err(Doubt::Unreadable);
        }
        self.depth += 1;
        let step = if CONVERSIONS.contains(&opener) {
            self.conversion(opener, ty)
        } else {
            self.collection(opener, ty)
        };
        self.depth -= 1;
        step
    }

    fn conversion(&mut self, opener: &str, ty: &Type) -> Step {
        self.hcl.push_str(opener);
        self.gap();
        self.value(ty, Place::Item)?;
        self.gap();
        self.hcl.push(')');
        self.take_any(&[")"]).map(drop).ok_or(Doubt::Unreadable)
    }

    /// The length of the call ahead, which is HCL already.
    fn call_length(&self) -> Option<usize> {
        let name = self.rest.find(|c: char| !c.is_ascii_lowercase()).filter(|length| *length > 0)?;
        let arguments = Some(&self.rest[name..]).filter(|arguments| arguments.starts_with('('))?;
        let length = name + group_length(arguments)?;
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
        let open = Some(Open { closer, indent: self.indent });
        match (is_object, is_sequence(ty)) {
            (true, true) => self.members(item_type(ty, 0), open),
            (true, false) => self.members(ty, open),
            (false, _) => self.items(ty, open),
        }
    }

    fn items(&mut self, ty: &Type, open: Option<Open>) -> Step {
        let mut position = 0;
        while self.next_item(position == 0, open, ']')? {
            self.value(item_type(ty, position), Place::Item)?;
            position += 1;
        }
        Ok(())
    }

    fn members(&mut self, ty: &Type, open: Option<Open>) -> Step {
        let mut is_first = true;
        while self.next_item(std::mem::take(&mut is_first), open, '}')? {
            let key = self.key()?;
            self.equals()?;
            self.value(member_type(ty, &key), Place::MemberOf(ty))?;
        }
        Ok(())
    }

    /// Writes the separator before the next item, or else the closing bracket, and tells which.
    fn next_item(&mut self, is_first: bool, open: Option<Open>, written_closer: char) -> Result<bool, Doubt> {
        if let Some(open) = open.filter(|open| !is_first && self.is_outdented(*open)) {
            self.unclosed -= 1;
            self.note(Cause::Brackets);
            self.hcl += &format!("\n{}{written_closer}", " ".repeat(open.indent));
            return Ok(false);
        }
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
        match (open.map(|open| open.closer), self.rest.chars().next()) {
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

    /// Whether a bracket is missing, and the next line's indentation shows that it is this one's.
    fn is_outdented(&self, open: Open) -> bool {
        if self.unclosed == 0 || self.indent <= open.indent {
            return false;
        }
        let mut ahead = self.lookahead();
        ahead.gap();
        let is_closed = ahead.indent == open.indent && ahead.rest.starts_with(CLOSERS);
        ahead.indent <= open.indent && !is_closed
    }

    fn lookahead(&self) -> Translator<'a> {
        Translator { hcl: String::new(), causes: Vec::new(), ..*self }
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
        if let Some((_, indentation)) = gap.layout.rsplit_once('\n') {
            self.indent = indentation.len();
        }
        gap
    }
}
