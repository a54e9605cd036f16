//! Evaluates expressions around whatever is unknown.

mod access;
mod calls;
mod conditional;
mod loops;
mod operators;
mod outline;
mod template;

use std::sync::Arc;

use tfvalues_hcl::{Expr, ExprKind, ObjectItem};
use tfvalues_source::{Change, Diagnostic, Mark, Reason, Span, Step, Text, Unknown, text};

use crate::convert::convert_at;
use crate::failure::{Failure, Outcome};
use crate::limits::{Budget, check_size};
use crate::summary::Taint;
use crate::value::Entries;
use crate::{Host, Kind, Number, Scope, Type, Value};

pub(crate) use template::render;

/// Evaluates an expression. It fails only where Terraform would, whatever the unknowns turn out to be.
pub fn evaluate(expr: &Expr, scope: &dyn Scope) -> Result<Value, Box<Diagnostic>> {
    run(expr, Names::Scope(scope))
}

/// Evaluates an expression that may use no name and no function, as in a tfvars file or a `default`.
pub fn evaluate_constant(expr: &Expr) -> Result<Value, Box<Diagnostic>> {
    run(expr, Names::None)
}

/// Renders a template whose only names are the attributes of `variables`, as `templatefile` does.
pub fn render_template(template: &Text, variables: &Value, host: Host<'_>) -> Result<Value, Box<Diagnostic>> {
    render(template, variables, host, &Budget::default()).map_err(|failure| failure.diagnostic)
}

fn run(expr: &Expr, names: Names<'_>) -> Result<Value, Box<Diagnostic>> {
    Evaluator::new(names, &Budget::default()).evaluate(expr).map_err(|failure| failure.diagnostic)
}

/// Where names and functions come from.
#[derive(Clone, Copy)]
enum Names<'a> {
    None,
    Scope(&'a dyn Scope),
    Template(&'a Value, Host<'a>),
}

impl<'a> Names<'a> {
    fn host(self) -> Option<Host<'a>> {
        match self {
            Names::None => None,
            Names::Scope(scope) => Some(scope.host()),
            Names::Template(_, host) => Some(host),
        }
    }
}

struct Evaluator<'a> {
    names: Names<'a>,
    budget: &'a Budget,
    /// The host's [`Host::validating`].
    validating: bool,
    /// The names that loops bind, innermost last.
    bindings: Vec<(Arc<str>, Value)>,
    /// The element of each splat being evaluated, innermost last.
    splat_elements: Vec<Value>,
    /// The unknowns on which a step so far could have failed. `try` and `can` must not decide past them.
    doubt: Option<Unknown>,
}

