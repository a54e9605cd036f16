//! The limits on finding the keys that a chart never reads. Past one, a key is doubted and not called unknown.

use crate::charts::checked;

#[track_caller]
fn assert_only_finding(files: &[(&str, &str)], values: &str, severity: &str) {
    let report = checked(files, values);
    let [finding] = report["findings"].as_array().unwrap().as_slice() else { panic!("{report}") };
    assert!(finding["rule"] == "unread-key" && finding["severity"] == severity, "{finding}");
}

/// A template that would run `actions` with other values.
fn dead_branch(actions: &str) -> String {
    ["{{ if .Values.enabled }}", actions, "{{ end }}"].concat()
}

#[test]
fn includes_within_includes() {
    for (depth, severity) in [(30, "warning"), (50, "note")] {
        let define = |n| format!(r#"{{{{ define "{n}" }}}}{{{{ include "{}" . }}}}{{{{ end }}}}"#, n + 1);
        let template = String::from_iter((0..depth).map(define)) + &dead_branch(r#"{{ include "0" . }}"#);
        assert_only_finding(&[("templates/a.yaml", &template)], "stray: 1", severity);
    }
}

#[test]
fn loops_that_multiply() {
    for (depth, severity) in [(1, "warning"), (10, "note")] {
        let range = ["{{ range list", &" 1".repeat(60), " }}"].concat();
        let template = dead_branch(&(range.repeat(depth) + &"{{ end }}".repeat(depth)));
        assert_only_finding(&[("templates/a.yaml", &template)], "stray: 1", severity);
    }
}

#[test]
fn a_schema_whose_references_multiply() {
    for (width, severity) in [(1, "warning"), (10, "note")] {
        let members: Vec<_> = (0..width).map(|n| format!(r##""key{n}": {{"$ref": "#"}}"##)).collect();
        let schema = format!(r#"{{"properties": {{{}}}}}"#, members.join(", "));
        assert_only_finding(&[("values.schema.json", &schema)], "stray: 1", severity);
    }
}

#[test]
fn deep_keys() {
    for (depth, severities) in [(10, ["note", "warning"].as_slice()), (20, &["note"])] {
        let template = dead_branch(&format!("{{{{ .Values{}.known }}}}", ".a".repeat(depth)));
        let values = "{a: ".repeat(depth) + "{stray: 1}" + &"}".repeat(depth);
        let report = checked(&[("templates/a.yaml", &template)], &values);
        let findings = report["findings"].as_array().unwrap();
        assert_eq!(Vec::from_iter(findings.iter().map(|finding| &finding["severity"])), severities);
    }
}

#[test]
fn very_many_keys() {
    let values = String::from_iter((0..1_100).map(|n| format!("replicas{n}: 1\n")));
    let report = checked(&[("values.yaml", "replicas: 1")], &values);
    let findings = report["findings"].as_array().unwrap();
    let with_suggestion = findings.iter().filter(|finding| finding.to_string().contains("`replicas`"));
    assert_eq!((findings.len(), with_suggestion.count()), (1_100, 1_000));
}
