//! One value under one verb.

use std::sync::LazyLock;

use tfvalues_source::{Mark, Text, TextBuilder};

use super::quote::{push_quoted, quote_bytes};
use super::{Spec, number};
use crate::limits::{Walk, check_text};
use crate::value::flagged_text;
use crate::{Data, IntType, Map, Object, Result, Value};

pub struct Printer<'a> {
    pub out: &'a mut TextBuilder,
}

impl<'a> Printer<'a> {
    pub fn new(out: &'a mut TextBuilder) -> Printer<'a> {
        Printer { out }
    }

    pub fn plain(&mut self, text: &str) {
        self.out.push_str(text, &Mark::NONE);
    }

    pub fn argument(&mut self, value: &Value, spec: Spec) -> Result<()> {
        match (&value.data, spec.verb) {
            (Data::Unknown { why, .. }, 'T') => self.out.push_hole(why.clone(), &value.mark),
            (_, 'T') => self.padded(value.type_name(), &value.whole_mark(), spec),
            (Data::Nil | Data::NoValue, 'v') => self.padded("<nil>", &value.mark, spec),
            (Data::Nil | Data::NoValue, verb) => self.out.push_str(&format!("%!{verb}(<nil>)"), &value.mark),
            _ => self.value(value, spec, &mut Walk::default())?,
        }
        check_text(self.out.len())
    }

    fn value(&mut self, value: &Value, spec: Spec, walk: &mut Walk) -> Result<()> {
        let mark = &value.mark;
        let written = match &value.data {
            Data::Nil | Data::NoValue => {
                Some(if spec.go_syntax { "interface {}(nil)" } else { "<nil>" }.to_owned())
            }
            Data::Bool(bool) => matches!(spec.verb, 't' | 'v').then(|| bool.to_string()),
            Data::Int(int, IntType::Uint8 | IntType::Uint64) if spec.go_syntax => Some(format!("{int:#x}")),
            Data::Int(int, _) => number::integer(*int, spec),
            Data::Float(float) => number::float(*float, spec),
            Data::String(text) if "svq".contains(spec.verb) && !spec.sharp && !spec.plus => {
                self.text(text, spec);
                return Ok(());
            }
            Data::String(text) if text.has_holes() => {
                self.out.push(&text.derive(str::to_owned));
                return Ok(());
            }
            Data::String(text) => string(text.as_str().as_bytes(), spec),
            Data::Binary(bytes) => string(bytes, spec),
            Data::Bytes(bytes) if "sqxX".contains(spec.verb) => string(bytes, spec),
            Data::Bytes(bytes) if spec == Spec::of('v') => {
                push_decimals(self.out, bytes, &value.whole_mark());
                return Ok(());
            }
            Data::Bytes(_) | Data::List(_) => return self.list(value, spec, walk),
            Data::Map(map) => return self.map(map, mark, spec, walk),
            Data::Object(object) => return self.object(&**object, mark, spec, walk),
            Data::Unknown { why, .. } => {
                self.text(&Text::hole(why.clone(), mark.clone()), spec);
                return Ok(());
            }
        };
        let Some(written) = written else { return self.bad_verb(value, spec, walk) };
        // Numbers have their zeros already.
        let zero = spec.zero && !matches!(value.data, Data::Int(..) | Data::Float(_));
        self.padded(&written, &value.whole_mark(), Spec { zero, ..spec });
        Ok(())
    }

    fn bad_verb(&mut self, value: &Value, spec: Spec, walk: &mut Walk) -> Result<()> {
        let mark = Mark { secret: false, ..value.whole_mark() };
        self.out.push_str(&format!("%!{}({}=", spec.verb, value.type_name()), &mark);
        self.value(value, Spec { verb: 'v', ..spec }, walk)?;
        self.out.push_str(")", &mark);
        Ok(())
    }

    fn padded(&mut self, written: &str, mark: &Mark, spec: Spec) {
        self.pad_around(|| written.chars().count(), spec, |out| out.push_str(written, mark));
    }

    fn pad_around(
        &mut self,
        length: impl FnOnce() -> usize,
        spec: Spec,
        write: impl FnOnce(&mut TextBuilder),
    ) {
        let Some(width) = spec.width else { return write(self.out) };
        let filler = if spec.zero && !spec.minus { "0" } else { " " };
        let padding = filler.repeat(width.saturating_sub(length()));
        let (before, after) = if spec.minus { ("", &*padding) } else { (&*padding, "") };
        self.plain(before);
        write(self.out);
        self.plain(after);
    }

    fn text(&mut self, text: &Text, spec: Spec) {
        let shortened;
        let mut text = text;
        if spec.precision.is_some() || spec.width.is_some() {
            shortened = match text.known() {
                Some(known) => text.slice(0..first_characters(known, spec.precision).len()),
                None => text.derive(str::to_owned),
            };
            text = &shortened;
        }
        let quoted = spec.verb == 'q' || spec.go_syntax;
        let length = || match text.known() {
            Some(known) if quoted => super::quote(known).chars().count(),
            Some(known) => known.chars().count(),
            None => usize::MAX,
        };
        self.pad_around(length, spec, |out| if quoted { push_quoted(out, text) } else { out.push(text) });
    }

    /// Writes `members` between brackets, each after its label, if it has one.
    fn members(
        &mut self,
        (opening, closing): (&str, &str),
        members: &[(Option<Value>, Value)],
        mark: &Mark,
        spec: Spec,
        walk: &mut Walk,
    ) -> Result<()> {
        self.out.push_str(opening, mark);
        walk.descend(members.len(), |walk| {
            for (position, (label, member)) in members.iter().enumerate() {
                if position > 0 {
                    self.out.push_str(if spec.go_syntax { ", " } else { " " }, mark);
                }
                if let Some(label) = label {
                    // A field's name is never quoted, and a map's key is a value like any other.
                    self.value(label, if opening.is_empty() { Spec::of('v') } else { spec }, walk)?;
                    self.out.push_str(":", mark);
                }
                self.value(&member.clone().flagged(mark), spec, walk)?;
                check_text(self.out.len())?;
            }
            Ok(())
        })?;
        self.out.push_str(closing, mark);
        Ok(())
    }

    fn list(&mut self, list: &Value, spec: Spec, walk: &mut Walk) -> Result<()> {
        let members: Vec<_> =
            list.items()?.iter().flat_map(|items| items.iter()).map(|item| (None, item.clone())).collect();
        if !spec.go_syntax {
            return self.members(("[", "]"), &members, &list.mark, spec, walk);
        }
        let name = list.type_name().replace("uint8", "byte");
        match &list.data {
            Data::List(items) if items.is_nil() => {
                self.members((&name, "(nil)"), &[], &list.mark, spec, walk)
            }
            _ => self.members((&(name + "{"), "}"), &members, &list.mark, spec, walk),
        }
    }

    fn map(&mut self, map: &Map, mark: &Mark, spec: Spec, walk: &mut Walk) -> Result<()> {
        if let Some(why) = map.open() {
            drop(map.entries());
            self.out.push_hole(why, mark);
            return Ok(());
        }
        let labelled = |(key, member)| (Some(flagged_text(&key, mark).into()), member);
        let members: Vec<_> = map.snapshot().into_iter().map(labelled).collect();
        let name = map.map_type().name();
        match (spec.go_syntax, map.is_nil()) {
            (false, _) => self.members(("map[", "]"), &members, mark, spec, walk),
            (true, true) => self.members((name, "(nil)"), &[], mark, spec, walk),
            (true, false) => self.members((&format!("{name}{{"), "}"), &members, mark, spec, walk),
        }
    }

    fn object(&mut self, object: &dyn Object, mark: &Mark, spec: Spec, walk: &mut Walk) -> Result<()> {
        let displayed = object.display().filter(|_| "vsqxX".contains(spec.verb));
        if let Some(inner) =
            displayed.map(|text| Text::new(text, mark.clone()).into()).or_else(|| object.underlying())
        {
            return self.value(&inner.flagged(mark), spec, walk);
        }
        let name = object.type_name();
        self.out.push_str(if name.starts_with('*') { "&" } else { "" }, mark);
        self.out.push_str(if spec.go_syntax { name.trim_start_matches('*') } else { "" }, mark);
        self.out.push_str("{", mark);
        let label = |name: &str| (spec.field_names || spec.go_syntax).then(|| name.into());
        let field = |name: &&str| Some((label(name), object.field(name)?));
        let fields: Vec<_> = object.field_names().iter().filter_map(field).collect();
        self.members(("", "}"), &fields, mark, spec, walk)
    }
}

/// What `%v` makes of bytes. Charts print whole files so, by accident, when they print `.` or `.Files`.
fn push_decimals(out: &mut TextBuilder, bytes: &[u8], mark: &Mark) {
    const WIDTH: usize = " 255".len();
    const CHUNK: usize = 1024;
    static SPELLINGS: LazyLock<[([u8; WIDTH], usize); 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            let (digits, mut spelling) = (byte.to_string(), [b' '; WIDTH]);
            spelling[1..=digits.len()].copy_from_slice(digits.as_bytes());
            (spelling, digits.len() + 1)
        })
    });
    let (spellings, mut written) = (&*SPELLINGS, [0; CHUNK * WIDTH]);
    out.push_str("[", mark);
    for (position, chunk) in bytes.chunks(CHUNK).enumerate() {
        let mut end = 0;
        for &byte in chunk {
            // A copy of fixed size is one instruction, and a chart may print megabytes this way.
            let (spelling, length) = &spellings[usize::from(byte)];
            written[end..end + WIDTH].copy_from_slice(spelling);
            end += length;
        }
        out.push_str(str::from_utf8(&written[usize::from(position == 0)..end]).unwrap_or_default(), mark);
    }
    out.push_str("]", mark);
}

