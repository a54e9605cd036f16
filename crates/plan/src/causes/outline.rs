//! Causes as far as the plan's outline shows them, for when the source is not at hand.

use std::collections::{BTreeSet, HashSet};

use tfvalues_source::{Cause, Origin, Reason, Span};

use super::deferral::{DEPENDS_ON_REMEDY, DIRECT_REMEDY, Wait, module_remedy};
use crate::file::Change;
use crate::file::outline::{Block, steps, subject_length};
use crate::reconcile::has_unknown;
use crate::{Because, Explanation, Hop, Inquiry, Plan, address};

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
        let references =
            plan.outline.blocks.get(&block).and_then(|it| it.argument(name)).map(|it| it.references());
        let reach = reach(plan, &scope(&block), references.unwrap_or_default(), false);
        let is_reached = |read: &str| reach.blocks.contains(&address::without_keys(read));
        let is_possible =
            |read: &str| reach.lost_in.iter().any(|scope| address::without_keys(read).starts_with(scope));
        let mut reads: Vec<_> =
            plan.relevant().filter(|read| read.0 != &*cause.subject && is_unknown(plan, *read)).collect();
        // A local may also read its module's inputs, and so anything at all.
        if reach.lost_in.is_empty() || reads.iter().any(|(read, _)| is_reached(read) || is_possible(read)) {
            reads.retain(|(read, _)| is_reached(read) || is_possible(read));
        }
        let kinship = |read: &str| (address::without_keys(read), address::shared_keys(read, &cause.subject));
        let ranks: BTreeSet<_> = reads.iter().map(|(read, _)| kinship(read)).collect();
        reads.retain(|(read, _)| {
            let (block, shared) = kinship(read);
            ranks.range((block.clone(), shared + 1)..).next().is_none_or(|(other, _)| *other != block)
        });
        reads.sort_unstable();
        let because = |(read, attribute): (&str, Option<&str>)| {
            let cause = Cause {
                reason: Reason::Resource,
                subject: read.into(),
                attribute: attribute.map(Into::into),
                origin: Origin::NONE,
            };
            let doubt = if is_reached(read) { "" } else { ", perhaps through a local" };
            self.because(&cause, Hop::new(format!("{}{doubt}", tie.text), tie.span), depth)
        };
        reads.into_iter().map(because).collect()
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

fn is_unknown(plan: &Plan, (address, attribute): (&str, Option<&str>)) -> bool {
    let planned = plan.change(address).filter(|change| change.has_unknowns()).map(Change::after);
    planned.is_some_and(|all| attribute.map_or(Some(&all), |name| all.get(name)).is_some_and(has_unknown))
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
