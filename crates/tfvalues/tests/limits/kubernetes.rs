//! The limits on checking one object.

use crate::charts::checked;

#[track_caller]
fn assert_partial(files: &[(&str, &str)], reason: &str) {
    let release = &checked(files, "")["releases"][0];
    assert!(
        release["status"] == "partial" && release["reason"].as_str().unwrap().contains(reason),
        "{release}"
    );
}

#[test]
fn mounts_without_end_that_name_no_volume() {
    let mounts = Vec::from_iter((0..10_000).map(|n| format!("{{name: a, mountPath: /{n}}}")));
    let pod = format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{containers: [{{name: a, image: a, volumeMounts: [{}]}}]}}}}",
        mounts.join(", "),
    );
    assert_partial(&[("templates/pod.yaml", &pod)], "first 1000 problems");
}

#[test]
fn defaults_that_multiply() {
    let doubled = |inner, _| format!("{{properties: {{spec: {{default: [{{}}, {{}}], items: {inner}}}}}}}");
    let definition = format!(
        "kind: CustomResourceDefinition
spec:
  group: example.com
  names: {{kind: Widget}}
  versions: [{{name: v1, served: true, schema: {{openAPIV3Schema: {}}}}}]",
        (0..60).fold("{}".to_owned(), doubled),
    );
    let widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}";
    assert_partial(
        &[("crds/widget.yaml", &definition), ("templates/widget.yaml", widget)],
        "first 1000000 items",
    );
}
