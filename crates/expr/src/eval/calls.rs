//! Function calls, and the three functions that look at their arguments' syntax.

use tfvalues_hcl::{Call, Expr, ExprKind};
use tfvalues_source::{Diagnostic, Mark, Span, Unknown, text};

use super::{Evaluator, Names};
use crate::failure::{Failure, Outcome, caught};
use crate::functions::{self, Argument, Site, refusal};
use crate::rules::NOT_CONSTANT;
use crate::{Dialect, Host, Kind, Type, Value, constrain, type_constraint};

/// How an argument of `try` or `can` fared.
enum Attempt {
    Succeeded(Value),
    /// It succeeds or fails depending on an unknown.
    Undecided(Unknown, Mark),
    Failed(Failure),
}

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Outcome<Value> {
        let not_allowed =
            || Diagnostic::new(&NOT_CONSTANT, "function calls are not allowed here").at(span, "");
        let host = self.names.host().ok_or_else(not_allowed)?;
        let name = call.name.as_str().strip_prefix("core::").unwrap_or(call.name.as_str());
        self.check_dialect(name, call, host)?;
        match (name, &call.arguments[..]) {
            ("try", [_, ..]) if !call.expands_last => return self.try_each(&call.arguments, span),
            ("can", [argument]) if !call.expands_last => return self.can(argument, span),
            ("convert", [value, ty]) if host.dialect != Dialect::OpenTofu => {
                return self.convert(value, ty, span);
            }
            _ => {}
        }
        let mut arguments = Vec::new();
        for expr in &call.arguments {
            arguments.push(Argument { value: self.evaluate(expr)?, span: expr.span });
        }
        if call.expands_last
            && let Some(last) = arguments.pop()
        {
            match expanded(&last)? {
                Ok(members) => arguments.extend(members),
                Err(unknown) => {
                    self.doubt(&unknown);
                    return Ok(Value::unknown(unknown, Mark::at(span)).flagged(&last.value.whole_mark()));
                }
            }
        }
        let (value, doubt) = functions::invoke(name, arguments, Site { span, host, budget: self.budget })?;
        doubt.iter().for_each(|doubt| self.doubt(doubt));
        Ok(value)
    }

    /// What OpenTofu allows with templates and Terraform does not.
    fn check_dialect(&self, name: &str, call: &Call, host: Host<'_>) -> Outcome<()> {
        if host.dialect != Dialect::Terraform || !matches!(name, "templatefile" | "templatestring") {
            return Ok(());
        }
        match (self.names, call.arguments.first()) {
            (Names::Template(..), _) => {
                Err(refusal(call.name.span, format!("a template cannot call `{name}`")))
            }
            (_, Some(template)) if name == "templatestring" && !is_traversal(template) => Err(refusal(
                template.span,
                "`templatestring` needs a reference to its template, such as `local.template`",
            )),
            _ => Ok(()),
        }
    }

    fn attempt(&mut self, expr: &Expr) -> Outcome<Attempt> {
        let (outcome, doubt) = self.apart(|this| this.evaluate(expr));
        let value = match caught(outcome)? {
            Ok(value) => value,
            Err(failure) => return Ok(Attempt::Failed(failure)),
        };
        if doubt.is_none() && !self.validating {
            return Ok(Attempt::Succeeded(value));
        }
        Ok(match Unknown::merged(value.any_unknown().iter().chain(&doubt)) {
            Some(unknown) => Attempt::Undecided(unknown, value.whole_mark()),
            None => Attempt::Succeeded(value),
        })
    }

    fn try_each(&mut self, arguments: &[Expr], span: Span) -> Outcome<Value> {
        let mut failures: Vec<Failure> = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let value = match self.attempt(argument)? {
                Attempt::Succeeded(value) => value,
                Attempt::Undecided(unknown, mark) => {
                    // With a constant to fall back on, this `try` itself cannot fail.
                    let mut constants = Evaluator::new(Names::None, self.budget);
                    if !arguments[position + 1..].iter().any(|later| constants.evaluate(later).is_ok()) {
                        self.doubt(&unknown);
                    }
                    Value::unknown(unknown, mark)
                }
                Attempt::Failed(failure) => {
                    failures.push(failure);
                    continue;
                }
            };
            let value = value.guessed_if(failures.iter().any(Failure::is_guess));
            let misses = failures.into_iter().filter_map(|failure| failure.near_miss);
            return Ok(misses.fold(value, |value, miss| miss.noted_on(value)));
        }
        let failure =
            refusal(span, "no argument of `try` succeeds").guessed_if(failures.iter().any(Failure::is_guess));
        Err(failures.into_iter().fold(failure, |all, Failure { diagnostic: one, .. }| {
            all.amended(|diagnostic| diagnostic.related(one.label.span, one.message))
        }))
    }

    fn can(&mut self, argument: &Expr, span: Span) -> Outcome<Value> {
        let mark = Mark::at(span);
        Ok(match self.attempt(argument)? {
            Attempt::Succeeded(value) => match &value.kind {
                // It may stand for something that is not there at all, such as an output of a missing module.
                Kind::Unknown(unknown, Type::Unknown) => Value::unknown_of(Type::Bool, unknown.clone(), mark),
                _ => Value::bool(true, mark).guessed_if(value.mark.guess),
            },
            Attempt::Undecided(unknown, _) => Value::unknown_of(Type::Bool, unknown, mark),
            Attempt::Failed(failure) => Value::bool(false, mark).guessed_if(failure.is_guess()),
        })
    }

    fn convert(&mut self, expr: &Expr, ty: &Expr, span: Span) -> Outcome<Value> {
        let value = self.evaluate(expr)?;
        if let Some(unknown) = value.any_unknown() {
            self.doubt(&unknown);
            if self.validating {
                return Ok(Value::unknown(unknown, Mark::at(span)));
            }
        }
        let conversion = constrain(&value, &type_constraint(ty)?, span);
        match conversion.mismatches.first() {
            Some(mismatch) => {
                Err(refusal(expr.span, text!["`convert` fails: ", mismatch.message()]).about(&mismatch.found))
            }
            None => Ok(conversion.value),
        }
    }
}

/// The arguments that `last...` stands for, or why they are not known.
fn expanded(last: &Argument) -> Outcome<Result<Vec<Argument>, Unknown>> {
    let Argument { value, span } = last;
    match (&value.kind, value.items()) {
        (Kind::Unknown(unknown, ty), _) if ty.is_any() || ty.is_sequence() => Ok(Err(unknown.clone())),
        (_, Some(items)) => Ok(match value.any_unknown().filter(|_| value.is_unsettled()) {
            Some(unknown) => Err(unknown),
            None => Ok(items.into_iter().map(|value| Argument { value, span: *span }).collect()),
        }),
        _ => Err(refusal(*span, format!("`...` needs a list, a set or a tuple, not {}", value.describe()))
            .about(value)),
    }
}

fn is_traversal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Attribute(inner, _) | ExprKind::Index(inner, _) => is_traversal(inner),
        ExprKind::Splat(splat) => is_traversal(&splat.source),
        kind => matches!(kind, ExprKind::Variable(_)),
    }
}
