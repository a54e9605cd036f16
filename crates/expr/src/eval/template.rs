//! Templates: text with a hole wherever something is unknown.

use tfvalues_hcl::{Expr, ForDirective, IfDirective, Reference, TemplatePart, parse_template};
use tfvalues_source::{Mark, Origin, Span, Step, StepKind, Text, TextBuilder, Unknown, nearest};

use super::outline::outline;
use super::{Evaluator, Names};
use crate::failure::{Failure, Outcome};
use crate::limits::{Budget, check_weight};
use crate::summary::{Taint, text_weight};
use crate::{Host, Kind, Type, Value};

#[derive(Default)]
struct Output {
    text: TextBuilder,
    weight: usize,
    taint: Taint,
    /// The flags of the conditions and collections that the text now being written rests on.
    flags: Mark,
    /// Whether text may be missing because of a guess.
    guess: bool,
    /// The trace of each variable whose empty value was put in.
    blanks: Vec<Step>,
}

impl Output {
    fn push(&mut self, text: &Text, span: Span) -> Outcome<()> {
        self.weight += text_weight(text);
        check_weight(self.weight, span)?;
        if self.flags.passes_on() {
            self.text.push(&text.within(&self.flags))
        } else {
            self.text.push(text)
        }
        Ok(())
    }

    /// Writes the hole that stands for a directive with these arms.
    fn push_hole(
        &mut self,
        arms: &[&[TemplatePart]],
        unknown: Unknown,
        cause: &Value,
        span: Span,
    ) -> Outcome<()> {
        let mark = Mark { origin: Origin::at(span), ..cause.whole_mark() };
        self.push(&Text::hole_like(&outline(arms), unknown, mark), span)
    }
}

impl Evaluator<'_> {
    pub(super) fn template(&mut self, parts: &[TemplatePart], span: Span) -> Outcome<Value> {
        let mut output = Output::default();
        self.write(parts, &mut output, span)?;
        self.budget.spend(output.weight, span)?;
        output.text.push_str("", &Mark::at(span));
        let mut value = Value::string(output.text.finish());
        if !output.blanks.is_empty() && value.is_one_line() {
            value = value
                .inheriting(&output.blanks.into_iter().fold(Mark::NONE, |mark, step| mark.through(step)));
        }
        Ok(value.guessed_if(output.guess).tainted(output.taint))
    }

    fn write(&mut self, parts: &[TemplatePart], output: &mut Output, span: Span) -> Outcome<()> {
        parts.iter().try_for_each(|part| match part {
            TemplatePart::Literal(text) => output.push(text, span),
            TemplatePart::Interpolation(interpolation) => self.interpolate(&interpolation.value, output),
            TemplatePart::If(directive) => self.budget.descend(span, || self.write_if(directive, output)),
            TemplatePart::For(directive) => self.budget.descend(span, || self.write_for(directive, output)),
        })
    }

    fn interpolate(&mut self, expr: &Expr, output: &mut Output) -> Outcome<()> {
        let value = self.evaluate(expr)?;
        let is_collection = matches!(value.kind, Kind::Sequence(_) | Kind::Mapping(_));
        let string =
            self.require(&value, &Type::String, "a value in a template", expr.span).map_err(|failure| {
                if is_collection {
                    failure.amended(|diagnostic| diagnostic.help("pass it through `jsonencode`"))
                } else {
                    failure
                }
            })?;
        output.taint = output.taint.or(string.own_taint());
        output.blanks.extend(string.trace_of_blank());
        let text = string.to_text().unwrap_or_default();
        output.push(&text.through(&Step::new(StepKind::Spliced, expr.span)), expr.span)
    }

    fn write_if(&mut self, directive: &IfDirective, output: &mut Output) -> Outcome<()> {
        let condition = self.primitive(&directive.condition, &Type::Bool, "the condition")?;
        output.taint = output.taint.or(condition.own_taint());
        if let Some(unknown) = condition.own_unknown() {
            return output.push_hole(
                &[&directive.then, &directive.otherwise],
                unknown,
                &condition,
                directive.span,
            );
        }
        let parts = if condition.as_bool() == Some(true) { &directive.then } else { &directive.otherwise };
        output.guess |= condition.mark.guess && parts.is_empty();
        let outer = output.flags.clone();
        output.flags = Mark { origin: Origin::NONE, ..Mark::merged([&outer, &condition.mark]) };
        let outcome = self.write(parts, output, directive.span);
        output.flags = outer;
        outcome.map_err(|failure| failure.guessed_if(condition.mark.guess))
    }

    fn write_for(&mut self, directive: &ForDirective, output: &mut Output) -> Outcome<()> {
        let collection = self.evaluate(&directive.head.collection)?;
        output.taint = output.taint.or(collection.own_taint());
        let outer = output.flags.guess;
        output.flags.guess |= collection.mark.guess || collection.is_unsettled();
        let not_iterated = self.iterate(&directive.head, &collection, |this| {
            this.write(&directive.body, output, directive.span)
        });
        output.flags.guess = outer;
        not_iterated?.map_or(Ok(()), |unknown| {
            output.push_hole(&[&directive.body], unknown, &collection, directive.span)
        })
    }
}

/// Renders the text of a template, whose only names are the attributes of `variables`.
pub(crate) fn render(source: &Text, variables: &Value, host: Host<'_>, budget: &Budget) -> Outcome<Value> {
    budget.spend(source.len() * PARSING_COST, source.mark().span())?;
    let parsed = parse_template(source);
    if let Some(fault) = parsed.diagnostics.into_iter().next() {
        return Err(Failure::of_syntax(fault));
    }
    // Terraform asks for every name beforehand, even one in an arm that is not taken.
    if let Some(missing) =
        parsed.value.references().iter().find(|reference| variables.get(reference.root).is_none())
    {
        return Err(not_given(missing, variables));
    }
    Evaluator::new(Names::Template(variables, host), budget).evaluate(&parsed.value)
}

/// How much dearer it is to parse a byte than to copy one.
const PARSING_COST: usize = 16;

fn not_given(reference: &Reference<'_>, variables: &Value) -> Failure {
    let name = reference.root;
    let given = variables.entries().unwrap_or_default();
    let help =
        match nearest(name, given.iter().filter(|(key, _)| !key.has_secret()).map(|(key, _)| key.as_str())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("pass `{name}` to the template, or write `$${{` for a literal `${{`"),
        };
    Failure::invalid(reference.span, format!("the template is not given a variable `{name}`"))
        .amended(|diagnostic| diagnostic.related(variables.mark.span(), "these are its variables").help(help))
        .guessed_if(variables.mark.guess)
}
