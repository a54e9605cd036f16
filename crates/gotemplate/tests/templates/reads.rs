//! Which values a template is found to have read.

use crate::support::Fixture;

/// `expected` lists the keys that were read, missing and used whole.
#[track_caller]
fn check(template: &str, expected: [&str; 3]) {
    let fixture = Fixture::new();
    fixture.render(template).unwrap();
    let reads = fixture.tracker.reads();
    let listed = [reads.read, reads.missing, reads.whole]
        .map(|paths| paths.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
    assert_eq!(listed, expected);
}

#[test]
fn keys_are_read_by_name() {
    check("{{ .Values.image.tag }}{{ .Values.image.a }}", ["image image.tag", "image.a", ""]);
    check(
        "{{ index .Values `name` }}{{ get .Values `a` }}{{ hasKey .Values `count` }}",
        ["count name", "a", ""],
    );
    check(
        "{{ dig `pull` `a` 1 .Values.image }}{{ pluck `name` .Values }}",
        ["image image.pull name", "image.pull.a", ""],
    );
    check("{{ range .Values.ports }}{{ .name }}{{ end }}", ["ports ports[0].name", "", ""]);
    check("{{ if false }}{{ .Values.name }}{{ end }}{{ if .Values.image }}{{ end }}", ["image", "", ""]);
}

#[test]
fn a_copy_stands_for_its_original() {
    check("{{ (deepCopy .Values).image.tag }}", ["image image.tag", "", ""]);
    check("{{ omit .Values.image `tag` | toYaml }}", ["image image.tag", "", "image"]);
}

#[test]
fn a_map_is_used_whole() {
    for using in
        ["toYaml $m", "$m", "keys $m", "merge dict $m | len", "range $m }}{{ end", "index $m .Values.id"]
    {
        let read = if using.contains("id") { "id image" } else { "image" };
        check(&format!("{{{{ $m := .Values.image }}}}{{{{ {using} }}}}"), [read, "", "image"]);
    }
}
