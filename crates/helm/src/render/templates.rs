//! Gives the templates of a release's charts to the engine, in Helm's order.

use std::cmp::Reverse;
use std::sync::Arc;

use tfvalues_gotemplate::{Error, Guess, Map, MapType, Renderer, TemplateSet, Value};
use tfvalues_source::Text;

use super::error::{Failure, RenderError};
use super::files::Files;
use super::unit::{Place, Unit};
use super::{Options, objects};
use crate::chart::TemplateFile;
use crate::merge::GUESS;

/// What one file rendered to.
pub(super) struct Output {
    pub template: Arc<str>,
    pub text: Text,
    pub guesses: Arc<[Guess]>,
}

struct Entry<'a> {
    name: Arc<str>,
    file: &'a TemplateFile,
    place: &'a Place<'a>,
    /// What `.` is in it.
    dot: &'a Map,
}

impl Entry<'_> {
    fn refusal(&self, error: Box<Error>) -> RenderError {
        let mut refusal = RenderError::from(Failure::Template { template: self.name.clone(), error });
        refusal.guess |= self.place.unit.guess.is_some();
        refusal
    }
}

/// Renders every file. One that fails adds to `errors`, and the others go on.
pub(super) fn render(
    root: &Unit,
    values: &Value,
    options: &Options,
    errors: &mut Vec<RenderError>,
) -> Vec<Output> {
    let shared = [
        ("Release", objects::release(options)),
        ("Capabilities", objects::capabilities(&options.capabilities)),
    ];
    let (places, mut dots) = (root.all(), Vec::new());
    add_dots(root, values.as_map().cloned().unwrap_or_default(), &shared, &mut dots);
    let entries = entries(&places, &dots);
    let Some(set) = parse(&entries, errors) else { return Vec::new() };
    let mut renderer = Renderer::new(&set, options.mode);
    let files = entries.iter().filter(|entry| !entry.file.is_partial());
    files.filter_map(|entry| execute(&mut renderer, entry, errors)).collect()
}

/// Adds what `.` is for `unit` and each unit below it, in the order of [`Unit::all`].
fn add_dots(unit: &Unit, values: Map, shared: &[(&str, Value)], dots: &mut Vec<Map>) -> Map {
    let (dot, subcharts): (Map, _) = (shared.iter().cloned().collect(), Map::new());
    dot.insert("Chart", objects::chart(unit, dots.is_empty()));
    dot.insert("Files", Files::value(unit.chart.own.files.clone()));
    dots.push(dot.clone());
    for child in &unit.children {
        let own = values.peek(child.name.as_str()).and_then(|own| own.as_map().cloned()).unwrap_or_default();
        subcharts.insert(&child.name, add_dots(child, own, shared, dots));
    }
    dot.insert("Values", values.with_type(MapType::Values));
    dot.insert("Subcharts", subcharts);
    dot
}

/// The deepest files come first, so that a parent's definitions win over its subcharts'.
fn entries<'a>(places: &'a [Place<'a>], dots: &'a [Map]) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (place, dot) in places.iter().zip(dots) {
        let chart = &place.unit.chart;
        for file in chart.own.templates.iter().filter(|file| file.is_partial() || !chart.is_library()) {
            entries.push(Entry {
                name: format!("{}/{}", place.folder, file.file.name).into(),
                file,
                place,
                dot,
            });
        }
    }
    entries.reverse();
    entries.sort_by_cached_key(|entry| Reverse((entry.name.matches('/').count(), entry.name.clone())));
    entries.dedup_by(|a, b| a.name == b.name);
    entries
}

fn parse(entries: &[Entry], errors: &mut Vec<RenderError>) -> Option<TemplateSet> {
    let mut set = TemplateSet::new();
    for entry in entries {
        match entry.file.parsed() {
            Ok(template) => set.add(&entry.name, template.clone()),
            Err(error) => {
                errors.push(entry.refusal(error.clone()));
                return None;
            }
        }
    }
    Some(set)
}

fn execute(renderer: &mut Renderer, entry: &Entry, errors: &mut Vec<RenderError>) -> Option<Output> {
    let base_path = format!("{}/templates", entry.place.folder);
    let template = Map::from_iter([("Name", (*entry.name).into()), ("BasePath", base_path.into())]);
    entry.dot.insert("Template", template.with_type(MapType::Values));
    let dot = entry.dot.clone().with_type(MapType::Values).into();
    let mut rendered =
        renderer.render(&entry.name, &dot).map_err(|error| errors.push(entry.refusal(error))).ok()?;
    let guessed = rendered.guessed_errors.into_iter().map(|error| entry.refusal(Box::new(error)));
    errors.extend(guessed.map(|refusal| RenderError { guess: true, ..refusal }));
    if let Some(guess) = &entry.place.unit.guess {
        rendered.guesses.insert(0, guess.clone());
        rendered.text = rendered.text.within(&GUESS);
    }
    Some(Output { template: entry.name.clone(), text: rendered.text, guesses: rendered.guesses.into() })
}
