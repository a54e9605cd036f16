//! Internal to tfvalues, with no stable API: Kubernetes object validation.
//!
//! [`validate`] says what an API server would refuse or drop in an object. It gives structured
//! problems that carry the marks of the nodes at fault, and leaves the blaming to its caller.

mod apis;
mod custom;
mod expect;
mod field;
mod formats;
mod problem;
mod quantity;
mod report;
mod rules;
mod shape;
mod table;
mod target;
mod unchecked;
mod unknown_field;

pub use apis::api_versions;
pub use custom::Crds;
pub use problem::{Outcome, Problem, ProblemKind, Suggestion};
pub use target::{Target, TargetError};
use tfvalues_data::Node;
pub use unchecked::Unchecked;

use crate::apis::{Availability, Lookup};
use crate::field::Field;
use crate::problem::Expected;
use crate::report::Report;
use crate::table::Type;

#[derive(Clone, Debug, Default)]
pub struct Validation {
    pub problems: Vec<Problem>,
    /// Why the object, or some object in this list, was not checked.
    pub unchecked: Option<Unchecked>,
}

/// Checks one document of a manifest, read with `Dialect::Kubernetes`. An empty document is fine.
pub fn validate(object: &Node, target: Target, crds: &Crds) -> Validation {
    let pass = |trusts_guesses| {
        let report = Report::new(target, trusts_guesses);
        let unchecked = check_object(&Field::root(object, &report), crds).err();
        let unchecked = report.limit_met().or(unchecked);
        Validation { problems: report.finish(), unchecked }
    };
    let Validation { mut problems, mut unchecked } = pass(false);
    // Whatever shows only once guesses are taken as known is a guess, whichever fields it involves.
    if object.any(&|node| node.mark.guess) {
        let mut guessed = pass(true);
        guessed.problems.retain(|guess| !problems.iter().any(|proved| proved.path == guess.path));
        problems.extend(guessed.problems);
        unchecked = guessed.unchecked;
    }
    Validation { problems, unchecked }
}

fn check_object(object: &Field<'_>, crds: &Crds) -> Result<(), Unchecked> {
    if object.is_unset() {
        return Ok(());
    }
    if object.map().is_none() {
        return shape::check_document(object);
    }

    let (api_version, kind) = (object.get("apiVersion"), object.get("kind"));
    for field in [&api_version, &kind] {
        shape::check(&field.required(), Type::String);
    }
    let (Some(version_name), Some(kind_name)) = (api_version.str(), kind.str()) else {
        return Err(Unchecked::UnknownKind);
    };
    if version_name.is_empty() || kind_name.is_empty() {
        return Ok(());
    }
    if kind_name.ends_with("List") && object.map().is_some_and(|map| map.get("items").is_some()) {
        return check_list(&object.get("items"), kind_name, crds);
    }
    match apis::look_up(&api_version, &kind) {
        Lookup::Served(served) => {
            let object = object.typed(served.definition);
            shape::check(&object, served.definition);
            rules::check(&object, served);
            Ok(())
        }
        Lookup::Refused => Ok(()),
        Lookup::NotInTable => {
            Err(Unchecked::NotBuiltIn { kind: kind.quoted(), api_version: api_version.quoted() })
        }
        Lookup::Custom => custom::check(object, crds),
    }
}

/// Clients create the items of a list one by one.
fn check_list(items: &Field<'_>, list_kind: &str, crds: &Crds) -> Result<(), Unchecked> {
    shape::check(items, Type::List("any"));
    // Only a client that validates, as Helm does unless it is told not to, refuses this.
    if items.is_unset() {
        items.at_worst(Outcome::Likely).wrong_type(Expected::List);
    }
    let check_item = |item: Field<'_>| match item.get("kind").is_unset() && list_kind != "List" {
        true => Err(Unchecked::ItemsWithoutKind),
        false => check_object(&item, crds),
    };
    let unchecked: Vec<Unchecked> = items.items().filter_map(|item| check_item(item).err()).collect();
    let unknown = items.is_hidden().then_some(Unchecked::UnknownItems);
    unchecked.into_iter().next().or(unknown).map_or(Ok(()), Err)
}
