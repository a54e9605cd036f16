//! A state, as `terraform show -json` or `terraform state pull` prints it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value as Json;
use tfvalues_data::{self as data, Node, json};
use tfvalues_source::{KeyPath, Mark, Segment};

use crate::{Facts, InstanceKey, Mode};

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// It gives only the position, since serde's message may quote a secret.
    #[error(
        "it is not a state in JSON (line {line}, column {column}); save the output of `terraform show -json`"
    )]
    Malformed { line: usize, column: usize },
    #[error("it is not a state; save the output of `terraform show -json` or `terraform state pull`")]
    NotAState,
    #[error("it is a plan, not a state; pass it with `--plan`")]
    Plan,
    #[error("it is encrypted; save the output of `tofu show -json`")]
    Encrypted,
    #[error("its format version is {0}, which is not supported; save the output of `terraform show -json`")]
    Version(String),
}

/// The attributes that resources and data sources had at the last apply.
#[derive(Debug, Default)]
pub struct State {
    instances: HashMap<String, Recorded>,
}

#[derive(Debug)]
struct Recorded {
    attributes: Json,
    secrets: Vec<KeyPath>,
}

/// The fields of both formats.
#[derive(Deserialize)]
struct Document {
    format_version: Option<String>,
    values: Option<ShownValues>,
    planned_values: Option<serde::de::IgnoredAny>,
    encrypted_data: Option<serde::de::IgnoredAny>,
    version: Option<u64>,
    #[serde(default)]
    resources: Vec<StoredResource>,
}

#[derive(Deserialize)]
struct ShownValues {
    #[serde(default)]
    root_module: ShownModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShownModule {
    resources: Vec<ShownInstance>,
    child_modules: Vec<ShownModule>,
}

#[derive(Deserialize)]
struct ShownInstance {
    address: String,
    deposed_key: Option<String>,
    #[serde(default)]
    values: Json,
    #[serde(default)]
    sensitive_values: Json,
}

#[derive(Deserialize)]
struct StoredResource {
    module: Option<String>,
    mode: String,
    r#type: String,
    name: String,
    #[serde(default)]
    instances: Vec<StoredInstance>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredInstance {
    index_key: Json,
    deposed: Option<String>,
    attributes: Json,
    sensitive_attributes: Vec<Vec<StoredStep>>,
}

#[derive(Deserialize)]
struct StoredStep {
    /// An attribute's name, or an object that holds a key or an index as its own `value`.
    value: Json,
}

impl State {
    pub fn parse(text: &str) -> Result<State, StateError> {
        let document: Document = serde_json::from_str(text)
            .map_err(|error| StateError::Malformed { line: error.line(), column: error.column() })?;
        let mut state = State::default();
        match (document.format_version, document.version) {
            _ if document.planned_values.is_some() => return Err(StateError::Plan),
            _ if document.encrypted_data.is_some() => return Err(StateError::Encrypted),
            (Some(version), _) if version.starts_with("0.") || version.starts_with("1.") => {
                state.add_shown(document.values.map(|values| values.root_module).unwrap_or_default());
            }
            (Some(version), _) => return Err(StateError::Version(version)),
            (None, Some(4)) => document.resources.into_iter().for_each(|resource| state.add_stored(resource)),
            (None, Some(version)) => return Err(StateError::Version(version.to_string())),
            (None, None) => return Err(StateError::NotAState),
        }
        Ok(state)
    }

    fn add_shown(&mut self, module: ShownModule) {
        for instance in module.resources.into_iter().filter(|instance| instance.deposed_key.is_none()) {
            let mut secrets = Vec::new();
            json::from_serde(&instance.sensitive_values).walk(&mut |path, node| {
                secrets.extend((node.as_bool() == Some(true)).then(|| path.clone()));
            });
            self.instances.insert(instance.address, Recorded { attributes: instance.values, secrets });
        }
        module.child_modules.into_iter().for_each(|child| self.add_shown(child));
    }

    fn add_stored(&mut self, resource: StoredResource) {
        let module = resource.module.map(|module| module + ".").unwrap_or_default();
        let mode = if resource.mode == "data" { Mode::Data } else { Mode::Managed };
        for instance in resource.instances.into_iter().filter(|instance| instance.deposed.is_none()) {
            let key = match segment(&instance.index_key) {
                Some(Segment::Key(name)) => InstanceKey::Name(name),
                Some(Segment::Index(index)) => InstanceKey::Index(index),
                None => InstanceKey::None,
            };
            let address = format!("{module}{}{}.{}{key}", mode.prefix(), resource.r#type, resource.name);
            let path = |steps: &Vec<StoredStep>| {
                KeyPath(
                    steps
                        .iter()
                        .map_while(|step| segment(step.value.get("value").unwrap_or(&step.value)))
                        .collect(),
                )
            };
            let secrets = instance.sensitive_attributes.iter().map(path).collect();
            self.instances.insert(address, Recorded { attributes: untyped(instance.attributes), secrets });
        }
    }
}

fn segment(key: &Json) -> Option<Segment> {
    match key {
        Json::String(name) => Some(Segment::Key(name.as_str().into())),
        _ => Some(Segment::Index(key.as_u64()?.try_into().ok()?)),
    }
}

/// A stored state wraps an attribute that may have any type as `{"value": …, "type": …}`.
fn untyped(mut attributes: Json) -> Json {
    let is_type = |ty: &Json| ty.is_array() || matches!(ty.as_str(), Some("string" | "number" | "bool"));
    for attribute in attributes.as_object_mut().into_iter().flat_map(|attributes| attributes.values_mut()) {
        if let Some(wrapper) = attribute.as_object_mut()
            && wrapper.len() == 2
            && wrapper.get("type").is_some_and(is_type)
            && let Some(value) = wrapper.remove("value")
        {
            *attribute = value;
        }
    }
    attributes
}

impl Facts for State {
    fn attributes(&self, address: &str) -> Option<Node> {
        let recorded = self.instances.get(address)?;
        let mut attributes = json::from_serde(&recorded.attributes);
        for path in &recorded.secrets {
            // A path that leads nowhere, as one into a set does, hides all of what it was in.
            let mut reachable = std::iter::successors(Some(path.clone()), KeyPath::parent);
            let path = reachable.find(|path| attributes.at(path).is_some()).unwrap_or_default();
            if let Some(node) = attributes.at_mut(&path) {
                *node = node.within(&Mark { secret: true, ..Mark::NONE });
            }
        }
        matches!(attributes.value, data::Value::Map(_)).then_some(attributes)
    }

    fn may_be_stale(&self) -> bool {
        true
    }
}
