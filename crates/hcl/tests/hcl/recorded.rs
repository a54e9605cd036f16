//! Agreement with Terraform, as `scripts/record/hcl.py` recorded it.

use serde_json::Value;
use tfvalues_hcl::{
    Body, Expr, ExprKind, Parsed, TemplatePart, parse_body, parse_expression, parse_template,
};
use tfvalues_source::Text;

use crate::{parse_json_module, text};

fn check(probes: &str, agrees: impl Fn(&Value) -> bool) {
    let wrong: Vec<_> = probes.lines().filter(|line| !agrees(&serde_json::from_str(line).unwrap())).collect();
    assert!(wrong.is_empty(), "Terraform differs on:\n{}", wrong.join("\n"));
}

fn check_acceptance(probes: &str, parse: fn(&Text) -> Parsed<Body>) {
    check(probes, |probe| {
        parse(&text(probe["source"].as_str().unwrap())).diagnostics.is_empty() == probe["accepted"]
    });
}

#[test]
fn native_syntax_is_accepted_as_terraform_accepts_it() {
    check_acceptance(include_str!("../data/native.jsonl"), parse_body);
}

#[test]
fn json_syntax_is_accepted_as_terraform_accepts_it() {
    check_acceptance(include_str!("../data/json.jsonl"), parse_json_module);
}

/// Renders a template whose tags hold only constants.
fn render(expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::String(text) => text.as_str().to_owned(),
        ExprKind::Wrapped(inner) => render(inner),
        ExprKind::Template(parts) => render_parts(parts),
        other => format!("{other:?}"),
    }
}

fn render_parts(parts: &[TemplatePart]) -> String {
    let render_part = |part: &TemplatePart| match part {
        TemplatePart::Literal(text) => text.as_str().to_owned(),
        TemplatePart::Interpolation(interpolation) => render(&interpolation.value),
        TemplatePart::If(directive) => render_parts(&directive.then),
        TemplatePart::For(directive) => {
            render_parts(&directive.body).repeat(directive.head.collection.children().len())
        }
    };
    parts.iter().map(render_part).collect()
}

#[test]
fn templates_give_terraforms_text() {
    check(include_str!("../data/templates.jsonl"), |probe| {
        let parsed = match probe["expression"].as_str() {
            Some(expression) => parse_expression(&text(&format!("{expression}\n"))),
            None => parse_template(&text(probe["file"].as_str().unwrap())),
        };
        render(&parsed.value) == probe["value"]
    });
}
