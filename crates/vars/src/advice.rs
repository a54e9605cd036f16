//! Adds what was meant to a finding: as a value, as notes, as a line to write and as a fix.

use tfvalues_data::json;
use tfvalues_expr::{Type, Value, constrain};
use tfvalues_source::{Diagnostic, Edit, Fix, Span, Text, text};
use tfvalues_terraform::Variable;

use crate::assignment::{Channel, Syntax};
use crate::encode::{Carrier, Shell, encode};
use crate::repair::{Doubt, Reading};

pub(crate) fn declared_type(variable: &Variable) -> &Type {
    variable.ty.as_ref().unwrap_or(&Type::Any)
}

/// Text that is as secret as the variable that it shows a part of.
pub(crate) fn revealing(text: impl Into<Text>, variable: &Variable) -> Text {
    let text = text.into();
    if variable.sensitive { text.with_secret(true) } else { text }
}

/// The variable's whole value once `meant` is converted, as JSON.
pub(crate) fn suggestion(variable: &Variable, meant: &Value) -> Option<Text> {
    let converted = match &variable.default {
        Some(default) if meant.is_null() && !variable.nullable => default.clone(),
        _ => constrain(meant, declared_type(variable), Span::NONE).value,
    };
    converted.is_known().then(|| revealing(json::encode(&converted.to_node(), json::Style::Raw), variable))
}

pub(crate) fn suggesting(finding: Diagnostic, variable: &Variable, meant: Option<&Value>) -> Diagnostic {
    let suggested_value = meant.and_then(|meant| suggestion(variable, meant));
    Diagnostic { variable: Some(variable.name.to_string()), suggested_value, ..finding }
}

/// The finding with the causes that a repair found, or with why there is none.
pub(crate) fn explained(
    mut finding: Diagnostic,
    variable: &Variable,
    reading: &Result<Reading, Doubt>,
) -> Diagnostic {
    match reading {
        Ok(reading) => {
            for note in reading.causes.iter().map(|cause| Text::from(cause.explanation())) {
                if !finding.notes.contains(&note) {
                    finding.notes.push(note);
                }
            }
        }
        Err(doubt) => finding.help = doubt.help().map(Text::from).or(finding.help),
    }
    suggesting(finding, variable, reading.as_ref().ok().map(|reading| &reading.value))
}

/// The fix that puts a reading in the place of `span`.
pub(crate) fn rewriting(span: Span, reading: &Reading, variable: &Variable, syntax: Syntax) -> Fix {
    let written = match syntax {
        Syntax::Native => reading.hcl.clone(),
        Syntax::Json => json::encode(&reading.value.to_node(), json::Style::Raw).as_str().to_owned(),
    };
    let edit = Edit::replace(span, revealing(written, variable));
    Fix::new(reading.safety(), format!("correct the value of `{}`", variable.name), [edit])
}

/// The advice to write the corrected line, if the value takes only one.
pub(crate) fn corrected_line(variable: &Variable, reading: &Reading) -> Option<Text> {
    let line = text![format!("write {} = ", variable.name), revealing(reading.hcl.as_str(), variable)];
    (!reading.hcl.contains('\n')).then_some(line)
}

/// The advice to write a reading in the place of a part of the value.
pub(crate) fn corrected_part(variable: &Variable, reading: &Reading) -> Text {
    text!["write `", revealing(reading.hcl.as_str(), variable), "`"]
}

/// The advice to give a value again, for the channels that have no file to edit.
pub(crate) fn giving_again(channel: Channel, variable: &Variable, value: &Value) -> Option<Text> {
    let carrier = match channel {
        Channel::Argument => Carrier::Var(Shell::Bash),
        Channel::Environment => Carrier::Env(Shell::Bash),
        _ => return None,
    };
    let line = encode(&variable.name, value, variable.ty.as_ref(), carrier).ok()?;
    Some(text!["write ", revealing(line, variable)])
}
