//! The limits of parsing, and of reading and repairing inputs.

use crate::project::Project;
use crate::{assert_refused, capped};

type OfSize = fn(usize) -> String;

fn with_inputs(text: impl AsRef<[u8]>) -> Project {
    Project::new().file("main.tf", "variable \"x\" {\n  type = any\n}\n").file("terraform.tfvars", text)
}

#[test]
fn a_file_past_the_size_limit() {
    let project = with_inputs("#".repeat(17 << 20));
    assert_refused(&project, &["vars"], "limit of 16 MiB");
    assert_refused(&project, &["vars", "encode", "x", "--from", "terraform.tfvars"], "larger than the limit");
}

#[test]
fn nesting_past_the_limit() {
    assert_refused(&with_inputs(format!("x = {}", "[".repeat(100_000))), &["vars"], "more than 1000 levels");
}

#[test]
fn a_fault_on_every_line() {
    let run = capped(&with_inputs("x = [1 2]\n".repeat(20_000)), &["vars", "--format", "json"]);
    assert!(run.json()["findings"].as_array().unwrap().len() <= 40);
}

#[test]
fn a_value_that_is_too_much_to_repair() {
    let long = |piece: &str| format!("x = [{}", piece.repeat(60_000 / piece.len()));
    let too_long = format!("x = [{}]", "'a',".repeat(300_000));
    let layered = format!("x = {}{{}}{}", "'".repeat(5000), "'".repeat(5000));
    for text in [
        too_long,
        layered,
        long("'\"a"),
        long("1 "),
        long("a(1) "),
        format!("x = {}'a'", "{a:".repeat(500)),
        long("<<E\n"),
        long("\"” "),
    ] {
        assert_refused(&with_inputs(text), &["vars"], "invalid-var-file");
    }
}

#[test]
fn each_limit_of_a_repair_is_where_it_is_said_to_be() {
    let is_repaired = |value: String| {
        let module = "variable \"x\" {\n  type = list(any)\n}\n";
        let project = with_inputs(format!("x = {value}")).file("main.tf", module);
        let run = capped(&project, &["vars", "--format", "json"]);
        assert_eq!(run.status, Some(1), "{run}");
        !run.json()["findings"][0]["suggested_value"].is_null()
    };
    let texts: [(OfSize, usize, usize); 5] = [
        (|calls| format!("[{}]", "abs(1),".repeat(calls)), 1_900, 2_048),
        (|bytes| format!("['{}']", "a".repeat(bytes)), 1_000_000, 1 << 20),
        (|layers| format!("{}[1]", "x = ".repeat(layers)), 9, 10),
        (|levels| format!("{}'a'{}", "[".repeat(levels), "]".repeat(levels)), 100, 101),
        (|bytes| format!("[1{}]", "a".repeat(bytes)), 1_000, 1_030),
    ];
    for (text, within, past) in texts {
        assert!(is_repaired(text(within)) && !is_repaired(text(past)), "{}", text(3));
    }
}

#[test]
fn many_faults_in_one_value() {
    let project = with_inputs(format!("x = [{}]", "2025-01-15, ".repeat(5_000)));
    let report = capped(&project, &["vars", "--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap();
    let suggesting = findings.iter().filter(|finding| !finding["suggested_value"].is_null());
    assert_eq!((findings.len(), suggesting.count()), (5_000, 100));
}

#[test]
fn many_names_that_match_nothing() {
    let text: String = (0..20_000).map(|number| format!("v{number} = 1\n")).collect();
    assert_refused(&with_inputs(text), &["vars", "--format", "json"], "no variable is named");
}
