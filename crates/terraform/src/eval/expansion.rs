//! The instances that `count`, `for_each` and `enabled` make of a block.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use tfvalues_expr::{SequenceKind, Type, Value, convert};
use tfvalues_hcl::{Attribute, Block};
use tfvalues_source::{Diagnostic, Mark, Origin, Reason, Severity, Span, Text, Unknown, text};

use super::demand::joined;
use super::member::{Member, Status, unknown_each};
use super::modules::ModuleInstance;
use super::references::Context;
use super::{Evaluator, Stage};
use crate::InstanceKey;
use crate::rules::{CONFIGURATION_LIMIT, INVALID_REPETITION};

/// Of all resources, data sources, modules and dynamic blocks that one root's evaluation makes.
const MAX_INSTANCES: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Repetition {
    Count,
    ForEach,
    /// OpenTofu's `lifecycle { enabled = … }`.
    Enabled,
}

impl Repetition {
    pub fn of(block: &Block) -> Option<(Repetition, &Attribute)> {
        let enabled = || block.body.blocks_of("lifecycle").find_map(|inner| inner.body.attribute("enabled"));
        (block.body.attribute("count").map(|count| (Repetition::Count, count)))
            .or_else(|| Some((Repetition::ForEach, block.body.attribute("for_each")?)))
            .or_else(|| Some((Repetition::Enabled, enabled()?)))
    }
}

pub(super) enum Extent {
    Known,
    Empty,
    /// With the value of the `count` or `for_each`, of which parts may be known.
    Unknown(Unknown, Value),
}

pub(super) struct Expansion {
    pub repetition: Option<Repetition>,
    pub extent: Extent,
    /// Which instances there are rests on a guess, so one that is missing proves nothing.
    pub is_guess: bool,
    /// By key as written in an address. Unless the extent is known, there is one, which may not exist.
    pub members: IndexMap<String, Rc<Member>>,
    /// Its keys with no values, to look up one that is not there.
    pub outline: OnceCell<Value>,
}

/// An instance's key, with its `each.key` and `each.value`.
type Seed = (InstanceKey, Option<(Value, Value)>);

impl Evaluator {
    /// The instances of the resource or call that `module` knows as `name`.
    pub(super) fn expansion(
        &self,
        module: &Rc<ModuleInstance>,
        name: &str,
        block: &Arc<Block>,
    ) -> Rc<Expansion> {
        let expander = Expander { evaluator: self, module, name, block };
        let repetition = Repetition::of(block);
        let span = repetition.map_or(block.header(), |(_, attribute)| attribute.span());
        let expand = || Rc::new(expander.expand(repetition));
        self.demand(&module.expansions, module.subject(name, span), expand)
            .unwrap_or_else(|| Rc::new(expander.refused(repetition.map(|(kind, _)| kind), span)))
    }

    /// Counts further instances, or refuses them at `span`.
    pub(super) fn admit(&self, count: usize, span: Span) -> Result<(), Box<Diagnostic>> {
        let total = self.instance_count.get().saturating_add(count);
        if total > MAX_INSTANCES {
            let message = format!("the configuration has more than {MAX_INSTANCES} instances");
            return Err(Diagnostic::new(&CONFIGURATION_LIMIT, message)
                .at(span, "this takes it past the limit")
                .into());
        }
        self.instance_count.set(total);
        Ok(())
    }
}

struct Expander<'a> {
    evaluator: &'a Evaluator,
    module: &'a Rc<ModuleInstance>,
    name: &'a str,
    block: &'a Arc<Block>,
}

/// Why a block's instances cannot be listed.
enum Obstacle {
    Unknown(Unknown),
    Invalid(Box<Diagnostic>),
}

