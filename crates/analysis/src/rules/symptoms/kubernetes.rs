//! Kubernetes refuses an object, or drops part of it.

use tfvalues_data::Node;
use tfvalues_helm::{Hook, Manifest};
use tfvalues_kube::{Crds, Outcome, Problem, ProblemKind, Suggestion, Target, Unchecked, validate};
use tfvalues_source::{Label, Mark, Rule, Severity, Text, rule};

use super::{Offence, Symptom};
use crate::blame;

pub(crate) static RULES: &[&Rule] =
    &[&WRONG_TYPE, &UNKNOWN_FIELD, &MISSING_FIELD, &INVALID_VALUE, &CONFLICTING_FIELDS, &UNSERVED_API];

rule! {
    /// A field of a Kubernetes object has the wrong type.
    ///
    /// The apply fails with "cannot unmarshal", and leaves a failed release. `set` is the commonest cause: it
    /// turns `"true"` into a boolean and `"8080"` into a number, and leaves YAML text a string.
    ///
    /// ```hcl
    /// set = [{ name = "podAnnotations.scrape", value = "true", type = "string" }]
    /// ```
    WRONG_TYPE = Error("wrong-type");

    /// Kubernetes drops a field that it does not know.
    ///
    /// The apply succeeds, and Terraform shows no warning. Letter case counts: `nodeaffinity` is not
    /// `nodeAffinity`. A field that only a downloaded chart writes is a note, since you cannot edit it.
    UNKNOWN_FIELD = Warning("unknown-field");

    /// A field that Kubernetes requires is missing or empty.
    ///
    /// A list that you give replaces the chart's default list whole, so each item needs all its fields.
    MISSING_FIELD = Error("missing-field");

    /// Kubernetes refuses a value: a quantity, name, label, port, or one that is not among a field's choices.
    ///
    /// For example, memory is written `512Mi`, not `512MiB`. Kubernetes takes `512m` for half a byte, which is a
    /// warning.
    INVALID_VALUE = Error("invalid-value");

    /// Fields of a Kubernetes object contradict each other.
    ///
    /// For example, a request is above its limit, or a probe has two handlers because yours was merged with the
    /// chart's default one. Set the default's key to `null` to delete it.
    CONFLICTING_FIELDS = Error("conflicting-fields");

    /// The cluster does not serve this object's API.
    ///
    /// It was removed from Kubernetes, or is not there yet. Switch off the value that asks for the object, or
    /// use a newer chart. Pass `--kube-version` if the cluster is older than those that are checked by default.
    pub(crate) UNSERVED_API = Error("unserved-api");
}

/// Such as `Deployment/web`.
pub(crate) fn name_of(object: &Node) -> String {
    let text =
        |node: Option<&Node>| node.and_then(Node::as_text).map(ToString::to_string).unwrap_or_default();
    format!(
        "{}/{}",
        text(object.get("kind")),
        text(object.get("metadata").and_then(|metadata| metadata.get("name")))
    )
}

/// The symptoms of an object, and why it could not be validated in full, if so.
pub(crate) fn of_object(object: &Node, target: Target, crds: &Crds) -> (Vec<Symptom>, Option<Unchecked>) {
    let validation = validate(object, target, crds);
    let symptoms = validation.problems.iter().map(|problem| of_problem(object, problem)).collect();
    (symptoms, validation.unchecked)
}

pub(crate) fn of_manifest(
    manifest: &Manifest,
    target: Target,
    crds: &Crds,
) -> (Vec<Symptom>, Option<Unchecked>) {
    let (mut symptoms, unchecked) = of_object(manifest.node(), target, crds);
    let is_overwritten = |(_, field): &(_, _)| manifest.is_overwritten(field);
    symptoms.retain(|symptom| {
        symptom.offence != Offence::Value || !symptom.landing.as_ref().is_some_and(is_overwritten)
    });
    let is_installed = manifest.hooks.is_empty() || manifest.hooks.contains(&Hook::Install);
    for symptom in &mut symptoms {
        symptom.guess |= symptom.offence == Offence::Absence && !manifest.guesses.is_empty();
        // An object's name may follow from the very value that a trial changes.
        symptom.identity = format!("{} {}", manifest.template, symptom.identity);
        if !is_installed {
            symptom.cap = symptom.cap.min(Severity::Warning);
        }
    }
    (symptoms, unchecked)
}

fn of_problem(object: &Node, problem: &Problem) -> Symptom {
    let rule = match problem.kind {
        ProblemKind::WrongType => &WRONG_TYPE,
        ProblemKind::UnknownField => &UNKNOWN_FIELD,
        ProblemKind::MissingField => &MISSING_FIELD,
        ProblemKind::InvalidValue => &INVALID_VALUE,
        ProblemKind::Conflict => &CONFLICTING_FIELDS,
        ProblemKind::UnservedApi => &UNSERVED_API,
    };
    let offence = match problem.kind {
        _ if problem.rests_on_absence => Offence::Absence,
        _ if problem.in_key => Offence::Key,
        ProblemKind::WrongType => Offence::Type,
        _ => Offence::Value,
    };
    let mut offenders: Vec<Mark> = vec![problem.mark.clone()];
    offenders.extend(problem.related.iter().map(|(_, mark)| mark.clone()));
    let guess = offenders.iter().any(|mark| mark.guess);
    // The chart may write the key or the punctuation around what the user gave.
    if let Some(node) = object.at(&problem.path).filter(|_| offence != Offence::Absence) {
        node.walk(&mut |_, member| {
            offenders.extend(Some(member.mark.clone()).filter(|mark| mark.span().is_supplied()))
        });
    }
    let (suggestion, help) = match &problem.suggestion {
        Some(Suggestion::Key(meant) | Suggestion::Value(meant)) => (Some(meant.clone()), None),
        Some(Suggestion::Move(path)) => (None, Some(format!("it belongs at `{path}`").into())),
        None => (None, None),
    };
    let context = match blame::printed_at(&problem.mark) {
        _ if !problem.mark.span().is_supplied() => {
            Label { span: problem.mark.span(), message: "in this template".into() }
        }
        span => Label { span, message: "the chart prints it here".into() },
    };
    let conflicting = problem
        .related
        .iter()
        .map(|(field, _)| field)
        .chain([&problem.path])
        .filter(|_| problem.kind == ProblemKind::Conflict);
    // An unknown that is spliced into raw YAML may turn out to be of any type.
    let is_spliced =
        guess && object.at(&problem.path).is_some_and(|node| node.as_text().is_some_and(Text::has_holes));
    let kind = object.get("kind").and_then(Node::as_str).unwrap_or_default();
    Symptom {
        identity: format!("{} {kind} {}", rule.name, problem.path),
        label: problem.detail.clone(),
        cap: match problem.outcome {
            _ if is_spliced => Severity::Note,
            Outcome::Refused => Severity::Error,
            Outcome::Dropped | Outcome::Misread | Outcome::Likely => Severity::Warning,
            Outcome::Possible => Severity::Note,
        },
        guess,
        offenders,
        context,
        landing: Some((name_of(object), problem.path.clone())),
        rivals: conflicting.filter_map(|field| Some(field.last_key()?.to_owned())).collect(),
        suggestion,
        help,
        ..Symptom::new(rule, &problem.message, offence)
    }
}
