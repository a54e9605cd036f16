//! A block's arguments, whether written as attributes or as nested blocks.

use indexmap::IndexMap;
use tfvalues_expr::Value;
use tfvalues_hcl::{Attribute, Block, Body, Name};
use tfvalues_source::{Mark, Severity, Span, Step, StepKind, Text};

use super::expansion::invalid_repetition;
use super::member::Member;
use super::references::Context;
use super::{Evaluator, secrets};
use crate::config::{CALL_META_ARGUMENTS, RESOURCE_META_ARGUMENTS, generated_kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Attribute,
    /// Nested blocks, static or `dynamic`. The value is a tuple with an object for each, whose mark spans
    /// its block.
    ///
    /// A `dynamic` block with an unknown `for_each` gives one *open* object, marked as a guess. It stands for
    /// any number of such blocks, perhaps none, and is open for the causes of the `for_each`.
    Blocks,
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// The attribute's name, or the first block's kind.
    pub name: Name,
    pub value: Value,
    /// The attribute's expression, or the first block.
    pub span: Span,
    pub form: Form,
}

impl Member {
    /// The names of the arguments that are written, less those that Terraform reads itself.
    pub fn argument_names(&self) -> Vec<&Name> {
        let meta = match self.block.kind.as_str() {
            "module" => CALL_META_ARGUMENTS,
            "provider" => &["alias", "version", "for_each"],
            _ => RESOURCE_META_ARGUMENTS,
        };
        argument_names(&self.block.body).filter(|name| !meta.contains(&name.as_str())).collect()
    }
}

fn argument_names(body: &Body) -> impl Iterator<Item = &Name> {
    let mut names = IndexMap::new();
    let attributes = body.attributes.iter().map(|attribute| &attribute.name);
    for name in attributes.chain(body.blocks.iter().map(|block| kind_name(block))) {
        names.entry(name.as_str()).or_insert(name);
    }
    names.into_values()
}

fn kind_name(block: &Block) -> &Name {
    block.labels.first().filter(|_| block.kind.as_str() == "dynamic").unwrap_or(&block.kind)
}

impl Evaluator {
    pub(super) fn argument(&self, member: &Member, name: &str) -> Option<Argument> {
        let body = &member.block.body;
        let (written, span, form) = match body.attribute(name) {
            Some(attribute) => (&attribute.name, attribute.value.span, Form::Attribute),
            None => {
                let first = body.blocks.iter().find(|block| generated_kind(block) == name)?;
                (kind_name(first), first.span(), Form::Blocks)
            }
        };
        let context = Context::of_member(self, member).secret_if(secrets::is_secret(member, name));
        let of = |value| Argument { name: written.clone(), value, span, form };
        let subject = member.subject(name, written.span);
        let argument = self.demand(&member.arguments, subject, || of(context.argument(body, name)));
        Some(argument.unwrap_or_else(|| of(context.failed(name, span))))
    }

    /// An argument of a module call, as the module receives it.
    pub(super) fn passed(&self, call: &Member, attribute: &Attribute, is_secret: bool) -> Value {
        let name = attribute.name.as_str();
        let step =
            StepKind::Passed(format!("module.{}.{name}", call.block.label(0).unwrap_or_default()).into());
        Context::of_member(self, call)
            .secret_if(is_secret)
            .value(&attribute.value, name)
            .through(Step::new(step, attribute.span()))
    }
}

impl<'a> Context<'a> {
    fn argument(&self, body: &'a Body, name: &str) -> Value {
        if let Some(attribute) = body.attribute(name) {
            return self.value(&attribute.value, name);
        }
        let (mut objects, mut span) = (Vec::new(), Span::NONE);
        for block in body.blocks.iter().filter(|block| generated_kind(block) == name) {
            span = span.or(block.span());
            match block.kind.as_str() {
                "dynamic" => objects.extend(self.dynamic(block)),
                _ => objects.push(Value::object(self.entries(&block.body), Mark::at(block.span()))),
            }
        }
        Value::tuple(objects, Mark::at(span))
    }

    fn entries(&self, body: &'a Body) -> Vec<(Text, Value)> {
        argument_names(body).map(|name| (name.to_text(), self.argument(body, name.as_str()))).collect()
    }

    fn dynamic(&self, block: &'a Block) -> Vec<Value> {
        let (kind, mark) = (generated_kind(block), Mark::at(block.span()));
        let iterator = block.body.attribute("iterator").and_then(|iterator| iterator.value.as_variable());
        let content = block.body.blocks_of("content").next();
        let entries = |key: Value, value: Value, mark: Mark| {
            let pair = Value::object([("key".into(), key), ("value".into(), value)], mark);
            let inner = self.with_iterator(iterator.unwrap_or(kind), pair);
            content.map(|content| inner.entries(&content.body)).unwrap_or_default()
        };
        let collection = match block.body.attribute("for_each") {
            Some(for_each) => self.collection(for_each, kind),
            None => self.failed(kind, block.header()),
        };
        let unknown = if collection.is_set() { collection.any_unknown() } else { collection.own_unknown() };
        if let Some(unknown) = unknown {
            let any = Value::unknown(unknown.clone(), collection.mark.clone());
            let mark = Mark { guess: true, ..mark };
            return vec![Value::open_object(entries(any.clone(), any, mark.clone()), unknown, mark)];
        }
        let mark = Mark { guess: collection.mark.guess, ..mark };
        let object = |(key, value)| Value::object(entries(key, value, mark.clone()), mark.clone());
        collection.members(block.header()).into_iter().map(object).collect()
    }

    /// The `for_each` of a `dynamic` block: a collection of a bearable size, or an unknown.
    fn collection(&self, for_each: &Attribute, kind: &str) -> Value {
        let value = self.value(&for_each.value, kind);
        let size = value.items().map(|items| items.len()).or_else(|| Some(value.entries()?.len()));
        let checked = match size {
            _ if value.own_unknown().is_some() => Ok(()),
            Some(size) => self.evaluator.admit(size, for_each.value.span),
            None => {
                let cap = if value.mark.guess { Severity::Note } else { Severity::Error };
                Err(invalid_repetition(for_each, &value, "a collection").at_most(cap).into())
            }
        };
        checked.map_or_else(|error| self.fail(*error, kind, for_each.value.span), |()| value)
    }
}
