//! Decides which subcharts a release has, and under which names, as `chartutil.ProcessDependencies` does.

use std::collections::HashSet;

use tfvalues_data::{Map, Value};
use tfvalues_gotemplate::Guess;
use tfvalues_source::{KeyPath, Mark, Text};

use super::coalesce::{Nulls, fill_from_chart, fill_from_subcharts};
use super::error::Failure;
use super::unit::{Unit, lookup};
use crate::{Chart, Dependency, Limit, version};

/// The charts that `values` switch on. Each choice made without knowing is added to `guesses`.
pub(super) fn select(chart: &Chart, values: &Map, guesses: &mut Vec<Guess>) -> Result<Unit, Failure> {
    let mut root = Unit::new(chart, &chart.metadata().name, "");
    let mut selection = Selection { guesses, subcharts: 0, seen: HashSet::new() };
    root.children.iter().try_for_each(|child| selection.count(child))?;
    selection.select(&mut root, values, &KeyPath::root())?;
    Ok(root)
}

/// The subcharts of `chart`, each with its name in the release.
pub(crate) fn named_subcharts<'a>(
    chart: &'a Chart,
    dependencies: &'a [Dependency],
) -> impl Iterator<Item = (&'a Text, &'a Chart)> {
    let fits = |wanted: &Dependency, held: &Chart| {
        held.name() == wanted.name.as_str() && version::satisfies(held.version(), wanted.version.as_str())
    };
    // A subchart whose version is not the one asked for is kept, but gets no alias.
    let unlisted =
        chart.subcharts.iter().filter(move |held| !dependencies.iter().any(|wanted| fits(wanted, held)));
    let listed = dependencies.iter().filter_map(move |wanted| {
        Some((wanted.key(), chart.subcharts.iter().find(|held| fits(wanted, held))?))
    });
    unlisted.map(|held| (&held.metadata().name, held)).chain(listed)
}

struct Selection<'a> {
    guesses: &'a mut Vec<Guess>,
    /// How many there are so far, with those that are switched off.
    subcharts: usize,
    /// The lineages of the charts that are certainly on.
    seen: HashSet<String>,
}

impl Selection<'_> {
    fn select(&mut self, unit: &mut Unit, values: &Map, path: &KeyPath) -> Result<(), Failure> {
        if unit.chart.metadata().dependencies.is_none() {
            return Ok(());
        }
        self.name_children(unit)?;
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
        }
        Ok(())
    }

    fn name_children(&mut self, unit: &mut Unit) -> Result<(), Failure> {
        // Helm 3.18 renames each dependency to its alias, in a list that all of a chart's own aliases share.
        // From the second on, no subchart has that name.
        if unit.guess.is_none() && !self.seen.insert(unit.lineage.clone()) {
            unit.dependencies.iter_mut().for_each(|dependency| dependency.name = dependency.key().clone());
        }
        self.subcharts -= unit.children.drain(..).map(|child| child.size()).sum::<usize>();
        for (name, chart) in named_subcharts(&unit.chart, &unit.dependencies) {
            let child = Unit::new(chart, name, &unit.lineage);
            self.count(&child)?;
            unit.children.push(child);
        }
        if let Some(guess) = unit.guess.clone() {
            unit.set_guess(&guess);
        }
        Ok(())
    }

    fn count(&mut self, subchart: &Unit) -> Result<(), Failure> {
        self.subcharts += subchart.size();
        if self.subcharts > Limit::SUBCHARTS { Err(Failure::TooManySubcharts) } else { Ok(()) }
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