impl<'a> Evaluator<'a> {
    fn new(names: Names<'a>, budget: &'a Budget) -> Evaluator<'a> {
        let validating = names.host().is_some_and(|host| host.validating);
        Evaluator { names, budget, validating, bindings: Vec::new(), splat_elements: Vec::new(), doubt: None }
    }

    fn evaluate(&mut self, expr: &Expr) -> Outcome<Value> {
        self.budget.descend(expr.span, || self.dispatch(expr)).map(|value| self.as_far_as_known(value, expr))
    }

    fn dispatch(&mut self, expr: &Expr) -> Outcome<Value> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Invalid => Ok(Value::unknown_because(Reason::Failed, "a syntax error", span)),
            ExprKind::Null => Ok(Value::null(Mark::at(span))),
            ExprKind::Bool(bool) => Ok(Value::bool(*bool, Mark::at(span))),
            ExprKind::Number(digits) => number(digits, span),
            ExprKind::String(text) => Ok(Value::string(text)),
            ExprKind::Template(parts) => self.template(parts, span),
            ExprKind::Wrapped(inner) | ExprKind::Parenthesized(inner) => self.evaluate(inner),
            ExprKind::Tuple(items) => self.tuple(items, span),
            ExprKind::Object(items) => self.object(items, span),
            ExprKind::Variable(_) | ExprKind::Attribute(..) | ExprKind::Index(..) => self.traversal(expr),
            ExprKind::SplatElement => {
                Ok(self.splat_elements.last().cloned().unwrap_or(Value::null(Mark::NONE)))
            }
            ExprKind::Splat(splat) => self.splat(splat, span),
            ExprKind::Call(call) => self.call(call, span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExprKind::Binary(binary) => self.binary(binary, span),
            ExprKind::Conditional(conditional) => self.conditional(conditional, span),
            ExprKind::For(for_) => self.for_expression(for_, span),
        }
    }

    /// `terraform validate` knows nothing of a string with a hole or an object with an unknown key, and not
    /// always the type of an undecided conditional.
    fn as_far_as_known(&self, value: Value, expr: &Expr) -> Value {
        use ExprKind::{Conditional, For, Object, Template};
        let is_built = matches!(expr.kind, Template(_) | Object(_) | For(_) | Conditional(_));
        match (is_built && self.validating).then(|| value.own_unknown()).flatten() {
            Some(unknown) => Value::unknown(unknown, value.whole_mark()),
            None => value,
        }
    }

    /// Notes that the step being taken could fail, depending on this unknown.
    fn doubt(&mut self, unknown: &Unknown) {
        self.doubt = Some(self.doubt.as_ref().map_or_else(|| unknown.clone(), |doubt| doubt.and(unknown)));
    }

    /// Runs `step` and gives its doubts to the caller alone.
    fn apart<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> (T, Option<Unknown>) {
        let outer = self.doubt.take();
        let result = step(self);
        (result, std::mem::replace(&mut self.doubt, outer))
    }

    /// Evaluates what must be a primitive that is not null. `role` names it in errors.
    fn primitive(&mut self, expr: &Expr, ty: &Type, role: &str) -> Outcome<Value> {
        let value = self.evaluate(expr)?;
        self.require(&value, ty, role, expr.span)
    }

    fn require(&mut self, value: &Value, ty: &Type, role: &str, span: Span) -> Outcome<Value> {
        if value.is_null() {
            return Err(Failure::invalid(span, format!("{role} is null")).about(value));
        }
        if let (true, Kind::Unknown(unknown, _)) = (self.validating, &value.kind) {
            // HCL often passes over an unknown before it looks at its type.
            self.doubt(unknown);
            return Ok(Value::unknown_of(ty.clone(), unknown.clone(), value.mark.clone()));
        }
        let converted = convert_at(value, ty, span).map_err(|mismatch| {
            Failure::invalid(span, text!["for ", role, ", ", mismatch.message()]).about(value)
        })?;
        if let Kind::Unknown(unknown, _) = &converted.kind {
            self.doubt(unknown);
        }
        Ok(converted)
    }

    fn tuple(&mut self, items: &[Expr], span: Span) -> Outcome<Value> {
        let items = items.iter().map(|item| self.evaluate(item)).collect::<Outcome<Vec<_>>>()?;
        check_size(Value::tuple(items, Mark::at(span)), span)
    }

    fn object(&mut self, items: &[ObjectItem], span: Span) -> Outcome<Value> {
        let (mut entries, mut open, mut taint) = (Entries::new(), None::<Unknown>, Taint::default());
        let mut mark = Mark::at(span);
        for item in items {
            let key = self.primitive(&item.key, &Type::String, "an object's key")?;
            let value = self.evaluate(&item.value)?;
            taint = taint.or(key.own_taint());
            mark.guess |= key.mark.guess;
            if let Some(unknown) = key.own_unknown() {
                entries.values_mut().for_each(|earlier| *earlier = perhaps_replaced(earlier, &unknown));
                open = Unknown::merged(open.iter().chain([&unknown]));
            } else if let Some(key) = key.as_text() {
                insert_written(&mut entries, key, value, item.key.span);
            }
        }
        check_size(Value::mapping(None, entries, open, mark).tainted(taint), span)
    }
}

/// What is left of a member whose key an unknown key may turn out to be.
pub(crate) fn perhaps_replaced(member: &Value, unknown: &Unknown) -> Value {
    let causes = member.any_unknown().map_or_else(|| unknown.clone(), |own| unknown.and(&own));
    Value::unknown(causes, member.whole_mark())
}

fn insert_written(entries: &mut Entries, key: &Text, mut value: Value, key_span: Span) {
    if let Some((first, earlier)) = entries.remove_entry(key)
        && earlier.equals(&value) == Some(false)
    {
        value = value.through(Step::changed(Change::Repeated { first: first.mark().span() }, key_span));
    }
    entries.insert(key.clone(), value);
}

fn number(digits: &Arc<str>, span: Span) -> Outcome<Value> {
    let number = Number::parse(digits).map_err(|error| Failure::of_arithmetic(error, span))?;
    let mut mark = Mark::at(span);
    if number.to_string() != **digits {
        mark = mark
            .through(Step::changed(Change::Respelt { written: Text::written(digits.clone(), span) }, span));
    }
    Ok(Value::number(number, mark))
}

/// The mark of what the expression at `span` computes from `operands`.
fn computed<'a>(span: Span, operands: impl IntoIterator<Item = &'a Value>) -> Mark {
    operands.into_iter().fold(Mark::at(span), |mark, operand| Mark::merged([&mark, &operand.whole_mark()]))
}
