//! YAML around a `%{ if }` or `%{ for }` whose lines are not known.

use serde_json::{Value, json};

use crate::fixtures::{PROVIDER, findings, release_with, with_chart};
use crate::project::Project;

fn project(values: &str, template: &str) -> Project {
    let arguments =
        format!("values = [{values}]").replace("TEXT", "templatefile(\"text.tftpl\", { u = var.u })");
    let source = release_with(0, &arguments) + PROVIDER + "variable \"u\" {}\n";
    with_chart().file("main.tf", source).file("text.tftpl", template)
}

fn release(project: &Project) -> Value {
    project.run(&["show", "--offline", "--format", "json"]).json()["releases"][0].clone()
}

/// The ways in which people write the marks of a directive that takes whole lines.
const SPELLINGS: [(&str, &str); 5] = [
    ("%{ if u }", "%{ endif }"),
    ("%{ if u ~}", "%{ endif ~}"),
    ("  %{~ if u ~}", "  %{~ endif ~}"),
    ("  %{ if u }", "  %{ endif }"),
    ("%{ for x in u ~}", "%{ endfor ~}"),
];

#[test]
fn the_lines_after_it_are_still_checked() {
    for (start, end) in SPELLINGS {
        let template = format!("security:\n  fsGroup: 1\n{start}\n  runAsGroup: 1\n{end}\n  runasuser: 1\n");
        assert_eq!(
            findings(&project("TEXT", &template), &[]),
            ["text.tftpl:6 warning unknown-field"],
            "{start}"
        );
    }
}

#[test]
fn the_map_that_it_may_add_to_lacks_nothing() {
    for (start, end) in SPELLINGS {
        let template = format!(
            "  security:\n    seccompProfile:\n      localhostProfile: a\n{start}\n      type: Localhost\n{end}\n  replicas: 2\n"
        );
        let project = project("TEXT", &template);
        assert_eq!(findings(&project, &[]), [""; 0], "{start}");
        assert_eq!(release(&project)["values"]["replicas"], 2, "{start}");
    }
}

#[test]
fn it_does_not_end_the_string_or_list_that_it_stands_in() {
    for (start, end) in SPELLINGS {
        let template = format!(
            "annotations:\n  script: |\n    a\n{start}\n    b\n{end}\n    c\nlist:\n- a\n{start}\n- b\n{end}\nreplicas: 2\n"
        );
        let release = release(&project("TEXT", &template));
        assert_eq!(release["values"]["replicas"], 2, "{start}");
        let unknown = release["unknown"].as_array().unwrap();
        assert!(
            unknown.contains(&json!("annotations.script")) && unknown.contains(&json!("list")),
            "{release}"
        );
    }
}

#[test]
fn json_is_read_past_it() {
    let template = "{\"list\": [\n%{ for x in u ~}\n    {\n  \"a\": 1},\n%{ endfor ~}\n], \"replicas\": 2}";
    let release = release(&project("yamlencode(jsondecode(TEXT))", template));
    assert_eq!(release["values"]["replicas"], 2);
}
