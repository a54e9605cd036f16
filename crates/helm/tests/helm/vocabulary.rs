//! Which unread keys a chart knows, and what the others were meant to be.

use tfvalues_helm::{Standing, UnreadKey, unread_keys};

use crate::support::{Fixture, chart_file};

fn unread(fixture: &Fixture, values: &str) -> Vec<UnreadKey> {
    let user = fixture.values(values);
    unread_keys(&fixture.chart, &user, &fixture.render(&user))
}

#[track_caller]
fn check(fixture: &Fixture, values: &str, expected: &[&str]) {
    let describe = |key: UnreadKey| {
        let meant = key.suggestions.first().map(|best| format!(" {:?} {}", best.slip, best.to));
        format!("{:?} {}{}", key.standing, key.path, meant.unwrap_or_default())
    };
    assert_eq!(Vec::from_iter(unread(fixture, values).into_iter().map(describe)), expected);
}

/// `action` stands in a dead branch, and could read `a.key` but not `a.other`.
#[track_caller]
fn check_dead_branch(action: &str) {
    const HELPERS: &str = r#"
        {{ define "direct" }}{{ .key }}{{ end }}
        {{ define "wrapped" }}{{ include "direct" (index .context.Values .name) }}{{ end }}
        {{ define "listed" }}{{ (index . 1).key }}{{ toYaml (first .) }}{{ end }}
        {{ define "fills" }}{{ $_ := set .into "found" .from.Values.a }}{{ end }}
        {{ define "endless" }}{{ .Values.a.key }}{{ include "endless" . }}{{ end }}"#;
    let template = format!("{{{{ if false }}}}{action}{{{{ end }}}}");
    let fixture = Fixture::new(&[("templates/_helpers.tpl", HELPERS), ("templates/a.yaml", &template)]);
    check(&fixture, "a: {key: 1, other: 2}", &["Known a", "Unknown a.other"]);
}

#[test]
fn a_dead_branch_names_a_key_in_any_of_these_ways() {
    for action in [
        "{{ .Values.a.key }}",
        "{{ with .Values.a }}{{ .key }}{{ end }}",
        "{{ $a := dict }}{{ if .x }}{{ $a = $.Values.a }}{{ end }}{{ $a.key }}",
        "{{ (.Values.a | default dict).key }}",
        r#"{{ index .Values "a" "key" }}"#,
        r#"{{ dig "a" "key" 1 .Values.AsMap }}"#,
        r#"{{ hasKey .Values.a "key" }}"#,
        r#"{{ pluck "key" .Values.a | first }}"#,
        r#"{{ pick .Values.a "key" | toYaml }}"#,
        r#"{{ range list "a" "b" }}{{ (get $.Values .).key }}{{ end }}"#,
        "{{ (mergeOverwrite (deepCopy .Values.b) (dict)).x }}{{ (merge (dict) .Values.a).key }}",
        r#"{{ $at := .Values }}{{ range splitList "." "a.key" }}{{ $at = index $at . }}{{ end }}{{ toYaml $at }}"#,
        r#"{{ range list "key" }}{{ if eq . "" }}{{ $.Values.a.other }}{{ end }}{{ get $.Values.a . }}{{ end }}"#,
        "{{ $a := .Values.a }}{{ if .x }}{{ $a = dict }}{{ end }}{{ $a.key }}",
        "{{ $_ := merge .Values.b .Values.a }}{{ .Values.b.key }}",
        r#"{{ $_ := set .Values "b" .Values.a }}{{ .Values.b.key }}"#,
        r#"{{ template "direct" .Values.a }}"#,
        r#"{{ include (printf "%srect" .x) .Values.a }}"#,
        r#"{{ include "wrapped" (dict "context" $ "name" "a") }}"#,
        r#"{{ include "listed" (list .Values.b .Values.a) }}"#,
        r#"{{ $d := dict }}{{ include "fills" (dict "into" $d "from" $) }}{{ $d.found.key }}"#,
        r#"{{ include "endless" . }}"#,
        r#"{{ tpl "{{ .a.key }}" .Values }}"#,
    ] {
        check_dead_branch(action);
    }
}

