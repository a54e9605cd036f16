//! One request and its reply, within limits of time and size.

use std::error::Error;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::header::{ACCEPT, HeaderMap, HeaderName};
use reqwest::{Certificate, Client, Identity, RequestBuilder, StatusCode, redirect};
use tfvalues_helm::download::Tls;
use tfvalues_source::World;
use tokio::runtime::{Builder, Runtime};

use super::http::{Authorization, Endpoint};
use super::memo::Memo;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
const TOTAL_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_PEM_BYTES: usize = 4 << 20;

pub(super) struct Get<'a> {
    pub accept: &'a str,
    /// On the bytes of the body.
    pub limit: usize,
    /// What a terminal shows meanwhile.
    pub label: &'a str,
}

pub(super) struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Empty unless the status is a success.
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub(super) enum Failure {
    /// There was no connection, or no answer in time.
    Unreachable(String),
    /// The connection broke, and another may not.
    Interrupted(String),
    Unusable(String),
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Failure {
        let error = error.without_url();
        match root_cause(&error) {
            cause if error.is_builder() => Failure::Unusable(cause),
            cause if error.is_connect() || error.is_timeout() => Failure::Unreachable(cause),
            cause => Failure::Interrupted(cause),
        }
    }
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

pub(super) struct Transport {
    world: Arc<dyn World>,
    /// By their certificates, and by whether they are for this machine.
    clients: Memo<(Tls, bool), Result<Client, String>>,
    runtime: OnceLock<std::io::Result<Runtime>>,
    /// It draws only on a terminal.
    progress: MultiProgress,
}

impl Transport {
    pub fn new(world: Arc<dyn World>) -> Transport {
        Transport {
            world,
            clients: Memo::default(),
            runtime: OnceLock::new(),
            progress: MultiProgress::new(),
        }
    }

    pub fn get(&self, endpoint: &Endpoint, get: &Get) -> Result<Reply, Failure> {
        let runtime =
            self.runtime.get_or_init(|| Builder::new_multi_thread().worker_threads(1).enable_all().build());
        let runtime =
            runtime.as_ref().map_err(|error| Failure::Unusable(format!("cannot start a thread: {error}")))?;
        let key = (endpoint.tls.clone(), endpoint.is_loopback());
        let client = self.clients.get(&key, || self.client(&key.0, key.1)).map_err(Failure::Unusable)?;
        let request = client.get(endpoint.url.clone()).header(ACCEPT, get.accept);
        let request = match &endpoint.authorization {
            Some(Authorization::Basic(login)) => request.basic_auth(&login.username, Some(&login.password)),
            Some(Authorization::Bearer(token)) => request.bearer_auth(token),
            None => request,
        };
        runtime.block_on(self.exchange(request, endpoint, get))
    }

    async fn exchange(
        &self,
        request: RequestBuilder,
        endpoint: &Endpoint,
        get: &Get<'_>,
    ) -> Result<Reply, Failure> {
        let bar = self.bar(get.label);
        let mut response = request.send().await?;
        let mut reply =
            Reply { status: response.status(), headers: response.headers().clone(), body: Vec::new() };
        let announced = response.content_length().map_or(0, |length| length.try_into().unwrap_or(usize::MAX));
        while reply.status.is_success()
            && let Some(chunk) = response.chunk().await?
        {
            if announced.max(reply.body.len() + chunk.len()) > get.limit {
                let (url, limit) = (endpoint.shown(), get.limit >> 20);
                return Err(Failure::Unusable(format!("{url} is larger than the limit of {limit} MiB")));
            }
            reply.body.extend_from_slice(&chunk);
            bar.inc(chunk.len() as u64);
        }
        Ok(reply)
    }

    fn bar(&self, label: &str) -> ProgressBar {
        let style = ProgressStyle::with_template("Downloading {msg} {bytes}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = self
            .progress
            .add(ProgressBar::no_length())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        bar.set_message(label.trim_end().escape_debug().to_string());
        bar
    }

    fn client(&self, tls: &Tls, is_loopback: bool) -> Result<Client, String> {
        #[allow(deprecated, reason = "the other provider needs a much larger C library to be built")]
        let provider = rustls::crypto::ring::default_provider();
        // It fails only if it has been installed before.
        _ = provider.install_default();
        let explain = |error: reqwest::Error| format!("cannot set up TLS: {}", root_cause(&error));
        let mut builder = Client::builder()
            .user_agent(concat!("tfvalues/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(SILENCE_TIMEOUT)
            .timeout(TOTAL_TIMEOUT);
        if is_loopback {
            builder = builder.no_proxy();
        }
        if let Some(path) = &tls.ca_file {
            builder =
                builder.tls_certs_merge(Certificate::from_pem_bundle(&self.pem(path)?).map_err(explain)?);
        }
        if let (Some(certificate), Some(key)) = (&tls.cert_file, &tls.key_file) {
            let both = [self.pem(certificate)?, self.pem(key)?].join(&b'\n');
            builder = builder.identity(Identity::from_pem(&both).map_err(explain)?);
        }
        builder.build().map_err(explain)
    }

    /// The path stays out of the message, because a key's text is sometimes given in its place.
    fn pem(&self, path: &Path) -> Result<Vec<u8>, String> {
        self.world
            .read(path, MAX_PEM_BYTES)
            .map_err(|error| format!("cannot read its certificate or key file: {error}"))
    }
}
