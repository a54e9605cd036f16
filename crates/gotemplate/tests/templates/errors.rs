//! What an error knows besides its message.

use tfvalues_gotemplate::ErrorKind;

use crate::support::Fixture;

/// `expected` is the text that failed, then that of the first value at fault, then the key that was empty.
#[track_caller]
fn check(template: &str, kind: ErrorKind, expected: [&str; 3]) {
    let fixture = Fixture::new();
    let error = fixture.render(template).unwrap_err();
    let operand = error.operands.first().map(|mark| fixture.written(mark.span())).unwrap_or_default();
    let path = error.path.as_ref().map(ToString::to_string).unwrap_or_default();
    assert_eq!((error.kind, [&*fixture.written(error.span), &operand, &path]), (kind, expected));
}

#[test]
fn an_error_names_its_place_and_its_values() {
    check("{{ .Values.image.a.b }}", ErrorKind::NilPointer, [".Values.image.a.b", "", "image.a"]);
    check("{{ .Values.image.a | b64enc }}", ErrorKind::WrongType, ["b64enc", "", "image.a"]);
    check("{{ upper .Values.count }}", ErrorKind::WrongType, [".Values.count", "3", ""]);
    check("{{ .Values.name.a }}", ErrorKind::WrongType, [".Values.name.a", "web", ""]);
    check("{{ range .Values.name }}{{ end }}", ErrorKind::WrongType, [".Values.name", "web", ""]);
    check("{{ eq 1 .Values.count }}", ErrorKind::Comparison, ["eq 1 .Values.count", "3", ""]);
    check(
        "{{ required `a` .Values.empty }}",
        ErrorKind::Required,
        ["required `a` .Values.empty", "''", "empty"],
    );
    check("{{ if eq .Values.name `web` }}{{ fail `a` }}{{ end }}", ErrorKind::Fail, ["fail `a`", "web", ""]);
    check("{{ semver .Values.name }}", ErrorKind::Other, ["semver .Values.name", "web", ""]);
    check("{{ include `a` . }}", ErrorKind::NoTemplate, ["include `a` .", "a", ""]);
    check("a {{ nosuch }}", ErrorKind::Parse, ["nosuch", "nosuch", ""]);
}

#[test]
fn what_only_we_refuse_is_a_limit_even_where_errors_are_swallowed() {
    for call in ["now.Location", "toDate `2006-01-02` `9999-12-31`", "regexMatch (repeat 100001 `a`) `a`"] {
        let error = Fixture::new().render(&format!("{{{{ {call} }}}}")).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Limit, "{call}");
    }
}

#[test]
fn an_error_inside_tpl_points_into_the_value() {
    let fixture = Fixture::new();
    let error =
        fixture.render("{{ define `t` }}{{ tpl .Values.broken . }}{{ end }}{{ include `t` . }}").unwrap_err();
    assert!(error.span.is_supplied() && fixture.written(error.span).contains(".Values.missing.deeper"));
    let calls: Vec<_> = error.stack.iter().map(|caller| fixture.written(caller.span)).collect();
    assert_eq!(calls, ["tpl .Values.broken .", "include `t` ."]);
}

#[test]
fn no_message_holds_a_secret() {
    let calls = [
        "fail (print `bad ` $p)",
        "range $p }}{{ end",
        "include $p .",
        "tpl (print `{{ ` $p ` }}`) .",
        "tpl (print `{{ .Values.a.` $p ` }}`) .",
        "regexFind (print `(` $p) ``",
        "semverCompare $p `1`",
        "urlParse (print `:` $p)",
        "mustToDate `2006` $p",
        "eq (list $p) (list $p)",
        "genSelfSignedCert `a` (list $p) nil 1",
        ".Values.Table $p",
    ];
    for call in calls {
        let error =
            Fixture::new().render(&format!("{{{{ $p := .Values.password }}}}{{{{ {call} }}}}")).unwrap_err();
        assert!(
            error.message.as_str().contains("SECRET") && !format!("{error} {error:?}").contains("SECRET"),
            "{call}"
        );
    }
}
