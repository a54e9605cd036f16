//! A GET with redirects and retries, that keeps a login to the host it is for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use reqwest::StatusCode;
use reqwest::header::{LOCATION, RETRY_AFTER};
use tfvalues_helm::download::{DownloadError, Login, Tls};
use tfvalues_source::World;
use url::{Host, Origin, Position, Url};

use super::transport::{Failure, Get, Reply, Transport};
use super::{Result, unusable};
use crate::locked;

const MAX_REDIRECTS: usize = 10;
const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(20);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Authorization {
    Basic(Login),
    Bearer(String),
}

/// An address, and what may be shown to its host.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Endpoint {
    /// It holds no login.
    pub url: Url,
    pub authorization: Option<Authorization>,
    pub tls: Tls,
}

impl Endpoint {
    /// Takes the login out of the address, if it has one.
    pub fn new(mut url: Url) -> Endpoint {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let login = Login {
            username: decoded(url.username()),
            password: decoded(url.password().unwrap_or_default()),
        };
        _ = (url.set_password(None), url.set_username(""));
        let authorization = (login != Login::default()).then_some(Authorization::Basic(login));
        Endpoint { url, authorization, tls: Tls::default() }
    }

    pub fn has_credentials(&self) -> bool {
        self.authorization.is_some() || self.tls != Tls::default()
    }

    /// Another address, which gets the login and the client's certificate only if it is on the same host.
    pub fn towards(&self, url: Url) -> Endpoint {
        let (from, next) = (&self.url, Endpoint::new(url));
        let is_upgrade = next.url.scheme() == "https"
            && (from.host(), from.port(), next.url.port()) == (next.url.host(), None, None);
        if from.origin() == next.url.origin() || is_upgrade {
            return Endpoint { url: next.url, ..self.clone() };
        }
        Endpoint { tls: Tls { ca_file: self.tls.ca_file.clone(), ..Tls::default() }, ..next }
    }

    /// With its port, if it names one.
    pub fn host(&self) -> &str {
        &self.url[Position::BeforeHost..Position::AfterPort]
    }

    /// Without the query, which may be a signature.
    pub fn shown(&self) -> &str {
        &self.url[..Position::AfterPath]
    }

    pub fn is_loopback(&self) -> bool {
        match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    /// The reply, if it is a success.
    pub fn accept(&self, reply: Reply) -> Result<Reply> {
        match reply.status {
            StatusCode::OK => Ok(reply),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                Err(DownloadError::Denied { host: self.host().to_owned() })
            }
            status => Err(DownloadError::Status { url: self.shown().to_owned(), status: status.as_u16() }),
        }
    }
}

pub(super) struct Http {
    transport: Transport,
    /// Why each host could not be reached. It is not tried again in this run.
    unreachable: Mutex<HashMap<(Origin, Tls), String>>,
}

impl Http {
    pub fn new(world: Arc<dyn World>) -> Http {
        Http { transport: Transport::new(world), unreachable: Mutex::default() }
    }

    pub fn bytes(&self, endpoint: &Endpoint, limit: usize, label: &str) -> Result<Vec<u8>> {
        let (_, reply) = self.get(endpoint, &Get { accept: "*/*", limit, label })?;
        Ok(endpoint.accept(reply)?.body)
    }

    /// The last reply, whatever its status, and who gave it.
    pub fn get(&self, endpoint: &Endpoint, get: &Get) -> Result<(Endpoint, Reply)> {
        let mut current = endpoint.clone();
        for _ in 0..=MAX_REDIRECTS {
            let reply = self.retried(&current, get)?;
            let location = reply.header(LOCATION).filter(|_| reply.status.is_redirection());
            match location.and_then(|location| current.url.join(location).ok()) {
                Some(next) => current = current.towards(next),
                None => return Ok((current, reply)),
            }
        }
        Err(unusable(format!("{} redirects more than {MAX_REDIRECTS} times", endpoint.shown())))
    }

    fn retried(&self, endpoint: &Endpoint, get: &Get) -> Result<Reply> {
        let place = (endpoint.url.origin(), endpoint.tls.clone());
        let unreachable = |cause| DownloadError::Unreachable { host: endpoint.host().to_owned(), cause };
        let mut attempt = 0;
        loop {
            if let Some(cause) = locked(&self.unreachable).get(&place) {
                return Err(unreachable(cause.clone()));
            }
            let outcome = self.transport.get(endpoint, get);
            match (pause_after(&outcome, attempt), outcome) {
                (Some(pause), _) => thread::sleep(pause),
                (None, Ok(reply)) => return Ok(reply),
                (None, Err(Failure::Unusable(why))) => return Err(unusable(why)),
                (None, Err(Failure::Interrupted(cause))) => return Err(unreachable(cause)),
                (None, Err(Failure::Unreachable(cause))) => {
                    locked(&self.unreachable).insert(place, cause.clone());
                    return Err(unreachable(cause));
                }
            }
            attempt += 1;
        }
    }
}

/// How long to wait before trying again, if that is worth it.
fn pause_after(outcome: &std::result::Result<Reply, Failure>, attempt: u32) -> Option<Duration> {
    let asked = match outcome {
        Ok(reply) if reply.status == StatusCode::TOO_MANY_REQUESTS || reply.status.is_server_error() => {
            reply.header(RETRY_AFTER).and_then(|seconds| seconds.parse().ok()).map(Duration::from_secs)
        }
        Err(Failure::Interrupted(_)) => None,
        _ => return None,
    };
    Some(asked.unwrap_or(FIRST_PAUSE * (1 << attempt)))
        .filter(|pause| attempt < RETRIES && *pause <= MAX_PAUSE)
}
