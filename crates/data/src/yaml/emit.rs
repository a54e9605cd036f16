//! Writes trees as block YAML, byte for byte as Go's writers do.

use std::ops::Range;

use tfvalues_source::{Mark, Text, TextBuilder};

use super::quoting::{self, Quoting, is_break};
use super::resolve::spell_float;
use super::{Style, key_order};
use crate::{Map, Node, Number, Value, go_float};

const INDENT: usize = 2;
/// A scalar is folded at its first single space past this column.
const WIDTH: usize = 80;
/// A longer key is written after a `?`.
const MAX_SIMPLE_KEY_BYTES: usize = 128;

/// Writes a tree, with its keys sorted as that writer sorts them.
///
/// An unknown value is a bare hole, and an open map ends in an entry whose key is a hole.
pub fn encode(node: &Node, style: Style) -> Text {
    encode_within(node, style, usize::MAX)
}

/// As [`encode`], but a text of more than `most` bytes is left unfinished, for the caller to refuse.
/// Indentation can make it a thousand times the size of the tree.
pub fn encode_within(node: &Node, style: Style, most: usize) -> Text {
    let mut emitter = Emitter { out: TextBuilder::new(), style, most, column: 0 };
    emitter.node(node, if is_block(node) { 0 } else { INDENT });
    emitter.new_line(0, &node.mark);
    if style == Style::Terraform && matches!(node.value, Value::Null | Value::Bool(_) | Value::Number(_)) {
        emitter.put("...\n", &node.mark);
    }
    emitter.out.finish()
}

fn is_block(node: &Node) -> bool {
    match &node.value {
        Value::List(items) => !items.is_empty(),
        Value::Map(map) => !map.entries.is_empty() || map.open.is_some(),
        _ => false,
    }
}

struct Emitter {
    out: TextBuilder,
    style: Style,
    most: usize,
    /// In characters.
    column: usize,
}

impl Emitter {
    fn is_full(&self) -> bool {
        self.out.len() > self.most
    }

    /// Adds ASCII text.
    fn put(&mut self, string: &str, mark: &Mark) {
        self.out.push_str(string, mark);
        self.column += string.len();
    }

    fn copy(&mut self, text: &Text, range: Range<usize>) {
        if !range.is_empty() {
            self.column += text.as_str().get(range.clone()).map_or(0, |part| part.chars().count());
            self.out.push_slice(text, range);
        }
    }

    /// Ends the line, unless a block scalar just did, and indents the next.
    fn new_line(&mut self, indent: usize, mark: &Mark) {
        if self.is_full() {
            return;
        }
        let ending = if self.column > 0 { "\n" } else { "" };
        self.out.push_str(&[ending, &" ".repeat(indent)].concat(), mark);
        self.column = indent;
    }

    /// Writes a node from here on. Its further lines are indented by `indent`.
    fn node(&mut self, node: &Node, indent: usize) {
        let mark = &node.mark;
        match &node.value {
            Value::Null => self.put("null", mark),
            Value::Bool(bool) => self.put(if *bool { "true" } else { "false" }, mark),
            Value::Number(number) => self.put(&print_number(number, self.style), mark),
            Value::String(text) => self.string(text, Some(indent), mark),
            Value::Unknown(unknown) => {
                let hole = Text::hole(unknown.clone(), mark.clone());
                self.copy(&hole, 0..hole.len());
            }
            Value::List(_) if !is_block(node) => self.put("[]", mark),
            Value::Map(_) if !is_block(node) => self.put("{}", mark),
            Value::List(items) => self.list(items, indent, mark),
            Value::Map(map) => self.map(map, indent, mark),
        }
    }

    fn list(&mut self, items: &[Node], indent: usize, mark: &Mark) {
        for (position, item) in items.iter().enumerate() {
            if position > 0 {
                self.new_line(indent, mark);
            }
            self.put("- ", mark);
            self.node(item, indent + INDENT);
        }
    }

    fn map(&mut self, map: &Map, indent: usize, mark: &Mark) {
        let rest = map.unknown_entry(mark);
        let entries = key_order::sorted(map, self.style);
        for (position, (key, node)) in
            entries.into_iter().chain(rest.iter().map(|(key, node)| (key, node))).enumerate()
        {
            if position > 0 {
                self.new_line(indent, mark);
            }
            self.entry(key, node, indent, mark);
        }
    }

