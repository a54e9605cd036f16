//! The limits on charts and `--set` lines.

use std::io::Write;
use std::os::unix::fs::symlink;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::project::Project;
use crate::{assert_refused, capped};

const CHART: &str = "name: app\nversion: 1.0.0\n";
const MIB: usize = 1 << 20;

fn project() -> Project {
    Project::new().file("app/Chart.yaml", CHART)
}

/// What `check` says of a release of a chart with these files.
pub fn checked(files: &[(&str, &str)], values: &str) -> serde_json::Value {
    const RELEASE: &str = r#"resource "helm_release" "app" {
        name   = "app"
        chart  = "./app"
        values = [file("values.yaml")]
    }"#;
    let root = project().file("main.tf", RELEASE).file("values.yaml", values);
    let project = files.iter().fold(root, |project, (name, text)| project.file(&format!("app/{name}"), text));
    capped(&project, &["check", "--offline", "--format=json"]).json()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// One entry of zeros. Gzip streams may be joined, so a large archive takes no time to make.
fn entry(mebibytes: usize) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path("app/zeros").unwrap();
    header.set_size((mebibytes * MIB) as u64);
    header.set_cksum();
    [gzip(header.as_bytes()), gzip(&vec![0; MIB]).repeat(mebibytes)].concat()
}

#[test]
fn a_large_file() {
    let project = project().file("app/large", vec![0; 5 * MIB + 1]).file("app.tgz", entry(1000));
    assert_refused(&project, &["template", "app"], "maximum file size");
    assert_refused(&project, &["template", "app.tgz"], "maximum file size");
}

#[test]
fn an_archive_that_expands_hugely() {
    let project = Project::new().file("app.tgz", entry(4).repeat(1000));
    assert_refused(&project, &["template", "app.tgz"], "100 MiB");
}

#[test]
fn an_archive_of_very_many_files() {
    let project = Project::new().file("app.tgz", entry(0).repeat(50_001));
    assert_refused(&project, &["template", "app.tgz"], "50000 files");
}

#[test]
fn links_that_lead_in_a_circle() {
    let project = project();
    symlink(".", project.path("app/again")).unwrap();
    assert_refused(&project, &["template", "app"], "32 levels");
}

#[test]
fn links_that_multiply_a_folder() {
    let mut project = project().file("0/large", vec![0; MIB]);
    for level in 1..=20 {
        project = project.file(&format!("{level}/small"), "");
        for name in ["a", "b"] {
            symlink(format!("../{}", level - 1), project.path(&format!("{level}/{name}"))).unwrap();
        }
    }
    symlink("../20", project.path("app/files")).unwrap();
    assert_refused(&project, &["template", "app"], "256 MiB");
}

/// Charts within charts, each of which lists the next under so many aliases.
fn aliased(levels: &[usize]) -> Project {
    let file = |depth| format!("app/{}Chart.yaml", "charts/app/".repeat(depth));
    let mut project = Project::new().file(&file(levels.len()), CHART);
    for (depth, count) in levels.iter().enumerate() {
        let aliases =
            Vec::from_iter((0..*count).map(|n| format!("{{name: app, version: 1.x, alias: a{n}}}")));
        project = project.file(&file(depth), format!("{CHART}dependencies: [{}]", aliases.join(", ")));
    }
    project
}

#[test]
fn aliases_that_multiply_subcharts() {
    assert_eq!(capped(&aliased(&[1, 1, 998]), &["template", "app"]).status, Some(0));
    for levels in [[1, 1, 999].as_slice(), &[1000; 8]] {
        assert_refused(&aliased(levels), &["template", "app"], "more than 1000 subcharts");
    }
    assert_refused(&aliased(&[10_000; 2]), &["template", "app"], "more than 1000 dependencies");
}

#[test]
fn subcharts_within_subcharts() {
    let pack = |inner: Option<Vec<u8>>, _| {
        let mut builder = tar::Builder::new(Vec::new());
        for (name, bytes) in [("app/Chart.yaml", Some(CHART.into())), ("app/charts/app.tgz", inner)] {
            let Some(bytes) = bytes else { continue };
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            builder.append_data(&mut header, name, bytes.as_slice()).unwrap();
        }
        Some(gzip(&builder.into_inner().unwrap()))
    };
    let project = Project::new().file("app.tgz", (0..40).fold(None, pack).unwrap());
    assert_refused(&project, &["template", "app.tgz"], "32 levels");
}

#[test]
fn an_import_to_an_endless_path() {
    let import = format!("{{child: table, parent: {}a}}", "a.".repeat(1_000_000));
    let project = Project::new()
        .file(
            "app/Chart.yaml",
            format!("{CHART}dependencies: [{{name: app, version: 1.x, import-values: [{import}]}}]"),
        )
        .file("app/charts/app/Chart.yaml", CHART)
        .file("app/charts/app/values.yaml", "table: {a: 1}");
    assert_refused(&project, &["template", "app"], "more than 100 keys");
}

#[test]
fn set_lines() {
    let many_gaps: Vec<_> = (0..100).map(|key| format!("a{key}[65536]=1")).collect();
    for (line, cause) in [
        ("a[65537]=1".to_owned(), "65536"),
        (format!("a{}=1", ".a".repeat(31)), "30"),
        (many_gaps.join(","), "skip more than"),
        (format!("a{}=1", "[0]".repeat(10_000)), "100 parts"),
    ] {
        assert_refused(&project(), &["template", "app", "--set", &line], cause);
    }
}

#[test]
fn a_large_values_file() {
    let project = project().file("values.yaml", vec![b'#'; 16 * MIB + 1]);
    assert_refused(&project, &["template", "app", "-f", "values.yaml"], "cannot read values.yaml");
    assert_refused(&project, &["template", "app", "--set-file", "a=values.yaml"], "cannot read values.yaml");
}
