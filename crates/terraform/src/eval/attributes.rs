//! What reading a resource or data source gives.
//!
//! With no provider schemas, only what is configured is known, and only as far as no provider could
//! change it. Nothing is ever absent or null for certain, unless a plan or a state says so.

use std::collections::BTreeSet;
use std::rc::Rc;

use tfvalues_expr::{Access, Kind, Type, Value};
use tfvalues_source::{Cause, Mark, Origin, Reason, Text, Unknown};

use super::Evaluator;
use super::member::Member;
use super::{data_sources, secrets};
use crate::Mode;

impl Member {
    /// The cause of what its provider decides. The reference that reads it adds its place.
    pub fn undecided(&self, attribute: Option<&str>) -> Unknown {
        let reason = if self.mode == Some(Mode::Data) { Reason::DataSource } else { Reason::Resource };
        Cause {
            reason,
            subject: self.address.clone(),
            attribute: attribute.map(Into::into),
            origin: Origin::NONE,
        }
        .into()
    }
}

impl Evaluator {
    /// A whole instance: a module's outputs, or a resource's attributes.
    pub(super) fn object(&self, member: &Rc<Member>) -> Value {
        if member.mode.is_none() {
            return self.outputs(member);
        }
        let recorded = self.recorded(member).and_then(Value::entries).unwrap_or_default();
        let names: BTreeSet<&str> = (member.argument_names().into_iter().map(|name| name.as_str()))
            .chain(recorded.iter().map(|(name, _)| name.as_str()))
            .chain(data_sources::results(member).iter().copied())
            .chain(secrets::of_type(member).iter().copied())
            .collect();
        let attributes = names.into_iter().map(|name| (Text::from(name), self.attribute(member, name)));
        Value::open_object(attributes, member.undecided(None), Mark::NONE)
    }

    /// An attribute, followed as far into `steps` as is needed to spare them a false error.
    pub(super) fn attribute_at(&self, member: &Member, name: &str, steps: &[Access]) -> (Value, usize) {
        let mut value = self.attribute(member, name);
        if self.recorded(member).is_some() || data_sources::results(member).contains(&name) {
            return (value, 0);
        }
        for (taken, step) in steps.iter().enumerate() {
            if !step.key.is_known() || matches!(value.kind, Kind::Unknown(..)) {
                return (value, taken);
            }
            value = configured_member(&value, &step.key)
                .unwrap_or_else(|| Value::unknown(member.undecided(Some(name)), Mark::NONE));
        }
        (value, steps.len())
    }

    fn attribute(&self, member: &Member, name: &str) -> Value {
        let undecided = || Value::unknown(member.undecided(Some(name)), Mark::NONE);
        let compute = || {
            let value = self.best_known(member, name).unwrap_or_else(undecided);
            if secrets::is_secret(member, name) {
                value.sensitive(&self.configuration.sources)
            } else {
                value
            }
        };
        self.demand(&member.attributes, member.subject(name, member.block.header()), compute)
            .unwrap_or_else(undecided)
    }

    fn best_known(&self, member: &Member, name: &str) -> Option<Value> {
        let is_result = data_sources::results(member).contains(&name);
        let own = || match is_result {
            true => self.pure_result(member, name),
            false => self.configured(member, name),
        };
        let Some(recorded) = self.recorded(member).and_then(|attributes| attributes.get(name)) else {
            return own();
        };
        let may_be_stale = self.options.facts.as_ref().is_some_and(|facts| facts.may_be_stale());
        let is_blanked = matches!(recorded.kind, Kind::Unknown(..));
        match (may_be_stale || is_result || is_blanked).then(own).flatten() {
            Some(own) if may_be_stale => Some(refreshed(&recorded, &own)),
            // Ours is traced, and knows its secrets.
            Some(own) if own.equals(&recorded) == Some(true) => Some(own),
            // One unknown blanks a whole string in a plan, and ours keeps the rest.
            Some(own) if is_blanked && own.as_text().is_some_and(|it| it.has_holes() && !it.is_hole()) => {
                Some(own.inheriting(&secrecy_of(&recorded)))
            }
            _ => Some(self.typed(member, name, recorded)),
        }
    }

    /// An unknown with no type would turn any number or bool that it is unified with into a guess.
    fn typed(&self, member: &Member, name: &str, recorded: Value) -> Value {
        let Kind::Unknown(unknown, _) = &recorded.kind else { return recorded };
        let example = self.options.facts.as_ref().and_then(|facts| facts.example(&member.address, name));
        match example.map(|example| Value::from_node(&example).ty()) {
            Some(ty @ (Type::Number | Type::Bool | Type::String)) => {
                Value::unknown_of(ty, unknown.clone(), recorded.mark.clone())
            }
            _ => recorded,
        }
    }

