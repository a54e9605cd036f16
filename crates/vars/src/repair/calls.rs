//! Function calls, which no input may hold.

use std::path::Path;

use tfvalues_expr::{Dialect, Host, Reference, Resolved, Scope, Type, Value, evaluate};
use tfvalues_hcl::{Expr, ExprKind, ObjectItem};
use tfvalues_source::{Diagnostic, FileKind, MemoryWorld, Reason, Sources, Span};

use super::{Cause, Doubt, Outcome, Repairer};

/// Trying a call takes about as long as reading this much text.
const BYTES_PER_CALL: usize = 512;

impl Repairer<'_> {
    /// What an expression would give if an input could call functions.
    pub(super) fn call_result(&self, expr: &Expr, ty: &Type) -> Outcome {
        if !expr.references().is_empty() {
            return Err(Doubt::Unreadable);
        }
        self.spend(BYTES_PER_CALL)?;
        let result = evaluate(without_legacy_call(expr).as_ref().unwrap_or(expr), &Functions::default());
        let result = result.ok().filter(Value::is_known).ok_or(Doubt::Unreadable)?;
        Ok(self.read(result.to_hcl_line().as_str(), ty)?.after(&[Cause::Call]))
    }
}

/// The literal for Terraform 0.11's `list("a", "b")` or `map("key", "value")`, or the one inside a type's name.
fn without_legacy_call(expr: &Expr) -> Option<Expr> {
    let call = match &expr.kind {
        ExprKind::Wrapped(inner) => return without_legacy_call(inner),
        ExprKind::Call(call) => call,
        _ => return None,
    };
    let item =
        |[key, value]: &[Expr; 2]| ObjectItem { key: key.clone(), equals: Span::NONE, value: value.clone() };
    let kind = match (call.name.as_str(), call.arguments.as_chunks()) {
        ("object" | "map" | "set" | "tuple", ([], [only])) => only.kind.clone(),
        ("list", _) => ExprKind::Tuple(call.arguments.clone()),
        ("map", (pairs, [])) => ExprKind::Object(pairs.iter().map(item).collect()),
        _ => return None,
    };
    Some(Expr::new(kind, expr.span))
}

/// A scope with every function, no names and no files.
#[derive(Default)]
struct Functions {
    world: MemoryWorld,
    sources: Sources,
}

impl Scope for Functions {
    fn resolve(&self, reference: Reference<'_>) -> Result<Resolved, Box<Diagnostic>> {
        Ok(Resolved {
            value: Value::unknown_because(Reason::Failed, reference.root, reference.span),
            used: 0,
        })
    }

    fn host(&self) -> Host<'_> {
        Host {
            world: &self.world,
            sources: &self.sources,
            root: Path::new("."),
            file_kind: FileKind::Argument,
            is_root_known: true,
            dialect: Dialect::Either,
            removed_functions: &[],
            plan_timestamp: None,
            run_impure: false,
            validating: false,
        }
    }
}
