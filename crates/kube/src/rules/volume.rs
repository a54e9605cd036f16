//! A pod's volumes, and the mounts that name them.

use foldhash::HashSet;
use tfvalues_source::{nearest, text};

use super::{container, metadata, resources, storage};
use crate::expect::distinct_strings;
use crate::field::Field;
use crate::formats::{ABSOLUTE_PATH, DESCENDING_PATH, DNS_LABEL, DNS_SUBDOMAIN, Format, RELATIVE_PATH};
use crate::{ProblemKind, Suggestion, quantity};

const FILE_FIELDS: &[&str] =
    &["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"];

const DRIVER_NAME: Format =
    Format { accepts: |name| (DNS_SUBDOMAIN.accepts)(&name.to_lowercase()), ..DNS_SUBDOMAIN };

const PICKED_PATH: Format = Format {
    name: "an allowed path",
    rule: "it may not start with `/` or `..`, nor hold `/../`",
    accepts: |path| (RELATIVE_PATH.accepts)(path) && !path.starts_with(".."),
};

pub(super) struct Volumes<'a> {
    list: Field<'a>,
    /// `None` if any is unknown.
    names: Option<HashSet<&'a str>>,
}

impl<'a> Volumes<'a> {
    pub fn check(list: &Field<'a>, claims: Option<&Field<'a>>) -> Volumes<'a> {
        let is_readable =
            |list: &Field<'_>| list.is_unset() || list.node().is_some_and(|node| node.as_list().is_some());
        let claimed: Option<HashSet<&str>> = claims
            .into_iter()
            .flat_map(Field::items)
            .map(|claim| claim.get("metadata").get("name").str())
            .collect();
        let claimed = claimed.filter(|_| claims.is_none_or(is_readable));
        // A claim takes the place of the volume with its name.
        let is_replaced = |own: &Field<'_>| {
            claimed
                .as_ref()
                .is_none_or(|claimed| own.get("name").str().is_some_and(|name| claimed.contains(name)))
        };
        let kept = || list.items().filter(|own| !is_replaced(own));
        kept().for_each(|own| volume(&own));
        distinct_strings(kept().map(|own| own.get("name")));
        // A volume without a name is reported as that, and not once more for each mount.
        let own: Option<HashSet<&str>> =
            list.items().map(|own| own.get("name").str().filter(|name| !name.is_empty())).collect();
        let names = own.filter(|_| is_readable(list)).zip(claimed).map(|(own, claimed)| &own | &claimed);
        Volumes { list: list.clone(), names }
    }

    pub fn check_mounts(&self, container: &Field<'_>) {
        container.get("volumeMounts").unique("mountPath").each(|mount| {
            self.check_name(&mount.get("name"));
            mount.get("mountPath").required();
            let (path, expression) = (mount.get("subPath"), mount.get("subPathExpr"));
            if path.is(&RELATIVE_PATH).is_filled() {
                expression.forbidden(&path, "together with `subPath`");
            }
            expression.is(&RELATIVE_PATH);
            let (propagation, privileged) =
                (mount.get("mountPropagation"), container.get("securityContext").get("privileged"));
            if propagation.not_empty().listed().is_any(&["Bidirectional"]) && privileged.is_off() {
                propagation
                    .conflict(&privileged, "may be `Bidirectional` only in a privileged container")
                    .refuse();
            }
        });
        container.get("volumeDevices").each(|device| {
            self.check_name(&device.get("name"));
            device.get("devicePath").required();
        });
    }

    fn check_name(&self, name: &Field<'_>) {
        let Some((wanted, names)) = name.required().str().zip(self.names.as_ref()) else { return };
        if !wanted.is_empty() && !names.contains(wanted) {
            let meant = nearest(wanted, names.iter().copied())
                .filter(|_| !self.list.node().is_some_and(|list| list.any(&|node| node.mark.secret)));
            name.problem(ProblemKind::Conflict, text!["the pod has no volume named `", name.quoted(), "`"])
                .related(&self.list)
                .suggest(meant.map(|meant| Suggestion::Value(meant.to_owned())))
                .by_absence()
                .refuse();
        }
    }
}

