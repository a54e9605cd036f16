//! Values held to declared types.

use tfvalues_expr::{Conversion, constrain, evaluate_constant, type_constraint};
use tfvalues_source::Span;

use crate::harness::Names;

fn held(value: &str, ty: &str) -> Conversion {
    let names = Names::sample();
    constrain(
        &names.evaluate(value).unwrap(),
        &type_constraint(&names.parse(ty).unwrap()).unwrap(),
        Span::NONE,
    )
}

#[test]
fn every_mismatch_is_reported_with_its_path() {
    let conversion = held(
        r#"{ a = { on = "yes", tags = {} }, b = { tags = [[]] } }"#,
        "map(object({ on = bool, tags = list(string) }))",
    );
    assert_eq!(
        conversion.mismatches.iter().map(|mismatch| mismatch.message().to_string()).collect::<Vec<_>>(),
        [
            r#"at `a.on`, a bool is required, not "yes""#,
            "at `a.tags`, a list is required, not an object",
            "at `b`, the attribute `on` is required",
            "at `b.tags[0]`, a string is required, not a tuple",
        ]
    );
}

#[test]
fn a_dropped_attribute_is_reported_with_the_declared_names() {
    let conversion = held("[{ sise = 2 }]", "list(object({ size = optional(number, 1) }))");
    let [dropped] = &conversion.dropped[..] else { panic!("{:?}", conversion.dropped) };
    assert_eq!(format!("{} {:?}", dropped.key, dropped.declared), r#"sise ["size"]"#);
    assert_eq!(conversion.value.to_hcl_line().as_str(), "[{ size = 1 }]");
}

#[test]
fn defaults_nest_and_replace_null_but_not_an_unknown() {
    let ty = "object({ a = optional(object({ b = optional(string, 1) }), {}), c = optional(bool, true) })";
    assert_eq!(
        held("{ a = null, c = u }", ty).value.to_hcl_line().to_string(),
        r#"{ a = { b = "1" }, c = (unknown) }"#
    );
}

#[test]
fn a_constant_has_no_names_and_no_calls() {
    let names = Names::sample();
    let constant = |source| {
        evaluate_constant(&names.parse(source).unwrap()).map(|value| value.to_hcl_line().to_string())
    };
    assert_eq!(constant("[for x in [1] : x + 1]").unwrap(), "[2]");
    assert_eq!(
        ["True", "upper(1)"].map(|source| constant(source).unwrap_err().rule.name),
        ["not-constant"; 2]
    );
}

#[test]
fn a_value_is_laid_out_as_terraform_fmt_would() {
    let value = Names::sample().evaluate("{ a = 1, bbb = [1, 2], c = [{ d = {} }], eeeee = null }").unwrap();
    let expected =
        "{\n  a   = 1\n  bbb = [1, 2]\n  c = [\n    {\n      d = {}\n    },\n  ]\n  eeeee = null\n}";
    assert_eq!(value.to_hcl(0).as_str(), expected);
}
