//! Each way of giving a value, against Terraform's answer as `scripts/record/vars.py` recorded it.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};
use tfvalues_source::{Diagnostic, MemoryWorld, Overlay, Safety, Severity, Sources, apply_edits};
use tfvalues_vars::{Argument, Given, Inputs, further_pieces};

use crate::{module, resolve, resolve_given, value_of_x};

fn pairs(object: &Json) -> impl Iterator<Item = (&str, &str)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value.as_str().unwrap()))
}

fn world_of(case: &Json) -> Arc<MemoryWorld> {
    let world = module(case["x"].as_str().unwrap());
    let world = pairs(&case["files"]).fold(world, |world, (name, text)| world.with_file(name, text));
    let decoded =
        pairs(&case["base64_files"]).map(|(name, encoded)| (name, STANDARD.decode(encoded).unwrap()));
    let world = decoded.fold(world, |world, (name, bytes)| world.with_file(name, bytes));
    Arc::new(pairs(&case["env"]).fold(world, |world, (name, value)| world.with_variable(name, value)))
}

fn arguments_of(case: &Json) -> Vec<Argument> {
    let words = case["args"].as_array().into_iter().flatten().map(|word| word.as_str().unwrap());
    let words: Vec<&str> = words.collect();
    let (mut arguments, mut rest) = (Vec::new(), words.as_slice());
    while let [flag, following @ ..] = rest {
        if let Some(path) = flag.strip_prefix("-var-file=") {
            arguments.push(Argument::VarFile(path.into()));
            rest = following;
            continue;
        }
        let (first, following) = following.split_first().unwrap();
        let (pieces, after) = following.split_at(further_pieces(first, following));
        let mut argument = Argument::Var((*first).to_owned());
        pieces.iter().for_each(|piece| argument.add_piece(piece));
        arguments.push(argument);
        rest = after;
    }
    arguments
}

fn loud(inputs: &Inputs) -> Vec<&Diagnostic> {
    inputs.diagnostics.iter().filter(|finding| finding.severity > Severity::Note).collect()
}

fn ensure(holds: bool, what: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(what()) }
}

fn check(case: &Json) -> Result<(), String> {
    let (inputs, sources) = resolve(world_of(case), arguments_of(case));
    let findings = loud(&inputs);
    let rules: Vec<_> = findings.iter().map(|finding| finding.rule.name).collect();
    ensure(json!(rules) == case["rules"], || format!("found {rules:?}"))?;
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    ensure(!has_error || case["terraform"]["prints_error"] == true, || "a false error".into())?;
    match case["terraform"].get("got") {
        Some(got) => ensure(value_of_x(&inputs) == *got, || format!("got {}", value_of_x(&inputs)))?,
        None => ensure(has_error, || "no error".into())?,
    }
    for finding in &findings {
        let suggested =
            finding.suggested_value.as_ref().map(|json| serde_json::from_str(json.as_str()).unwrap());
        ensure(suggested.as_ref() == case.get("meant"), || format!("suggested {suggested:?}"))?;
    }
    check_fixes(case, &findings, &sources)
}

/// A file that has a repair must have fixes that give that value and leave nothing to report, unless the case
/// is one whose advice is to be followed by hand.
fn check_fixes(case: &Json, findings: &[&Diagnostic], sources: &Sources) -> Result<(), String> {
    let mut edits: Vec<_> =
        findings.iter().flat_map(|finding| finding.fixes.first()).flat_map(|fix| &fix.edits).collect();
    edits.dedup_by(|a, b| a.span.contains(b.span) || b.span.contains(a.span));
    let Some(first) = edits.first() else {
        let is_editable = findings.iter().any(|finding| {
            case.get("files").is_some()
                && case.get("by_hand").is_none()
                && !matches!(finding.rule.name, "outranked-input" | "var-file-not-loaded")
        });
        return ensure(!is_editable || case.get("meant").is_none(), || "no fix".into());
    };
    let file = sources.get(first.span.file).unwrap();
    let edited = apply_edits(&file.text, edits).unwrap();
    let mut world = Overlay::new(world_of(case));
    world.edit(&file.path, edited.as_str()).unwrap();
    let (after, _) = resolve(Arc::new(world), arguments_of(case));
    let is_settled =
        loud(&after).iter().all(|finding| finding.variable.is_none() && finding.severity < Severity::Error);
    ensure(is_settled && Some(&value_of_x(&after)) == case.get("meant"), || format!("fixed to {edited:?}"))
}

#[test]
fn values_findings_and_repairs_agree_with_terraform() {
    let failure =
        |line: &str| Some(format!("{line}\n    {}", check(&serde_json::from_str(line).unwrap()).err()?));
    let failures: Vec<_> = include_str!("../data/inputs.jsonl").lines().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn rewriting_a_file_is_safe_unless_the_place_of_a_bracket_is_guessed() {
    let safety = |file: &str| {
        let world = module("type = any").with_file("terraform.tfvars", file);
        resolve(Arc::new(world), Vec::new()).0.diagnostics[0].fixes[0].safety
    };
    assert_eq!(safety("x: { a = 1 }"), Safety::Safe);
    assert_eq!(safety("x: { a = { b = 1, c = 2 }"), Safety::Unsafe);
}

#[test]
fn a_wrappers_inputs_arrive_as_the_weakest_environment() {
    let given =
        Given { arguments: Vec::new(), wrapper: Some(tfvalues_data::json::from_serde(&json!({"x": [1]}))) };
    let value = |world: MemoryWorld| value_of_x(&resolve_given(Arc::new(world), &given).0);
    assert_eq!(value(module("type = list(string)")), json!(["1"]));
    assert_eq!(value(module("")), json!("[1]"));
    assert_eq!(value(module("type = list(string)").with_variable("TF_VAR_x", "[2]")), json!(["2"]));
}

#[test]
fn what_a_skipped_file_may_set_is_unknown_to_the_evaluator() {
    let world = Arc::new(module("default = 1").with_file("p.tfvars", "x = '2'"));
    let skipped = Argument::VarFile("p.tfvars".into());
    let (inputs, _) = resolve(world.clone(), vec![skipped.clone()]);
    assert_eq!(inputs.diagnostics[0].severity, Severity::Warning);
    assert!(!inputs.values()["x"].is_known());
    let (inputs, _) = resolve(world, vec![skipped, Argument::Var("x=3".into())]);
    assert_eq!(inputs.values()["x"].as_str(), Some("3"));
}

#[test]
fn a_required_variable_with_no_value_is_no_finding() {
    let (inputs, _) = resolve(Arc::new(module("type = string")), Vec::new());
    assert!(inputs.diagnostics.is_empty() && inputs.values().is_empty());
    assert!(inputs.variables[0].source.is_none());
}

#[test]
fn a_string_that_the_module_decodes_is_meant_as_one() {
    let world = module("").with_file("use.tf", "locals {\n  a = jsondecode(var.x)\n}\n");
    let (inputs, _) = resolve(Arc::new(world), vec![Argument::Var("x={\"a\":1}".into())]);
    assert!(inputs.diagnostics.is_empty());
}
