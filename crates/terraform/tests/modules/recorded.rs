//! Answers of the real `terraform` and `tofu`, recorded by `scripts/record/modules.py`.
//!
//! A case that they reject names our rule after `=>`. That label is model-labelled.

use tfvalues_data::json;
use tfvalues_source::Severity;

use crate::{Project, sections};

fn disagreement(title: &str, body: &str) -> Option<String> {
    let (files, answer) = body.split_once("--- answer\n").unwrap();
    let project = Project::new(files);
    let diagnostics = project.diagnostics("terraform_data");
    if answer.starts_with("Error") {
        let (_, rule) = title.split_once(" => ").unwrap();
        let agrees = matches!(&diagnostics[..], [only] if only.severity == Severity::Error
            && !only.label.span.is_none()
            && [only.rule.name, "any"].contains(&rule));
        return (!agrees).then(|| format!("{title}: {diagnostics:?}"));
    }
    let mut lines = Vec::new();
    for instance in project.instances("terraform_data").iter().filter(|instance| !instance.status().is_off())
    {
        let input = instance.argument("input").map(|input| input.value.to_node()).unwrap_or_default();
        lines.push(format!("{} = {}", instance.address(), json::to_serde(&input)));
    }
    lines.sort();
    (lines.join("\n") != answer.trim() || !diagnostics.is_empty())
        .then(|| format!("{title}: {lines:#?} {diagnostics:?}"))
}

#[test]
fn every_configuration_gives_what_the_real_tools_plan() {
    let cases = sections(include_str!("../data/modules.txt"), "=== ");
    let disagreements: Vec<_> = cases.iter().filter_map(|(title, body)| disagreement(title, body)).collect();
    assert!(!cases.is_empty() && disagreements.is_empty(), "{}", disagreements.join("\n\n"));
}
