//! Which parts of the output remember that the user wrote them, or that they are secret.

use tfvalues_source::StepKind;

use crate::support::{Fixture, bracketed};

#[track_caller]
fn check_supplied(template: &str, expected: &str) {
    let text = Fixture::new().render(template).unwrap().text;
    assert_eq!(bracketed(&text, |mark| mark.span().is_supplied()), expected);
}

#[track_caller]
fn check_shown(template: &str, expected: &str) {
    assert_eq!(Fixture::new().render(template).unwrap().text.to_string(), expected);
}

#[test]
fn ranges_survive_string_functions() {
    check_supplied("a {{ .Values.name }} {{ .Values.count }}", "a «web» «3»");
    check_supplied(r#"{{ printf "%s-%03d-%q" .Values.name 1 .Values.name }}"#, r#"«web»-001-"«web»""#);
    check_supplied(r#"{{ print "x-" .Values.name "-" | trimSuffix "-" | trunc 4 | upper }}"#, "X-«WE»");
    check_supplied(r#"{{ .Values.name | replace "e" "3" | quote | nindent 1 }}"#, "\n \"«w»3«b»\"");
    check_supplied(r#"{{ list "a" (.Values.name | default "b" | toString) | join "," }}"#, "a,«web»");
    check_supplied(r#"{{ cat "a" .Values.name | splitList " " | last | squote }}"#, "'«web»'");
    check_supplied(r#"{{ regexReplaceAll "w(.)" .Values.name "<$1>" }}"#, "<«e»>«b»");
}

#[test]
fn an_opaque_function_merges_marks() {
    check_supplied(r#"{{ print "a" .Values.name | b64enc }} {{ add 1 .Values.count }}"#, "«YXdlYg==» «4»");
}

#[test]
fn a_value_is_followed_through_encodings_and_merges() {
    let fixture = Fixture::new();
    let template = r#"{{ $parsed := tpl (toYaml (pick .Values "greeting")) . | fromYaml }}
        {{- (merge (dict "a" 1) $parsed | toJson | fromJson).greeting }}"#;
    let text = fixture.render(template).unwrap().text;
    assert_eq!(text.as_str(), "hello web");
    assert_eq!(fixture.written(text.mark_of(6..9).span()), "web");
    assert!(fixture.written(text.mark_of(0..5).span()).contains("hello"));
}

#[test]
fn a_printed_value_knows_each_action_that_printed_it() {
    let fixture = Fixture::new();
    let template = r#"{{ define "n" }}{{ .name }}{{ end }}a: {{ include "n" .Values | trim }}"#;
    let text = fixture.render(template).unwrap().text;
    let origin = text.mark_of(3..6).origin;
    let printed = origin.steps().into_iter().filter(|step| matches!(step.kind, StepKind::Printed));
    let actions: Vec<_> = printed.map(|step| fixture.written(step.span)).collect();
    assert_eq!(actions, [".name", r#"include "n" .Values | trim"#]);
    assert_eq!(fixture.written(text.mark_of(0..1).span()), "a");
}

#[test]
fn secrets_stay_secret() {
    check_shown(r#"{{ printf "u:%s@h" .Values.password | quote }}"#, r#""u:(sensitive)@h""#);
    for function in ["b64enc", "sha256sum", "len", "title", "lower", "urlParse | values | join `` | trim"] {
        check_shown(&format!("{{{{ .Values.password | {function} }}}}"), "(sensitive)");
    }
    check_shown(
        r#"{{ printf "%x %d" .Values.password .Values.password }}"#,
        "(sensitive) %!d(string=(sensitive))",
    );
    check_shown(r#"{{ (dict "p" .Values.password | toYaml | fromYaml).p }}"#, "(sensitive)");
    check_shown(r#"{{ range keys (dict .Values.password 1) }}{{ . }}{{ end }}"#, "(sensitive)");
}
