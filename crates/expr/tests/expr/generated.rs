//! Properties of generated expressions.

use std::io::Write;
use std::process::{Command, Stdio};

use rand::SeedableRng;
use rand::rngs::StdRng;
use tfvalues_expr::{Dialect, Kind, Value};
use tfvalues_source::{Reason, Severity, Span, Text};

use crate::grammar::{Grammar, INPUTS};
use crate::harness::Names;

/// Whether `actual` has the known ranges of `partial`, in order, with anything for each hole or guess.
fn text_agrees(partial: &Text, actual: &str) -> bool {
    let piece = |piece: tfvalues_source::Piece<'_>| {
        if piece.hole.is_some() || piece.mark().guess {
            "(?s:.*)".to_owned()
        } else {
            regex::escape(piece.text)
        }
    };
    match partial.known().filter(|_| !partial.mark().guess) {
        Some(known) => known == actual,
        None => regex::Regex::new(&format!("^{}$", partial.pieces().map(piece).collect::<String>()))
            .unwrap()
            .is_match(actual),
    }
}

fn agrees(partial: &Value, actual: &Value) -> bool {
    match &partial.kind {
        Kind::String(text) => actual.as_str().is_some_and(|actual| text_agrees(text, actual)),
        Kind::Unknown(..) => true,
        _ if partial.mark.guess || (partial.is_set() && !partial.is_known()) => true,
        Kind::Sequence(_) => partial.items().zip(actual.items()).is_some_and(|(partial, actual)| {
            partial.len() == actual.len() && partial.iter().zip(&actual).all(|(a, b)| agrees(a, b))
        }),
        Kind::Mapping(mapping) => partial.entries().zip(actual.entries()).is_some_and(|(known, all)| {
            (mapping.open.is_some() || known.len() == all.len())
                && known.iter().all(|(key, a)| actual.get(key.as_str()).is_some_and(|b| agrees(a, &b)))
        }),
        _ => partial.equals(actual) == Some(true),
    }
}

#[test]
fn what_is_called_known_stays_so_once_the_inputs_are_filled_in() {
    let mut grammar = Grammar { random: StdRng::seed_from_u64(1), with_inputs: true };
    let (mut names, mut misses, mut partly_known) = (Names::new(Dialect::Terraform), Vec::new(), 0);
    for round in 0..6000 {
        let source = grammar.expression(['S', 'A', 'B', 'L', 'M', 'A'][round % 6], 1 + round % 5 / 2);
        let expr = names.parse(&source).unwrap();
        let unknown =
            |sort| (format!("in_{sort}"), Value::unknown_because(Reason::Input, "input", Span::NONE));
        names.values = INPUTS.map(unknown).into();
        let partial = tfvalues_expr::evaluate(&expr, &names);
        partly_known += usize::from(
            partial.as_ref().is_ok_and(|value| !value.is_known() && value.own_unknown().is_none()),
        );
        for _ in 0..if source.contains("in_") { 4 } else { 0 } {
            let inputs = INPUTS.map(|sort| (format!("in_{sort}"), grammar.leaf(sort)));
            names.values =
                inputs.iter().map(|(name, leaf)| (name.clone(), names.evaluate(leaf).unwrap())).collect();
            let Ok(actual) = tfvalues_expr::evaluate(&expr, &names) else { continue };
            if !partial
                .as_ref()
                .map_or_else(|error| error.severity != Severity::Error, |partial| agrees(partial, &actual))
            {
                let claimed = partial.as_ref().map_or_else(|error| error.message.clone(), Value::to_hcl_line);
                misses.push(format!(
                    "{source}\n  claimed {claimed}\n  but is {} with {inputs:?}",
                    actual.to_hcl_line()
                ));
                break;
            }
        }
    }
    misses.sort_by_key(String::len);
    assert!(misses.is_empty(), "{} differ:\n{}", misses.len(), misses[..misses.len().min(20)].join("\n"));
    assert!(partly_known > 100, "only {partly_known} results were partly known");
}

#[test]
fn a_printed_value_reads_back_as_itself() {
    let (mut grammar, names) =
        (Grammar { random: StdRng::seed_from_u64(2), with_inputs: false }, Names::sample());
    let awkward =
        r#"{ "for" = "$${a} %%{b} \u0024\u0024{c} $ \\ \" \r\t\u0000", "a b" = [{}, [{ "1" = -1.5 }]] }"#
            .to_owned();
    for source in (0..300).map(|_| grammar.expression('A', 3)).chain([awkward]) {
        let Ok(value) = names.evaluate(&source) else { continue };
        for printed in [value.to_hcl_line(), value.to_hcl(0)] {
            assert_eq!(names.json(printed.as_str()), names.json(&source), "{source} printed as {printed}");
        }
    }
}

#[test]
#[ignore = "needs the real tools"]
fn generated_expressions_agree_with_terraform() {
    let mut grammar = Grammar { random: StdRng::seed_from_u64(3), with_inputs: false };
    let sources: Vec<_> = (0..8000)
        .map(|round| grammar.expression(['S', 'A', 'N', 'A', 'L', 'M', 'B'][round % 7], 2 + round % 3))
        .collect();
    let calls: String = sources.iter().map(|source| format!("try(jsonencode({source}), null),\n")).collect();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.tf"), format!("locals {{\nall = [\n{calls}]\n}}\n")).unwrap();
    let mut console = Command::new("terraform");
    let console =
        console.arg("console").current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut console = console.spawn().expect("terraform is on PATH");
    console.stdin.take().unwrap().write_all(b"base64encode(jsonencode(local.all))").unwrap();
    let printed = String::from_utf8(console.wait_with_output().unwrap().stdout).unwrap();
    let names = Names::new(Dialect::Terraform);
    let answers = names.evaluate(&format!("base64decode({})", printed.trim())).unwrap();
    let answers: Vec<Option<String>> = serde_json::from_str(answers.as_str().unwrap()).unwrap();
    assert_eq!(answers.len(), sources.len());
    let differing = sources.iter().zip(answers).filter(|(source, real)| names.json(source) != *real);
    let mut misses: Vec<_> = differing
        .map(|(source, real)| format!("{source}\n  real {real:?}\n  ours {:?}", names.json(source)))
        .collect();
    misses.sort_by_key(String::len);
    assert!(misses.is_empty(), "{} differ:\n{}", misses.len(), misses[..misses.len().min(20)].join("\n"));
}
