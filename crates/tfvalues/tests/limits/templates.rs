//! The limits on executing templates.

use crate::project::Project;
use crate::{assert_refused, capped};

fn chart(template: &str) -> Project {
    Project::new()
        .file("app/Chart.yaml", "name: app\nversion: 1.0.0\n")
        .file("app/templates/a.yaml", template)
}

#[track_caller]
fn check(template: &str, cause: &str) {
    assert_refused(&chart(template), &["template", "app"], cause);
}

/// Checks a release whose `.Values.id` is unknown, and asserts that it is left partial because of `cause`.
#[track_caller]
fn check_around_unknown(template: &str, cause: &str) {
    let module = r#"
        variable "id" {}
        resource "helm_release" "app" {
          name   = "app"
          chart  = "./app"
          values = [yamlencode({ id = var.id })]
        }"#;
    let run = capped(&chart(template).file("main.tf", module), &["check", "--offline", "--format=json"]);
    assert!(run.status == Some(0) && run.stdout.contains(cause), "no `{cause}` in:\n{run}");
    assert_eq!(run.json()["releases"][0]["status"], "partial");
}

#[test]
fn nesting_that_only_we_refuse_is_no_error() {
    check_around_unknown(&("{{ if 1 }}".repeat(501) + &"{{ end }}".repeat(501)), "nested more than 500 deep");
}

#[test]
fn slow_actions_count_for_more() {
    let in_loop =
        |setup: &str, action: &str| [setup, "{{ range until 999999 }}", action, "{{ end }}"].concat();
    let long = "{{ $a := repeat 9000000 `a` }}{{ $b := repeat 9000000 `a` }}";
    check(&in_loop(long, "{{ $_ := eq $a $b }}"), "work through more than 1024 MiB");
    let variables = "{{ $a := 1 }}".to_owned() + &"{{ $b := 1 }}".repeat(50_000);
    check(&in_loop(&variables, "{{ $_ := $a }}"), "more than 10000000 steps");
    check(
        "{{ trimAll (print (repeat 999999 `b`) `a`) (repeat 999999 `a`) | len | print `left: ` | fail }}",
        "left: 0",
    );
}

#[test]
fn endless_work_in_a_skipped_branch() {
    let skipping = |code: &str| ["{{ if not .Values.id }}", code, "{{ end }}{{ fail `no` }}"].concat();
    let values_double = "{{ $a := 1 }}".to_owned() + &"{{ $a = or $a $a }}".repeat(64);
    check_around_unknown(&skipping(&values_double), "more than 2000000 steps");

    let call = |level: usize| format!("{{{{ include `t{level}` . }}}}");
    let define =
        |level: usize| format!("{{{{ define `t{level}` }}}}{}{{{{ end }}}}", call(level + 1).repeat(2));
    let calls_double: String = (0..64).map(define).collect();
    check_around_unknown(&(calls_double + &skipping(&call(0))), "more than 2000000 steps");

    let deep = "{{ if 1 }}".repeat(200) + &"{{ end }}".repeat(200);
    check_around_unknown(&skipping(&deep), "nested more than 200 deep");
}

#[test]
fn deep_nesting() {
    check(&format!("{{{{ {} }}}}", "(".repeat(100_000)), "nested more than 500 deep");
    check(&"{{ if 1 }}".repeat(100_000), "nested more than 500 deep");
}

#[test]
fn endless_calls() {
    for call in ["include `a` .", "template `a` .", "tpl `{{ include \"a\" . }}` ."] {
        check(&format!("{{{{ block `a` . }}}}{{{{ {call} }}}}{{{{ end }}}}"), "nested more than 1100 deep");
    }
    check("{{ $t := `{{ tpl . . }}` }}{{ tpl $t $t }}", "nested more than 1100 deep");
    let (opening, closing) = ("(print ".repeat(400), ")".repeat(400));
    check(
        &format!("{{{{ block `a` . }}}}{{{{ {opening}(include `a` .){closing} }}}}{{{{ end }}}}"),
        "open at once",
    );
}