impl Expander<'_> {
    fn expand(&self, repetition: Option<(Repetition, &Attribute)>) -> Expansion {
        let Some((kind, attribute)) = repetition else {
            return self.single();
        };
        let span = attribute.span();
        if self.module.status.is_off() {
            return self.empty(kind, span);
        }
        let value =
            Context::of_module(self.evaluator, self.module.clone()).value(&attribute.value, self.name);
        if self.evaluator.stage == Stage::Validate {
            return self.single();
        }
        let unknown = match self.seeds(kind, attribute, &value) {
            Ok(seeds) => {
                let expansion = match seeds.is_empty() {
                    true => self.empty(kind, span),
                    false => self.of(Some(kind), Extent::Known, seeds, &Status::On),
                };
                return Expansion { is_guess: value.mark.guess, ..expansion };
            }
            Err(Obstacle::Unknown(unknown)) => unknown,
            Err(Obstacle::Invalid(diagnostic)) => {
                let cap = if value.whole_mark().guess { Severity::Note } else { Severity::Error };
                self.evaluator.report(diagnostic.at_most(cap), &self.module.status);
                self.failed(span)
            }
        };
        let facts = self.evaluator.options.facts.as_ref();
        match facts.and_then(|facts| facts.keys(&joined(&self.module.address, self.name))) {
            Some(keys) if keys.is_empty() => self.empty(kind, span),
            Some(keys) => {
                let seeds = keys.into_iter().map(|key| seed(key, &unknown, span)).collect();
                self.of(Some(kind), Extent::Known, seeds, &Status::On)
            }
            None => self.stand_in(Some(kind), span, unknown, value),
        }
    }

    fn single(&self) -> Expansion {
        let span = self.block.header();
        match self.evaluator.admit(1, span) {
            Ok(()) => self.of(None, Extent::Known, vec![(InstanceKey::None, None)], &Status::On),
            Err(refusal) => {
                self.evaluator.report(*refusal, &Status::On);
                self.refused(None, span)
            }
        }
    }

    fn seeds(&self, kind: Repetition, attribute: &Attribute, value: &Value) -> Result<Vec<Seed>, Obstacle> {
        if let Some(for_each) = self.block.body.attribute("for_each").filter(|_| kind == Repetition::Count) {
            let diagnostic =
                Diagnostic::new(&INVALID_REPETITION, "a block cannot have both `count` and `for_each`")
                    .at(for_each.name.span, "")
                    .related(attribute.name.span, "remove one of the two");
            return Err(Obstacle::Invalid(diagnostic.into()));
        }
        if let Some(unknown) = value.own_unknown() {
            return Err(Obstacle::Unknown(unknown));
        }
        let invalid = |wanted: &str| Obstacle::Invalid(invalid_repetition(attribute, value, wanted).into());
        let admit = |count| self.evaluator.admit(count, attribute.value.span).map_err(Obstacle::Invalid);
        match kind {
            Repetition::Enabled => {
                let enabled = convert(value, &Type::Bool).ok().and_then(|enabled| enabled.as_bool());
                Ok(Vec::from_iter(
                    enabled.ok_or_else(|| invalid("a bool"))?.then_some((InstanceKey::None, None)),
                ))
            }
            Repetition::Count => {
                let count = convert(value, &Type::Number).ok().and_then(|count| count.as_number()?.to_i64());
                let count = count.and_then(|count| usize::try_from(count).ok());
                let count = count.ok_or_else(|| invalid("a whole number that is not negative"))?;
                admit(count)?;
                Ok((0..count).map(|index| (InstanceKey::Index(index), None)).collect())
            }
            Repetition::ForEach => {
                let entries = self.entries(value)?.ok_or_else(|| invalid("a map or a set of strings"))?;
                if entries.iter().any(|(key, _)| key.has_secret()) {
                    let diagnostic =
                        Diagnostic::new(&INVALID_REPETITION, "the keys of `for_each` cannot be sensitive")
                            .at(attribute.value.span, "")
                            .help("if the keys are no secret, wrap them in `nonsensitive(…)`");
                    return Err(Obstacle::Invalid(diagnostic.into()));
                }
                admit(entries.len())?;
                let seed = |(key, value): (Text, Value)| {
                    (InstanceKey::Name(key.as_str().into()), Some((Value::string(key), value)))
                };
                Ok(entries.into_iter().map(seed).collect())
            }
        }
    }

    /// The keys and values of a `for_each`, if it is of a kind that Terraform takes.
    fn entries(&self, value: &Value) -> Result<Option<Vec<(Text, Value)>>, Obstacle> {
        // Plans, states and configured arguments do not say which of their lists are sets.
        let is_unsure = value.mark.guess || self.evaluator.options.facts.is_some();
        let is_untyped = value.as_sequence().is_some_and(|it| it.kind == SequenceKind::List(Type::Unknown));
        let may_be_set = value.is_set() || is_unsure || is_untyped;
        let Some(items) = value.items().filter(|_| may_be_set) else { return Ok(value.entries()) };
        match value.any_unknown() {
            Some(unknown) => Err(Obstacle::Unknown(unknown)),
            None => Ok(items.into_iter().map(|item| Some((item.as_text()?.clone(), item))).collect()),
        }
    }

    fn empty(&self, kind: Repetition, span: Span) -> Expansion {
        let unknown =
            Unknown::new(Reason::Unsupported, "the key of an instance that is off", Origin::at(span));
        let (mut only, mut status) = (seed(first_key(Some(kind)), &unknown, span), Status::Forced { span });
        if !self.evaluator.options.include_off {
            (only.0, status) = (InstanceKey::None, Status::Off { span });
        }
        self.of(Some(kind), Extent::Empty, vec![only], &status)
    }

    fn stand_in(&self, kind: Option<Repetition>, span: Span, unknown: Unknown, value: Value) -> Expansion {
        let only = seed(first_key(kind), &unknown, span);
        self.of(kind, Extent::Unknown(unknown.clone(), value), vec![only], &Status::StandIn { span, unknown })
    }

    fn refused(&self, kind: Option<Repetition>, span: Span) -> Expansion {
        let failed = self.failed(span);
        self.stand_in(kind, span, failed.clone(), Value::unknown(failed, Mark::NONE))
    }

    fn failed(&self, span: Span) -> Unknown {
        Unknown::new(Reason::Failed, joined(&self.module.address, self.name), Origin::at(span))
    }

    fn of(
        &self,
        repetition: Option<Repetition>,
        extent: Extent,
        seeds: Vec<Seed>,
        status: &Status,
    ) -> Expansion {
        // One that only stands for others was never admitted, but costs as much.
        self.evaluator.instance_count.update(|count| count + usize::from(!status.is_on()));
        let member = |(key, each): Seed| {
            let (single, written) = (Member::single(self.module, self.block, self.name), key.to_string());
            let address = format!("{}{written}", single.address).into();
            let status = status.clone().inside(&self.module.status);
            let awaits_input = self.evaluator.stack.awaits_input();
            (written, Rc::new(Member { address, key, each, awaits_input, status, ..single }))
        };
        Expansion {
            repetition,
            extent,
            is_guess: false,
            members: seeds.into_iter().map(member).collect(),
            outline: OnceCell::new(),
        }
    }
}

