//! Walks HCL that parses beside its type, and finds each part that is not what was meant.

use std::collections::HashMap;

use tfvalues_expr::{Type, Value, convert, evaluate_constant};
use tfvalues_hcl::{Expr, ExprKind, ObjectItem, quote_key};
use tfvalues_source::{KeyPath, Mark, Segment, Span, Text};

use super::shape::{declares, has_place_for, is_mapping, is_sequence, item_type, member_type, rehomed};
use super::{Cause, Doubt, Reading, Repairer, closest, fits, silent};
use crate::assignment::Syntax;

/// What `terraform output -json` and a `variable` block say beside the value.
const ENVELOPE_KEYS: &[&str] = &["type", "sensitive", "description", "nullable"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlipKind {
    /// It does not evaluate or convert, or conversion drops it. That is reported where it happens.
    Rejected,
    /// An attribute that belongs a level further in or out, at the slip's path.
    Misplaced,
    Respelt,
    RespeltKey,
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

impl Slip {
    pub fn is_misplaced(&self) -> bool {
        self.kind == SlipKind::Misplaced
    }

    /// The attribute that it is meant to give, if it may be a key.
    pub fn meant_name(&self) -> Option<&str> {
        match &self.meant {
            Some(meant) => meant.value.as_str(),
            None => self.path.last_key(),
        }
    }
}

pub(crate) struct Survey {
    pub slips: Vec<Slip>,
    /// The whole value with every slip mended, if it then converts.
    pub value: Result<Value, Doubt>,
}

impl Repairer<'_> {
    pub fn survey(&self, expr: &Expr, ty: &Type, syntax: Syntax) -> Survey {
        let mut mender = Mender { repairer: self, syntax, path: KeyPath::root(), slips: Vec::new() };
        let value = mender.unwrapped(expr, ty).map_or_else(|| mender.value(expr, ty), Ok);
        let value = value.and_then(|value| if fits(&value, ty) { Ok(value) } else { Err(Doubt::Unreadable) });
        Survey { slips: mender.slips, value }
    }
}

struct Mender<'a> {
    repairer: &'a Repairer<'a>,
    syntax: Syntax,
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

    /// The value inside `{ NAME = value }`, which is a whole variables file given as one variable, or inside
    /// what describes an output or a variable.
    fn unwrapped(&mut self, expr: &Expr, ty: &Type) -> Option<Value> {
        let ExprKind::Object(items) = &expr.kind else { return None };
        let mut contents =
            items.iter().filter(|item| !key_of(item).is_some_and(|key| ENVELOPE_KEYS.contains(&key)));
        let content = contents.next().filter(|_| contents.next().is_none())?;
        let cause = match key_of(content)? {
            key if key == self.repairer.name && items.len() == 1 => Cause::NameRepeated,
            "value" | "default" => Cause::Envelope,
            _ => return None,
        };
        let is_the_value = match ty {
            Type::Object(_) => items.iter().filter_map(key_of).any(|key| declares(ty, key)),
            _ => evaluate_constant(expr).is_ok_and(|whole| fits(&whole, ty)),
        };
        let inner = evaluate_constant(&content.value).ok().filter(|_| !is_the_value)?;
        if cause == Cause::Envelope && !fits(&inner, ty) {
            return None;
        }
        let inner = self.repairer.read(inner.to_hcl_line().as_str(), ty).ok()?;
        Some(self.replace(expr.span, inner.after(&[cause])))
    }

    fn value(&mut self, expr: &Expr, ty: &Type) -> Mended {
        match &expr.kind {
            ExprKind::Object(items) if is_mapping(ty) || ty.is_any() => {
                self.object(items, ty).map(|object| self.with_attributes_in_place(object, ty))
            }
            ExprKind::Tuple(items) if has_spare_brackets(items, ty) => self.leaf(expr, ty),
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

    fn with_attributes_in_place(&mut self, mut object: Value, ty: &Type) -> Value {
        while let Some(moved) = rehomed(&object, ty) {
            let (span, path) = (moved.key.mark().span(), self.path.join(&moved.to.0));
            self.slips.push(Slip {
                kind: SlipKind::Misplaced,
                span,
                path,
                received: String::new(),
                meant: None,
            });
            object = moved.object;
        }
        object
    }

    fn key(&mut self, item: &ObjectItem, ty: &Type, absent: &mut Vec<&str>) -> Result<Text, Doubt> {
        let key = evaluate_constant(&item.key).ok().and_then(|key| convert(&key, &Type::String).ok());
        let key = key.as_ref().and_then(Value::as_str).ok_or(Doubt::Unreadable)?;
        if let Some(spelt) = silent::spelling(&item.key).filter(|spelt| spelt != key) {
            let meant = Reading::of(Value::string(spelt.as_str()), Cause::Spelling);
            self.record(SlipKind::RespeltKey, item.key.span, key, Some(meant));
            return Ok(spelt.into());
        }
        let Some(meant) = closest(key, absent).filter(|_| !has_place_for(ty, key)) else {
            return Ok(Text::new(key, Mark::at(item.key.span)));
        };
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
            return self.repairer.call_result(expr, ty).map(|result| self.replace(expr.span, result));
        };
        if !fits(&value, ty) {
            let reshaped = self.repairer.reshape(&value, ty, self.path.is_root());
            return reshaped.map(|meant| self.replace(expr.span, meant));
        }
        let as_string = convert(&value, &Type::String).ok();
        let Some(received) = as_string.as_ref().and_then(Value::as_str) else { return Ok(value) };
        let Some((kind, meant)) = silent::meant_string(expr, ty, received, self.syntax) else {
            return Ok(value);
        };
        let meant = Value::string(meant);
        self.record(kind, expr.span, received, Some(Reading::of(meant.clone(), Cause::Spelling)));
        Ok(meant)
    }
}

/// `[["a", "b"]]` for a list of strings.
fn has_spare_brackets(items: &[Expr], ty: &Type) -> bool {
    matches!(items, [Expr { kind: ExprKind::Tuple(_), .. }]) && ty.element().is_some_and(Type::is_primitive)
}

fn key_of(item: &ObjectItem) -> Option<&str> {
    item.key.as_text().map(Text::as_str)
}

fn absent_attributes<'a>(ty: &'a Type, items: &[ObjectItem]) -> Vec<&'a str> {
    let Type::Object(attributes) = ty else { return Vec::new() };
    let is_absent = |name: &&str| items.iter().all(|item| key_of(item) != Some(name));
    attributes.keys().map(Text::as_str).filter(is_absent).collect()
}

/// In a collection of `any`, one string makes strings of all the other scalars.
fn unified<'a>(ty: &Type, mut members: impl Iterator<Item = &'a Expr> + Clone) -> Option<&'static Type> {
    let is_structure = |member: &Expr| matches!(member.kind, ExprKind::Object(_) | ExprKind::Tuple(_));
    let is_unified = ty.element().is_some_and(Type::is_any)
        && !members.clone().any(is_structure)
        && members.any(|member| member.as_text().is_some());
    is_unified.then_some(&Type::String)
}
