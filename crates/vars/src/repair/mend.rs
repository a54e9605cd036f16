//! Walks HCL that parses beside its type, and finds each part that is not what was meant.

use std::collections::HashMap;
use std::path::Path;

use tfvalues_expr::{
    Dialect, Host, Reference, Resolved, Scope, Type, Value, convert, evaluate, evaluate_constant,
};
use tfvalues_hcl::{Expr, ExprKind, ObjectItem, quote_key};
use tfvalues_source::{
    Diagnostic, FileKind, KeyPath, Mark, MemoryWorld, Reason, Segment, Sources, Span, Text, nearest,
};

use super::shape::{declares, is_mapping, is_sequence, item_type, member_type};
use super::{Cause, Doubt, Outcome, Reading, Repairer, fits, silent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlipKind {
    /// It does not evaluate or convert, or conversion drops it. That is reported where it happens.
    Rejected,
    Respelt,
    EscapedPath,
    Interpolated,
    DoubledMarker,
    RepeatedKey {
        first: Span,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Slip {
    pub kind: SlipKind,
    pub span: Span,
    pub path: KeyPath,
    /// What Terraform makes of it, where that is a string.
    pub received: String,
    /// What belongs at the span instead.
    pub meant: Option<Reading>,
}

pub(crate) struct Survey {
    pub slips: Vec<Slip>,
    /// The whole value with every slip mended, if it then converts.
    pub value: Result<Value, Doubt>,
}

impl Repairer<'_> {
    pub fn survey(&self, expr: &Expr, ty: &Type, is_json: bool) -> Survey {
        let mut mender = Mender { repairer: self, is_json, path: KeyPath::root(), slips: Vec::new() };
        let value = mender.without_name(expr, ty).unwrap_or_else(|| mender.value(expr, ty));
        let value = value.and_then(|value| if fits(&value, ty) { Ok(value) } else { Err(Doubt::Unreadable) });
        Survey { slips: mender.slips, value }
    }
}

struct Mender<'a> {
    repairer: &'a Repairer<'a>,
    is_json: bool,
    path: KeyPath,
    slips: Vec<Slip>,
}

type Mended = Result<Value, Doubt>;

impl Mender<'_> {
    fn record(&mut self, kind: SlipKind, span: Span, received: &str, meant: Option<Reading>) {
        self.slips.push(Slip { kind, span, path: self.path.clone(), received: received.to_owned(), meant });
    }

    fn replace(&mut self, span: Span, meant: Reading) -> Value {
        let value = meant.value.clone();
        self.record(SlipKind::Rejected, span, "", Some(meant));
        value
    }

    /// The value inside `{ NAME = value }`, which is a whole variables file given as one variable.
    fn without_name(&mut self, expr: &Expr, ty: &Type) -> Option<Mended> {
        let ExprKind::Object(items) = &expr.kind else { return None };
        let ([only], name) = (items.as_slice(), self.repairer.name) else { return None };
        let whole = evaluate_constant(expr).ok().filter(|_| key_of(only) == Some(name))?;
        if declares(ty, name) || fits(&whole, ty) && !matches!(ty, Type::Object(_)) {
            return None;
        }
        let inner = self.repairer.read(whole.get(name)?.to_hcl_line().as_str(), ty).ok()?;
        Some(Ok(self.replace(expr.span, inner.after(&[Cause::NameRepeated]))))
    }

    fn value(&mut self, expr: &Expr, ty: &Type) -> Mended {
        match &expr.kind {
            ExprKind::Object(items) if is_mapping(ty) || ty.is_any() => self.object(items, ty),
            ExprKind::Tuple(items) if is_sequence(ty) || ty.is_any() => {
                let unified = unified(ty, items.iter());
                let item = |(position, item)| {
                    self.member(Segment::Index(position), item, unified.unwrap_or(item_type(ty, position)))
                };
                let items: Vec<_> = items.iter().enumerate().map(item).collect();
                Ok(Value::tuple(items.into_iter().collect::<Result<Vec<_>, _>>()?, Mark::NONE))
            }
            _ => self.leaf(expr, ty),
        }
    }

    fn member(&mut self, segment: Segment, expr: &Expr, ty: &Type) -> Mended {
        self.path.0.push(segment);
        let member = self.value(expr, ty);
        self.path.0.pop();
        member
    }

    /// Goes on past a member that cannot be mended, so that the others' slips are still found.
    fn object(&mut self, items: &[ObjectItem], ty: &Type) -> Mended {
        let unified = unified(ty, items.iter().map(|item| &item.value));
        let mut absent = absent_attributes(ty, items);
        let mut seen: HashMap<Text, (&ObjectItem, Value)> = HashMap::new();
        let mut doubt = None;
        for item in items {
            let entry = self.key(item, ty, &mut absent).and_then(|key| {
                let member_ty = unified.unwrap_or(member_type(ty, key.as_str()));
                Ok((self.member(Segment::Key(key.as_str().into()), &item.value, member_ty)?, key))
            });
            let Ok((value, key)) = entry.map_err(|found| doubt.get_or_insert(found)) else { continue };
            if let Some((first, lost)) = seen.insert(key.clone(), (item, value.clone()))
                && lost.to_hcl_line() != value.to_hcl_line()
            {
                self.record(
                    SlipKind::RepeatedKey { first: first.key.span },
                    item.key.span,
                    key.as_str(),
                    None,
                );
            }
        }
        let entries = seen.into_iter().map(|(key, (_, value))| (key, value));
        doubt.map_or_else(|| Ok(Value::object(entries, Mark::NONE)), Err)
    }

    fn key(&mut self, item: &ObjectItem, ty: &Type, absent: &mut Vec<&str>) -> Result<Text, Doubt> {
        let key = evaluate_constant(&item.key).ok().and_then(|key| convert(&key, &Type::String).ok());
        let key = key.as_ref().and_then(Value::as_str).ok_or(Doubt::Unreadable)?;
        let Some(meant) = closest(key, absent).filter(|_| !declares(ty, key)) else { return Ok(key.into()) };
        absent.retain(|name| *name != meant);
        let is_quoted = item.key.span.range().len() > key.len();
        let mut renamed = Reading::of(Value::string(meant), Cause::Spelling);
        if !is_quoted {
            renamed.hcl = quote_key(meant);
        }
        self.replace(item.key.span, renamed);
        Ok(meant.into())
    }

    fn leaf(&mut self, expr: &Expr, ty: &Type) -> Mended {
        let Ok(value) = evaluate_constant(expr) else {
            return self.call_result(expr, ty).map(|result| self.replace(expr.span, result));
        };
        if !fits(&value, ty) {
            let reshaped = self.repairer.reshape(&value, ty, self.path.is_root());
            return reshaped.map(|meant| self.replace(expr.span, meant));
        }
        let as_string = convert(&value, &Type::String).ok();
        let Some(received) = as_string.as_ref().and_then(Value::as_str) else { return Ok(value) };
        let Some((kind, meant)) = silent::meant_string(expr, ty, received, self.is_json) else {
            return Ok(value);
        };
        let meant = Value::string(meant);
        self.record(kind, expr.span, received, Some(Reading::of(meant.clone(), Cause::Spelling)));
        Ok(meant)
    }

    /// What an expression would give if an input could call functions.
    fn call_result(&self, expr: &Expr, ty: &Type) -> Outcome {
        if !expr.references().is_empty() {
            return Err(Doubt::Unreadable);
        }
        let expr = &without_legacy_call(expr).unwrap_or_else(|| expr.clone());
        let result =
            evaluate(expr, &Functions::default()).ok().filter(Value::is_known).ok_or(Doubt::Unreadable)?;
        Ok(self.repairer.read(result.to_hcl_line().as_str(), ty)?.after(&[Cause::Call]))
    }
}