fn first_characters(text: &str, count: Option<usize>) -> &str {
    count.and_then(|count| text.char_indices().nth(count)).map_or(text, |(end, _)| &text[..end])
}

/// A string under the verbs and flags that keep no ranges.
fn string(bytes: &[u8], spec: Spec) -> Option<String> {
    let lossy = String::from_utf8_lossy(bytes);
    let text = first_characters(&lossy, spec.precision);
    let fits_backquotes =
        |character: char| !matches!(character, '`' | '\u{feff}' | '\x7f' | '\0'..='\x08' | '\n'..='\x1f');
    Some(match spec.verb {
        's' | 'v' => text.to_owned(),
        'q' if spec.sharp && text.chars().all(fits_backquotes) => format!("`{text}`"),
        'q' => quote_bytes(if spec.precision.is_some() { text.as_bytes() } else { bytes }, spec.plus),
        'x' | 'X' => {
            let digits =
                bytes.iter().take(spec.precision.unwrap_or(usize::MAX)).enumerate().map(|(at, byte)| {
                    let prefix = if spec.sharp && (spec.space || at == 0) { "0x" } else { "" };
                    format!("{}{prefix}{byte:02x}", if spec.space && at > 0 { " " } else { "" })
                });
            let digits: String = digits.collect();
            if spec.verb == 'X' { digits.to_uppercase() } else { digits }
        }
        _ => return None,
    })
}
