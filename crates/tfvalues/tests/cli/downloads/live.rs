//! A real OCI registry, filled by `helm push`.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Stdio};

use super::{LOGIN, release, versions};
use crate::project::{BINARY, Project, Run};
use crate::server::recorded;

struct Registry {
    process: Child,
    project: Project,
    host: String,
}

impl Drop for Registry {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

/// Runs a command whose words hold no space, trusting only the project's certificate.
fn attempt(project: &Project, line: &str) -> Run {
    let (program, arguments) = line.split_once(' ').unwrap();
    let mut command = project.command(if program == "tfvalues" { BINARY } else { program });
    Run::of(command.env("SSL_CERT_FILE", project.path("cert.pem")).args(arguments.split(' ')))
}

#[track_caller]
fn succeed(project: &Project, line: &str) -> Run {
    let run = attempt(project, line);
    assert_eq!(run.status, Some(0), "{line}\n{run}");
    run
}

impl Registry {
    /// It speaks TLS, with a certificate of its own.
    fn start(has_password: bool) -> Registry {
        let host = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let auth = if has_password { "auth: {htpasswd: {realm: test, path: users}}" } else { "" };
        let config = format!(
            "version: 0.1\nstorage: {{inmemory: {{}}}}\n{auth}\n\
             http: {{addr: '{host}', tls: {{certificate: cert.pem, key: key.pem}}}}\n"
        );
        let project = Project::new()
            .file("registry.yaml", config)
            .file("hash/Chart.yaml", "name: hash\nversion: 1.0.0\n")
            .file("hash/templates/a.yaml", "version: {{ htpasswd \"user\" \"hunter2\" }}");
        let users = versions(&succeed(&project, "helm template hash")).concat();
        let project = project.file("users", users);
        succeed(
            &project,
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
             -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        );
        let mut command = project.command("docker-registry");
        let mut process = command
            .args(["serve", "registry.yaml"])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let registry = Registry { process, project, host };
        assert!(log.any(|line| line.contains("listening on")));
        std::thread::spawn(|| log.count());
        registry
    }

    fn run(&self, line: &str) -> Run {
        succeed(&self.project, &line.replace("HOST", &self.host))
    }

    fn push(&self, version: &str) -> Run {
        let file = format!("app-{version}.tgz");
        std::fs::copy(recorded(&file), self.project.path(&file)).unwrap();
        self.run(&format!("helm push {file} oci://HOST/charts"))
    }

    /// Whether a release with these arguments gets its chart, starting with an empty cache.
    fn serves(&self, more: &str) -> bool {
        let text = release("a", &format!("oci://{}/charts", self.host), "1.0.0", more);
        std::fs::write(self.project.path("main.tf"), text).unwrap();
        _ = std::fs::remove_dir_all(self.project.path(".home/.cache/tfvalues"));
        attempt(&self.project, "tfvalues check main.tf --fail-on-skipped").status == Some(0)
    }
}

#[test]
#[ignore = "needs the real tools"]
fn an_open_registry_gives_what_it_gives_helm() {
    let registry = Registry::start(false);
    let pushed =
        ["1.0.0", "1.1.3", "2.1.0+build.5", "3.0.0-rc.1"].map(|version| registry.push(version).to_string());
    let digest = pushed[0].lines().find_map(|line| line.strip_prefix("Digest: ")).unwrap();
    let by_digest = format!("@{digest}");
    for rest in [
        "",
        " --devel",
        " --version 1.0.0",
        " --version ^1",
        " --version 2.1.0+build.5",
        ":1.1.3",
        &by_digest,
    ] {
        let [ours, theirs] = ["tfvalues", "helm"]
            .map(|it| registry.run(&format!("{it} template a oci://HOST/charts/app{rest}")));
        assert_eq!((versions(&ours).len(), versions(&ours)), (1, versions(&theirs)), "{rest}");
    }
    assert!(registry.serves(""));
    let distrustful =
        registry.project.run(&["template", &format!("oci://{}/charts/app:1.1.3", registry.host)]);
    assert!(distrustful.stderr.contains("certificate"), "{distrustful}");
}

#[test]
#[ignore = "needs the real tools"]
fn a_registry_with_a_password() {
    let registry = Registry::start(true);
    registry.run("helm registry login HOST --username user --password hunter2");
    registry.push("1.0.0");
    assert!(registry.serves(""));
    registry.run("helm registry logout HOST");
    assert!(!registry.serves("") && !registry.serves(&LOGIN.replace("hunter2", "wrong")));
    assert!(registry.serves(LOGIN));
}
