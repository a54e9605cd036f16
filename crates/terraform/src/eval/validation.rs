//! What `terraform validate` refuses. Every plan starts with it, so no input or `count` can excuse that.

use std::collections::BTreeSet;

use tfvalues_hcl::Expr;
use tfvalues_source::{Diagnostic, Severity};

use super::member::Member;
use super::references::Context;
use super::{Cause, Evaluator, Options, Stage, Status};
use crate::Mode;
use crate::rules::UNDECLARED_REFERENCE;

/// The names that stand bare in the type given to `convert`.
const TYPE_KEYWORDS: [&str; 4] = ["any", "bool", "number", "string"];

impl Evaluator {
    /// Validates the resources of these types and the calls on the way to them, and takes over the errors.
    pub(super) fn validate(&self, types: &[(Mode, &str)]) {
        let options = Options { dialect: self.options.dialect, ..Options::default() };
        let planner = Evaluator::new(self.configuration.clone(), options);
        let validator = Evaluator { stage: Stage::Validate, ..planner };
        for instance in validator.instances(types) {
            validator.validate_block(&instance.member);
        }
        // The inputs of a module that exists have been checked already, and with their real values.
        let existing: BTreeSet<_> =
            self.modules.borrow().iter().filter(|it| it.status.is_on()).map(|it| it.place).collect();
        let modules = validator.modules.borrow().clone();
        for module in modules {
            module.is_wanted.set(!existing.contains(&module.place));
            module.call.iter().for_each(|call| validator.validate_block(call));
        }
        validator.check_variables();
        self.world.absorb(&validator.world);
        let findings = validator.diagnostics.into_inner().into_iter();
        for (cause, error) in findings.filter(|(_, finding)| finding.severity == Severity::Error) {
            self.take_over(cause, error);
        }
    }

    fn validate_block(&self, member: &Member) {
        member.argument_names().iter().for_each(|name| _ = self.argument(member, name.as_str()));
        if let Some(depends_on) = member.block.body.attribute("depends_on") {
            Context::of_member(self, member).check_references(&depends_on.value);
        }
    }

    fn take_over(&self, cause: Cause, error: Diagnostic) {
        let mut diagnostics = self.diagnostics.borrow_mut();
        let addresses = match diagnostics.get(&cause) {
            Some(earlier) if earlier.severity == Severity::Error => return,
            Some(earlier) => earlier.addresses.clone(),
            None => Vec::new(),
        };
        let error = error.note("Terraform refuses this whatever the inputs and the number of instances");
        diagnostics.insert(cause, Diagnostic { addresses, ..error });
    }
}

impl Context<'_> {
    /// Reports the names that are not declared, even in parts that are never evaluated.
    pub(super) fn check_references(&self, expr: &Expr) {
        let references = expr.references().into_iter().filter(|it| !TYPE_KEYWORDS.contains(&it.root));
        let failures = references.filter_map(|it| tfvalues_expr::evaluate(it.expr, self).err());
        let undeclared: Vec<_> = failures.filter(|failure| failure.rule == &UNDECLARED_REFERENCE).collect();
        if !undeclared.is_empty() {
            self.hide_secrets(expr);
        }
        for failure in undeclared {
            self.evaluator.report(*failure, &Status::On);
        }
    }
}
