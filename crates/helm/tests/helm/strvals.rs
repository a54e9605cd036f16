//! `--set` lines. The answers are recorded by scripts/record/strvals.py.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value as Json;
use tfvalues_data::{Map, Value};
use tfvalues_helm::strvals::{Dialect, ErrorKind, Mode, Report, parse_into};
use tfvalues_source::{Change, FileKind, Sources, Text, text};

use crate::support::{hole, json, map};

fn parse(line: impl Into<Text>) -> (Map, Report) {
    let mut values = Map::new();
    let report = parse_into(&line.into(), &mut values, Mode::Auto, Dialect::Helm3);
    (values, report)
}

fn check(case: &Json, answer: &Json, dialect: Dialect) {
    let mode = match case["mode"].as_str().unwrap() {
        "auto" => Mode::Auto,
        "string" => Mode::String,
        "literal" => Mode::Literal,
        _ => Mode::Json,
    };
    let mut values = map(case["values"].as_str().unwrap_or_default());
    let Some(error) = parse_into(&case["line"].as_str().unwrap().into(), &mut values, mode, dialect).error
    else {
        return assert_eq!(serde_json::from_str::<Json>(&json(&values)).unwrap(), answer["values"], "{case}");
    };
    let said = answer[if error.panics { "panic" } else { "error" }].as_str();
    // Helm does not say what is wrong with JSON.
    let agrees = |said: &str| matches!(mode, Mode::Json) || said.ends_with(error.message.as_str());
    assert!(said.is_some_and(agrees) && !error.uncertain, "{dialect:?} gives {error:?} for {case}");
}

#[test]
fn agrees_with_helm_and_both_providers() {
    for line in include_str!("../data/strvals.jsonl").lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        check(&case, &case["helm"], Dialect::Helm3);
        for (provider, dialect) in [("provider2", Dialect::Helm3), ("provider3", Dialect::Helm2)] {
            case.get(provider).into_iter().for_each(|answer| check(&case, answer, dialect));
        }
    }
}

#[test]
fn reports_what_it_did() {
    let line = r"a\.b[1]={x,y},c=1\,2,c=3";
    let (_, report) = parse(line);
    let made = report.assignments.into_iter();
    assert_eq!(
        Vec::from_iter(made.map(|made| format!("{} {} {}", made.path, &line[made.name], &line[made.value]))),
        [r#"["a.b"][1] a\.b[1] {x,y}"#, r"c c 1\,2", "c c 3"]
    );
    assert_eq!((report.commas, report.backslashes), (vec![13, 20], vec![1, 17]));
    assert_eq!(report.overridden[0].loser.as_str(), Some("1,2"));
}

#[test]
fn keys_and_values_point_into_the_line() {
    let file = Sources::new().add("main.tf", FileKind::Config, "image.tag=+12");
    let (values, _) = parse(Text::of_file(&file));
    let image = values.get("image").unwrap().as_map().unwrap();
    assert_eq!(file.slice(image.key("tag").unwrap().mark().span()), "tag");
    let changes: Vec<_> = image.get("tag").unwrap().mark.origin.changes().collect();
    assert!(matches!(changes[..], [(Change::SetTyped { written }, _)] if written.as_str() == "+12"));
}

#[test]
fn a_hole_is_a_string_only_where_it_must_be_one() {
    let (values, _) = parse(text!["whole=", hole(), ",digits=1", hole(), ",host=db.", hole()]);
    assert!(matches!(values.get("whole").unwrap().value, Value::Unknown(_)));
    assert!(matches!(values.get("digits").unwrap().value, Value::Unknown(_)));
    assert_eq!(values.get("host").unwrap().as_text().unwrap().known_prefix(), "db.");
}

#[test]
fn a_hole_in_a_name_casts_doubt_only_where_it_could_reach() {
    let (values, _) = parse(text!["a.b=1,c=2,a.", hole(), "=3"]);
    let a = values.get("a").unwrap();
    assert!(a.own_unknown().is_some() && a.get("b").unwrap().mark.guess);
    assert!(values.open.is_none() && !values.get("c").unwrap().mark.guess);
}

#[test]
fn an_error_is_uncertain_only_if_its_own_assignment_has_a_hole() {
    assert!(parse(text!["a=1,", hole()]).1.error.unwrap().uncertain);
    assert!(!parse(text!["a=", hole(), ",b"]).1.error.unwrap().uncertain);
}

#[test]
fn an_error_masks_a_secret() {
    let error = parse(text!["a=", Text::from("pass,wo\"rd").with_secret(true)]).1.error.unwrap();
    assert_eq!(error.to_string(), "key \"(sensitive)\" has no value");
}

#[test]
fn helm_2_has_no_limits_so_ours_are_uncertain() {
    for line in ["a[99999999999]=1".to_owned(), "a.".repeat(5000)] {
        let error = parse_into(&line.into(), &mut Map::new(), Mode::Auto, Dialect::Helm2).error.unwrap();
        assert!(matches!(error.kind, ErrorKind::TooLarge) && error.uncertain);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn any_line_gives_ranges_that_lie_in_it(line in r"([aé01.,={}\\\]\[ -]|\[[01]\]){0,16}") {
        for mode in [Mode::Auto, Mode::Json, Mode::Literal] {
            for dialect in [Dialect::Helm2, Dialect::Helm3] {
                let report = parse_into(&line.as_str().into(), &mut Map::new(), mode, dialect);
                let made = report.assignments.into_iter().flat_map(|made| [made.name, made.value]);
                for range in made.chain(report.error.map(|error| error.range)) {
                    prop_assert!(line.get(range).is_some());
                }
            }
        }
    }
}
