//! Warnings about inputs that Terraform accepts, but not as they were meant.

use tfvalues_expr::{Type, Value};
use tfvalues_hcl::{is_identifier, quote};
use tfvalues_source::{Diagnostic, Fix, KeyPath, Mark, Safety, Text, text};
use tfvalues_terraform::Variable;

use crate::advice::{corrected_part, declared_type, revealing, rewriting, suggesting};
use crate::assignment::{Assignment, Content};
use crate::encode::takes_literal;
use crate::gather::Root;
use crate::repair::{Repairer, Slip, SlipKind, unquoted};
use crate::rules::{MISREAD_INPUT, STRUCTURE_AS_STRING};
use crate::var_file::MAX_VAR_FILE_BYTES;

pub(crate) fn subject(variable: &Variable, path: &KeyPath) -> Text {
    let whole = KeyPath::of_keys(["var", &variable.name]);
    let shown = if variable.sensitive { whole } else { whole.join(&path.0) };
    format!("`{shown}`").into()
}

pub(crate) fn of_slip(slip: &Slip, variable: &Variable) -> Option<Diagnostic> {
    let (subject, received) = (subject(variable, &slip.path), revealing(quote(&slip.received), variable));
    let label = match slip.kind {
        SlipKind::Rejected | SlipKind::Misplaced => return None,
        SlipKind::RepeatedKey { first } => {
            let finding =
                Diagnostic::new(&MISREAD_INPUT, text![subject, " has the key ", received, " twice"]);
            return Some(
                finding
                    .at(slip.span, "this one wins")
                    .related(first, "this one is lost")
                    .help("remove or rename one"),
            );
        }
        SlipKind::Respelt | SlipKind::RespeltKey => "without quotes, this is evaluated as a number first",
        SlipKind::EscapedPath => "a single backslash starts an escape",
        SlipKind::Interpolated => "`${` opens a template",
        SlipKind::DoubledMarker => "a JSON file has no templates, so the marker stays doubled",
    };
    let becomes = match slip.kind {
        SlipKind::DoubledMarker => text![" keeps a doubled template marker"],
        SlipKind::RespeltKey => text![" gets the key ", received],
        _ => text![" becomes ", received],
    };
    let finding = Diagnostic::new(&MISREAD_INPUT, text![subject, becomes]).at(slip.span, label);
    let meant = slip.meant.as_ref().filter(|_| slip.kind != SlipKind::DoubledMarker);
    Some(Diagnostic { help: meant.map(|meant| corrected_part(variable, meant)), ..finding })
}

/// What is amiss with text that `-var` or `TF_VAR_` gives a string as it is, and the value that was meant.
pub(crate) fn in_literal(text: &Text, variable: &Variable) -> Option<(Diagnostic, Option<Value>)> {
    let written =
        Some(text.as_str()).filter(|_| matches!(declared_type(variable), Type::String | Type::Any))?;
    let finding = |fault: &str| {
        Diagnostic::new(&MISREAD_INPUT, format!("`var.{}` {fault}", variable.name))
            .at(text.mark().span(), "for a string, Terraform takes this text as it is")
    };
    if let Some(inner) =
        unquoted(written).filter(|inner| !inner.contains(['"', '\'']) && !written.starts_with('`'))
    {
        return Some((finding("keeps the quotes around its value"), Some(Value::string(inner))));
    }
    if let Some(line) = written.strip_suffix('\r') {
        let finding = finding("ends in a carriage return, as from a file with CRLF lines");
        return Some((finding, Some(Value::string(line))));
    }
    if written == "null" {
        let finding = finding("becomes the string \"null\"").help("to give `null`, use a variables file");
        return Some((finding, Some(Value::null(Mark::NONE))));
    }
    let macro_name = written.strip_prefix("$(")?.strip_suffix(')')?;
    let finding =
        finding("holds a macro that was not expanded").help("Azure Pipelines leaves an unknown one as text");
    macro_name.split('.').all(is_identifier).then_some((finding, None))
}

/// The warning for a map or list that reached a variable without a fixed type as a string.
pub(crate) fn structure_as_string(
    root: Root<'_>,
    assignment: &Assignment,
    variable: &Variable,
    value: &Value,
) -> Option<Diagnostic> {
    let text = value.as_str().filter(|_| declared_type(variable).is_any())?.trim();
    let default = variable.default.as_ref().filter(|default| !default.is_null());
    let wants_structure = default.is_some_and(|default| !default.ty().is_primitive());
    let is_unparsed =
        takes_literal(variable.ty.as_ref()) && !matches!(assignment.content, Content::Expr { .. });
    let may_want_structure = default.is_none() && (is_unparsed || variable.ty.is_some());
    if !(wants_structure || may_want_structure) || !unquoted(text).unwrap_or(text).starts_with(['{', '[']) {
        return None;
    }
    let reading = Repairer::new(&variable.name).read(text, &Type::Any).ok()?;
    if !wants_structure && !reading.causes.is_empty() || is_decoded(root, variable) {
        return None;
    }
    let message = format!("`var.{}` gets one string, not {}", variable.name, reading.value.describe());
    let finding = suggesting(Diagnostic::new(&STRUCTURE_AS_STRING, message), variable, Some(&reading.value));
    let span = assignment.source.span;
    Some(match assignment.content {
        _ if is_unparsed => finding
            .at(span, "Terraform does not parse this")
            .related(variable.span, "because this has no `type`")
            .help("declare its type (`type = any` will do), or give the value in a variables file"),
        Content::Expr { syntax, .. } => {
            let fix = rewriting(span, &reading, variable, syntax);
            finding.at(span, "the quotes make it a string").fix(Fix { safety: Safety::Unsafe, ..fix })
        }
        _ => finding.at(span, "the quotes make it a string").help("remove the outer quotes"),
    })
}

/// Whether the module calls `jsondecode` or `yamldecode` on the variable, and so expects a string.
fn is_decoded(root: Root<'_>, variable: &Variable) -> bool {
    let call = format!("decode(var.{})", variable.name);
    let read = |path| root.world.read(path, MAX_VAR_FILE_BYTES).ok();
    root.configuration
        .files()
        .into_iter()
        .filter_map(read)
        .any(|bytes| String::from_utf8_lossy(&bytes).contains(&call))
}
