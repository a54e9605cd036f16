//! What a root's code may tell a repository.
//!
//! `file()` reads anything, so checked code could put the user's stored secrets into an address or a password
//! and have us send them. Which files an argument rests on is known only of the evaluation as a whole, so
//! addresses are evaluated before logins, and both before anything else.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tfvalues_data::Node;
use tfvalues_helm::download::{Access, Login, Tls};
use tfvalues_terraform::Instance;

use crate::gaps::off;
use crate::provider::{ADDRESS, Arguments, LOGIN};
use crate::session::Root;

const PROVIDER_FILES: &[&str] = &["repository_config_path", "registry_config_path"];
const PROVIDER_LOGINS: &[&str] = &["registry", "registries"];

pub(crate) struct Clearance {
    /// Where Terraform runs.
    pub(super) directory: PathBuf,
    /// A private file that an address may rest on. Then nothing is downloaded.
    pub(super) private_address: Option<PathBuf>,
    /// A private file that a login may rest on. Then none of the code's logins is sent.
    pub(super) private_login: Option<PathBuf>,
    /// Enough of each release's arguments to find its chart.
    pub(super) releases: Vec<(String, Arguments)>,
    /// The settings of each release's provider.
    providers: HashMap<String, Arguments>,
}

impl Root<'_> {
    pub(crate) fn clearance(&self, instances: &[Instance<'_>]) -> Clearance {
        let existing = || instances.iter().filter(|instance| off(instance).is_none());
        let evaluate = |own: &[&[&str]], of_provider: &[&[&str]]| {
            let provider = |it: &Instance<'_>| {
                Some((it.address().to_owned(), Arguments::evaluated(&it.provider()?, of_provider)))
            };
            let releases: Vec<_> =
                existing().map(|it| (it.address().to_owned(), Arguments::evaluated(it, own))).collect();
            (releases, existing().filter_map(provider).collect::<HashMap<_, _>>(), self.private_file())
        };
        let (.., private_address) = evaluate(&[ADDRESS], &[PROVIDER_FILES]);
        let (releases, providers, private_login) =
            evaluate(&[ADDRESS, LOGIN], &[PROVIDER_FILES, PROVIDER_LOGINS]);
        for password in
            providers.values().flat_map(registries).filter_map(|registry| registry.get("password"))
        {
            tfvalues_expr::Value::from_node(password).sensitive(&self.session.sources);
        }
        Clearance {
            directory: self.target.directory.clone(),
            private_address,
            private_login,
            releases,
            providers,
        }
    }

    /// A file that expressions have read so far, and that is no ordinary part of the project.
    fn private_file(&self) -> Option<PathBuf> {
        let (world, own) = (&self.session.world, self.evaluator.configuration().files());
        let root = world.canonical(&self.target.directory).unwrap_or_default();
        let mut read = self.evaluator.files_read().into_iter().filter(|path| !own.contains(path.as_path()));
        read.find(|path| world.canonical(path).is_ok_and(|path| is_private(&path, &root)))
    }
}

/// Whether the way from the root to the file passes a hidden name or the top of the file system.
fn is_private(file: &Path, root: &Path) -> bool {
    let Some(shared) = root.ancestors().find(|folder| folder.parent().is_some() && file.starts_with(folder))
    else {
        return true;
    };
    let below = file.strip_prefix(shared).unwrap_or(file);
    below
        .strip_prefix(".terraform/modules")
        .unwrap_or(below)
        .iter()
        .any(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn registries(provider: &Arguments) -> impl Iterator<Item = &Node> {
    PROVIDER_LOGINS.iter().filter_map(|name| provider.get(name)?.as_list()).flatten()
}

fn known(arguments: &Arguments, name: &str) -> Option<String> {
    arguments.text(name)?.known().map(str::to_owned)
}

impl Clearance {
    /// What holds for the release at `address` and for its chart's dependencies.
    pub(super) fn of_provider(&self, address: &str) -> Access {
        let mut access = Access { offline: self.private_address.is_some(), ..Access::default() };
        if let Some(provider) = self.providers.get(address) {
            let registry = |node: &Node| {
                let fields = Arguments::new(node.clone());
                Some((known(&fields, "url")?, self.login(&fields, "username", "password")?))
            };
            access.registries = registries(provider).filter_map(registry).collect();
            access.repository_config = self.path(provider, "repository_config_path");
            access.registry_config = self.path(provider, "registry_config_path");
        }
        access
    }

    pub(super) fn of_release(&self, address: &str, arguments: &Arguments) -> Access {
        Access {
            login: self.login(arguments, "repository_username", "repository_password"),
            tls: Tls {
                ca_file: self.path(arguments, "repository_ca_file"),
                cert_file: self.path(arguments, "repository_cert_file"),
                key_file: self.path(arguments, "repository_key_file"),
            },
            pass_credentials: arguments.is_on("pass_credentials"),
            ..self.of_provider(address)
        }
    }

    fn login(&self, arguments: &Arguments, username: &str, password: &str) -> Option<Login> {
        let login = Login { username: known(arguments, username)?, password: known(arguments, password)? };
        self.private_login.is_none().then_some(login)
    }

    fn path(&self, arguments: &Arguments, name: &str) -> Option<PathBuf> {
        known(arguments, name).map(|path| self.directory.join(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_and_system_files_are_private() {
        let is_private = |file| is_private(Path::new(file), Path::new("/home/a/.src/infra/prod"));
        for file in ["/home/a/.docker/config.json", "/home/a/.src/infra/.git/config", "/proc/1/environ"] {
            assert!(is_private(file), "{file}");
        }
        for file in
            ["/home/a/.src/infra/versions.yaml", "/home/a/.src/infra/prod/.terraform/modules/a/b.yaml"]
        {
            assert!(!is_private(file), "{file}");
        }
    }
}
