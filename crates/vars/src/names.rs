//! Assignments whose name reaches no variable.

use tfvalues_expr::{Value, evaluate_constant};
use tfvalues_source::{Diagnostic, Edit, Fix, Mark, Safety, Severity, Span, Text, nearest};
use tfvalues_terraform::Variable;

use crate::advice::{declared_type, giving_again, suggesting};
use crate::assignment::{Assignment, ByName, Channel, Content, Syntax};
use crate::encode::takes_literal;
use crate::examine::examine;
use crate::gather::{PREFIX, Root};
use crate::repair::{closest, fits_whole};
use crate::rules::{INVALID_INPUT, UNDECLARED_INPUT};

/// The rest of an environment variable's name that starts nearly as `TF_VAR_` does.
pub(crate) fn after_misspelt_prefix(key: &str) -> Option<&str> {
    let folded = key.to_ascii_uppercase();
    let prefixes = ["TF_VAR_", "TF_VARS_", "TFVAR_", "TFVARS_", "TF-VAR-", "TF_VAR-"];
    key.get(prefixes.iter().find(|prefix| folded.starts_with(**prefix))?.len()..)
}

fn tidied(name: &str) -> &str {
    name.trim_matches([' ', '\'', '"']).trim_start_matches(PREFIX)
}

/// The variable that a name was meant to be, among those that pass `is_free`.
pub(crate) fn meant_variable<'a>(
    root: Root<'a>,
    name: &str,
    is_free: impl Fn(&str) -> bool,
) -> Option<&'a Variable> {
    let free: Vec<_> =
        root.configuration.variables().map(|variable| &*variable.name).filter(|name| is_free(name)).collect();
    let name = tidied(name);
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
    let finding = if assignment.name.as_str() == &*variable.name && channel == Channel::Argument {
        finding.help(advice.unwrap_or_else(|| "put all of it in single quotes".into()))
    } else {
        finding
            .related(variable.span, "this may be the one that was meant")
            .help(advice.unwrap_or_else(|| format!("write `{}`", variable.name).into()))
    };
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
    misgiven(root, finding, assignment)
}

