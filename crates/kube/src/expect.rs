//! The expectations that rules have of a field. Each passes if the field is hidden, and gives the
//! field back for the next.

use std::hash::Hash;
use std::ops::RangeInclusive;

use foldhash::HashMap;
use tfvalues_data::{Node, Value};
use tfvalues_source::{Text, nearest, text};

use crate::field::Field;
use crate::formats::Format;
use crate::report::Draft;
use crate::{Expected, Outcome, ProblemKind, Suggestion};

impl<'a> Field<'a> {
    /// Applies `rule` if the field is there, as the server does for an optional struct.
    pub fn if_set<Ignored>(&self, rule: impl FnOnce(&Field<'a>) -> Ignored) {
        if self.map().is_some() {
            rule(self);
        }
    }

    pub fn each<Ignored>(&self, mut rule: impl FnMut(&Field<'a>) -> Ignored) {
        for item in self.items() {
            rule(&item);
        }
    }

    pub fn invalid(&self, message: impl Into<Text>) -> Draft<'_, 'a> {
        self.problem(ProblemKind::InvalidValue, message)
    }

    /// A problem between this field and `other`. The message goes on from this field's name.
    pub fn conflict(&self, other: &Field<'_>, predicate: impl Into<Text>) -> Draft<'_, 'a> {
        self.problem(ProblemKind::Conflict, text![self.name(), " ", predicate.into()]).related(other)
    }

    pub fn wrong_type(&self, expected: Expected) {
        let found = match (expected, self.node().map(|node| &node.value)) {
            (Expected::Integer | Expected::IntegerOrString, Some(Value::Number(_))) => self.quoted(),
            _ => self.node().map_or("null", Node::describe).into(),
        };
        let title = self.definition().title().map(|title| format!("Kubernetes reads it as {title}"));
        self.problem(
            ProblemKind::WrongType,
            text![self.name(), " must be ", expected.describe(), ", but is ", found],
        )
        .detail(title.unwrap_or_default())
        .refuse();
    }

    pub fn missing(&self) {
        let state = if self.node().is_some() { " must not be empty" } else { " is required" };
        let owner = self.parent().and_then(|parent| parent.definition().title());
        self.problem(ProblemKind::MissingField, text![self.name(), state])
            .detail(owner.map(|title| format!("{title} needs it")).unwrap_or_default())
            .wanting([self.path()])
            .refuse();
    }

    pub fn required(&self) -> Self {
        if self.is_blank() {
            self.missing();
        }
        self.clone()
    }

    /// For a field that may be left out, but not be an empty string.
    pub fn not_empty(&self) -> Self {
        if self.is_set() { self.required() } else { self.clone() }
    }

    /// Refuses the field if it is filled. `when` goes on from "is not allowed".
    pub fn forbidden(&self, other: &Field<'_>, when: &str) {
        if self.is_filled() {
            self.conflict(other, format!("is not allowed {when}")).refuse();
        }
    }

    /// An empty string passes.
    pub fn is(&self, format: &Format) -> Self {
        if self.str().is_some_and(|value| !value.is_empty() && !(format.accepts)(value)) {
            self.invalid(text![self.name(), " is `", self.quoted(), "`, which is not ", format.name])
                .detail(format.rule)
                .refuse();
        }
        self.clone()
    }

    pub fn keys_are(&self, format: &Format) -> Self {
        for (_, entry) in self.entries().filter(|(key, _)| !(format.accepts)(key)) {
            entry.invalid(text![entry.name(), " is not ", format.name]).detail(format.rule).in_key().refuse();
        }
        self.clone()
    }

    /// An empty string passes.
    pub fn one_of(&self, values: &[&str]) -> Self {
        if self.str().is_some_and(|value| !value.is_empty() && !values.contains(&value)) {
            let meant = self.str().and_then(|value| nearest(value, values.iter().copied()));
            let may_be_new = meant.is_none() && self.target().is_newer_than_known();
            self.not_among(values).report(if may_be_new { Outcome::Possible } else { Outcome::Refused });
        }
        self.clone()
    }

    pub fn not_among(&self, values: &[&str]) -> Draft<'_, 'a> {
        let meant = self.str().and_then(|value| nearest(value, values.iter().copied()));
        self.invalid(text![self.name(), " cannot be `", self.quoted(), "`"])
            .detail(format!("it must be {}", alternatives(values)))
            .suggest(meant.map(|meant| Suggestion::Value(meant.to_owned())))
    }

    /// One of the values that the type table lists for it.
    pub fn listed(&self) -> Self {
        match self.member().map(|member| member.values()) {
            Some(values) if !values.is_empty() => self.one_of(&values),
            _ => self.clone(),
        }
    }

    pub fn within(&self, range: RangeInclusive<i64>) -> Self {
        if self.int().is_some_and(|int| !range.contains(&int)) {
            let bounds = match range.into_inner() {
                (least, i64::MAX) => format!("at least {least}"),
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("from {least} to {most}"),
            };
            self.invalid(text![self.name(), " must be ", bounds, ", but is ", self.quoted()]).refuse();
        }
        self.clone()
    }

    pub fn at_least(&self, least: i64) -> Self {
        self.within(least..=i64::MAX)
    }

    pub fn at_most_items(&self, most: usize) -> Self {
        if self.items().count() > most {
            self.invalid(text![self.name(), format!(" may have at most {most} items")]).refuse();
        }
        self.clone()
    }

    pub fn at_most_one(&self, keys: &[&'a str]) -> Self {
        let mut set = keys.iter().map(|key| self.get(key)).filter(Field::is_set);
        if let (Some(first), Some(second)) = (set.next(), set.next()) {
            second
                .conflict(&first, text!["is not allowed together with ", first.name()])
                .detail("only one of them may be set; null removes a default")
                .refuse();
        }
        self.clone()
    }

    pub fn at_least_one(&self, keys: &[&'a str]) -> Self {
        if keys.iter().all(|key| self.get(key).is_blank()) {
            self.problem(ProblemKind::MissingField, text![self.name(), " needs ", alternatives(keys)])
                .wanting(keys.iter().map(|key| self.path().key(key)))
                .refuse();
        }
        self.clone()
    }

    pub fn exactly_one(&self, keys: &[&'a str]) -> Self {
        self.at_most_one(keys).at_least_one(keys)
    }

    /// No two items of this list have the same non-empty string at `key`.
    pub fn unique(&self, key: &'a str) -> Self {
        distinct_strings(self.items().map(|item| item.get(key)));
        self.clone()
    }
}

pub(crate) fn distinct_strings<'a>(fields: impl Iterator<Item = Field<'a>>) {
    distinct(fields.filter_map(|field| Some((field.str().filter(|value| !value.is_empty())?, field))));
}

/// Refuses each field whose identity an earlier one has.
pub(crate) fn distinct<'a, Identity: Hash + Eq>(fields: impl Iterator<Item = (Identity, Field<'a>)>) {
    let mut seen = HashMap::default();
    for (identity, field) in fields {
        if let Some(earlier) = seen.insert(identity, field.clone()) {
            let value =
                if field.map().is_some() { Text::default() } else { text![": `", field.quoted(), "`"] };
            field.conflict(&earlier, text!["repeats an earlier one", value]).refuse();
        }
    }
}

/// "`a`, `b` or `c`".
fn alternatives(values: &[&str]) -> String {
    const MAX_LISTED: usize = 12;
    let quoted: Vec<String> = values.iter().take(MAX_LISTED).map(|value| format!("`{value}`")).collect();
    match quoted.split_last() {
        _ if values.len() > MAX_LISTED => {
            format!("{} or one of {} more", quoted.join(", "), values.len() - MAX_LISTED)
        }
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}
