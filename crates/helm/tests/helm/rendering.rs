//! What a render says besides its bytes, which the tests of `tfvalues template` compare with Helm's.

use tfvalues_data::{Node, Value};
use tfvalues_helm::{Chart, Failure, Rendering, ViolationKind};
use tfvalues_source::{KeyPath, StepKind};

use crate::support::{Fixture, chart_file, unknown};

const SCHEMA: &str = r##"{
  "$defs": {"size": {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "string", "pattern": "^[0-9]+Gi$"}]}},
  "additionalProperties": false,
  "required": ["name"],
  "properties": {"name": {"type": "string"}, "size": {"$ref": "#/$defs/size"}, "mode": {"enum": ["a", "b"]}, "global": {}},
  "if": {"properties": {"mode": {"const": "a"}}},
  "else": {"required": ["size"]}
}"##;

/// Each error, with a `?` before one that rests on a guess.
fn errors(rendering: &Rendering) -> Vec<String> {
    let describe = |failure: &Failure| match failure {
        Failure::Schema(violation) => format!("{} {}", violation.path, violation.message),
        other => other.message().to_string(),
    };
    let errors = rendering.errors.iter();
    errors
        .map(|error| format!("{}{}", if error.guess { "? " } else { "" }, describe(&error.failure)))
        .collect()
}

#[test]
fn charts_and_renderings_are_shared_between_threads() {
    fn check<T: Send + Sync>() {}
    check::<(Chart, Rendering)>();
}

#[test]
fn a_field_knows_the_users_line_and_key() {
    let fixture = Fixture::new(&[("templates/a.yaml", "spec: {{- toYaml .Values.pod | nindent 2 }}")]);
    let rendering = fixture.render_yaml("pod: {ports: [80]}");
    let origin = &rendering.manifests[0].node().at(&"spec.ports[0]".parse().unwrap()).unwrap().mark.origin;
    assert_eq!(fixture.text_at(origin.blame()), "80");
    let is_its_key =
        |kind: &StepKind| matches!(kind, StepKind::Key(path) if path.to_string() == "pod.ports[0]");
    assert!(origin.steps().iter().any(|step| is_its_key(&step.kind)));
}

#[test]
fn every_violation_of_a_subcharts_schema_is_listed() {
    let fixture = Fixture::new(&[("charts/db/values.schema.json", SCHEMA)]);
    let check = |values, expected: &[&str]| assert_eq!(errors(&fixture.render_yaml(values)), expected);
    check("db: {name: x, size: 2}", &[]);
    check(
        "db: {nmae: x, size: 0, mode: c}",
        &[
            r#"db.mode must be one of "a", "b""#,
            "db.name is required",
            "db.nmae is not allowed",
            "db.size must be at least 1",
        ],
    );
    check("db: {name: x, size: []}", &["db.size must be a whole number or a string, not a list"]);
    check("db: {name: x, size: 1.5}", &["db.size must be a whole number or a string, not a fraction"]);
    check("db: {name: UNKNOWN, size: UNKNOWN, mode: a}", &[]);
    check(
        "db: {name: 1, mode: UNKNOWN}",
        &["db.name must be a string, not a number", "? db.size is required"],
    );
    check("db: UNKNOWN", &["? db.name is required"]);
}

#[test]
fn a_key_that_the_schema_refuses_comes_with_those_it_allows() {
    let rendering = Fixture::new(&[("values.schema.json", SCHEMA)]).render_yaml("{name: x, sise: 1}");
    let Failure::Schema(violation) = &rendering.errors[0].failure else { panic!("{:?}", rendering.errors) };
    let ViolationKind::UnknownKey { allowed } = &violation.kind else { panic!("{violation:?}") };
    assert_eq!(*allowed, ["name", "size", "mode", "global"]);
}

