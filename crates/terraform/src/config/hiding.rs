//! Keeps secrets out of quoted lines where no value is there to mark them.

use tfvalues_hcl::{Block, Expr, ExprKind, TemplatePart};
use tfvalues_source::{Sources, Text};

/// What the query of a source may hold that is no secret.
const PLAIN_PARAMETERS: [&str; 7] = ["ref", "rev", "depth", "archive", "version", "tag", "digest"];

/// Hides the literals of an expression that has no value: all if it `is_secret`, or else those that it gives
/// to `sensitive`.
pub(crate) fn hide_literals(expr: &Expr, is_secret: bool, sources: &Sources) {
    let hide_inside = |inner: &Expr| hide_literals(inner, is_secret, sources);
    match &expr.kind {
        ExprKind::String(text) if is_secret => hide(text, sources),
        ExprKind::Number(_) | ExprKind::Invalid if is_secret => sources.hide(expr.span),
        ExprKind::Template(parts) if is_secret => parts.iter().for_each(|part| match part {
            TemplatePart::Literal(text) => hide(text, sources),
            TemplatePart::Interpolation(interpolation) => hide_inside(&interpolation.value),
            TemplatePart::If(directive) => sources.hide(directive.span),
            TemplatePart::For(directive) => sources.hide(directive.span),
        }),
        ExprKind::Object(items) => items.iter().for_each(|item| hide_inside(&item.value)),
        ExprKind::Call(call) if call.name.as_str() == "sensitive" => {
            call.arguments.iter().for_each(|argument| hide_literals(argument, true, sources));
        }
        _ => expr.children().into_iter().for_each(hide_inside),
    }
}

/// Hides what may be credentials in a call's `source`: the user before its host, and unfamiliar query values.
pub(super) fn hide_credentials(call: &Block, sources: &Sources) {
    let Some(source) = call.body.attribute("source").and_then(|source| source.value.as_text()) else {
        return;
    };
    let (address, query) = source.as_str().split_once('?').unwrap_or((source.as_str(), ""));
    let user = address.split_once("://").and_then(|(_, rest)| Some(rest.rsplit_once('@')?.0));
    let parameters = query.split('&').filter_map(|pair| pair.split_once('='));
    let values = parameters.filter(|(name, _)| !PLAIN_PARAMETERS.contains(name)).map(|(_, value)| value);
    for part in user.filter(|user| *user != "git").into_iter().chain(values) {
        let start = part.as_ptr().addr() - source.as_str().as_ptr().addr();
        hide(&source.slice(start..start + part.len()), sources);
    }
}

fn hide(text: &Text, sources: &Sources) {
    text.pieces().for_each(|piece| sources.hide(piece.span()));
}
