//! Settles how grave findings are, and how many.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use tfvalues_source::{Diagnostic, Safety, Severity};
use tfvalues_terraform::Instance;

use crate::finding::Finding;
use crate::session::Root;

impl Root<'_> {
    /// Lowers a finding to what can be said of this instance, and to `cap`.
    pub(crate) fn weighed(&self, instance: &Instance<'_>, finding: Finding, cap: Severity) -> Diagnostic {
        let (evaluator, configuration) = (&self.evaluator, self.evaluator.configuration());
        let is_empty_default = |name: &str| {
            configuration.variable(name).is_some_and(|variable| evaluator.is_at_empty_default(variable))
        };
        let awaits_caller = evaluator.has_unseen_inputs()
            && match &finding.rests_on {
                Some(mark) => evaluator.empty_default_behind(&mark.origin).is_some(),
                // An empty list leaves no trace, so whatever is missing may be meant to come through one.
                None if !configuration.is_root() => {
                    configuration.variables().any(|variable| evaluator.is_at_empty_default(variable))
                }
                None => variables_in(&instance.block().body).into_iter().any(is_empty_default),
            };
        let cap = cap.min(instance.status().cap());
        let mut diagnostic = finding.diagnostic.at_most(cap);
        if awaits_caller && diagnostic.severity > Severity::Note {
            diagnostic = diagnostic
                .at_most(Severity::Note)
                .note("this rests on an empty default, and the real run has inputs that this one lacks");
        }
        if cap < Severity::Error || awaits_caller || finding.rests_on.is_some_and(|mark| mark.guess) {
            diagnostic.fixes.iter_mut().for_each(|fix| fix.safety = Safety::Unsafe);
        }
        diagnostic.addresses = vec![instance.address().to_owned()];
        diagnostic
    }
}

/// The names of the variables that a block refers to itself.
fn variables_in(body: &tfvalues_hcl::Body) -> Vec<&str> {
    let references = body.attributes.iter().flat_map(|attribute| attribute.value.references());
    let own =
        references.filter(|reference| reference.root == "var").filter_map(|reference| reference.name(0));
    own.chain(body.blocks.iter().flat_map(|block| variables_in(&block.body))).collect()
}

/// Whether a release's finding shows the harm of this warning about an input. It then takes over the repair.
pub(crate) fn is_taken_over(input: &Diagnostic, of_releases: &mut [Diagnostic]) -> bool {
    if input.variable.is_none() || input.severity != Severity::Warning {
        return false;
    }
    let mut loud = of_releases.iter_mut().filter(|other| other.severity > Severity::Note);
    let Some(other) = loud.find(|other| other.label.span == input.label.span) else { return false };
    (other.variable, other.suggested_value) = (input.variable.clone(), input.suggested_value.clone());
    other.fixes.splice(0..0, input.fixes.iter().cloned());
    true
}

/// One finding for each cause, however many instances and objects it reaches.
pub(crate) fn once_each(findings: impl Iterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let (mut kept, mut positions) = (Vec::<Diagnostic>::new(), HashMap::new());
    for finding in findings {
        match positions.entry((finding.rule.name, finding.label.span, finding.message.clone())) {
            Entry::Vacant(position) => {
                position.insert(kept.len());
                kept.push(finding);
            }
            Entry::Occupied(position) => {
                let earlier = &mut kept[*position.get()];
                let mut addresses = std::mem::take(&mut earlier.addresses);
                addresses.extend(finding.addresses.iter().cloned());
                addresses.dedup();
                if finding.severity > earlier.severity {
                    *earlier = finding;
                }
                earlier.addresses = addresses;
            }
        }
    }
    kept
}
