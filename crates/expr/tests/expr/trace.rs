//! Where results say that they came from.

use tfvalues_source::{Change, StepKind};

use crate::harness::Names;

/// The text that wrote the result, then each hop with the text that made it.
#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let names = Names::sample();
    let origin = names.evaluate(source).unwrap().mark.origin;
    let hops = origin.steps().into_iter().map(|step| {
        let kind = match &step.kind {
            StepKind::Function(name) => return (*name).to_owned(),
            StepKind::Changed(Change::MergedShallowly { loser, lost }) => {
                return format!("{} lost {lost:?}", names.at(*loser));
            }
            StepKind::Changed(Change::Repeated { .. }) => "Repeated".to_owned(),
            StepKind::Changed(change) => format!("{change:?}"),
            other => format!("{other:?}"),
        };
        format!("{kind} at {}", names.at(step.span))
    });
    assert_eq!(std::iter::once(names.at(origin.span)).chain(hops).collect::<Vec<_>>(), expected);
}

#[test]
fn a_chosen_value_keeps_its_own_origin() {
    for source in [
        "false ? 1 : -7",
        "lookup({}, 0, -7)",
        "try([][0], -7)",
        "coalesce(null, -7)",
        "merge({ a = 1 }, { a = -7 }).a",
        "concat([1], [-7])[1]",
        "[for x in [-7] : x][0]",
    ] {
        check(source, &["-7"]);
    }
    check("(1 + 2)", &["1 + 2"]);
}

#[test]
fn text_is_traced_through_files_templates_and_encodings() {
    check(r#"yamldecode(file("plain.yaml")).b"#, &["two", "file", "yamldecode"]);
    check(
        r#"yamldecode(templatefile("t.tftpl", { a = "x" })).a"#,
        &["x", "Spliced at a", "templatefile", "yamldecode"],
    );
    check("jsondecode(jsonencode({ a = [5] })).a[0]", &["5", "jsonencode", "jsondecode"]);
}

#[test]
fn changes_are_recorded_where_they_happen() {
    check(r#"true ? false : "a""#, &["false", r#"Unified { was_bool: true } at true ? false : "a""#]);
    check(r#"tolist([1, "a"])[0]"#, &["1", r#"Unified { was_bool: false } at tolist([1, "a"])"#]);
    check("tostring(1)", &["1"]);
    check("1.10", &["1.10", r#"Respelt { written: "1.10" } at 1.10"#]);
    check("{ a = 1, a = 2 }.a", &["2", "Repeated at a"]);
    check("merge({ m = { a = 1 } }, { m = { b = 2 } }).m", &["{ b = 2 }", r#"{ a = 1 } lost ["a"]"#]);
    check(
        "convert({ a = 1 }, object({ a = string })).a",
        &["1", "Constrained { was_bool: false } at string"],
    );
    check("convert({}, object({ a = optional(bool) })).a", &["{}", "OptionalLeftOut at optional(bool)"]);
}

#[test]
fn sensitive_hides_the_literals_inside_it() {
    let (names, source) = (Names::sample(), r#"[sensitive({ a = "pw", b = 42 }), "open"]"#);
    let file = names.evaluate(source).unwrap().mark.span().file;
    assert_eq!(
        names.sources.hidden(file).into_iter().map(|range| &source[range]).collect::<Vec<_>>(),
        ["pw", "42"]
    );
}

#[test]
fn errors_point_at_their_cause() {
    let names = Names::sample();
    for (source, rule, place, message) in [
        (
            r#"[file("no/../gone.yaml")]"#,
            "unreadable-file",
            r#""no/../gone.yaml""#,
            "cannot read `gone.yaml`: there is no such file",
        ),
        (
            r#"templatefile("t.tftpl", {})"#,
            "invalid-expression",
            "a",
            "the template is not given a variable `a`",
        ),
        ("1 + { a = 1 }.b", "invalid-expression", "{ a = 1 }.b", r#"an object has no member "b""#),
        (
            r#"join(["a"], ",")"#,
            "invalid-function-call",
            r#"["a"]"#,
            "`join` cannot take this: a string is required, not a tuple",
        ),
        (
            "yamlencod(1)",
            "invalid-function-call",
            "yamlencod(1)",
            "there is no function `yamlencod`; did you mean `yamlencode`?",
        ),
    ] {
        let error = names.evaluate(source).unwrap_err();
        assert_eq!(
            (error.rule.name, &*names.at(error.label.span), error.message.as_str()),
            (rule, place, message)
        );
    }
}
