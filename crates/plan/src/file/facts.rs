//! A plan, as the evaluator asks it.

use std::collections::BTreeSet;

use tfvalues_data::Node;
use tfvalues_terraform::{Facts, InstanceKey};

use super::{Action, Change, Plan};
use crate::secrets::{has_secret, make_secret};

/// Attributes that repeat an argument of their resource and lose its sensitivity.
const ECHOES: &[(&str, &str, &str)] = &[
    ("terraform_data", "input", "output"),
    ("helm_release", "values", "metadata.values"),
    ("helm_release", "values", "metadata[0].values"),
];

impl Facts for Plan {
    fn attributes(&self, address: &str) -> Option<Node> {
        match self.change(address) {
            Some(change) if change.is_ephemeral() || change.is_going() => None,
            Some(change) => Some(with_echoes_hidden(change)),
            None => self.prior(address),
        }
    }

    fn example(&self, address: &str, attribute: &str) -> Option<Node> {
        let change = self.change(address)?;
        if change.type_name == "terraform_data" {
            // Its types are those of whatever it is given.
            return change.after().get("input").filter(|_| attribute == "output").cloned();
        }
        let is_kin =
            |other: &&Change| other.type_name == change.type_name && other.action() != Action::Create;
        let old = std::iter::once(change).chain(&self.changes).find(is_kin)?.before();
        let last_read = || self.saved.as_ref()?.last_read(address)?.get(attribute).cloned();
        old.get(attribute).cloned().or_else(last_read)
    }

    fn keys(&self, address: &str) -> Option<Vec<InstanceKey>> {
        let planned = self.changes.iter().filter(|change| !change.is_going()).map(|change| &change.address);
        // A plan that failed may have stopped at this very block, and the state then lists its old instances.
        let read = self.unlisted().filter(|_| !self.errored);
        let keys: BTreeSet<_> = planned.chain(read).filter_map(|it| key(it.strip_prefix(address)?)).collect();
        (!keys.is_empty()).then(|| keys.into_iter().collect())
    }

    fn timestamp(&self) -> Option<&str> {
        self.timestamp.as_deref()
    }
}

fn key(rest: &str) -> Option<InstanceKey> {
    let literal = serde_json::Deserializer::from_str(rest.strip_prefix('[')?).into_iter().next()?;
    match literal.ok()? {
        serde_json::Value::String(name) => Some(InstanceKey::Name(name.into())),
        other => Some(InstanceKey::Index(other.as_u64()?.try_into().ok()?)),
    }
}

fn with_echoes_hidden(change: &Change) -> Node {
    let mut attributes = change.after();
    for (_, argument, echo) in ECHOES.iter().filter(|(type_name, ..)| *type_name == change.type_name) {
        let source = attributes.get(argument).filter(|it| has_secret(it)).cloned();
        let path = echo.parse().unwrap_or_default();
        match (source, attributes.at_mut(&path)) {
            (Some(source), Some(echo)) if source == *echo => *echo = source,
            (Some(_), Some(echo)) => make_secret(echo),
            _ => {}
        }
    }
    attributes
}
