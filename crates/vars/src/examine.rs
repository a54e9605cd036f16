//! What one assignment gives its variable, what is wrong with it, and what was meant.

use std::collections::HashMap;

use tfvalues_data::json;
use tfvalues_expr::{Type, Value, constrain, evaluate_constant};
use tfvalues_hcl::{Expr, SYNTAX_ERROR, parse_expression};
use tfvalues_source::{Diagnostic, Edit, Fix, Reason, Severity, Sources, Span, Text, text};
use tfvalues_terraform::Variable;

use crate::assignment::{Assignment, Channel, Content};
use crate::encode::{Carrier, Shell, encode, takes_literal};
use crate::misread;
use crate::repair::{Doubt, Reading, Repairer, Slip, SlipKind};
use crate::rules::INVALID_INPUT;

pub(crate) struct Examined {
    /// Converted, with an unknown for whatever failed.
    pub value: Value,
    pub diagnostics: Vec<Diagnostic>,
    /// The repaired value, if there is one and something needed it.
    repaired: Option<Value>,
}

impl Examined {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn meant(&self) -> Option<Value> {
        self.repaired.clone().or_else(|| (!self.has_errors()).then(|| self.value.clone()))
    }
}

pub(crate) fn declared_type(variable: &Variable) -> &Type {
    static ANY: Type = Type::Any;
    variable.ty.as_ref().unwrap_or(&ANY)
}

pub(crate) fn failed(variable: &Variable, span: Span) -> Value {
    Value::unknown_because(Reason::Failed, format!("var.{}", variable.name), span)
}

/// Text that is as secret as the variable that it shows a part of.
pub(crate) fn revealing(text: impl Into<Text>, variable: &Variable) -> Text {
    let text = text.into();
    if variable.sensitive { text.with_secret(true) } else { text }
}

