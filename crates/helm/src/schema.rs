//! `values.schema.json`.

use std::fmt;
use std::sync::OnceLock;

use boon::{
    CompileError, Compiler, ErrorKind, InstanceToken, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError,
};
use percent_encoding::percent_decode_str;
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::{Node, Value};
use tfvalues_source::{KeyPath, Segment, Span, Text, text};

use crate::{Failure, File};

const URL: &str = "file:///values.schema.json";

/// One way in which the values do not meet a chart's schema.
#[derive(Clone, Debug)]
pub struct Violation {
    /// From the top of the user's values. For a key that is unknown or missing, it ends in that key.
    pub path: KeyPath,
    pub kind: ViolationKind,
    /// What is said of the path, such as "must be a map, not a string". It quotes no value.
    pub message: String,
    /// The part of the schema that says so.
    pub schema: Span,
    /// It rests on an unknown or a guess.
    pub guess: bool,
}

#[derive(Clone, Debug)]
pub enum ViolationKind {
    /// `allowed` holds JSON Schema's names, such as `integer`.
    Type {
        allowed: Vec<String>,
    },
    /// `enum` or `const`.
    Enum {
        allowed: Vec<Node>,
    },
    /// `additionalProperties: false`.
    UnknownKey {
        allowed: Vec<String>,
    },
    MissingKey,
    Other,
}

/// A schema that the values were not checked against.
#[derive(Clone, Debug)]
pub struct UncheckedSchema {
    /// Such as `app/charts/common`.
    pub chart: String,
    /// Such as "it refers to https://…".
    pub reason: String,
}

impl Violation {
    pub fn sentence(&self) -> Text {
        let subject = if self.path.is_root() { "the values".to_owned() } else { format!("`{}`", self.path) };
        text!["values don't meet the chart's schema: ", subject, " ", self.message.as_str()]
    }
}

pub(crate) struct Schema {
    text: Text,
    json: Result<serde_json::Value, String>,
    compiled: OnceLock<Result<(Schemas, SchemaIndex), String>>,
    /// The schema with its spans, which only a violation needs.
    traced: OnceLock<Node>,
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schema").finish_non_exhaustive()
    }
}

impl Schema {
    pub fn parse(file: &File) -> Schema {
        let json = serde_json::from_slice(&file.bytes).map_err(|error| error.to_string());
        Schema { text: file.text().clone(), json, compiled: OnceLock::new(), traced: OnceLock::new() }
    }

    pub fn json(&self) -> Option<&serde_json::Value> {
        self.json.as_ref().ok()
    }

    /// Checks the values of one chart, which stand at `path`. An `Err` says why they could not be checked.
    pub fn validate(&self, values: &Node, path: &KeyPath) -> Result<Vec<Failure>, String> {
        let json = match &self.json {
            Ok(json) => json,
            Err(why) => {
                let message = text!["cannot load values.schema.json: ", why.as_str()];
                return Ok(vec![Failure::BrokenFile { span: self.text.mark().span().part(0..0), message }]);
            }
        };
        let (schemas, root) = self.compiled.get_or_init(|| compile(json)).as_ref().map_err(String::clone)?;
        let instance = json::to_serde(values);
        let Err(error) = schemas.validate(&instance, *root) else { return Ok(Vec::new()) };
        let mut collector = Collector { schema: self, values, violations: Vec::new() };
        collector.collect(&error, false);
        collector.violations.sort_by(|a, b| (&a.path, &a.message).cmp(&(&b.path, &b.message)));
        collector.violations.dedup_by(|a, b| a.path == b.path && a.message == b.message);
        let rooted = |violation: Violation| Violation { path: path.join(&violation.path.0), ..violation };
        Ok(collector
            .violations
            .into_iter()
            .map(|violation| Failure::Schema(Box::new(rooted(violation))))
            .collect())
    }

