//! Go's regular expressions, run by the `regex` crate.
//!
//! The two syntaxes differ in small ways: Go's `\d`, `\w`, `\s` and `\b` are ASCII, a brace that
//! starts no repetition is literal, and so are `[`, `&&` and `~~` inside a class.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;
use regex::{Captures, Match, Regex};

const MAX_REPEAT: u32 = 1_000;
const MAX_CACHED: usize = 512;

static CACHE: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);

/// It does not quote the pattern, which may be secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("error parsing regexp: {0}")]
pub struct Error(&'static str);

const BAD_ESCAPE: Error = Error("invalid escape sequence");
const BAD_RANGE: Error = Error("invalid character class range");
const BAD_GROUP: Error = Error("invalid or unsupported Perl syntax");

/// Compiles a pattern as Go's `regexp` reads it. Patterns are cached, so call this freely.
pub fn compile(pattern: &str) -> Result<Arc<Regex>, Error> {
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(regex) = cache().get(pattern) {
        return Ok(regex.clone());
    }
    let translated = Translator { rest: pattern, out: String::new(), open_groups: 0 }.run()?;
    let regex = Arc::new(Regex::new(&translated).map_err(|error| match error {
        regex::Error::CompiledTooBig(_) => Error("expression too large"),
        _ => BAD_GROUP,
    })?);
    let mut cache = cache();
    if cache.len() == MAX_CACHED {
        cache.clear();
    }
    cache.insert(pattern.to_owned(), regex.clone());
    Ok(regex)
}

/// The number and name of each named group of a pattern from [`compile`]. Names may repeat.
pub fn named_groups(regex: &Regex) -> impl Iterator<Item = (usize, &str)> {
    regex.capture_names().enumerate().filter_map(|(number, name)| Some((number, name?.split_once('_')?.1)))
}

/// What `$name` stands for in a replacement: a group by number, or the first of that name that matched.
pub fn group<'t>(regex: &Regex, captures: &Captures<'t>, name: &str) -> Option<Match<'t>> {
    match name.parse().ok().filter(|_| name == "0" || !name.starts_with('0')) {
        Some(number) => captures.get(number),
        None => {
            named_groups(regex).filter(|group| group.1 == name).find_map(|(number, _)| captures.get(number))
        }
    }
}

/// What a repetition operator would apply to.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    Atom,
    Repetition,
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
    open_groups: usize,
}

impl<'a> Translator<'a> {
    fn run(mut self) -> Result<String, Error> {
        let mut last = Last::Nothing;
        while !self.rest.is_empty() {
            last = match (self.repetition()?, last) {
                (true, Last::Nothing) => return Err(Error("missing argument to repetition operator")),
                (true, Last::Repetition) => return Err(Error("invalid nested repetition operator")),
                (true, Last::Atom) => Last::Repetition,
                (false, _) => self.term()?,
            };
        }
        if self.open_groups > 0 { Err(Error("missing closing )")) } else { Ok(self.out) }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    /// Passes over the text up to `end` and over that too.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    fn literal(&mut self, c: char) {
        self.out.push_str(&regex::escape(c.encode_utf8(&mut [0; 4])));
    }

    /// Copies a repetition operator, if one comes next.
    fn repetition(&mut self) -> Result<bool, Error> {
        let length = match repeat_counts(self.rest) {
            Some((least, most, _)) if least > most || most > MAX_REPEAT => {
                return Err(Error("invalid repeat count"));
            }
            Some((.., length)) => length,
            None if self.rest.starts_with(['*', '+', '?']) => 1,
            None => return Ok(false),
        };
        let (operator, rest) = self.rest.split_at(length + usize::from(self.rest[length..].starts_with('?')));
        self.out.push_str(operator);
        self.rest = rest;
        Ok(true)
    }

    fn term(&mut self) -> Result<Last, Error> {
        match self.next_char().unwrap_or_default() {
            '(' => return self.group().map(|()| Last::Nothing),
            '|' => {
                self.out.push('|');
                return Ok(Last::Nothing);
            }
            ')' => {
                self.open_groups = self.open_groups.checked_sub(1).ok_or(Error("unexpected )"))?;
                self.out.push(')');
            }
            '[' => self.class()?,
            '\\' => self.escape()?,
            c @ ('.' | '^' | '$') => self.out.push(c),
            c => self.literal(c),
        }
        Ok(Last::Atom)
    }

