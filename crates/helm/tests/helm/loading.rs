//! Charts from folders and archives.

use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use tfvalues_data::Node;
use tfvalues_helm::{Chart, Failure, LoadError};
use tfvalues_source::{MemoryWorld, Sources};

use crate::support::{Fixture, chart_file};

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_old();
        // `set_path` would refuse the names that these tests are about.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_cksum();
        builder.append(&header, *bytes).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

fn load(bytes: &[u8]) -> Result<Chart, LoadError> {
    Chart::from_archive(&Sources::new(), Path::new("app.tgz"), bytes)
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let message = load(bytes).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn an_archive_in_an_archive_renders_and_is_pointed_into() {
    let inner = archive(&[
        ("db/Chart.yaml", chart_file("db").as_bytes()),
        ("db\\templates\\a.yaml", "\u{feff}kind: Secret\r\n".as_bytes()),
    ]);
    let outer = archive(&[("x/Chart.yaml", chart_file("app").as_bytes()), ("x/charts/db-1.tgz", &inner)]);
    let sources = Sources::new();
    let fixture =
        Fixture { chart: Chart::from_archive(&sources, Path::new("app.tgz"), &outer).unwrap(), sources };
    let manifest = &fixture.render(&Node::default()).manifests[0];
    assert_eq!(
        (&*manifest.template, manifest.text.as_str()),
        ("app/charts/db/templates/a.yaml", "kind: Secret")
    );
    let place = fixture.sources.locate(manifest.text.mark().span()).unwrap();
    assert_eq!(place.path, Path::new("app.tgz/charts/db-1.tgz/templates/a.yaml"));
}

#[test]
fn a_name_that_leaves_the_chart_is_refused() {
    for (name, cause) in [
        ("app/a/../../x", "references parent directory"),
        ("app//x", "absolute paths"),
        ("app/c:/x", "illegally named"),
        ("Chart.yaml", "outside the base directory"),
    ] {
        assert_refused(&archive(&[(name, b"")]), cause);
    }
}

#[test]
fn what_is_no_chart_archive_is_refused() {
    let whole = archive(&[("app/Chart.yaml", chart_file("app").as_bytes())]);
    assert_refused(b"name: app", "does not appear to be a gzipped archive");
    assert_refused(&whole[..whole.len() / 2], "is not a chart archive");
    assert_refused(&archive(&[("app/values.yaml", b"")]), "Chart.yaml file is missing");
}

#[test]
fn peeking_reads_nothing_after_the_charts_own_file() {
    let (db, app) = (chart_file("db"), chart_file("app"));
    let files: [(_, &[u8]); _] =
        [("app/charts/db/Chart.yaml", db.as_bytes()), ("app/Chart.yaml", app.as_bytes()), ("app/../x", b"")];
    let world =
        MemoryWorld::new().with_file("app.tgz", archive(&files)).with_file("db/Chart.yaml", db.clone());
    let name = |path| Chart::peek(&world, Path::new(path)).unwrap().name.to_string();
    assert_eq!([name("app.tgz"), name("db")], ["app", "db"]);
}

#[test]
fn a_missing_dependency_can_be_attached() {
    let listed = chart_file("app") + "dependencies: [{name: db, version: 1.x, repository: 'file://../db'}]";
    let mut fixture = Fixture::new(&[("Chart.yaml", &listed)]);
    let errors = fixture.render(&Node::default()).errors;
    let Failure::MissingDependencies(missing) = &errors[0].failure else { panic!("{errors:?}") };
    assert_eq!(missing[0].folder(), Some("../db"));
    let db = archive(&[("db/Chart.yaml", chart_file("db").as_bytes()), ("db/templates/a.yaml", b"a: 1")]);
    fixture.chart = fixture.chart.with_dependencies(&[load(&db).unwrap()]);
    assert_eq!(fixture.render(&Node::default()).manifests.len(), 1);
}
