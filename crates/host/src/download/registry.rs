//! Pulls a chart from an OCI registry.
//!
//! It takes three kinds of GET, which go through [`Http`] so that its limits and retries hold here too.

use std::fmt;

use http_auth::ChallengeRef;
use reqwest::StatusCode;
use reqwest::header::{LINK, WWW_AUTHENTICATE};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tfvalues_helm::download::{Access, DownloadError, Login, Request};
use url::Url;

use super::helm_config::HelmConfig;
use super::http::{Authorization, Endpoint, Http};
use super::transport::{Get, Reply};
use super::{MAX_ARCHIVE_BYTES, Result, cache, sha256, sha256_in, unusable};

pub(super) const DOCKER_HUB: &str = "registry-1.docker.io";
const MANIFEST_TYPE: &str = "application/vnd.oci.image.manifest.v1+json";
const CHART_TYPES: [&str; 2] =
    ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const MAX_JSON_BYTES: usize = 4 << 20;
const MAX_TAG_PAGES: usize = 100;

/// `oci://HOST/NAME`, perhaps with `:TAG` or `@DIGEST`.
pub(super) struct Reference {
    /// The registry's `/v2/NAME/`.
    base: Endpoint,
    name: String,
    /// A tag or digest.
    pub target: Option<String>,
}

/// The registry's root. Parsing it as HTTPS puts its host in the usual form.
fn root_of(address: &str) -> Option<Endpoint> {
    let host = address.rsplit("://").next()?.split('/').next()?;
    let host = if matches!(host, "docker.io" | "index.docker.io") { DOCKER_HUB } else { host };
    Url::parse(&format!("https://{host}/")).ok().map(Endpoint::new)
}

impl Reference {
    pub fn parse(url: &Url) -> Result<Reference> {
        let path = url.path().trim_matches('/');
        let (tagged, digest) =
            path.split_once('@').map_or((path, None), |(rest, digest)| (rest, Some(digest)));
        let (name, tag) = tagged.split_once(':').map_or((tagged, None), |(name, tag)| (name, Some(tag)));
        let is_valid =
            !name.is_empty() && path.chars().all(|c| c.is_ascii_alphanumeric() || "._-+/:@".contains(c));
        let target = digest.or(tag).map(|target| target.replace('+', "_"));
        let base = root_of(url.authority())
            .filter(|_| is_valid && target.as_ref().is_none_or(|it| !it.contains('/')));
        let mut base = base.ok_or_else(|| unusable("its address is not of the form oci://HOST/NAME"))?;
        base.url.set_path(&format!("/v2/{name}/"));
        Ok(Reference { base, name: name.to_owned(), target })
    }

    /// Removes a tag that is a whole version, so that it is found and cached as any pinned version is.
    pub fn take_version(&mut self) -> Option<String> {
        self.target.take_if(|tag| is_release(&version_of(tag))).map(|tag| version_of(&tag))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "oci://{}/{} {}", self.base.host(), self.name, self.target.as_deref().unwrap_or_default())
    }
}

/// A tag cannot hold `+`, so Helm writes `_`.
fn version_of(tag: &str) -> String {
    tag.replace('_', "+")
}

/// Helm matches a range only against tags that are strictly semantic versions.
fn is_release(version: &str) -> bool {
    cache::is_version(version) && !version.starts_with('v') && version.matches('.').count() >= 2
}

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
}

#[derive(Deserialize)]
struct Tags {
    tags: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Token {
    token: Option<String>,
    access_token: Option<String>,
}

pub(super) struct Registry<'a> {
    http: &'a Http,
    config: &'a HelmConfig,
    reference: &'a Reference,
    access: &'a Access,
    /// It has an authorization once the registry has asked for one.
    base: Endpoint,
}

