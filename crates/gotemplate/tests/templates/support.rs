//! Renders one template with values, as a chart would.

use std::sync::Arc;

use tfvalues_data::{Node, yaml};
use tfvalues_gotemplate::{
    Data, Map, MapType, Mode, ReadTracker, Rendered, Renderer, Result, Template, TemplateSet, Value,
};
use tfvalues_source::{FileKind, Mark, Origin, Piece, Reason, Sources, Span, Text, Unknown, text};

pub fn decode(values: &Text) -> Node {
    yaml::decode(values, yaml::Dialect::Helm).unwrap().root
}

/// Renders the first file with `values` as `.Values`.
pub fn render_files(files: &[(&str, Text)], values: &Value, mode: Mode) -> Result<Rendered> {
    let mut set = TemplateSet::new();
    for (name, source) in files {
        set.add(name, Arc::new(Template::parse(source.clone())?));
    }
    let map = values.as_map().unwrap().clone().with_type(MapType::Values);
    let root = Map::new().with_type(MapType::Values);
    root.insert("Values", Value::new(Data::Map(map), values.mark.clone()));
    Renderer::new(&set, mode).render(files[0].0, &root.into())
}

/// Values in which `SECRET` and `GUESS` carry that flag, `HOLE` is a hole, and `UNKNOWN` is wholly unknown.
pub const VALUES: &str = "\
name: web
count: 3
password: SECRET
address: ip-HOLE
id: UNKNOWN
maybe: GUESS
empty: ''
greeting: 'hello {{ .Values.name }}'
broken: '{{ .Values.missing.deeper }}'
labels: {team: blue, zone: HOLE}
image: {tag: v1, pull: {policy: Always}}
ports: [{name: http}]
";

/// A chart of one template, and [`VALUES`] as its user supplied them.
pub struct Fixture {
    sources: Arc<Sources>,
    pub tracker: ReadTracker,
    values: Value,
}

impl Fixture {
    pub fn new() -> Fixture {
        let sources = Sources::new();
        let mut node = decode(&Text::of_file(&sources.add("values.yaml", FileKind::Config, VALUES)));
        let why = Unknown::new(Reason::Resource, "aws_instance.web", Origin::NONE);
        for path in ["password", "address", "id", "maybe", "labels.zone"] {
            let member = node.at_mut(&path.parse().unwrap()).unwrap();
            let (written, hole) =
                (member.as_text().unwrap().clone(), Text::hole(why.clone(), member.mark.clone()));
            *member = match written.as_str() {
                "SECRET" => Node::string(written.with_secret(true)),
                "GUESS" => Node::string(written.within(&Mark { guess: true, ..Mark::NONE })),
                "UNKNOWN" => Node::new(tfvalues_data::Value::Unknown(why.clone()), member.mark.clone()),
                _ => Node::string(text![written.select(|all| all.trim_end_matches("HOLE")), hole]),
            };
        }
        let mut tracker = ReadTracker::new();
        Fixture { values: tracker.track(&node), sources, tracker }
    }

    pub fn render(&self, template: &str) -> Result<Rendered> {
        let file = self.sources.add("template.yaml", FileKind::Chart, template);
        render_files(&[("main", Text::of_file(&file))], &self.values, Mode::StandIn)
    }

    /// The source text at a span.
    pub fn written(&self, span: Span) -> String {
        self.sources.get(span.file).map(|file| file.slice(span).to_owned()).unwrap_or_default()
    }
}

/// The text with each stretch that `is_marked` between `«` and `»`, and `?` for a hole.
pub fn bracketed(text: &Text, is_marked: impl Fn(&Mark) -> bool) -> String {
    let piece = |piece: Piece<'_>| {
        let shown = if piece.hole.is_some() { "?" } else { piece.text };
        if is_marked(&piece.mark()) && !shown.is_empty() { format!("«{shown}»") } else { shown.to_owned() }
    };
    text.pieces().map(piece).collect::<String>().replace("»«", "")
}
