//! What may be said of a release when something about it is unknown, off, shared or missing.

use crate::fixtures::{MISSPELT, PROVIDER, check, findings, release, release_with, root, with_chart};

const PROVIDER_3: &str = "terraform {\n  required_providers {\n    helm = { version = \"~> 3.0\" }\n  }\n}\n";
const WRONG_TYPE: &str = "values = [yamlencode({ replicas = \"many\" })]";

#[track_caller]
fn check_source(source: &str, arguments: &[&str], expected: &[&str]) {
    assert_eq!(findings(&with_chart().file("main.tf", source), arguments), expected);
}

#[track_caller]
fn check_arguments(arguments: &str, rest: &str, expected: &[&str]) {
    check_source(&(release_with(0, arguments) + rest + PROVIDER), &[], expected);
}

fn status(source: &str) -> String {
    let release = &check(&with_chart().file("main.tf", source), &[]).json()["releases"][0];
    format!("{}: {}", release["status"].as_str().unwrap(), release["reason"].as_str().unwrap_or_default())
}

#[test]
fn an_unknown_leaf_is_checked_around() {
    let source = root(0, "{ replicas = aws_thing.a.size, security = { runAsUser = \"x\" } }")
        + "resource \"aws_thing\" \"a\" {}\n";
    check_source(&source, &[], &["main.tf:4 error wrong-type"]);
    assert_eq!(status(&source), "checked: ");
}

#[test]
fn what_an_unknown_entry_could_override_is_no_error() {
    let arguments = "values = [yamlencode({ replicas = \"many\" }), var.extra]";
    check_arguments(arguments, "variable \"extra\" {}\n", &["main.tf:4 warning wrong-type"]);
    let source = release_with(0, arguments) + "variable \"extra\" {}\n";
    assert_eq!(status(&source), "partial: a whole entry of its values depends on var.extra");
}

#[test]
fn what_another_program_or_an_earlier_release_could_mend_is_no_error() {
    check_arguments(WRONG_TYPE, "", &["main.tf:4 error wrong-type"]);
    for more in [
        "postrender = { binary_path = \"mend\" }",
        "reuse_values = true",
        "count = length(aws_thing.a.zones)",
    ] {
        check_arguments(
            &format!("{WRONG_TYPE}\n  {more}"),
            "resource \"aws_thing\" \"a\" {}\n",
            &["main.tf:4 warning wrong-type"],
        );
    }
}

#[test]
fn a_release_that_is_off_is_checked_on_request_and_for_its_syntax() {
    let source = release_with(0, &format!("{WRONG_TYPE}\n  count = 0")) + PROVIDER;
    check_source(&source, &[], &[]);
    check_source(&source, &["--include-off"], &["main.tf:4 warning wrong-type"]);
    let blocks = "set {\n    name  = \"replicas\"\n    value = 2\n  }\n  count = 0";
    check_arguments(blocks, PROVIDER_3, &["main.tf:4 error provider-syntax"]);
}

#[test]
fn an_empty_default_is_a_fault_only_where_no_caller_can_replace_it() {
    let source =
        release(0, "{ security = { runAsUser = var.user } }") + "variable \"user\" { default = \"\" }\n";
    check_source(&source, &[], &["main.tf:6 note wrong-type"]);
    check_source(&(source + PROVIDER), &[], &["main.tf:6 error wrong-type"]);
}

#[test]
fn what_is_built_from_an_empty_default_rests_on_it() {
    let declared =
        "variable \"x\" { default = \"\" }\nvariable \"list\" { default = [] }\nlocals { x = var.x }\n";
    for built in [
        r#""${var.x}a""#,
        r#""a${local.x}""#,
        r#"format("%sa", var.x)"#,
        r#""a${join(",", toset(var.list))}""#,
    ] {
        let source = release(0, &format!("{{ replicas = {built} }}")) + declared;
        check_source(&source, &[], &["main.tf:4 note wrong-type"]);
        check_source(&(source + PROVIDER), &[], &["main.tf:4 error wrong-type"]);
    }
}