/// The literal for Terraform 0.11's `list("a", "b")` or `map("key", "value")`.
fn without_legacy_call(expr: &Expr) -> Option<Expr> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    let item =
        |[key, value]: &[Expr; 2]| ObjectItem { key: key.clone(), equals: Span::NONE, value: value.clone() };
    let kind = match (call.name.as_str(), call.arguments.as_chunks()) {
        ("list", _) => ExprKind::Tuple(call.arguments.clone()),
        ("map", (pairs, [])) => ExprKind::Object(pairs.iter().map(item).collect()),
        _ => return None,
    };
    Some(Expr::new(kind, expr.span))
}

fn key_of(item: &ObjectItem) -> Option<&str> {
    item.key.as_text().map(Text::as_str)
}

fn absent_attributes<'a>(ty: &'a Type, items: &[ObjectItem]) -> Vec<&'a str> {
    let Type::Object(attributes) = ty else { return Vec::new() };
    let is_absent = |name: &&str| items.iter().all(|item| key_of(item) != Some(name));
    attributes.keys().map(Text::as_str).filter(is_absent).collect()
}

/// In a collection of `any`, one string makes strings of all the other members.
fn unified<'a>(ty: &Type, mut members: impl Iterator<Item = &'a Expr>) -> Option<&'static Type> {
    static STRING: Type = Type::String;
    (ty.element().is_some_and(Type::is_any) && members.any(|member| member.as_text().is_some()))
        .then_some(&STRING)
}

/// The one candidate that `name` is a misspelling of, or has a word more or less than.
pub(crate) fn closest<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let distance = |candidate: &str| strsim::osa_distance(&name.to_lowercase(), candidate);
    if let Some(best) = nearest(name, candidates.iter().copied()) {
        let rival = nearest(name, candidates.iter().copied().filter(|candidate| *candidate != best));
        return rival.is_none_or(|rival| distance(rival) > distance(best)).then_some(best);
    }
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short).is_some_and(|rest| rest == "s" || rest.starts_with('_'))
            || long.strip_suffix(short).is_some_and(|rest| rest.ends_with(['_', '.']))
    };
    let mut related =
        candidates.iter().filter(|candidate| extends(name, candidate) || extends(candidate, name));
    related.next().filter(|_| related.next().is_none()).copied()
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
            dialect: Dialect::Either,
            plan_timestamp: None,
            run_impure: false,
            validating: false,
        }
    }
}
