//! One request and its reply, within limits of time and size.

use std::error::Error;
use std::io;
use std::num::NonZeroU64;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::header::{ACCEPT, HeaderMap, HeaderName};
use reqwest::{Client, RequestBuilder, StatusCode, redirect};
use tfvalues_helm::download::Tls;
use tfvalues_source::World;
use tokio::runtime::{Builder, Runtime};

use super::http::{Authorization, Endpoint};
use super::memo::Memo;
use super::tls;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
const TOTAL_TIMEOUT: Duration = Duration::from_secs(300);
const TOTAL_TIMEOUT_VARIABLE: &str = "TFVALUES_DOWNLOAD_TIMEOUT";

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
    /// There was no connection that both sides trust, or no answer in time.
    Unreachable(String),
    /// The connection broke, and another may not.
    Interrupted(String),
    Unusable(String),
}

impl Failure {
    fn late(what: &str, limit: Duration) -> Failure {
        Failure::Unreachable(format!("{what} {} seconds", limit.as_secs()))
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Failure {
        let error = error.without_url();
        let cause = root_cause(&error);
        match cause.downcast_ref::<rustls::Error>() {
            Some(refusal) => Failure::Unreachable(tls::explained(refusal)),
            None if error.is_timeout() && error.is_connect() => {
                Failure::late("no connection in", CONNECT_TIMEOUT)
            }
            None if error.is_timeout() => Failure::late("it was silent for", SILENCE_TIMEOUT),
            None if error.is_connect() => Failure::Unreachable(cause.to_string()),
            None if error.is_builder() => Failure::Unusable(cause.to_string()),
            None => Failure::Interrupted(cause.to_string()),
        }
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    // The `source` of an I/O error passes over the error that it wraps.
    match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(wrapped) => root_cause(wrapped),
        None => error.source().map_or(error, root_cause),
    }
}

pub(super) struct Transport {
    world: Arc<dyn World>,
    /// By their certificates, and by whether they are for this machine.
    clients: Memo<(Tls, bool), Result<Client, String>>,
    runtime: OnceLock<io::Result<Runtime>>,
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
        let limit = self.total_timeout()?;
        let exchange = async { tokio::time::timeout(limit, self.exchange(request, endpoint, get)).await };
        runtime.block_on(exchange).unwrap_or_else(|_| Err(Failure::late("its answer took more than", limit)))
    }

    fn total_timeout(&self) -> Result<Duration, Failure> {
        let chosen = self.world.environment().get(TOTAL_TIMEOUT_VARIABLE).filter(|text| !text.is_empty());
        match chosen.map(|seconds| seconds.parse::<NonZeroU64>()) {
            None => Ok(TOTAL_TIMEOUT),
            Some(Ok(seconds)) => Ok(Duration::from_secs(seconds.get())),
            Some(Err(_)) => Err(Failure::Unusable(format!(
                "{TOTAL_TIMEOUT_VARIABLE} must be a whole number of seconds above 0"
            ))),
        }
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
        let config = tls::client_config(&*self.world, tls).map_err(|error| error.to_string())?;
        let builder = Client::builder()
            .tls_backend_preconfigured(config)
            .user_agent(concat!("tfvalues/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(SILENCE_TIMEOUT);
        let builder = if is_loopback { builder.no_proxy() } else { builder };
        builder.build().map_err(|error| format!("cannot set up downloads: {}", root_cause(&error)))
    }
}
