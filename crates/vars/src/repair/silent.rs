//! Scalars that Terraform accepts, but reads as something else than was written.

use tfvalues_expr::Type;
use tfvalues_hcl::{BinaryOperator, Expr, ExprKind, TemplatePart, UnaryOperator};

use super::SlipKind;
use crate::assignment::Syntax;

/// The string that `expr` was meant to be, if it gives another. `received` is what it gives, as a string.
pub(super) fn meant_string(
    expr: &Expr,
    ty: &Type,
    received: &str,
    syntax: Syntax,
) -> Option<(SlipKind, String)> {
    let (kind, meant) = match &expr.kind {
        ExprKind::String(_)
            if syntax == Syntax::Json && (received.contains("$${") || received.contains("%%{")) =>
        {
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
pub(super) fn spelling(expr: &Expr) -> Option<String> {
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
    let drive = received.split_once(':').filter(|(drive, _)| drive.len() == 1);
    let starts_at_drive = drive.is_some_and(|(drive, rest)| {
        let may_be_yaml = rest.contains(' ') || rest.ends_with('\n') || rest.contains(':');
        drive.starts_with(char::is_alphabetic) && rest.starts_with(['\\', '\n', '\r', '\t']) && !may_be_yaml
    });
    let returns_within_word = !received.contains(' ')
        && received.split('\r').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_lowercase()));
    let is_path = starts_at_drive || returns_within_word;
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
