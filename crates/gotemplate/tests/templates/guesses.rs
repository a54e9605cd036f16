//! Rendering around what is not known. `?` stands for a hole, and guesses are between `«` and `»`.

use tfvalues_gotemplate::{ErrorKind, Map, Mode, Renderer, Template, TemplateSet};

use crate::support::{Fixture, bracketed};

#[track_caller]
fn check(template: &str, expected: &str) {
    let text = Fixture::new().render(template).unwrap().text;
    assert_eq!(bracketed(&text, |mark| mark.guess), expected);
}

#[test]
fn functions_give_holes() {
    check(
        "{{ .Values.id }} {{ .Values.id.a.b }} {{ add .Values.id 1 }} {{ .Values.address | b64enc }}",
        "? ? ? ?",
    );
    check("{{ .Values.address | upper | quote }} {{ .Values.id | indent 1 }}", "\"IP-?\"  ?");
    check(r#"{{ printf "%s:%d" .Values.address .Values.id }} {{ .Values.id | default "a" }}"#, "ip-?:? ?");
    check(
        r#"{{ tpl (print "{{ 1 }}" .Values.address) . }} {{ tpl (print "{{ ." .Values.id " }}") . }}"#,
        "1ip-? ?",
    );
}

#[test]
fn nothing_looks_inside_a_hole() {
    check(r#"{{ .Values.address | replace "n" "N" | trimAll "inw" }}"#, "p-?");
    check(
        "{{ trunc 2 .Values.address }} {{ trunc 5 .Values.address }} {{ len .Values.address }}",
        "ip ip-? ?",
    );
    check(r#"{{ contains "know" .Values.address }} {{ eq .Values.address "ip-unknown" }}"#, "? ?");
}

#[test]
fn the_known_part_of_a_string_can_decide() {
    check(r#"{{ hasPrefix "ip" .Values.address }} {{ hasPrefix "x" .Values.address }}"#, "true false");
    check(r#"{{ eq .Values.address "" }} {{ if .Values.address }}a{{ end }}"#, "false a");
    check("{{ if and .Values.id false }}a{{ else }}b{{ end }}", "b");
}

#[test]
fn a_branch_takes_the_likeliest_arm() {
    check("a{{ if .Values.id }}b{{ else }}c{{ end }}d", "a«b»d");
    check(r#"{{ if not .Values.id }}a{{ else if eq .Values.id "x" }}b{{ else }}c{{ end }}"#, "«c»");
    check(
        "{{ with .Values.maybe }}a{{ end }} {{ ternary 1 2 .Values.id }} {{ and .Values.id 1 }}",
        "«a» «1» «1»",
    );
    check("{{ range .Values.id }}-{{ .name }}{{ end }}.", "«-?».");
    check("{{ range until 2 }}{{ if not $.Values.id }}{{ break }}{{ end }}a{{ end }}b", "«aa»b");
}

#[test]
fn what_either_arm_changes_is_a_guess() {
    check(
        "{{ $a := 1 }}{{ $b := 2 }}{{ $c := 3 }}{{ if .Values.id }}{{ $a = 4 }}{{ else }}{{ $b = 5 }}{{ end }}{{ $a }} {{ $b }} {{ $c }}",
        "«4» «2» 3",
    );
    check(
        r#"{{ $d := dict "a" 1 }}{{ if .Values.id }}{{ $_ := set $d "b" 2 }}{{ end }}{{ $d.a }} {{ $d.b }} {{ hasKey $d "b" }}"#,
        "1 «2» «true»",
    );
}

#[test]
fn what_skipped_code_would_set_is_not_missed_for_certain() {
    let start = r#"{{ define "fill" }}{{ $_ := set .to "a" (dict "b" 1) }}{{ end }}{{ $d := dict }}"#;
    for skipped in [
        r#"{{ if CONDITION }}{{ $_ := set $d "a" (dict "b" 1) }}{{ end }}"#,
        r#"{{ if not (CONDITION) }}{{ else }}{{ $_ := dict "a" (dict "b" 1) | merge $d }}{{ end }}"#,
        r#"{{ if CONDITION }}{{ $_ := mergeOverwrite $d (fromYaml "a: {b: 1}") }}{{ end }}"#,
        r#"{{ if CONDITION }}{{ include "fill" (dict "to" $d) }}{{ end }}"#,
        r#"{{ if CONDITION }}{{ range $m := list $d }}{{ template "fill" dict "to" $m }}{{ end }}{{ end }}"#,
        r#"{{ $_ := and (CONDITION) (set $d "a" (dict "b" 1)) }}"#,
        r#"{{ range until 1 }}{{ if not (CONDITION) }}{{ break }}{{ end }}{{ $_ := set $d "a" (dict "b" 1) }}{{ end }}"#,
        r#"{{ range until 1 }}{{ if not (CONDITION) }}{{ continue }}{{ end }}{{ $d = dict "a" (dict "b" 1) }}{{ end }}"#,
    ] {
        let render = |condition| {
            let skipped = skipped.replace("CONDITION", condition);
            Fixture::new().render(&[start, &skipped, r#"{{ required "b" $d.a.b }}"#].concat())
        };
        assert_eq!(render("true").unwrap().text.as_str(), "1", "{skipped}");
        assert!(!render("false").unwrap_err().guess, "{skipped}");
        assert!(!render("not $.Values.id").expect(skipped).guessed_errors.is_empty(), "{skipped}");
    }
}

#[test]
fn skipped_code_puts_in_doubt_only_what_it_changes() {
    let skipping = |code: &str| {
        let start = r#"{{ $d := dict "a" 1 "b" 2 }}{{ if not .Values.id }}{{ $_ := "#;
        [start, code, r#" }}{{ end }}{{ $d.a }} {{ hasKey $d "a" }} {{ $d.b }} {{ .Values.name }}"#].concat()
    };
    check(&skipping(r#"set $d "a" 3"#), "«1» true 2 web");
    check(&skipping(r#"unset $d "a""#), "«1» «true» 2 web");
    check(&skipping(r#"mergeOverwrite $d (dict "b" 3)"#), "1 true «2» web");
    check(&skipping(r#"set (deepCopy $d) "a" 3"#), "1 true 2 web");
    check(&skipping(r#"set .Values "name" 3"#), "1 true 2 «web»");
}

#[test]
fn no_failure_is_certain_after_a_file_that_a_limit_ended() {
    let mut set = TemplateSet::new();
    for (name, source) in [("first", "{{ until 1000001 }}{{ set . `a` dict }}"), ("second", "{{ .a.b }}")] {
        set.add(name, Template::parse(source.into()).unwrap().into());
    }
    let (mut renderer, dot) = (Renderer::new(&set, Mode::StandIn), Map::new().into());
    assert_eq!(renderer.render("first", &dot).unwrap_err().kind, ErrorKind::Limit);
    assert_eq!(renderer.render("second", &dot).unwrap().guessed_errors.len(), 1);
}

#[test]
fn doubted_keys_stay_in_doubt_through_an_encoding() {
    let start = r#"{{ $d := dict "a" 1 }}{{ if not .Values.id }}{{ $_ := set $d "b" 2 }}{{ end }}"#;
    for trip in ["toYaml | fromYaml", "toYamlPretty | fromYaml", "toJson | fromJson"] {
        check(
            &format!(r#"{start}{{{{ $e := $d | {trip} }}}}{{{{ $e.a }}}} {{{{ hasKey $e "b" }}}}"#),
            "1 «false»",
        );
    }
}

#[test]
fn a_filtered_list_is_a_guess_if_an_unknown_decides_what_stays() {
    let check_length = |call: &str, expected| check(&format!("{{{{ len ({call}) }}}}"), expected);
    check_length("compact (list `a` .Values.id)", "«2»");
    check_length("uniq (list `a` .Values.id)", "«2»");
    check_length("without (list `a` .Values.address) `ip-1`", "«2»");
    check_length("compact (list `` .Values.address)", "1");
    check_length("without (list `a` .Values.address) `a`", "1");
}

#[test]
fn text_that_may_be_missing_puts_later_branches_in_doubt() {
    let define = r#"{{ define "t" }}{{ if not .Values.id }}a: 1{{ end }}{{ end }}"#;
    check(&format!(r#"{define}{{{{ if include "t" . | trim }}}}a{{{{ else }}}}b{{{{ end }}}}"#), "«b»");
    check(&format!(r#"{define}{{{{ hasKey (include "t" . | fromYaml) "a" }}}}"#), "«false»");
}

#[test]
fn an_unknown_map_is_open() {
    check(r#"{{ $m := merge (dict "a" 1) .Values.id }}{{ $m.a }} {{ $m.b }} {{ len $m }}"#, "1 ? ?");
    check(r#"{{ (mergeOverwrite (dict "a" 1) .Values.id).a }} {{ dig "a" "b" 1 .Values.id }}"#, "«1» ?");
}

#[test]
fn a_guess_says_where_and_why() {
    let fixture = Fixture::new();
    let rendered = fixture
        .render(r#"{{ if not .Values.id }}{{ end }}{{ if lookup "v1" "Pod" "" "" }}{{ end }}"#)
        .unwrap();
    let [unknown, lookup] = &rendered.guesses[..] else { panic!("{:?}", rendered.guesses) };
    assert_eq!(fixture.written(unknown.span), "not .Values.id");
    assert_eq!(&*unknown.unknown.as_ref().unwrap().causes()[0].subject, "aws_instance.web");
    assert!(lookup.unknown.is_none() && fixture.written(lookup.mark.span()).starts_with("lookup"));
    assert!(fixture.render("{{ if .Values.name }}{{ .Values.id }}{{ end }}").unwrap().guesses.is_empty());
}

#[test]
fn a_failure_that_rests_on_a_guess_is_noted_and_passed() {
    let template =
        r#"{{ if .Values.id }}{{ fail "no" }}{{ end }}a{{ index (lookup "v1" "Secret" "" "").data "k" }}b"#;
    let rendered = Fixture::new().render(template).unwrap();
    assert_eq!(bracketed(&rendered.text, |_| false), "a?b");
    let noted: Vec<_> = rendered.guessed_errors.iter().map(|error| (error.kind, error.guess)).collect();
    assert_eq!(noted, [(ErrorKind::Fail, true), (ErrorKind::NilPointer, true)]);
}

#[test]
fn a_failure_after_a_guess_still_counts() {
    for failing in ["{{ .Values.missing.a }}", "{{ fail .Values.address }}", "{{ .Values.address.a }}"] {
        let error =
            Fixture::new().render(&format!("{{{{ if .Values.id }}}}a{{{{ end }}}}{failing}")).unwrap_err();
        assert!(!error.guess, "{failing}");
    }
}

#[test]
fn recursion_into_an_unknown_ends() {
    check(
        r#"{{ define "r" }}{{ range . }}a{{ include "r" . }}{{ end }}{{ end }}{{ include "r" .Values.id }}"#,
        "«aaaa?»",
    );
}

#[test]
fn stand_ins_are_steady_guesses() {
    for call in [
        "randAlphaNum 8",
        "uuidv4",
        "now",
        r#"now | date "2006""#,
        r#"(genCA "a" 1).Key"#,
        r#"htpasswd "a" "b""#,
    ] {
        let render = || Fixture::new().render(&format!("{{{{ {call} }}}}")).unwrap().text;
        assert_eq!(render(), render());
        assert!(render().pieces().all(|piece| piece.mark().guess), "{call}");
    }
}
