//! The `validation` blocks of variables, and the `precondition` blocks of resources.

use std::rc::Rc;

use tfvalues_expr::{Type, Value, convert};
use tfvalues_hcl::Block;
use tfvalues_source::{Diagnostic, Mark, Origin, Reason, Severity, Span, Text, Unknown, text};

use super::Evaluator;
use super::member::Member;
use super::modules::ModuleInstance;
use super::references::Context;
use crate::Variable;
use crate::rules::FAILED_VALIDATION;

impl Evaluator {
    pub(super) fn check_validation(
        &self,
        module: &Rc<ModuleInstance>,
        variable: &Variable,
        value: &Value,
        validation: &Block,
    ) {
        let (mut context, name) =
            (Context::of_module(self, module.clone()), format!("var.{}", variable.name));
        if context.is_validating() {
            // Even `terraform validate` lets a variable see its own value.
            let others = Unknown::new(Reason::Input, "var", Origin::NONE);
            let own = (Text::from(&*variable.name), value.clone());
            context = context.with_iterator("var", Value::open_object([own], others, Mark::NONE));
        }
        let Some(objection) = context.objection(validation, &name, format!("invalid value for `{name}`"))
        else {
            return;
        };
        let condition = objection.label.span;
        let argument = module.call.as_ref().and_then(|call| call.block.body.attribute(&variable.name));
        let mut diagnostic = objection
            .at(value.mark.origin.blame().or(variable.span), "this value")
            .related(condition, "fails this condition")
            .related(argument.map_or(Span::NONE, |argument| argument.span()), "given to the module here");
        diagnostic.variable = module.call.is_none().then(|| variable.name.to_string());
        self.record(diagnostic, format!("{condition:?}"), &module.status);
    }

    /// A precondition is there to demand inputs, so it proves no error while some are not seen.
    pub(super) fn check_preconditions(&self, member: &Member) {
        let context = Context::of_member(self, member);
        let cap = if self.has_unseen_inputs { Severity::Note } else { Severity::Error };
        let lifecycle = member.block.body.blocks_of("lifecycle").filter(|_| member.status.is_on());
        for block in lifecycle.flat_map(|lifecycle| lifecycle.body.blocks_of("precondition")) {
            self.stack.apart(|| {
                let summary = format!("a precondition of `{}` fails", member.address);
                if let Some(objection) = context.objection(block, "precondition", summary) {
                    context.report(objection.at_most(cap));
                }
            });
        }
    }
}

impl Context<'_> {
    /// A finding at the block's `condition` if that is false, with its `error_message` after `summary`.
    fn objection(&self, block: &Block, name: &str, summary: String) -> Option<Diagnostic> {
        let condition = &block.body.attribute("condition")?.value;
        let verdict = convert(&self.value(condition, name), &Type::Bool).ok()?;
        if verdict.as_bool()? {
            return None;
        }
        let explanation = block.body.attribute("error_message").map(|text| self.value(&text.value, name));
        let message = match explanation.as_ref().and_then(Value::as_text) {
            Some(explanation) => text![summary, ": ", explanation.select(str::trim)],
            None => summary.into(),
        };
        let cap = if verdict.mark.guess { Severity::Note } else { Severity::Error };
        Some(Diagnostic::new(&FAILED_VALIDATION, message).at(condition.span, "this is false").at_most(cap))
    }
}
