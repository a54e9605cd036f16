//! Reads a type constraint.

use std::collections::BTreeMap;
use std::sync::Arc;

use tfvalues_hcl::{Expr, ExprKind, ObjectItem};
use tfvalues_source::{Diagnostic, Text, nearest, text};

use crate::rules::INVALID_TYPE;
use crate::{Attribute, Type, constrain, evaluate_constant};

const KEYWORDS: [&str; 9] = ["any", "bool", "number", "string", "list", "set", "map", "tuple", "object"];

/// Reads a type constraint such as `map(object({ size = optional(number, 1) }))`.
pub fn type_constraint(expr: &Expr) -> Result<Type, Box<Diagnostic>> {
    match &expr.kind {
        ExprKind::Invalid => Ok(Type::Any),
        ExprKind::Parenthesized(_) => Err(invalid(expr, "a type takes no parentheses around it")),
        ExprKind::Variable(name) => match &**name {
            "any" => Ok(Type::Any),
            "bool" => Ok(Type::Bool),
            "number" => Ok(Type::Number),
            "string" => Ok(Type::String),
            name => Err(misnamed(expr, name)),
        },
        ExprKind::Call(call) => match (call.name.as_str(), &call.arguments[..]) {
            ("list", [element]) => type_constraint(element).map(Type::list),
            ("set", [element]) => type_constraint(element).map(Type::set),
            ("map", [element]) => type_constraint(element).map(Type::map),
            ("tuple", [Expr { kind: ExprKind::Tuple(elements), .. }]) => {
                elements.iter().map(type_constraint).collect::<Result<_, _>>().map(Type::Tuple)
            }
            ("object", [Expr { kind: ExprKind::Object(items), .. }]) => object(items),
            (name, _) => Err(misnamed(expr, name)),
        },
        _ => Err(invalid(expr, "a type is required, such as `string` or `list(number)`, with no quotes")),
    }
}

fn invalid(expr: &Expr, message: impl Into<Text>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(&INVALID_TYPE, message).at(expr.span, ""))
}

fn misnamed(expr: &Expr, name: &str) -> Box<Diagnostic> {
    let message = match name {
        "any" | "bool" | "number" | "string" => format!("`{name}` takes no arguments"),
        "list" | "set" | "map" => format!("`{name}` takes the type of its members, as in `{name}(string)`"),
        "tuple" => "`tuple` takes a list of types, as in `tuple([string, number])`".to_owned(),
        "object" => "`object` takes its attributes, as in `object({ name = string })`".to_owned(),
        "optional" => {
            "`optional` is for an object's attribute, and takes a type and perhaps a default".to_owned()
        }
        _ => match nearest(name, KEYWORDS) {
            Some(meant) => format!("`{name}` is not a type; did you mean `{meant}`?"),
            None => format!("`{name}` is not a type"),
        },
    };
    invalid(expr, message)
}

fn object(items: &[ObjectItem]) -> Result<Type, Box<Diagnostic>> {
    let mut attributes = BTreeMap::new();
    for item in items {
        // Only a quote can stand before the key's first character.
        let name = item.key.as_text().filter(|name| name.mark_of(0..1).span().start == item.key.span.start);
        let name =
            name.ok_or_else(|| invalid(&item.key, "an attribute's name is required, with no quotes"))?;
        if attributes.insert(name.clone(), attribute(&item.value)?).is_some() {
            return Err(invalid(&item.key, text!["the attribute `", name, "` is declared twice"]));
        }
    }
    Ok(Type::Object(Arc::new(attributes)))
}

fn attribute(expr: &Expr) -> Result<Attribute, Box<Diagnostic>> {
    let (ty, optional, default) = match &expr.kind {
        ExprKind::Call(call) if call.name.as_str() == "optional" && matches!(call.arguments.len(), 1 | 2) => {
            (type_constraint(&call.arguments[0])?, true, call.arguments.get(1))
        }
        _ => (type_constraint(expr)?, false, None),
    };
    let default = default.map(|default| {
        let conversion = constrain(&evaluate_constant(default)?, &ty, expr.span);
        match conversion.mismatches.first() {
            Some(mismatch) => {
                Err(invalid(default, text!["this default does not fit its type: ", mismatch.message()]))
            }
            None => Ok(conversion.value),
        }
    });
    Ok(Attribute { default: default.transpose()?, ty, span: expr.span, optional })
}