/// The finding for a `-var` that Terraform refuses, with how to give it.
pub(crate) fn misgiven(root: Root<'_>, finding: Diagnostic, assignment: &Assignment) -> Diagnostic {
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

/// The findings for the undeclared names of one file or channel.
pub(crate) fn undeclared(
    root: Root<'_>,
    assignments: &[&Assignment],
    declared: &ByName<'_>,
) -> Vec<Diagnostic> {
    let Some(first) = assignments.first() else { return Vec::new() };
    let is_free =
        |name: &str| !declared.get(name).into_iter().flatten().any(|(_, other)| first.is_beside(other));
    let meant = |assignment: &Assignment| {
        meant_variable(root, assignment.name.as_str(), is_free).filter(|it| is_likely(root, assignment, it))
    };
    let is_astray =
        declared.keys().all(|name| is_free(name)) && assignments.iter().all(|it| meant(it).is_none());
    if let Some(finding) = is_astray.then(|| at_wrong_level(root, assignments, declared)).flatten() {
        return vec![finding];
    }
    assignments.iter().map(|assignment| unmatched(root, assignment, meant(assignment))).collect()
}

/// Many modules share one environment, so there a merely related name must also bring a fitting structure.
fn is_likely(root: Root<'_>, assignment: &Assignment, variable: &Variable) -> bool {
    let name = tidied(assignment.name.as_str());
    let is_shared = matches!(assignment.source.channel, Channel::Environment | Channel::Wrapper);
    let is_slip = name.trim_end_matches('s') == variable.name.trim_end_matches('s')
        || nearest(name, [&*variable.name]).is_some();
    let is_needed = variable.default.is_none() || !takes_literal(variable.ty.as_ref());
    !is_shared || is_slip || is_needed && !examine(root.sources, assignment, variable).has_errors()
}

fn no_such_variable(assignment: &Assignment) -> Diagnostic {
    let (severity, label) = match assignment.source.channel {
        Channel::Argument => (Severity::Error, "Terraform rejects this"),
        Channel::File => (Severity::Warning, "this has no effect"),
        _ => (Severity::Warning, "Terraform ignores this, with no warning"),
    };
    let finding =
        Diagnostic::new(&UNDECLARED_INPUT, format!("no variable is named `{}`", assignment.name.text));
    Diagnostic { severity, ..finding.at(assignment.name.span, label) }
}

fn unmatched(root: Root<'_>, assignment: &Assignment, meant: Option<&Variable>) -> Diagnostic {
    let finding = no_such_variable(assignment);
    if let Some(variable) = meant {
        return redirected(root, finding, assignment, variable).fix(renaming(assignment, variable));
    }
    let stem = assignment.name.as_str().split(['.', '[']).next();
    let finding = match (stem.and_then(|stem| root.configuration.variable(stem)), assignment.source.channel) {
        (Some(whole), _) => {
            finding.help(format!("Terraform cannot set a part of a variable: give all of `{}`", whole.name))
        }
        (None, Channel::Environment | Channel::Wrapper) => finding.at_most(Severity::Note),
        (None, _) => finding.help("remove it, or declare the variable"),
    };
    hidden(root, finding, assignment)
}

/// The finding for a file that sets no variable, because it is one variable's value or wraps the variables.
fn at_wrong_level(root: Root<'_>, assignments: &[&Assignment], declared: &ByName<'_>) -> Option<Diagnostic> {
    let entry = |assignment: &&Assignment| match &assignment.content {
        Content::Expr { expr, .. } => Some((assignment.name.to_text(), evaluate_constant(expr).ok()?)),
        _ => None,
    };
    let entries: Vec<_> = assignments.iter().map(entry).collect::<Option<_>>()?;
    let (variable, value, help) = match wrapped_variable(root, &entries) {
        Some((variable, value)) => (variable, value, "move what it holds to the top of the file".to_owned()),
        None => {
            let whole = Value::object(entries, Mark::NONE);
            let variable = only_variable_for(root, &whole, declared)?;
            let help = format!("if this file is the value of `{}`, put it under that name", variable.name);
            (variable, whole, help)
        }
    };
    assignments.iter().for_each(|assignment| root.sources.hide(assignment.source.span));
    let finding = no_such_variable(assignments.first()?).related(variable.span, "this gets no value from it");
    Some(suggesting(finding.help(help), variable, Some(&value)))
}

/// A variable and its value inside a file's only entry, such as `inputs = { … }`.
fn wrapped_variable<'a>(root: Root<'a>, entries: &[(Text, Value)]) -> Option<(&'a Variable, Value)> {
    let [(_, wrapper)] = entries else { return None };
    root.configuration.variables().find_map(|variable| Some((variable, wrapper.get(&variable.name)?)))
}

/// The one variable with no value that would take all of `object`.
fn only_variable_for<'a>(root: Root<'a>, object: &Value, declared: &ByName<'_>) -> Option<&'a Variable> {
    let unset = root.configuration.variables().filter(|variable| !declared.contains_key(&*variable.name));
    let mut fitting = unset.filter(|variable| fits_whole(object, declared_type(variable)));
    let variable = fitting.next().filter(|_| fitting.next().is_none())?;
    // Any file of strings would fit the usual `tags`.
    let is_loose = declared_type(variable).element().is_some_and(|it| it.is_primitive() || it.is_any());
    (!is_loose || variable.default.is_none()).then_some(variable)
}

fn renaming(assignment: &Assignment, variable: &Variable) -> Option<Fix> {
    let Content::Expr { syntax, .. } = assignment.content else { return None };
    let (span, quotes) = (assignment.name.span, u32::from(syntax == Syntax::Json));
    let edit =
        Edit::replace(Span { start: span.start + quotes, end: span.end - quotes, ..span }, &*variable.name);
    Some(Fix::new(Safety::Unsafe, format!("rename it to `{}`", variable.name), [edit]))
}
