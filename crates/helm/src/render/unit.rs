//! A release's tree of charts.

use tfvalues_data::{Map, Node};
use tfvalues_gotemplate::Guess;
use tfvalues_source::{KeyPath, Text};

use super::error::Failure;
use crate::{Chart, Dependency};

/// A chart in one place of a release. A chart with two aliases makes two.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub chart: Chart,
    /// Its alias, or else its name.
    pub name: Text,
    /// Those that are switched on.
    pub dependencies: Vec<Dependency>,
    pub children: Vec<Unit>,
    /// Why it may well be switched off.
    pub guess: Option<Guess>,
    /// Its defaults with those of its subcharts, once these are imported.
    pub defaults: Option<Map>,
    /// The names and versions of the charts down to it, which are the same under each of its aliases.
    pub lineage: String,
}

impl Unit {
    /// The chart as it was loaded: every subchart under its own name.
    pub fn new(chart: &Chart, name: &Text, parents_lineage: &str) -> Unit {
        let lineage = format!("{parents_lineage}/{} {}", chart.name(), chart.version());
        let child = |held: &Chart| Unit::new(held, &held.metadata().name, &lineage);
        Unit {
            chart: chart.clone(),
            name: name.clone(),
            dependencies: chart.dependencies().to_vec(),
            children: chart.subcharts.iter().map(child).collect(),
            guess: None,
            defaults: None,
            lineage,
        }
    }

    pub fn defaults(&self) -> Result<&Map, Failure> {
        self.defaults
            .as_ref()
            .map_or_else(|| self.chart.own.defaults(), Ok)
            .map_err(|broken| Failure::BrokenFile { span: broken.span, message: broken.message.clone() })
    }

    /// It and all below it, parents first, each with its folder as `.Template.Name` spells it and the path
    /// to its values.
    pub fn all(&self) -> Vec<Place<'_>> {
        let root = Place { unit: self, folder: self.name.as_str().to_owned(), path: KeyPath::root() };
        let (mut all, mut pending) = (Vec::new(), vec![root]);
        while let Some(place) = pending.pop() {
            pending.extend(place.unit.children.iter().rev().map(|unit| Place {
                unit,
                folder: format!("{}/charts/{}", place.folder, unit.name),
                path: place.path.key(unit.name.as_str()),
            }));
            all.push(place);
        }
        all
    }

    /// How many charts it is, with all below it.
    pub fn size(&self) -> usize {
        1 + self.children.iter().map(Unit::size).sum::<usize>()
    }

    pub fn set_guess(&mut self, guess: &Guess) {
        self.guess = Some(guess.clone());
        self.children.iter_mut().for_each(|child| child.set_guess(guess));
    }
}

pub(crate) struct Place<'a> {
    pub unit: &'a Unit,
    pub folder: String,
    pub path: KeyPath,
}

pub(crate) fn lookup<'a, 'k>(map: &'a Map, keys: impl IntoIterator<Item = &'k str>) -> Option<&'a Node> {
    let mut keys = keys.into_iter();
    let first = map.get(keys.next()?)?;
    keys.try_fold(first, Node::get)
}
