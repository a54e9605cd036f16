//! Reads the output of `show -json PLAN`. Values stay JSON text until they are asked for.

mod change;
mod error;
mod facts;
pub(crate) mod outline;
mod saved;
mod tree;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use tfvalues_data::Node;
use tfvalues_expr::Value;
use tfvalues_source::{Cause, Unknown, World};

pub use self::change::Action;
pub(crate) use self::change::Change;
pub use self::error::PlanError;
use self::outline::Outline;
pub use self::saved::SavedPlan;
use crate::address;

/// The largest file that is read as a plan.
pub const MAX_PLAN_BYTES: usize = 2 << 30;

type Raw = Option<Box<RawValue>>;

pub struct Plan {
    changes: Vec<Change>,
    by_address: HashMap<String, usize>,
    /// By the address without instance keys.
    by_block: HashMap<String, Vec<usize>>,
    prior: HashMap<String, Stored>,
    variables: BTreeMap<String, Variable>,
    relevant: Vec<Relevant>,
    unknown_reads: OnceLock<BTreeMap<String, Vec<Cause>>>,
    pub(crate) outline: Outline,
    pub(crate) saved: Option<SavedPlan>,
    timestamp: Option<String>,
    /// Planning failed, and this is what had been planned by then.
    pub errored: bool,
}

#[derive(Deserialize)]
struct PlanJson {
    format_version: String,
    // Only a plan has it. The values in it are all in `resource_changes` too.
    #[serde(rename = "planned_values")]
    _planned_values: IgnoredAny,
    #[serde(default)]
    variables: BTreeMap<String, Variable>,
    #[serde(default)]
    resource_changes: Vec<Change>,
    #[serde(default)]
    prior_state: State,
    #[serde(default)]
    configuration: Outline,
    #[serde(default)]
    relevant_attributes: Vec<Relevant>,
    timestamp: Option<String>,
    #[serde(default)]
    errored: bool,
}

#[derive(Deserialize)]
struct Variable {
    value: Raw,
}

