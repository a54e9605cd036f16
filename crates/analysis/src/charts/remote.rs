//! Charts that lie in a repository or registry.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use tfvalues_helm::download::{DownloadError, Request};
use tfvalues_source::{Diagnostic, rule, text};
use tfvalues_terraform::Instance;

use super::mirror::Mirror;
use super::{Charts, Clearance, Found, Missing, Provenance, Search};
use crate::blame;
use crate::finding::Finding;
use crate::provider::Arguments;
use crate::release::Release;
use crate::report::Gap;
use crate::session::Root;

rule! {
    /// The repository answers, and has no such chart or no such version of it.
    ///
    /// The release fails, unless the chart is published before the apply. A chart's version is seldom that of the
    /// application in it: `helm search repo --versions` lists both.
    pub(super) CHART_NOT_PUBLISHED = Warning("chart-not-published");
}

const SUPPLY_CHART: &str = "go online, or pass --chart-mirror or --use-chart";
const SUPPLY_COPY: &str = "pass --chart-mirror or --use-chart";
const LOG_IN: &str = "log in with `helm registry login` or `helm repo add`, or pass --chart-mirror";

const PARALLEL_DOWNLOADS: usize = 8;
/// Enough to load a chart whose YAML is nested as deep as it may be.
const STACK_BYTES: usize = 64 << 20;

impl Root<'_> {
    /// Gets all the remote charts at once. Call it before evaluating anything else of the releases.
    pub(crate) fn prefetch_charts(&self, instances: &[Instance<'_>]) -> Clearance {
        let (clearance, charts) = (self.clearance(instances), &*self.session.charts);
        let remote: Vec<_> =
            clearance.releases.iter().filter(|(_, arguments)| may_download(arguments)).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some((address, arguments)) = remote.get(next.fetch_add(1, Ordering::Relaxed)) {
                _ = charts.find(&clearance.directory, address, arguments, &&clearance);
            }
        };
        if remote.len() > 1 && !charts.options.offline {
            thread::scope(|scope| {
                for _ in 0..remote.len().min(PARALLEL_DOWNLOADS) {
                    // Whatever a thread that cannot start leaves undone is done when the chart is needed.
                    _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
                }
            });
        }
        clearance
    }
}

fn may_download(arguments: &Arguments) -> bool {
    let is_elsewhere = |chart: &str| chart.contains('/') && !chart.starts_with(['.', '/']);
    arguments.text("repository").is_some()
        || arguments.is_on("dependency_update")
        || arguments.text("chart").is_some_and(|chart| is_elsewhere(chart.as_str()))
}

impl Charts {
    /// A mirror's exact match, or else the repository's answer, or else the best that a mirror or the cache has.
    pub(super) fn remote(&self, mut request: Request, search: &Search) -> Result<Found, Missing> {
        let mirror = self.mirror.get_or_init(|| Mirror::index(&*self.world, &self.options.mirrors));
        let unreadable = |error| Gap::new(format!("a chart mirror cannot be read: {error}"), SUPPLY_COPY);
        let mirrored = mirror.as_ref().map_err(unreadable).map_err(Missing::Unavailable)?.find(&request);
        if let Some((path, Provenance::Remote)) = mirrored {
            return Ok(Found::new(self.load(path)?, Provenance::Remote));
        }
        request.access.offline |= self.options.offline;
        let answer =
            self.options.downloader.as_ref().map_or(Err(DownloadError::Offline), |it| it.fetch(&request));
        match (answer, mirrored) {
            (Ok(download), _) if !download.is_approximate => {
                Ok(Found::new(download.chart, Provenance::Remote))
            }
            (Err(error @ DownloadError::NotPublished { .. }), _) | (Err(error), None) => {
                Err(self.missing(&request, error, search))
            }
            (_, Some((path, provenance))) => Ok(Found::new(self.load(path)?, provenance)),
            (Ok(download), None) => Ok(Found::new(download.chart, Provenance::Approximate)),
        }
    }

    fn missing(&self, request: &Request, error: DownloadError, search: &Search) -> Missing {
        let clearance = &**search.clearance;
        let private = |what: &str, file: &Path| {
            format!("{what} may rest on the private file {}, so it is not sent", file.display())
        };
        let (cause, remedy) = match (&error, &clearance.private_address, &clearance.private_login) {
            (DownloadError::Offline, Some(file), _) if !self.options.offline => {
                (private("its address", file), SUPPLY_COPY)
            }
            (DownloadError::Denied { .. }, _, Some(file)) => (private("its login", file), LOG_IN),
            (DownloadError::Denied { .. } | DownloadError::UnknownRepository(_), ..) => {
                (error.to_string(), LOG_IN)
            }
            (DownloadError::Offline | DownloadError::Unreachable { .. }, ..) => {
                (error.to_string(), SUPPLY_CHART)
            }
            _ => (error.to_string(), SUPPLY_COPY),
        };
        let is_secret = |name| search.arguments.text(name).is_some_and(|text| text.has_secret());
        let name = match is_secret("chart") || is_secret("version") {
            true => "the chart".to_owned(),
            false => format!("the chart {} {}", request.name(), request.version),
        };
        let is_told = ["repository", "chart", "version"].into_iter().all(|name| !is_secret(name))
            && !(self.options.offline && error == DownloadError::Offline);
        let cause = if is_told { format!(": {cause}") } else { String::new() };
        let gap = Gap::new(format!("{} is not at hand{cause}", name.trim_end()), remedy);
        match error {
            DownloadError::NotPublished { nearest } => Missing::NotPublished(gap, nearest),
            _ => Missing::Unavailable(gap),
        }
    }
}

pub(super) fn finding(release: &Release, found: Result<&Found, &Missing>) -> Option<Finding> {
    let Err(Missing::NotPublished(_, nearest)) = found else { return None };
    let version = release.arguments.text("version").filter(|_| !nearest.is_empty());
    let (argument, written, message) = match (version, release.arguments.text("chart")?) {
        (Some(version), _) => {
            let message = text!["the repository has no version `", &version, "` of this chart"];
            ("version", version, message)
        }
        (None, chart) if nearest.is_empty() => {
            ("chart", chart, text!["the repository has no chart of this name"])
        }
        (None, chart) => ("chart", chart, text!["the repository has no such release of this chart"]),
    };
    let (mark, used) = (written.mark(), release.argument_span(argument));
    let mut diagnostic = Diagnostic::new(&CHART_NOT_PUBLISHED, message).at(mark.origin.blame().or(used), "");
    if !nearest.is_empty() {
        diagnostic = diagnostic.help(format!("the nearest versions are {}", nearest.join(", ")));
    }
    Some(Finding::new(blame::also(release.sources, diagnostic, used, "used here"), &mark))
}
