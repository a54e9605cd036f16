//! What `diff` finds. Secrets are already taken out, so no reporter can print one.

use tfvalues_data::Node;
pub use tfvalues_data::diff::{Kind, Pairing};
use tfvalues_source::KeyPath;

use crate::{Action, Because};

#[derive(Debug, Default)]
pub struct Diff {
    pub resources: Vec<ResourceDiff>,
    /// What limits the whole result, such as source that was edited since the plan.
    pub warnings: Vec<String>,
    /// How many further resources change, with no values or document to compare.
    pub others: usize,
}

#[derive(Debug)]
pub struct ResourceDiff {
    pub address: String,
    /// `None` when its instances are unknown, so that nothing was planned for it.
    pub action: Option<Action>,
    pub moved_from: Option<String>,
    pub sections: Vec<Section>,
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Section {
    /// Such as `values`, `policy`, `data["app.yaml"]` or `for_each`.
    pub attribute: String,
    /// For the attribute `manifests`, the Kubernetes object, such as `Deployment/web`.
    pub object: Option<String>,
    pub leaves: Vec<Leaf>,
}

#[derive(Debug)]
pub struct Leaf {
    /// Empty for the attribute as a whole.
    pub path: String,
    /// The path with every list item by its index.
    pub(crate) place: KeyPath,
    pub kind: Kind,
    pub before: Side,
    pub after: Side,
    /// Why it is unknown.
    pub causes: Vec<Because>,
}

#[derive(Clone, Debug)]
pub enum Side {
    Absent,
    /// It is a secret, or may be one.
    Hidden,
    /// No part of it is secret, though a part may be unknown.
    Shown(Node),
}

impl Section {
    pub(crate) fn new(attribute: &str, leaves: Vec<Leaf>) -> Section {
        Section { attribute: attribute.to_owned(), object: None, leaves }
    }
}

impl Diff {
    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.resources.iter().flat_map(|resource| &resource.sections).flat_map(|section| &section.leaves)
    }

    /// Whether applying the plan may do more to these resources than reformat them.
    pub fn has_changes(&self) -> bool {
        let is_in_place =
            |resource: &ResourceDiff| matches!(resource.action, Some(Action::Update | Action::Keep));
        self.leaves().next().is_some() || !self.resources.iter().all(is_in_place)
    }
}
