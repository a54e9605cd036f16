//! Why Helm refuses a release.

use std::sync::Arc;

use tfvalues_data::DecodeError;
use tfvalues_source::{KeyPath, Mark, Span, Text, text};

use crate::{Dependency, Limit, Violation};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", failure.message())]
pub struct RenderError {
    pub failure: Failure,
    /// It rests on a guess, an unknown or a limit of ours, so Helm may well succeed.
    pub guess: bool,
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// The release's name is not a DNS name of at most 53 characters.
    ReleaseName(Text),
    /// A library chart cannot be installed.
    Library,
    MissingDependencies(Vec<Dependency>),
    /// A chart's `values.yaml` or `values.schema.json` does not parse.
    BrokenFile {
        span: Span,
        message: Text,
    },
    TooManySubcharts,
    /// What stands under a subchart's name is not a map.
    SubchartValues {
        path: KeyPath,
        found: &'static str,
        mark: Mark,
    },
    Schema(Box<Violation>),
    KubeVersion {
        required: Text,
        actual: String,
    },
    /// A template does not parse, or fails: `required` and `fail` too. Its `path` is in the user's terms.
    Template {
        template: Arc<str>,
        error: Box<tfvalues_gotemplate::Error>,
    },
    /// A template's output is not YAML, or not the YAML of an object.
    Output(Box<BadOutput>),
}

#[derive(Clone, Debug)]
pub struct BadOutput {
    pub template: Arc<str>,
    pub error: DecodeError,
    /// The pieces near the fault that the chart did not write, the likeliest first.
    pub suspects: Vec<Text>,
}

impl From<Failure> for RenderError {
    fn from(failure: Failure) -> RenderError {
        let guess = match &failure {
            Failure::ReleaseName(name) => name.mark().guess,
            Failure::TooManySubcharts => true,
            Failure::SubchartValues { mark, .. } => mark.guess,
            Failure::Schema(violation) => violation.guess,
            Failure::Template { error, .. } => {
                error.guess || error.kind == tfvalues_gotemplate::ErrorKind::Limit
            }
            Failure::Output(output) => output.error.uncertain,
            _ => false,
        };
        RenderError { failure, guess }
    }
}

impl Failure {
    /// The cause, in Helm's words where they are clear.
    pub fn message(&self) -> Text {
        match self {
            Failure::ReleaseName(name) => text![
                "invalid release name \"",
                name,
                "\": it takes at most 53 lower-case letters, digits, `-` and `.`, with a letter or digit at each end",
            ],
            Failure::Library => "library charts are not installable".into(),
            Failure::MissingDependencies(missing) => {
                let names: Vec<_> = missing.iter().map(|dependency| dependency.name.as_str()).collect();
                text!["found in Chart.yaml, but missing in charts/ directory: ", names.join(", ")]
            }
            Failure::BrokenFile { message, .. } => message.clone(),
            Failure::TooManySubcharts => {
                format!("the chart has more than {} subcharts", Limit::SUBCHARTS).into()
            }
            Failure::SubchartValues { path, found, .. } => {
                format!("type mismatch on {path}: a subchart's values must be a map, not {found}").into()
            }
            Failure::Schema(violation) => violation.sentence(),
            Failure::KubeVersion { required, actual } => text![
                "chart requires kubeVersion: ",
                required,
                " which is incompatible with Kubernetes ",
                actual.as_str(),
            ],
            Failure::Template { error, .. } => error.message.clone(),
            Failure::Output(output) => {
                text!["YAML parse error on ", &*output.template, ": ", output.error.yaml_message()]
            }
        }
    }

    /// The place in the chart that refuses, if there is one.
    pub fn span(&self) -> Span {
        match self {
            Failure::ReleaseName(_) | Failure::Library | Failure::TooManySubcharts => Span::NONE,
            Failure::MissingDependencies(missing) => {
                missing.first().map_or(Span::NONE, |dependency| dependency.name.mark().span())
            }
            Failure::BrokenFile { span, .. } => *span,
            Failure::SubchartValues { mark, .. } => mark.span(),
            Failure::Schema(violation) => violation.schema,
            Failure::KubeVersion { required, .. } => required.mark().span(),
            Failure::Template { error, .. } => error.span,
            Failure::Output(output) => output.error.mark.span(),
        }
    }
}
