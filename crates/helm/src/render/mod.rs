//! Renders a release, as `helm install` does before it talks to the cluster.

mod coalesce;
mod error;
mod files;
mod imports;
mod manifest;
mod objects;
mod selection;
mod templates;
mod unit;

use std::sync::Arc;

use tfvalues_data::{Map, Node, Value};
use tfvalues_gotemplate::{Guess, Mode, ReadTracker, Reads};
use tfvalues_source::{KeyPath, Mark, Segment, Span, Step, StepKind, Text};

pub(crate) use self::coalesce::GLOBAL;
use self::coalesce::{Nulls, coalesce};
pub use self::error::{BadOutput, Failure, RenderError};
pub(crate) use self::manifest::split;
pub use self::manifest::{Hook, Manifest};
pub(crate) use self::selection::named_subcharts;
use self::unit::Unit;
pub(crate) use self::unit::lookup;
use crate::{Capabilities, Chart, File, UncheckedSchema, version};

#[derive(Clone, Debug)]
pub struct Options {
    /// The release's name. It may have holes, and so may the namespace.
    pub name: Text,
    pub namespace: Text,
    pub is_upgrade: bool,
    pub capabilities: Arc<Capabilities>,
    pub skip_schema_validation: bool,
    /// `Real` for output that may be applied. `StandIn` for checking: only then are reads recorded, and the
    /// user's values given their [`StepKind::Key`].
    pub mode: Mode,
}

/// All that came of rendering. There are manifests beside errors wherever they could be had.
#[derive(Clone, Debug, Default)]
pub struct Rendering {
    /// In the order of installation, with hooks last.
    pub manifests: Vec<Manifest>,
    /// In the order in which Helm would meet them. It stops at the first.
    pub errors: Vec<RenderError>,
    /// The user's values over the charts' defaults, as templates first see them.
    pub values: Node,
    /// What templates read. A global that a subchart read is listed at the top level too.
    pub reads: Reads,
    /// Every choice made without knowing, in files without output and on subcharts' conditions too.
    pub guesses: Vec<Guess>,
    pub unchecked_schemas: Vec<UncheckedSchema>,
    root: Option<Unit>,
}

/// Renders `chart` with the user's `values`, a map or an unknown. What is parsed is kept in the chart, so
/// rendering again costs only the execution.
pub fn render(chart: &Chart, values: &Node, options: &Options) -> Rendering {
    let mut rendering = Rendering::default();
    if let Err(failure) = rendering.fill(chart, values, options) {
        rendering.errors.push(failure.into());
    }
    rendering
}

impl Rendering {
    /// The defaults of the chart, with those of the subcharts that it lists and that are switched on.
    pub fn defaults(&self) -> Option<&Map> {
        self.root.as_ref()?.defaults().ok()
    }

    /// The files in the `crds/` folders of the chart and of the subcharts that are switched on, each with its
    /// path as `helm template` prints it.
    pub fn crd_files(&self) -> impl Iterator<Item = (String, &File)> {
        self.root.iter().flat_map(Unit::all).flat_map(|place| {
            place
                .unit
                .chart
                .own
                .crd_files()
                .map(move |file| (format!("{}/{}", place.folder, file.name), file))
        })
    }

    fn fill(&mut self, chart: &Chart, user: &Node, options: &Options) -> Result<(), Failure> {
        check_installable(chart)?;
        if options.name.known().is_some_and(|name| !is_release_name(name)) {
            self.errors.push(Failure::ReleaseName(options.name.clone()).into());
        }
        let mut values = user_values(user, options.mode);
        let mut root = selection::select(chart, &values, &mut self.guesses)?;
        imports::import_values(&mut root)?;
        coalesce(&root, &mut values, Nulls::Delete, &KeyPath::root())?;
        self.values = Node::new(Value::Map(values), user.mark.clone());
        if !options.skip_schema_validation {
            self.validate(&root);
        }
        let (required, actual) = (&chart.metadata().kube_version, options.capabilities.git_version());
        if !required.is_empty() && !version::satisfies(&actual, required.as_str()) {
            self.errors.push(Failure::KubeVersion { required: required.clone(), actual }.into());
        }
        let outputs = self.execute(&root, options);
        self.read_outputs(outputs, options.mode);
        self.lift_globals(&root, user);
        self.root = Some(root);
        Ok(())
    }