fn volume(volume: &Field<'_>) {
    volume.get("name").required().is(&DNS_LABEL);
    // An image volume is dropped where its feature is off.
    let is_source =
        |(key, field): &(&str, Field<'_>)| field.member().is_some() && !matches!(*key, "name" | "image");
    volume.at_most_one(&volume.entries().filter(is_source).map(|(key, _)| key).collect::<Vec<_>>());
    node_and_network_sources(volume);
    let size = volume.get("emptyDir").get("sizeLimit");
    quantity::not_negative(&size);
    quantity::not_tiny(&size);
    for (source, key) in
        [("secret", "secretName"), ("configMap", "name"), ("persistentVolumeClaim", "claimName")]
    {
        volume.get(source).if_set(|source| source.get(key).required());
    }
    for key in ["secret", "configMap", "downwardAPI", "projected"] {
        mode(&volume.get(key).get("defaultMode"));
    }
    files(volume);
    let sources = volume.get("projected").get("sources");
    sources.each(projection);
    let picked =
        sources.items().flat_map(|source| ["secret", "configMap", "downwardAPI"].map(|key| source.get(key)));
    distinct_strings(picked.flat_map(|source| source.get("items").items()).map(|item| item.get("path")));
    volume.get("ephemeral").if_set(|ephemeral| {
        ephemeral.get("volumeClaimTemplate").required().if_set(|template| {
            metadata::labels_and_annotations(&template.get("metadata"));
            template
                .get("metadata")
                .get("name")
                .forbidden(template, "here: the claim is named after the pod");
            storage::claim_template(&template.get("spec"));
        });
    });
}

/// The sources that a PersistentVolume has too.
pub(super) fn node_and_network_sources(volume: &Field<'_>) {
    volume.get("hostPath").if_set(|host| {
        host.get("path").required().is(&DESCENDING_PATH);
        host.get("type").listed();
    });
    volume.get("nfs").if_set(|nfs| {
        nfs.get("server").required();
        nfs.get("path").required().is(&ABSOLUTE_PATH);
    });
    volume.get("csi").if_set(|csi| {
        csi.get("driver").required().is(&DRIVER_NAME);
        csi.get("nodePublishSecretRef").if_set(|secret| secret.get("name").required());
    });
    for (source, key) in [
        ("awsElasticBlockStore", "volumeID"),
        ("azureFile", "secretName"),
        ("azureFile", "shareName"),
        ("gcePersistentDisk", "pdName"),
    ] {
        volume.get(source).if_set(|source| source.get(key).required());
    }
}

fn mode(mode: &Field<'_>) {
    if mode.int().is_some_and(|bits| !(0..=0o777).contains(&bits)) {
        mode.invalid(text![mode.name(), " must be from 0 to 511, but is ", mode.quoted()])
            .detail("it is a decimal number unless YAML sees a leading zero: 0644 is 420, and 0755 is 493")
            .refuse();
    }
}

/// The files that a volume or a projection picks.
fn files(source: &Field<'_>) {
    let file = |item: &Field<'_>| {
        item.get("path").required().is(&PICKED_PATH);
        mode(&item.get("mode"));
    };
    for key in ["secret", "configMap"] {
        source.get(key).get("items").each(|item| {
            item.get("key").required();
            file(item);
        });
    }
    source.get("downwardAPI").get("items").each(|item| {
        file(&item.exactly_one(&["fieldRef", "resourceFieldRef"]));
        item.get("fieldRef").if_set(|reference| container::field_reference(reference, FILE_FIELDS));
        item.get("resourceFieldRef").if_set(|reference| {
            resources::reference(reference);
            reference.get("containerName").required();
        });
    });
}

fn projection(source: &Field<'_>) {
    files(&source.at_most_one(&["secret", "configMap", "downwardAPI", "serviceAccountToken"]));
    for key in ["secret", "configMap"] {
        source.get(key).if_set(|reference| reference.get("name").required());
    }
    source.get("serviceAccountToken").if_set(|token| {
        let path = token.get("path").required();
        if path.target().is_from(30) {
            path.is(&RELATIVE_PATH);
        }
        token.get("expirationSeconds").within(600..=1 << 32);
    });
}