#[test]
fn a_document_does_not_rest_on_an_empty_default_in_another_line() {
    for document in [r##""replicas: many\n# ${var.x}""##, r##"format("replicas: many\n# %s", var.x)"##] {
        let source =
            release_with(0, &format!("values = [{document}]")) + "variable \"x\" { default = \"\" }\n";
        check_source(&source, &[], &["main.tf:4 error wrong-type"]);
    }
}

#[test]
fn an_empty_member_of_a_default_awaits_a_caller_and_its_neighbour_does_not() {
    let declared = "variable \"x\" { default = { empty = \"\", full = \"many\" } }\n";
    check_source(&(release(0, "{ replicas = var.x.full }") + declared), &[], &["main.tf:6 error wrong-type"]);
    let source = release(0, "{ security = { runAsUser = var.x.empty } }") + declared;
    check_source(&source, &[], &["main.tf:6 note wrong-type"]);
}

#[test]
fn a_key_that_only_forces_an_upgrade_is_a_note() {
    for trigger in ["timestamp()", "sha1(\"a\")", "filemd5(\"chart/values.yaml\")"] {
        let set = format!("set = [{{ name = \"trigger\", value = {trigger} }}]");
        check_arguments(&set, "", &["main.tf:4 note unread-key"]);
        check_source(&root(0, &format!("{{ trigger = {trigger} }}")), &[], &["main.tf:4 note unread-key"]);
    }
    check_source(&root(0, "{ trigger = \"a\" }"), &[], &["main.tf:4 warning unread-key"]);
    check_source(&root(0, "{ replcias = sha1(\"a\") }"), &[], &["main.tf:4 warning unread-key"]);
}

#[test]
fn a_gap_whose_cause_is_a_note_points_to_the_notes() {
    let project = with_chart().file("main.tf", release_with(0, "values = [file(\"of-the-caller.yaml\")]"));
    assert_eq!(findings(&project, &[]), ["main.tf:4 note unreadable-file"]);
    assert!(project.run(&["check", "--offline"]).stdout.contains("help: --show-notes says what it lacks"));
}

#[test]
fn one_cause_in_many_instances_is_one_finding_and_one_fix() {
    let arguments = format!("values = [yamlencode({MISSPELT})]\n  for_each = toset([\"a\", \"b\", \"c\"])");
    let project = with_chart().file("main.tf", release_with(0, &arguments) + PROVIDER);
    assert_eq!(findings(&project, &[]), ["main.tf:4 warning unknown-field"]);
    assert_eq!(project.run(&["check", "--offline", "--fix"]).status, Some(0));
}

#[test]
fn a_fix_that_would_change_another_release_is_refused() {
    let other = "resource \"helm_release\" \"other\" {\n  name = \"other\"\n  chart = \"repo/other\"\n  values = [yamlencode(local.shared)]\n}\n";
    let source = root(0, "local.shared") + other + &format!("locals {{\n  shared = {MISSPELT}\n}}\n");
    let project = with_chart().file("main.tf", &source);
    assert_eq!(project.run(&["check", "--offline", "--fix", "--unsafe-fixes"]).status, Some(1));
    assert_eq!(std::fs::read_to_string(project.path("main.tf")).unwrap(), source);
}

#[test]
fn a_key_that_is_shared_with_another_chart_may_be_meant_for_that_one() {
    let shared = root(0, "local.shared") + "locals {\n  shared = { dashboards = true }\n}\n";
    check_source(&shared, &[], &["main.tf:8 warning unread-key"]);
    let other = "resource \"helm_release\" \"other\" {\n  name = \"other\"\n  chart = \"repo/other\"\n  values = [yamlencode(local.shared)]\n}\n";
    check_source(&(shared + other), &[], &["main.tf:8 note unread-key"]);
}

