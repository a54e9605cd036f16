//! Where a value comes from, where it lands, and why it is unknown.

use std::sync::Arc;

use tfvalues_analysis::provider::{self, Arguments, Major};
use tfvalues_data::diff::Kind;
use tfvalues_data::{Node, Value};
use tfvalues_source::{Cause, KeyPath, Origin, Reason, Segment, Span, nearest};
use tfvalues_terraform::{Address, Form, Instance, Mode, UnknownExpansion};

use crate::causes::way;
use crate::documents::document;
use crate::manifests::landings;
use crate::release::Installation;
use crate::secrets::{has_secret, revealed};
use crate::{Action, Explanation, Hop, Inquiry, Leaf, Options, ResourceDiff, Side, address};

#[derive(Debug, thiserror::Error)]
pub enum WhyError {
    #[error("there is no `{address}` in {place}{}", suggesting(nearest))]
    NoInstance { address: String, place: &'static str, nearest: Option<String> },
    #[error("`{address}` gives no `{key}`{}", suggesting(nearest))]
    NoKey { address: String, key: String, nearest: Option<String> },
}

fn suggesting(nearest: &Option<String>) -> String {
    nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// All that is known about one instance's values.
#[derive(Debug, Default)]
pub struct Answer {
    pub address: String,
    /// Why the instance itself is read at apply.
    pub deferral: Option<Arc<Explanation>>,
    /// Those under the key that was asked about, or without one, those that are unknown.
    pub traces: Vec<Trace>,
    pub notes: Vec<String>,
    pub remedy: Option<String>,
}

#[derive(Debug)]
pub struct Trace {
    pub leaf: Leaf,
    pub written: Span,
    /// The names and functions from there to the resource.
    pub way: Vec<Hop>,
    /// The values that it won against, and where they were written.
    pub overrides: Vec<(Side, Span)>,
    /// The fields of Kubernetes objects that it is written to, each with its template's line.
    pub lands: Vec<Hop>,
}

/// The tree that keys are looked up in.
#[derive(Default)]
struct Subject {
    tree: Node,
    release: Option<(Installation, Major)>,
    notes: Vec<String>,
}

impl Inquiry {
    /// An address without instance keys asks about every instance.
    pub fn why(&self, address: &str, key: Option<&str>, options: Options) -> Result<Vec<Answer>, WhyError> {
        let is_meant = |other: &str| other == address || address::without_keys(other) == address;
        let encloses = |block: &str| {
            is_meant(block) || address.strip_prefix(block).is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        let may_be_unplanned = self.plan.as_ref().is_none_or(|plan| plan.errored);
        let expansions = if may_be_unplanned { self.unknown_expansions() } else { Vec::new() };
        let around = expansions.iter().filter(|expansion| encloses(&expansion.address));
        let mut answers: Vec<Answer> = around.map(|it| self.answer_unplanned(it, options)).collect();
        let (all, mut first_error) = (self.addresses(address), None);
        for instance in all.iter().filter(|it| is_meant(it)) {
            match self.answer(instance, key, options) {
                Ok(answer) => answers.push(answer),
                // Another instance may have the key.
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        if answers.is_empty() {
            return Err(first_error.unwrap_or_else(|| self.no_instance(address, &all)));
        }
        Ok(answers)
    }

    fn no_instance(&self, address: &str, all: &[String]) -> WhyError {
        let block = address::without_keys(address);
        let ends_alike = |other: &&str| address::without_keys(other).ends_with(&block);
        let known = || all.iter().map(String::as_str);
        let nearest = nearest(address, known()).or_else(|| known().find(ends_alike)).map(String::from);
        let place = if self.plan.is_some() { "the plan" } else { "this module" };
        WhyError::NoInstance { address: address.to_owned(), place, nearest }
    }

    fn answer_unplanned(&self, expansion: &UnknownExpansion, options: Options) -> Answer {
        let ResourceDiff { address, sections, mut notes, .. } = self.unplanned(expansion, options);
        let trace = |leaf: Leaf| Trace {
            leaf: Leaf { path: format!("{}{}", expansion.attribute, leaf.path), ..leaf },
            written: expansion.span,
            way: Vec::new(),
            overrides: Vec::new(),
            lands: Vec::new(),
        };
        let traces = sections.into_iter().flat_map(|section| section.leaves).map(trace).collect();
        Answer { address, traces, remedy: notes.pop().filter(|_| self.plan.is_some()), ..Answer::default() }
    }

    /// Every instance in the plan, or without one, those of the type that `address` names and the releases.
    fn addresses(&self, address: &str) -> Vec<String> {
        if let Some(plan) = &self.plan {
            let mut unlisted: Vec<&String> =
                plan.unlisted().filter(|it| self.instance(it).is_some()).collect();
            unlisted.sort();
            return plan.changes().iter().map(|change| &change.address).chain(unlisted).cloned().collect();
        }
        let name = Address::parse(address).map(|it| it.name).unwrap_or_default();
        let (mode, name) =
            name.strip_prefix("data.").map_or((Mode::Managed, name), |name| (Mode::Data, name));
        let types = [(mode, name.split('.').next().unwrap_or_default()), (Mode::Managed, "helm_release")];
        let instances = self.evaluator.iter().flat_map(|evaluator| evaluator.instances(&types));
        instances.map(|instance| instance.address().to_owned()).collect()
    }

    fn answer(&self, address: &str, key: Option<&str>, options: Options) -> Result<Answer, WhyError> {
        let Subject { tree, release, mut notes } = self.subject(address);
        let mut leaves = self.compare(address, [None, Some(&tree)], options);
        leaves = match key {
            Some(key) if !tree.is_null() => under(leaves, key, release.is_none()).map_err(|nearest| {
                WhyError::NoKey { address: address.to_owned(), key: key.to_owned(), nearest }
            })?,
            _ => leaves.into_iter().filter(|leaf| leaf.kind == Kind::Unknown).collect(),
        };
        let mut objects = Vec::new();
        if let (Some(_), Some(renderer), Some((release, _))) = (key, options.renderer, &release) {
            match renderer.render(address, release) {
                Ok(rendered) => objects = rendered.objects,
                Err(reason) => notes.push(format!("where it lands is not shown: {reason}")),
            }
        }
        let trace = |leaf: Leaf| {
            let origin = tree.at(&leaf.place).map(|node| node.mark.origin.clone()).unwrap_or_default();
            let overridden = release.iter().flat_map(|(it, _)| &it.values.overridden);
            let losers = overridden.filter(|it| leaf.place.starts_with(&it.path)).map(|it| &it.loser);
            let is_hidden = |loser: &Node| {
                !options.show_sensitive && (matches!(leaf.after, Side::Hidden) || has_secret(loser))
            };
            let side = |loser: &Node| {
                if is_hidden(loser) { Side::Hidden } else { Side::Shown(revealed(loser)) }
            };
            Trace {
                written: origin.span,
                way: way(&origin),
                overrides: losers.map(|loser| (side(loser), loser.mark.span())).collect(),
                lands: landings(&objects, &leaf.place),
                leaf,
            }
        };
        let deferral = self.deferral(address);
        // A deferred read's own story already tells of its unknown arguments.
        leaves.retain(|_| key.is_some() || deferral.is_none());
        let traces: Vec<Trace> = leaves.into_iter().map(trace).collect();
        let remedy = release
            .as_ref()
            .filter(|_| self.plan.is_some())
            .and_then(|(it, major)| unblanking(it, *major, &traces));
        Ok(Answer { address: address.to_owned(), deferral, traces, notes, remedy })
    }

    fn deferral(&self, address: &str) -> Option<Arc<Explanation>> {
        self.plan.as_ref()?.change(address).filter(|change| change.action() == Action::Read)?;
        let subject = address.into();
        let cause = Cause { reason: Reason::DataSource, subject, attribute: None, origin: Origin::NONE };
        Some(self.explain(&cause, 0))
    }

    fn subject(&self, address: &str) -> Subject {
        let Some(change) = self.plan.as_ref().and_then(|plan| plan.change(address)) else {
            let off =
                || Subject { notes: vec!["it is off, so it has no values".into()], ..Subject::default() };
            return self.instance(address).map_or_else(off, |instance| written(&instance));
        };
        let planned = change.after();
        if planned.is_null() {
            return Subject {
                notes: vec!["it will be gone, so it has no values".into()],
                ..Subject::default()
            };
        } else if change.is_release() {
            let release = self.release(change);
            let tree = release.after.as_ref().map(|it| it.values.tree.clone()).unwrap_or_default();
            return Subject {
                tree,
                release: release.after.map(|it| (it, release.major)),
                notes: release.notes,
            };
        }
        let names = planned.as_map().into_iter().flat_map(|map| map.entries.keys()).map(|name| name.as_str());
        let names: Vec<&str> = names.filter(|name| self.is_argument(address, name)).collect();
        let mut filled = self.fill(change, &planned, &names);
        if let Some(attributes) = filled.attributes.as_map_mut() {
            attributes.entries.retain(|name, _| names.contains(&name.as_str()));
        }
        Subject { tree: opened(filled.attributes), release: None, notes: Vec::from_iter(filled.note) }
    }
}

fn written(instance: &Instance) -> Subject {
    let all: Vec<_> =
        instance.argument_names().iter().filter_map(|name| instance.argument(name.as_str())).collect();
    let tree = Node::map(all.iter().map(|it| (it.name.to_text(), it.value.to_node())).collect());
    let arguments = match instance.type_name() {
        "helm_release" => Arguments::new(tree),
        "helm_template" => Arguments::of_template(tree),
        _ => return Subject { tree: opened(tree), ..Subject::default() },
    };
    let major = if all.iter().any(|it| it.form == Form::Blocks) { Major::V2 } else { Major::V3 };
    let values = provider::values(&arguments, Some(major));
    Subject {
        tree: values.tree.clone(),
        release: Some((Installation { arguments, values }, major)),
        notes: Vec::new(),
    }
}

/// The tree with each JSON or YAML string replaced by what it spells.
fn opened(mut node: Node) -> Node {
    match &mut node.value {
        Value::Map(map) => {
            map.entries.values_mut().for_each(|member| *member = opened(std::mem::take(member)))
        }
        Value::List(items) => items.iter_mut().for_each(|item| *item = opened(std::mem::take(item))),
        _ => return document(&node).unwrap_or(node),
    }
    node
}

/// The leaves at or below `key`, or the unknown that covers it. Failing that, the path most like it.
///
/// List items may go by index or by name. With `in_any_attribute` the attribute's own name may be left out.
fn under(leaves: Vec<Leaf>, key: &str, in_any_attribute: bool) -> Result<Vec<Leaf>, Option<String>> {
    let key = key.parse::<KeyPath>().map_or(key.to_owned(), |path| path.to_string());
    let within = |path: &str, parent: &str| {
        parent.is_empty()
            || path.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let spellings = |leaf: &Leaf| {
        let whole = [leaf.path.clone(), leaf.place.to_string()];
        let inner =
            whole.iter().filter(|_| in_any_attribute).filter_map(|it| Some(it.split_once('.')?.1.to_owned()));
        [inner.collect(), whole.to_vec()].concat()
    };
    let is_meant = |leaf: &Leaf| {
        spellings(leaf)
            .iter()
            .any(|path| within(path, &key) || leaf.kind == Kind::Unknown && within(&key, path))
    };
    let (meant, others): (Vec<Leaf>, Vec<Leaf>) = leaves.into_iter().partition(is_meant);
    if meant.is_empty() {
        let starts = others.iter().flat_map(|leaf| {
            leaf.path.match_indices(['.', '[']).map(|(end, _)| &leaf.path[..end]).chain([leaf.path.as_str()])
        });
        return Err(nearest(&key, starts).map(String::from));
    }
    Ok(meant)
}

/// How to make Terraform's own plan show the known values again.
fn unblanking(release: &Installation, major: Major, traces: &[Trace]) -> Option<String> {
    let entries = release.arguments.get("values")?.as_list()?;
    entries.iter().find(|entry| entry.as_text().is_some_and(|text| text.has_holes() && !text.is_hole()))?;
    let unknown: Vec<&KeyPath> =
        traces.iter().filter(|it| it.leaf.kind == Kind::Unknown).map(|it| &it.leaf.place).collect();
    let in_list =
        unknown.iter().any(|place| place.0.iter().any(|segment| matches!(segment, Segment::Index(_))));
    let (first, aim) =
        (unknown.iter().find(|place| !place.is_root())?, "for Terraform's own plan to show the other values");
    Some(match (major, in_list) {
        (Major::V3, false) => format!("{aim}, move the unknown ones to a second `values` entry, or to `set`"),
        (Major::V3, true) => format!(
            "{aim}, move the unknown ones to `set`, as `{first}`; a second `values` entry would erase their list"
        ),
        (Major::V2, _) => format!(
            "{aim}, move the unknown ones to `set`, as `{first}`; in provider 2 a second `values` entry does not help"
        ),
    })
}
