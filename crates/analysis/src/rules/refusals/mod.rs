//! What Terraform or the provider refuses before Helm sees the values.

mod entries;
mod sets;
mod syntax;

use tfvalues_source::{Diagnostic, Mark, Rule, Severity, nearest, rule};

pub(crate) use self::syntax::find as syntax_faults;
use crate::finding::{Finding, Remedy};
use crate::release::Release;
use crate::rules::diagnosis::Diagnosis;

pub(super) static RULES: &[&[&Rule]] = &[&[&ARGUMENT_TYPE], syntax::RULES, entries::RULES, sets::RULES];

rule! {
    /// An argument of a release has a shape that the provider does not take.
    ///
    /// `values` is a list of YAML strings, so an object needs `yamlencode` and a single string needs brackets.
    /// Each `set` needs a name, and in provider 2 a value that is not null.
    ///
    /// ```hcl
    /// values = [yamlencode({ replicaCount = 2 })]
    /// ```
    ARGUMENT_TYPE = Error("argument-type");
}

pub(super) fn all(release: &Release, diagnosis: Option<&Diagnosis>) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        syntax::find(release).into_iter().chain(syntax::of_provider(release)).collect();
    findings.extend(misspelt_arguments(release));
    entries::find(release, &mut findings);
    sets::find(release, diagnosis, &mut findings);
    findings
}

/// We keep no list of all the provider's arguments, but none of the others is spelt nearly like these.
fn misspelt_arguments<'a>(release: &'a Release) -> impl Iterator<Item = Finding> + 'a {
    const CARRIERS: [&str; 4] = ["values", "set", "set_list", "set_sensitive"];
    let body = &release.block.body;
    let names = body
        .attributes
        .iter()
        .map(|attribute| &attribute.name)
        .chain(body.blocks.iter().map(|block| &block.kind));
    names.filter_map(|name| {
        let refusal = |help: String| {
            let message = format!("a release has no argument `{}`", name.as_str());
            Finding::of_source(Diagnostic::new(&ARGUMENT_TYPE, message).at(name.span, "").help(help))
        };
        // Provider 1 had it, and provider 2's `helm_template` still does.
        if name.as_str() == "set_string" && !release.arguments.is_template && release.major.is_some() {
            return Some(refusal("write a `set` with the type \"string\"".into()));
        }
        let meant = nearest(name.as_str(), CARRIERS)?;
        let finding = refusal(format!("write `{meant}`"));
        Some(finding.perhaps(Remedy::Respell { written: name.to_text(), meant: meant.to_owned() }))
    })
}

/// A finding about a value, which proves no error if that value is a guess.
fn about(diagnostic: Diagnostic, mark: &Mark) -> Finding {
    Finding::new(diagnostic.at_most(if mark.guess { Severity::Warning } else { Severity::Error }), mark)
}
