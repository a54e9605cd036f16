//! Compares, resource by resource, what was with what will be.

use tfvalues_data::diff::{Kind, Pairing};
use tfvalues_data::{Node, Value};
use tfvalues_source::{KeyPath, Span, Unknown};
use tfvalues_terraform::UnknownExpansion;

use crate::documents::{self, may_hold_document};
use crate::file::Change;
use crate::leaves::Comparer;
use crate::manifests::Renderer;
use crate::release::{Release, VALUE_ARGUMENTS};
use crate::secrets::{Secrecy, has_secret, hide_unmarked};
use crate::{Because, Diff, Hop, Inquiry, Leaf, ResourceDiff, Section, Side};

/// Attributes of a release that the provider fills in.
const RELEASE_RESULTS: &[&str] = &["id", "manifest", "metadata", "resources", "status", "set_wo"];

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub pairing: Pairing,
    pub show_sensitive: bool,
    /// With one, releases' Kubernetes objects are looked at too.
    pub renderer: Option<Renderer<'a>>,
}

impl Inquiry {
    pub fn diff(&self, options: Options) -> Diff {
        let mut diff = Diff { warnings: self.warnings.clone(), ..Diff::default() };
        let Some(plan) = &self.plan else { return diff };
        if plan.errored {
            diff.warnings
                .push("planning failed, so this plan is incomplete and cannot be applied".to_owned());
            diff.resources.extend(self.unknown_expansions().iter().map(|it| self.unplanned(it, options)));
        }
        let is_moved_release = |change: &Change| change.is_release() && change.previous_address.is_some();
        for change in plan.changes().iter().filter(|change| change.is_pending() || is_moved_release(change)) {
            let (sections, notes) = if change.is_release() {
                self.release_sections(change, options)
            } else {
                self.document_sections(change, options)
            };
            if sections.is_empty() {
                diff.others += 1;
                continue;
            }
            let (address, moved_from) = (change.address.clone(), change.previous_address.clone());
            diff.resources.push(ResourceDiff {
                address,
                action: Some(change.action()),
                moved_from,
                sections,
                notes,
            });
        }
        diff
    }

    /// The leaves that differ between two values of the instance at `address`.
    pub(crate) fn compare(
        &self,
        address: &str,
        [before, after]: [Option<&Node>; 2],
        options: Options,
    ) -> Vec<Leaf> {
        let tie = Hop::new("it is unknown", Span::NONE);
        let explain = |unknown: &Unknown| self.causes(address, unknown, &tie, 0);
        let Options { pairing, show_sensitive, .. } = options;
        Comparer { pairing, show_sensitive, secrets: &self.secrets, explain: &explain }.compare(before, after)
    }

    fn release_sections(&self, change: &Change, options: Options) -> (Vec<Section>, Vec<String>) {
        let mut release = self.release(change);
        let mut sections = self.settings(change, &release, options);
        let trees = [&release.before, &release.after].map(|side| side.as_ref().map(|it| &it.values.tree));
        let mut leaves = self.compare(&change.address, trees, options);
        leaves.retain(|leaf| !leaf.path.is_empty() || !matches!(leaf.kind, Kind::Added | Kind::Removed));
        sections.push(Section::new("values", leaves));
        let mut notes = std::mem::take(&mut release.notes);
        let manifests = |renderer| self.manifest_sections(&change.address, &release, renderer, options);
        match options.renderer.map(manifests) {
            Some(Ok((objects, note))) => {
                sections.extend(objects);
                notes.extend(note);
            }
            Some(Err(reason)) => notes.push(format!("its manifests are not compared: {reason}")),
            None => {}
        }
        (sections, notes)
    }

    /// The changed arguments of a release that are not values, such as `version`.
    fn settings(&self, change: &Change, release: &Release, options: Options) -> Vec<Section> {
        let [old, new] = &release.attributes;
        let is_setting = |name: &&String| {
            let is_decided_later =
                new.get(name).is_some_and(Node::has_unknown) && !self.is_argument(&change.address, name);
            !VALUE_ARGUMENTS.iter().chain(RELEASE_RESULTS).any(|it| it == name) && !is_decided_later
        };
        let section = |name: &String| {
            let sides = [old, new].map(|side| side.get(name).filter(|it| !it.is_null()));
            Some(Section::new(name, self.compare(&change.address, sides, options)))
                .filter(|it| !it.leaves.is_empty())
        };
        let touched = if old.is_null() || new.is_null() { Vec::new() } else { change.touched() };
        touched.iter().filter(is_setting).filter_map(section).collect()
    }

