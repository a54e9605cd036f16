//! One entry of `resource_changes`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use tfvalues_data::Node;
use tfvalues_source::{Cause, Origin, Reason};

use super::{Raw, tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Nothing happens to it, though it may move to another address.
    Keep,
    Create,
    Update,
    Replace,
    Delete,
    /// It leaves the state and goes on existing.
    Forget,
    /// A data source is read at apply.
    Read,
}

#[derive(Deserialize)]
pub(crate) struct Change {
    pub address: String,
    pub previous_address: Option<String>,
    pub(super) deposed: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub action_reason: Option<String>,
    change: Sides,
}

#[derive(Deserialize)]
struct Sides {
    actions: Vec<String>,
    before: Raw,
    after: Raw,
    after_unknown: Raw,
    before_sensitive: Raw,
    after_sensitive: Raw,
    importing: Option<IgnoredAny>,
    #[serde(default)]
    replace_paths: Vec<Vec<serde_json::Value>>,
}

impl Change {
    pub fn action(&self) -> Action {
        let has = |name: &str| self.change.actions.iter().any(|action| action == name);
        match () {
            _ if has("create") && (has("delete") || has("forget")) => Action::Replace,
            _ if has("create") => Action::Create,
            _ if has("update") => Action::Update,
            _ if has("delete") => Action::Delete,
            _ if has("forget") => Action::Forget,
            _ if has("read") => Action::Read,
            _ => Action::Keep,
        }
    }

    pub fn is_managed(&self) -> bool {
        self.mode == "managed"
    }

    pub fn is_ephemeral(&self) -> bool {
        self.mode == "ephemeral"
    }

    pub fn is_release(&self) -> bool {
        self.is_managed() && self.type_name == "helm_release"
    }

    /// Whether it leaves the state.
    pub fn is_going(&self) -> bool {
        matches!(self.action(), Action::Delete | Action::Forget)
    }

    pub fn is_import(&self) -> bool {
        self.change.importing.is_some()
    }

    /// Whether it is a change that a data source would wait for.
    pub fn is_pending(&self) -> bool {
        self.is_managed() && self.action() != Action::Keep
    }

    pub fn has_unknowns(&self) -> bool {
        self.change.after_unknown.as_ref().is_some_and(|flags| flags.get().contains("true"))
    }

    pub fn before(&self) -> Node {
        tree::secret_where(
            tree::decode(self.change.before.as_deref()),
            self.change.before_sensitive.as_deref(),
        )
    }

    /// The planned attributes. Each unknown names this instance and its attribute as the cause.
    pub fn after(&self) -> Node {
        let cause = Cause {
            reason: if self.is_managed() { Reason::Resource } else { Reason::DataSource },
            subject: self.address.as_str().into(),
            attribute: None,
            origin: Origin::NONE,
        };
        let known = tree::decode(self.change.after.as_deref());
        let whole = tree::unknown_where(known, self.change.after_unknown.as_deref(), &cause);
        tree::secret_where(whole, self.change.after_sensitive.as_deref())
    }

    /// The attributes whose planned value is not the old one, found without decoding any value.
    pub fn touched(&self) -> Vec<String> {
        let (before, after) = (members(&self.change.before), members(&self.change.after));
        let differs = |name: &&String| {
            let [old, new] = [&before, &after].map(|side| side.get(*name).map_or("null", |raw| raw.get()));
            old != new
        };
        let mut names: Vec<String> = members(&self.change.after_unknown)
            .into_iter()
            .filter(|(_, flags)| flags.get().contains("true"))
            .map(|(name, _)| name)
            .chain(before.keys().chain(after.keys()).filter(differs).cloned())
            .collect();
        names.sort();
        names.dedup();
        names
    }

    /// The attributes whose change forces the replacement.
    pub fn replaced_by(&self) -> Vec<String> {
        let first_name = |path: &Vec<serde_json::Value>| Some(path.first()?.as_str()?.to_owned());
        let mut names: Vec<String> = self.change.replace_paths.iter().filter_map(first_name).collect();
        names.dedup();
        names
    }
}

fn members(object: &Raw) -> BTreeMap<String, &RawValue> {
    object.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}
