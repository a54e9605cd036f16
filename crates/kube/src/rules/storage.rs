//! Claims, persistent volumes and storage classes.

use super::{metadata, scheduling, volume};
use crate::field::Field;
use crate::formats::{ANNOTATION_KEY, DNS_SUBDOMAIN};
use crate::quantity;

pub(super) fn claim(spec: &Field<'_>) {
    any_claim(spec);
    let source = spec.get("dataSource");
    let is = |group, kind| source.get("apiGroup").is_any(&[group]) && source.get("kind").is_any(&[kind]);
    // The server drops a source of any other kind before it validates.
    if is("", "PersistentVolumeClaim") || is("snapshot.storage.k8s.io", "VolumeSnapshot") {
        data_source(&source);
    }
}

pub(super) fn claim_template(spec: &Field<'_>) {
    any_claim(spec);
    spec.get("dataSource").if_set(data_source);
}

fn any_claim(spec: &Field<'_>) {
    shared(spec, &spec.get("resources").get("requests"));
    metadata::selector(&spec.get("selector"));
    spec.get("dataSourceRef").if_set(data_source);
}

fn data_source(source: &Field<'_>) {
    source.get("name").required();
    let kind = source.get("kind").required();
    if kind.is_filled() && !kind.is_any(&["PersistentVolumeClaim"]) {
        source.get("apiGroup").required();
    }
}

/// What a claim and a volume have in common.
fn shared(spec: &Field<'_>, amounts: &Field<'_>) {
    let modes = spec.get("accessModes");
    modes.required().each(|mode| mode.required().listed());
    let mode = |names| modes.items().find(|mode| mode.is_any(names));
    if let Some((single, other)) =
        mode(&["ReadWriteOncePod"]).zip(mode(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany"]))
    {
        single.conflict(&other, "is `ReadWriteOncePod`, which allows no other mode").refuse();
    }
    let size = amounts.get("storage").required();
    quantity::positive(&size);
    quantity::not_tiny(&size);
    spec.get("storageClassName").is(&DNS_SUBDOMAIN);
    spec.get("volumeMode").not_empty().listed();
}

pub(super) fn persistent_volume(spec: &Field<'_>) {
    shared(spec, &spec.get("capacity"));
    spec.get("persistentVolumeReclaimPolicy").listed();
    let members = spec.definition().members().iter();
    let sources = members
        .filter(|member| member.definition().title().is_some_and(|title| title.ends_with("VolumeSource")));
    volume::node_and_network_sources(
        &spec.exactly_one(&sources.map(|member| member.name).collect::<Vec<_>>()),
    );
    spec.get("csi").if_set(|csi| csi.get("volumeHandle").required());
    spec.get("nodeAffinity")
        .if_set(|affinity| affinity.get("required").required().if_set(scheduling::node_selector));
}

pub(super) fn class(class: &Field<'_>) {
    class.get("provisioner").required().is(&ANNOTATION_KEY);
    class.get("reclaimPolicy").one_of(&["Delete", "Retain"]);
    class.get("volumeBindingMode").not_empty().listed();
}
