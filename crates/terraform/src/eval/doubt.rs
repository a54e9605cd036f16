//! Tells a fault that is certain from one that other values would make go away.
//!
//! The failed expression is evaluated again with what is in doubt made unknown. Only if it still fails is
//! the fault certain.

use tfvalues_expr::rules::UNREADABLE_FILE;
use tfvalues_expr::{Host, Reference, Resolved, Scope, Value};
use tfvalues_hcl::Expr;
use tfvalues_source::{Diagnostic, Reason, Severity};

use super::references::Context;

struct Doubting<'a> {
    context: &'a Context<'a>,
    /// The block may not exist, and whatever it reads may be what decides that.
    doubts_all: bool,
    /// A reusable module lacks a file, which may lie in its caller's folder.
    doubts_root: bool,
}

impl Scope for Doubting<'_> {
    fn resolve(&self, reference: Reference<'_>) -> Result<Resolved, Box<Diagnostic>> {
        let (resolved, awaits_input) = self.context.evaluator.stack.apart(|| self.context.resolve(reference));
        let Resolved { mut value, used } = resolved?;
        let is_doubted = match (reference.root, reference.name(0)) {
            ("path", Some("root" | "cwd")) => self.doubts_root,
            ("path", _) => false,
            _ => self.doubts_all,
        };
        if awaits_input || is_doubted {
            value = Value::unknown_because(Reason::Input, reference.root, reference.span);
        }
        Ok(Resolved { value, used })
    }

    fn host(&self) -> Host<'_> {
        self.context.host()
    }
}

impl Context<'_> {
    /// Reports the failure of an expression, as gravely as is certain.
    pub(super) fn report_failure(&self, error: Diagnostic, expr: &Expr) {
        let (stack, doubts_all) = (&self.evaluator.stack, self.may_not_exist());
        let doubts_root = error.rule == &UNREADABLE_FILE && !self.evaluator.configuration.is_root();
        if !doubts_all && !doubts_root && !stack.awaits_input() {
            return self.report(error);
        }
        match tfvalues_expr::evaluate(expr, &Doubting { context: self, doubts_all, doubts_root }) {
            Err(certain) if certain.label.span == error.label.span => stack.apart(|| self.report(error)).0,
            Err(certain) => stack.apart(|| self.report(*certain)).0,
            Ok(_) => self.report(error.at_most(Severity::Note)),
        }
    }
}
