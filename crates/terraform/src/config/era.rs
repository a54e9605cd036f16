//! What a module may still use because it asks for an older Terraform.

use tfvalues_hcl::Body;

use super::version::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Era {
    /// Up to 0.14.
    QuotedTypes,
    /// Up to 1.2, when `optional` was an experiment that came with a function of its own.
    OptionalAsExperiment,
    #[default]
    Current,
}

impl Era {
    /// The newest that a `terraform` block allows.
    pub fn of_settings(body: &Body) -> Era {
        let versions =
            body.attribute("required_version").and_then(|it| Range::parse(it.value.as_text()?.as_str()));
        let experiments = body.attribute("experiments").map(|it| it.value.references()).unwrap_or_default();
        if versions.is_some_and(|versions| versions.ends_before(0, 15)) {
            Era::QuotedTypes
        } else if experiments.iter().any(|name| name.root == "module_variable_optional_attrs") {
            Era::OptionalAsExperiment
        } else {
            Era::Current
        }
    }

    pub fn takes_quoted_types(self) -> bool {
        self == Era::QuotedTypes
    }

    pub fn removed_functions(self) -> &'static [&'static str] {
        match self {
            Era::QuotedTypes => &["list", "map", "defaults"],
            Era::OptionalAsExperiment => &["defaults"],
            Era::Current => &[],
        }
    }
}
