//! `Chart.yaml`, and `requirements.yaml` for charts of apiVersion v1.

use std::collections::HashSet;

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Map, Node, Number, Value, go_float};
use tfvalues_source::{Span, Text, text};

use super::{File, Limit, LoadError};
use crate::version;

/// A field that the chart leaves out is empty.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub name: Text,
    pub(crate) home: Text,
    pub(crate) sources: Vec<Text>,
    pub version: Text,
    pub(crate) description: Text,
    pub(crate) keywords: Vec<Text>,
    pub(crate) maintainers: Vec<Maintainer>,
    pub(crate) icon: Text,
    pub(crate) api_version: Text,
    pub(crate) condition: Text,
    pub(crate) tags: Text,
    pub(crate) app_version: Text,
    pub(crate) deprecated: bool,
    pub(crate) annotations: Vec<(Text, Text)>,
    pub kube_version: Text,
    /// Helm tells an empty list from none.
    pub(crate) dependencies: Option<Vec<Dependency>>,
    /// `application`, `library` or nothing.
    pub(crate) kind: Text,
}

#[derive(Clone, Debug)]
pub(crate) struct Maintainer {
    pub name: Text,
    pub email: Text,
    pub url: Text,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: Text,
    /// A constraint, such as `2.x.x`.
    pub version: Text,
    pub repository: Text,
    pub(crate) condition: Text,
    pub(crate) tags: Vec<Text>,
    pub(crate) imports: Vec<Import>,
    pub(crate) alias: Text,
}

/// One item of `import-values`: two dotted paths, of which `parent` may be `.`.
#[derive(Clone, Debug)]
pub(crate) struct Import {
    pub child: String,
    pub parent: String,
}

impl Dependency {
    /// The key under which the parent's values hold this chart's.
    pub(crate) fn key(&self) -> &Text {
        if self.alias.is_empty() { &self.name } else { &self.alias }
    }

    /// The folder of a `file://` repository, relative to the chart. Helm reads it only when it is told
    /// to update dependencies.
    pub fn folder(&self) -> Option<&str> {
        self.repository.as_str().strip_prefix("file://")
    }

    /// The dotted paths of its `condition`. Helm trims the whole list, but not each path.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &str> {
        self.condition.as_str().trim().split(',').filter(|path| !path.is_empty())
    }
}

/// A fault in the file, at this place.
struct Fault(Span, Text);

impl Metadata {
    pub(super) fn parse(chart: &File, requirements: Option<&File>) -> Result<Metadata, LoadError> {
        let mut metadata = from_file(chart, Metadata::read)?;
        if let Some(requirements) = requirements {
            metadata.dependencies = from_file(requirements, dependencies)?.or(metadata.dependencies);
        }
        match metadata.dependencies.as_deref().and_then(limit_passed) {
            Some(limit) => {
                Err(LoadError::TooLarge { path: requirements.unwrap_or(chart).path.clone(), limit })
            }
            None => Ok(metadata),
        }
    }

    fn read(fields: Fields<'_>) -> Result<Metadata, Fault> {
        let api_version = fields.line("apiVersion")?;
        let metadata = Metadata {
            name: fields.line("name")?,
            home: fields.line("home")?,
            sources: fields.list("sources", line)?,
            version: fields.line("version")?,
            description: fields.line("description")?,
            keywords: fields.list("keywords", line)?,
            maintainers: fields.list("maintainers", maintainer)?,
            icon: fields.line("icon")?,
            api_version: if api_version.is_empty() { "v1".into() } else { api_version },
            condition: fields.line("condition")?,
            tags: fields.line("tags")?,
            app_version: fields.line("appVersion")?,
            deprecated: fields.flag("deprecated")?,
            annotations: fields.get("annotations").map_or(Ok(Vec::new()), annotations)?,
            kube_version: fields.line("kubeVersion")?,
            dependencies: dependencies(fields)?,
            kind: fields.line("type")?,
        };
        metadata.validate().map(|()| metadata)
    }

    fn validate(&self) -> Result<(), Fault> {
        let Metadata { name, version, kind, .. } = self;
        let (at, message) = if name.is_empty() {
            (name, text!["chart.metadata.name is required"])
        } else if name.as_str().contains('/') {
            (name, text!["chart.metadata.name \"", name, "\" is invalid"])
        } else if version.is_empty() {
            (version, text!["chart.metadata.version is required"])
        } else if !version::is_valid(version.as_str()) {
            (version, text!["chart.metadata.version \"", version, "\" is invalid"])
        } else if !matches!(kind.as_str(), "" | "application" | "library") {
            (kind, text!["chart.metadata.type must be application or library"])
        } else {
            return Ok(());
        };
        Err(Fault(at.mark().span(), message))
    }
}

fn limit_passed(dependencies: &[Dependency]) -> Option<Limit> {
    if dependencies.len() > Limit::SUBCHARTS {
        return Some(Limit::Dependencies);
    }
    let mut imports = dependencies.iter().flat_map(|dependency| &dependency.imports);
    imports.any(|import| import.parent.split('.').count() > Limit::IMPORT_KEYS).then_some(Limit::Import)
}

