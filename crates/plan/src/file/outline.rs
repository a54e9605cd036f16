//! The outline of the source that a plan carries. It has no locals, functions or positions.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::value::RawValue;
use tfvalues_data::Node;

use super::{Raw, tree};

/// Every resource, module call and output, by its address without keys. An output is `module.a.output.x`.
#[derive(Default, Deserialize)]
#[serde(from = "ConfigurationJson")]
pub(crate) struct Outline {
    pub blocks: HashMap<String, Block>,
    pub sensitive_variables: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Block {
    address: String,
    mode: Option<String>,
    expressions: BTreeMap<String, Box<RawValue>>,
    /// An output's value.
    expression: Raw,
    count_expression: Raw,
    for_each_expression: Raw,
    pub depends_on: Vec<String>,
    module: Option<Box<Module>>,
}

/// An argument, or the nested blocks of one kind.
#[derive(Clone, Copy)]
pub(crate) struct Expression<'a>(&'a RawValue);

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigurationJson {
    root_module: Module,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module {
    resources: Vec<Block>,
    module_calls: BTreeMap<String, Block>,
    outputs: BTreeMap<String, Block>,
    variables: BTreeMap<String, Variable>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Variable {
    sensitive: bool,
}

impl From<ConfigurationJson> for Outline {
    fn from(json: ConfigurationJson) -> Outline {
        let variables = json.root_module.variables.iter().filter(|(_, variable)| variable.sensitive);
        let sensitive_variables = variables.map(|(name, _)| name.clone()).collect();
        let (mut blocks, mut pending) = (HashMap::new(), vec![(String::new(), json.root_module)]);
        while let Some((prefix, module)) = pending.pop() {
            blocks.extend(
                module.resources.into_iter().map(|block| (format!("{prefix}{}", block.address), block)),
            );
            blocks.extend(
                module.outputs.into_iter().map(|(name, block)| (format!("{prefix}output.{name}"), block)),
            );
            for (name, mut call) in module.module_calls {
                pending.extend(call.module.take().map(|called| (format!("{prefix}module.{name}."), *called)));
                blocks.insert(format!("{prefix}module.{name}"), call);
            }
        }
        Outline { blocks, sensitive_variables }
    }
}

impl Block {
    pub fn is_managed(&self) -> bool {
        self.mode.as_deref() == Some("managed")
    }

    pub fn is_resource(&self) -> bool {
        self.mode.is_some()
    }

    pub fn is_output(&self) -> bool {
        self.expression.is_some()
    }

    /// Its arguments, with `count` and `for_each` among them. `dynamic` blocks are missing.
    pub fn arguments(&self) -> impl Iterator<Item = (&str, Expression<'_>)> {
        let special = [
            ("value", &self.expression),
            ("count", &self.count_expression),
            ("for_each", &self.for_each_expression),
        ];
        let special = special.into_iter().filter_map(|(name, raw)| Some((name, raw.as_ref()?)));
        let plain = self.expressions.iter().map(|(name, raw)| (name.as_str(), raw));
        plain.chain(special).map(|(name, raw)| (name, Expression(raw)))
    }

    pub fn argument(&self, name: &str) -> Option<Expression<'_>> {
        self.arguments().find_map(|(own, expression)| (own == name).then_some(expression))
    }
}

impl Expression<'_> {
    fn members(&self) -> BTreeMap<String, &RawValue> {
        serde_json::from_str(self.0.get()).unwrap_or_default()
    }

    pub fn is_blocks(&self) -> bool {
        let is_plain = |name: &String| matches!(name.as_str(), "constant_value" | "references");
        self.0.get().starts_with('[') || !self.members().keys().all(is_plain)
    }

    /// From a `.tf.json` file the plan takes templates and comments literally, so those are no constants.
    pub fn constant(&self) -> Option<Node> {
        let raw = *self.members().get("constant_value")?;
        ["${", "%{", "\"//\""].iter().all(|sign| !raw.get().contains(sign)).then(|| tree::decode(Some(raw)))
    }

    /// Each reference in full, and then each shorter form of it.
    pub fn references(&self) -> Vec<String> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(serde_json::from_str(self.0.get()).ok()));
        while let Some(value) = pending.pop() {
            match value {
                serde_json::Value::String(reference) => found.push(reference),
                serde_json::Value::Array(items) => pending.extend(items.into_iter().rev()),
                serde_json::Value::Object(members) => pending
                    .extend(members.into_iter().filter(|(name, _)| name != "constant_value").map(|it| it.1)),
                _ => {}
            }
        }
        found
    }
}

/// A reference's names and keys: `a`, `b`, `k` and `0` for `a.b["k"][0]`.
pub(crate) fn steps(reference: &str) -> Vec<&str> {
    reference.split(['.', '[', ']', '"']).filter(|step| !step.is_empty()).collect()
}

/// How many of a reference's steps name what it refers to.
pub(crate) fn subject_length(steps: &[&str]) -> usize {
    steps.len().min(if matches!(steps.first(), Some(&("data" | "ephemeral"))) { 3 } else { 2 })
}
