//! Follows an unknown to the pending change, function or missing input behind it.

mod deferral;
mod outline;
mod pending;

use std::collections::HashMap;
use std::sync::Arc;

use tfvalues_data::Node;
use tfvalues_source::{Cause, Origin, Reason, Span, Step, StepKind, Unknown};

use crate::{Action, Because, Explanation, Hop, Inquiry};

/// A longer chain of resources that wait for each other is cut there.
const MAX_CHAIN: usize = 64;

/// By subject and attribute.
pub(crate) type Explained = HashMap<(Arc<str>, Option<Arc<str>>), Arc<Explanation>>;

impl Inquiry {
    /// Why something in the arguments of the instance at `address` is unknown.
    pub(crate) fn causes(&self, address: &str, unknown: &Unknown, tie: &Hop, depth: usize) -> Vec<Because> {
        let mut causes = Vec::new();
        for cause in unknown.causes() {
            // The plan's own unknown is left where the source could not fill it in.
            let by_outline = (*cause.subject == *address).then(|| self.causes_by_outline(cause, tie, depth));
            match by_outline.filter(|found| !found.is_empty()) {
                Some(found) => causes.extend(found),
                None => causes.push(self.because(cause, tie.clone(), depth)),
            }
        }
        causes
    }

    fn because(&self, cause: &Cause, tie: Hop, depth: usize) -> Because {
        let mut way = way(&cause.origin);
        way.reverse();
        let is_named = way.last().is_some_and(|hop| hop.span == cause.origin.span);
        let read = cause
            .attribute
            .as_ref()
            .map_or(cause.subject.to_string(), |name| format!("{}.{name}", cause.subject));
        way.extend(Some(Hop::new(read, cause.origin.span)).filter(|hop| !hop.span.is_none() && !is_named));
        Because { tie, way, precedent: self.precedent(cause), explanation: self.explain(cause, depth) }
    }

    pub(crate) fn explain(&self, cause: &Cause, depth: usize) -> Arc<Explanation> {
        let key = (cause.subject.clone(), cause.attribute.clone());
        let stand_in = || Arc::new(Explanation::new(&cause.subject, "is unknown"));
        match self.explained.borrow().get(&key) {
            Some(known) if depth + known.chain_length <= MAX_CHAIN => return known.clone(),
            None if depth < MAX_CHAIN => {}
            _ => return stand_in(),
        }
        // While the causes are sought, this ends a cycle.
        self.explained.borrow_mut().insert(key.clone(), stand_in());
        let change = self.plan.as_ref().and_then(|plan| plan.change(&cause.subject));
        let explanation = match change {
            Some(change) if change.action() == Action::Read => self.explain_read(change, depth + 1),
            Some(change) if change.is_pending() => {
                self.explain_change(change, cause.attribute.as_deref(), depth + 1)
            }
            _ if cause.reason == Reason::Module => self.explain_module(cause, depth + 1),
            _ => self.explain_absence(cause),
        };
        let longest = explanation.causes.iter().map(|cause| cause.explanation.chain_length).max();
        let explanation = Arc::new(Explanation { chain_length: longest.unwrap_or(0) + 1, ..explanation });
        self.explained.borrow_mut().insert(key, explanation.clone());
        explanation
    }

    /// The causes of the unknowns in the arguments of these names.
    fn unknown_arguments(
        &self,
        address: &str,
        planned: &Node,
        names: &[String],
        depth: usize,
    ) -> Vec<Because> {
        let instance = self.instance(address);
        let causes = |name: &String| {
            let written = instance.as_ref().and_then(|instance| instance.argument(name));
            let tie = Hop::new(
                format!("its `{name}` is unknown"),
                written.as_ref().map_or(Span::NONE, |it| it.span),
            );
            let unknown =
                written.and_then(|it| it.value.any_unknown()).or_else(|| planned.get(name)?.all_unknowns());
            unknown.map(|unknown| self.causes(address, &unknown, &tie, depth)).unwrap_or_default()
        };
        names.iter().flat_map(causes).filter(|cause| cause.explanation.address != address).collect()
    }

    /// Why a value is unknown that no planned change accounts for.
    fn explain_absence(&self, cause: &Cause) -> Explanation {
        let (subject, has_plan) = (&*cause.subject, self.plan.is_some());
        let (state, remedy) = match cause.reason {
            Reason::Impure => ("gives a new result at apply", steady_alternative(subject).map(String::from)),
            Reason::Input if has_plan => ("is ephemeral, so no plan holds its value", None),
            Reason::Input => {
                let name = subject.strip_prefix("var.").unwrap_or(subject);
                ("has no value", Some(format!("give it one with `-var {name}=…` or `-var-file`")))
            }
            Reason::Resource | Reason::DataSource if has_plan => ("has no such value in this plan", None),
            Reason::Resource | Reason::DataSource => (
                "gets this value from its provider",
                Some("fill it in with `--plan PLAN` or `--state FILE`".into()),
            ),
            Reason::Cluster => ("asks the cluster", None),
            Reason::Module | Reason::Unsupported => ("is not something that tfvalues evaluates", None),
            Reason::Failed => ("could not be evaluated", Some("`tfvalues check` says why".into())),
        };
        Explanation { remedy, ..Explanation::new(subject, state) }
    }
}

fn steady_alternative(function: &str) -> Option<&'static str> {
    match function {
        "timestamp()" => {
            Some("`plantimestamp()` is known in the plan, and a `time_static` resource also stays the same")
        }
        "uuid()" => Some("a `random_uuid` resource keeps its value until its `keepers` change"),
        "bcrypt()" => Some("the `bcrypt_hash` of a `random_password` resource keeps its value"),
        _ => None,
    }
}

/// The names and functions that a value came through, oldest first.
pub(crate) fn way(origin: &Origin) -> Vec<Hop> {
    let hop = |step: &Step| match &step.kind {
        StepKind::Named(name) | StepKind::Passed(name) => Some(Hop::new(&**name, step.span)),
        StepKind::Function(name) => Some(Hop::new(format!("{name}()"), step.span)),
        _ => None,
    };
    let mut hops: Vec<Hop> = origin.steps().into_iter().filter_map(hop).collect();
    hops.dedup();
    hops
}
