//! The limits of parsing, and of reading and repairing inputs.

use crate::project::Project;
use crate::{assert_refused, capped};

fn with_inputs(text: impl AsRef<[u8]>) -> Project {
    Project::new().file("main.tf", "variable \"x\" {\n  type = any\n}\n").file("terraform.tfvars", text)
}

#[test]
fn a_file_past_the_size_limit() {
    assert_refused(&with_inputs("#".repeat(17 << 20)), &["vars"], "limit of 16 MiB");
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
fn many_names_that_match_nothing() {
    let text: String = (0..20_000).map(|number| format!("v{number} = 1\n")).collect();
    assert_refused(&with_inputs(text), &["vars", "--format", "json"], "no variable is named");
}
