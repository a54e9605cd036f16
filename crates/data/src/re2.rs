//! Go's regular expressions, run by the `regex` crate.
//!
//! The two syntaxes differ in small ways: Go's `\d`, `\w`, `\s` and `\b` are ASCII, a brace that
//! starts no repetition is literal, and so are `[`, `&&` and `~~` inside a class.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;
use regex::{Captures, Match, Regex, RegexBuilder};

/// Go's bound on a repetition, and on the product of nested ones.
const MAX_REPEAT: u32 = 1_000;
/// Go's bound on the height of a pattern's tree, in which a group takes up to three levels here.
const MAX_NESTING: u32 = 3_000;
/// The bytes that a compiled pattern is allowed, tried in turn, so that its size is roughly known. The
/// regex crate spells out each repetition of a class, so `\pL{1,256}` takes megabytes.
const SIZES: [usize; 4] = [64 << 10, 1 << 20, 16 << 20, MAX_SIZE];
const MAX_SIZE: usize = 64 << 20;
/// The regex crate parses a pattern whole, at up to kilobytes for each class, before it minds any limit.
const MAX_PATTERN_BYTES: usize = 100_000;
const MAX_CACHED_BYTES: usize = 128 << 20;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space",
    "upper", "word", "xdigit",
];

#[derive(Default)]
struct Cache {
    patterns: HashMap<String, Result<Arc<Regex>, Error>>,
    bytes: usize,
}

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// It does not quote the pattern, which may be secret.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Go refuses the pattern too, in these words.
    #[error("error parsing regexp: {0}")]
    Syntax(&'static str),
    /// A limit of ours. Go may well accept the pattern.
    #[error("the regular expression is over {MAX_PATTERN_BYTES} bytes long or compiles to over {} MiB", MAX_SIZE >> 20)]
    TooLarge,
}

const BAD_ESCAPE: Error = Error::Syntax("invalid escape sequence");
const BAD_RANGE: Error = Error::Syntax("invalid character class range");
const BAD_GROUP: Error = Error::Syntax("invalid or unsupported Perl syntax");
const BAD_COUNT: Error = Error::Syntax("invalid repeat count");

/// Compiles a pattern as Go's `regexp` reads it. Patterns are cached, so call this freely.
pub fn compile(pattern: &str) -> Result<Arc<Regex>, Error> {
    compile_counting(pattern, &mut 0)
}

/// As [`compile`], and adds the bytes that it worked through to `work`.
pub fn compile_counting(pattern: &str, work: &mut usize) -> Result<Arc<Regex>, Error> {
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(compiled) = cache().patterns.get(pattern) {
        return compiled.clone();
    }
    if pattern.len() > MAX_PATTERN_BYTES {
        return Err(Error::TooLarge);
    }
    let mut size = pattern.len();
    let compiled = build(pattern, &mut size);
    *work += size;
    cache().keep(pattern, compiled.clone(), size);
    compiled
}

fn build(pattern: &str, work: &mut usize) -> Result<Arc<Regex>, Error> {
    let translated = Translator { rest: pattern, out: String::new(), open_groups: Vec::new() }.run()?;
    for size in SIZES {
        *work += size;
        match RegexBuilder::new(&translated).size_limit(size).nest_limit(MAX_NESTING).build() {
            Ok(regex) => return Ok(regex.into()),
            Err(regex::Error::CompiledTooBig(_)) => {}
            Err(_) => return Err(BAD_GROUP),
        }
    }
    Err(Error::TooLarge)
}

impl Cache {
    fn keep(&mut self, pattern: &str, compiled: Result<Arc<Regex>, Error>, size: usize) {
        if self.bytes + size > MAX_CACHED_BYTES {
            *self = Cache::default();
        }
        self.bytes += size;
        self.patterns.insert(pattern.to_owned(), compiled);
    }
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
#[derive(Clone, Copy)]
enum Last {
    Nothing,
    /// With how often its innermost part is repeated already.
    Atom(u32),
    Repetition,
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
    /// For each, how often any part of it is repeated at most.
    open_groups: Vec<u32>,
}

impl<'a> Translator<'a> {
    fn run(mut self) -> Result<String, Error> {
        let mut last = Last::Nothing;
        while !self.rest.is_empty() {
            last = match (self.repetition()?, last) {
                (None, _) => self.term()?,
                (_, Last::Nothing) => return Err(Error::Syntax("missing argument to repetition operator")),
                (_, Last::Repetition) => return Err(Error::Syntax("invalid nested repetition operator")),
                (Some(count), Last::Atom(inner)) => {
                    self.count_repeats(count.saturating_mul(inner))?;
                    Last::Repetition
                }
            };
        }
        if self.open_groups.is_empty() { Ok(self.out) } else { Err(Error::Syntax("missing closing )")) }
    }

