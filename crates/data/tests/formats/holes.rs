//! Texts that are partly unknown. A `?` stands for a hole.

use tfvalues_data::json::{self, Numbers};
use tfvalues_data::yaml::{self, Dialect};

use crate::{read, shown, with_holes};

fn check_yaml(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(shown(&read(&with_holes(text)).root), *expected, "{text:?}");
    }
}

#[test]
fn a_hole_in_a_scalar_stays_there() {
    check_yaml(&[
        ("?", "?"),
        ("a: ?\nb: 1", r#"{"a":?,"b":1}"#),
        ("a: ? # why\r\nb: ??", r#"{"a":?,"b":?}"#),
        ("a: [?, 1, {b: ?}]", r#"{"a":[?,1,{"b":?}]}"#),
        ("- ?\n- 1", "[?,1]"),
        ("a: '?'\nb: \"x\\n?\"", r#"{"a":"?","b":"x\n?"}"#),
        ("a: x-?\nb: ?Mi", r#"{"a":"x-?","b":"?Mi"}"#),
        ("a: |\n  ?\n  b: ?\nc: 1", r#"{"a":"?\nb: ?\n","c":1}"#),
        ("a: \"x\n  ?\n  y\"", r#"{"a":"x ? y"}"#),
        ("# b: ?\na: 1 # c: ?", r#"{"a":1}"#),
        ("{\n \"a\": ?,\n \"b\": ?\n}", r#"{"a":?,"b":?}"#),
    ]);
}

#[test]
fn a_spliced_fragment_spoils_only_what_it_could_add_to() {
    check_yaml(&[
        ("a:\n  ?\nb: 1", r#"{"a":?,"b":1}"#),
        ("a:\n?\nb: 1", r#"{"a":?,"b":1,"?":?}"#),
        ("a:\n  b: 1\n  ?\nc: 1", r#"{"a":{"b":1,"?":?},"c":1}"#),
        ("a:\n  ?\n  b: 1\nc: 1", r#"{"a":{"b":1,"?":?},"c":1}"#),
        ("a: ?\n  b: 1", r#"{"a":{"b":1,"?":?}}"#),
        ("a:\n  b: 1\n?", r#"{"a":{"b":1},"?":?}"#),
        ("?\na: 1", r#"{"a":1,"?":?}"#),
        ("a:\n  - 1\n  ?\nb: 1", r#"{"a":?,"b":1}"#),
        ("a:\n  - 1\n  ?\n  - 2\nb: 1", r#"{"a":?,"b":1}"#),
        ("a:\n- 1\n?\nb: 1", r#"{"a":?,"b":1,"?":?}"#),
        ("- a: 1\n  ?\n- b: 1", r#"[{"a":1,"?":?},{"b":1}]"#),
        ("- ?\n  a: 1", r#"[{"a":1,"?":?}]"#),
        ("a: 1\nx-?: 2\n?: 3", r#"{"a":1,"?":?}"#),
        ("<<: ?\na: 1", r#"{"a":1,"?":?}"#),
    ]);
}

#[test]
fn only_a_partly_known_plain_scalar_is_a_guess() {
    let root = read(&with_holes("plain: 1?\nquoted: '1?'")).root;
    assert!(root.get("plain").unwrap().mark.guess);
    assert!(!root.get("quoted").unwrap().mark.guess);
}

#[test]
fn an_error_beside_a_hole_is_uncertain() {
    assert!(yaml::decode(&with_holes("a: [?"), Dialect::Helm).unwrap_err().uncertain);
    assert!(!yaml::decode(&with_holes("a: [1"), Dialect::Helm).unwrap_err().uncertain);
}

#[test]
fn holes_survive_every_writer() {
    let written = r#"{"a":?,"b":"?","c":["x\n?",?,{"?":?}],"d":{"e":[1],"?":?},"f":"it's ?"}"#;
    let tree = json::decode(&with_holes(written), Numbers::Exact).unwrap().root;
    assert_eq!(shown(&tree), written);
    for style in [yaml::Style::Helm, yaml::Style::HelmPretty, yaml::Style::Terraform] {
        let again = read(&yaml::encode(&tree, style)).root;
        assert_eq!(shown(&again), written);
        assert!(!again.any(&|node| node.mark.guess));
    }
    let pretty = json::encode(&tree, json::Style::Pretty);
    assert_eq!(shown(&json::decode(&pretty, Numbers::Exact).unwrap().root), written);
}
