//! An input variable, and what it makes of the value that it is given.

use std::sync::Arc;

use tfvalues_expr::{Dropped, Mismatch, Type, Value, constrain, evaluate_constant, type_constraint};
use tfvalues_hcl::{Block, Expr};
use tfvalues_source::{
    Diagnostic, Edit, FileKind, Fix, Mark, Origin, Reason, Safety, Severity, Sources, Span, StepKind, Text,
    Unknown, nearest, text,
};

use super::era::Era;
use super::hide_literals;
use crate::rules::{DROPPED_ATTRIBUTE, VARIABLE_TYPE};

#[derive(Debug)]
pub struct Variable {
    pub name: Arc<str>,
    /// The block's header.
    pub span: Span,
    pub block: Arc<Block>,
    /// `None` if no type is declared, which Terraform tells from `any` when it reads `-var`.
    pub ty: Option<Type>,
    /// Already converted to the type.
    pub default: Option<Value>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub description: Option<Text>,
    /// The default is written as null, `""`, or a collection of nothing but such.
    pub(crate) has_empty_default: bool,
    /// Where such values stand in a default that holds others too.
    pub(crate) empty_parts: Vec<Span>,
}

impl Variable {
    pub(super) fn declared(
        name: Arc<str>,
        block: Arc<Block>,
        era: Era,
        sources: &Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Variable {
        let written = |name: &str| block.body.attribute(name).map(|attribute| &*attribute.value);
        let ty = written("type").map(|ty| {
            declared_type(ty).unwrap_or_else(|error| {
                if !(era.takes_quoted_types() && ty.as_text().is_some()) {
                    diagnostics.push(*error);
                }
                Type::Any
            })
        });
        let mut variable = Variable {
            name,
            span: block.header(),
            block: block.clone(),
            ty,
            default: None,
            nullable: flag(&block, "nullable").unwrap_or(true),
            sensitive: flag(&block, "sensitive").unwrap_or(false),
            ephemeral: flag(&block, "ephemeral").unwrap_or(false),
            description: written("description").and_then(|description| description.as_text().cloned()),
            has_empty_default: false,
            empty_parts: Vec::new(),
        };
        if let Some(default) = written("default") {
            let value = evaluate_constant(default).unwrap_or_else(|error| {
                hide_literals(default, variable.sensitive, sources);
                diagnostics.push(*error);
                variable.failed(default.span)
            });
            variable.has_empty_default = is_empty(&value);
            find_empty_parts(&value, &mut variable.empty_parts);
            let (value, faults) = variable.accept(&value, sources);
            variable.default = Some(value);
            diagnostics.extend(faults);
        }
        variable
    }

    /// Where the type is declared.
    fn type_span(&self) -> Span {
        self.block.body.attribute("type").map_or(self.span, |ty| ty.value.span)
    }

    /// Where the default is written. A value that comes from it has its origin in there.
    pub fn default_span(&self) -> Span {
        self.block.body.attribute("default").map_or(Span::NONE, |default| default.value.span)
    }

    /// The variable's value when it is given `value`, with all that does not fit or is dropped.
    pub fn accept(&self, value: &Value, sources: &Sources) -> (Value, Vec<Diagnostic>) {
        let mut diagnostics = Vec::new();
        let accepted = match &self.default {
            _ if self.nullable || !value.is_null() => self.convert(value, sources, &mut diagnostics),
            Some(default) => default.clone(),
            None => {
                let diagnostic =
                    Diagnostic::new(&VARIABLE_TYPE, format!("`var.{}` cannot be null", self.name))
                        .at(value.mark.origin.blame().or(self.span), "this is null")
                        .related(self.span, "it has `nullable = false` and no other default");
                diagnostics.push(unless_guessed(diagnostic, value));
                self.failed(value.mark.span())
            }
        };
        (accepted, diagnostics)
    }

    /// The value as secret or ephemeral, if the variable is.
    fn marked(&self, value: &Value, sources: &Sources) -> Value {
        let value = if self.sensitive { value.sensitive(sources) } else { value.clone() };
        if self.ephemeral { value.ephemeral() } else { value }
    }

    /// Its value when nothing is known of it but its type.
    pub(crate) fn unset(&self, sources: &Sources) -> Value {
        let unknown = Unknown::new(Reason::Input, format!("var.{}", self.name), Origin::NONE);
        self.marked(&Value::unknown_of(self.ty.clone().unwrap_or_default(), unknown, Mark::NONE), sources)
    }

    pub(crate) fn failed(&self, span: Span) -> Value {
        Value::unknown_because(Reason::Failed, format!("var.{}", self.name), span)
    }

    fn convert(&self, value: &Value, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> Value {
        let value = self.marked(value, sources);
        let Some(ty) = &self.ty else { return value };
        let conversion = constrain(&value, ty, self.type_span());
        diagnostics.extend(
            conversion
                .mismatches
                .iter()
                .map(|mismatch| type_mismatch(&format!("var.{}", self.name), mismatch, self.span)),
        );
        diagnostics.extend(conversion.dropped.iter().map(|dropped| self.dropped(dropped, sources)));
        self.marked(&conversion.value, sources)
    }

    fn dropped(&self, dropped: &Dropped, sources: &Sources) -> Diagnostic {
        let (key, origin) = (&dropped.key, dropped.key.mark().origin);
        let message = text!["Terraform will drop `", key, format!("` from `var.{}`", self.name)];
        let diagnostic = Diagnostic::new(&DROPPED_ATTRIBUTE, message)
            .at(origin.blame().or(self.span), "the variable's type has no such attribute");
        let meant = nearest(key.as_str(), dropped.declared.iter().map(Text::as_str));
        let meant = dropped.declared.iter().find(|name| Some(name.as_str()) == meant);
        let is_passed_on = origin.steps().iter().any(|step| matches!(step.kind, StepKind::Named(_)));
        let diagnostic = match meant {
            Some(meant) => diagnostic
                .related(meant.mark().span(), "the type declares this")
                .help(text!["write `", meant, "`"])
                .fix(renaming(key, meant.as_str(), sources)),
            None => diagnostic
                .related(self.type_span(), "the type is declared here")
                .help("remove it, or add it to the type")
                .at_most(if is_passed_on { Severity::Note } else { Severity::Warning }),
        };
        let is_editable = origin.blame().file.kind() < Some(FileKind::Installed);
        if is_editable && !origin.span.is_none() { diagnostic } else { diagnostic.at_most(Severity::Note) }
    }
}

/// A setting such as `sensitive`, which may also be written as a string.
pub(crate) fn flag(block: &Block, name: &str) -> Option<bool> {
    let value = evaluate_constant(&block.body.attribute(name)?.value).ok()?;
    tfvalues_expr::convert(&value, &Type::Bool).ok()?.as_bool()
}

/// A variable's whole type may still be a bare `list` or `map`, as before Terraform 0.12.
pub(crate) fn declared_type(written: &Expr) -> Result<Type, Box<Diagnostic>> {
    match written.as_variable() {
        Some("list") => Ok(Type::list(Type::Any)),
        Some("map") => Ok(Type::map(Type::Any)),
        _ => type_constraint(written),
    }
}

/// A part of the value of `name`, which is declared at `span`, that does not fit its type.
pub(crate) fn type_mismatch(name: &str, mismatch: &Mismatch, span: Span) -> Diagnostic {
    let origin = &mismatch.found.mark.origin;
    let message = text![format!("wrong type for `{name}`: "), mismatch.message()];
    let passed = origin.steps().into_iter().rfind(|step| matches!(step.kind, StepKind::Passed(_)));
    let diagnostic = Diagnostic::new(&VARIABLE_TYPE, message)
        .at(origin.blame().or(span), format!("this is {}", mismatch.found.describe()))
        .related(passed.map_or(Span::NONE, |step| step.span), "given to the module here")
        .related(mismatch.declared, "the type is declared here");
    unless_guessed(diagnostic, &mismatch.found)
}

fn unless_guessed(diagnostic: Diagnostic, value: &Value) -> Diagnostic {
    if value.mark.guess { diagnostic.at_most(Severity::Note) } else { diagnostic }
}

/// The edit that respells a key, if the key stands in a file as it is.
fn renaming(key: &Text, name: &str, sources: &Sources) -> Option<Fix> {
    let span = key.mark().span();
    let file = sources.get(span.file)?;
    let written = file.slice(span);
    let edit = Edit::replace(span, written.replacen(key.as_str(), name, 1));
    (written.trim_matches('"') == key.as_str())
        .then(|| Fix::new(Safety::Unsafe, format!("Rename it to `{name}`"), [edit]))
}

fn find_empty_parts(value: &Value, parts: &mut Vec<Span>) {
    let entries = value.entries().into_iter().flatten().map(|(_, member)| member);
    for member in value.items().into_iter().flatten().chain(entries) {
        match is_empty(&member) {
            true => parts.push(member.mark.span()),
            false => find_empty_parts(&member, parts),
        }
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_str() == Some("")
        || value.items().is_some_and(|items| items.iter().all(is_empty))
        || value.entries().is_some_and(|entries| entries.iter().all(|(_, member)| is_empty(member)))
}
