#![cfg(test)]

mod problems;
mod recorded;
mod versions;

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_kube::{Crds, Target, Validation, validate};
use tfvalues_source::Text;

const SAMPLES: &str = include_str!("../data/samples.yaml");

fn sample_crds() -> Crds {
    let mut crds = Crds::new();
    crds.add_yaml(&SAMPLES.into());
    crds
}

fn validated(manifest: impl Into<Text>, target: Target) -> Validation {
    validate(&yaml::decode(&manifest.into(), Dialect::Kubernetes).unwrap().root, target, &sample_crds())
}