    /// The part of the schema at a URL, with the key that holds it.
    fn part(&self, url: &str) -> Option<(Option<&Text>, &Node)> {
        let decode =
            || json::decode(&self.text, Numbers::Exact).map(|document| document.root).unwrap_or_default();
        let pointer = percent_decode_str(url.split_once('#')?.1).decode_utf8().ok()?;
        pointer.split('/').skip(1).try_fold((None, self.traced.get_or_init(decode)), |(key, node), token| {
            let token = token.replace("~1", "/").replace("~0", "~");
            match &node.value {
                Value::List(items) => Some((key, items.get(token.parse::<usize>().ok()?)?)),
                _ => {
                    node.as_map()?.entries.get_key_value(token.as_str()).map(|(key, node)| (Some(key), node))
                }
            }
        })
    }
}

fn compile(json: &serde_json::Value) -> Result<(Schemas, SchemaIndex), String> {
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    // The default loader would let a chart read any file.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.add_resource(URL, json.clone()).map_err(|error| error.to_string())?;
    match compiler.compile(URL, &mut schemas) {
        Ok(root) => Ok((schemas, root)),
        Err(CompileError::LoadUrlError { url, .. } | CompileError::UnsupportedUrlScheme { url }) => {
            Err(format!("it refers to {}", url.trim_start_matches("file:///")))
        }
        Err(error) => Err(format!("it does not compile: {error}")),
    }
}

struct Collector<'a> {
    schema: &'a Schema,
    values: &'a Node,
    violations: Vec<Violation>,
}

impl Collector<'_> {
    /// `depends` says that other values decided whether this part of the schema applies.
    fn collect(&mut self, error: &ValidationError, depends: bool) {
        let is_conditional = |token| matches!(token, "then" | "else" | "dependencies" | "dependentSchemas");
        let depends = depends || error.schema_url.split('/').any(is_conditional);
        let path = instance_path(error);
        let Some(node) = self.values.at(&path).filter(|node| !matches!(node.value, Value::Unknown(_))) else {
            return;
        };
        let first = self.violations.len();
        match &error.kind {
            ErrorKind::Group | ErrorKind::Schema { .. } | ErrorKind::Reference { .. } | ErrorKind::AllOf => {
                return error.causes.iter().for_each(|cause| self.collect(cause, depends));
            }
            ErrorKind::AnyOf | ErrorKind::OneOf(None) => self.alternatives(error, &path, node, depends),
            _ => self.leaf(error, &path, node),
        }
        if node.mark.guess || (depends && !self.values.is_certain()) {
            self.violations.iter_mut().skip(first).for_each(|violation| violation.guess = true);
        }
    }

    /// Of several alternatives, the only one for the value's type is the one that was meant.
    fn alternatives(&mut self, error: &ValidationError, path: &KeyPath, node: &Node, depends: bool) {
        let (mut types, mut fitting) = (Vec::new(), Vec::new());
        for cause in &error.causes {
            let mut branch = Collector { violations: Vec::new(), ..*self };
            branch.collect(cause, depends);
            let wrong_type = branch.violations.iter().find_map(|violation| match &violation.kind {
                ViolationKind::Type { allowed } if violation.path == *path => Some(allowed.clone()),
                _ => None,
            });
            match wrong_type {
                Some(allowed) => types.extend(allowed),
                None => fitting.push(branch.violations),
            }
        }
        match fitting.as_mut_slice() {
            [] => self.wrong_type(error, path, node, types),
            [only] => self.violations.append(only),
            several if several.iter().any(Vec::is_empty) => {}
            several => {
                let guess = several.iter().any(|branch| branch.iter().all(|violation| violation.guess));
                let message = "fits none of the forms that the schema allows".to_owned();
                self.add(error, path.clone(), ViolationKind::Other, message, guess);
            }
        }
    }

    fn leaf(&mut self, error: &ValidationError, path: &KeyPath, node: &Node) {
        match &error.kind {
            ErrorKind::Type { want, .. } => {
                self.wrong_type(error, path, node, want.iter().map(|name| name.to_string()).collect());
            }
            ErrorKind::Enum { want } => self.not_listed(error, path, node, want),
            ErrorKind::Const { want } => self.not_listed(error, path, node, std::slice::from_ref(want)),
            ErrorKind::Required { want } => want.iter().for_each(|key| {
                let guess = node.own_unknown().is_some();
                self.add(error, path.key(key), ViolationKind::MissingKey, "is required".to_owned(), guess);
            }),
            ErrorKind::AdditionalProperties { got } => {
                got.iter().for_each(|key| self.unknown_key(error, path.key(key)));
            }
            other => self.add(error, path.clone(), ViolationKind::Other, describe(other), !node.is_certain()),
        }
    }

    fn wrong_type(&mut self, error: &ValidationError, path: &KeyPath, node: &Node, mut allowed: Vec<String>) {
        allowed.sort();
        allowed.dedup();
        let names: Vec<_> = allowed.iter().map(|name| describe_type(name)).collect();
        let is_fraction =
            matches!(node.value, Value::Number(_)) && allowed.iter().any(|name| name == "integer");
        let found = if is_fraction { "a fraction" } else { node.describe() };
        let message = format!("must be {}, not {found}", names.join(" or "));
        self.add(error, path.clone(), ViolationKind::Type { allowed }, message, false);
    }

    fn not_listed(
        &mut self,
        error: &ValidationError,
        path: &KeyPath,
        node: &Node,
        listed: &[serde_json::Value],
    ) {
        let spelt: Vec<_> = listed.iter().map(ToString::to_string).collect();
        let message =
            format!("must be {}{}", if listed.len() == 1 { "" } else { "one of " }, spelt.join(", "));
        let kind = ViolationKind::Enum { allowed: listed.iter().map(json::from_serde).collect() };
        self.add(error, path.clone(), kind, message, !node.is_certain());
    }

    fn unknown_key(&mut self, error: &ValidationError, path: KeyPath) {
        let properties =
            self.schema.part(error.schema_url).and_then(|(_, part)| part.get("properties")?.as_map());
        let allowed = properties.iter().flat_map(|map| map.entries.keys()).map(Text::to_string).collect();
        let guess = self.values.key_at(&path).is_some_and(|key| key.has_holes() || key.mark().guess);
        self.add(error, path, ViolationKind::UnknownKey { allowed }, "is not allowed".to_owned(), guess);
    }

    fn add(
        &mut self,
        error: &ValidationError,
        path: KeyPath,
        kind: ViolationKind,
        message: String,
        guess: bool,
    ) {
        let key = self.schema.part(error.schema_url).and_then(|(key, _)| key);
        let schema = key.map_or_else(|| self.schema.text.mark().span().part(0..1), |key| key.mark().span());
        self.violations.push(Violation { path, kind, message, schema, guess });
    }
}

