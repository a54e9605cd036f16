//! Places, secrets and what is lost on the way.

use tfvalues_data::json::{self, Numbers};
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{MAX_DEPTH, Node, Number, Value};
use tfvalues_source::{Change, FileKind, Sources, Span, Text, text};

use crate::{read, shown};

fn file(source: &str) -> Text {
    Text::of_file(&Sources::new().add("values.yaml", FileKind::Config, source))
}

fn at<'a>(root: &'a Node, path: &str) -> &'a Node {
    root.at(&path.parse().unwrap()).unwrap()
}

fn span_of(node: &Node, word: &str) -> Span {
    let text = node.as_text().unwrap();
    let start = text.as_str().find(word).unwrap();
    text.mark_of(start..start + word.len()).span()
}

#[test]
fn each_word_keeps_its_place_through_quotes_and_folding() {
    for scalar in [
        "x\n  word",
        "'it''s\n\n  word'",
        "\"\\u00e9\\n\\\n  word\"",
        "|\r\n  x\r\n  word",
        ">-\n  x\n  word\n",
        "&a !!str word",
    ] {
        let source = format!("\u{feff}é: {scalar}");
        let root = read(&file(&source)).root;
        assert_eq!(&source[span_of(root.get("é").unwrap(), "word").range()], "word", "{scalar:?}");
    }
}

#[test]
fn keys_and_containers_have_tight_spans() {
    let source = "a:\n  b: [1, 22]\n  c: x # note\n\nd: 1\n";
    let root = read(&file(source)).root;
    let written = |path| &source[at(&root, path).mark.span().range()];
    assert_eq!([written("a"), written("a.b"), written("a.b[1]")], ["b: [1, 22]\n  c: x", "[1, 22]", "22"]);
    assert_eq!(&source[root.key_at(&"a.c".parse().unwrap()).unwrap().mark().span().range()], "c");
}

#[test]
fn places_and_secrets_survive_a_round_trip() {
    let source = file("a:\n  open: word\n  closed: ");
    let root = read(&text![&source, "\"x ", Text::from("hush\\n\\\"").with_secret(true), "\""]).root;
    let trips = [
        read(&yaml::encode(&root, yaml::Style::Helm)).root,
        read(&yaml::encode(&root, yaml::Style::Terraform)).root,
        json::decode(&json::encode(&root, json::Style::Pretty), Numbers::Float).unwrap().root,
    ];
    for again in trips {
        assert_eq!(at(&again, "a.closed").as_text().unwrap().to_string(), "x (sensitive)");
        assert!(!at(&again, "a").mark.secret);
        assert_eq!(&source.as_str()[at(&again, "a.open").mark.span().range()], "word");
    }
}

#[test]
fn an_error_does_not_show_a_secret() {
    for source in ["a: *hush", "a: !!int hush"] {
        let error = yaml::decode(&Text::from(source).with_secret(true), Dialect::Helm).unwrap_err();
        assert!(!error.to_string().contains("hush"), "{error}");
    }
}

#[test]
fn a_scalar_that_prints_otherwise_is_respelt() {
    let root = read(&file("[off, 1.10, 0123, 1e3, false, 1.5, 26214400, '1.10', null]")).root;
    let spelling = |node: &Node| match node.mark.origin.changes().next() {
        Some((Change::Respelt { written }, _)) => Some(written.to_string()),
        _ => None,
    };
    let respelt: Vec<_> = root.as_list().unwrap().iter().filter_map(spelling).collect();
    assert_eq!(respelt, ["off", "1.10", "0123", "1e3"]);
}

#[test]
fn whole_numbers_are_integers_in_manifests() {
    let root = yaml::decode(&"[1, 1.0, 1e3, 1.5]".into(), Dialect::Kubernetes).unwrap().root;
    let is_int = |node: &Node| matches!(node.value, Value::Number(Number::Int(_)));
    assert_eq!(root.as_list().unwrap().iter().map(is_int).collect::<Vec<_>>(), [true, true, true, false]);
}

#[test]
fn a_repeated_key_is_reported_but_an_overridden_merge_is_not() {
    let from_yaml = read(&file("x: &x {b: 0}\na:\n- {<<: *x, b: 1, b: 2}")).duplicates;
    let from_json = json::decode(&file(r#"{"a":[{"b":1,"b":2}]}"#), Numbers::Float).unwrap().duplicates;
    for duplicates in [from_yaml, from_json] {
        let [only] = &duplicates[..] else { panic!("{duplicates:?}") };
        assert_eq!((only.path.to_string().as_str(), shown(&only.lost).as_str()), ("a[0].b", "1"));
        assert!(only.earlier.mark().span() < only.later.mark().span());
    }
}

#[test]
fn text_after_the_first_document_is_reported() {
    let unread =
        |source: &'static str| read(&file(source)).next_document.map(|mark| &source[mark.span().range()]);
    assert_eq!(unread("a: 1\n---\n---\nb: 2\n"), Some("b: 2"));
    assert_eq!(unread("  a: 1\nb: 2\n"), Some("b: 2"));
    assert_eq!(unread("---\na: 1\n---\n# nothing\n"), None);
    assert_eq!(yaml::decode_all(&"a: 1\n---\n---\nb: 2".into(), Dialect::Helm).unwrap().len(), 3);
}

#[test]
fn only_the_keys_asked_for_are_kept() {
    let root = yaml::decode_keys(&"spec: {a: &x [1]}\nkind: *x\n".into(), Dialect::Helm, &["kind"]).unwrap();
    assert_eq!(shown(&root), r#"{"kind":[1]}"#);
}

#[test]
fn limits_and_parser_panics_give_uncertain_errors() {
    let check = || {
        let nested = |depth| Text::from("[".repeat(depth) + &"]".repeat(depth));
        assert!(yaml::decode(&nested(MAX_DEPTH), Dialect::Helm).is_ok());
        assert!(json::decode(&nested(MAX_DEPTH + 1), Numbers::Float).unwrap_err().uncertain);
        let doubling: String = (1..40).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
        for text in [nested(MAX_DEPTH + 1), text!["k: &a0 x\n", doubling], "[!a, b]".into()] {
            assert!(yaml::decode(&text, Dialect::Helm).unwrap_err().uncertain);
        }
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(check).unwrap().join().unwrap();
}