    fn validate(&mut self, root: &Unit) {
        for place in root.all() {
            let (Some(schema), Some(values)) = (place.unit.chart.own.schema(), self.values.at(&place.path))
            else {
                continue;
            };
            match schema.validate(values, &place.path) {
                Ok(failures) => {
                    for mut error in failures.into_iter().map(RenderError::from) {
                        error.guess |= place.unit.guess.is_some();
                        self.errors.push(error);
                    }
                }
                Err(reason) => self.unchecked_schemas.push(UncheckedSchema { chart: place.folder, reason }),
            }
        }
    }

    fn execute(&mut self, root: &Unit, options: &Options) -> Vec<templates::Output> {
        let mut tracker = ReadTracker::new();
        let values = match options.mode {
            Mode::Real => tfvalues_gotemplate::Value::from_node(&self.values),
            Mode::StandIn => tracker.track(&self.values),
        };
        let outputs = templates::render(root, &values, options, &mut self.errors);
        self.reads = tracker.reads();
        outputs
    }

    fn read_outputs(&mut self, mut outputs: Vec<templates::Output>, mode: Mode) {
        outputs.retain(|output| !output.template.ends_with("NOTES.txt"));
        outputs.sort_by(|a, b| a.template.cmp(&b.template));
        for output in outputs {
            for text in manifest::split(&output.text) {
                match Manifest::read(&output.template, text, &output.guesses, mode) {
                    Ok(manifest) => self.manifests.extend(manifest),
                    Err(error) => self.errors.push(error),
                }
            }
            self.guesses.extend_from_slice(&output.guesses);
        }
        manifest::sort(&mut self.manifests);
    }

    /// A subchart sees the globals below its own name, but people write them at the top.
    fn lift_globals(&mut self, root: &Unit, user: &Node) {
        let subcharts: Vec<_> = root.all().into_iter().skip(1).map(|place| place.path.key(GLOBAL)).collect();
        let lifted = |path: &KeyPath| {
            let globals = subcharts.iter().find(|globals| path.starts_with(globals))?;
            Some(KeyPath(path.0.get(globals.0.len() - 1..)?.to_vec()))
        };
        for paths in [&mut self.reads.read, &mut self.reads.missing, &mut self.reads.whole] {
            paths.extend(paths.iter().filter_map(lifted).collect::<Vec<_>>());
        }
        let paths = self.errors.iter_mut().filter_map(|error| match &mut error.failure {
            Failure::Template { error, .. } => error.path.as_mut(),
            Failure::Schema(violation) => Some(&mut violation.path),
            _ => None,
        });
        for path in paths.filter(|path| user.at(path).is_none()) {
            if let Some(lifted) = lifted(path) {
                *path = lifted;
            }
        }
    }
}

fn check_installable(chart: &Chart) -> Result<(), Failure> {
    if chart.is_library() {
        return Err(Failure::Library);
    }
    let missing = chart.missing_dependencies();
    if missing.is_empty() { Ok(()) } else { Err(Failure::MissingDependencies(missing)) }
}

fn is_release_name(name: &str) -> bool {
    let is_label = |label: &str| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        !label.is_empty() && label.chars().all(is_allowed) && label.trim_matches('-') == label
    };
    name.len() <= 53 && name.split('.').all(is_label)
}

fn user_values(user: &Node, mode: Mode) -> Map {
    match &user.value {
        Value::Map(map) if mode == Mode::StandIn => keyed_map(map, &mut KeyPath::root()),
        Value::Map(map) => map.clone(),
        _ => Map { open: user.own_unknown(), ..Map::new() },
    }
}

/// The map with a step on each key and value that says where it stands.
fn keyed_map(map: &Map, path: &mut KeyPath) -> Map {
    let entry = |(key, node): (&Text, &Node)| {
        let (hop, node) = keyed(node, path, Segment::Key(key.as_str().into()));
        (key.within(&hop), node)
    };
    Map { open: map.open.clone(), ..map.iter().map(entry).collect() }
}

fn keyed(node: &Node, path: &mut KeyPath, segment: Segment) -> (Mark, Node) {
    path.0.push(segment);
    let hop = Mark::NONE.through(Step::new(StepKind::Key(path.clone()), Span::NONE));
    let container = |value| Node::new(value, node.mark.within(&hop));
    let node = match &node.value {
        Value::Map(map) => container(Value::Map(keyed_map(map, path))),
        Value::List(items) => container(Value::List(
            items
                .iter()
                .enumerate()
                .map(|(index, item)| keyed(item, path, Segment::Index(index)).1)
                .collect(),
        )),
        _ => node.within(&hop),
    };
    path.0.pop();
    (hop, node)
}
