//! The repositories and logins that the user has stored for Helm and Docker.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use docker_credential::{DockerCredential, get_credential_from_reader};
use tfvalues_data::Node;
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_helm::download::{Access, Login, Tls};
use tfvalues_source::World;

use super::memo::Memo;
use super::{Result, unusable};

const MAX_BYTES: usize = 4 << 20;
/// The name under which Azure's registries take an identity token as a password.
const TOKEN_USERNAME: &str = "00000000-0000-0000-0000-000000000000";

pub(super) struct HelmConfig {
    world: Arc<dyn World>,
    repositories: Memo<PathBuf, Result<Vec<Stored>>>,
    logins: Memo<(PathBuf, String), Option<Login>>,
}

/// What `helm repo add` wrote down.
#[derive(Clone)]
pub(super) struct Stored {
    pub name: String,
    pub url: String,
    pub login: Option<Login>,
    pub tls: Tls,
    pub pass_credentials: bool,
}

impl Stored {
    fn read(node: &Node) -> Option<Stored> {
        let text = |key| node.get(key)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let path = |key| text(key).map(PathBuf::from);
        Some(Stored {
            name: text("name")?,
            url: text("url")?,
            login: text("username")
                .zip(text("password"))
                .map(|(username, password)| Login { username, password }),
            tls: Tls { ca_file: path("caFile"), cert_file: path("certFile"), key_file: path("keyFile") },
            pass_credentials: node.get("pass_credentials_all").and_then(Node::as_bool) == Some(true),
        })
    }
}

impl HelmConfig {
    pub fn new(world: Arc<dyn World>) -> HelmConfig {
        HelmConfig { world, repositories: Memo::default(), logins: Memo::default() }
    }

    pub fn repositories(&self, access: &Access) -> Result<Vec<Stored>> {
        let path = access
            .repository_config
            .clone()
            .or_else(|| self.helm_file("HELM_REPOSITORY_CONFIG", "repositories.yaml"));
        path.map_or(Ok(Vec::new()), |path| self.repositories.get(&path, || self.read_repositories(&path)))
    }

    fn read_repositories(&self, path: &Path) -> Result<Vec<Stored>> {
        let bytes = match self.world.read(path, MAX_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            read => read.map_err(|error| unusable(format!("cannot read {}: {error}", path.display())))?,
        };
        // The parser's own message might quote a password.
        let document = yaml::decode(&String::from_utf8_lossy(&bytes).as_ref().into(), Dialect::Helm)
            .map_err(|_| unusable(format!("{} is not valid YAML", path.display())))?;
        let listed = document.root.get("repositories").and_then(Node::as_list).unwrap_or_default();
        Ok(listed.iter().filter_map(Stored::read).collect())
    }

    /// What `helm registry login`, or else `docker login`, stored for this host.
    pub fn registry_login(&self, access: &Access, host: &str) -> Option<Login> {
        let named = access
            .registry_config
            .as_ref()
            .and_then(|path| HelmConfig::login_in(&self.without_helpers(path)?, host));
        let docker = self.variable("DOCKER_CONFIG").or_else(|| Some(self.home()?.join(".docker")));
        let own = [
            self.helm_file("HELM_REGISTRY_CONFIG", "registry/config.json"),
            docker.map(|folder| folder.join("config.json")),
        ];
        let stored = |path: PathBuf| {
            let read = || HelmConfig::login_in(&self.world.read(&path, MAX_BYTES).ok()?, host);
            self.logins.get(&(path.clone(), host.to_owned()), read)
        };
        named.or_else(|| own.into_iter().flatten().find_map(stored))
    }

    /// A file that the checked code names must not choose a program for us to run.
    fn without_helpers(&self, path: &Path) -> Option<Vec<u8>> {
        let config: serde_json::Value =
            serde_json::from_slice(&self.world.read(path, MAX_BYTES).ok()?).ok()?;
        serde_json::to_vec(&serde_json::json!({ "auths": config.get("auths") })).ok()
    }

    fn login_in(config: &[u8], host: &str) -> Option<Login> {
        let server = if host == super::registry::DOCKER_HUB { "https://index.docker.io/v1/" } else { host };
        Some(match get_credential_from_reader(config, server).ok()? {
            DockerCredential::UsernamePassword(username, password) => Login { username, password },
            DockerCredential::IdentityToken(password) => Login { username: TOKEN_USERNAME.into(), password },
        })
    }

    /// The path in `variable`, or else `name` in Helm's own folder.
    fn helm_file(&self, variable: &str, name: &str) -> Option<PathBuf> {
        let usual = || match std::env::consts::OS {
            "windows" => self.variable("APPDATA"),
            "macos" => Some(self.home()?.join("Library/Preferences")),
            _ => Some(self.home()?.join(".config")),
        };
        let shared = || Some(self.variable("XDG_CONFIG_HOME").or_else(usual)?.join("helm"));
        self.variable(variable)
            .or_else(|| Some(self.variable("HELM_CONFIG_HOME").or_else(shared)?.join(name)))
    }

    fn home(&self) -> Option<PathBuf> {
        self.variable("HOME").or_else(|| self.variable("USERPROFILE"))
    }

    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.world.environment().get(name).filter(|value| !value.is_empty()).map(PathBuf::from)
    }
}
