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
    check("{{ date `2006` 999999999999 }}", "beyond the year 9999");
}

#[test]
fn more_ranges_than_are_kept_leave_the_text_whole() {
    let project = chart("# {{ range 260000 }}{{ `x` }}z{{ end }}\na: 1");
    assert!(capped(&project, &["template", "app"]).stdout.contains(&"xz".repeat(260_000)));
}
