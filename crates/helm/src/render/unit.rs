//! Decides which subcharts a release has, and under which names, as `chartutil.ProcessDependencies` does.

use tfvalues_data::{Map, Node, Value};
use tfvalues_gotemplate::Guess;
use tfvalues_source::{KeyPath, Mark, Text};

use super::coalesce::{Nulls, coalesce, fill, fill_from_chart, fill_from_subcharts};
use super::error::Failure;
use crate::{Chart, Dependency, version};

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
    defaults: Option<Map>,
}

/// Limits the units of a release, which aliases within aliases multiply.
pub(crate) const MAX_UNITS: usize = 1000;

impl Unit {
    /// The chart as it was loaded: every subchart under its own name.
    fn new(chart: &Chart, name: &Text) -> Unit {
        Unit {
            chart: chart.clone(),
            name: name.clone(),
            dependencies: chart.dependencies().to_vec(),
            children: chart.subcharts.iter().map(|held| Unit::new(held, &held.metadata().name)).collect(),
            guess: None,
            defaults: None,
        }
    }

    /// The release's tree of charts. Each choice made without knowing is added to `guesses`.
    pub(super) fn of_release(chart: &Chart, values: &Map, guesses: &mut Vec<Guess>) -> Result<Unit, Failure> {
        let mut unit = Unit::new(chart, &chart.metadata().name);
        let mut selection = Selection { guesses, units: 0 };
        selection.select(&mut unit, values, &KeyPath::root())?;
        unit.import_values(&KeyPath::root())?;
        Ok(unit)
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

    fn import_values(&mut self, path: &KeyPath) -> Result<(), Failure> {
        for child in &mut self.children {
            child.import_values(&path.key(child.name.as_str()))?;
        }
        if self.dependencies.is_empty() {
            return Ok(());
        }
        let (mut defaults, mut imported) = (Map::new(), Map::new());
        coalesce(self, &mut defaults, Nulls::Keep, path)?;
        for dependency in &self.dependencies {
            for import in &dependency.imports {
                let keys = std::iter::once(dependency.key().as_str()).chain(import.child.split('.'));
                if let Some(table) = lookup(&defaults, keys).and_then(Node::as_map) {
                    fill(&mut imported, &nested(&import.parent, table.clone()), Nulls::Keep);
                }
            }
        }
        fill(&mut defaults, &imported, Nulls::Keep);
        self.defaults = Some(defaults);
        Ok(())
    }

    fn set_guess(&mut self, guess: &Guess) {
        self.guess = Some(guess.clone());
        self.children.iter_mut().for_each(|child| child.set_guess(guess));
    }
}

pub(crate) struct Place<'a> {
    pub unit: &'a Unit,
    pub folder: String,
    pub path: KeyPath,
}

/// The subcharts of `chart`, each with its name in the release.
pub(crate) fn named_subcharts(chart: &Chart) -> impl Iterator<Item = (&Text, &Chart)> {
    let fits = |wanted: &Dependency, held: &Chart| {
        held.name() == wanted.name.as_str() && version::satisfies(held.version(), wanted.version.as_str())
    };
    // A subchart whose version is not the one asked for is kept, but gets no alias.
    let unlisted = chart
        .subcharts
        .iter()
        .filter(move |held| !chart.dependencies().iter().any(|wanted| fits(wanted, held)));
    let listed = chart.dependencies().iter().filter_map(move |wanted| {
        Some((wanted.key(), chart.subcharts.iter().find(|held| fits(wanted, held))?))
    });
    unlisted.map(|held| (&held.metadata().name, held)).chain(listed)
}

struct Selection<'a> {
    guesses: &'a mut Vec<Guess>,
    units: usize,
}