fn instance_path(error: &ValidationError) -> KeyPath {
    let segment = |token: &InstanceToken| match token {
        InstanceToken::Prop(key) => Segment::Key((**key).into()),
        InstanceToken::Item(index) => Segment::Index(*index),
    };
    KeyPath(error.instance_location.tokens.iter().map(segment).collect())
}

fn describe_type(name: &str) -> String {
    match name {
        "object" => "a map".to_owned(),
        "array" => "a list".to_owned(),
        "integer" => "a whole number".to_owned(),
        "null" => name.to_owned(),
        _ => format!("a {name}"),
    }
}

/// Our own words wherever the validator's would quote the value, which may be secret.
fn describe(kind: &ErrorKind) -> String {
    match kind {
        ErrorKind::Pattern { want, .. } => format!("must match the pattern `{want}`"),
        ErrorKind::Format { want, .. } => format!("must be a valid {want}"),
        ErrorKind::Minimum { want, .. } => format!("must be at least {want}"),
        ErrorKind::Maximum { want, .. } => format!("must be at most {want}"),
        ErrorKind::ExclusiveMinimum { want, .. } => format!("must be more than {want}"),
        ErrorKind::ExclusiveMaximum { want, .. } => format!("must be less than {want}"),
        ErrorKind::MultipleOf { want, .. } => format!("must be a multiple of {want}"),
        ErrorKind::MinLength { want, .. } => format!("must have a length of at least {want}"),
        ErrorKind::MaxLength { want, .. } => format!("must have a length of at most {want}"),
        ErrorKind::FalseSchema | ErrorKind::Not => "is not allowed".to_owned(),
        other => format!("is refused: {other}"),
    }
}
