//! Says in advance that a module's `depends_on` can blank a plan.

use tfvalues_source::{Cause, Diagnostic, Reason, Unknown};

use super::Evaluator;
use crate::rules::DEFERRED_DATA_SOURCE;
use crate::{Dependency, Link, Symbol};

impl Evaluator {
    /// A note for each module `depends_on` that can defer a data source among the causes of `what`, such
    /// as "`values`".
    pub fn deferral_notes(&self, unknown: &Unknown, what: &str) -> Vec<Diagnostic> {
        let mut notes: Vec<Diagnostic> = Vec::new();
        for cause in unknown.causes().iter().filter(|cause| cause.reason == Reason::DataSource) {
            let Some(source) = self.configuration.symbol(&cause.subject) else { continue };
            for call in self.configuration.enclosing_calls(&source) {
                let note = self.deferral_note(&call, &source, cause, what);
                let note = note.filter(|note| notes.iter().all(|other| other.label.span != note.label.span));
                notes.extend(note);
            }
        }
        notes
    }

    fn deferral_note(&self, call: &Symbol, source: &Symbol, cause: &Cause, what: &str) -> Option<Diagnostic> {
        let configuration = &self.configuration;
        let written = configuration.block(call)?.body.attribute("depends_on")?;
        let (waits_for, receives): (Vec<Dependency>, _) =
            configuration.dependencies(call).into_iter().partition(|hop| hop.link == Link::DependsOn);
        let is_received = |waited: &Dependency| receives.iter().any(|hop| hop.on == waited.on);
        let help = match waits_for.iter().all(is_received) {
            _ if waits_for.is_empty() => return None,
            true => {
                "the module already receives a value from each of these, which orders what uses that value"
            }
            false => "pass in an attribute of the dependency instead, or read the data source in the caller",
        };
        let message =
            format!("this `depends_on` can defer `{}`, which feeds {what}", configuration.address(source));
        let note = Diagnostic::new(&DEFERRED_DATA_SOURCE, message)
            .at(written.span(), "while any of these has a change pending")
            .related(configuration.block(source)?.header(), "this is read only at apply")
            .related(cause.origin.span, "and this is unknown in the plan");
        Some(note.help(help))
    }
}