#[test]
fn a_missing_chart_is_located_and_the_other_releases_are_still_checked() {
    let lost = "resource \"helm_release\" \"lost\" {\n  name = \"lost\"\n  chart = \"./chrat\"\n}\n";
    check_source(
        &(root(0, MISSPELT) + lost),
        &[],
        &["main.tf:4 warning unknown-field", "main.tf:9 error chart-not-found"],
    );
}

#[test]
fn an_empty_string_is_blamed_though_it_prints_nothing() {
    let volume = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - name: a\n      image: {{ .Values.image }}\n";
    let source = root(0, "{ image = var.image }") + "variable \"image\" {}\n";
    let project = with_chart()
        .file("chart/templates/pod.yaml", volume)
        .file("main.tf", source)
        .file("terraform.tfvars", "image = \"\"\n");
    assert_eq!(findings(&project, &[]), ["terraform.tfvars:1 error missing-field"]);
}

#[test]
fn the_provider_block_is_rewritten_for_provider_3() {
    let provider = "provider \"helm\" {\n  kubernetes {\n    host = \"h\"\n    exec {\n      command = \"c\"\n    }\n  }\n}\n";
    let project = with_chart().file("main.tf", release(0, "{}") + PROVIDER_3).file("provider.tf", provider);
    assert_eq!(project.run(&["check", "--offline", "--fix"]).status, Some(0));
    let rewritten = provider.replace("kubernetes {", "kubernetes = {").replace("exec {", "exec = {");
    assert_eq!(std::fs::read_to_string(project.path("provider.tf")).unwrap(), rewritten);
}

#[test]
fn manifests_are_checked_like_a_charts_objects() {
    let kubectl = "resource \"kubectl_manifest\" \"a\" {\n  yaml_body = <<-YAML\n    apiVersion: v1\n    kind: ConfigMap\n    metadata:\n      name: a\n    data:\n      port: 80\n  YAML\n}\n";
    check_source(&format!("{kubectl}{PROVIDER}"), &[], &["main.tf:8 error wrong-type"]);
    // This provider converts the number, so only the field is left.
    let typed = "resource \"kubernetes_manifest\" \"a\" {\n  manifest = {\n    apiVersion = \"v1\"\n    kind = \"ConfigMap\"\n    metadata = { name = \"a\", lables = {} }\n    data = { port = 80 }\n  }\n}\n";
    check_source(&format!("{typed}{PROVIDER}"), &[], &["main.tf:5 warning unknown-field"]);
}

#[test]
fn a_kubectl_manifest_loses_its_later_documents() {
    let manifest = |rest: &str| {
        let first = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n";
        format!(
            "resource \"kubectl_manifest\" \"a\" {{\n  yaml_body = <<EOT\n---\n{first}---\n{rest}EOT\n}}\n{PROVIDER}"
        )
    };
    check_source(&manifest("kind: Namespace\n"), &[], &["main.tf:8 warning extra-document"]);
    check_source(&manifest("# no more\n"), &[], &[]);
}

#[test]
fn a_custom_resource_is_checked_against_the_definition_that_another_release_installs() {
    let definition = include_str!("../data/faults/charts/scaler/crds/scalingpolicies.yaml");
    let policy = "apiVersion: scaler.example.com/v1alpha1\nkind: ScalingPolicy\nmetadata: {name: a}\nspec: {maxReplicas: {{ .Values.most }} }\n";
    let source = root(0, "{ most = \"ten\" }");
    let project = with_chart().file("chart/templates/policy.yaml", policy).file("main.tf", &source);
    assert_eq!(check(&project, &[]).json()["releases"][0]["status"], "partial");
    let operator = "resource \"helm_release\" \"crds\" {\n  name = \"crds\"\n  chart = \"./crds\"\n}\n";
    let project = project
        .file("crds/Chart.yaml", "apiVersion: v2\nname: crds\nversion: 1.0.0\n")
        .file("crds/crds/a.yaml", definition);
    assert_eq!(findings(&project.file("main.tf", source + operator), &[]), ["main.tf:4 error wrong-type"]);
}

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  annotations: {{ toJson .Values.podAnnotations }}\nspec:\n  containers:\n    - name: a\n      image: {{ .Values.image }}\n";