impl Selection<'_> {
    fn select(&mut self, unit: &mut Unit, values: &Map, path: &KeyPath) -> Result<(), Failure> {
        if unit.chart.metadata().dependencies.is_none() {
            return Ok(());
        }
        unit.children = named_subcharts(&unit.chart).map(|(name, chart)| Unit::new(chart, name)).collect();
        self.units += unit.all().len() - 1;
        if self.units > MAX_UNITS {
            return Err(Failure::TooManySubcharts);
        }
        // Helm coalesces even a subchart at the top of the values here, which matters for `tags`.
        let mut values = values.clone();
        fill_from_chart(unit, &mut values, Nulls::Delete)?;
        if path.is_root() {
            unit.children.retain(|child| !is_plainly_off(&child.name, &unit.dependencies, &values));
        }
        fill_from_subcharts(unit, &mut values, Nulls::Delete, &KeyPath::root())?;
        for dependency in std::mem::take(&mut unit.dependencies) {
            let Switch { is_on, guess } = Switch::of(&dependency, &values, path);
            let named = unit.children.iter_mut().filter(|child| child.name == *dependency.key());
            guess.iter().zip(named).for_each(|(guess, child)| child.set_guess(guess));
            self.guesses.extend(guess);
            if is_on {
                unit.dependencies.push(dependency);
            } else {
                unit.children.retain(|child| child.name != *dependency.key());
            }
        }
        for child in &mut unit.children {
            self.select(child, &values, &path.key(child.name.as_str()))?;
            if let Some(guess) = child.guess.clone() {
                child.set_guess(&guess);
            }
        }
        Ok(())
    }
}

/// Whether a subchart is off whatever its own defaults say, which then need not be parsed.
fn is_plainly_off(name: &Text, dependencies: &[Dependency], values: &Map) -> bool {
    let is_off = |own: &Dependency| {
        let switch = own.conditions().next().and_then(|condition| lookup(values, condition.split('.')));
        switch.is_some_and(|switch| switch.as_bool() == Some(false) && !switch.mark.guess)
    };
    let asks_it =
        |other: &Dependency| other.conditions().any(|condition| condition.starts_with(name.as_str()));
    let (own, others): (Vec<_>, Vec<_>) =
        dependencies.iter().partition(|dependency| dependency.key() == name);
    own.into_iter().any(is_off)
        && !others.into_iter().any(asks_it)
        && values.get(name.as_str()).is_none_or(|node| node.as_map().is_some())
}

/// Whether a dependency is on. One that may be on is, so that it gets checked.
struct Switch {
    is_on: bool,
    guess: Option<Guess>,
}

impl Switch {
    /// The first condition that is a boolean decides; failing that, it is off if its only tags are off.
    fn of(dependency: &Dependency, values: &Map, path: &KeyPath) -> Switch {
        let prefix = || path.0.iter().filter_map(|segment| segment.as_key());
        let conditions =
            dependency.conditions().map(|condition| prefix().chain(condition.split('.')).collect());
        let read = |keys: Vec<&str>| Switch::read(values, &keys, &dependency.key().mark());
        if let Some(switch) = conditions.filter_map(read).next() {
            return switch;
        }
        let tags = dependency.tags.iter().filter_map(|tag| read(vec!["tags", tag.as_str()]));
        let strength = |tag: &Switch| (tag.is_on, tag.is_on == tag.guess.is_none());
        tags.max_by_key(strength).unwrap_or(Switch { is_on: true, guess: None })
    }

    fn read(values: &Map, keys: &[&str], asker: &Mark) -> Option<Switch> {
        let guess = |mark: &Mark, unknown| Guess { span: asker.span(), mark: mark.clone(), unknown };
        let unknown = |mark, why| Switch { is_on: true, guess: Some(guess(mark, Some(why))) };
        let (key, rest) = keys.split_first()?;
        let Some(node) = values.get(key) else { return values.open.clone().map(|why| unknown(asker, why)) };
        match &node.value {
            Value::Unknown(why) => Some(unknown(&node.mark, why.clone())),
            Value::Bool(is_on) if rest.is_empty() => {
                Some(Switch { is_on: *is_on, guess: node.mark.guess.then(|| guess(&node.mark, None)) })
            }
            Value::Map(map) => Switch::read(map, rest, asker),
            _ => None,
        }
    }
}

pub(crate) fn lookup<'a, 'k>(map: &'a Map, keys: impl IntoIterator<Item = &'k str>) -> Option<&'a Node> {
    let mut keys = keys.into_iter();
    let first = map.get(keys.next()?)?;
    keys.try_fold(first, Node::get)
}

/// A map that holds `table` at the dotted `path`.
fn nested(path: &str, table: Map) -> Map {
    const MAX_KEYS: usize = 100;
    if path == "." {
        return table;
    }
    path.rsplitn(MAX_KEYS, '.').fold(table, |inner, key| Map::from_iter([(key.into(), Node::map(inner))]))
}