/// An attribute that some planned change was computed from.
#[derive(Deserialize)]
struct Relevant {
    resource: String,
    #[serde(default)]
    attribute: Vec<serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    values: StateValues,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateValues {
    root_module: StateModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateModule {
    resources: Vec<Stored>,
    child_modules: Vec<StateModule>,
}

#[derive(Deserialize)]
struct Stored {
    address: String,
    deposed_key: Option<String>,
    values: Raw,
    sensitive_values: Raw,
}

/// The fields that tell the tools' other JSON files apart.
#[derive(Deserialize)]
struct Signs {
    format_version: Option<String>,
    planned_values: Option<IgnoredAny>,
    values: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    level: Option<IgnoredAny>,
}

impl Plan {
    pub fn from_json(bytes: &[u8]) -> Result<Plan, PlanError> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let json: PlanJson = serde_json::from_str(&text).map_err(|error| identify(&text, error))?;
        newer_format(&json.format_version).map_or_else(|| Ok(Plan::index(json)), Err)
    }

    /// Adds what only the saved plan holds: the source as it was planned, and the state before.
    pub fn with_saved(self, saved: Option<SavedPlan>) -> Plan {
        Plan { saved, ..self }
    }

    fn index(json: PlanJson) -> Plan {
        let mut changes = json.resource_changes;
        changes.retain(|change| change.deposed.is_none());
        let mut by_block: HashMap<String, Vec<usize>> = HashMap::new();
        for (position, change) in changes.iter().enumerate() {
            by_block.entry(address::without_keys(&change.address)).or_default().push(position);
        }
        let (mut prior, mut modules) = (HashMap::new(), vec![json.prior_state.values.root_module]);
        while let Some(module) = modules.pop() {
            let current = module.resources.into_iter().filter(|stored| stored.deposed_key.is_none());
            prior.extend(current.map(|stored| (stored.address.clone(), stored)));
            modules.extend(module.child_modules);
        }
        Plan {
            by_address: changes.iter().map(|change| change.address.clone()).zip(0..).collect(),
            by_block,
            changes,
            prior,
            variables: json.variables,
            relevant: json.relevant_attributes,
            unknown_reads: OnceLock::new(),
            outline: json.configuration,
            saved: None,
            timestamp: json.timestamp,
            errored: json.errored,
        }
    }

    /// `base`, with the source as it was planned if this is a saved plan.
    pub(crate) fn world(&self, base: Arc<dyn World>) -> Arc<dyn World> {
        self.saved.as_ref().map_or(base.clone(), |saved| saved.as_planned(base))
    }

    pub(crate) fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub(crate) fn change(&self, address: &str) -> Option<&Change> {
        self.changes.get(*self.by_address.get(address)?)
    }

    /// The changes of every instance of a block, in every instance of its module.
    pub(crate) fn changes_of_block(&self, block: &str) -> impl Iterator<Item = &Change> {
        self.by_block.get(block).into_iter().flatten().filter_map(|position| self.changes.get(*position))
    }

    /// The instances that it has no change for: reads that are done, and what `-target` leaves out.
    pub(crate) fn unlisted(&self) -> impl Iterator<Item = &String> {
        self.prior.keys().filter(|address| self.change(address).is_none())
    }

    /// An instance's attributes in the refreshed state, which is where a finished read is too.
    fn prior(&self, address: &str) -> Option<Node> {
        let stored = self.prior.get(address)?;
        Some(tree::secret_where(tree::decode(stored.values.as_deref()), stored.sensitive_values.as_deref()))
    }

    /// The root module's variables as they were given, before any conversion.
    pub fn inputs(&self) -> HashMap<String, Value> {
        let value = |variable: &Variable| Value::from_node(&tree::decode(variable.value.as_deref()));
        self.variables.iter().map(|(name, variable)| (name.clone(), value(variable))).collect()
    }

    /// Every string in the root module's sensitive variables.
    pub(crate) fn secrets(&self) -> Vec<String> {
        let mut secrets = Vec::new();
        for variable in self.outline.sensitive_variables.iter().filter_map(|name| self.variables.get(name)) {
            tree::decode(variable.value.as_deref())
                .walk(&mut |_, node| secrets.extend(node.as_str().map(String::from)));
        }
        secrets.retain(|secret| !secret.is_empty());
        secrets
    }

    /// The unknown attributes that planned changes were computed from, by their block.
    pub(crate) fn unknown_reads(&self) -> &BTreeMap<String, Vec<Cause>> {
        self.unknown_reads.get_or_init(|| {
            let mut reads: BTreeMap<String, Vec<Cause>> = BTreeMap::new();
            for (address, unknown) in
                self.relevant.iter().filter_map(|read| Some((&read.resource, self.unknown_at(read)?)))
            {
                reads
                    .entry(address::without_keys(address))
                    .or_default()
                    .extend(unknown.causes().first().cloned());
            }
            // Terraform lists them in no fixed order.
            reads
                .values_mut()
                .for_each(|causes| causes.sort_by_key(|it| (it.subject.clone(), it.attribute.clone())));
            reads
        })
    }

    fn unknown_at(&self, read: &Relevant) -> Option<Unknown> {
        let planned = self.change(&read.resource).filter(|change| change.has_unknowns())?.after();
        let name = read.attribute.first().and_then(|name| name.as_str());
        name.map_or(Some(&planned), |name| planned.get(name))?.all_unknowns()
    }
}

fn newer_format(version: &str) -> Option<PlanError> {
    let major: u32 = version.split('.').next()?.parse().ok()?;
    (major > 1).then(|| PlanError::NewerFormat(major.to_string()))
}

fn identify(text: &str, error: serde_json::Error) -> PlanError {
    match text.trim_start().chars().next() {
        None => return PlanError::Empty,
        Some('{') => {}
        Some(_) if serde_json::from_str::<IgnoredAny>(text).is_ok() => return PlanError::OtherJson,
        Some(_) => return PlanError::NotJson,
    }
    let signs = match Signs::deserialize(&mut serde_json::Deserializer::from_str(text)) {
        Ok(signs) => signs,
        Err(error) => return error.into(),
    };
    match signs {
        Signs { level: Some(_), .. } => PlanError::Log,
        Signs { encrypted_data: Some(_), .. } => PlanError::Encrypted,
        Signs { lineage: Some(_), .. } | Signs { format_version: Some(_), values: Some(_), .. } => {
            PlanError::State
        }
        Signs { format_version: Some(version), planned_values, .. } => {
            newer_format(&version).unwrap_or(planned_values.map_or(PlanError::OtherJson, |_| error.into()))
        }
        _ => PlanError::OtherJson,
    }
}