/// If a `count` makes any instance at all, it makes the first.
fn first_key(kind: Option<Repetition>) -> InstanceKey {
    match kind {
        Some(Repetition::Count) => InstanceKey::Index(0),
        Some(Repetition::ForEach) => InstanceKey::Any,
        Some(Repetition::Enabled) | None => InstanceKey::None,
    }
}

fn seed(key: InstanceKey, unknown: &Unknown, span: Span) -> Seed {
    let each = unknown_each(&key, unknown, span);
    (key, each)
}

pub(super) fn invalid_repetition(attribute: &Attribute, value: &Value, wanted: &str) -> Diagnostic {
    let found = match value.as_sequence().is_some() || value.as_mapping().is_some() {
        true => Text::from(value.describe()),
        false => text!["`", value.to_hcl_line(), "`"],
    };
    let diagnostic =
        Diagnostic::new(&INVALID_REPETITION, format!("`{}` must be {wanted}", attribute.name.text))
            .at(attribute.value.span, text!["this is ", found])
            .related(value.mark.origin.blame(), "the value comes from here");
    let is_list_of_names =
        value.items().is_some_and(|items| items.iter().all(|item| item.as_text().is_some()));
    match attribute.name.as_str() == "for_each" && is_list_of_names {
        true => diagnostic.help("wrap it in `toset(…)`"),
        false => diagnostic,
    }
}