fn application() -> Fixture {
    const TEMPLATE: &str = r#"
        image: {{ .Values.image.tag }} {{ .Values.replicaCount }} {{ .Values.server.logLevel }}
        labels: {{ toJson .Values.podLabels }}
        greeting: {{ tpl .Values.greeting . }}
        hosts: {{ range .Values.hosts }}{{ .name }}{{ end }}
        pools: {{ range $name, $pool := .Values.pools }}{{ $pool.size }}{{ end }}
        {{- if .Values.metrics.enabled }}{{ toYaml .Values.metrics.resources }}{{ end }}"#;
    const DEFAULTS: &str = "{image: {tag: v1}, server: {}, greeting: hi, metrics: {enabled: false, port: 1}}";
    let listed =
        chart_file("app") + "dependencies: [{name: redis, version: 1.x, alias: cache, condition: useCache}]";
    Fixture::new(&[
        ("Chart.yaml", &listed),
        ("values.yaml", DEFAULTS),
        ("values.schema.json", r#"{"properties": {"documented": {}}}"#),
        ("templates/a.yaml", TEMPLATE),
        ("charts/redis/templates/a.yaml", "a: {{ .Values.maxMemory }} {{ .Values.global.region }}"),
    ])
}

#[test]
fn keys_that_have_an_effect_are_not_listed() {
    let values =
        "{image: {tag: null}, podLabels: {a: b}, useCache: true, cache: {maxMemory: 1}, global: {region: eu},
        hosts: [{name: a}], pools: {spot: {size: 1}}, greeting: '{{ .Values.own }}', own: 1}";
    check(&application(), values, &[]);
}

#[test]
fn keys_of_a_feature_that_is_off_are_known() {
    let fixture = application();
    check(
        &fixture,
        "metrics: {port: 2, resources: {limits: {cpu: 1}}}",
        &["Known metrics.port", "Known metrics.resources"],
    );
    check(
        &fixture,
        "{useCache: false, cache: {maxMemory: 1}, global: {region: eu}}",
        &["Known cache", "Known global"],
    );
    check(&fixture, "documented: 1", &["Known documented"]);
    check(&fixture, "{greeting: '{{ if false }}{{ .Values.own }}{{ end }}', own: 1}", &["Known own"]);
}

#[test]
fn each_kind_of_slip_gets_its_right_path() {
    let fixture = application();
    for (values, expected) in [
        ("imgae: {tag: v2}", "imgae Misspelt image"),
        ("hosts: [{nmae: a}]", "hosts[0].nmae Misspelt hosts[0].name"),
        ("pools: {spot: {Size: 1}}", "pools.spot.Size Misspelt pools.spot.size"),
        ("global: {regoin: eu}", "global.regoin Misspelt global.region"),
        ("replicas: 2", "replicas Reworded replicaCount"),
        ("logLevel: debug", "logLevel Moved server.logLevel"),
        ("{logLevel: debug, server: {logLevel: info}}", "logLevel"),
        ("imageTag: v2", "imageTag Moved image.tag"),
        ("app: {replicaCount: 2}", "app Moved replicaCount"),
        ("image.tag: v2", r#"["image.tag"] Dotted image.tag"#),
        (
            "podLabels.example.com/team: a",
            r#"["podLabels.example.com/team"] Dotted podLabels["example.com/team"]"#,
        ),
        ("maxMemory: 1", "maxMemory SubchartLevel cache.maxMemory"),
        ("redis: {maxMemory: 1}", "redis Alias cache"),
        ("nothingLikeIt: {at: all}", "nothingLikeIt"),
    ] {
        check(&fixture, values, &[&format!("Unknown {expected}")]);
    }
}

#[test]
fn a_key_that_could_be_passed_on_is_only_doubted() {
    for template in ["{{ if false }}{{ .Values.a }}{{ toYaml .Values }}{{ end }}", "{{ .Values.a }}{{ broken"]
    {
        let keys = unread(&Fixture::new(&[("templates/a.yaml", template)]), "anything: 1");
        assert_eq!(keys[0].standing, Standing::Doubtful);
    }
}

#[test]
fn a_common_word_in_an_unrelated_place_is_not_suggested() {
    let fixture = Fixture::new(&[("values.yaml", "{web: {port: 1}, db: {backup: {server: x}}}")]);
    check(&fixture, "web: {server: x}", &["Known web", "Unknown web.server"]);
    check(&fixture, "server: x", &["Unknown server Moved db.backup.server"]);
}

#[test]
fn a_generic_key_moves_only_with_its_parent() {
    let fixture =
        Fixture::new(&[("values.yaml", "{policy: {enabled: false}, scaling: {pods: {enabled: false}}}")]);
    check(&fixture, "metrics: {enabled: true}", &["Unknown metrics"]);
    check(
        &fixture,
        "scaling: {enabled: true}",
        &["Known scaling", "Unknown scaling.enabled Moved scaling.pods.enabled"],
    );
}
