//! Causes as far as the plan's outline shows them, for when the source is not at hand.

use std::collections::{BTreeSet, HashSet};

use tfvalues_source::{Cause, Span};

use super::deferral::{DEPENDS_ON_REMEDY, DIRECT_REMEDY, Wait, module_remedy};
use crate::file::outline::{Block, steps, subject_length};
use crate::{Because, Explanation, Hop, Inquiry, Plan, address};

/// The outline does not say which instance of a block is read, and a few stand for all.
const MAX_INSTANCES: usize = 4;

/// What some references lead to, through inputs and outputs.
#[derive(Default)]
struct Reach {
    /// Blocks of resources and data sources.
    blocks: BTreeSet<String>,
    /// The modules in which the way was lost at a local, each as the start of its addresses.
    lost_in: BTreeSet<String>,
}

impl Inquiry {
    /// Why the attribute that `cause` names is unknown in the plan.
    pub(super) fn causes_by_outline(&self, cause: &Cause, tie: &Hop, depth: usize) -> Vec<Because> {
        let (Some(plan), Some(name)) = (self.plan.as_deref(), &cause.attribute) else { return Vec::new() };
        let block = address::without_keys(&cause.subject);
        let argument = plan.outline.blocks.get(&block).and_then(|it| it.argument(name));
        let mut reach =
            reach(plan, &scope(&block), argument.map(|it| it.references()).unwrap_or_default(), false);
        // A `dynamic` block is no more in the outline than a local is.
        reach.lost_in.extend(argument.is_none().then(|| scope(&block)));
        let others = || plan.unknown_reads().iter().filter(|(other, _)| **other != block);
        let is_near = |other: &str| {
            reach.blocks.contains(other) || reach.lost_in.iter().any(|it| other.starts_with(it))
        };
        // A local may also read its module's inputs, and so anything at all.
        let is_any = !reach.lost_in.is_empty() && !others().any(|(other, _)| is_near(other));
        let mut causes = Vec::new();
        for (other, reads) in others().filter(|(other, _)| is_any || is_near(other)) {
            let doubt = if reach.blocks.contains(other) { "" } else { ", perhaps" };
            let tie = Hop::new(format!("{}{doubt}", tie.text), tie.span);
            let kinship = |read: &Cause| address::shared_keys(&read.subject, &cause.subject);
            let closest = reads.iter().map(kinship).max();
            let likeliest = reads.iter().filter(|read| Some(kinship(read)) == closest).take(MAX_INSTANCES);
            causes.extend(likeliest.map(|read| self.because(read, tie.clone(), depth)));
        }
        causes
    }

    /// An output of a module that is not installed.
    pub(super) fn explain_module(&self, cause: &Cause, depth: usize) -> Explanation {
        let mut explanation = Explanation::new(&cause.subject, "is not installed");
        explanation.remedy = Some("run `terraform get`".to_owned());
        if let (Some(plan), Some(name)) = (&self.plan, &cause.attribute) {
            let output = format!("{}.output.{name}", cause.subject);
            let tie = Hop::new(format!("its output `{name}` may be unknown"), Span::NONE);
            if plan.outline.blocks.contains_key(&address::without_keys(&output)) {
                let value =
                    Cause { subject: output.into(), attribute: Some("value".into()), ..cause.clone() };
                explanation.causes = self.causes_by_outline(&value, &tie, depth);
            }
        }
        Explanation { is_relay: true, ..explanation }
    }
}

/// The blocks whose pending changes defer a read. Conditions and locals are not in the outline.
pub(super) fn waits(plan: &Plan, read: &str) -> Vec<Wait> {
    let block = address::without_keys(read);
    let mut waits = Vec::new();
    let mut add = |owner: &str, references: Vec<String>, transitive: bool, tie: &str, remedy: &str| {
        let wait = |block| Wait {
            block,
            tie: Hop::new(tie, Span::NONE),
            way: Vec::new(),
            remedy: remedy.to_owned(),
        };
        waits.extend(reach(plan, &scope(owner), references, transitive).blocks.into_iter().map(wait));
    };
    if let Some(own) = plan.outline.blocks.get(&block) {
        let mut direct = references(own);
        direct.retain(|it| !it.starts_with("var.") && !it.starts_with("module."));
        add(&block, direct, false, "it refers to a resource directly", DIRECT_REMEDY);
        add(&block, own.depends_on.clone(), false, "it has depends_on", DEPENDS_ON_REMEDY);
    }
    for call in address::enclosing_calls(&block).iter().rev() {
        let named = plan.outline.blocks.get(call).map(|it| it.depends_on.clone()).unwrap_or_default();
        add(
            call,
            named,
            true,
            &format!("{call} has depends_on"),
            &module_remedy(call, "the dependency", false),
        );
    }
    waits
}

fn references(block: &Block) -> Vec<String> {
    block.arguments().flat_map(|(_, expression)| expression.references()).collect()
}

/// What the addresses in a block's module start with.
fn scope(block: &str) -> String {
    address::enclosing_calls(block).pop().map(|call| call + ".").unwrap_or_default()
}

fn reach(plan: &Plan, start: &str, first: Vec<String>, past_resources: bool) -> Reach {
    let blocks = &plan.outline.blocks;
    let (mut reach, mut seen, mut pending) =
        (Reach::default(), HashSet::new(), vec![(start.to_owned(), first)]);
    while let Some((inside, all)) = pending.pop() {
        for reference in all.iter().filter(|it| seen.insert((inside.clone(), it.to_string()))) {
            let steps = steps(reference);
            let subject = format!("{inside}{}", steps[..subject_length(&steps)].join("."));
            let mut follow = |address: &str, block: &Block| {
                pending.push((scope(address), [references(block), block.depends_on.clone()].concat()))
            };
            match steps.as_slice() {
                ["local", ..] => _ = reach.lost_in.insert(inside.clone()),
                ["var", name, ..] => {
                    let call = inside.trim_end_matches('.');
                    let given = blocks.get(call).and_then(|it| it.argument(name));
                    pending.extend(given.map(|it| (scope(call), it.references())));
                }
                ["module", _, rest @ ..] => {
                    let output = rest
                        .iter()
                        .map(|name| format!("{subject}.output.{name}"))
                        .find(|it| blocks.contains_key(it));
                    let is_whole = !all
                        .iter()
                        .any(|other| other.len() > reference.len() && other.starts_with(reference));
                    let is_meant = |address: &String| match &output {
                        Some(output) => address == output,
                        None => {
                            is_whole
                                && address.strip_prefix(&subject).is_some_and(|rest| rest.starts_with('.'))
                        }
                    };
                    for (address, block) in blocks.iter().filter(|(address, _)| is_meant(address)) {
                        reach.blocks.extend(block.is_resource().then(|| address.clone()));
                        if past_resources || block.is_output() {
                            follow(address, block);
                        }
                    }
                }
                _ => {
                    let Some(block) = blocks.get(&subject) else { continue };
                    if past_resources {
                        follow(&subject, block);
                    }
                    reach.blocks.insert(subject);
                }
            }
        }
    }
    reach
}
