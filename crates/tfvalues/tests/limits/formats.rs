//! The limits on YAML, JSON and the problems of one object.

use crate::project::Project;
use crate::{assert_refused, capped};

fn chart(values: &str) -> Project {
    Project::new().file("app/Chart.yaml", "name: app\nversion: 1.0.0\n").file("app/values.yaml", values)
}

#[test]
fn deep_yaml() {
    for values in [format!("a: {}", "[".repeat(1_000_000)), format!("a:\n{}x", "- ".repeat(1_000_000))] {
        assert_refused(&chart(&values), &["template", "app"], "deeper than 1000 levels");
    }
}

#[test]
fn deep_json() {
    let project = chart("").file("app/templates/deep.yaml", r#"{{ repeat 1000000 "[" | mustFromJson }}"#);
    assert_refused(&project, &["template", "app"], "deeper than 1000 levels");
}

#[test]
fn aliases_that_multiply() {
    let doubling: String = (1..60).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert_refused(&chart(&format!("k: &a0 x\n{doubling}")), &["template", "app"], "excessive aliasing");
}

#[test]
fn long_strings_that_aliases_copy() {
    let values = format!("a: &a {}\nb: [{}]", "x".repeat(1_000_000), "*a, ".repeat(10_000));
    assert_refused(&chart(&values), &["template", "app"], "excessive aliasing");
}

#[test]
fn endless_escapes_that_libyaml_lacks() {
    let values = format!("a: \"{}\"", r"\'".repeat(100_000));
    assert_refused(&chart(&values), &["template", "app"], "more than 100 stray");
}

#[test]
fn endless_repeated_keys_deep_down() {
    let values = format!("a: {}{{{}}}{}", "[".repeat(900), "k: 1, ".repeat(100_000), "]".repeat(900));
    assert_eq!(capped(&chart(&values), &["template", "app"]).status, Some(0));
}

#[test]
fn yaml_that_the_parser_panics_on() {
    assert_refused(&chart("a: [!b, c]"), &["template", "app"], "syntax is not supported");
}

#[test]
fn an_object_with_endless_problems() {
    let fields: String = (0..20_000).map(|n| format!("stray{n}: 1\n")).collect();
    let project = chart("")
        .file(
            "app/templates/map.yaml",
            format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: map}}\n{fields}"),
        )
        .file("main.tf", "resource \"helm_release\" \"app\" {\n  name = \"app\"\n  chart = \"./app\"\n}\n");
    let report = capped(&project, &["check", "--offline", "--format=json"]).json();
    assert!((1..=1_000).contains(&report["findings"].as_array().unwrap().len()));
}
