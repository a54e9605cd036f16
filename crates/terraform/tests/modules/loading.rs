use std::path::Path;

use tfvalues_source::{FileKind, MemoryWorld};
use tfvalues_terraform::{Absence, Options};

use crate::{Project, causes, world};

fn at(world: MemoryWorld, directory: &str) -> Project {
    Project::at(world, Path::new(directory), Options::default())
}

fn absences(project: &Project) -> Vec<(String, Absence)> {
    project.evaluator.missing_modules().into_iter().map(|it| (it.address, it.absence)).collect()
}

#[test]
fn installed_modules_are_found_from_the_root_and_the_data_directory() {
    let files = r#"
        --- live/main.tf
        module "app" { source = "acme/app/helm" }
        --- live/cache/modules/modules.json
        {"Modules": [{"Key": "", "Source": "", "Dir": "."},
          {"Key": "app", "Source": "registry.terraform.io/acme/app/helm", "Version": "1.0.0", "Dir": "cache/modules/app"},
          {"Key": "app.chart.deep", "Source": "registry.terraform.io/acme/deep/helm", "Dir": "cache/modules/deep"}]}
        --- live/cache/modules/app/main.tf
        module "chart" { source = "./chart" }
        --- live/cache/modules/app/chart/main.tf
        module "deep" { source = "acme/deep/helm" }
        --- live/cache/modules/deep/main.tf
        resource "t" "this" { path = [path.module, path.cwd] }
    "#;
    let project = at(world(files).with_variable("TF_DATA_DIR", "cache"), "./live/");
    let instance = &project.instances("t")[0];
    let path = instance.argument("path").unwrap();
    assert_eq!(instance.address(), "module.app.module.chart.module.deep.t.this");
    assert_eq!(path.value.to_hcl_line().as_str(), r#"["cache/modules/deep", "/project/live"]"#);
    assert_eq!(project.place(path.span), "live/cache/modules/deep/main.tf:1");
    assert_eq!(path.span.file.kind(), Some(FileKind::Installed));
}

#[test]
fn a_module_that_cannot_be_read_is_listed_unless_it_is_off() {
    let project = Project::new(
        r#"
        module "remote" { source = "git::https://me:hunter2@example.com/a.git?ref=v1" }
        module "moved" { source = "github.com/acme/moved?ref=v2" }
        module "raised" {
          source  = "acme/raised/helm"
          version = "~> 2.0"
        }
        module "submodule" { source = "./absent" }
        module "off" {
          source = "acme/off/helm"
          count  = 0
        }
        --- .terraform/modules/modules.json
        {"Modules": [{"Key": "moved", "Source": "git::https://github.com/acme/moved.git?ref=v1", "Dir": "m"},
          {"Key": "raised", "Source": "registry.terraform.io/acme/raised/helm", "Version": "1.9.0", "Dir": "m"}]}
        --- m/main.tf
        "#,
    );
    let expected = [
        ("module.remote", Absence::NotInstalled),
        ("module.moved", Absence::Outdated),
        ("module.raised", Absence::Outdated),
        ("module.submodule", Absence::NoFolder),
    ];
    assert_eq!(absences(&project), expected.map(|(address, absence)| (address.to_owned(), absence)));
    assert!(!format!("{:?}", project.evaluator.missing_modules()).contains("hunter2"));
    assert_eq!(causes(&project.value("try(module.remote.url.host, 1)")), ["Module module.remote url"]);
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn a_computed_source_is_where_it_was_installed() {
    let project = Project::new(
        r#"
        module "m" { source = local.folder }
        --- .terraform/modules/modules.json
        {"Modules": [{"Key": "m", "Source": "./m", "Dir": "m"}]}
        --- m/main.tf
        resource "t" "this" {}
        "#,
    );
    assert_eq!(project.instances("t")[0].block().header().file.kind(), Some(FileKind::Config));
}

#[test]
fn a_module_that_calls_itself_is_refused() {
    let files = "module \"a\" { source = \"./a\" }\n--- a/main.tf\nmodule \"back\" { source = \"../\" }";
    assert_eq!(Project::new(files).findings(), ["error reference-cycle a/main.tf:1"]);
}

#[test]
fn only_a_comment_may_hold_bytes_that_are_not_utf8() {
    let findings = |bytes: &[u8]| at(MemoryWorld::new().with_file("main.tf", bytes), ".").findings();
    assert_eq!(findings(b"# caf\xe9\nlocals { a = 1 }\n"), [""; 0]);
    assert_eq!(findings(b"\nlocals { a = \"caf\xe9\" }\n"), ["error unreadable-configuration main.tf:2"]);
    assert_eq!(findings(b"\xff\xfel\0o\0c\0"), ["error unreadable-configuration main.tf:1"]);
}

#[test]
fn a_broken_file_costs_one_finding_and_the_rest_goes_on() {
    let project = Project::new(
        r#"
        resource "t" "this" {
          lost = var.lost
          kept = 1
        }
        --- variables.tf
        variable lost = {
        "#,
    );
    let findings = project.findings();
    assert!(!findings.is_empty() && findings.iter().all(|it| it.contains("variables.tf")), "{findings:?}");
    assert_eq!(project.shown("t.this.kept"), "1");
}

#[test]
fn a_root_has_a_provider_a_backend_a_lock_or_values() {
    let is_root = |files| Project::new(files).configuration().is_root();
    assert!(is_root("provider \"helm\" {}") && is_root("terraform {\n  backend \"s3\" {}\n}"));
    assert!(is_root("--- prod.tfvars") && is_root("--- .terraform.lock.hcl"));
    assert!(!is_root("terraform {\n  required_providers { helm = {} }\n}"));
}

#[test]
fn the_lock_and_every_modules_constraints_decide_a_providers_major() {
    let majors = |root: &str, inner: &str, lock: &str| {
        let required = |version| {
            format!(
                "terraform {{\n required_providers {{\n h = {{ source = \"hashicorp/helm\", version = \"{version}\" }}\n}}\n}}"
            )
        };
        let files = format!(
            "{}\nmodule \"m\" {{ source = \"./m\" }}\n--- m/main.tf\n{}\n--- .terraform.lock.hcl\n\
             provider \"registry.terraform.io/hashicorp/helm\" {{ version = \"{lock}\" }}",
            required(root),
            required(inner)
        );
        Project::new(&files).configuration().provider_majors("helm", &[2, 3]).possible
    };
    assert_eq!(majors(">= 2.9", ">= 2", ""), [2, 3]);
    assert_eq!(majors(">= 2.9", "< 3", ""), [2]);
    assert_eq!(majors(">= 2.9", ">= 2", "3.1.2"), [3]);
    assert_eq!(majors("~> 3.0", ">= 2", "2.17.0"), [3]);
}

#[test]
fn the_workspace_is_a_guess_unless_one_is_selected() {
    let workspace = |world| {
        let value = at(world, ".").value("terraform.workspace");
        (value.as_str().unwrap().to_owned(), value.mark.guess)
    };
    let selected = || world("--- .terraform/environment\nstaging");
    assert_eq!(workspace(world("")), ("default".to_owned(), true));
    assert_eq!(workspace(selected()), ("staging".to_owned(), false));
    assert_eq!(workspace(selected().with_variable("TF_WORKSPACE", "prod")), ("prod".to_owned(), false));
    let given = Project::with("", Options { workspace: Some("given".into()), ..Options::default() });
    assert_eq!(given.value("terraform.workspace").as_str(), Some("given"));
}

#[test]
fn the_files_read_include_those_of_functions() {
    let project = Project::new("locals { a = file(\"a.yaml\") }\n--- a.yaml\n--- unread.yaml");
    project.value("local.a");
    assert_eq!(Vec::from_iter(project.evaluator.files_read()), ["a.yaml", "main.tf"].map(Path::new));
}

#[test]
fn credentials_in_a_source_are_hidden_from_quoted_lines() {
    let files = r#"module "a" { source = "git::https://me:hunter2@example.com/a.git?ref=v1&sshkey=c2VjcmV0" }
        module "b" { source = "git::ssh://git@example.com/b.git?depth=1" }"#;
    let project = Project::new(files);
    let hidden = project.sources.hidden(project.evaluator.missing_modules()[0].span.file);
    assert_eq!(Vec::from_iter(hidden.into_iter().map(|range| &files[range])), ["me:hunter2", "c2VjcmV0"]);
}
