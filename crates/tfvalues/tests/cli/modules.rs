//! Modules as they lie on a real disk.

use serde_json::{Value, json};

use crate::project::Project;

fn release(values: &str) -> String {
    format!(
        "resource \"helm_release\" \"app\" {{\n  name = \"app\"\n  chart = \"acme/app\"\n  values = [{values}]\n}}\n"
    )
}

fn values(project: &Project, arguments: &[&str]) -> Value {
    let shown = project.run(&[&["show", "--offline", "--format", "json"], arguments].concat()).json();
    shown["releases"][0]["values"].clone()
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_read_in_the_folder_of_the_link() {
    let project = Project::new()
        .file("common/release.tf", release("file(\"${path.module}/values.yaml\")"))
        .file("common/values.yaml", "from: shared")
        .file("prod/values.yaml", "from: prod");
    std::os::unix::fs::symlink("../common/release.tf", project.path("prod/release.tf")).unwrap();
    assert_eq!(values(&project, &["prod"]), json!({"from": "prod"}));
}

#[cfg(unix)]
#[test]
fn a_source_leaves_a_linked_folder_by_its_real_parent() {
    let project = Project::new()
        .file("main.tf", "module \"outer\" { source = \"./link\" }")
        .file("real/outer/main.tf", "module \"inner\" { source = \"../inner\" }")
        .file("real/inner/main.tf", release("yamlencode({ path = path.module })"));
    std::os::unix::fs::symlink("real/outer", project.path("link")).unwrap();
    assert_eq!(values(&project, &[]), json!({"path": "real/inner"}));
}

#[test]
fn a_state_fills_in_values() {
    let source = release("yamlencode({ echo = module.m[\"a\"].echo })");
    let project = Project::new()
        .file("release.tf", source)
        .file("main.tf", include_str!("../../../terraform/tests/data/state/main.tf"))
        .file("m/main.tf", include_str!("../../../terraform/tests/data/state/m/main.tf"))
        .file("state.json", include_str!("../../../terraform/tests/data/state/shown.json"));
    assert_eq!(values(&project, &["--state", "state.json"]), json!({"echo": "inner"}));
}
