//! Kubernetes objects that Terraform applies itself, with no chart.

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{DecodeError, Document, Node, Value};
use tfvalues_kube::Crds;
use tfvalues_source::{Diagnostic, Mark, Severity, Sources, Span, rule, text};
use tfvalues_terraform::{Instance, Mode};

use crate::blame::{self, first_line};
use crate::finding::Finding;
use crate::gaps::{MEND_ERRORS, NO_REMEDY, off};
use crate::report::{Coverage, Gap};
use crate::rules::EXTRA_DOCUMENT;
use crate::rules::symptoms::{self, Offence, Symptom};
use crate::session::Root;
use crate::{fixes, tree};

rule! {
    /// The `yaml_body` of a `kubectl_manifest` is not valid YAML.
    ///
    /// Text that is interpolated into YAML is the usual cause. `yamlencode` of an object cannot go wrong in this
    /// way.
    pub(crate) MANIFEST_NOT_YAML = Error("manifest-not-yaml");
}

const TYPES: &[(Mode, &str)] = &[(Mode::Managed, "kubectl_manifest"), (Mode::Managed, "kubernetes_manifest")];

pub(crate) struct Manifest<'a> {
    pub instance: Instance<'a>,
    /// `None` if it is off.
    document: Option<Result<Document, DecodeError>>,
}

impl Manifest<'_> {
    pub fn object(&self) -> Option<&Node> {
        Some(&self.document.as_ref()?.as_ref().ok()?.root)
    }
}

pub(crate) fn read<'a>(root: &'a Root) -> Vec<Manifest<'a>> {
    let read = |instance: Instance<'a>| {
        let argument = |name| instance.argument(name).map(|argument| argument.value.to_node());
        let given = (!instance.status().is_off())
            .then(|| argument("yaml_body").or_else(|| argument("manifest")))
            .flatten();
        let document = given.map(|given| match given.as_text() {
            Some(text) => yaml::decode(text, Dialect::Kubernetes),
            None => Ok(Document { root: given, ..Document::default() }),
        });
        Manifest { instance, document }
    };
    root.evaluator.instances(TYPES).into_iter().map(read).collect()
}

pub(crate) fn check(root: &Root, manifest: &Manifest, crds: &Crds) -> (Vec<Diagnostic>, Coverage) {
    let instance = &manifest.instance;
    if let Some(coverage) = off(instance) {
        return (Vec::new(), coverage);
    }
    let (sources, header) = (&root.session.sources, instance.block().header());
    let (mut findings, mut gaps) = (Vec::new(), Vec::new());
    match &manifest.document {
        Some(Err(error)) => {
            findings.push(not_yaml(sources, error, header));
            gaps.push(Gap::new(
                "its YAML does not parse",
                if error.uncertain { NO_REMEDY } else { MEND_ERRORS },
            ));
        }
        Some(Ok(Document { root: Node { value: Value::Unknown(unknown), .. }, .. })) => {
            gaps.push(Gap::unknown("the whole object", unknown));
        }
        Some(Ok(Document { root: object, next_document, .. })) => {
            let (mut symptoms, unchecked) = symptoms::of_object(object, root.target.cluster.target, crds);
            symptoms.retain(|symptom| !is_mended_by_provider(instance, object, symptom));
            findings.extend(symptoms.iter().map(|symptom| of_symptom(root, symptom, object, header)));
            findings.extend(next_document.as_ref().map(|start| extra_document(sources, start, header)));
            gaps.extend(unchecked.as_ref().map(Gap::unvalidated));
        }
        None => {}
    }
    let findings =
        findings.into_iter().map(|finding| root.weighed(instance, finding, Severity::Error)).collect();
    (findings, Coverage::new(instance.address(), header, gaps))
}

fn not_yaml(sources: &Sources, error: &DecodeError, header: Span) -> Finding {
    let diagnostic =
        Diagnostic::new(&MANIFEST_NOT_YAML, text!["this manifest is not valid YAML: ", &error.message])
            .at(first_line(sources, error.mark.origin.blame()).or(header), "the parser gives up here")
            .at_most(if error.uncertain { Severity::Note } else { Severity::Error });
    Finding::new(diagnostic, &error.mark)
}

fn extra_document(sources: &Sources, start: &Mark, header: Span) -> Finding {
    let diagnostic =
        Diagnostic::new(&EXTRA_DOCUMENT, "`kubectl_manifest` applies only the first YAML document")
            .at(first_line(sources, start.origin.blame()).or(header), "all from here on is ignored")
            .help("give each document an instance of its own, with `for_each`");
    Finding::new(blame::also(sources, diagnostic, header, "in this manifest"), start)
}

/// A server-side apply may add to an object that is there, and `kubernetes_manifest` converts each scalar to
/// the type in the cluster's schema.
fn is_mended_by_provider(instance: &Instance<'_>, object: &Node, symptom: &Symptom) -> bool {
    match symptom.offence {
        Offence::Absence => {
            instance.argument("server_side_apply").is_some_and(|flag| flag.value.as_bool() != Some(false))
        }
        Offence::Type if instance.type_name() == "kubernetes_manifest" => {
            let node = symptom.landing.as_ref().and_then(|(_, field)| object.at(field));
            node.is_some_and(|node| !tree::is_structure(node))
        }
        _ => false,
    }
}

fn of_symptom(root: &Root, symptom: &Symptom, object: &Node, header: Span) -> Finding {
    let sources = &root.session.sources;
    let mark = symptom.supplied().cloned().unwrap_or_default();
    let key = symptom.landing.as_ref().and_then(|(_, field)| object.key_at(field));
    let diagnostic =
        symptom.diagnostic().at(first_line(sources, mark.origin.blame()).or(header), &symptom.label);
    let mut diagnostic = blame::with_trace(
        sources,
        diagnostic,
        &mark,
        key.map_or(Span::NONE, |key| key.mark().origin.blame()),
    );
    diagnostic.path = blame::way(sources, &mark).into_iter().chain(symptom.destination()).collect();
    let written = match symptom.offence {
        Offence::Key => key,
        _ => symptom.landing.as_ref().and_then(|(_, field)| object.at(field)?.as_text()),
    };
    if let Some((written, meant)) = written.zip(symptom.suggestion.as_ref()) {
        diagnostic.fixes = fixes::respelling(sources, written, meant);
    }
    let field = symptom.landing.as_ref().and_then(|(_, field)| object.at(field));
    let is_missing = symptom.offence == Offence::Absence || field.is_some_and(tree::is_empty);
    Finding::resting_on(diagnostic, (!is_missing).then_some(mark))
}