    fn document_sections(&self, change: &Change, options: Options) -> (Vec<Section>, Vec<String>) {
        let touched = if change.is_going() { Vec::new() } else { change.touched() };
        let mut names: Vec<&str> = touched.iter().map(String::as_str).collect();
        names.retain(|name| self.is_argument(&change.address, name));
        if names.is_empty() {
            return Default::default();
        }
        let (mut old, planned) = (change.before(), change.after());
        let is_promising = |node: &Node| may_hold_document(node) || node.has_unknown();
        names.retain(|name| [&old, &planned].iter().filter_map(|side| side.get(name)).any(is_promising));
        let filled = self.fill(change, &planned, &names);
        hide_unmarked(&mut old, &planned, &filled.attributes, &names);
        let mut found = Vec::new();
        for name in names {
            let is_secret = [&old, &planned].iter().filter_map(|side| side.get(name)).any(has_secret);
            // Even the keys of a document in a secret's own resource are part of the secret.
            if is_secret && Secrecy::of(&change.type_name, name) == Secrecy::Whole {
                continue;
            }
            let sides = [&old, &planned, &filled.attributes].map(|side| side.get(name));
            documents::find(KeyPath::of_keys([name]), sides, &mut found);
        }
        let section = |found: documents::Found| {
            let leaves =
                self.compare(&change.address, [found.before.as_ref(), found.after.as_ref()], options);
            Section::new(&found.place.to_string(), leaves)
        };
        (found.into_iter().map(section).collect(), Vec::from_iter(filled.note))
    }

    /// Those of the source's unknown `count` and `for_each` that Terraform cannot know either.
    pub(crate) fn unknown_expansions(&self) -> Vec<UnknownExpansion> {
        let mut expansions = self.evaluator.as_ref().map(|it| it.unknown_expansions()).unwrap_or_default();
        // What lies inside a module with unknown instances was never reached.
        expansions.retain(|expansion| !expansion.address.contains("[*]"));
        expansions
    }

    pub(crate) fn unplanned(&self, expansion: &UnknownExpansion, options: Options) -> ResourceDiff {
        let value = expansion.value.to_node();
        let mut members = Vec::new();
        match &value.value {
            Value::List(items) => {
                members.extend(items.iter().zip(0..).map(|(item, at)| (KeyPath::root().index(at), item)))
            }
            _ => members.push((KeyPath::root(), &value)),
        }
        let leaf = |(place, member): (KeyPath, &Node)| {
            let unknown = member.own_unknown().or_else(|| member.all_unknowns())?;
            let shown = if member.as_text().is_some() {
                member.clone()
            } else {
                Node::new(Value::Unknown(unknown), member.mark.clone())
            };
            let leaf = self.compare(&expansion.address, [None, Some(&shown)], options).pop()?;
            Some(Leaf { path: place.to_string(), place, before: Side::Absent, ..leaf })
        };
        let leaves: Vec<Leaf> = members.into_iter().filter_map(leaf).collect();
        let notes = vec![expansion_remedy(&expansion.attribute, &leaves)];
        let sections = vec![Section::new(&expansion.attribute, leaves)];
        ResourceDiff { address: expansion.address.clone(), action: None, moved_from: None, sections, notes }
    }
}

fn expansion_remedy(attribute: &str, leaves: &[Leaf]) -> String {
    let lasting = match attribute {
        "for_each" => {
            "make it a map whose keys are written in the source, with the unknown part in its values"
        }
        _ => "work it out from inputs, not from what a resource gives",
    };
    let causes: Vec<_> = leaves.iter().flat_map(|leaf| leaf.causes.clone()).collect();
    let roots = Because::roots(&causes);
    let first = roots.iter().map(|root| &root.explanation).find(|it| it.state.starts_with("will "));
    let once = first.map(|it| format!("; or apply once with -target='{}'", it.address)).unwrap_or_default();
    format!("`{attribute}` must be known in the plan: {lasting}{once}")
}
