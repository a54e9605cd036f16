//! What depends on the cluster's version.

use tfvalues_kube::{Outcome, Target, api_versions};

use crate::validated;

fn outcomes(manifest: &str, targets: &[Target]) -> Vec<Option<Outcome>> {
    targets
        .iter()
        .map(|target| validated(manifest, *target).problems.first().map(|problem| problem.outcome))
        .collect()
}

fn service(fields: &str) -> String {
    format!("{{apiVersion: v1, kind: Service, metadata: {{name: web}}, spec: {{clusterIP: None, {fields}}}}}")
}

#[test]
fn versions_are_read_as_providers_spell_them() {
    for written in ["1.31", "v1.31.4", "1.31.4-eks-2d5f260", "1.31+"] {
        assert_eq!(written.parse::<Target>().unwrap(), Target::Minor(31));
    }
    for written in ["", "31", "2.0", "1.x"] {
        assert!(written.parse::<Target>().is_err(), "{written}");
    }
}

#[test]
fn a_field_of_later_versions_is_dropped_only_by_earlier_ones() {
    let targets = [Target::Minor(29), Target::Minor(31), Target::Any];
    assert_eq!(
        outcomes(&service("trafficDistribution: PreferClose"), &targets),
        [Some(Outcome::Dropped), None, None]
    );
}

#[test]
fn a_newer_cluster_may_know_any_field_or_value_but_a_near_miss() {
    let newer = [Target::Minor(Target::NEWEST + 1)];
    assert_eq!(outcomes(&service("novelty: 1"), &newer), [Some(Outcome::Possible)]);
    assert_eq!(outcomes(&service("sessionaffinity: None"), &newer), [Some(Outcome::Dropped)]);
    assert_eq!(outcomes(&service("sessionAffinity: Cookie"), &newer), [Some(Outcome::Possible)]);
    assert_eq!(outcomes(&service("sessionAffinity: clientIP"), &newer), [Some(Outcome::Refused)]);
}

#[test]
fn a_removed_api_is_not_checked_on_a_cluster_that_still_has_it() {
    let old = validated("{apiVersion: batch/v1beta1, kind: CronJob}", Target::Minor(24));
    assert!(old.problems.is_empty() && old.unchecked.is_some());
}

#[test]
fn capabilities_follow_the_version() {
    let has = |minor, api: &str| api_versions(Target::Minor(minor)).iter().any(|served| served == api);
    assert!(has(34, "apps/v1") && has(34, "v1/Secret") && has(24, "policy/v1beta1/PodSecurityPolicy"));
    assert!(!has(25, "policy/v1beta1"));
}
