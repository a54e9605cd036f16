//! Gathers the names of a chart and of all its subcharts, whether or not they are switched on.

use std::borrow::Cow;

use tfvalues_data::{Map, Node};
use tfvalues_source::{KeyPath, Text};

use super::flow::{Atom, Dict, Possible};
use super::names::{Edge, NameId, Names};
use super::survey::Survey;
use crate::render::{GLOBAL, lookup, named_subcharts};
use crate::{Chart, Dependency, Limit};

#[derive(Debug)]
pub(crate) struct Vocabulary {
    survey: Survey,
    /// For each chart that calls `tpl`: where its values stand, and all that `.` may be in such a string.
    contexts: Vec<(KeyPath, Possible)>,
}

/// A chart in one place of the values.
struct Member<'a> {
    chart: &'a Chart,
    path: KeyPath,
    dot: Possible,
}

impl Vocabulary {
    pub fn of(chart: &Chart) -> Vocabulary {
        let mut vocabulary = Vocabulary { survey: Survey::new(), contexts: Vec::new() };
        let mut members = Vec::new();
        vocabulary.declare(chart, Names::ROOT, KeyPath::root(), &mut members);
        members.iter().for_each(|member| vocabulary.walk(member));
        vocabulary
    }

    /// The chart's names, with those that the user's own strings use if the chart gives them to `tpl`.
    pub(super) fn names(&self, user: &Node) -> Cow<'_, Names> {
        let mut survey = None;
        for_each_template(user, &KeyPath::root(), &self.contexts, |text, context| {
            survey.get_or_insert_with(|| self.survey.clone()).string(text, context);
        });
        survey.map_or(Cow::Borrowed(&self.survey.flow.names), |survey| Cow::Owned(survey.flow.names))
    }

    /// Adds all that needs no walk over templates, and gives what `.` is in that chart.
    fn declare<'a>(
        &mut self,
        chart: &'a Chart,
        at: NameId,
        path: KeyPath,
        members: &mut Vec<Member<'a>>,
    ) -> Atom {
        self.declare_own(chart, at);
        let (globals, mut subcharts) = (self.survey.flow.names.member(at, Edge::Key(GLOBAL)), Vec::new());
        for (name, subchart) in named_subcharts(chart, chart.dependencies()) {
            if members.len() > Limit::SUBCHARTS {
                self.survey.give_up();
                break;
            }
            let place = self.survey.flow.names.declare(at, name.as_str());
            subcharts.push((name.as_str(), self.declare(subchart, place, path.key(name.as_str()), members)));
            let names = &mut self.survey.flow.names;
            let theirs = names.member(place, Edge::Key(GLOBAL));
            names[globals].copies.insert(theirs);
        }
        let flow = &mut self.survey.flow;
        let subcharts = flow.add(Dict::of(subcharts));
        let built_in =
            ["Chart", "Release", "Files", "Capabilities", "Template"].map(|name| (name, Atom::Other));
        let dot = flow.add(Dict::of(
            built_in.into_iter().chain([("Values", Atom::Place(at)), ("Subcharts", subcharts)]),
        ));
        members.push(Member { chart, path, dot: [dot.clone()].into() });
        dot
    }

    fn declare_own(&mut self, chart: &Chart, at: NameId) {
        let names = &mut self.survey.flow.names;
        names[at].chart = Some(chart.name().into());
        match chart.own.defaults() {
            Ok(defaults) => names.add_defaults(at, defaults),
            Err(_) => names[at].is_whole = true,
        }
        if let Some(schema) = chart.own.schema().and_then(|schema| schema.json()) {
            names.add_schema(at, schema);
        }
        chart.dependencies().iter().for_each(|dependency| declare_dependency(names, at, chart, dependency));
        for file in &chart.own.templates {
            match file.parsed() {
                Ok(template) => self.survey.define(&format!("/{}", file.file.name), template),
                Err(_) => self.survey.flow.names[at].is_whole = true,
            }
        }
    }

    fn walk(&mut self, Member { chart, path, dot }: &Member) {
        let files = chart.own.templates.iter().rev().filter(|file| !file.is_partial() && !chart.is_library());
        files.flat_map(|file| file.parsed()).for_each(|template| self.survey.file(template, dot));
        let context: Possible = self.survey.contexts.drain().flat_map(|(_, context)| context).collect();
        if !context.is_empty() {
            for file in chart.own.files.iter().filter(|file| may_be_template(&file.name)) {
                self.survey.string(std::str::from_utf8(&file.bytes).unwrap_or_default(), &context);
            }
            self.contexts.push((path.clone(), context));
        }
        for (key, node) in chart.own.defaults().into_iter().flat_map(Map::iter) {
            for_each_template(node, &path.key(key.as_str()), &self.contexts, |text, context| {
                self.survey.string(text, context);
            });
        }
        self.survey.contexts.clear();
    }
}

/// Visits each string below `node` that could be a template, with each context that `tpl` could give it.
fn for_each_template(
    node: &Node,
    at: &KeyPath,
    contexts: &[(KeyPath, Possible)],
    mut visit: impl FnMut(&str, &Possible),
) {
    node.walk(&mut |below, member| {
        let Some(text) = member.as_text().map(Text::as_str).filter(|text| text.contains("{{")) else {
            return;
        };
        let path = at.join(&below.0);
        let is_global = path.0.iter().any(|segment| segment.as_key() == Some(GLOBAL));
        let readers = contexts.iter().filter(|(chart, _)| is_global || path.starts_with(chart));
        readers.for_each(|(_, context)| visit(text, context));
    });
}

fn may_be_template(file: &str) -> bool {
    !file.ends_with(".md") && !["ci/", "tests/"].iter().any(|folder| file.starts_with(folder))
}

fn declare_dependency(names: &mut Names, at: NameId, chart: &Chart, dependency: &Dependency) {
    dependency.conditions().for_each(|condition| names.add_switch(at, condition.split('.')));
    dependency.tags.iter().for_each(|tag| names.add_switch(Names::ROOT, ["tags", tag.as_str()]));
    let Some(subchart) = chart.subcharts.iter().find(|held| held.name() == dependency.name.as_str()) else {
        for key in [dependency.key().as_str(), GLOBAL] {
            let missing = names.declare(at, key);
            names[missing].is_whole = true;
        }
        return;
    };
    for import in &dependency.imports {
        let table: Option<&Map> =
            subchart.own.defaults().ok().and_then(|own| lookup(own, import.child.split('.'))?.as_map());
        let parent =
            import.parent.split('.').filter(|key| !key.is_empty()).fold(at, |at, key| names.declare(at, key));
        table.into_iter().for_each(|table| names.add_defaults(parent, table));
    }
}
