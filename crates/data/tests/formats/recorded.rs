//! Our answers against those of Helm and Terraform, recorded by `scripts/record/formats.py`.

use serde_json::Value as Json;
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{DecodeError, Document, Number, Value, go_float, re2};
use tfvalues_source::Text;

/// Compares `ours` with the recorded `column` of every case.
fn check(cases: &str, column: &str, ours: impl Fn(&Text, &Json) -> Option<String>) {
    let mut differences = Vec::new();
    for line in cases.lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let answer = ours(&case["text"].as_str().unwrap().into(), &case);
        if answer.as_deref() != case[column].as_str() {
            differences.push(format!(
                "{} {}\n  real {}\n  ours {}",
                case["text"],
                case["pattern"],
                case[column],
                Json::from(answer)
            ));
        }
    }
    assert!(differences.is_empty(), "{column}:\n{}", differences.join("\n"));
}

fn compact(document: Document) -> String {
    json::encode(&document.root, json::Style::Compact).to_string()
}

/// Helm's `fromYaml` and `fromJson` give a map that holds the error.
fn as_helm_map(result: Result<Document, String>) -> Option<String> {
    Some(match result {
        Ok(document) if document.root.is_null() => "{}".to_owned(),
        Ok(document) => compact(document),
        Err(error) => {
            json::encode(&json::from_serde(&serde_json::json!({ "Error": error })), json::Style::Compact)
                .to_string()
        }
    })
}

#[test]
fn yaml_is_read_as_helm_reads_it() {
    check(include_str!("../data/yaml.jsonl"), "helm", |text, case| {
        let describe =
            |error: DecodeError| format!("error converting YAML to JSON: {}", error.yaml_message());
        let result = yaml::decode(text, Dialect::Helm);
        assert_eq!(result.is_ok(), yaml::decode_keys(text, Dialect::Helm, &[]).is_ok(), "{text:?}");
        // These go on to print Go's own types.
        let recorded = case["helm"].as_str().unwrap();
        let words = ["invalid map key", "unsupported map key", "json: unsupported value"];
        match (&result, words.iter().find(|words| recorded.contains(**words))) {
            (Err(error), Some(words)) if error.to_string().starts_with(words) => Some(recorded.to_owned()),
            _ => as_helm_map(result.map_err(describe)),
        }
    });
}

#[test]
fn yaml_is_read_as_terraform_reads_it() {
    check(include_str!("../data/yaml.jsonl"), "terraform", |text, _| {
        let document = yaml::decode(text, Dialect::Terraform).ok()?;
        // The recording went through `jsonencode`, which refuses infinity.
        let is_infinite =
            document.root.any(&|node| matches!(&node.value, Value::Number(n) if n.to_f64().is_infinite()));
        (!is_infinite).then(|| compact(document))
    });
}

#[test]
fn json_is_read_as_both_read_it() {
    let cases = include_str!("../data/json.jsonl");
    check(cases, "helm", |text, _| {
        // Go names only the first byte of a character.
        let describe = |error: DecodeError| error.to_string().replace('é', "Ã").replace("\\u{feff}", "ï");
        as_helm_map(json::decode(text, Numbers::Float).map_err(describe))
    });
    check(cases, "terraform", |text, _| json::decode(text, Numbers::Exact).ok().map(compact));
}

#[test]
fn every_writer_gives_the_real_bytes() {
    let cases = include_str!("../data/writers.jsonl");
    let tree = |text: &Text, numbers| json::decode(text, numbers).unwrap().root;
    for (column, style) in [("toYaml", yaml::Style::Helm), ("toYamlPretty", yaml::Style::HelmPretty)] {
        check(cases, column, |text, _| {
            yaml::encode(&tree(text, Numbers::Float), style).as_str().strip_suffix('\n').map(str::to_owned)
        });
    }
    check(cases, "yamlencode", |text, _| {
        Some(yaml::encode(&tree(text, Numbers::Exact), yaml::Style::Terraform).to_string())
    });
    for (column, numbers, style) in [
        ("toJson", Numbers::Float, json::Style::Compact),
        ("toRawJson", Numbers::Float, json::Style::Raw),
        ("toPrettyJson", Numbers::Float, json::Style::Pretty),
        ("jsonencode", Numbers::Exact, json::Style::Compact),
    ] {
        check(cases, column, |text, _| Some(json::encode(&tree(text, numbers), style).to_string()));
    }
}

#[test]
fn floats_print_as_in_go() {
    let cases = include_str!("../data/floats.jsonl");
    check(cases, "printed", |text, _| text.as_str().parse().ok().map(go_float));
    check(cases, "json", |text, _| text.as_str().parse().ok().map(|float| Number::Float(float).to_string()));
}

#[test]
fn regular_expressions_match_as_in_go() {
    check(include_str!("../data/regex.jsonl"), "replaced", |text, case| {
        let regex = re2::compile(case["pattern"].as_str().unwrap()).ok()?;
        Some(regex.replace_all(text.as_str(), "<$0>").into_owned())
    });
}
