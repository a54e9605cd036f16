//! Expressions that turn a value into one of another type.

use tfvalues_data::{Node, Value};
use tfvalues_hcl::{Expr, ExprKind, quote};

use super::document::{Document, encoded_in};
use crate::provider::string_of;
use crate::tree;

/// Expressions that may give `meant` in place of `expr`, each with its later lines at the margin.
pub(super) fn conversions(document: &Document, expr: &Expr, meant: &Node) -> Vec<String> {
    if let Some(literal) = as_literal(expr, meant) {
        return vec![literal];
    }
    // Each is what goes before the expression, and what goes after it.
    let wrappers: &[(&str, &str)] = match meant.value {
        Value::Null => return vec!["null".to_owned()],
        Value::Bool(_) => &[("tobool(", ")")],
        Value::Number(_) => &[("tonumber(", ")")],
        Value::String(_) => &[("tostring(", ")"), ("join(\",\", ", ")"), ("jsonencode(", ")")],
        _ => &[
            ("jsondecode(", ")"),
            ("yamldecode(", ")"),
            ("flatten(", ")"),
            ("split(\",\", ", ")"),
            ("split(\" \", ", ")"),
            ("[", "]"),
            ("[for name, value in ", " : { name = name, value = value }]"),
        ],
    };
    let wrapped = |text: &str| -> Vec<String> {
        // A heredoc's closing word must stand alone.
        let end = if text.starts_with("<<") { "\n" } else { "" };
        wrappers.iter().map(|(before, after)| format!("{before}{text}{end}{after}")).collect()
    };
    let inner = encoded_in(expr).or_else(|| joined_in(expr)).map(|inner| document.lifted(inner));
    let of_inner = inner.iter().flat_map(|inner| [vec![inner.clone()], wrapped(inner)].concat());
    of_inner.chain(spelt_out(document, expr, meant)).chain(wrapped(&document.lifted(expr))).collect()
}

/// The scalar that is meant, where a scalar is written.
fn as_literal(expr: &Expr, meant: &Node) -> Option<String> {
    let is_literal = matches!(expr.kind, ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Bool(_));
    let printed = string_of(meant).filter(|_| is_literal)?;
    let printed = printed.known()?;
    Some(if meant.as_text().is_some() { quote(printed) } else { printed.to_owned() })
}

/// The structure that is meant, where a constant is written on one line.
fn spelt_out(document: &Document, expr: &Expr, meant: &Node) -> Option<String> {
    let is_constant = expr.references().is_empty() && !document.text(expr.span).contains(['\n', '(']);
    let spelt = || tfvalues_expr::Value::from_node(meant).to_hcl_line().as_str().to_owned();
    (is_constant && tree::is_structure(meant)).then(spelt)
}

/// The list that a call to `join` is given.
fn joined_in(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Call(call) = &expr.unwrapped().kind else { return None };
    call.arguments.last().filter(|_| call.name.as_str() == "join")
}
