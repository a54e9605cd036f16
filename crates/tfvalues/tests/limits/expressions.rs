//! The limits in docs/expressions.md.

use crate::project::Project;
use crate::{assert_refused, capped};

const TOO_LARGE: &str = "limit of 64 MiB";

#[track_caller]
fn check(expression: &str, cause: &str) {
    assert_refused(&Project::new(), &["eval", expression], cause);
}

/// `seed`, then `step` applied to it as `x`, again and again.
fn repeated(seed: &str, step: &str, times: usize) -> String {
    (0..times).fold(seed.to_owned(), |inner, _| format!("[for x in [{inner}] : {step}][0]"))
}

#[test]
fn a_function_refuses_a_huge_result_before_building_it() {
    check("range(1e9)", "at most 1024");
    check("try(setproduct(range(1000), range(1000), range(1000)), 1)", TOO_LARGE);
    check(r#"format("%9999999999999s", "a")"#, TOO_LARGE);
    check(r#"format("%.9999999999f", 1)"#, TOO_LARGE);
    check(r#"indent(1e12, "a\nb")"#, TOO_LARGE);
    check(r#"replace(format("%99999s", ""), " ", format("%99999s", ""))"#, TOO_LARGE);
    check(r#"join(format("%999999s", ""), range(1000))"#, TOO_LARGE);
}

#[test]
fn a_huge_pattern_is_past_our_limit_and_no_fault_to_fall_back_from() {
    check(r#"try(regex(format("%100001s", ""), ""), 1)"#, "over 100000 bytes");
}

#[test]
fn a_value_cannot_keep_doubling() {
    for (seed, step) in [
        ("\"ab\"", "\"${x}${x}\""),
        ("1", "[x, x]"),
        ("[1]", "concat(x, x)"),
        ("\"a\"", "format(\"%s%s\", x, x)"),
    ] {
        check(&repeated(seed, step, 60), TOO_LARGE);
    }
}

#[test]
fn loops_cannot_run_for_ever() {
    let loops = "[for r in [range(1000)] : [for a in r : [for b in r : [for c in r : 1 if false]]]]";
    check(loops, "steps");
}

#[test]
fn a_template_cannot_include_itself_for_ever() {
    let project = Project::new().file("t.tftpl", r#"a${templatefile("t.tftpl", {})}"#);
    assert_refused(
        &project,
        &["eval", "--dialect", "opentofu", r#"templatefile("t.tftpl", {})"#],
        "5000 levels",
    );
}

#[test]
fn a_value_cannot_be_nested_for_ever() {
    check(&repeated("1", &format!("{}x{}", "[".repeat(100), "]".repeat(100)), 60), "5000 levels");
}

#[test]
fn a_number_cannot_have_endless_digits() {
    check("1e999999999", "1e10000");
    check(&repeated("10", "x * x", 60), "1e10000");
}

#[test]
fn a_password_hash_cannot_take_hours() {
    check(r#"bcrypt("a", 31)"#, "limit of 16");
}

#[test]
fn a_huge_file_is_not_read() {
    let project = Project::new();
    std::fs::File::create(project.path("huge")).unwrap().set_len(65 << 20).unwrap();
    assert_refused(&project, &["eval", r#"file("huge")"#], TOO_LARGE);
}

#[test]
fn fileset_does_not_stop_short_in_silence() {
    let nested = |depth| Project::new().file(&format!("{}a", "d/".repeat(depth)), "");
    let arguments = ["eval", r#"length(fileset(".", "**/a"))"#];
    assert_eq!(capped(&nested(64), &arguments).stdout, "1\n");
    assert_refused(&nested(65), &arguments, "limit of 64 folders");
}
