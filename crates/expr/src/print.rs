//! Writes a value as HCL.

use tfvalues_hcl::{escape, is_identifier};
use tfvalues_source::{Mark, Text, TextBuilder, Unknown};

use crate::{Kind, Value};

impl Value {
    /// The value as HCL on one line: `{ a = [1, "b"] }`. An unknown is a hole.
    pub fn to_hcl_line(&self) -> Text {
        Printer::print(self, None)
    }

    /// The value as HCL over several lines, laid out as `terraform fmt` would. Each line after the
    /// first starts with `indent` spaces or more.
    pub fn to_hcl(&self, indent: usize) -> Text {
        Printer::print(self, Some(indent))
    }

    /// The value as HCL's own writer lays it out, for `provider::terraform::encode_expr`.
    pub(crate) fn to_generated_hcl(&self) -> Text {
        let mut printer = Printer { text: TextBuilder::new(), generated: true };
        printer.value(self, Some(0));
        printer.text.finish()
    }

    /// The entries of an object as the attributes of a file, in the same layout.
    pub(crate) fn to_generated_tfvars(&self) -> Text {
        let mut printer = Printer { text: TextBuilder::new(), generated: true };
        printer.lines(&self.entries().unwrap_or_default(), 0);
        printer.punctuation("\n");
        printer.text.finish().select(|text| &text[1..])
    }
}

struct Printer {
    text: TextBuilder,
    /// Whether the members of a list share its lines, as in `[{`.
    generated: bool,
}

impl Printer {
    fn print(value: &Value, indent: Option<usize>) -> Text {
        let mut printer = Printer { text: TextBuilder::new(), generated: false };
        printer.value(value, indent);
        printer.text.finish()
    }

    fn punctuation(&mut self, text: &str) {
        self.text.push_str(text, &Mark::NONE);
    }

    fn new_line(&mut self, indent: usize) {
        self.punctuation(&format!("\n{:indent$}", ""));
    }

    fn value(&mut self, value: &Value, indent: Option<usize>) {
        match &value.kind {
            Kind::Null(_) => self.text.push_str("null", &value.mark),
            Kind::Bool(bool) => self.text.push_str(&bool.to_string(), &value.mark),
            Kind::Number(number) => self.text.push_str(&number.to_string(), &value.mark),
            Kind::String(text) => self.string(text),
            Kind::Unknown(unknown, _) => self.text.push_hole(unknown.clone(), &value.mark),
            _ if value.is_known() && value.stored().next().is_none() => {
                self.punctuation(if value.as_mapping().is_some() { "{}" } else { "[]" })
            }
            Kind::Sequence(_) => {
                let indent = indent.filter(|_| takes_lines(value));
                self.sequence(&value.items().unwrap_or_default(), indent)
            }
            Kind::Mapping(_) => {
                let mut entries = value.entries().unwrap_or_default();
                let rest =
                    |open: Unknown| (Text::hole(open.clone(), Mark::NONE), Value::unknown(open, Mark::NONE));
                entries.extend(value.own_unknown().map(rest));
                self.mapping(&entries, indent)
            }
        }
    }

    fn sequence(&mut self, items: &[Value], indent: Option<usize>) {
        self.punctuation("[");
        for (position, item) in items.iter().enumerate() {
            match indent.filter(|_| !self.generated) {
                Some(indent) => {
                    self.new_line(indent + 2);
                    self.value(item, Some(indent + 2));
                    self.punctuation(",");
                }
                None => {
                    self.punctuation(if position == 0 { "" } else { ", " });
                    self.value(item, indent);
                }
            }
        }
        if let (Some(indent), false) = (indent, self.generated) {
            self.new_line(indent);
        }
        self.punctuation("]");
    }

    fn mapping(&mut self, entries: &[(Text, Value)], indent: Option<usize>) {
        let entries: Vec<_> = entries.iter().map(|(key, value)| (self.key(key), value.clone())).collect();
        let Some(indent) = indent else {
            for (position, (key, value)) in entries.iter().enumerate() {
                self.punctuation(if position == 0 { "{ " } else { ", " });
                self.entry(key, 0, value, None);
            }
            return self.punctuation(" }");
        };
        self.punctuation("{");
        self.lines(&entries, indent + 2);
        self.new_line(indent);
        self.punctuation("}");
    }

    fn key(&self, key: &Text) -> Text {
        // A first key `for` would start a loop, which HCL's own writer overlooks.
        if is_identifier(key.as_str()) && (self.generated || key.as_str() != "for") {
            return key.clone();
        }
        Value::string(key).to_hcl_line()
    }

    fn lines(&mut self, entries: &[(Text, Value)], indent: usize) {
        // `terraform fmt` aligns the equals signs of neighbouring attributes that each take one line.
        for group in entries.chunk_by(|(_, a), (_, b)| !takes_lines(a) && !takes_lines(b)) {
            let width = |key: &Text| key.as_str().chars().count();
            let widest = group.iter().map(|(key, _)| width(key)).max().unwrap_or(0);
            for (key, value) in group {
                self.new_line(indent);
                self.entry(key, widest - width(key), value, Some(indent));
            }
        }
    }

    fn entry(&mut self, key: &Text, padding: usize, value: &Value, indent: Option<usize>) {
        self.text.push(key);
        self.punctuation(&" ".repeat(padding));
        self.punctuation(" = ");
        self.value(value, indent);
    }

    fn string(&mut self, text: &Text) {
        self.punctuation("\"");
        for piece in text.pieces() {
            match piece.hole {
                Some(_) => self.text.push_piece(&piece),
                None => {
                    self.text.push_str(&escape(text.as_str(), piece.range.clone(), |_| false), &piece.mark())
                }
            }
        }
        self.punctuation("\"");
    }
}

fn takes_lines(value: &Value) -> bool {
    match &value.kind {
        Kind::Mapping(mapping) => !mapping.entries.is_empty() || mapping.open.is_some(),
        _ => value.stored().any(takes_lines),
    }
}
