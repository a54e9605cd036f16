//! `condition ? then : otherwise`.

use tfvalues_hcl::{Conditional, Expr, ExprKind, UnaryOperator};
use tfvalues_source::{Span, Unknown, text};

use super::operators::operator_type;
use super::{Evaluator, computed};
use crate::convert::convert_to_match;
use crate::failure::{Failure, Outcome, caught};
use crate::unify::unify;
use crate::{Type, Value};

/// Both arms are evaluated, since the type of each bears on the result.
struct Arm {
    outcome: Outcome<Value>,
    ty: Type,
    doubt: Option<Unknown>,
}

impl Evaluator<'_> {
    pub(super) fn conditional(&mut self, conditional: &Conditional, span: Span) -> Outcome<Value> {
        let condition = self.primitive(&conditional.condition, &Type::Bool, "the condition")?;
        let (then, otherwise) = (self.arm(&conditional.then)?, self.arm(&conditional.otherwise)?);
        let values = || then.outcome.iter().chain(&otherwise.outcome);
        let ty = result_type(&then, &otherwise).ok_or_else(|| {
            inconsistent(conditional, &then, &otherwise)
                .guessed_if(values().any(|value| value.summary().guess))
        })?;
        let taint = values().fold(condition.own_taint(), |taint, value| taint.or(value.own_taint()));
        if let Some(unknown) = condition.own_unknown() {
            let mark = computed(span, values().chain([&condition]));
            let never_null = values().all(|value| value.as_text().is_some());
            let result = if never_null {
                Value::pending(ty, unknown, mark)
            } else {
                Value::unknown_of(ty, unknown, mark)
            };
            return Ok(result.tainted(taint));
        }
        let taken = if condition.as_bool() == Some(true) { then } else { otherwise };
        let mut value = taken.outcome.map_err(|failure| failure.guessed_if(condition.mark.guess))?;
        taken.doubt.iter().for_each(|doubt| self.doubt(doubt));
        if taken.ty != ty || ty.contains(Type::is_any) {
            value = convert_to_match(&value, &ty, span).map_err(|mismatch| {
                Failure::invalid(
                    span,
                    text!["the result does not fit the other arm's type: ", mismatch.message()],
                )
                .about(&value)
            })?;
        }
        Ok(value.resting_on(&condition).tainted(taint))
    }

    fn arm(&mut self, expr: &Expr) -> Outcome<Arm> {
        let (outcome, doubt) = self.apart(|this| this.evaluate(expr));
        let outcome = caught(outcome)?;
        let ty = match &outcome {
            Ok(value) => self.type_of(value, expr.span)?,
            Err(_) => self.apart(|this| this.type_of_failed(expr)).0?,
        };
        Ok(Arm { outcome, ty, doubt })
    }

    fn type_of(&self, value: &Value, span: Span) -> Outcome<Type> {
        self.budget.spend(value.summary().weight, span).map(|()| value.ty())
    }

    /// HCL gives a failed expression as much of a type as its syntax shows, and unifies with that.
    pub(super) fn type_of_failed(&mut self, expr: &Expr) -> Outcome<Type> {
        let mut member = |expr: &Expr| match caught(self.evaluate(expr))? {
            Ok(value) => Ok(value.ty()),
            _ => self.type_of_failed(expr),
        };
        Ok(match &expr.unwrapped().kind {
            ExprKind::Template(_) => Type::String,
            ExprKind::Unary(UnaryOperator::Not, _) => Type::Bool,
            ExprKind::Unary(UnaryOperator::Negate, _) => Type::Number,
            ExprKind::Binary(binary) => operator_type(binary.operator),
            ExprKind::Tuple(items) => Type::Tuple(items.iter().map(member).collect::<Outcome<_>>()?),
            ExprKind::Object(items) if items.iter().all(|item| item.key.as_text().is_some()) => {
                let types = items.iter().map(|item| member(&item.value)).collect::<Outcome<Vec<_>>>()?;
                Type::object(items.iter().filter_map(|item| item.key.as_text().cloned()).zip(types))
            }
            _ => Type::Any,
        })
    }
}

fn result_type(then: &Arm, otherwise: &Arm) -> Option<Type> {
    match (&then.ty, &otherwise.ty) {
        (Type::Any, other) | (other, Type::Any) => Some(other.clone()),
        (a, b) => unify([a, b]),
    }
}

fn inconsistent(conditional: &Conditional, then: &Arm, otherwise: &Arm) -> Failure {
    let span = conditional.then.span.to(conditional.otherwise.span);
    Failure::invalid(span, "the two results of this conditional have no type in common").amended(
        |diagnostic| {
            let diagnostic = diagnostic
                .related(conditional.then.span, described(then))
                .related(conditional.otherwise.span, described(otherwise));
            match then.ty.is_mapping() && otherwise.ty.is_mapping() {
                true => diagnostic
                    .help("give both the same attributes, or write `[then, otherwise][condition ? 0 : 1]`"),
                false => diagnostic,
            }
        },
    )
}

fn described(arm: &Arm) -> String {
    let written = arm.ty.to_string();
    // The type of an object spells its keys.
    if written.len() > 80 || arm.outcome.as_ref().is_ok_and(Value::has_secret) {
        return format!("this is {}", arm.ty.describe());
    }
    format!("this is `{written}`")
}
