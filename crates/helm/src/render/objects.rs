//! `.Release`, `.Chart` and `.Capabilities`, with the Go types that they have in Helm.

use std::sync::Arc;

use tfvalues_gotemplate::{Data, List, ListType, Map, MapType, Object, Param, Result, Value};
use tfvalues_source::Text;

use super::Options;
use super::unit::Unit;
use crate::chart::{Import, Maintainer};
use crate::{Capabilities, Dependency};

/// The shape of a Go struct.
struct Shape {
    name: &'static str,
    fields: &'static [&'static str],
    /// The fields' names in JSON, if they differ. One that ends in `?` is left out when it is empty.
    json: &'static [&'static str],
}

#[rustfmt::skip]
const CHART: Shape = Shape {
    name: "struct { chart.Metadata; IsRoot bool }",
    fields: &[
        "Name", "Home", "Sources", "Version", "Description", "Keywords", "Maintainers", "Icon", "APIVersion",
        "Condition", "Tags", "AppVersion", "Deprecated", "Annotations", "KubeVersion", "Dependencies", "Type",
        "IsRoot",
    ],
    json: &[
        "name?", "home?", "sources?", "version?", "description?", "keywords?", "maintainers?", "icon?",
        "apiVersion?", "condition?", "tags?", "appVersion?", "deprecated?", "annotations?", "kubeVersion?",
        "dependencies?", "type?", "IsRoot",
    ],
};
const MAINTAINER: Shape = Shape {
    name: "*chart.Maintainer",
    fields: &["Name", "Email", "URL"],
    json: &["name?", "email?", "url?"],
};
const DEPENDENCY: Shape = Shape {
    name: "*chart.Dependency",
    fields: &["Name", "Version", "Repository", "Condition", "Tags", "Enabled", "ImportValues", "Alias"],
    json: &["name", "version?", "repository", "condition?", "tags?", "enabled?", "import-values?", "alias?"],
};
const CAPABILITIES: Shape = Shape {
    name: "*chartutil.Capabilities",
    fields: &["KubeVersion", "APIVersions", "HelmVersion"],
    json: &[],
};
const KUBE_VERSION: Shape =
    Shape { name: "chartutil.KubeVersion", fields: &["Version", "Major", "Minor"], json: &[] };
const HELM_VERSION: Shape = Shape {
    name: "version.BuildInfo",
    fields: &["Version", "GitCommit", "GitTreeState", "GoVersion"],
    json: &["version?", "git_commit?", "git_tree_state?", "go_version?"],
};

struct Struct {
    shape: &'static Shape,
    values: Vec<Value>,
}

impl Shape {
    fn of(&'static self, values: impl Into<Vec<Value>>) -> Value {
        Value::object(Struct { shape: self, values: values.into() })
    }
}

impl Struct {
    fn is(&self, shape: &Shape) -> bool {
        self.shape.name == shape.name
    }
}

impl Object for Struct {
    fn type_name(&self) -> &'static str {
        self.shape.name
    }

    fn field_names(&self) -> &'static [&'static str] {
        self.shape.fields
    }

    fn field(&self, name: &str) -> Option<Value> {
        match name {
            "GitVersion" | "String" if self.is(&KUBE_VERSION) => self.field("Version"),
            "Metadata" if self.is(&CHART) => Some(self.shape.of(self.values.clone())),
            _ => self.values.get(self.shape.fields.iter().position(|field| *field == name)?).cloned(),
        }
    }

    fn display(&self) -> Option<String> {
        Some(self.values.first().filter(|_| self.is(&KUBE_VERSION))?.as_text()?.to_string())
    }

    fn encoded_fields(&self) -> Vec<(&'static str, Value)> {
        let entry = |(name, value): (&&'static str, &Value)| match name.strip_suffix('?') {
            Some(_) if is_empty(value) => None,
            optional => Some((optional.unwrap_or(name), value.clone())),
        };
        let names = if self.shape.json.is_empty() { self.shape.fields } else { self.shape.json };
        names.iter().zip(&self.values).filter_map(entry).collect()
    }
}

