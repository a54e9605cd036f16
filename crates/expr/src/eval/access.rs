//! Names, attributes, indexes and splats.

use tfvalues_hcl::{Expr, ExprKind, Splat};
use tfvalues_source::{Diagnostic, Mark, Origin, Span, Text, Unknown, nearest, text};

use super::{Evaluator, Names};
use crate::failure::{Failure, Outcome};
use crate::limits::check_size;
use crate::near_miss::NearMiss;
use crate::rules::NOT_CONSTANT;
use crate::value::naming_attribute;
use crate::{Access, Kind, Reference, Resolved, SequenceKind, Type, Value};

impl Evaluator<'_> {
    /// Evaluates a run of attributes and indexes, so that the scope sees them all at once.
    pub(super) fn traversal(&mut self, expr: &Expr) -> Outcome<Value> {
        let (mut start, mut written) = (expr, Vec::new());
        while let ExprKind::Attribute(inner, _) | ExprKind::Index(inner, _) = &start.kind {
            written.push(start);
            start = inner;
        }
        written.reverse();
        let steps = written.iter().map(|step| self.access(step)).collect::<Outcome<Vec<_>>>()?;
        let Resolved { mut value, used } = match start.as_variable() {
            Some(root) => self.resolve(Reference { root, span: start.span, steps: &steps })?,
            None => Resolved { value: self.evaluate(start)?, used: 0 },
        };
        for (step, expr) in steps.iter().zip(written).skip(used) {
            let by_name = matches!(expr.kind, ExprKind::Attribute(..));
            value = self
                .step(&value, step, by_name)
                .map_err(|failure| failure.about(&value))?
                .resting_on(&step.key);
        }
        Ok(value)
    }

    fn access(&mut self, step: &Expr) -> Outcome<Access> {
        let key = match &step.kind {
            ExprKind::Attribute(_, name) => Value::string(name.to_text()),
            ExprKind::Index(_, key) => self.evaluate(key)?,
            _ => Value::null(Mark::NONE),
        };
        if let Some(unknown) = key.own_unknown() {
            self.doubt(&unknown);
        }
        Ok(Access { key, span: step.span })
    }

    fn resolve(&self, reference: Reference<'_>) -> Outcome<Resolved> {
        let bound = self.bindings.iter().rev().find(|(name, _)| &**name == reference.root);
        let value = match (bound, self.names) {
            (Some((_, value)), _) => Some(value.clone()),
            (_, Names::Template(variables, _)) => variables.get(reference.root),
            (_, Names::None) => None,
            (_, Names::Scope(scope)) => {
                return scope
                    .resolve(reference)
                    .map_err(|diagnostic| Failure { fatal: true, ..diagnostic.into() });
            }
        };
        let not_allowed = || {
            Diagnostic::new(&NOT_CONSTANT, "names are not allowed here")
                .at(reference.span_through(reference.steps.len()), "")
                .help("put text in double quotes")
        };
        Ok(Resolved { value: value.ok_or_else(not_allowed)?, used: 0 })
    }

    fn step(&mut self, value: &Value, step: &Access, by_name: bool) -> Outcome<Value> {
        let refusal = |problem: &str| Err(Failure::invalid(step.span, problem.to_owned()));
        match &value.kind {
            Kind::Mapping(_) => self.member(value, step),
            // OpenTofu does not look at the type of an unknown object that is indexed.
            Kind::Unknown(unknown, _) if self.validating && !by_name => {
                self.member_of_unknown(value, unknown, &Type::Unknown, step)
            }
            Kind::Unknown(unknown, ty) if !ty.is_primitive() => {
                self.member_of_unknown(value, unknown, ty, step)
            }
            Kind::Sequence(_) if by_name => refusal(&format!(
                "{} has no attributes; take one member with `[0]`, or all with `[*]`",
                value.describe()
            )),
            Kind::Sequence(_) if value.is_set() => {
                refusal("a set has no indexes; use `tolist` or a `for` expression")
            }
            Kind::Sequence(_) => self.item(value, step),
            _ => {
                let message = text![value.describe(), " has no member ", step.key.to_hcl_line()];
                Err(Failure::invalid(step.span, message))
            }
        }
    }

    fn member(&mut self, value: &Value, step: &Access) -> Outcome<Value> {
        let key = self.require(&step.key, &Type::String, "a key", step.span)?;
        let Some(name) = key.as_str() else { return Ok(chosen_by_unknown(value, &key, step.span)) };
        let is_listed = value.as_mapping().is_some_and(|mapping| mapping.entries.contains_key(name));
        if let (false, Some(open)) = (is_listed, value.own_unknown()) {
            self.doubt(&naming_attribute(&open, name));
        }
        value.get(name).ok_or_else(|| {
            let keys = value.as_mapping().into_iter().flat_map(|mapping| mapping.entries.keys());
            let failure = no_such_key(value.describe(), &key, keys.filter(|_| !value.mark.secret), step.span);
            Failure { near_miss: NearMiss::of(value, &key).map(Box::new), ..failure }
        })
    }

    fn item(&mut self, value: &Value, step: &Access) -> Outcome<Value> {
        let index = self.require(&step.key, &Type::Number, "an index", step.span)?;
        let Some(number) = index.as_number() else { return Ok(chosen_by_unknown(value, &index, step.span)) };
        let items = value.as_sequence().map_or(&[][..], |sequence| &sequence.items);
        let item = number.to_i64().and_then(|position| items.get(usize::try_from(position).ok()?));
        item.map(|item| item.within(value)).ok_or_else(|| {
            let collection = format!("{} of length {} has no index ", value.describe(), items.len());
            Failure::invalid(step.span, text![collection, index.to_hcl_line()]).guessed_if(index.mark.guess)
        })
    }

    fn member_of_unknown(
        &mut self,
        value: &Value,
        unknown: &Unknown,
        ty: &Type,
        step: &Access,
    ) -> Outcome<Value> {
        let member = match (ty, step.key.as_str()) {
            (Type::Object(attributes), Some(name)) => match attributes.get(name) {
                Some(attribute) => attribute.ty.clone(),
                None => return Err(no_such_key(ty.describe(), &step.key, attributes.keys(), step.span)),
            },
            _ => ty.element().cloned().unwrap_or_default(),
        };
        let unknown =
            step.key.as_str().map_or_else(|| unknown.clone(), |name| naming_attribute(unknown, name));
        let unknown = step.key.own_unknown().map_or(unknown.clone(), |key| unknown.and(&key));
        self.doubt(&unknown);
        Ok(Value::unknown_of(member, unknown, value.mark.clone()).tainted(value.taint))
    }

    pub(super) fn splat(&mut self, splat: &Splat, span: Span) -> Outcome<Value> {
        let source = self.evaluate(&splat.source)?;
        let mark = Mark::at(span);
        let result = match &source.kind {
            Kind::Null(ty) if ty.is_sequence() => {
                return Err(
                    Failure::invalid(splat.source.span, "a splat cannot take a null list").about(&source)
                );
            }
            Kind::Null(_) => Value::tuple([], mark),
            Kind::Unknown(unknown, _) => {
                self.doubt(unknown);
                Value::unknown(unknown.clone(), mark)
            }
            Kind::Sequence(sequence) => {
                let items =
                    source.items().unwrap_or_default().into_iter().map(|item| self.splat_each(splat, item));
                let items = items.collect::<Outcome<Vec<_>>>()?;
                let kind = match &sequence.kind {
                    SequenceKind::Tuple => SequenceKind::Tuple,
                    SequenceKind::List(element) | SequenceKind::Set(element) => {
                        SequenceKind::List(self.splat_type(splat, element, &items)?)
                    }
                };
                Value::sequence(kind, items, mark).guessed_if(sequence.is_unsettled())
            }
            _ => Value::tuple([self.splat_each(splat, source.clone())?], mark),
        };
        check_size(result.guessed_if(source.mark.guess).tainted(source.own_taint()), span)
    }

    fn splat_each(&mut self, splat: &Splat, element: Value) -> Outcome<Value> {
        self.splat_elements.push(element);
        let taken = self.evaluate(&splat.each);
        self.splat_elements.pop();
        taken
    }

    /// The element type of a splat's list. With no members it is found by taking the steps on a stand-in.
    fn splat_type(&mut self, splat: &Splat, element: &Type, items: &[Value]) -> Outcome<Type> {
        if let Some(first) = items.first() {
            return Ok(if items.iter().any(|item| item.summary().untyped) {
                Type::Unknown
            } else {
                first.ty()
            });
        }
        let stand_in = Value::stand_in(element.clone());
        let ty = self.apart(|this| this.splat_each(splat, stand_in)).0?.ty();
        Ok(if ty.is_any() { Type::Any } else { ty })
    }
}

fn chosen_by_unknown(collection: &Value, key: &Value, span: Span) -> Value {
    let ty = collection.ty().element().cloned().unwrap_or_default();
    let mark = Mark { origin: Origin::at(span), ..collection.whole_mark() };
    key.own_unknown().map_or_else(|| key.clone(), |unknown| Value::unknown_of(ty, unknown, mark))
}

fn no_such_key<'a>(
    container: &str,
    key: &Value,
    keys: impl Iterator<Item = &'a Text>,
    span: Span,
) -> Failure {
    let failure = Failure::invalid(span, text![container, " has no member ", key.to_hcl_line()]);
    let keys = keys.filter(|key| !key.has_secret()).map(Text::as_str);
    match key.as_str().filter(|_| !key.mark.secret).and_then(|name| nearest(name, keys)) {
        Some(meant) => failure.amended(|diagnostic| diagnostic.help(format!("did you mean `{meant}`?"))),
        None => failure,
    }
    .guessed_if(key.mark.guess)
}
