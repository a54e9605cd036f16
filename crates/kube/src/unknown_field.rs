//! Reports a field that the server drops, with the one that was most likely meant.

use tfvalues_source::{KeyPath, nearest, text};

use crate::field::Field;
use crate::report::Draft;
use crate::table::Type;
use crate::{Availability, Outcome, ProblemKind, Suggestion};

/// How far up a misplaced field is looked for. An item and its list count as two levels.
const LEVELS_UP: usize = 2;

pub(crate) fn draft<'f, 'a>(field: &'f Field<'a>) -> Draft<'f, 'a> {
    field.problem(ProblemKind::UnknownField, text!["Kubernetes will drop ", field.name()]).in_key()
}

pub(crate) fn in_struct(field: &Field<'_>, parent: &Field<'_>) {
    let (key, target) = (field.quoted_key(), field.target());
    let title = parent.definition().title().unwrap_or_default();
    if let Some(member) = field.member() {
        let (first, last) = (member.minors.0.start(), member.minors.0.end());
        let when =
            if target.is_before(*first) { format!("from 1.{first}") } else { format!("up to 1.{last}") };
        return draft(field).detail(format!("{title} has this field only {when}")).report(Outcome::Dropped);
    }
    let members = parent.definition().members().iter();
    let names = members.filter(|member| member.minors.availability(target) != Availability::Never);
    let meant = nearest(key.as_str(), names.map(|member| member.name));
    let may_be_new = meant.is_none() && target.is_newer_than_known();
    let suggestion = meant.map(|meant| Suggestion::Key(meant.to_owned()));
    draft(field)
        .detail(format!("{title} has no such field"))
        .suggest(suggestion.or_else(|| home_of(key.as_str(), parent).map(Suggestion::Move)))
        .report(if may_be_new { Outcome::Possible } else { Outcome::Dropped });
}

/// The one place a level below `parent`, or else just above it, that has a field `key`.
fn home_of(key: &str, parent: &Field<'_>) -> Option<KeyPath> {
    let has_key = |definition: Type| definition.member(key).is_some();
    let mut below = parent
        .definition()
        .members()
        .iter()
        .filter(|member| member.name != "status" && has_key(member.definition()));
    if let (Some(only), None) = (below.next(), below.next()) {
        return Some(parent.path().key(only.name).key(key));
    }
    let mut above = std::iter::successors(parent.parent(), |field| field.parent()).take(LEVELS_UP);
    above.find(|field| has_key(field.definition())).map(|field| field.path().key(key))
}
