//! `for` expressions, and the iteration that they share with `%{ for }`.

use std::collections::BTreeMap;

use tfvalues_hcl::{Expr, For, Loop, Name};
use tfvalues_source::{Mark, Span, Text, Unknown, text};

use super::Evaluator;
use crate::failure::{Failure, Outcome, caught};
use crate::limits::{check_size, check_weight};
use crate::summary::Taint;
use crate::{Kind, Type, Value};

/// What a `for` expression has gathered so far.
#[derive(Default)]
struct Gathered {
    items: Vec<Value>,
    groups: BTreeMap<Text, Vec<Value>>,
    /// Why it may have more than that.
    unknown: Option<Unknown>,
    weight: usize,
    /// The flags of the filters and keys that decided what it holds.
    guess: bool,
    taint: Taint,
}

impl Gathered {
    /// Notes a filter or a key, and tells whether it is known.
    fn is_decided_by(&mut self, decider: &Value) -> bool {
        self.guess |= decider.mark.guess;
        self.taint = self.taint.or(decider.own_taint());
        let unknown = decider.own_unknown();
        self.unknown = Unknown::merged(self.unknown.iter().chain(&unknown));
        unknown.is_none()
    }
}

impl Evaluator<'_> {
    /// Runs `body` once for each member. If the members are not known, it gives the reason instead.
    pub(super) fn iterate(
        &mut self,
        head: &Loop,
        collection: &Value,
        mut body: impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<Option<Unknown>> {
        let is_primitive = !matches!(collection.kind, Kind::Sequence(_) | Kind::Mapping(_))
            && collection.ty().is_primitive();
        if collection.is_null() || is_primitive {
            let message = format!("`for` needs a collection, not {}", collection.describe());
            return Err(Failure::invalid(head.collection.span, message).about(collection));
        }
        if let Some(unknown) = collection.own_unknown() {
            self.doubt(&unknown);
            return Ok(Some(unknown));
        }
        let outer = self.bindings.len();
        for (key, value) in collection.members(head.collection.span) {
            self.budget.spend(0, head.collection.span)?;
            self.bindings.extend(head.key_name.as_ref().map(|name| (name.text.clone(), key)));
            self.bindings.push((head.value_name.text.clone(), value));
            let outcome = body(self);
            self.bindings.truncate(outer);
            outcome.map_err(|failure| failure.guessed_if(collection.mark.guess))?;
        }
        Ok(None)
    }

    pub(super) fn for_expression(&mut self, for_: &For, span: Span) -> Outcome<Value> {
        let collection = self.evaluate(&for_.head.collection)?;
        if let Some(condition) =
            for_.condition.as_ref().filter(|_| collection.is_known() && collection.stored().next().is_none())
        {
            self.rehearse(&for_.head, condition)?;
        }
        let mut gathered = Gathered::default();
        let not_iterated =
            self.iterate(&for_.head, &collection, |this| this.gather(for_, &mut gathered, span))?;
        let keeps_order = for_.key.is_none() || for_.grouped;
        let mark = Mark::at(span);
        let result = match (not_iterated, gathered.unknown) {
            (Some(unknown), _) => Value::unknown(unknown, mark).flagged(&collection.whole_mark()),
            (_, Some(unknown)) if keeps_order || gathered.groups.is_empty() => {
                Value::unknown(unknown, mark).flagged(&collection.whole_mark())
            }
            _ if for_.key.is_none() => Value::tuple(gathered.items, mark),
            (_, open) => {
                let entry = |(key, mut group): (Text, Vec<Value>)| match for_.grouped {
                    true => Some((key, Value::tuple(group, Mark::at(for_.value.span)))),
                    false => Some((key, group.pop()?)),
                };
                Value::mapping(None, gathered.groups.into_iter().filter_map(entry).collect(), open, mark)
            }
        };
        let guess = gathered.guess || collection.mark.guess || (keeps_order && collection.is_unsettled());
        check_size(result.guessed_if(guess).tainted(gathered.taint.or(collection.own_taint())), span)
    }

    /// HCL tries the condition on unknowns first, so it can fail even with no members.
    fn rehearse(&mut self, head: &Loop, condition: &Expr) -> Outcome<()> {
        let outer = self.bindings.len();
        let stand_in = |name: &Name| (name.text.clone(), Value::stand_in(Type::Any));
        self.bindings.extend(head.key_name.iter().chain([&head.value_name]).map(stand_in));
        let (outcome, _) = self.apart(|this| this.primitive(condition, &Type::Bool, "the condition"));
        self.bindings.truncate(outer);
        outcome.map(drop)
    }

    fn gather(&mut self, for_: &For, gathered: &mut Gathered, span: Span) -> Outcome<()> {
        let mut guess = false;
        if let Some(condition) = &for_.condition {
            let condition = self.primitive(condition, &Type::Bool, "the condition")?;
            if !gathered.is_decided_by(&condition) || condition.as_bool() != Some(true) {
                return Ok(());
            }
            guess = condition.mark.guess;
        }
        match &for_.key {
            Some(key) => self.gather_entry(for_, key, gathered),
            None => self.weighed(&for_.value, gathered).map(|item| gathered.items.push(item)),
        }
        .map_err(|failure| failure.guessed_if(guess))?;
        check_weight(gathered.weight, span)
    }

    fn gather_entry(&mut self, for_: &For, key_expr: &Expr, gathered: &mut Gathered) -> Outcome<()> {
        let key = self.primitive(key_expr, &Type::String, "an object's key")?;
        let (true, Some(name)) = (gathered.is_decided_by(&key), key.as_text()) else {
            // It may turn out to repeat another key.
            gathered.unknown.iter().for_each(|unknown| self.doubt(unknown));
            return caught(self.evaluate(&for_.value)).map(drop);
        };
        let value = self.weighed(&for_.value, gathered)?;
        gathered.weight += name.len();
        let group = gathered.groups.entry(name.clone()).or_default();
        if !for_.grouped && !group.is_empty() {
            return Err(Failure::invalid(
                key_expr.span,
                text!["two members give the key ", key.to_hcl_line()],
            )
            .amended(|diagnostic| {
                diagnostic.help("put `...` after the value to gather those that share a key")
            })
            .guessed_if(gathered.guess));
        }
        group.push(value);
        Ok(())
    }

    fn weighed(&mut self, expr: &Expr, gathered: &mut Gathered) -> Outcome<Value> {
        self.evaluate(expr).inspect(|value| gathered.weight += value.summary().weight)
    }
}
