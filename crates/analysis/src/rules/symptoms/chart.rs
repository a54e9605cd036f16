//! The chart, or Helm on its behalf, refuses the values.

use tfvalues_data::Node;
use tfvalues_helm::{Failure, RenderError, TemplateError, TemplateErrorKind, Violation, ViolationKind};
use tfvalues_source::{Label, Rule, Text, nearest, rule, text};

use super::{Offence, Symptom};
use crate::quote;

pub(crate) static RULES: &[&Rule] =
    &[&SCHEMA_VIOLATION, &CHART_REFUSAL, &TEMPLATE_ERROR, &INVALID_OUTPUT, &UNINSTALLABLE_RELEASE];

rule! {
    /// The values do not meet the chart's `values.schema.json`.
    ///
    /// Helm checks the schema of the chart and of each subchart before it renders anything. A common cause is
    /// `set`, which converts only whole numbers: `value = 0.25` arrives as the string `"0.25"`.
    ///
    /// ```hcl
    /// values = [yamlencode({ operator = { traceRatio = 0.25 } })]
    /// ```
    SCHEMA_VIOLATION = Error("schema-violation");

    /// The chart stops with `required` or `fail`.
    ///
    /// The message is the chart's own. The finding is at the value that is empty, at a misspelt key that was
    /// meant for it, at the value that switches the demand on, or else at the release.
    CHART_REFUSAL = Error("chart-refusal");

    /// A template fails on the values that it gets.
    ///
    /// Most often a value has another type than the template expects, or a `null` has deleted a map of
    /// defaults that the template reads a field from. Numbers from `set` are integers and numbers from
    /// `values` are floats, and Go's templates refuse to compare the two.
    TEMPLATE_ERROR = Error("template-error");

    /// A template's output is not the YAML of a Kubernetes object.
    ///
    /// A value that is printed without quotes can break the document around it, and Helm itself refuses
    /// annotations that are not strings. In the name of a `set`, each dot nests unless it is escaped:
    ///
    /// ```hcl
    /// name = "service.annotations.lb\\.example\\.com/scheme"
    /// ```
    INVALID_OUTPUT = Error("invalid-output");

    /// Helm will not install this release, whatever its values.
    ///
    /// Its name is not valid, or its chart is a library, is broken, or needs another version of Kubernetes.
    UNINSTALLABLE_RELEASE = Error("uninstallable-release");
}

/// `values` are the user's over the chart's defaults.
pub(crate) fn of_chart(error: &RenderError, values: &Node) -> Symptom {
    let failure = &error.failure;
    let plain = |rule, offence| Symptom::new(rule, failure.message(), offence);
    let (symptom, context) = match failure {
        Failure::Schema(violation) => (of_violation(violation, values), "the schema says so here"),
        Failure::Template { error, .. } => (of_template(error), "the template stops here"),
        Failure::Output(output) => {
            let offenders =
                output.suspects.iter().map(Text::mark).chain([(*output.error.mark).clone()]).collect();
            let message =
                text!["the output of ", &*output.template, " is not valid: ", &output.error.message];
            let label = "this ends up there".into();
            (
                Symptom { offenders, label, ..Symptom::new(&INVALID_OUTPUT, message, Offence::Type) },
                "Helm gives up here",
            )
        }
        Failure::SubchartValues { path, mark, .. } => {
            let (path, offenders) = (Some(path.clone()), vec![mark.clone()]);
            (Symptom { path, offenders, ..plain(&TEMPLATE_ERROR, Offence::Type) }, "")
        }
        Failure::ReleaseName(name) => {
            (Symptom { offenders: vec![name.mark()], ..plain(&UNINSTALLABLE_RELEASE, Offence::Value) }, "")
        }
        _ => (plain(&UNINSTALLABLE_RELEASE, Offence::Value), "the chart says so here"),
    };
    let place = match failure {
        Failure::Output(output) => output.template.to_string(),
        _ => format!("{:?}", failure.span()),
    };
    // Where a template fails, the wording changes with the value's type though the fault stays.
    let detail = if matches!(failure, Failure::Schema(_)) { failure.message() } else { Text::default() };
    Symptom {
        identity: format!("{} {place} {}", symptom.rule.name, detail.as_str()),
        stops: !matches!(failure, Failure::Schema(_) | Failure::ReleaseName(_)),
        guess: error.guess,
        context: Label { span: failure.span(), message: context.into() },
        ..symptom
    }
}

fn of_violation(violation: &Violation, values: &Node) -> Symptom {
    let (path, node) = (&violation.path, values.at(&violation.path));
    let (offence, suggestion) = match &violation.kind {
        ViolationKind::Type { .. } | ViolationKind::Enum { .. } if node.is_some_and(Node::is_null) => {
            (Offence::Absence, None)
        }
        ViolationKind::Type { .. } => (Offence::Type, None),
        ViolationKind::MissingKey => (Offence::Absence, None),
        ViolationKind::UnknownKey { allowed } => {
            (Offence::Key, path.last_key().and_then(|key| nearest(key, allowed.iter().map(String::as_str))))
        }
        ViolationKind::Enum { allowed } => {
            let given = node.filter(|node| !node.mark.secret).and_then(Node::as_str);
            (Offence::Value, given.and_then(|given| nearest(given, allowed.iter().filter_map(Node::as_str))))
        }
        ViolationKind::Other => (Offence::Value, None),
    };
    let subject = if path.is_root() { "the values".into() } else { quote::path(values, path) };
    let message = text!["the chart's schema refuses this: ", subject, " ", violation.message.as_str()];
    let offender = if offence == Offence::Key {
        values.key_at(path).map(Text::mark)
    } else {
        node.map(|node| node.mark.clone())
    };
    Symptom {
        label: match (offence, node) {
            (Offence::Key, _) => "the schema has no such key".into(),
            (_, Some(node)) => text!["arrives as ", quote::value(node)],
            (_, None) => Text::default(),
        },
        offenders: offender.into_iter().collect(),
        path: Some(path.clone()),
        suggestion: suggestion.map(str::to_owned),
        ..Symptom::new(&SCHEMA_VIOLATION, message, offence)
    }
}

fn of_template(error: &TemplateError) -> Symptom {
    let (rule, lead, offence) = match error.kind {
        TemplateErrorKind::Required => (&CHART_REFUSAL, "the chart requires a value: ", Offence::Absence),
        TemplateErrorKind::Fail => (&CHART_REFUSAL, "the chart refuses these values: ", Offence::Absence),
        TemplateErrorKind::NilPointer => (&TEMPLATE_ERROR, "a template fails: ", Offence::Absence),
        TemplateErrorKind::WrongType | TemplateErrorKind::Comparison => {
            (&TEMPLATE_ERROR, "a template fails: ", Offence::Type)
        }
        _ => (&TEMPLATE_ERROR, "a template fails: ", Offence::Value),
    };
    // Some charts explain themselves in a page of text.
    let message = error.message.select(str::trim);
    let first_line = message.select(|text| text.lines().next().unwrap_or_default());
    let rest = message.slice(first_line.len()..message.len()).select(str::trim);
    Symptom {
        label: if error.kind == TemplateErrorKind::Required { "this is empty" } else { "because of this" }
            .into(),
        offenders: error.operands.clone(),
        path: error.path.clone(),
        help: (!rest.is_empty()).then_some(rest),
        ..Symptom::new(rule, text![lead, first_line], offence)
    }
}
