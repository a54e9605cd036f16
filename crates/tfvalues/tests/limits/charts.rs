//! The limits on charts and `--set` lines.

use std::io::Write;
use std::os::unix::fs::symlink;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::assert_refused;
use crate::project::Project;

const CHART: &str = "name: app\nversion: 1.0.0\n";
const MIB: usize = 1 << 20;

fn project() -> Project {
    Project::new().file("app/Chart.yaml", CHART)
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

#[test]
fn aliases_that_multiply_subcharts() {
    let aliases: Vec<_> =
        (0..20).map(|alias| format!("{{name: app, version: 1.x, alias: a{alias}}}")).collect();
    let chart = format!("{CHART}dependencies: [{}]", aliases.join(", "));
    let file = |depth| format!("app/{}Chart.yaml", "charts/app/".repeat(depth));
    let project = (0..8)
        .fold(Project::new().file(&file(8), CHART), |project, depth| project.file(&file(depth), &chart));
    assert_refused(&project, &["template", "app"], "more than 1000 subcharts");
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
}
