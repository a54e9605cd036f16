//! `tfvalues template`. The answers, and their format, come from scripts/record/template.py.

use crate::project::{Project, Run};

#[test]
fn agrees_with_helm() {
    for case in include_str!("../data/template.txt").split("=== ").skip(1) {
        let mut sections = case.split(">>> ");
        let title = sections.next().unwrap();
        let (mut project, mut command, mut cause) = (Project::new(), "", None);
        for section in sections {
            let (heading, body) = section.split_once('\n').unwrap();
            match heading.split_once(' ').unwrap_or((heading, "")) {
                ("file", path) => project = project.file(path, body),
                ("run", arguments) => command = arguments,
                ("cause", words) => cause = Some(words),
                ("output", _) => {
                    let run = template(&project, command);
                    assert_eq!((&*run.stderr, &*run.stdout), ("", body), "{title}{command}");
                }
                _ => {
                    let (run, cause) = (template(&project, command), cause.take().unwrap());
                    assert!(body.contains(cause), "Helm gives another cause: {body}");
                    assert!(run.status != Some(0) && run.stderr.contains(cause), "{title}{command}\n{run}");
                }
            }
        }
    }
}

fn template(project: &Project, arguments: &str) -> Run {
    project.run(&Vec::from_iter(["template"].into_iter().chain(arguments.split(' '))))
}

#[test]
fn a_failure_names_the_template_and_the_value() {
    let project = Project::new()
        .file("app/Chart.yaml", "name: app\nversion: 1.0.0\n")
        .file("app/templates/_helpers.tpl", "{{ define \"name\" }}\n{{ trunc 5 .Values.name }}{{ end }}")
        .file("app/templates/a.yaml", "name: {{ include \"name\" . }}")
        .file("values.yaml", "\u{feff}other: x\r\nname: 1\r\n");
    insta::assert_snapshot!(template(&project, "web app -f values.yaml"), @r"
    --- stderr
    error: wrong type for value; expected string; got float64
      at app/templates/_helpers.tpl:2
      called from app/templates/a.yaml:1
      on the value from values.yaml:2
    --- status 1
    ");
}

#[test]
fn a_long_file_prints_as_its_bytes() {
    let bytes = Vec::from_iter((0..=255).cycle().take(5_000));
    let project = Project::new()
        .file("app/Chart.yaml", "name: app\nversion: 1.0.0\n")
        .file("app/data", &bytes)
        .file("app/templates/a.yaml", "a: '{{ .Files.GetBytes \"data\" }}'");
    let spaced = format!("{bytes:?}").replace(',', "");
    assert!(template(&project, "web app").stdout.ends_with(&format!("a: '{spaced}'\n")));
}