fn is_empty(value: &Value) -> bool {
    match &value.data {
        Data::Bool(bool) => !bool,
        Data::String(text) => text.is_empty(),
        Data::List(list) => list.is_empty(),
        Data::Map(map) => map.is_empty(),
        _ => false,
    }
}

struct ApiVersions(Arc<Capabilities>);

impl Object for ApiVersions {
    fn type_name(&self) -> &'static str {
        "chartutil.VersionSet"
    }

    fn method(&self, name: &str) -> Option<&'static [Param]> {
        (name == "Has").then_some(&[Param::String])
    }

    fn call(&self, _has: &str, arguments: &[Value]) -> Result<Value> {
        let (has, guess) = self.0.has(string_argument(arguments));
        Ok(if guess { Value::from(has).guessed() } else { has.into() })
    }

    fn underlying(&self) -> Option<Value> {
        let apis = Value::strings(self.0.apis.iter().map(String::as_str));
        Some(if self.0.may_have_more { apis.guessed() } else { apis })
    }
}

pub(super) fn string_argument(arguments: &[Value]) -> &str {
    arguments.first().and_then(Value::as_text).map_or("", Text::as_str)
}

pub(super) fn release(options: &Options) -> Value {
    Value::from(Map::from_iter([
        ("Name", options.name.clone().into()),
        ("Namespace", options.namespace.clone().into()),
        ("IsUpgrade", options.is_upgrade.into()),
        ("IsInstall", (!options.is_upgrade).into()),
        ("Revision", Value::int(1)),
        ("Service", "Helm".into()),
    ]))
}

pub(super) fn capabilities(capabilities: &Arc<Capabilities>) -> Value {
    let version = &capabilities.version;
    let kubernetes = [capabilities.git_version(), version.major.to_string(), version.minor.to_string()];
    CAPABILITIES.of([
        KUBE_VERSION.of(kubernetes.map(Value::from)),
        Value::object(ApiVersions(capabilities.clone())),
        HELM_VERSION.of(["v3.18.5", "", "clean", "go1.24.5"].map(Value::from)),
    ])
}

pub(super) fn chart(unit: &Unit, is_root: bool) -> Value {
    let metadata = unit.chart.metadata();
    let annotations = match metadata.annotations.as_slice() {
        [] => Map::nil(MapType::Strings),
        entries => Map::from_iter(entries.iter().map(|(key, value)| (key, string(value))))
            .with_type(MapType::Strings),
    };
    CHART.of([
        string(&unit.name),
        string(&metadata.home),
        strings(&metadata.sources),
        string(&metadata.version),
        string(&metadata.description),
        strings(&metadata.keywords),
        list(ListType::Named("[]*chart.Maintainer"), &metadata.maintainers, maintainer),
        string(&metadata.icon),
        string(&metadata.api_version),
        string(&metadata.condition),
        string(&metadata.tags),
        string(&metadata.app_version),
        metadata.deprecated.into(),
        annotations.into(),
        string(&metadata.kube_version),
        list(ListType::Named("[]*chart.Dependency"), &unit.dependencies, dependency),
        string(&metadata.kind),
        is_root.into(),
    ])
}

fn maintainer(maintainer: &Maintainer) -> Value {
    MAINTAINER.of([&maintainer.name, &maintainer.email, &maintainer.url].map(string))
}

fn dependency(dependency: &Dependency) -> Value {
    DEPENDENCY.of([
        string(dependency.key()),
        string(&dependency.version),
        string(&dependency.repository),
        string(&dependency.condition),
        strings(&dependency.tags),
        true.into(),
        list(ListType::Any, &dependency.imports, import),
        string(&dependency.alias),
    ])
}

fn import(import: &Import) -> Value {
    let entries = [("child", import.child.as_str().into()), ("parent", import.parent.as_str().into())];
    Map::from_iter(entries).with_type(MapType::Strings).into()
}

fn string(text: &Text) -> Value {
    text.clone().into()
}

fn strings(texts: &[Text]) -> Value {
    list(ListType::Strings, texts, string)
}

fn list<T>(list_type: ListType, items: &[T], value: fn(&T) -> Value) -> Value {
    List::nil_if_empty(list_type, items.iter().map(value).collect()).into()
}
