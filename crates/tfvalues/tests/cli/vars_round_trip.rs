//! Random typed values go through `vars encode`, a real shell and the real Terraform, and arrive equal.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Map, Value, json};

use crate::project::{Project, Run};

const VARIABLES: usize = 48;
const PIECES: &[&str] = &[
    "a", " ", "\"", "'", "''", "\\", "\\\\", "\\n", "$", "$HOME", "${", "$${", "%{", "%%{", "}", "$(a)", "`",
    "!", "\n", "\r\n", "\t", "é", "日本", "😀", "’", "“", "#", "*", ";", "&", ",", "=", "~", "\u{1b}",
    "\u{2028}", "null", "1.10",
];

fn string(random: &mut StdRng) -> String {
    (0..random.random_range(0..7)).map(|_| *PIECES.choose(random).unwrap()).collect()
}

/// A type, and this many values of it.
fn typed(random: &mut StdRng, depth: usize, count: usize) -> (String, Vec<Value>) {
    let scalars = |ty: &str, make: fn(&mut StdRng) -> Value, random: &mut StdRng| {
        (ty.to_owned(), (0..count).map(|_| make(random)).collect())
    };
    match random.random_range(0..if depth == 0 { 6 } else { 10 }) {
        0 => scalars("bool", |random| json!(random.random::<bool>()), random),
        1 => scalars("number", |random| json!(f64::from(random.random_range(-999..999)) + 0.25), random),
        2..6 => scalars("string", |random| json!(string(random)), random),
        kind => {
            let (ty, members) = typed(random, depth - 1, count * 2);
            let mut each = |make: fn(&[Value], String) -> Value| {
                members.chunks(2).map(|two| make(two, string(random))).collect()
            };
            match kind {
                6 => (format!("list({ty})"), each(|two, _| json!(two))),
                7 => (
                    format!("object({{ a = {ty}, b = {ty}, c = {ty} }})"),
                    each(|two, _| json!({"a": two[0], "b": two[1], "c": null})),
                ),
                _ => (format!("map({ty})"), each(|two, key| json!({ key: two[0], "for": two[1] }))),
            }
        }
    }
}

/// A module in `.`, its twin in `source` with the values in a file, and those values.
fn project() -> (Project, Value) {
    let mut random = StdRng::seed_from_u64(4);
    let (mut module, mut values) = (String::new(), Map::new());
    for number in 0..VARIABLES {
        let (ty, mut value) = typed(&mut random, 3, 1);
        module += &format!("variable \"v{number}\" {{\n  type = {ty}\n}}\n");
        values.insert(format!("v{number}"), value.remove(0));
    }
    let all: Vec<_> = values.keys().map(|name| format!("{name} = var.{name}")).collect();
    module += &format!("output \"all\" {{\n  value = {{ {} }}\n}}\n", all.join(", "));
    let values = Value::Object(values);
    let project = Project::new().file("main.tf", &module).file("source/main.tf", &module);
    (project.file("source/terraform.tfvars.json", values.to_string()), values)
}

fn encoded(project: &Project, flags: &[&str]) -> Vec<String> {
    let line = |number| {
        let run = project.run(&[&["vars", "encode", &format!("v{number}"), "source"], flags].concat());
        assert_eq!(run.stdout.lines().count(), 1, "{run}");
        run.stdout.trim_end_matches('\n').to_owned()
    };
    (0..VARIABLES).map(line).collect()
}

#[track_caller]
fn assert_arrives(project: &Project, program: &[&str], script: &str, expected: &Value) {
    std::fs::write(project.path("script.ps1"), script).unwrap();
    _ = std::fs::remove_file(project.path("terraform.tfstate"));
    let mut command = project.command(program[0]);
    let settings = [("LANG", "C.UTF-8"), ("CHECKPOINT_DISABLE", "1"), ("POWERSHELL_TELEMETRY_OPTOUT", "1")];
    let run = Run::of(command.envs(settings).args(&program[1..]).arg("script.ps1"));
    let state =
        std::fs::read(project.path("terraform.tfstate")).unwrap_or_else(|_| panic!("{program:?}: {run}"));
    let state: Value = serde_json::from_slice(&state).unwrap();
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&state["outputs"]["all"]["value"][name], value, "{name} through {program:?}");
    }
}

const APPLY: &str = "terraform apply -auto-approve -input=false";

#[test]
#[ignore = "needs the real tools"]
fn values_arrive_through_every_shell() {
    let (project, values) = project();
    let shells: [(&str, &[&str]); 5] = [
        ("sh", &["dash"]),
        ("bash", &["bash"]),
        ("zsh", &["zsh", "-f"]),
        ("fish", &["fish", "--no-config"]),
        ("powershell", &["pwsh", "-NoProfile", "-File"]),
    ];
    for (shell, program) in shells {
        let arguments = encoded(&project, &["--as", "var", "--shell", shell]).join(" ");
        assert_arrives(&project, program, &format!("{APPLY} {arguments}\n"), &values);
        let exports = encoded(&project, &["--as", "env", "--shell", shell]).join("\n");
        assert_arrives(&project, program, &format!("{exports}\n{APPLY}\n"), &values);
    }
}

#[test]
#[ignore = "needs the real tools"]
fn values_arrive_through_files() {
    for channel in ["tfvars", "json"] {
        let (project, values) = project();
        let ending = if channel == "json" { "auto.tfvars.json" } else { "auto.tfvars" };
        let lines = encoded(&project, &["--as", channel]).into_iter().enumerate();
        let project =
            lines.fold(project, |project, (number, line)| project.file(&format!("{number}.{ending}"), line));
        assert_arrives(&project, &["dash"], APPLY, &values);
    }
}