fn from_file<T>(file: &File, read: fn(Fields<'_>) -> Result<T, Fault>) -> Result<T, LoadError> {
    let invalid = |Fault(span, message)| LoadError::Invalid { path: file.path.clone(), span, message };
    let document = yaml::decode(file.text(), Dialect::Kubernetes)
        .map_err(|error| invalid(Fault(error.mark.span(), error.message)))?;
    let root = if document.root.is_null() { Node::map(Map::new()) } else { document.root };
    Fields::of(&root).and_then(read).map_err(invalid)
}

/// A map read as Go reads one into a struct: names in any letter case, and null for nothing.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a Map);

impl<'a> Fields<'a> {
    fn of(node: &'a Node) -> Result<Fields<'a>, Fault> {
        node.as_map().map(Fields).ok_or_else(|| wrong_type(node, "a map"))
    }

    fn get(self, name: &str) -> Option<&'a Node> {
        let in_any_case = || self.0.iter().find(|(key, _)| key.as_str().eq_ignore_ascii_case(name));
        self.0.get(name).or_else(|| Some(in_any_case()?.1)).filter(|node| !node.is_null())
    }

    fn line(self, name: &str) -> Result<Text, Fault> {
        self.get(name).map_or(Ok(Text::default()), line)
    }

    fn flag(self, name: &str) -> Result<bool, Fault> {
        self.get(name).map_or(Ok(false), |node| node.as_bool().ok_or_else(|| wrong_type(node, "a boolean")))
    }

    fn list<T>(self, name: &str, item: fn(&Node) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let Some(node) = self.get(name) else { return Ok(Vec::new()) };
        node.as_list().ok_or_else(|| wrong_type(node, "a list"))?.iter().map(item).collect()
    }
}

fn wrong_type(node: &Node, needed: &str) -> Fault {
    Fault(node.mark.span(), text!["expected ", needed, ", found ", node.describe()])
}

/// Any scalar as a string, so that `appVersion: 1.10` is "1.1".
fn string(node: &Node) -> Result<Text, Fault> {
    let string = match &node.value {
        Value::String(text) => return Ok(text.clone()),
        Value::Null => String::new(),
        Value::Bool(bool) => bool.to_string(),
        // sigs.k8s.io/yaml prints it with the precision of a float32.
        Value::Number(Number::Float(float)) => {
            go_float((*float as f32).to_string().parse().unwrap_or(*float))
        }
        Value::Number(number) => number.to_string(),
        _ => return Err(wrong_type(node, "a string")),
    };
    Ok(Text::new(string, node.mark.clone()))
}

/// A string as Helm cleans it: any space is a blank, and control characters are gone.
fn line(node: &Node) -> Result<Text, Fault> {
    let text = string(node)?;
    let clean = |c: char| if c.is_whitespace() { Some(' ') } else { (!c.is_control()).then_some(c) };
    if text.as_str().chars().all(|c| clean(c) == Some(c)) {
        return Ok(text);
    }
    Ok(text.derive(|string| string.chars().filter_map(clean).collect()))
}

fn annotations(node: &Node) -> Result<Vec<(Text, Text)>, Fault> {
    Fields::of(node)?.0.iter().map(|(key, value)| Ok((key.clone(), string(value)?))).collect()
}

fn maintainer(node: &Node) -> Result<Maintainer, Fault> {
    let fields = Fields::of(node)?;
    Ok(Maintainer { name: fields.line("name")?, email: fields.line("email")?, url: fields.line("url")? })
}

fn dependencies(fields: Fields<'_>) -> Result<Option<Vec<Dependency>>, Fault> {
    let all = fields.list("dependencies", dependency)?;
    let mut seen = HashSet::new();
    if let Some(key) = all.iter().map(Dependency::key).find(|key| !seen.insert(key.as_str())) {
        let message = text!["more than one dependency with name or alias \"", key, "\""];
        return Err(Fault(key.mark().span(), message));
    }
    Ok(fields.get("dependencies").map(|_| all))
}

fn dependency(node: &Node) -> Result<Dependency, Fault> {
    let fields = Fields::of(node)?;
    let (name, alias) = (fields.line("name")?, fields.line("alias")?);
    if !alias.as_str().chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
        let message = text!["dependency \"", &name, "\" has disallowed characters in the alias"];
        return Err(Fault(alias.mark().span(), message));
    }
    Ok(Dependency {
        name,
        version: fields.line("version")?,
        repository: fields.line("repository")?,
        condition: fields.line("condition")?,
        tags: fields.list("tags", line)?,
        imports: fields.list("import-values", |item| Ok(import(item)))?.into_iter().flatten().collect(),
        alias,
    })
}

fn import(item: &Node) -> Option<Import> {
    if let Some(export) = item.as_str() {
        return Some(Import { child: format!("exports.{export}"), parent: ".".to_owned() });
    }
    let path = |name| Some(item.get(name)?.as_str()?.to_owned());
    Some(Import { child: path("child")?, parent: path("parent")? })
}