    fn configured(&self, member: &Member, name: &str) -> Option<Value> {
        let is_argument = member.argument_names().iter().any(|written| written.as_str() == name);
        let argument = is_argument.then(|| self.argument(member, name))??;
        Some(as_provided(name, &argument.value, &member.undecided(Some(name))))
    }

    /// The attributes that the plan or state has.
    fn recorded<'a>(&self, member: &'a Member) -> Option<&'a Value> {
        let look_up = || Some(Value::from_node(&self.options.facts.as_ref()?.attributes(&member.address)?));
        member.facts.get_or_init(look_up).as_ref()
    }
}

/// The endings of the arguments that providers declare as maps, or as values of any type.
const MAP_ARGUMENTS: [&str; 10] = [
    "annotations",
    "data",
    "input",
    "keepers",
    "labels",
    "manifest",
    "tags",
    "triggers",
    "variables",
    "vars",
];

/// The value configured under `name`, as the provider gives it back.
///
/// The provider may fill in a null or an object's other attributes, make a string of a number or bool, and
/// make a set of a list, so those are unknown or guesses.
fn as_provided(name: &str, value: &Value, undecided: &Unknown) -> Value {
    let bare = Mark::at(value.mark.span());
    let guessed = Mark { guess: true, ..bare.clone() };
    let is_map = MAP_ARGUMENTS.iter().any(|ending| name.ends_with(ending)) && name != "metadata";
    let entries = |object: &Value| {
        let entries = object.entries().unwrap_or_default().into_iter();
        let provided = |(key, member): (Text, Value)| {
            let member = as_provided(if is_map { name } else { key.as_str() }, &member, undecided);
            (key, member)
        };
        entries.map(provided).collect::<Vec<_>>()
    };
    let open =
        |object: &Value| Value::open_object(entries(object), undecided.clone(), Mark::at(object.mark.span()));
    match &value.kind {
        Kind::String(_) | Kind::Unknown(..) => value.clone(),
        Kind::Null(_) => Value::unknown(undecided.clone(), Mark::NONE),
        Kind::Bool(_) | Kind::Number(_) => value.inheriting(&guessed),
        Kind::Mapping(mapping) if mapping.open.is_some() => value.clone(),
        Kind::Mapping(_) if is_map => Value::object(entries(value), bare),
        Kind::Mapping(_) => open(value),
        Kind::Sequence(_) => {
            let items = value.items().unwrap_or_default();
            match items.iter().find_map(Value::own_unknown) {
                _ if items.iter().any(|item| item.as_mapping().is_none()) => value.inheriting(&guessed),
                Some(unknown) => Value::unknown(unknown, Mark::NONE),
                None if items.is_empty() => Value::unknown(undecided.clone(), Mark::NONE),
                None => Value::tuple(items.iter().map(open), bare),
            }
        }
    }
}

/// One step into a configured value. Only the schema says whether a lone block is an object or a list of one.
fn configured_member(value: &Value, key: &Value) -> Option<Value> {
    let index = key.as_number().and_then(|index| usize::try_from(index.to_i64()?).ok());
    match (value.items(), index) {
        (Some(items), Some(index)) => items.into_iter().nth(index),
        (Some(items), None) => items.first().filter(|_| items.len() == 1)?.get(key.as_str()?),
        (None, Some(0)) => value.as_mapping().map(|_| value.clone()),
        (None, _) => value.get(key.as_str()?),
    }
}

fn secrecy_of(value: &Value) -> Mark {
    Mark { secret: value.has_secret(), ..Mark::NONE }
}

/// A recorded value, with the changes that the next apply will make to it.
fn refreshed(recorded: &Value, configured: &Value) -> Value {
    let mark = Mark::at(configured.mark.span());
    if let (Some(old), Some(new)) = (recorded.items(), configured.items())
        && old.len() == new.len()
        && (!configured.is_known() || recorded.has_secret())
    {
        return Value::tuple(old.iter().zip(&new).map(|(old, new)| refreshed(old, new)), mark);
    }
    match (recorded.entries(), configured.as_mapping()) {
        (Some(old), Some(mapping)) => {
            let kept = old.into_iter().filter(|_| mapping.open.is_some());
            let new = configured.entries().unwrap_or_default().into_iter().map(|(key, new)| {
                let value =
                    recorded.get(key.as_str()).map_or_else(|| new.clone(), |old| refreshed(&old, &new));
                (key, value)
            });
            Value::object(kept.chain(new), mark)
        }
        _ if !configured.is_known() => recorded.inheriting(&secrecy_of(configured)),
        _ => configured.inheriting(&secrecy_of(recorded)),
    }
}