impl<'a> Registry<'a> {
    pub fn new(
        http: &'a Http,
        config: &'a HelmConfig,
        reference: &'a Reference,
        access: &'a Access,
    ) -> Registry<'a> {
        Registry { http, config, reference, access, base: reference.base.clone() }
    }

    /// The version or tag that the request gets, and the SHA-256 of its archive.
    pub fn find(&mut self, request: &Request) -> Result<(String, String)> {
        let known = self.reference.target.as_ref();
        if let Some(target) = known.or(Some(&request.version).filter(|_| request.is_pinned())) {
            match self.layer(target) {
                Err(DownloadError::Status { status: 404, .. }) if known.is_none() => {}
                layer => return Ok((version_of(target), layer?)),
            }
        }
        let mut versions = self.versions()?;
        versions.retain(|version| is_release(version) || *version == request.version);
        let version = request.choose(&versions, |version| version)?;
        Ok((version.clone(), self.layer(version)?))
    }

    pub fn archive(&mut self, digest: &str, label: &str) -> Result<Vec<u8>> {
        let get = Get { accept: "*/*", limit: MAX_ARCHIVE_BYTES, label };
        Ok(self.get(&format!("blobs/sha256:{digest}"), &get)?.body)
    }

    fn layer(&mut self, target: &str) -> Result<String> {
        let reply =
            self.get(&format!("manifests/{}", target.replace('+', "_")), &self.small(MANIFEST_TYPE))?;
        if target.strip_prefix("sha256:").is_some_and(|digest| digest != sha256(&reply.body)) {
            return Err(unusable("the manifest does not match the digest in its address"));
        }
        let layers = self.json::<Manifest>(&reply)?.layers;
        let chart = layers.iter().find(|layer| CHART_TYPES.contains(&layer.media_type.as_str()));
        let digest = chart.and_then(|layer| sha256_in(&layer.digest));
        digest.map(str::to_owned).ok_or_else(|| unusable("what the registry holds there is not a chart"))
    }

    fn versions(&mut self) -> Result<Vec<String>> {
        let (mut page, mut versions) = ("tags/list".to_owned(), Vec::new());
        for _ in 0..MAX_TAG_PAGES {
            let reply = self.get(&page, &self.small("application/json"))?;
            let tags = self.json::<Tags>(&reply)?.tags.unwrap_or_default();
            versions
                .extend(tags.iter().map(|tag| version_of(tag)).filter(|version| cache::is_version(version)));
            match reply.header(LINK).and_then(|link| link.strip_prefix('<')?.split_once('>')) {
                Some((next, _)) => next.clone_into(&mut page),
                None => return Ok(versions),
            }
        }
        Err(unusable(format!("the registry lists more than {MAX_TAG_PAGES} pages of tags")))
    }

    fn small(&self, accept: &'static str) -> Get<'a> {
        Get { accept, limit: MAX_JSON_BYTES, label: &self.reference.name }
    }

    fn json<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T> {
        serde_json::from_slice(&reply.body)
            .map_err(|_| unusable(format!("{} does not answer as a registry", self.base.host())))
    }

    fn get(&mut self, path: &str, get: &Get) -> Result<Reply> {
        let (mut last, mut reply) = self.send_by_any_means(path, get)?;
        // A challenge from where a redirect led is not the registry's, and gets no login.
        if reply.status == StatusCode::UNAUTHORIZED && last.url.origin() == self.base.url.origin() {
            self.base.authorization = self.authorization(&reply)?;
            (last, reply) = self.send(path, get)?;
        }
        last.accept(reply)
    }

    /// The request's own certificates are a second try, since the provider gives them to no registry.
    fn send_by_any_means(&mut self, path: &str, get: &Get) -> Result<(Endpoint, Reply)> {
        let mut secure = self.send(path, get);
        if matches!(secure, Err(DownloadError::Unreachable { .. })) && self.base.tls != self.access.tls {
            self.base.tls = self.access.tls.clone();
            secure = self.send(path, get);
        }
        // Like Docker, this lets a registry on this machine do without TLS.
        if !self.base.is_loopback() || !matches!(secure, Err(DownloadError::Unreachable { .. })) {
            return secure;
        }
        _ = self.base.url.set_scheme("http");
        match self.send(path, get) {
            // A server that does speak TLS answers plain text with 400.
            Ok((_, Reply { status: StatusCode::BAD_REQUEST, .. }))
            | Err(DownloadError::Unreachable { .. }) => secure,
            plain => plain,
        }
    }

    fn send(&self, path: &str, get: &Get) -> Result<(Endpoint, Reply)> {
        self.http.get(&self.base.towards(self.base.url.join(path).map_err(unusable)?), get)
    }

    fn login(&self) -> Option<Login> {
        let host = self.reference.base.host();
        let is_for_host = |address: &str| root_of(address).is_some_and(|root| root.host() == host);
        let listed = self.access.registries.iter().rfind(|(address, _)| is_for_host(address));
        match self.access.login.as_ref().or(listed.map(|(_, login)| login)) {
            // A host that only the checked code vouches for gets no stored login.
            None if self.base.tls.ca_file.is_none() => self.config.registry_login(self.access, host),
            given => given.cloned(),
        }
    }

    /// The answer to a challenge: the login itself, or a token from the service that the registry names.
    fn authorization(&self, reply: &Reply) -> Result<Option<Authorization>> {
        let login = self.login().map(Authorization::Basic);
        let headers = reply.headers.get_all(WWW_AUTHENTICATE).into_iter().flat_map(|header| header.to_str());
        let mut challenges = headers.flat_map(http_auth::parse_challenges).flatten();
        let Some(challenge) = challenges.find(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer"))
        else {
            return Ok(login);
        };
        let service = self.token_service(&challenge)?;
        let token = |authorization| {
            let service = Endpoint { authorization, ..service.clone() };
            let (last, reply) = self.http.get(&service, &self.small("application/json"))?;
            let Token { token, access_token } = self.json(&last.accept(reply)?)?;
            Ok(token.or(access_token).map(Authorization::Bearer))
        };
        match token(login.clone()) {
            // A login that has expired must not keep us from a public chart.
            Err(DownloadError::Denied { .. } | DownloadError::Status { .. }) if login.is_some() => {
                token(None)
            }
            answer => answer,
        }
    }

    fn token_service(&self, challenge: &ChallengeRef) -> Result<Endpoint> {
        let parameter = |name: &str| {
            let found = challenge.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.to_unescaped())
        };
        let realm =
            parameter("realm").and_then(|realm| Url::parse(&realm).ok()).map(|url| self.base.towards(url));
        let is_safe = |realm: &Endpoint| {
            realm.url.scheme() == "https" || (realm.is_loopback() && self.base.is_loopback())
        };
        let mut service = realm
            .filter(is_safe)
            .ok_or_else(|| unusable("the registry names no HTTPS service for its tokens"))?;
        let scope = parameter("scope").unwrap_or_else(|| format!("repository:{}:pull", self.reference.name));
        let name = parameter("service").map(|name| ("service", name));
        service.url.query_pairs_mut().extend_pairs(name).append_pair("scope", &scope);
        Ok(service)
    }
}
