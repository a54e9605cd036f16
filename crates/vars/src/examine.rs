//! What one assignment gives its variable, what is wrong with it, and what was meant.

use std::collections::HashMap;

use tfvalues_data::json;
use tfvalues_expr::{Value, evaluate_constant};
use tfvalues_hcl::{Expr, SYNTAX_ERROR, parse_expression};
use tfvalues_source::{Diagnostic, Reason, Severity, Sources, Span, Text, text};
use tfvalues_terraform::Variable;

use crate::advice::{
    corrected_line, corrected_part, declared_type, explained, giving_again, revealing, rewriting, suggesting,
    suggestion,
};
use crate::assignment::{Assignment, Channel, Content, Syntax};
use crate::encode::takes_literal;
use crate::misread;
use crate::repair::{Doubt, Repairer, Slip, SlipKind};
use crate::rules::INVALID_INPUT;

/// Past this many findings about one value, the rest do not repeat the whole repaired value.
const MAX_SUGGESTIONS: usize = 100;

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

pub(crate) fn failed(variable: &Variable, span: Span) -> Value {
    Value::unknown_because(Reason::Failed, format!("var.{}", variable.name), span)
}

pub(crate) fn examine(sources: &Sources, assignment: &Assignment, variable: &Variable) -> Examined {
    if variable.sensitive {
        sources.hide(assignment.source.span);
    }
    let examiner = Examiner { sources, assignment, variable, repairer: Repairer::new(&variable.name) };
    let mut examined = match &assignment.content {
        Content::Text(text) if takes_literal(variable.ty.as_ref()) => examiner.literal(text),
        Content::Text(text) => examiner.unparsed(text),
        Content::Expr { expr, file, syntax } => examiner.expression(expr, file.slice(expr.span), *syntax),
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
            None => self.expression(&parsed.value, text.as_str(), Syntax::Native),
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
        let fix = reading
            .as_ref()
            .ok()
            .map(|reading| rewriting(assignment.source.span, reading, variable, Syntax::Native));
        let mut finding = explained(finding, variable, &reading).fix(fix);
        if reading.as_ref().is_err_and(|doubt| *doubt == Doubt::Empty) {
            finding = suggesting(finding, variable, variable.default.as_ref());
        }
        let (value, repaired) =
            (failed(variable, assignment.source.span), reading.ok().map(|reading| reading.value));
        Examined { value, diagnostics: vec![finding], repaired }
    }

    fn expression(&self, expr: &Expr, written: &str, syntax: Syntax) -> Examined {
        let value = match evaluate_constant(expr) {
            Ok(value) => value,
            Err(fault) => return self.rejected(*fault, written),
        };
        let Examined { value, diagnostics, .. } = self.accepted(&value);
        let survey = self.repairer.survey(expr, declared_type(self.variable), syntax);
        let mut diagnostics = self.one_per_slip(diagnostics, &survey.slips, syntax);
        let silent = survey.slips.iter().filter_map(|slip| {
            Some(self.with_slip(misread::of_slip(slip, self.variable)?, Some(slip), syntax))
        });
        diagnostics.extend(silent);
        let is_mended = survey.slips.iter().any(|slip| slip.meant.is_some() || slip.is_misplaced());
        let repaired = survey.value.ok().filter(|_| is_mended);
        let suggestion = repaired.as_ref().and_then(|repaired| suggestion(self.variable, repaired));
        for (position, finding) in diagnostics.iter_mut().enumerate() {
            finding.suggested_value = suggestion.clone().filter(|_| position < MAX_SUGGESTIONS);
        }
        Examined { value, diagnostics, repaired }
    }

    /// Gives each finding the slip that causes it. A misspelt required attribute is both missing and dropped,
    /// so the first finding for a slip takes the place and advice of the later ones.
    fn one_per_slip(&self, findings: Vec<Diagnostic>, slips: &[Slip], syntax: Syntax) -> Vec<Diagnostic> {
        let (mut kept, mut position_of) = (Vec::<Diagnostic>::new(), HashMap::new());
        let mut slips: Vec<&Slip> =
            slips.iter().filter(|slip| slip.kind == SlipKind::Rejected || slip.is_misplaced()).collect();
        slips.sort_by_key(|slip| slip.span);
        for mut finding in findings {
            finding.fixes.clear();
            let slip = cause_of(&finding, &slips);
            let position =
                slip.map_or(kept.len(), |slip| *position_of.entry(slip.span).or_insert(kept.len()));
            let is_renaming = slip.and_then(Slip::meant_name).is_some();
            match kept.get_mut(position) {
                Some(first) if first.label.span.contains(finding.label.span) && is_renaming => {
                    (first.label, first.help) = (finding.label, finding.help)
                }
                Some(_) => {}
                None => kept.push(self.with_slip(finding, slip, syntax)),
            }
        }
        kept
    }

    fn with_slip(&self, mut finding: Diagnostic, slip: Option<&Slip>, syntax: Syntax) -> Diagnostic {
        if let Some(Slip { kind: SlipKind::Misplaced, path, .. }) = slip {
            return finding.help(text!["move it, to make it ", misread::subject(self.variable, path)]);
        }
        let Some((slip, meant)) = slip.and_then(|slip| Some((slip, slip.meant.as_ref()?))) else {
            return finding;
        };
        if finding.severity == Severity::Error {
            finding = explained(finding, self.variable, &Ok(meant.clone()));
            let is_one_line = syntax == Syntax::Native && !meant.hcl.contains('\n');
            finding.help = is_one_line.then(|| corrected_part(self.variable, meant));
        }
        finding.fix(rewriting(slip.span, meant, self.variable, syntax))
    }
}

/// The slip that the finding is at, or that is the key which the object at the finding lacks.
/// `slips` are in the order of their spans, which do not overlap.
fn cause_of<'a>(finding: &Diagnostic, slips: &[&'a Slip]) -> Option<&'a Slip> {
    let at = finding.label.span;
    let is_named = |name: &str| finding.message.as_str().contains(&format!("`{name}`"));
    let first = slips.partition_point(|slip| slip.span.end <= at.start);
    let mut touching = slips.iter().skip(first).take_while(|slip| slip.span.start < at.end).copied();
    touching.find(|slip| slip.span.contains(at) || slip.meant_name().is_some_and(is_named))
}