    fn group(&mut self) -> Result<(), Error> {
        self.out.push('(');
        self.open_groups += 1;
        if self.eat("?P<") || self.eat("?<") {
            let is_name = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let name = self.until(">").filter(|name| !name.is_empty()).filter(is_name);
            // Go allows a name that repeats or starts with a digit, so each gets a prefix of its own.
            let named = format!("?P<g{}_{}>", self.out.len(), name.ok_or(Error("invalid named capture"))?);
            self.out.push_str(&named);
        } else if self.eat("?") {
            let (flags, rest) =
                self.rest.split_at(self.rest.find(|c| !"imsU-".contains(c)).ok_or(BAD_GROUP)?);
            self.rest = rest;
            let end = self.next_char().filter(|end| matches!(end, ':' | ')')).ok_or(BAD_GROUP)?;
            self.open_groups -= usize::from(end == ')');
            self.out.push_str(&format!("?{flags}{end}"));
        }
        Ok(())
    }

    fn escape(&mut self) -> Result<(), Error> {
        let assertions = [("b", r"(?-u:\b)"), ("B", r"(?-u:\B)"), ("A", r"\A"), ("z", r"\z")];
        if let Some((_, assertion)) = assertions.iter().find(|(letter, _)| self.eat(letter)) {
            self.out.push_str(assertion);
        } else if self.eat("Q") {
            let quoted = self.until("\\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            self.out.push_str(&regex::escape(quoted));
        } else if !self.named_class()? {
            let c = self.escaped_char()?;
            self.literal(c);
        }
        Ok(())
    }

    /// Translates a class such as `\d` or `\p{Greek}`, if one follows the backslash just read.
    fn named_class(&mut self) -> Result<bool, Error> {
        let Some(letter) = self.rest.chars().next().filter(|c| "dDwWsSpP".contains(*c)) else {
            return Ok(false);
        };
        self.next_char();
        let mut negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".to_owned(),
            'w' => "0-9A-Za-z_".to_owned(),
            's' => r"\t\n\f\r ".to_owned(),
            _ if self.eat("{") => {
                negated ^= self.eat("^");
                format!(r"\p{{{}}}", self.until("}").ok_or(BAD_RANGE)?)
            }
            _ => format!(r"\p{}", self.next_char().ok_or(BAD_RANGE)?),
        };
        self.out.push_str(&format!("[{}{members}]", if negated { "^" } else { "" }));
        Ok(true)
    }

    /// The character that the escape after the backslash just read stands for.
    fn escaped_char(&mut self) -> Result<char, Error> {
        let octal_digits = self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        // A single digit would be a back reference.
        let (digits, radix) = if octal_digits > 1 || self.rest.starts_with('0') {
            (self.take(octal_digits), 8)
        } else if self.eat("x{") {
            (self.until("}"), 16)
        } else if self.eat("x") {
            (self.take(2), 16)
        } else {
            return control_or_sign(
                self.next_char().ok_or(Error("trailing backslash at end of expression"))?,
            );
        };
        digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, radix).ok()?)).ok_or(BAD_ESCAPE)
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }

    fn class(&mut self) -> Result<(), Error> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.out.push_str(opening);
        // A `]` that comes first is a member.
        loop {
            self.class_member()?;
            if self.eat("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    fn class_member(&mut self) -> Result<(), Error> {
        if self.rest.starts_with("[:")
            && let Some(name) = self.until(":]")
        {
            self.out.push_str(&format!("{name}:]"));
            return Ok(());
        }
        let low = match self.eat("\\") {
            true if self.named_class()? => return Ok(()),
            true => self.escaped_char()?,
            false => self.class_char()?,
        };
        self.literal(low);
        if !self.rest.starts_with("-]") && self.eat("-") {
            let high = if self.eat("\\") { self.escaped_char()? } else { self.class_char()? };
            if high < low {
                return Err(BAD_RANGE);
            }
            self.out.push('-');
            self.literal(high);
        }
        Ok(())
    }

    fn class_char(&mut self) -> Result<char, Error> {
        self.next_char().ok_or(Error("missing closing ]"))
    }
}

fn control_or_sign(escaped: char) -> Result<char, Error> {
    Ok(match escaped {
        'a' => '\u{7}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        sign if sign.is_ascii() && !sign.is_ascii_alphanumeric() => sign,
        _ => return Err(BAD_ESCAPE),
    })
}

/// The bounds and the length of the `{2}`, `{2,}` or `{2,5}` that `pattern` starts with.
fn repeat_counts(pattern: &str) -> Option<(u32, u32, usize)> {
    let inside = pattern.strip_prefix('{')?;
    let (counts, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && c != ',')?);
    let count = |digits: &str| digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'));
    let (least, most) = match counts.split_once(',') {
        Some((least, "")) => (least, least),
        bounds => bounds.unwrap_or((counts, counts)),
    };
    rest.starts_with('}').then_some((count(least)?, count(most)?, counts.len() + 2))
}