#[test]
fn a_value_that_empties_a_field_beside_a_guess_is_a_warning() {
    let guessing = format!("{{{{ if lookup \"v1\" \"Pod\" \"\" \"\" }}}}# found{{{{ end }}}}\n{POD}");
    let project = with_chart()
        .file("chart/templates/pod.yaml", guessing)
        .file("chart/values.yaml", "replicas: 1\nimage: web\n");
    assert_eq!(
        findings(&project.file("main.tf", root(0, "{ image = \"\" }")), &[]),
        ["main.tf:4 warning missing-field"]
    );
}

#[test]
fn hooks_that_are_switched_off_are_not_validated() {
    let values =
        "values = [yamlencode({ image = 1, podAnnotations = { \"helm.sh/hook\" = \"pre-install\" } })]";
    let project = with_chart()
        .file("chart/templates/pod.yaml", POD)
        .file("main.tf", release_with(0, values) + PROVIDER);
    assert_eq!(findings(&project, &[]), ["main.tf:4 error wrong-type"]);
    let project =
        project.file("main.tf", release_with(0, &format!("{values}\n  disable_webhooks = true")) + PROVIDER);
    assert_eq!(findings(&project, &[]), [""; 0]);
}

#[test]
fn what_follows_only_from_guessing_about_an_unknown_is_a_note() {
    let budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec:\n  selector: {{ .Values.selector }}\n  {{ with .Values.least }}minAvailable: {{ . }}{{ end }}\n  {{ with .Values.most }}maxUnavailable: {{ . }}{{ end }}\n";
    for values in ["{ least = var.a, most = var.a }", "{ selector = \"${var.a}x\" }"] {
        let source = root(0, values) + "variable \"a\" {}\n";
        let project = with_chart().file("chart/templates/budget.yaml", budget).file("main.tf", source);
        let run = check(&project, &[]);
        assert_eq!(run.status, Some(0), "{run}");
    }
}

#[test]
fn a_reusable_modules_manifest_may_get_what_it_lacks_from_the_caller() {
    let service = "resource \"kubectl_manifest\" \"a\" {\n  yaml_body = yamlencode({\n    apiVersion = \"v1\", kind = \"Service\", metadata = { name = \"a\" }\n    spec = { ports = [for port in var.ports : { port = port }] }\n  })\n}\nvariable \"ports\" { default = [] }\n";
    check_source(service, &[], &["main.tf:4 note missing-field"]);
    check_source(&format!("{service}{PROVIDER}"), &[], &["main.tf:4 error missing-field"]);
}

#[test]
fn a_mirrored_folder_is_not_blamed_for_dependencies_that_its_archive_has() {
    let outer = "apiVersion: v2\nname: outer\nversion: 1.0.0\ndependencies: [{name: web, version: 1.0.0, repository: '@acme'}]\n";
    for project in [with_chart, crate::project::Project::new] {
        let findings_for = |chart: &str| {
            let source = format!(
                "resource \"helm_release\" \"a\" {{\nname = \"a\"\nchart = \"{chart}\"\nversion = \"1.0.0\"\n}}\n"
            );
            let project =
                project().file("mirror/acme/outer/Chart.yaml", outer).file("main.tf", source + PROVIDER);
            findings(&project, &["--chart-mirror", "."])
        };
        assert_eq!(findings_for("acme/outer"), [""; 0]);
        assert_eq!(findings_for("./mirror/acme/outer"), ["main.tf:3 error missing-dependency"]);
    }
}
