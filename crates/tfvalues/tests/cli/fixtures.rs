//! A small chart, and modules that install it.

use crate::project::{Project, Run};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations: {{- toYaml .Values.annotations | nindent 8 }}
    spec:
      securityContext: {{- toYaml .Values.security | nindent 8 }}
      containers:
        - name: web
          image: web
";

/// What makes a folder a root module.
pub const PROVIDER: &str = "provider \"helm\" {}\n";
/// Values that give one `unknown-field` warning, which has a fix.
pub const MISSPELT: &str = "{ security = { runasuser = 1 } }";
pub const SOUND: &str = "{ security = { runAsUser = 1 } }";

/// A project with the chart in `chart/`.
pub fn with_chart() -> Project {
    Project::new()
        .file("chart/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n")
        .file("chart/values.yaml", "replicas: 1\nannotations: {}\nsecurity: {}\n")
        .file("chart/templates/deployment.yaml", DEPLOYMENT)
}

/// A release of that chart from a folder this deep, with `arguments` on its fourth line.
pub fn release_with(depth: usize, arguments: &str) -> String {
    let chart = format!("${{path.module}}/{}chart", "../".repeat(depth));
    format!(
        "resource \"helm_release\" \"web\" {{\n  name   = \"web\"\n  chart  = \"{chart}\"\n  {arguments}\n}}\n"
    )
}

pub fn release(depth: usize, values: &str) -> String {
    release_with(depth, &format!("values = [yamlencode({values})]"))
}

pub fn root(depth: usize, values: &str) -> String {
    release(depth, values) + PROVIDER
}

pub fn check(project: &Project, arguments: &[&str]) -> Run {
    project.run(&[&["check", "--offline", "--format", "json"], arguments].concat())
}

/// Each finding as `file:line severity rule`.
#[track_caller]
pub fn findings(project: &Project, arguments: &[&str]) -> Vec<String> {
    let line = |finding: &serde_json::Value| {
        let (at, word) = (&finding["location"], |name: &str| finding[name].as_str().unwrap());
        format!(
            "{}:{} {} {}",
            at["file"].as_str().unwrap_or_default(),
            at["line"],
            word("severity"),
            word("rule")
        )
    };
    check(project, arguments).json()["findings"].as_array().unwrap().iter().map(line).collect()
}

/// Each checked module as its folder, or as the name of its environment.
#[track_caller]
pub fn modules(project: &Project, arguments: &[&str]) -> Vec<String> {
    let name =
        |it: &serde_json::Value| it["environment"].as_str().or(it["module"].as_str()).unwrap().to_owned();
    check(project, arguments).json()["modules"].as_array().unwrap().iter().map(name).collect()
}
