//! A place in an object, which may be empty.
//!
//! A field is *set*, *unset* (absent or null, which Go reads alike) or *hidden* (unknown). Every
//! question about a hidden field is answered with `None` or `false`, so no rule can fire on one.

use std::rc::Rc;

use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Mark, Segment, Text, text};

use crate::report::{Draft, Report};
use crate::table::{Member, Type};
use crate::{Availability, Outcome, Problem, ProblemKind, Target};

#[derive(Clone)]
pub(crate) struct Field<'a>(Rc<Place<'a>>);

#[derive(Clone)]
struct Place<'a> {
    report: &'a Report,
    parent: Option<(Field<'a>, Step<'a>)>,
    node: Option<&'a Node>,
    /// What is above it is unknown or of the wrong type, so that having no node says nothing.
    is_out_of_sight: bool,
    /// Any problem here is a guess: it lies in an open map, or guesses are being trusted.
    is_guess: bool,
    definition: Type,
    member: Option<&'static Member>,
    /// The outcome of any problem here is at best this certain.
    worst: Outcome,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node, report: &'a Report) -> Field<'a> {
        Field(Rc::new(Place {
            report,
            parent: None,
            node: Some(node),
            is_out_of_sight: false,
            is_guess: report.trusts_guesses,
            definition: Type::Any,
            member: None,
            worst: Outcome::Refused,
        }))
    }

    pub fn typed(&self, definition: Type) -> Field<'a> {
        Field(Rc::new(Place { definition, ..(*self.0).clone() }))
    }

    /// This place with another value in it.
    pub fn holding(&self, node: &'a Node) -> Field<'a> {
        Field(Rc::new(Place { node: Some(node), ..(*self.0).clone() }))
    }

    /// This field, where some version of the target would let a fault pass.
    pub fn at_worst(&self, outcome: Outcome) -> Field<'a> {
        Field(Rc::new(Place { worst: outcome.max(self.0.worst), ..(*self.0).clone() }))
    }

    pub fn get(&self, key: &'a str) -> Field<'a> {
        let member = self.0.definition.member(key);
        let definition = match self.0.definition {
            Type::Map(spelling) => Type::named(spelling),
            _ => member.map_or(Type::Any, Member::definition),
        };
        // A version without the field drops it, whatever it holds.
        let is_partial =
            member.is_some_and(|member| member.minors.availability(self.target()) == Availability::Sometimes);
        let is_open = self.map().is_some_and(|map| map.open.is_some());
        Field(Rc::new(Place {
            parent: Some((self.clone(), Step::Key(key))),
            node: self.map().and_then(|map| map.get(key)),
            is_out_of_sight: is_open || (self.map().is_none() && !self.is_unset()),
            is_guess: self.0.is_guess || is_open,
            definition,
            member,
            worst: self.0.worst.max(if is_partial { Outcome::Likely } else { Outcome::Refused }),
            ..*self.0
        }))
    }

    pub fn items(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let list = self.clone();
        let definition = if let Type::List(item) = self.0.definition { Type::named(item) } else { Type::Any };
        let (items, report) = (self.node().and_then(Node::as_list).unwrap_or_default(), self.report());
        items.iter().take_while(|_| report.may_visit()).enumerate().map(move |(index, item)| {
            let parent = Some((list.clone(), Step::Index(index)));
            Field(Rc::new(Place { parent, node: Some(item), definition, ..*list.0 }))
        })
    }

    /// The entries whose keys are known.
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> + use<'a> {
        let (parent, report) = (self.clone(), self.report());
        let keys = self.map().into_iter().flat_map(|map| map.entries.keys().filter_map(Text::known));
        keys.take_while(|_| report.may_visit()).map(move |key| (key, parent.get(key)))
    }

    pub fn parent(&self) -> Option<&Field<'a>> {
        self.0.parent.as_ref().map(|(parent, _)| parent)
    }

    pub fn report(&self) -> &'a Report {
        self.0.report
    }

    pub fn target(&self) -> Target {
        self.0.report.target
    }

    pub fn definition(&self) -> Type {
        self.0.definition
    }

    /// Its line in the type table. An item of a list has that of the list.
    pub fn member(&self) -> Option<&'static Member> {
        self.0.member
    }

    pub fn node(&self) -> Option<&'a Node> {
        self.0.node
    }

    pub fn map(&self) -> Option<&'a Map> {
        self.node()?.as_map()
    }

    /// The value, unless it is a guess that could lead to a problem not marked as one.
    fn certain(&self) -> Option<&'a Node> {
        self.node().filter(|node| !node.mark.guess || self.0.is_guess)
    }

    pub fn is_guess(&self) -> bool {
        self.0.is_guess
    }

    pub fn is_set(&self) -> bool {
        self.certain().is_some_and(|node| !matches!(node.value, Value::Null | Value::Unknown(_)))
    }

    pub fn is_unset(&self) -> bool {
        self.is_absent() || self.certain().is_some_and(Node::is_null)
    }

    pub fn is_hidden(&self) -> bool {
        !self.is_set() && !self.is_unset()
    }

    /// Whether it is unset, or an empty string or container.
    pub fn is_blank(&self) -> bool {
        match self.certain().map(|node| &node.value) {
            Some(Value::String(text)) => text.is_empty(),
            Some(Value::List(items)) => items.is_empty(),
            Some(Value::Map(map)) => {
                matches!(self.0.definition, Type::Map(_)) && map.entries.is_empty() && map.open.is_none()
            }
            _ => self.is_unset(),
        }
    }

    /// Whether it is certainly not blank.
    pub fn is_filled(&self) -> bool {
        self.is_set() && !self.is_blank() && self.node().is_some_and(|node| node.own_unknown().is_none())
    }

    /// The string, which is empty if the field is unset.
    pub fn str(&self) -> Option<&'a str> {
        if self.is_unset() { Some("") } else { self.certain()?.as_str() }
    }

    /// Whether the string, which is empty if the field is unset, is certainly one of `values`.
    pub fn is_any(&self, values: &[&str]) -> bool {
        self.str().is_some_and(|value| values.contains(&value))
    }

    pub fn int(&self) -> Option<i64> {
        if let Value::Number(number) = &self.certain()?.value { number.to_i64() } else { None }
    }

    /// The number, or `default` if the field is unset.
    pub fn int_or(&self, default: i64) -> Option<i64> {
        if self.is_unset() { Some(default) } else { self.int() }
    }

    pub fn bool(&self) -> Option<bool> {
        self.certain()?.as_bool()
    }

    pub fn is_true(&self) -> bool {
        self.bool() == Some(true)
    }

    /// Whether it is false or unset, which Go reads alike.
    pub fn is_off(&self) -> bool {
        self.is_unset() || self.bool() == Some(false)
    }

    /// Whether its map certainly has no such key. A null there is an entry with an empty value.
    pub fn is_absent(&self) -> bool {
        self.node().is_none() && !self.0.is_out_of_sight
    }

    pub fn key(&self) -> Option<&'a Text> {
        let (parent, Step::Key(key)) = self.0.parent.as_ref()? else { return None };
        parent.map()?.key(key)
    }

    /// Its key for a message, with a secret kept apart.
    pub fn quoted_key(&self) -> Text {
        match (self.key(), &self.0.parent) {
            (Some(key), _) => key.clone(),
            (None, Some((_, Step::Key(key)))) => (*key).into(),
            _ => Text::default(),
        }
    }

    /// What a message calls it: "`ports`", "an item of `ports`".
    pub fn name(&self) -> Text {
        match &self.0.parent {
            None => "the document".into(),
            Some((list, Step::Index(_))) => text!["an item of ", list.name()],
            Some(_) => text!["`", self.quoted_key(), "`"],
        }
    }

    /// Its scalar for a message, on one short line and with a secret kept apart.
    pub fn quoted(&self) -> Text {
        const MAX_QUOTED_BYTES: usize = 100;
        let Some(node) = self.node() else { return Text::default() };
        match &node.value {
            Value::String(text) => {
                match text.as_str().find(['\n', '\r']).unwrap_or(text.len()).min(MAX_QUOTED_BYTES) {
                    end if end < text.len() => text![text.slice(0..end), "…"],
                    _ => text.clone(),
                }
            }
            Value::Number(number) => Text::new(number.to_string(), node.mark.clone()),
            Value::Bool(bool) => Text::new(bool.to_string(), node.mark.clone()),
            _ => node.describe().into(),
        }
    }

    pub fn path(&self) -> KeyPath {
        let steps = std::iter::successors(self.0.parent.as_ref(), |(parent, _)| parent.0.parent.as_ref());
        let mut segments: Vec<Segment> = steps
            .map(|(_, step)| match *step {
                Step::Key(key) => Segment::Key(key.into()),
                Step::Index(index) => Segment::Index(index),
            })
            .collect();
        segments.reverse();
        KeyPath(segments)
    }

    /// Whether this, or what holds its place, is a `null`, `""`, `[]` or `{}` that the user wrote.
    /// No template can have left anything out of that.
    pub fn is_written_empty(&self) -> bool {
        let Some(node) = self.node() else { return self.parent().is_some_and(Field::is_written_empty) };
        let is_empty_map = node.as_map().is_some_and(|map| map.entries.is_empty());
        (self.is_blank() || is_empty_map) && node.mark.span().is_supplied()
    }

    fn mark(&self) -> Mark {
        match (self.node(), self.parent()) {
            (Some(node), _) => node.mark.clone(),
            (None, parent) => parent.map_or(Mark::NONE, Field::mark),
        }
    }

    pub fn problem(&self, kind: ProblemKind, message: impl Into<Text>) -> Draft<'_, 'a> {
        let mut mark = self.mark();
        mark.guess |= self.0.is_guess;
        let problem = Problem {
            kind,
            outcome: self.0.worst,
            path: self.path(),
            mark,
            in_key: false,
            related: Vec::new(),
            message: message.into(),
            detail: Text::default(),
            suggestion: None,
            rests_on_absence: false,
        };
        Draft::new(self, problem)
    }
}