    fn count_repeats(&mut self, count: u32) -> Result<(), Error> {
        if let Some(most) = self.open_groups.last_mut() {
            *most = count.max(*most);
        }
        if count > MAX_REPEAT { Err(BAD_COUNT) } else { Ok(()) }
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

    /// Copies a repetition operator, if one comes next, and gives how often it spells out its operand.
    fn repetition(&mut self) -> Result<Option<u32>, Error> {
        let (count, length) = match repeat_counts(self.rest) {
            Some((least, most, _)) if least > most => return Err(BAD_COUNT),
            Some((_, most, length)) => (most, length),
            None if self.rest.starts_with(['*', '+', '?']) => (1, 1),
            None => return Ok(None),
        };
        let (operator, rest) = self.rest.split_at(length + usize::from(self.rest[length..].starts_with('?')));
        self.out.push_str(operator);
        self.rest = rest;
        Ok(Some(count))
    }

    fn term(&mut self) -> Result<Last, Error> {
        match self.next_char().unwrap_or_default() {
            '(' => return self.group().map(|()| Last::Nothing),
            '|' => {
                self.out.push('|');
                return Ok(Last::Nothing);
            }
            ')' => {
                let repeats = self.open_groups.pop().ok_or(Error::Syntax("unexpected )"))?;
                self.out.push(')');
                return self.count_repeats(repeats).map(|()| Last::Atom(repeats));
            }
            '[' => self.class()?,
            '\\' => self.escape()?,
            c @ ('.' | '^' | '$') => self.out.push(c),
            c => self.literal(c),
        }
        Ok(Last::Atom(1))
    }

    fn group(&mut self) -> Result<(), Error> {
        let opening = if self.eat("?P<") || self.eat("?<") {
            let is_name = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let name = self.until(">").filter(|name| !name.is_empty()).filter(is_name);
            // Go allows a name that repeats or starts with a digit, so each gets a prefix of its own.
            format!("(?P<g{}_{}>", self.out.len(), name.ok_or(Error::Syntax("invalid named capture"))?)
        } else if self.eat("?") {
            let written = self.rest.find(|c| !"imsU-".contains(c)).and_then(|length| self.take(length));
            let flags = written.and_then(distinct_flags).ok_or(BAD_GROUP)?;
            match self.next_char() {
                Some(':') => format!("(?{flags}:"),
                Some(')') if flags.is_empty() => return Ok(()),
                Some(')') => {
                    self.out.push_str(&format!("(?{flags})"));
                    return Ok(());
                }
                _ => return Err(BAD_GROUP),
            }
        } else {
            "(".to_owned()
        };
        self.out.push_str(&opening);
        self.open_groups.push(1);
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
                self.next_char().ok_or(Error::Syntax("trailing backslash at end of expression"))?,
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
            let bare = name.strip_prefix("[:").map(|bare| bare.strip_prefix('^').unwrap_or(bare));
            bare.filter(|bare| POSIX_CLASSES.contains(bare)).ok_or(BAD_RANGE)?;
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
        self.next_char().ok_or(Error::Syntax("missing closing ]"))
    }
}

/// Flags such as `i-s`, with each named once. Go lets them repeat, and the last one wins.
fn distinct_flags(written: &str) -> Option<String> {
    let (set, cleared) = match written.split_once('-') {
        Some((_, cleared)) if cleared.is_empty() || cleared.contains('-') => return None,
        halves => halves.unwrap_or((written, "")),
    };
    let on = "imsU".chars().filter(|flag| set.contains(*flag) && !cleared.contains(*flag));
    let off = "imsU".chars().filter(|flag| cleared.contains(*flag));
    Some(on.chain((!cleared.is_empty()).then_some('-')).chain(off).collect())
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
    let count = |digits: &str| {
        let is_number = matches!(digits.as_bytes(), b"0" | [b'1'..=b'9', ..]) && !digits.contains(',');
        is_number.then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let (least, most) = match counts.split_once(',') {
        Some((least, "")) => (least, least),
        bounds => bounds.unwrap_or((counts, counts)),
    };
    rest.starts_with('}').then_some((count(least)?, count(most)?, counts.len() + 2))
}
