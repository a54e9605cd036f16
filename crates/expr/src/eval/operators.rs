//! Arithmetic, comparison and logic.

use tfvalues_hcl::{Binary, BinaryOperator, Expr, UnaryOperator};
use tfvalues_source::{Span, Unknown};

use super::{Evaluator, computed};
use crate::failure::{Failure, Outcome, caught};
use crate::unify::is_convertible;
use crate::{Kind, Number, NumberError, Type, Value};

impl Evaluator<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expr, span: Span) -> Outcome<Value> {
        let mut value = match operator {
            UnaryOperator::Negate => self.primitive(operand, &Type::Number, "the operand of `-`")?,
            UnaryOperator::Not => self.primitive(operand, &Type::Bool, "the operand of `!`")?,
        };
        match &mut value.kind {
            Kind::Number(number) => *number = number.negated(),
            Kind::Bool(bool) => *bool = !*bool,
            _ => {}
        }
        // A negative literal is written with its sign.
        if value.mark.span() == operand.span {
            value.mark.origin.span = span;
        } else {
            value.mark = computed(span, [&value]);
        }
        Ok(value)
    }

    pub(super) fn binary(&mut self, binary: &Binary, span: Span) -> Outcome<Value> {
        match binary.operator {
            BinaryOperator::Or => self.logical(binary, true, span),
            BinaryOperator::And => self.logical(binary, false, span),
            BinaryOperator::Equal => self.equality(binary, true, span),
            BinaryOperator::NotEqual => self.equality(binary, false, span),
            _ => self.numeric(binary, span),
        }
    }

    fn equality(&mut self, binary: &Binary, when_equal: bool, span: Span) -> Outcome<Value> {
        let operands = [self.evaluate(&binary.left)?, self.evaluate(&binary.right)?];
        let is_put_off = self.validating && !operands.iter().all(Value::is_known);
        let verdict = operands[0].equals(&operands[1]).filter(|_| !is_put_off);
        // Equal content does not prove equal types.
        let guess = verdict == Some(true) && operands.iter().any(|operand| operand.summary().untyped);
        self.budget.spend(operands[0].summary().weight.min(operands[1].summary().weight), span)?;
        let kind = verdict.map(|equal| Kind::Bool(equal == when_equal));
        Ok(result(kind, Type::Bool, &operands, span).guessed_if(guess))
    }

    fn numeric(&mut self, binary: &Binary, span: Span) -> Outcome<Value> {
        let role = format!("an operand of `{}`", binary.operator.symbol());
        let operands = [
            self.primitive(&binary.left, &Type::Number, &role)?,
            self.primitive(&binary.right, &Type::Number, &role)?,
        ];
        let kind = operands[0]
            .as_number()
            .zip(operands[1].as_number())
            .map(|(a, b)| calculate(binary.operator, a, b));
        let kind =
            kind.transpose().map_err(|error| Failure::of_arithmetic(error, span).about(&operands[1]))?;
        Ok(result(kind, operator_type(binary.operator), &operands, span))
    }

    /// `||` or `&&`. If either side is the `decisive` bool, an error on the other side does not count.
    fn logical(&mut self, binary: &Binary, decisive: bool, span: Span) -> Outcome<Value> {
        let role = format!("an operand of `{}`", binary.operator.symbol());
        let (left, left_doubt) = self.logical_operand(&binary.left, &role)?;
        let (right, right_doubt) = self.logical_operand(&binary.right, &role)?;
        let operands: Vec<Value> = left.iter().chain(&right).cloned().collect();
        // HCL takes null for false here, and refuses it only if neither side decides.
        let decides = |side: &Outcome<Value>| {
            side.as_ref()
                .is_ok_and(|value| value.as_bool().or(value.is_null().then_some(false)) == Some(decisive))
        };
        if let Some((_, doubt)) =
            [(&left, &left_doubt), (&right, &right_doubt)].iter().find(|(side, _)| decides(side))
        {
            doubt.iter().for_each(|doubt| self.doubt(doubt));
            return Ok(result(Some(Kind::Bool(decisive)), Type::Bool, &operands, span));
        }
        left_doubt.iter().chain(&right_doubt).for_each(|doubt| self.doubt(doubt));
        if let Some(unknown) = operands.iter().find_map(Value::own_unknown) {
            self.doubt(&unknown);
            return Ok(result(None, Type::Bool, &operands, span));
        }
        let guess = operands.iter().any(|operand| operand.mark.guess);
        for (side, expr) in [(left, &binary.left), (right, &binary.right)] {
            self.require(&side.map_err(|failure| failure.guessed_if(guess))?, &Type::Bool, &role, expr.span)?;
        }
        Ok(result(Some(Kind::Bool(!decisive)), Type::Bool, &operands, span))
    }

    /// Fails at once only if the operand cannot be a bool.
    fn logical_operand(&mut self, expr: &Expr, role: &str) -> Outcome<(Outcome<Value>, Option<Unknown>)> {
        let (side, doubt) = self.apart(|this| this.evaluate(expr));
        let side = match caught(side)? {
            Ok(value) if !value.is_null() => {
                Ok(self.apart(|this| this.require(&value, &Type::Bool, role, expr.span)).0?)
            }
            Err(failure)
                if !is_convertible(&self.apart(|this| this.type_of_failed(expr)).0?, &Type::Bool) =>
            {
                return Err(failure);
            }
            other => other,
        };
        Ok((side, doubt))
    }
}

pub(super) fn operator_type(operator: BinaryOperator) -> Type {
    use BinaryOperator::{Add, Divide, Modulo, Multiply, Subtract};
    if matches!(operator, Add | Subtract | Multiply | Divide | Modulo) { Type::Number } else { Type::Bool }
}

fn calculate(operator: BinaryOperator, a: &Number, b: &Number) -> Result<Kind, NumberError> {
    Ok(match operator {
        BinaryOperator::Add => Kind::Number(a.add(b)?),
        BinaryOperator::Subtract => Kind::Number(a.subtract(b)?),
        BinaryOperator::Multiply => Kind::Number(a.multiply(b)?),
        BinaryOperator::Divide => Kind::Number(a.divide(b)?),
        BinaryOperator::Modulo => Kind::Number(a.remainder(b)?),
        BinaryOperator::Less => Kind::Bool(a.compare(b).is_lt()),
        BinaryOperator::LessOrEqual => Kind::Bool(a.compare(b).is_lt() || a == b),
        BinaryOperator::Greater => Kind::Bool(a.compare(b).is_gt()),
        _ => Kind::Bool(a.compare(b).is_gt() || a == b),
    })
}

/// The operator's result, or where there is none an unknown with the causes of the operands.
fn result(kind: Option<Kind>, ty: Type, operands: &[Value], span: Span) -> Value {
    let mark = computed(span, operands);
    let unknown = || operands.iter().filter_map(Value::any_unknown).reduce(|all, next| all.and(&next));
    let kind = kind.or_else(|| Some(Kind::Unknown(unknown()?, ty))).unwrap_or(Kind::Bool(false));
    operands.iter().fold(Value::new(kind, mark), |value, operand| value.tainted(operand.summary().taint))
}
