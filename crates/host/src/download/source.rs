//! Where a request's chart lives, and which login is meant for that place.

use tfvalues_helm::download::{Access, DownloadError, Request, Tls};
use url::Url;

use super::helm_config::{HelmConfig, Stored};
use super::http::{Authorization, Endpoint};
use super::registry::Reference;
use super::{Result, unusable};

pub(super) enum Source {
    /// A chart of this name in an index.
    Listed(Repository, String),
    Archive(Endpoint),
    Registry(Reference),
}

pub(super) struct Repository {
    /// Its path ends in a slash.
    base: Endpoint,
    pass_credentials: bool,
}

impl Source {
    /// Also gives the request with the version that the address itself may name.
    pub fn locate(request: &Request, config: &HelmConfig) -> Result<(Source, Request)> {
        let Request { repository, chart, access, .. } = request;
        let mut source = match (repository.contains("://"), chart.contains("://")) {
            (_, true) if chart.starts_with("oci://") => Source::Registry(Reference::parse(&parse(chart)?)?),
            (_, true) => Source::Archive(Repository::at(parse(chart)?, access, config).base),
            (true, _) => Source::within(Repository::at(parse(repository)?, access, config), chart)?,
            (false, _) => {
                let (repository, chart) = chart.split_once('/').unwrap_or((repository, chart));
                Source::within(Repository::named(repository, access, config)?, chart)?
            }
        };
        let mut request = request.clone();
        if let Source::Registry(reference) = &mut source
            && let Some(version) = reference.take_version()
        {
            request.version = version;
        }
        Ok((source, request))
    }

    fn within(mut repository: Repository, chart: &str) -> Result<Source> {
        let url = &mut repository.base.url;
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        if url.scheme() != "oci" {
            return Ok(Source::Listed(repository, chart.to_owned()));
        }
        url.set_path(&format!("{}{chart}", url.path()));
        Reference::parse(url).map(Source::Registry)
    }

    /// What tells its charts from those of any other source.
    pub fn identity(&self) -> String {
        match self {
            Source::Listed(repository, name) => format!("{} {name}", repository.base.url),
            Source::Archive(endpoint) => endpoint.url.to_string(),
            Source::Registry(reference) => reference.to_string(),
        }
    }

    /// Whether a cached chart of this version is the answer, so that there is no need to ask.
    pub fn pins(&self, request: &Request, version: &str) -> bool {
        match self {
            // Any other address, such as `latest.tgz`, may come to hold another chart.
            Source::Archive(_) => request.name().ends_with(&format!("{version}.tgz")),
            Source::Registry(Reference { target: Some(target), .. }) => target.starts_with("sha256:"),
            _ => request.is_exactly(version),
        }
    }
}

impl Repository {
    /// The place at `url`, with the release's login, or else that of the stored repository that it lies in.
    fn at(url: Url, access: &Access, config: &HelmConfig) -> Repository {
        let mut base = Endpoint::new(url);
        base.authorization = access.login.clone().map(Authorization::Basic).or(base.authorization);
        base.tls = access.tls.clone();
        if base.authorization.is_none() {
            let all = config.repositories(access).unwrap_or_default();
            let mut around = all.iter().flat_map(Repository::stored).filter(|stored| stored.holds(&base.url));
            if let Some(stored) = around.find(|stored| stored.base.has_credentials()) {
                return Repository { base: Endpoint { url: base.url, ..stored.base }, ..stored };
            }
        }
        Repository { base, pass_credentials: access.pass_credentials }
    }

    fn named(name: &str, access: &Access, config: &HelmConfig) -> Result<Repository> {
        let name = name.strip_prefix('@').or(name.strip_prefix("alias:")).unwrap_or(name);
        let all = config.repositories(access)?;
        let stored = all.iter().find(|stored| stored.name == name);
        let mut repository =
            Repository::stored(stored.ok_or_else(|| DownloadError::UnknownRepository(name.to_owned()))?)?;
        if repository.base.authorization.is_none() {
            repository.base.authorization = access.login.clone().map(Authorization::Basic);
            if repository.base.tls == Tls::default() {
                repository.base.tls = access.tls.clone();
                repository.pass_credentials |= access.pass_credentials;
            }
        }
        Ok(repository)
    }

    /// Nothing that the checked code says may widen where a stored login goes, or whom it trusts.
    fn stored(stored: &Stored) -> Result<Repository> {
        let mut base = Endpoint::new(parse(&stored.url)?);
        base.authorization = stored.login.clone().map(Authorization::Basic).or(base.authorization);
        base.tls = stored.tls.clone();
        Ok(Repository { base, pass_credentials: stored.pass_credentials })
    }

    fn holds(&self, url: &Url) -> bool {
        let below = url.path().strip_prefix(self.base.url.path().trim_end_matches('/'));
        url.origin() == self.base.url.origin()
            && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn index(&self) -> Result<Endpoint> {
        self.resolve("index.yaml").map(|url| self.endpoint_for(url))
    }

    /// A relative address keeps the repository's query, as in Helm's `ResolveReferenceURL`.
    pub fn resolve(&self, address: &str) -> Result<Url> {
        let joined = self.base.url.join(address).ok().filter(|_| !address.is_empty());
        let mut url = joined.ok_or_else(|| unusable("the index gives no valid address for it"))?;
        if !address.contains("://") && url.origin() == self.base.url.origin() {
            url.set_query(self.base.url.query());
        }
        Ok(url)
    }

    pub fn endpoint_for(&self, url: Url) -> Endpoint {
        if self.pass_credentials {
            Endpoint { url: Endpoint::new(url).url, ..self.base.clone() }
        } else {
            self.base.towards(url)
        }
    }
}

/// The address itself stays out of the message, since there is no telling where its password is.
fn parse(address: &str) -> Result<Url> {
    let url =
        Url::parse(address.trim()).map_err(|error| unusable(format!("its address is not valid: {error}")))?;
    match url.scheme() {
        "http" | "https" | "oci" => Ok(url),
        scheme => Err(unusable(format!("a {scheme}:// address needs a Helm plugin, and none is run"))),
    }
}
