//! The answers in `tests/data/*.cases`, which `scripts/record/templates.py` records from Helm.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfvalues_gotemplate::{ErrorKind, Mode, Value, function_names};
use tfvalues_source::Text;

use crate::support::{decode, render_files};

const SYNTAX: &str = include_str!("../data/syntax.cases");
const BUILTINS: &str = include_str!("../data/builtins.cases");
const STRINGS: &str = include_str!("../data/strings.cases");
const NUMBERS: &str = include_str!("../data/numbers.cases");
const COLLECTIONS: &str = include_str!("../data/collections.cases");
pub const VALUES: &str = include_str!("../data/values.yaml");

/// The output, or the cause of the error.
pub type Answer = Result<String, String>;

fn cases(file: &str) -> Vec<(String, Answer)> {
    let lines: Vec<_> = file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let case = |pair: &[&str]| {
        let text = serde_json::from_str(&pair[1][4..]).unwrap_or_else(|_| panic!("no answer to {}", pair[0]));
        (
            pair[0].replace('␊', "\n").replace('␍', "\r"),
            if pair[1].starts_with("  =") { Ok(text) } else { Err(text) },
        )
    };
    lines.chunks(2).map(case).collect()
}

pub fn all_templates() -> Vec<String> {
    [SYNTAX, BUILTINS, STRINGS, NUMBERS, COLLECTIONS]
        .into_iter()
        .flat_map(cases)
        .map(|(template, _)| template)
        .collect()
}

/// Renders a case as the recorder does, through `include` and `b64enc`, which show its exact bytes.
pub fn answer(case: Text, values: &Value, mode: Mode) -> Answer {
    values.as_map().unwrap().insert("int64", Value::int64(7));
    let files = [("main", r#"{{ include "case" . | b64enc }}"#.into()), ("case", case)];
    let rendered = render_files(&files, values, mode).map_err(|error| {
        let message = error.message.as_str();
        // Helm shows only what follows the last colon of a parse error.
        message
            .rsplit_once(": ")
            .filter(|_| error.kind == ErrorKind::Parse)
            .map_or(message, |(_, last)| last)
            .to_owned()
    })?;
    let encoded = rendered.text.known().ok_or("the output is unknown")?;
    Ok(String::from_utf8_lossy(&BASE64_STANDARD.decode(encoded).unwrap()).into_owned())
}

fn check(file: &str) {
    let values = decode(&VALUES.into());
    let difference = |(template, helms): (String, Answer)| {
        let ours = answer(template.as_str().into(), &Value::from_node(&values), Mode::Real);
        (ours != helms).then(|| format!("{template}\n  Helm: {helms:?}\n  ours: {ours:?}\n"))
    };
    let differences: String = cases(file).into_iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "\n{differences}");
}

#[test]
fn syntax() {
    check(SYNTAX);
}

#[test]
fn builtins() {
    check(BUILTINS);
}

#[test]
fn strings() {
    check(STRINGS);
}

#[test]
fn numbers() {
    check(NUMBERS);
}

#[test]
fn collections() {
    check(COLLECTIONS);
}

#[test]
fn every_function_has_a_recorded_case() {
    let templates = all_templates();
    let words = templates
        .iter()
        .flat_map(|template| template.split(|c: char| c.is_whitespace() || "(){}|".contains(c)));
    let used: BTreeSet<_> = words.collect();
    assert_eq!(function_names().filter(|name| !used.contains(name)).collect::<Vec<_>>(), [""; 0]);
}
