//! Assignments whose name reaches no variable.

use tfvalues_source::{Diagnostic, Edit, Fix, Safety, Severity, Span};
use tfvalues_terraform::Variable;

use crate::assignment::{Assignment, ByName, Channel, Content};
use crate::examine::{examine, giving_again, suggesting};
use crate::gather::{PREFIX, Root};
use crate::repair::closest;
use crate::rules::{INVALID_INPUT, UNDECLARED_INPUT};

/// The rest of an environment variable's name that starts nearly as `TF_VAR_` does.
pub(crate) fn after_misspelt_prefix(key: &str) -> Option<&str> {
    let folded = key.to_ascii_uppercase();
    let prefixes = ["TF_VAR_", "TF_VARS_", "TFVAR_", "TFVARS_", "TF-VAR-", "TF_VAR-"];
    key.get(prefixes.iter().find(|prefix| folded.starts_with(**prefix))?.len()..)
}

/// The variable that a name was meant to be, among those that pass `is_free`.
fn meant_variable<'a>(root: Root<'a>, name: &str, is_free: impl Fn(&str) -> bool) -> Option<&'a Variable> {
    let free: Vec<_> =
        root.configuration.variables().map(|variable| &*variable.name).filter(|name| is_free(name)).collect();
    let name = name.trim_matches([' ', '\'', '"']).trim_start_matches(PREFIX);
    root.configuration
        .variable(free.iter().copied().find(|free| *free == name).or_else(|| closest(name, &free))?)
}

/// What spoils a name also clings to its value: the space after ` =`, or a quote that the shell left in.
fn without_name_residue(assignment: &Assignment) -> Assignment {
    let (name, mut cleaned) = (assignment.name.as_str(), assignment.clone());
    if let Content::Text(text) = &mut cleaned.content {
        *text = match name.chars().next() {
            Some(quote @ ('\'' | '"')) => text.select(|text| text.strip_suffix(quote).unwrap_or(text)),
            _ if name.ends_with(' ') => text.select(str::trim_start),
            _ => text.clone(),
        };
    }
    cleaned
}

/// The finding with the value that the assignment would give the variable that was meant.
fn redirected(
    root: Root<'_>,
    finding: Diagnostic,
    assignment: &Assignment,
    variable: &Variable,
) -> Diagnostic {
    let meant = examine(root.sources, &without_name_residue(assignment), variable).meant();
    let channel = assignment.source.channel;
    let advice = meant.as_ref().and_then(|meant| giving_again(channel, variable, meant));
    let finding = finding
        .related(variable.span, "this may be the one that was meant")
        .help(advice.unwrap_or_else(|| format!("write `{}`", variable.name).into()));
    suggesting(finding, variable, meant.as_ref())
}

pub(crate) fn misspelt_prefix(root: Root<'_>, assignment: &Assignment) -> Option<Diagnostic> {
    let is_unset = |name: &str| !root.world.environment().contains_key(&format!("{PREFIX}{name}"));
    let variable = meant_variable(root, assignment.name.as_str(), is_unset)?;
    let finding =
        Diagnostic::new(&UNDECLARED_INPUT, format!("Terraform ignores `{}`", assignment.source.label))
            .at(assignment.name.span, format!("the name must start with `{PREFIX}`"));
    Some(redirected(root, finding, assignment, variable))
}

pub(crate) fn space_before_equals(root: Root<'_>, assignment: &Assignment) -> Diagnostic {
    let finding =
        Diagnostic::new(&INVALID_INPUT, "`-var` takes no space before its `=`").at(assignment.name.span, "");
    match meant_variable(root, assignment.name.as_str(), |_| true) {
        Some(variable) => redirected(root, finding, assignment, variable),
        None => hidden(root, finding, assignment),
    }
}

/// With no variable to ask, a value may be a secret.
fn hidden(root: Root<'_>, finding: Diagnostic, assignment: &Assignment) -> Diagnostic {
    root.sources.hide(assignment.source.span);
    finding
}

/// The finding for an assignment to a name that is not declared.
pub(crate) fn undeclared(root: Root<'_>, assignment: &Assignment, declared: &ByName<'_>) -> Diagnostic {
    let Assignment { name, source, .. } = assignment;
    let is_beside = |other: &Assignment| match source.channel {
        Channel::File => other.source.label == source.label,
        channel => other.source.channel == channel,
    };
    let is_free = |name: &str| !declared.get(name).into_iter().flatten().any(|(_, other)| is_beside(other));
    let (severity, label) = match source.channel {
        Channel::Argument => (Severity::Error, "Terraform rejects this"),
        Channel::File => (Severity::Warning, "this has no effect"),
        _ => (Severity::Warning, "Terraform ignores this, with no warning"),
    };
    let finding = Diagnostic::new(&UNDECLARED_INPUT, format!("no variable is named `{}`", name.text))
        .at(name.span, label);
    let finding = Diagnostic { severity, ..finding };
    match (meant_variable(root, name.as_str(), is_free), source.channel) {
        (Some(variable), _) => {
            redirected(root, finding, assignment, variable).fix(renaming(assignment, variable))
        }
        (None, Channel::Environment | Channel::Wrapper) => {
            hidden(root, finding.at_most(Severity::Note), assignment)
        }
        (None, _) => hidden(root, finding.help("remove it, or declare the variable"), assignment),
    }
}

fn renaming(assignment: &Assignment, variable: &Variable) -> Option<Fix> {
    let Content::Expr { is_json, .. } = assignment.content else { return None };
    let (span, quotes) = (assignment.name.span, u32::from(is_json));
    let edit =
        Edit::replace(Span { start: span.start + quotes, end: span.end - quotes, ..span }, &*variable.name);
    Some(Fix::new(Safety::Unsafe, format!("rename it to `{}`", variable.name), [edit]))
}
