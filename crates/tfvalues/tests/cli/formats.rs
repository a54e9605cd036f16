//! The formats of `check`, and what none of them may let through.

use serde_json::{Value, json};

use crate::fixtures::{MISSPELT, check, release_with, root, with_chart};
use crate::project::{BINARY, Project, Run};

const FORMATS: [&str; 7] = ["text", "concise", "json", "sarif", "github", "gitlab", "junit"];

fn in_format(project: &Project, format: &str) -> Run {
    project.run(&["check", "--offline", "--format", format])
}

#[test]
fn no_format_prints_a_secret_unless_asked() {
    let secret = "set_sensitive = [{ name = \"security.runAsUser\", value = \"hunter2\" }]";
    let project = with_chart().file("main.tf", release_with(0, secret));
    for format in FORMATS {
        let run = in_format(&project, format);
        assert!(run.status == Some(1) && !run.to_string().contains("hunter2"), "{run}");
    }
    assert!(project.run(&["check", "--show-sensitive"]).stdout.contains("hunter2"));
}

#[test]
fn users_text_stays_text_in_every_format() {
    let key = "a\u{1b}[2J\\n::error::b%0A</failure>&";
    let project = with_chart().file("x,y/main.tf", root(1, &format!("{{ security = {{ \"{key}\" = 1 }} }}")));
    // `toYaml` gives nothing for a map with U+009B in it, so this key is one that the chart never reads.
    let unread = with_chart().file("x/main.tf", root(1, "{ \"a\u{9b}b\" = 1 }"));
    for format in ["text", "concise", "github", "junit"] {
        let arguments = ["check", "--color=always", "--format", format];
        let run = project.run(&arguments);
        assert!(run.stdout.contains("␛[2J") && !run.stdout.contains("\u{1b}[2J"), "{run}");
        let run = unread.run(&arguments);
        assert!(run.stdout.contains("a\u{fffd}b") && !run.stdout.contains('\u{9b}'), "{run}");
    }
    assert_eq!(in_format(&project, "concise").stdout.lines().count(), 1);
    assert_eq!(in_format(&project, "junit").stdout.matches("</failure>").count(), 1);
    let github = in_format(&project, "github").stdout;
    assert!(github.starts_with("::warning title=unknown-field,file=x%2Cy/main.tf,line=4,"), "{github}");
    assert!(github.lines().count() == 2 && github.contains("b%250A"), "{github}");
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let project = with_chart().file("main.tf", root(0, MISSPELT));
    let is_coloured = |environment: &[(&str, &str)], flags: &[&str]| {
        let mut command = project.command(BINARY);
        Run::of(command.envs(environment.iter().copied()).arg("check").args(flags)).stdout.contains('\u{1b}')
    };
    assert!(!is_coloured(&[], &[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")], &[]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")], &[]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1")], &["-no-color"]));
}

#[test]
fn ci_formats_give_paths_from_the_top_of_the_repository() {
    let project = with_chart().file(".git/HEAD", "").file("a b/main.tf", root(1, MISSPELT));
    let report = |format| project.run(&["-chdir=a b", "check", "--format", format]).json();
    assert_eq!(
        report("gitlab")[0]["location"],
        json!({"path": "a b/main.tf", "lines": {"begin": 4, "end": 4}})
    );
    let region = json!({"startLine": 4, "startColumn": 39, "endLine": 4, "endColumn": 48});
    let location = json!({"artifactLocation": {"uri": "a%20b/main.tf"}, "region": region});
    assert_eq!(report("sarif")["runs"][0]["results"][0]["locations"][0]["physicalLocation"], location);
}

/// The published schema allows new fields. Here it may not, so that none goes undocumented.
fn close(schema: &mut Value) {
    let Some(members) = schema.as_object_mut() else { return };
    members.values_mut().for_each(close);
    if members.contains_key("properties") {
        members.insert("additionalProperties".into(), false.into());
    }
}

#[test]
fn json_is_as_its_schema_says() {
    let mut schema = serde_json::from_str(include_str!("../../../../docs/check.schema.json")).unwrap();
    close(&mut schema);
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:check", schema).unwrap();
    let index = compiler.compile("urn:check", &mut schemas).unwrap();

    let project = with_chart()
        .file("a/main.tf", root(1, MISSPELT))
        .file(
            "b/main.tf",
            root(1, "var.a") + "variable \"a\" {}\nvariable \"b\" {\n  type = map(number)\n}\n",
        )
        .file("b/terraform.tfvars", "b = \"{\"c\": 1}\"\n");
    let report = check(&project, &[]).json();
    assert!(
        report["findings"][1]["suggested_value"].is_object() && report["releases"][1]["gaps"][0].is_object(),
        "{report:#}"
    );
    schemas.validate(&report, index).unwrap_or_else(|error| panic!("{error:#}"));
}