#[test]
fn a_billion_of_anything() {
    for call in ["until 1000000000", "untilStep 0 1000000000 1", "seq 1000000000"] {
        check(&format!("{{{{ {call} }}}}"), "more than 1000000 items");
    }
    for call in
        ["repeat 1000000000 `a`", "indent 1000000000 `a`", "randAlpha 1000000000", "randBytes 1000000000"]
    {
        check(&format!("{{{{ {call} }}}}"), "longer than 32 MiB");
    }
    check("{{ range 1000000000 }}{{ end }}", "more than 10000000 steps");
}

#[test]
fn a_long_action_in_a_loop() {
    let operands = format!(" `{}`", "a".repeat(100)).repeat(1_000);
    check(
        &format!("{{{{ range 1000000 }}}}{{{{ $_ := and{operands} }}}}{{{{ end }}}}"),
        "more than 10000000 steps",
    );
}

#[test]
fn endless_output() {
    check("{{ $a := repeat 1000000 `a` }}{{ range 1000 }}{{ $a }}{{ end }}", "longer than 32 MiB");
}

#[test]
fn indentation_that_multiplies() {
    let nested = |inner: &str, encoder: &str| {
        let deepen = "{{ range 490 }}{{ $a = dict `a` $a }}{{ end }}";
        format!("{{{{ $a := {inner} }}}}{deepen}{{{{ {encoder} $a }}}}")
    };
    for encoder in ["toYaml", "toPrettyJson"] {
        check(&nested("until 900000", encoder), "longer than 32 MiB");
    }
    for word in [r#""a\n""#, "`a `"] {
        check(&nested(&format!("repeat 2000000 {word}"), "toYaml"), "longer than 32 MiB");
    }
}

#[test]
fn endless_keys() {
    check("{{ range 129 }}{{ $_ := genCA `a` 1 }}{{ end }}", "more than 1024 MiB");
    check("{{ range 33 }}{{ $_ := genPrivateKey `ed25519` }}{{ end }}", "more than 1024 MiB");
}

#[test]
fn huge_regular_expressions() {
    check(r"{{ regexMatch (repeat 1000000 `\pL`) `a` }}", "over 100000 bytes long");
    check(r"{{ regexMatch (repeat 1000 `.{1000}`) `a` }}", "compiles to over 64 MiB");
}

#[test]
fn values_that_double() {
    let doubling = |start: &str, step: &str| {
        format!("{{{{ $a := {start} }}}}{{{{ range 64 }}}}{{{{ $a = {step} }}}}{{{{ end }}}}{{{{ $a }}}}")
    };
    check(&doubling("`a`", "print $a $a"), "longer than 32 MiB");
    check(&doubling("list 1", "concat $a $a"), "more than 1000000 items");
    check(&doubling("list", "list $a $a"), "more than 1000000 members");
}

#[test]
fn many_large_values() {
    check(
        "{{ $all := list }}{{ range 1000 }}{{ $all = append $all (repeat 30000000 `a`) }}{{ end }}",
        "more than 1024 MiB",
    );
    check(
        "{{ $all := list }}{{ range 1000 }}{{ $all = append $all (until 1000000) }}{{ end }}",
        "more than 1024 MiB",
    );
}

#[test]
fn a_map_that_contains_itself() {
    for using in ["$m", "toYaml $m", "deepCopy $m", "deepEqual $m $m", "merge (dict `a` $n) $m"] {
        let maps = "{{ $m := dict }}{{ $n := dict }}{{ $_ := set $m `a` $m }}{{ $_ := set $n `a` $n }}";
        check(&format!("{maps}{{{{ {using} }}}}"), "contains itself");
    }
}

#[test]
fn a_very_deep_value_is_freed() {
    let project = chart("{{ $a := list }}{{ range 1000000 }}{{ $a = list $a }}{{ end }}");
    assert_eq!(capped(&project, &["template", "app"]).status, Some(0));
}

#[test]
fn a_date_far_away() {
    check("{{ date `2006` 999999999999 }}", "and 30 December 9999");
    check("{{ date `2006` -999999999999 }}", "between 2 January -9999");
}

#[test]
fn more_ranges_than_are_kept_leave_the_text_whole() {
    let project = chart("# {{ range 260000 }}{{ `x` }}z{{ end }}\na: 1");
    assert!(capped(&project, &["template", "app"]).stdout.contains(&"xz".repeat(260_000)));
}
