//! What templates may know of the cluster.

use std::sync::LazyLock;

use tfvalues_gotemplate::semver::{SemverError, Version};

/// The groups and versions that Helm's client libraries know, in their order.
static HELM_APIS: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("helm_apis.txt").lines().collect());

#[derive(Clone, Debug)]
pub struct Capabilities {
    pub(crate) version: Version,
    pub(crate) apis: Vec<String>,
    /// Whether the cluster may serve groups that are neither Kubernetes' own nor listed.
    pub(crate) may_have_more: bool,
}

impl Capabilities {
    /// The version that `helm template` assumes.
    pub const HELM_KUBE_VERSION: &str = "1.33.0";

    /// What `helm template` assumes: every API that Helm knows of, `extra_apis`, and nothing else.
    pub fn without_cluster(version: &str, extra_apis: &[String]) -> Result<Capabilities, SemverError> {
        let apis = HELM_APIS.iter().map(|api| (*api).to_owned()).chain(extra_apis.iter().cloned()).collect();
        Ok(Capabilities { version: version.parse()?, apis, may_have_more: false })
    }

    /// A cluster that certainly serves `apis`, each `group/version` or `group/version/Kind`, and no other
    /// API of Kubernetes itself. Whether it has any custom API beyond these is a guess.
    pub fn of_cluster(version: Version, apis: Vec<String>) -> Capabilities {
        Capabilities { version, apis, may_have_more: true }
    }

    /// Such as `v1.34.0`.
    pub(crate) fn git_version(&self) -> String {
        format!("v{}", self.version)
    }

    /// Whether the API is served, and whether that answer is a guess.
    pub(crate) fn has(&self, api: &str) -> (bool, bool) {
        let serves = |api: &str| self.apis.iter().any(|served| served == api);
        if serves(api) || !self.may_have_more || HELM_APIS.iter().any(|own| group(own) == group(api)) {
            return (serves(api), false);
        }
        (api.rsplit_once('/').is_some_and(|(group_version, _kind)| serves(group_version)), true)
    }
}

/// The core group, which has no name, goes by its version.
fn group(api: &str) -> &str {
    api.split_once('/').map_or(api, |(group, _)| group)
}