    fn entry(&mut self, key: &Text, node: &Node, indent: usize, mark: &Mark) {
        let mut inner = indent + INDENT;
        if key.len() > MAX_SIMPLE_KEY_BYTES || key.as_str().contains(is_break) {
            self.put("? ", mark);
            self.string(key, Some(inner), mark);
            self.new_line(indent, mark);
            self.put(": ", mark);
        } else if is_block(node) {
            if node.as_list().is_some() && self.style != Style::HelmPretty {
                inner = indent;
            }
            self.string(key, None, mark);
            self.put(":", mark);
            self.new_line(inner, mark);
        } else {
            self.string(key, None, mark);
            self.put(": ", mark);
        }
        self.node(node, inner);
    }

    /// Without an `indent` the string must stay on its line.
    fn string(&mut self, text: &Text, indent: Option<usize>, mark: &Mark) {
        let quoting = quoting::choose(text, self.style);
        let quote = match quoting {
            Quoting::Literal => return self.literal(text, indent.unwrap_or_default(), mark),
            Quoting::Plain => return self.inline(text, quoting, indent),
            Quoting::Single => "'",
            Quoting::Double => "\"",
        };
        self.put(quote, mark);
        self.inline(text, quoting, indent);
        self.put(quote, mark);
    }

    fn inline(&mut self, text: &Text, quoting: Quoting, indent: Option<usize>) {
        let string = text.as_str();
        // Where a line with a hole would be folded cannot be known.
        let fold_to = indent.filter(|_| self.style != Style::HelmPretty && !text.has_holes());
        let (mut written, mut waiting, mut previous) = (0, 0, ' ');
        for (at, c) in string.char_indices() {
            let after = at + c.len_utf8();
            let may_fold =
                c == ' ' && previous != ' ' && self.column + waiting > WIDTH && after < string.len();
            let replacement = match (quoting, fold_to) {
                (_, Some(indent)) if may_fold => fold(&string[after..], quoting, indent),
                (Quoting::Double, _) => quoting::escape(c),
                (Quoting::Single, _) if is_break(previous) && !is_break(c) => {
                    Some(format!("{:width$}{c}", "", width = indent.unwrap_or_default()).replace('\'', "''"))
                }
                (Quoting::Single, _) if c == '\'' => Some("''".to_owned()),
                _ => None,
            };
            previous = c;
            waiting += 1;
            if let Some(replacement) = replacement {
                self.copy(text, written..at);
                self.put(&replacement, &text.mark_of(at..after));
                if replacement.starts_with('\n') {
                    self.column = replacement.len() - 1;
                }
                if self.is_full() {
                    return;
                }
                (written, waiting) = (after, 0);
            }
        }
        self.copy(text, written..string.len());
    }

    fn literal(&mut self, text: &Text, indent: usize, mark: &Mark) {
        let string = text.as_str();
        let indent_hint = if string.starts_with(|c| c == ' ' || is_break(c)) { "2" } else { "" };
        let chomping = match string.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        };
        self.put(&format!("|{indent_hint}{chomping}\n"), mark);
        let (padding, mut start) = (" ".repeat(indent), 0);
        for line in string.split_inclusive(is_break) {
            if self.is_full() {
                return;
            }
            if !line.starts_with(is_break) {
                self.put(&padding, mark);
            }
            self.copy(text, start..start + line.len());
            start += line.len();
        }
        if string.ends_with(is_break) {
            self.column = 0;
        }
    }
}

/// The line break that stands for a space before `rest`. Only double quotes can protect a second space.
fn fold(rest: &str, quoting: Quoting, indent: usize) -> Option<String> {
    match (rest.starts_with(' '), quoting) {
        (false, _) => Some(format!("\n{:indent$}", "")),
        (true, Quoting::Double) => Some(format!("\n{:indent$}\\", "")),
        (true, _) => None,
    }
}

fn print_number(number: &Number, style: Style) -> String {
    let Number::Float(float) = *number else { return number.to_string() };
    match style {
        Style::Terraform if float.is_finite() => float.to_string(),
        Style::Terraform => go_float(float),
        Style::HelmPretty => spell_float(float),
        // `toYaml` goes by way of JSON, after which a whole number is an integer if it fits.
        Style::Helm => match number.to_string().parse::<i128>() {
            Ok(whole) if (i64::MIN.into()..=u64::MAX.into()).contains(&whole) => whole.to_string(),
            _ => spell_float(float),
        },
    }
}
