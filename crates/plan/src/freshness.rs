//! Tells whether source is what a plan was made from, as far as the plan's outline of it shows.

use std::collections::BTreeSet;

use tfvalues_hcl::{Access, Attribute, Body, Reference, is_identifier};
use tfvalues_terraform::{Configuration, Mode, SymbolKind};

use crate::file::outline::{Block, Expression, steps, subject_length};
use crate::reconcile::agrees;
use crate::{Plan, address};

/// What Terraform reads itself and leaves out of the outline's expressions.
const UNLISTED: &[&str] = &[
    "provider",
    "providers",
    "depends_on",
    "source",
    "version",
    "lifecycle",
    "provisioner",
    "connection",
    "ignore_nested_deprecations",
];

#[derive(Debug, thiserror::Error)]
pub enum Mismatch {
    #[error("there are no Terraform files here; run in the plan's directory, or name it with -chdir=DIR")]
    NoSource,
    #[error("the Terraform files here do not parse; `tfvalues check` says where")]
    Damaged,
    #[error(
        "this is another module's plan, since none of its resources is declared here; \
         run in the plan's directory, or name it with -chdir=DIR"
    )]
    OtherModule,
    #[error("the source has changed since the plan was made ({0}); plan again")]
    Edited(String),
}

impl Plan {
    /// Why `source` cannot be trusted to say what the plan's unknowns hide.
    pub fn mismatch(&self, source: &Configuration) -> Option<Mismatch> {
        if source.is_empty() {
            return Some(Mismatch::NoSource);
        } else if source.is_damaged() {
            return Some(Mismatch::Damaged);
        }
        let is_at_hand = |address: &str| {
            !address::enclosing_calls(address)
                .iter()
                .filter_map(|it| source.symbol(it))
                .any(|it| source.is_absent(&it))
        };
        let mut planned: Vec<_> =
            self.outline.blocks.iter().filter(|(it, block)| !block.is_output() && is_at_hand(it)).collect();
        planned.sort_by_key(|(address, _)| *address);
        if planned.is_empty() {
            return None;
        } else if planned.iter().all(|(address, _)| source.symbol(address).is_none()) {
            return Some(Mismatch::OtherModule);
        }
        let edit = |(address, block): &(&String, &Block)| match source.symbol(address) {
            // A data source inside a `check` block is in the outline only.
            None => (block.is_managed() || !block.is_resource()).then(|| format!("{address} is gone")),
            Some(symbol) => {
                edited(block, &source.block(&symbol)?.body).map(|name| format!("`{name}` of {address}"))
            }
        };
        let managed =
            source.resources().into_iter().filter(|it| it.kind == SymbolKind::Resource(Mode::Managed));
        let mut added =
            managed.map(|it| source.address(&it)).filter(|it| !self.outline.blocks.contains_key(it));
        let edit =
            planned.iter().find_map(edit).or_else(|| added.next().map(|address| format!("{address} is new")));
        edit.map(Mismatch::Edited)
    }
}

/// The first argument that is not as it was planned.
fn edited(planned: &Block, written: &Body) -> Option<String> {
    let differs = |attribute: &&Attribute| match planned.argument(attribute.name.as_str()) {
        // These two are left out when they are neither constant nor refer to anything.
        None if matches!(attribute.name.as_str(), "count" | "for_each") => {
            !attribute.value.references().is_empty()
        }
        None => !UNLISTED.contains(&attribute.name.as_str()),
        Some(expression) => !expression.is_blocks() && !is_same(expression, attribute),
    };
    let is_gone = |(name, expression): &(&str, Expression)| {
        !expression.is_blocks()
            && written.attribute(name).is_none()
            && written.blocks.iter().all(|it| it.kind.as_str() != *name && it.label(0) != Some(name))
    };
    let waits = written.attribute("depends_on").is_some_and(|it| !it.value.references().is_empty());
    (written.attributes.iter().find(differs).map(|attribute| attribute.name.as_str()))
        .or_else(|| planned.arguments().find(is_gone).map(|(name, _)| name))
        .or((waits == planned.depends_on.is_empty()).then_some("depends_on"))
        .map(String::from)
}

fn is_same(planned: Expression, written: &Attribute) -> bool {
    let references = planned.references();
    let theirs: BTreeSet<Vec<&str>> = references.iter().map(|reference| steps(reference)).collect();
    let ours: BTreeSet<Vec<&str>> = written.value.references().iter().map(plain_steps).collect();
    let subjects = |all: &BTreeSet<Vec<&str>>| {
        BTreeSet::from_iter(all.iter().map(|it| it[..subject_length(it)].join(".")))
    };
    let constants = planned.constant().zip(tfvalues_expr::evaluate_constant(&written.value).ok());
    // A module's output is listed in full and as its call, but in no form between.
    let is_listed = |steps: &Vec<&str>| theirs.contains(steps) || steps.first() == Some(&"module");
    subjects(&theirs) == subjects(&ours)
        && ours.iter().all(is_listed)
        && constants
            .is_none_or(|(theirs, ours)| agrees(&theirs, &ours.to_node()) && agrees(&ours.to_node(), &theirs))
}

/// A reference's steps, up to the first key that could be spelt in several ways.
fn plain_steps<'a>(reference: &Reference<'a>) -> Vec<&'a str> {
    let step = |access: &Access<'a>| match *access {
        Access::Name(name) => is_identifier(name).then_some(name),
        Access::Index(_) => None,
    };
    let root = Some(reference.root).filter(|root| *root != "resource");
    root.into_iter().chain(reference.steps.iter().map_while(step)).collect()
}
