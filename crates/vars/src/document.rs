//! One value from a file of HCL, JSON or YAML, for `vars encode`.

use std::sync::Arc;

use tfvalues_data::yaml;
use tfvalues_expr::{Type, Value, evaluate_constant};
use tfvalues_hcl::{Expr, ExprKind, Name, parse_body, parse_expression, parse_json};
use tfvalues_source::{Diagnostic, SourceFile, Sources, Text};
use tfvalues_terraform::Variable;

use crate::advice::declared_type;
use crate::assignment::{Assignment, Syntax};
use crate::examine::examine;
use crate::repair::{as_spelt, fits, is_block_yaml};
use crate::rules::INVALID_INPUT;

/// The value that `file` holds for `name`, converted if there is a `variable`, and what is wrong with it.
///
/// The file is the value itself, or a variables file that sets `name`.
pub fn read_value(
    sources: &Sources,
    file: &Arc<SourceFile>,
    name: &str,
    variable: Option<&Variable>,
) -> (Option<Value>, Vec<Diagnostic>) {
    if variable.is_some_and(|variable| variable.sensitive) {
        sources.hide(file.span());
    }
    let document = match document(file, name, variable.map_or(&Type::Any, declared_type)) {
        Ok(document) => document,
        Err(fault) => return (None, vec![*fault]),
    };
    let Some(variable) = variable else {
        let value = match document {
            Document::Written(expr, _) => evaluate_constant(&expr),
            Document::Yaml(value) => Ok(value),
        };
        return value.map_or_else(|fault| (None, vec![*fault]), |value| (Some(value), Vec::new()));
    };
    let (value, diagnostics) = match document {
        Document::Yaml(value) => variable.accept(&value, sources),
        Document::Written(expr, syntax) => {
            let name = Name { text: name.into(), span: expr.span };
            let examined = examine(sources, &Assignment::in_file(name, expr, file, syntax), variable);
            (examined.value, examined.diagnostics)
        }
    };
    (Some(value).filter(Value::is_known), diagnostics)
}

enum Document {
    Written(Arc<Expr>, Syntax),
    Yaml(Value),
}

fn document(file: &SourceFile, name: &str, ty: &Type) -> Result<Document, Box<Diagnostic>> {
    let text = Text::of_file(file).select(|text| text.trim_start_matches('\u{feff}'));
    let path = file.path.to_string_lossy();
    let written = |expr: Arc<Expr>, syntax| Ok(Document::Written(expr, syntax));
    let json = parse_json(&text);
    if path.ends_with(".json") || json.diagnostics.is_empty() {
        let value = first_fault(json.diagnostics).map_or(Ok(json.value), Err)?;
        let is_the_value = || evaluate_constant(&value).is_ok_and(|whole| fits(&whole, ty));
        let member = member(&value, name).filter(|_| path.ends_with(".tfvars.json") || !is_the_value());
        return written(Arc::new(member.unwrap_or(value)), Syntax::Json);
    }
    let body = parse_body(&text);
    if let Some(attribute) = body.value.attribute(name) {
        return first_fault(body.diagnostics)
            .map_or_else(|| written(attribute.value.clone(), Syntax::Native), Err);
    }
    if path.ends_with(".tfvars") || !body.value.attributes.is_empty() && body.diagnostics.is_empty() {
        let unset = Diagnostic::new(&INVALID_INPUT, format!("{path} does not set `{name}`"));
        return Err(first_fault(body.diagnostics).unwrap_or(unset.into()));
    }
    let expression = parse_expression(&text);
    let is_bracketed = text.as_str().trim_start().starts_with(['{', '[', '"']);
    let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml") || is_block_yaml(text.as_str());
    match first_fault(expression.diagnostics) {
        None if !is_yaml && expression.value.as_variable().is_none() => {
            written(Arc::new(expression.value), Syntax::Native)
        }
        Some(fault) if !is_yaml && is_bracketed || text.as_str().trim().is_empty() => Err(fault),
        _ => from_yaml(&text, ty),
    }
}

fn first_fault(diagnostics: Vec<Diagnostic>) -> Option<Box<Diagnostic>> {
    diagnostics.into_iter().next().map(Box::new)
}

fn member(object: &Expr, name: &str) -> Option<Expr> {
    let ExprKind::Object(items) = &object.kind else { return None };
    let item = items.iter().find(|item| item.key.as_text().is_some_and(|key| key.as_str() == name))?;
    Some(item.value.clone())
}

fn from_yaml(text: &Text, ty: &Type) -> Result<Document, Box<Diagnostic>> {
    let document = yaml::decode(text, yaml::Dialect::Terraform).map_err(|error| {
        Diagnostic::new(&INVALID_INPUT, "the value is not valid HCL, JSON or YAML")
            .at(error.mark.span(), error.message)
    })?;
    Ok(Document::Yaml(as_spelt(&Value::from_node(&document.root), ty)))
}
