use crate::{Project, causes};

const NAMESPACE: &str = r#"
resource "kubernetes_namespace" "apps" {
  count   = 1
  timeout = null
  port    = 80
  zones   = ["b", "a"]
  quota   = { cpu = "1" }
  metadata {
    name   = "apps"
    labels = { team = "web" }
  }
}
"#;

#[test]
fn configured_arguments_are_known() {
    let project = Project::new(NAMESPACE);
    for expression in [
        "kubernetes_namespace.apps[0].metadata.0.name",
        "kubernetes_namespace.apps[0].metadata.name",
        "keys({ for k, _ in kubernetes_namespace.apps[0].metadata[0].labels : \"apps\" => k })[0]",
        "one(kubernetes_namespace.apps[*].metadata[0].name)",
        "[for it in kubernetes_namespace.apps : it.metadata[0].name][0]",
    ] {
        let value = project.value(expression);
        assert_eq!((value.as_str(), value.mark.guess), (Some("apps"), false), "{expression}");
    }
}

#[test]
fn what_a_provider_could_fill_in_is_never_absent_or_null() {
    let project = Project::new(NAMESPACE);
    for (rest, attribute) in [
        ("[0].id", "id"),
        ("[0].timeout", "timeout"),
        ("[0].metadata[0].uid", "metadata"),
        ("[0].metadata[1].name", "metadata"),
        ("[0].metadata[0].labels.other", "metadata"),
        ("[*].metadata[0].uid", "metadata"),
        ("[*].quota.used", "quota"),
        ("[*].status[0].phase", "status"),
    ] {
        let value = project.value(&format!("try(kubernetes_namespace.apps{rest}, 1)"));
        assert_eq!(causes(&value), [format!("Resource kubernetes_namespace.apps[0] {attribute}")], "{rest}");
    }
}

#[test]
fn what_a_provider_could_retype_is_a_guess() {
    let project = Project::new(&format!(
        "{NAMESPACE}resource \"t\" \"x\" {{ for_each = kubernetes_namespace.apps[0].zones }}"
    ));
    assert!(project.value("kubernetes_namespace.apps[0].port").mark.guess);
    assert_eq!((project.findings().len(), project.instances("t").len()), (0, 2));
}

#[test]
fn passwords_are_secret_whether_known_or_not() {
    let project = Project::new(
        r#"
        resource "random_password" "this" { count = 1 }
        resource "aws_db_instance" "this" { password = "hunter2" }
        ephemeral "vault_token" "this" {}
        "#,
    );
    for secret in
        ["random_password.this[*].result", "aws_db_instance.this.password", "ephemeral.vault_token.this.id"]
    {
        assert!(project.value(secret).has_secret(), "{secret}");
    }
    assert!(!project.value("random_password.this[0].length").has_secret());
}

#[test]
fn template_file_renders_around_unknowns_and_with_strings() {
    let project = Project::new(
        r#"
        resource "r" "x" {}
        data "template_file" "this" {
          template = file("values.tpl")
          vars     = { on = true, id = r.x.id }
        }
        --- values.tpl
${on == "true"} ${id}"#,
    );
    assert_eq!(
        project.value("data.template_file.this.rendered").as_text().unwrap().to_string(),
        "true (unknown)\n"
    );
}

#[test]
fn local_file_is_read_unless_a_resource_may_write_it_first() {
    let project = Project::new(
        r#"
        resource "local_file" "written" { filename = "a.txt" }
        data "local_file" "settled" { filename = "a.txt" }
        data "local_file" "written" { filename = local_file.written.filename }
        data "local_file" "absent" { filename = "b.txt" }
        --- a.txt
text"#,
    );
    assert_eq!(project.value("data.local_file.settled.content").as_str(), Some("text\n"));
    assert_eq!(
        causes(&project.value("data.local_file.written.content")),
        ["DataSource data.local_file.written content"]
    );
    assert_eq!(
        causes(&project.value("data.local_file.absent.content")),
        ["DataSource data.local_file.absent content"]
    );
}

#[test]
fn deep_merge_merges_maps_and_replaces_or_appends_lists() {
    let project = Project::new(
        r#"
        variable "given" {}
        locals { input = ["a: {b: 1, l: [1]}", "", "a: {c: 2, l: [2]}"] }
        data "utils_deep_merge_yaml" "plain" { input = local.input }
        data "utils_deep_merge_yaml" "unknown" { input = concat(local.input, [var.given]) }
        data "utils_deep_merge_json" "appending" {
          input       = [jsonencode({ l = [1] }), jsonencode({ l = [2] })]
          append_list = true
        }
        "#,
    );
    assert_eq!(
        project.shown("yamldecode(data.utils_deep_merge_yaml.plain.output)"),
        "{ a = { b = 1, c = 2, l = [2] } }"
    );
    assert_eq!(project.value("data.utils_deep_merge_json.appending.output").as_str(), Some(r#"{"l":[1,2]}"#));
    assert_eq!(causes(&project.value("data.utils_deep_merge_yaml.unknown.output"))[0], "Input var.given -");
}

#[test]
fn kubectl_documents_are_cut_as_written() {
    let project = Project::new(
        r#"
        data "kubectl_file_documents" "this" { content = "a:  1\n--- # next\n# empty\n---\n---\nb: 2\n---" }
        data "kubectl_path_documents" "this" {
          pattern = "${path.module}/manifests/*.yaml"
          vars    = { name = "web" }
        }
        --- manifests/a.yaml
        name: ${name}"#,
    );
    assert_eq!(project.shown("data.kubectl_file_documents.this.documents"), r#"["a:  1", "b: 2"]"#);
    assert_eq!(project.shown("data.kubectl_path_documents.this.documents"), r#"["name: web"]"#);
}
