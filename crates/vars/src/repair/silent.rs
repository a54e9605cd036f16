//! Scalars that Terraform accepts, but reads as something else than was written.

use tfvalues_expr::Type;
use tfvalues_hcl::{BinaryOperator, Expr, ExprKind, TemplatePart, UnaryOperator};

use super::SlipKind;

/// The string that `expr` was meant to be, if it gives another. `received` is what it gives, as a string.
pub(super) fn meant_string(
    expr: &Expr,
    ty: &Type,
    received: &str,
    is_json: bool,
) -> Option<(SlipKind, String)> {
    let (kind, meant) = match &expr.kind {
        ExprKind::String(_) if is_json && (received.contains("$${") || received.contains("%%{")) => {
            (SlipKind::DoubledMarker, received.replace("$${", "${").replace("%%{", "%{"))
        }
        ExprKind::String(_) => (SlipKind::EscapedPath, windows_path(received)?),
        ExprKind::Wrapped(inner) if *ty == Type::String => (SlipKind::Interpolated, group_reference(inner)?),
        ExprKind::Template(parts) => (SlipKind::Interpolated, with_group_references(parts)?),
        _ if *ty == Type::String => (SlipKind::Respelt, spelling(expr)?),
        _ if ty.is_any() => (SlipKind::Respelt, spelling(expr).filter(|date| date.matches('-').count() > 1)?),
        _ => return None,
    };
    (meant != received).then_some((kind, meant))
}

/// How a number, or numbers joined as in a date with no spaces, was written.
fn spelling(expr: &Expr) -> Option<String> {
    let spelt = match &expr.kind {
        ExprKind::Number(digits) => digits.to_string(),
        ExprKind::Unary(UnaryOperator::Negate, operand) => format!("-{}", spelling(operand)?),
        ExprKind::Binary(joined)
            if matches!(joined.operator, BinaryOperator::Subtract | BinaryOperator::Divide) =>
        {
            spelling(&joined.left)? + joined.operator.symbol() + &spelling(&joined.right)?
        }
        _ => return None,
    };
    (spelt.len() == expr.span.range().len()).then_some(spelt)
}

/// `C:\new\table`, from the string in which `\n` and `\t` were taken as escapes.
fn windows_path(received: &str) -> Option<String> {
    let rest = received.strip_prefix(|c: char| c.is_ascii_uppercase())?.strip_prefix(':')?;
    let is_path = rest.starts_with(['\\', '\n', '\r', '\t']) && !rest.contains(' ') && !rest.ends_with('\n');
    is_path.then(|| received.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}

/// `${1}`, which nobody writes to interpolate a number: it is for a regular expression or a script.
fn group_reference(expr: &Expr) -> Option<String> {
    let ExprKind::Number(digits) = &expr.kind else { return None };
    Some(format!("${{{digits}}}"))
}

fn with_group_references(parts: &[TemplatePart]) -> Option<String> {
    let written = |part: &TemplatePart| match part {
        TemplatePart::Literal(text) => Some(text.as_str().to_owned()),
        TemplatePart::Interpolation(interpolation) => group_reference(&interpolation.value),
        _ => None,
    };
    parts.iter().map(written).collect()
}