#[test]
fn a_schema_that_refers_elsewhere_is_not_checked() {
    for (reference, named) in
        [("https://example.com/s.json", "https://example.com/s.json"), ("other.json", "other.json")]
    {
        let schema = format!(r#"{{"$ref": "{reference}"}}"#);
        let rendering = Fixture::new(&[("values.schema.json", &schema)]).render(&Node::default());
        assert!(rendering.errors.is_empty());
        assert_eq!(rendering.unchecked_schemas[0].reason, format!("it refers to {named}"));
    }
}

#[test]
fn a_subcharts_failure_names_the_key_as_the_user_would_write_it() {
    let fixture = Fixture::new(&[
        ("charts/db/templates/a.yaml", "a: {{ .Values.image.tag }}"),
        ("charts/db/templates/b.yaml", r#"b: {{ required "set it" .Values.global.region }}"#),
        ("templates/c.yaml", "c: 1"),
    ]);
    let rendering = fixture.render(&Node::default());
    let paths = rendering.errors.iter().map(|error| match &error.failure {
        Failure::Template { error, .. } => error.path.as_ref().map(KeyPath::to_string),
        _ => None,
    });
    assert_eq!(Vec::from_iter(paths.flatten()), ["global.region", "db.image"]);
    assert_eq!(rendering.manifests.len(), 1);
}

#[test]
fn an_unknown_condition_makes_the_whole_subchart_a_guess() {
    let listed = chart_file("app") + "dependencies: [{name: db, version: 1.x, condition: db.enabled}]";
    let fixture = Fixture::new(&[
        ("Chart.yaml", &listed),
        ("charts/db/templates/a.yaml", "a: 1"),
        ("charts/db/templates/b.yaml", r#"{{ fail "no" }}"#),
    ]);
    assert_eq!(errors(&fixture.render_yaml("db: {enabled: true}")), ["no"]);
    let rendering = fixture.render_yaml("db: {enabled: UNKNOWN}");
    assert_eq!(errors(&rendering), ["? no"]);
    assert!(rendering.manifests[0].node().get("a").unwrap().mark.guess);
    assert!(rendering.guesses[0].unknown.is_some());
}

#[test]
fn defaults_under_unknown_values_prove_nothing() {
    let fixture = Fixture::new(&[
        ("values.yaml", "host: ''"),
        ("templates/a.yaml", r#"a: {{ required "set it" .Values.host }}"#),
    ]);
    assert_eq!(errors(&fixture.render(&Node::default())), ["set it"]);
    let rendering = fixture.render(&Node { value: Value::Unknown(unknown()), ..Node::default() });
    assert!(rendering.errors.iter().all(|error| error.guess));
}

#[test]
fn only_an_api_that_kubernetes_does_not_bring_is_a_guess() {
    let fixture =
        Fixture::new(&[("templates/a.yaml", "has: {{ .Capabilities.APIVersions.Has .Values.api }}")]);
    for (api, has, guess) in [
        ("policy/v1", true, false),
        ("policy/v1beta1", false, false),
        ("example.com/v1/Widget", true, true),
        ("route.openshift.io/v1", false, true),
    ] {
        let rendering = fixture.render_yaml(&format!("api: {api}"));
        let answer = rendering.manifests[0].node().get("has").unwrap();
        assert_eq!((answer.as_bool(), answer.mark.guess), (Some(has), guess), "{api}");
    }
}

#[test]
fn output_that_is_not_yaml_names_the_users_value() {
    let fixture =
        Fixture::new(&[("templates/a.yaml", "name: {{ .Values.name }}\ntitle: {{ .Values.title }}\nend: 1")]);
    let rendering = fixture.render_yaml("{name: x, title: 'a: b'}");
    let Failure::Output(output) = &rendering.errors[0].failure else { panic!("{:?}", rendering.errors) };
    assert_eq!((output.suspects[0].as_str(), rendering.errors[0].guess), ("a: b", false));
}

#[test]
fn crds_are_the_files_of_their_folder() {
    let fixture = Fixture::new(&[("crds/a.yaml", "a: 1"), ("charts/db/crds/c.json", r#"{"c": 3}"#)]);
    assert_eq!(fixture.render(&Node::default()).crd_files().count(), 2);
}

#[test]
fn helm_sets_who_manages_an_object_unless_it_is_a_hook() {
    let fixture = Fixture::new(&[(
        "templates/a.yaml",
        "kind: A\n---\nmetadata: {annotations: {helm.sh/hook: pre-install}}",
    )]);
    let label = KeyPath::of_keys(["metadata", "labels", "app.kubernetes.io/managed-by"]);
    let manifests = fixture.render(&Node::default()).manifests;
    assert_eq!(
        Vec::from_iter(manifests.iter().map(|manifest| manifest.is_overwritten(&label))),
        [true, false]
    );
}
