//! Small charts and values, in memory.

use std::path::Path;
use std::sync::Arc;

use tfvalues_data::json::{self, Style};
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Map, Node, Value};
use tfvalues_helm::{Capabilities, Chart, Mode, Options, Rendering, render};
use tfvalues_source::{FileKind, Mark, MemoryWorld, Origin, Reason, Sources, Span, Text, Unknown};

/// In the values that [`Fixture::values`] reads, this string stands for an unknown.
const UNKNOWN: &str = "UNKNOWN";

pub struct Fixture {
    pub sources: Arc<Sources>,
    pub chart: Chart,
}

pub fn chart_file(name: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n")
}

pub fn unknown() -> Unknown {
    Unknown::new(Reason::Resource, "aws_vpc.main", Origin::NONE)
}

pub fn hole() -> Text {
    Text::hole(unknown(), Mark::NONE)
}

pub fn map(yaml: &str) -> Map {
    let root = yaml::decode(&yaml.into(), Dialect::Helm).unwrap().root;
    with_unknowns(root).as_map().cloned().unwrap_or_default()
}

pub fn json(map: &Map) -> String {
    json::encode(&Node::map(map.clone()), Style::Raw).to_string()
}

fn with_unknowns(mut node: Node) -> Node {
    if node.as_str() == Some(UNKNOWN) {
        node.value = Value::Unknown(unknown());
    }
    for member in node.as_map_mut().into_iter().flat_map(|map| map.entries.values_mut()) {
        *member = with_unknowns(std::mem::take(member));
    }
    node
}

impl Fixture {
    /// A chart of these files. It and each subchart get a `Chart.yaml` unless they have one.
    pub fn new(files: &[(&str, &str)]) -> Fixture {
        let subcharts = files.iter().filter_map(|(name, _)| name.strip_prefix("charts/")?.split('/').next());
        let mut world = MemoryWorld::new().with_file("app/Chart.yaml", chart_file("app"));
        for name in subcharts {
            world = world.with_file(format!("app/charts/{name}/Chart.yaml"), chart_file(name));
        }
        for (name, text) in files {
            world = world.with_file(format!("app/{name}"), *text);
        }
        let sources = Sources::new();
        Fixture { chart: Chart::load(&world, &sources, Path::new("app")).unwrap(), sources }
    }

    pub fn values(&self, yaml: &str) -> Node {
        let text = Text::of_file(&self.sources.add("values.yaml", FileKind::Config, yaml));
        with_unknowns(yaml::decode(&text, Dialect::Helm).unwrap().root)
    }

    pub fn render(&self, values: &Node) -> Rendering {
        let apis = ["v1", "policy/v1", "example.com/v1"].map(String::from).into();
        let options = Options {
            name: "web".into(),
            namespace: "default".into(),
            is_upgrade: false,
            capabilities: Arc::new(Capabilities::of_cluster("1.34.0".parse().unwrap(), apis)),
            skip_schema_validation: false,
            mode: Mode::StandIn,
        };
        render(&self.chart, values, &options)
    }

    pub fn render_yaml(&self, values: &str) -> Rendering {
        self.render(&self.values(values))
    }

    pub fn text_at(&self, span: Span) -> String {
        self.sources.get(span.file).unwrap().slice(span).to_owned()
    }
}
