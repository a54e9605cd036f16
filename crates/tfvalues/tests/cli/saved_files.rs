//! Files as Windows and its editors save them, in folders with spaces and accents.

use crate::project::Project;

type Encode = fn(&str) -> Vec<u8>;

const MARKED: [Encode; 2] = [utf8_with_bom, utf16];

fn utf8_with_bom(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).into()
}

/// What `>` writes in Windows PowerShell.
fn utf16(text: &str) -> Vec<u8> {
    String::from_utf8(utf8_with_bom(text)).unwrap().encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[track_caller]
fn check(project: &Project, arguments: &[&str], expected: &str) {
    let run = project.run(arguments).to_string();
    assert!(run.contains(expected), "no `{expected}` in:\n{run}");
}

#[test]
fn values_files_are_read_as_helm_reads_them() {
    let cases: [(Encode, &str); 3] =
        [(utf8_with_bom, "got: café\n"), (utf16, "got: café\n"), (latin1, "not UTF-8")];
    for (encode, expected) in cases {
        let chart = || {
            Project::new()
                .file("mon café/Chart.yaml", encode("name: app\nversion: 1.0.0\n"))
                .file("mon café/templates/a.yaml", "got: {{ .Values.name }}\n")
        };
        let values = encode("name: café\n");
        check(&chart().file("mon café/values.yaml", &values), &["template", "mon café"], expected);
        check(
            &chart().file("à part.yaml", &values),
            &["template", "mon café", "-f", "à part.yaml"],
            expected,
        );
    }
}

#[test]
fn variables_files_are_read_or_refused_as_by_terraform() {
    let (hcl, json) = ("name = \"café\"\n", "{\"name\": \"café\"}\n");
    for (name, contents, expected) in [
        ("à part.tfvars", utf8_with_bom(hcl), "name = \"café\"  #"),
        ("à part.tfvars", utf16(hcl), "is UTF-16"),
        ("à part.tfvars", latin1(hcl), "not UTF-8"),
        ("à part.tfvars.json", utf8_with_bom(json), "byte order mark"),
        ("à part.tfvars.json", utf16(json), "is UTF-16"),
    ] {
        let project = Project::new().file("main.tf", utf8_with_bom("variable \"name\" {}\n"));
        check(&project.file(name, contents), &["vars", "--var-file", name], expected);
    }
}

#[test]
fn a_redirected_plan_is_read() {
    let plan = include_str!("../../../../examples/known-after-apply/plan.json");
    for encode in MARKED {
        check(
            &Project::new().file("à part.json", encode(plan)),
            &["diff", "à part.json"],
            "1 resource: 1 unknown",
        );
    }
}

#[test]
fn redirected_state_and_terragrunt_inputs_are_read() {
    for encode in MARKED {
        let project = Project::new()
            .file("main.tf", "variable \"name\" {}\n")
            .file("state.json", encode("{\"version\": 4, \"resources\": []}\n"))
            .file("inputs.json", encode("{\"inputs\": {\"name\": \"café\"}}\n"));
        check(&project, &["check", "--state", "state.json", "--terragrunt-json", "inputs.json"], "status 0");
    }
}

#[test]
fn a_variables_file_that_is_still_encrypted_is_called_so() {
    let project = Project::new()
        .file("main.tf", "variable \"name\" {}\n")
        .file("terraform.tfvars", b"\0GITCRYPT\0\xd0\x3c");
    check(&project, &["check"], "run `git-crypt unlock`");
}
