//! Writes trees as JSON.

use tfvalues_source::{Mark, Text, TextBuilder};

use super::Style;
use crate::{Node, Value};

/// Writes a tree, with its keys in byte order.
///
/// An unknown value is a bare hole, and an open map ends in an entry whose key is a hole.
pub fn encode(node: &Node, style: Style) -> Text {
    write(node, Writer { out: TextBuilder::new(), style, sorts: true, most: usize::MAX })
}

/// As [`encode`], but with the keys in the order that each map holds them in. A text of more than `most`
/// bytes is left unfinished, for the caller to refuse.
pub fn encode_in_order(node: &Node, style: Style, most: usize) -> Text {
    write(node, Writer { out: TextBuilder::new(), style, sorts: false, most })
}

fn write(node: &Node, mut writer: Writer) -> Text {
    writer.node(node, 0);
    writer.out.finish()
}

struct Writer {
    out: TextBuilder,
    style: Style,
    sorts: bool,
    most: usize,
}

impl Writer {
    fn node(&mut self, node: &Node, depth: usize) {
        let mark = &node.mark;
        match &node.value {
            Value::Null => self.out.push_str("null", mark),
            Value::Bool(bool) => self.out.push_str(if *bool { "true" } else { "false" }, mark),
            Value::Number(number) => self.out.push_str(&number.to_string(), mark),
            Value::String(text) => self.string(text, mark),
            Value::Unknown(unknown) => self.out.push_hole(unknown.clone(), mark),
            Value::List(items) => {
                self.members(["[", "]"], items.iter().map(|item| (None, item)), depth, mark)
            }
            Value::Map(map) => {
                let rest = map.unknown_entry(mark);
                let known = if self.sorts { map.sorted() } else { map.iter().collect() };
                let entries = known.into_iter().chain(rest.iter().map(|(key, node)| (key, node)));
                self.members(["{", "}"], entries.map(|(key, member)| (Some(key), member)), depth, mark);
            }
        }
    }

    fn members<'a>(
        &mut self,
        [opening, closing]: [&str; 2],
        members: impl Iterator<Item = (Option<&'a Text>, &'a Node)>,
        depth: usize,
        mark: &Mark,
    ) {
        self.out.push_str(opening, mark);
        let mut is_empty = true;
        for (key, member) in members {
            if self.out.len() > self.most {
                return;
            }
            if !std::mem::take(&mut is_empty) {
                self.out.push_str(",", mark);
            }
            self.new_line(depth + 1, mark);
            if let Some(key) = key {
                self.string(key, mark);
                self.out.push_str(if self.style == Style::Pretty { ": " } else { ":" }, mark);
            }
            self.node(member, depth + 1);
        }
        if !is_empty {
            self.new_line(depth, mark);
        }
        self.out.push_str(closing, mark);
    }

    fn new_line(&mut self, depth: usize, mark: &Mark) {
        if self.style == Style::Pretty {
            self.out.push_str(&format!("\n{}", "  ".repeat(depth)), mark);
        }
    }

    fn string(&mut self, text: &Text, mark: &Mark) {
        self.out.push_str("\"", mark);
        let mut written = 0;
        for (at, c) in text.as_str().char_indices() {
            if let Some(escaped) = escape(c, self.style) {
                self.out.push_slice(text, written..at);
                written = at + c.len_utf8();
                self.out.push_str(&escaped, &text.mark_of(at..written));
            }
        }
        self.out.push_slice(text, written..text.len());
        self.out.push_str("\"", mark);
    }
}

fn escape(c: char, style: Style) -> Option<String> {
    let letter = match c {
        '"' | '\\' => c,
        '\u{8}' => 'b',
        '\u{c}' => 'f',
        '\n' => 'n',
        '\r' => 'r',
        '\t' => 't',
        '<' | '>' | '&' if style == Style::Raw => return None,
        '<' | '>' | '&' | ..' ' | '\u{2028}' | '\u{2029}' => return Some(format!("\\u{:04x}", u32::from(c))),
        _ => return None,
    };
    Some(format!("\\{letter}"))
}
