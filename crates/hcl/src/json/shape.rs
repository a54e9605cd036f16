//! Tells blocks from attributes in JSON, and reads the templates in its strings.

use std::collections::HashMap;
use std::sync::Arc;

use tfvalues_source::Span;

use super::{JsonMember, JsonParent};
use crate::faults::Faults;
use crate::rules::{set_twice, syntax_error};
use crate::{Attribute, Block, Body, Expr, ExprKind, Name, ObjectItem, parse_expression, parse_template};

pub(super) struct Shaper<'a> {
    pub schema: &'a dyn Fn(&[JsonParent], &str) -> JsonMember,
    pub parents: Vec<JsonParent>,
    pub faults: Faults,
}

fn name_of(key: &Expr) -> Name {
    Name { text: key.as_text().map_or("", |text| text.as_str()).into(), span: key.span }
}

impl Shaper<'_> {
    pub fn body(&mut self, value: Expr) -> Body {
        let (mut body, faults) = (Body { span: value.span, ..Body::default() }, self.faults.count);
        let mut seen = HashMap::new();
        for ObjectItem { key, equals, mut value } in self.properties(value) {
            let name = name_of(&key);
            match (self.schema)(&self.parents, name.as_str()) {
                _ if name.as_str() == "//" => {}
                JsonMember::Unread => {}
                JsonMember::Block { labels } => self.blocks(vec![name], labels, value, &mut body.blocks),
                member if self.is_first(&name, &mut seen) => {
                    self.read_strings(&mut value, member);
                    body.attributes.push(Attribute { name, equals, value: value.into() });
                }
                _ => {}
            }
        }
        Body { damaged: self.faults.count > faults, ..body }
    }

    fn is_first(&mut self, name: &Name, seen: &mut HashMap<Arc<str>, Span>) -> bool {
        let first = seen.insert(name.text.clone(), name.span);
        if let Some(first) = first {
            self.faults.add(set_twice(name, first));
        }
        first.is_none()
    }

    /// The properties of an object, or of all the objects in an array.
    fn properties(&mut self, value: Expr) -> Vec<ObjectItem> {
        let mut properties = Vec::new();
        for object in spread(value) {
            match object.kind {
                ExprKind::Object(items) => properties.extend(items),
                ExprKind::Invalid => {}
                _ => self.faults.add(syntax_error("expected a JSON object", object.span, "")),
            }
        }
        properties
    }

    fn blocks(&mut self, header: JsonParent, labels: usize, value: Expr, blocks: &mut Vec<Arc<Block>>) {
        if let Some(labels) = labels.checked_sub(1) {
            let (span, faults) = (value.span, self.faults.count);
            let properties = self.properties(value);
            if properties.is_empty() && self.faults.count == faults {
                self.faults.add(syntax_error("expected a key that names the block", span, ""));
            }
            for property in properties {
                let header = header.iter().cloned().chain([name_of(&property.key)]).collect();
                self.blocks(header, labels, property.value, blocks);
            }
            return;
        }
        let Some((kind, labels)) = header.split_first() else { return };
        self.parents.push(header.clone());
        for value in spread(value) {
            let length = value.span.range().len();
            let (open, close) = (value.span.part(0..1), value.span.part(length.saturating_sub(1)..length));
            let body = self.body(value);
            blocks.push(Arc::new(Block { kind: kind.clone(), labels: labels.to_vec(), open, body, close }));
        }
        self.parents.pop();
    }

    fn read_strings(&mut self, value: &mut Expr, member: JsonMember) {
        match &mut value.kind {
            ExprKind::Tuple(items) => items.iter_mut().for_each(|item| self.read_strings(item, member)),
            ExprKind::Object(items) => {
                let mut seen = HashMap::new();
                for item in items {
                    self.is_first(&name_of(&item.key), &mut seen);
                    if member == JsonMember::Template {
                        self.read_strings(&mut item.key, member);
                    }
                    self.read_strings(&mut item.value, member);
                }
            }
            ExprKind::String(text) if member == JsonMember::Template => {
                let template = parse_template(text);
                template.diagnostics.into_iter().for_each(|fault| self.faults.add(fault));
                value.kind = template.value.kind;
            }
            ExprKind::String(text) if member == JsonMember::Expression => {
                let parsed = parse_expression(text);
                if parsed.diagnostics.is_empty() {
                    *value = parsed.value;
                }
            }
            _ => {}
        }
    }
}

/// An array's items, nothing for null, and any other value alone.
fn spread(value: Expr) -> Vec<Expr> {
    match value.kind {
        ExprKind::Tuple(items) => items,
        ExprKind::Null => Vec::new(),
        _ => vec![value],
    }
}
