//! Finds the chart that a command line names, with the flags that `helm` has for it.

use std::path::{Path, PathBuf};

use tfvalues_helm::Chart;
use tfvalues_helm::download::{Access, DownloadError, Downloader, Login, Request, Tls};
use tfvalues_host::Downloads;

use crate::context::Context;
use crate::error::Error;
use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Remote charts")]
pub struct RemoteFlags {
    /// The address of the chart's repository
    #[arg(long, value_name = "URL")]
    repo: Option<String>,

    /// The chart's version, or a range [default: the newest]
    #[arg(long = "version", value_name = "VERSION")]
    chart_version: Option<String>,

    /// With no --version, admit pre-releases
    #[arg(long)]
    devel: bool,

    /// The user name for the repository or registry
    #[arg(long, requires = "password")]
    username: Option<String>,

    /// Its password
    #[arg(long, requires = "username")]
    password: Option<String>,

    /// Send them for an archive on another host, too
    #[arg(long)]
    pass_credentials: bool,

    /// Also trust the certificates in this file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,

    /// The certificate to show to the repository
    #[arg(long, value_name = "FILE", requires = "key_file")]
    cert_file: Option<PathBuf>,

    /// Its key
    #[arg(long, value_name = "FILE", requires = "cert_file")]
    key_file: Option<PathBuf>,

    /// Download nothing; charts that are in the cache are still used
    #[arg(long)]
    offline: bool,
}

impl RemoteFlags {
    /// As in Helm, a path that exists wins.
    pub fn load(&self, chart: &str, context: &Context) -> Result<Chart, Error> {
        let local = || Ok(Chart::load(&*context.world, &context.sources, Path::new(chart))?);
        if chart.starts_with(['.', '/']) || context.world.kind(Path::new(chart)).is_some() {
            return local();
        }
        let request = self.request(chart);
        match Downloads::new(context.world.clone(), context.sources.clone()).fetch(&request) {
            Ok(download) => {
                if download.is_approximate {
                    let version = download.chart.version();
                    terminal::print_warning(&format!(
                        "using version {version} from the cache; there may be a newer one"
                    ));
                }
                Ok(download.chart)
            }
            Err(DownloadError::UnknownRepository(name)) if name.is_empty() => local(),
            Err(error) => {
                Err(Error::Usage(format!("cannot get the chart {}: {error}{}", request.name(), hint(&error))))
            }
        }
    }

    fn request(&self, chart: &str) -> Request {
        let login = self.username.clone().zip(self.password.clone());
        Request {
            repository: self.repo.clone().unwrap_or_default(),
            chart: chart.to_owned(),
            version: self.chart_version.clone().unwrap_or_default(),
            devel: self.devel,
            access: Access {
                offline: self.offline,
                login: login.map(|(username, password)| Login { username, password }),
                tls: Tls {
                    ca_file: self.ca_file.clone(),
                    cert_file: self.cert_file.clone(),
                    key_file: self.key_file.clone(),
                },
                pass_credentials: self.pass_credentials,
                ..Access::default()
            },
        }
    }
}

fn hint(error: &DownloadError) -> String {
    match error {
        DownloadError::NotPublished { nearest } if !nearest.is_empty() => {
            format!("; the nearest are {}", nearest.join(", "))
        }
        DownloadError::UnknownRepository(_) => ", and there is no such folder".to_owned(),
        DownloadError::Denied { .. } => "; log in with `helm`, or pass --username and --password".to_owned(),
        _ => String::new(),
    }
}
