//! Decides which assignment each variable gets.

use std::collections::HashMap;
use std::path::PathBuf;

use tfvalues_expr::Value;
use tfvalues_source::{Diagnostic, Reason, Severity, Sources, World};
use tfvalues_terraform::{Configuration, Variable};

use crate::advice::suggesting;
use crate::assignment::{Assignment, ByName, Channel, Given, Source};
use crate::examine::{Examined, examine, failed};
use crate::gather::{Root, Skipped, gather};
use crate::rules::OUTRANKED_INPUT;
use crate::{misread, names};

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    /// What Terraform would use, converted. It is unknown if it is not given or fails.
    pub value: Value,
    /// `None` for a required variable with no value.
    pub source: Option<Source>,
    /// The sources that lost, the strongest first.
    pub overridden: Vec<Source>,
    /// The unknown to check with instead of a doubted value.
    doubted: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// In the order declared.
    pub variables: Vec<Input>,
    pub diagnostics: Vec<Diagnostic>,
    /// The variables files that were read, or looked for.
    pub files: Vec<PathBuf>,
}

impl Input {
    /// Whether a file or argument that Terraform skips may have been meant to give another value.
    pub fn is_doubted(&self) -> bool {
        self.doubted.is_some()
    }
}

impl Inputs {
    /// The values for the evaluator, which applies defaults and runs validation blocks itself.
    pub fn values(&self) -> HashMap<String, Value> {
        let given = |input: &Input| {
            let is_given = input.source.as_ref().is_some_and(|source| source.channel != Channel::Default);
            let value = input.doubted.as_ref().or(is_given.then_some(&input.value))?;
            Some((input.name.clone(), value.clone()))
        };
        self.variables.iter().filter_map(given).collect()
    }
}

/// The inputs of a configuration's root module, from every channel in Terraform's order.
pub fn resolve(world: &dyn World, sources: &Sources, configuration: &Configuration, given: &Given) -> Inputs {
    let root = Root { world, sources, configuration };
    let gathered = gather(root, given);
    let mut inputs =
        Inputs { variables: Vec::new(), diagnostics: gathered.diagnostics, files: gathered.files };
    let is_declared =
        |(_, assignment): &(usize, &Assignment)| configuration.variable(assignment.name.as_str()).is_some();
    let (declared, undeclared): (Vec<_>, Vec<_>) =
        gathered.assignments.iter().enumerate().partition(is_declared);
    let mut by_name = ByName::new();
    for ranked in declared {
        by_name.entry(ranked.1.name.as_str()).or_default().push(ranked);
    }
    if !configuration.is_damaged() {
        let undeclared: Vec<_> = undeclared.into_iter().map(|(_, assignment)| assignment).collect();
        for neighbours in undeclared.chunk_by(|a, b| a.is_beside(b)) {
            inputs.diagnostics.extend(names::undeclared(root, neighbours, &by_name));
        }
    }
    for variable in configuration.variables() {
        let ranked = by_name.remove(&*variable.name).unwrap_or_default();
        let may_win = |skipped: &Skipped| {
            skipped.may_set(&variable.name) && ranked.last().is_none_or(|(rank, _)| *rank < skipped.outranks)
        };
        let doubted = gathered.skipped.iter().any(may_win).then(|| failed(variable, variable.span));
        let strongest_first: Vec<_> = ranked.iter().rev().map(|(_, assignment)| *assignment).collect();
        let input = decide(root, variable, &strongest_first, &mut inputs.diagnostics);
        inputs.variables.push(Input { doubted, ..input });
    }
    let plan_goes_on = inputs.variables.iter().all(|input| input.source.is_some())
        && inputs.diagnostics.iter().all(|diagnostic| diagnostic.severity < Severity::Error);
    let skipped = gathered.skipped.into_iter().flat_map(|skipped| consequences(skipped, plan_goes_on));
    inputs.diagnostics.splice(0..0, skipped);
    inputs
}

fn decide(
    root: Root<'_>,
    variable: &Variable,
    strongest_first: &[&Assignment],
    diagnostics: &mut Vec<Diagnostic>,
) -> Input {
    let default =
        Source { channel: Channel::Default, label: "default".into(), span: variable.default_span() };
    let given = strongest_first.iter().map(|assignment| assignment.source.clone());
    let mut sources = given.chain(variable.default.is_some().then_some(default));
    if variable.sensitive {
        sources.clone().for_each(|source| root.sources.hide(source.span));
    }
    let value = match (strongest_first.split_first(), &variable.default) {
        (Some((winner, losers)), _) => {
            let Examined { value, diagnostics: found, .. } = examine(root.sources, winner, variable);
            diagnostics.extend(found);
            diagnostics.extend(misread::structure_as_string(root, winner, variable, &value));
            diagnostics.extend(outranked(root, variable, (winner, &value), losers));
            value
        }
        (None, Some(default)) => default.clone(),
        (None, None) => {
            Value::unknown_because(Reason::Input, format!("var.{}", variable.name), variable.span)
        }
    };
    Input {
        name: variable.name.to_string(),
        value,
        source: sources.next(),
        overridden: sources.collect(),
        doubted: None,
    }
}

/// Files override one another by design, but whoever sets `TF_VAR_` or `-var` expects it to count.
fn outranked(
    root: Root<'_>,
    variable: &Variable,
    won: (&Assignment, &Value),
    losers: &[&Assignment],
) -> Option<Diagnostic> {
    let (winner, value) = won;
    if winner.source.channel != Channel::File || !value.is_known() {
        return None;
    }
    let loser = losers.iter().find(|loser| loser.source.channel != Channel::File)?;
    let lost = examine(root.sources, loser, variable);
    if lost.value.to_hcl_line() == value.to_hcl_line() {
        return None;
    }
    let message = format!(
        "`{}` has no effect on `var.{}`: {} outranks it",
        loser.source.label, variable.name, winner.source.label
    );
    let advice = match loser.source.channel {
        Channel::Argument => "put `-var` after `-var-file`, since the last one wins",
        _ => "remove it from the file, or use `-var`",
    };
    let mut finding = Diagnostic::new(&OUTRANKED_INPUT, message)
        .at(winner.name.span, "this wins")
        .related(loser.name.span, "this is lost")
        .help(advice);
    if lost.has_errors() {
        finding = finding.note("the lost value is not valid either").at_most(Severity::Note);
    }
    Some(suggesting(finding, variable, lost.meant().as_ref()))
}

/// The faults of what Terraform skips, with what follows from its going on.
fn consequences(skipped: Skipped, plan_goes_on: bool) -> Vec<Diagnostic> {
    const PLANS_ON: &str = "`terraform plan` prints an error, but then plans without it and exits with 0";
    let consequence = |fault: Diagnostic| match skipped.is_automatic {
        _ if !plan_goes_on || fault.severity < Severity::Error => fault,
        true => fault.note(format!("{PLANS_ON}; `apply` stops")),
        false => fault
            .note(format!("{PLANS_ON}; a saved plan then applies the other values"))
            .at_most(Severity::Warning),
    };
    skipped.diagnostics.into_iter().map(consequence).collect()
}
