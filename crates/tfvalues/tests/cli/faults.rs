//! Faulty releases, with what the real Terraform, provider, Helm and API server made of each.
//!
//! `scripts/record/faults.py` records the stage and the values. The blamed lines are model-labelled.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::project::{BINARY, Project, Run};

struct Case {
    name: String,
    folder: PathBuf,
    answer: Value,
}

fn faults() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/faults")
}

fn case(name: String) -> Option<Case> {
    let folder = faults().join("cases").join(&name);
    let answer = serde_json::from_slice(&fs::read(folder.join("case.json")).ok()?).unwrap();
    Some(Case { name, folder, answer })
}

/// Every case, and the corrected twin of each that has one.
fn cases() -> Vec<Case> {
    let folders = fs::read_dir(faults().join("cases")).unwrap();
    let mut names: Vec<String> =
        folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.into_iter().flat_map(|name| [format!("{name}/fixed"), name]).filter_map(case).collect()
}

fn run(folder: &Path, arguments: &[&str]) -> Run {
    Run::of(Project::new().command(BINARY).current_dir(folder).args(arguments).arg("--offline"))
}

fn findings(folder: &Path) -> Vec<Value> {
    run(folder, &["check", "--format", "json"]).json()["findings"].as_array().unwrap().clone()
}

fn loud(findings: &[Value]) -> Vec<&Value> {
    findings.iter().filter(|finding| finding["severity"] != "note").collect()
}

fn values(folder: &Path) -> Value {
    run(folder, &["show", "--format", "json", "--show-sensitive"]).json()["releases"][0]["values"].clone()
}

fn points_at(finding: &Value, blame: &Value) -> bool {
    let related = finding["related"].as_array().unwrap().iter().take(3).map(|related| &related["location"]);
    std::iter::once(&finding["location"]).chain(related).any(|place| {
        let (first, last) = (blame["lines"][0].as_u64(), blame["lines"][1].as_u64());
        place["file"] == blame["file"]
            && place["line"].as_u64() <= last
            && place["end_line"].as_u64() >= first
    })
}

impl Case {
    /// A copy to edit, beside a copy of the charts.
    fn copy(&self, line_end: &str) -> (Project, PathBuf) {
        let (project, inside) = (Project::new(), format!("cases/{}", self.name));
        copy(&faults().join("charts"), &project.path("charts"), "\n");
        copy(&self.folder, &project.path(&inside), line_end);
        let folder = project.path(&inside);
        (project, folder)
    }

    fn is_faulty(&self) -> bool {
        self.answer["stage"] != "ok"
    }
}

fn copy(from: &Path, to: &Path, line_end: &str) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "fixed")
    {
        let target = to.join(entry.file_name());
        match entry.path().is_dir() {
            true => copy(&entry.path(), &target, line_end),
            false => {
                fs::write(target, fs::read_to_string(entry.path()).unwrap().replace('\n', line_end)).unwrap()
            }
        }
    }
}

#[test]
fn show_gives_what_helm_received() {
    for case in cases().iter().filter(|case| !case.answer["values"].is_null()) {
        assert_eq!(values(&case.folder), case.answer["values"], "{}", case.name);
    }
}

#[test]
fn each_fault_is_one_finding_at_its_line_and_an_error_only_if_it_is_refused() {
    for case in cases().iter().filter(|case| case.is_faulty()) {
        let findings = findings(&case.folder);
        let severity = match case.answer["stage"].as_str() {
            _ if case.answer["note_is_enough"] == true => "note",
            Some("silent") => "warning",
            _ => "error",
        };
        let is_it =
            |finding: &Value| finding["severity"] == severity && points_at(finding, &case.answer["blame"]);
        assert!(findings.iter().any(is_it), "{}: {findings:#?}", case.name);
        assert_eq!(loud(&findings).len(), usize::from(severity != "note"), "{}: {findings:#?}", case.name);
    }
}

#[test]
fn what_applies_as_meant_is_clean_and_fully_checked() {
    for case in cases().iter().filter(|case| !case.is_faulty()) {
        let run = run(&case.folder, &["check", "--format", "json"]);
        assert_eq!(
            (run.status, &run.json()["releases"][0]["status"]),
            (Some(0), &"checked".into()),
            "{}: {run}",
            case.name
        );
    }
}

#[test]
fn findings_and_fixes_read_well() {
    let mut shown = String::new();
    for case in cases().iter().filter(|case| case.is_faulty()) {
        let (check, preview) =
            (run(&case.folder, &["check"]), run(&case.folder, &["check", "--diff", "--unsafe-fixes"]));
        for secret in case.answer["secrets"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            assert!(!format!("{check}{preview}").contains(secret), "{} shows a secret", case.name);
        }
        let finding = check.stdout.split("\nFound ").next().unwrap_or_default();
        shown += &format!("## {}\n{finding}\n{}\n", case.name, preview.stdout);
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn fixes_settle_keep_line_ends_and_leave_nothing_to_report() {
    let mut unmended = Vec::new();
    for case in cases().iter().filter(|case| case.is_faulty()) {
        let (_project, folder) = case.copy("\r\n");
        if run(&folder, &["check", "--fix", "--unsafe-fixes"]).status != Some(0) {
            unmended.push(case.name.clone());
        }
        let source = fs::read_to_string(folder.join("main.tf")).unwrap();
        assert_eq!(source.matches('\n').count(), source.matches("\r\n").count(), "{}", case.name);
    }
    // Only their authors can say what these should be.
    insta::assert_snapshot!(unmended.join("\n"));
}

#[test]
#[ignore = "needs the real tools"]
fn fixed_files_are_still_formatted() {
    for case in cases().iter().filter(|case| case.is_faulty()) {
        let (project, folder) = case.copy("\n");
        run(&folder, &["check", "--fix", "--unsafe-fixes"]);
        let formatted =
            Run::of(project.command("terraform").current_dir(&folder).args(["fmt", "-check", "-diff"]));
        assert_eq!(formatted.status, Some(0), "{}: {formatted}", case.name);
    }
}

#[test]
#[ignore = "needs the real tools"]
fn fixed_releases_apply_with_the_values_that_we_show() {
    for name in [
        "affinity-json-in-set",
        "dynamic-set-provider-3",
        "json-annotation-in-set",
        "set-index-drops-defaults",
    ] {
        let (_project, folder) = case(name.to_owned()).unwrap().copy("\n");
        assert_eq!(run(&folder, &["check", "--fix", "--unsafe-fixes"]).status, Some(0), "{name}");
        let real = |program: &str, arguments: &[&str]| {
            let run = Run::of(std::process::Command::new(program).current_dir(&folder).args(arguments));
            assert_eq!(run.status, Some(0), "{name}: {run}");
            run
        };
        real("terraform", &["init"]);
        real("terraform", &["apply", "-auto-approve"]);
        let release = real("helm", &["list", "--short", "--namespace", name]).stdout;
        let held =
            real("helm", &["get", "values", release.trim(), "--namespace", name, "--output", "json"]).json();
        real("helm", &["uninstall", release.trim(), "--namespace", name]);
        assert_eq!(values(&folder), held, "{name}");
    }
}