/// The variable's whole value once `meant` is converted, as JSON.
fn suggestion(variable: &Variable, meant: &Value) -> Option<Text> {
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
pub(crate) fn rewriting(span: Span, reading: &Reading, variable: &Variable, is_json: bool) -> Fix {
    let as_json = || json::encode(&reading.value.to_node(), json::Style::Raw).as_str().to_owned();
    let written = if is_json { as_json() } else { reading.hcl.clone() };
    let edit = Edit::replace(span, revealing(written, variable));
    Fix::new(reading.safety(), format!("correct the value of `{}`", variable.name), [edit])
}

/// The advice to write the corrected line, if the value takes only one.
pub(crate) fn corrected_line(variable: &Variable, reading: &Reading) -> Option<Text> {
    let line = text![format!("write {} = ", variable.name), revealing(reading.hcl.as_str(), variable)];
    (!reading.hcl.contains('\n')).then_some(line)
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

pub(crate) fn examine(sources: &Sources, assignment: &Assignment, variable: &Variable) -> Examined {
    if variable.sensitive {
        sources.hide(assignment.source.span);
    }
    let examiner = Examiner { sources, assignment, variable, repairer: Repairer::new(&variable.name) };
    let mut examined = match &assignment.content {
        Content::Text(text) if takes_literal(variable.ty.as_ref()) => examiner.literal(text),
        Content::Text(text) => examiner.unparsed(text),
        Content::Expr { expr, file, is_json } => examiner.expression(expr, file.slice(expr.span), *is_json),
        Content::Value(value) if variable.ty.is_none() && value.is_known() && !value.is_null() => {
            examiner.literal(&json::encode(&value.to_node(), json::Style::Compact))
        }
        Content::Value(value) => examiner.accepted(value),
    };
    let advice =
        examined.repaired.as_ref().and_then(|value| giving_again(assignment.source.channel, variable, value));
    for finding in &mut examined.diagnostics {
        finding.variable = Some(variable.name.to_string());
        if assignment.source.channel != Channel::File {
            finding.fixes.clear();
            finding.help = advice.clone().or(finding.help.take());
        }
    }
    examined
}

struct Examiner<'a> {
    sources: &'a Sources,
    assignment: &'a Assignment,
    variable: &'a Variable,
    repairer: Repairer<'a>,
}

impl Examiner<'_> {
    fn accepted(&self, value: &Value) -> Examined {
        let (value, diagnostics) = self.variable.accept(value, self.sources);
        Examined { value, diagnostics, repaired: None }
    }

    fn literal(&self, text: &Text) -> Examined {
        let mut examined = self.accepted(&Value::string(text));
        if examined.has_errors() {
            let reading = self.repairer.read(text.as_str(), declared_type(self.variable));
            let explain = |finding| explained(finding, self.variable, &reading);
            examined.diagnostics = examined.diagnostics.into_iter().map(explain).collect();
            examined.repaired = reading.ok().map(|reading| reading.value);
        } else if let Some((finding, meant)) = misread::in_literal(text, self.variable) {
            examined.diagnostics.push(suggesting(finding, self.variable, meant.as_ref()));
            examined.repaired = meant;
        }
        examined
    }

    fn unparsed(&self, text: &Text) -> Examined {
        let parsed = parse_expression(text);
        match parsed.diagnostics.into_iter().next() {
            Some(fault) if fault.rule == &SYNTAX_ERROR => self.rejected(fault, text.as_str()),
            Some(limit) => Examined {
                value: failed(self.variable, limit.label.span),
                diagnostics: vec![limit],
                repaired: None,
            },
            None => self.expression(&parsed.value, text.as_str(), false),
        }
    }

    fn rejected(&self, fault: Diagnostic, written: &str) -> Examined {
        let Examiner { variable, assignment, .. } = self;
        let reading = self.repairer.read(written, declared_type(variable));
        // An evaluator's message may quote a word of the value.
        let detail =
            if fault.rule == &SYNTAX_ERROR { fault.message } else { revealing(fault.message, variable) };
        let mut finding = Diagnostic::new(
            &INVALID_INPUT,
            format!("Terraform cannot read the value of `{}`", variable.name),
        )
        .at(fault.label.span.or(assignment.source.span), detail);
        finding.help = match &reading {
            Ok(reading) => corrected_line(variable, reading),
            Err(_) => fault.help.filter(|_| !variable.sensitive),
        };
        let fix =
            reading.as_ref().ok().map(|reading| rewriting(assignment.source.span, reading, variable, false));
        let mut finding = explained(finding, variable, &reading).fix(fix);
        if reading.as_ref().is_err_and(|doubt| *doubt == Doubt::Empty) {
            finding = suggesting(finding, variable, variable.default.as_ref());
        }
        let (value, repaired) =
            (failed(variable, assignment.source.span), reading.ok().map(|reading| reading.value));
        Examined { value, diagnostics: vec![finding], repaired }
    }

    fn expression(&self, expr: &Expr, written: &str, is_json: bool) -> Examined {
        let value = match evaluate_constant(expr) {
            Ok(value) => value,
            Err(fault) => return self.rejected(*fault, written),
        };
        let Examined { value, diagnostics, .. } = self.accepted(&value);
        let survey = self.repairer.survey(expr, declared_type(self.variable), is_json);
        let mut diagnostics = self.one_per_slip(diagnostics, &survey.slips, is_json);
        let silent = survey.slips.iter().filter_map(|slip| {
            Some(self.with_slip(misread::of_slip(slip, self.variable)?, Some(slip), is_json))
        });
        diagnostics.extend(silent);
        let is_mended = survey.slips.iter().any(|slip| slip.meant.is_some());
        let repaired = survey.value.ok().filter(|_| is_mended);
        let suggestion = repaired.as_ref().and_then(|repaired| suggestion(self.variable, repaired));
        diagnostics.iter_mut().for_each(|finding| finding.suggested_value.clone_from(&suggestion));
        Examined { value, diagnostics, repaired }
    }

    /// Gives each finding the slip that causes it. A misspelt required attribute is both missing and dropped,
    /// so the first finding for a slip takes the place and advice of the later ones.
    fn one_per_slip(&self, findings: Vec<Diagnostic>, slips: &[Slip], is_json: bool) -> Vec<Diagnostic> {
        let (mut kept, mut position_of) = (Vec::<Diagnostic>::new(), HashMap::new());
        for mut finding in findings {
            finding.fixes.clear();
            let slip = slips.iter().find(|slip| slip.kind == SlipKind::Rejected && causes(slip, &finding));
            let position =
                slip.map_or(kept.len(), |slip| *position_of.entry(slip.span).or_insert(kept.len()));
            let is_renaming = slip
                .is_some_and(|slip| slip.meant.as_ref().is_some_and(|meant| meant.value.as_str().is_some()));
            match kept.get_mut(position) {
                Some(first) if first.label.span.contains(finding.label.span) && is_renaming => {
                    (first.label, first.help) = (finding.label, finding.help)
                }
                Some(_) => {}
                None => kept.push(self.with_slip(finding, slip, is_json)),
            }
        }
        kept
    }

    fn with_slip(&self, mut finding: Diagnostic, slip: Option<&Slip>, is_json: bool) -> Diagnostic {
        let Some((slip, meant)) = slip.and_then(|slip| Some((slip, slip.meant.as_ref()?))) else {
            return finding;
        };
        if finding.severity == Severity::Error {
            finding = explained(finding, self.variable, &Ok(meant.clone()));
            let is_one_line = !is_json && !meant.hcl.contains('\n');
            finding.help =
                is_one_line.then(|| text!["write `", revealing(meant.hcl.as_str(), self.variable), "`"]);
        }
        finding.fix(rewriting(slip.span, meant, self.variable, is_json))
    }
}

/// Whether the finding is at the slip, or is about an object that lacks the key which the slip misspells.
fn causes(slip: &Slip, finding: &Diagnostic) -> bool {
    let is_named = |name: &str| finding.message.as_str().contains(&format!("`{name}`"));
    let meant = slip.meant.as_ref().and_then(|meant| meant.value.as_str());
    slip.span.contains(finding.label.span)
        || finding.label.span.contains(slip.span) && meant.is_some_and(is_named)
}
