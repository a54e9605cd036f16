//! Security contexts, and the annotations that came before some of their fields.

use tfvalues_source::text;

use super::pod;
use crate::Outcome;
use crate::field::Field;
use crate::formats::{Format, RELATIVE_PATH, SYSCTL_NAME};

const MAX_ID: i64 = i32::MAX as i64;

const APPARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
const SECCOMP_KEY: &str = "seccomp.security.alpha.kubernetes.io/pod";
const SECCOMP_PREFIX: &str = "container.seccomp.security.alpha.kubernetes.io/";

const APPARMOR_PROFILE: Format = Format {
    name: "a profile",
    rule: "write `runtime/default`, `unconfined` or `localhost/NAME`",
    accepts: |name| matches!(name, "runtime/default" | "unconfined") || name.starts_with("localhost/"),
};

const SECCOMP_PROFILE: Format = Format {
    accepts: |name| name == "docker/default" || (APPARMOR_PROFILE.accepts)(name),
    ..APPARMOR_PROFILE
};

pub(super) fn of_pod(pod: &Field<'_>) {
    let (context, host_network) = (pod.get("securityContext"), pod.get("hostNetwork"));
    shared(&context);
    context.get("fsGroup").within(0..=MAX_ID);
    context.get("supplementalGroups").each(|group| group.within(0..=MAX_ID));
    context.get("fsGroupChangePolicy").not_empty().listed();
    context.get("sysctls").unique("name").each(|sysctl| {
        let name = sysctl.get("name").required().is(&SYSCTL_NAME);
        if host_network.is_true() && name.str().is_some_and(|name| name.starts_with("net.")) {
            name.conflict(&host_network, text!["cannot be `", name.quoted(), "` on the host's network"])
                .refuse();
        }
    });
}

pub(super) fn of_container<'a>(container: &Field<'a>, pod: &Field<'a>) {
    let context = container.get("securityContext");
    shared(&context);
    root_user(&context, &pod.get("securityContext"));
    privileges(&context);
}

/// The server accepts a container that must not run as root and does. The kubelet never starts it.
fn root_user<'a>(own: &Field<'a>, pods: &Field<'a>) {
    let in_force = |key| if own.get(key).is_unset() { pods.get(key) } else { own.get(key) };
    let (user, non_root) = (in_force("runAsUser"), in_force("runAsNonRoot"));
    if user.int() == Some(0) && non_root.is_true() {
        user.conflict(&non_root, "is 0, which is root, while `runAsNonRoot` is true")
            .detail("the pod is created, but the container never starts")
            .report(Outcome::Likely);
    }
}

fn privileges(context: &Field<'_>) {
    let (escalation, privileged) = (context.get("allowPrivilegeEscalation"), context.get("privileged"));
    if escalation.bool() != Some(false) {
        return;
    }
    if privileged.is_true() {
        privileged.conflict(&escalation, "cannot be true while `allowPrivilegeEscalation` is false").refuse();
    }
    for added in
        context.get("capabilities").get("add").items().filter(|added| added.is_any(&["CAP_SYS_ADMIN"]))
    {
        added
            .conflict(&escalation, "cannot be `CAP_SYS_ADMIN` while `allowPrivilegeEscalation` is false")
            .refuse();
    }
}

/// What the security contexts of a pod and of a container have in common.
fn shared(context: &Field<'_>) {
    context.get("runAsUser").within(0..=MAX_ID);
    context.get("runAsGroup").within(0..=MAX_ID);
    context.get("seccompProfile").if_set(|seccomp| {
        profile(seccomp);
        seccomp.get("localhostProfile").is(&RELATIVE_PATH);
    });
    if !context.target().is_before(30) {
        context.get("appArmorProfile").if_set(|apparmor| {
            profile(apparmor);
            apparmor.get("localhostProfile").not_empty();
        });
    }
}

fn profile(profile: &Field<'_>) {
    let (kind, file) = (profile.get("type"), profile.get("localhostProfile"));
    if kind.required().listed().is_any(&["Localhost"]) && file.is_unset() {
        file.missing();
    } else if kind.is_any(&["RuntimeDefault", "Unconfined"]) && file.is_set() {
        file.conflict(&kind, "is allowed only when `type` is `Localhost`").refuse();
    }
}

/// The annotations of a Pod or of a template for one.
pub(super) fn annotations(owner: &Field<'_>) {
    for (key, annotation) in owner.get("metadata").get("annotations").entries() {
        if let Some(container) = key.strip_prefix(APPARMOR_PREFIX) {
            names_container(&annotation.is(&APPARMOR_PROFILE), container, &owner.get("spec"));
        } else if key == SECCOMP_KEY || key.starts_with(SECCOMP_PREFIX) {
            annotation.not_empty().is(&SECCOMP_PROFILE);
        }
    }
}

fn names_container(annotation: &Field<'_>, wanted: &str, pod: &Field<'_>) {
    let containers = pod.get("containers");
    let is_other = |container: Field<'_>| container.get("name").str().is_some_and(|name| name != wanted);
    if containers.is_filled()
        && !pod.get("initContainers").is_hidden()
        && pod::all_containers(pod).all(is_other)
    {
        annotation.conflict(&containers, "names no container of the pod").in_key().by_absence().refuse();
    }
}
