//! Roles, their bindings and admission webhooks.

use super::{MAX_PORT, metadata};
use crate::expect::distinct_strings;
use crate::field::Field;
use crate::formats::{ABSOLUTE_PATH, DNS_SUBDOMAIN, Format, LABEL_KEY, PATH_SEGMENT, ROOTED_NAME};
use crate::table::Scope;

const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

const WEBHOOK_NAME: Format = Format {
    name: "a valid name for a webhook",
    rule: "use a lower-case DNS name of at least three parts, like `check.example.com`",
    accepts: |name| (ROOTED_NAME.accepts)(name) && name.split('.').count() >= 3,
};

const WEBHOOK_URL: Format = Format {
    name: "an allowed address",
    rule: "start it with `https://`",
    accepts: |url| url.to_lowercase().starts_with("https://"),
};

pub(super) fn role(role: &Field<'_>, scope: Scope) {
    role.get("rules").each(|rule| {
        rule.get("verbs").required();
        let (urls, resources) = (rule.get("nonResourceURLs"), rule.get("resources"));
        if urls.is_blank() {
            rule.get("apiGroups").required();
            resources.required();
        } else if scope == Scope::Namespace {
            urls.forbidden(rule, "in a Role, only in a ClusterRole");
        } else if urls.is_filled() {
            for key in ["apiGroups", "resources", "resourceNames"] {
                rule.get(key).forbidden(&urls, "together with `nonResourceURLs`");
            }
        }
    });
    if scope == Scope::Cluster {
        role.get("aggregationRule")
            .if_set(|rule| rule.get("clusterRoleSelectors").required().each(metadata::selector));
    }
}

pub(super) fn binding(binding: &Field<'_>, scope: Scope) {
    let role = binding.get("roleRef");
    role.get("apiGroup").one_of(&[RBAC_GROUP]);
    role.get("kind").required().one_of(match scope {
        Scope::Namespace => &["Role", "ClusterRole"],
        Scope::Cluster => &["ClusterRole"],
    });
    role.get("name").required().is(&PATH_SEGMENT);
    binding.get("subjects").each(|subject| {
        let [kind, name, group] = ["kind", "name", "apiGroup"].map(|key| subject.get(key));
        name.required();
        if kind.required().one_of(&["ServiceAccount", "User", "Group"]).is_any(&["ServiceAccount"]) {
            name.is(&DNS_SUBDOMAIN);
            group.forbidden(&kind, "for a ServiceAccount");
            if scope == Scope::Cluster {
                subject.get("namespace").required();
            }
        } else {
            group.one_of(&[RBAC_GROUP]);
        }
    });
}

pub(super) fn webhooks(configuration: &Field<'_>) {
    configuration.get("webhooks").unique("name").each(|webhook| {
        webhook.get("name").required().is(&WEBHOOK_NAME);
        webhook.get("sideEffects").required().one_of(&["None", "NoneOnDryRun"]);
        review_versions(&webhook.get("admissionReviewVersions"));
        webhook.get("timeoutSeconds").within(1..=30);
        for policy in ["failurePolicy", "matchPolicy", "reinvocationPolicy"].map(|key| webhook.get(key)) {
            if policy.member().is_some() {
                policy.not_empty().listed();
            }
        }
        metadata::selector(&webhook.get("namespaceSelector"));
        metadata::selector(&webhook.get("objectSelector"));
        webhook.get("rules").each(webhook_rule);
        webhook.get("matchConditions").unique("name").each(|condition| {
            condition.get("name").required().is(&LABEL_KEY);
            condition.get("expression").required();
        });
        webhook_client(&webhook.get("clientConfig"));
    });
}

fn review_versions(versions: &Field<'_>) {
    const UNDERSTOOD: &[&str] = &["v1", "v1beta1"];
    distinct_strings(versions.required().items());
    if versions.items().all(|version| version.str().is_some_and(|version| !UNDERSTOOD.contains(&version))) {
        versions.each(|version| version.required().one_of(UNDERSTOOD));
    }
}

fn webhook_rule(rule: &Field<'_>) {
    rule.get("operations").each(|operation| operation.required().listed());
    rule.get("scope").not_empty().one_of(&["Cluster", "Namespaced", "*"]);
    rule.get("resources").required().each(|resource| resource.required());
    rule.get("apiVersions").each(|version| version.required());
    for list in ["operations", "apiGroups", "apiVersions"].map(|key| rule.get(key)) {
        if let Some(all) = list.required().items().find(|item| item.is_any(&["*"]))
            && list.items().count() > 1
        {
            all.conflict(&list, "is `*`, which must stand alone").refuse();
        }
    }
}

fn webhook_client(client: &Field<'_>) {
    client.exactly_one(&["service", "url"]).get("url").is(&WEBHOOK_URL);
    client.get("service").if_set(|service| {
        service.get("name").required();
        service.get("namespace").required();
        service.get("port").within(1..=MAX_PORT);
        service.get("path").is(&ABSOLUTE_PATH);
    });
}
