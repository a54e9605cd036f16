//! What is said about broken text, and what is still read.

use tfvalues_hcl::{Body, ExprKind, MAX_DEPTH, parse_body, parse_json};
use tfvalues_source::Text;

use crate::{file, text};

fn outline(body: &Body) -> String {
    let attributes = body.attributes.iter().map(|attribute| {
        let is_broken = matches!(attribute.value.kind, ExprKind::Invalid);
        format!("{}{}", attribute.name.text, if is_broken { "?" } else { "" })
    });
    let blocks = body.blocks.iter().map(|block| format!("{}{{{}}}", block.kind.text, outline(&block.body)));
    attributes.chain(blocks).collect::<Vec<_>>().join(" ")
}

/// Asserts each fault as `line:column message`, and the items kept, with `?` after a broken value.
#[track_caller]
fn check(source: &str, faults: &[&str], kept: &str) {
    let file = file(source);
    let parsed = parse_body(&Text::of_file(&file));
    let describe = |fault: &tfvalues_source::Diagnostic| {
        let (line, column) = file.position(fault.label.span.start as usize);
        format!("{line}:{column} {}", fault.message)
    };
    assert_eq!(parsed.diagnostics.iter().map(describe).collect::<Vec<_>>(), faults);
    assert_eq!(outline(&parsed.value), kept);
    assert!(parsed.value.damaged);
}

#[test]
fn a_fault_in_a_string_is_blamed_on_its_own_line() {
    check("a = \"x\nb = \"y\"\n", &["1:5 this string is not closed on its line"], "a? b");
    check("a = \"{\"p\" : {}}\"\nb = 1\n", &["1:7 a quote inside this string ends it early"], "a? b");
    check("a = \"${x\"\nb = \"y\"\n", &["1:6 this `${` is never closed"], "a? b");
    check("a = \"C:\\data\"\n", &["1:8 HCL has no such escape"], "a?");
    check("a = \"%{ if x }y\"\n", &["1:6 this directive has no `%{ endif }`"], "a?");
    check("a = <<E\nx\n E x\nb = 1\n", &["1:5 this heredoc is never closed"], "a?");
}

#[test]
fn a_missing_closer_is_blamed_on_the_bracket_that_indentation_shows() {
    check("x {\n  a = [\n    1,\n  b = 2\n}\ny {}\n", &["2:7 this `[` is never closed"], "x{a? b} y{}");
    check("x {\n  a = f(1\n  b = 2\n}\ny {}\n", &["2:8 this `(` is never closed"], "x{a? b} y{}");
    check("x {\n  a = {\n    b = 2\n}\ny {}\n", &["2:7 this `{` is never closed"], "x{a} y{}");
    check("x {\n  z {\n    b = 2\n}\ny {}\n", &["2:5 this `{` is never closed"], "x{z{b}} y{}");
    check("x {\n  a = 1\n\ny {\n  b = 1\n}\n", &["1:3 this `{` is never closed"], "x{a} y{b}");
    check("x {\n}\n}\ny {}\n", &["3:1 this `}` closes nothing"], "x{} y{}");
}

#[test]
fn separate_faults_are_all_reported() {
    let source = "a = {\n  b = 'x'\n}\nc = [1 2]\nd = 1\nd = 2\n";
    let faults = [
        "2:7 single quotes do not make a string in HCL",
        "4:8 a comma is missing between two items",
        "6:1 `d` is set twice",
    ];
    check(source, &faults, "a? c? d");
}

#[test]
fn recovery_passes_over_heredocs_and_unindented_values() {
    let fault = ["2:7 expected a value, but found `,`"];
    check("x {\n  a = , <<E\n}\nb = 1\nE\n  c = 1\n}\n", &fault, "x{a? c}");
    check("a = {\nb = ;\nc = 1\n}\nd = 1\n", &["2:5 HCL has no `;`"], "a? d");
}

#[test]
fn invisible_causes_are_named() {
    check("a =\u{a0}1\n", &["1:4 the invisible character U+00A0 is not a space in HCL"], "a?");
    check("<<<<<<< HEAD\na = 1\n", &["1:1 a merge conflict is left in the file"], "a");
}

#[test]
fn nesting_is_limited_however_it_is_written() {
    let shapes = [
        ("[", "1", "]"),
        ("{a=", "1", "}"),
        ("f(", "1", ")"),
        ("\"${", "1", "}\""),
        ("-", "1", ""),
        ("a ? b : ", "c", ""),
        ("1 + ", "1", ""),
        ("", "a", ".b"),
        ("", "a", "[*]"),
    ];
    let run = move || {
        let rules = |source: &str| {
            parse_body(&text(source)).diagnostics.iter().map(|d| d.rule.name).collect::<Vec<_>>()
        };
        for (before, middle, after) in shapes {
            let nest = |levels| format!("a = {}{middle}{}\n", before.repeat(levels), after.repeat(levels));
            assert!(rules(&nest(MAX_DEPTH / 4)).is_empty(), "{before}{after}");
            assert_eq!(rules(&nest(MAX_DEPTH * 20)), ["nested-too-deeply"], "{before}{after}");
        }
        let directives = format!("a = \"{}\"", "%{if a}".repeat(MAX_DEPTH * 20));
        assert_eq!(rules(&directives), ["nested-too-deeply"]);
        assert_eq!(rules(&"a {\n".repeat(MAX_DEPTH * 20)), ["nested-too-deeply"]);
        assert_eq!(
            parse_json(&text(&"[".repeat(MAX_DEPTH * 20))).diagnostics[0].rule.name,
            "nested-too-deeply"
        );
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap().join().unwrap();
}
