//! Converts a value to a type.

use std::collections::BTreeMap;

use tfvalues_source::{Change, KeyPath, Mark, Reason, Segment, Span, Step, Text};

use crate::unify::{common_element, converted_type, is_convertible, unify};
use crate::value::Entries;
use crate::{
    Attribute, Dropped, Kind, Mapping, Mismatch, Number, Problem, Sequence, SequenceKind, Type, Value,
};

/// The outcome of holding a value to a declared type.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// The converted value, with an unknown (`Reason::Failed`) for each part that does not fit.
    pub value: Value,
    pub mismatches: Vec<Mismatch>,
    pub dropped: Vec<Dropped>,
}

/// Holds a value to the type declared at `declared`: fills in `optional()` attributes, converts, and
/// reports everything that does not fit or is dropped.
pub fn constrain(value: &Value, ty: &Type, declared: Span) -> Conversion {
    let mut converter = Converter::new(Motive::Declared, declared);
    let value = converter.convert(value, ty);
    Conversion { value, mismatches: converter.mismatches, dropped: converter.dropped }
}

/// Converts a value where Terraform does so as a matter of course, as for a resource's argument.
pub fn convert(value: &Value, ty: &Type) -> Result<Value, Box<Mismatch>> {
    convert_at(value, ty, value.mark.span())
}

/// As [`convert`], for the call or operator at `span`.
pub(crate) fn convert_at(value: &Value, ty: &Type, span: Span) -> Result<Value, Box<Mismatch>> {
    Converter::new(Motive::Asked, span).finish(value, ty)
}

/// Converts a value to the type that it must share with its neighbours in the expression at `span`.
pub(crate) fn convert_to_match(value: &Value, ty: &Type, span: Span) -> Result<Value, Box<Mismatch>> {
    Converter::new(Motive::Unified, span).finish(value, ty)
}

/// Why a value is converted, which decides what its trace says when it becomes a string.
#[derive(Clone, Copy, PartialEq)]
enum Motive {
    Asked,
    Declared,
    Unified,
}

struct Converter {
    motive: Motive,
    span: Span,
    mismatches: Vec<Mismatch>,
    dropped: Vec<Dropped>,
}

type Member = (Segment, Value);

impl Converter {
    fn new(motive: Motive, span: Span) -> Converter {
        Converter { motive, span, mismatches: Vec::new(), dropped: Vec::new() }
    }

    fn finish(mut self, value: &Value, ty: &Type) -> Result<Value, Box<Mismatch>> {
        let value = self.convert(value, ty);
        self.mismatches.into_iter().next().map_or(Ok(value), |mismatch| Err(Box::new(mismatch)))
    }

    fn convert(&mut self, value: &Value, ty: &Type) -> Value {
        let mark = || value.mark.clone();
        let converted = match (&value.kind, ty) {
            // Beside a string, which the unknown may be, it would become one.
            (Kind::Bool(_) | Kind::Number(_), Type::Unknown) => {
                return value.through(Step::changed(Change::MayBeUnified, Span::NONE)).guessed_if(true);
            }
            // Beside a list or a set, which the unknown may be, it would become one.
            (Kind::Sequence(sequence), Type::Unknown) if sequence.is_tuple_of_strings() => {
                Ok(Value::sequence(SequenceKind::List(Type::Unknown), sequence.items.clone(), mark()))
            }
            (_, Type::Any | Type::Unknown)
            | (Kind::Bool(_), Type::Bool)
            | (Kind::Number(_), Type::Number)
            | (Kind::String(_), Type::String) => return value.clone(),
            (Kind::Null(from) | Kind::Unknown(_, from), _) if !is_convertible(from, ty) => {
                Err(Problem::WrongType)
            }
            (Kind::Null(from), _) => Ok(Value::null_of(converted_type(from, ty), mark())),
            (Kind::Unknown(unknown, from), _) => {
                Ok(Value::unknown_of(converted_type(from, ty), unknown.clone(), mark()))
            }
            (Kind::Bool(bool), Type::String) => Ok(self.spelt(bool.to_string(), value)),
            (Kind::Number(number), Type::String) => Ok(self.spelt(number.to_string(), value)),
            (Kind::String(text), Type::Bool | Type::Number) => {
                parsed(text, ty, mark()).ok_or(Problem::WrongType)
            }
            (Kind::Sequence(sequence), Type::Tuple(elements)) => self.tuple(value, sequence, elements),
            (Kind::Sequence(sequence), Type::List(_) | Type::Set(_)) => self.list_or_set(value, sequence, ty),
            (Kind::Mapping(mapping), Type::Map(_)) => self.map(value, mapping, ty),
            (Kind::Mapping(mapping), Type::Object(attributes)) => {
                Ok(self.object(value, mapping, attributes, ty))
            }
            _ => Err(Problem::WrongType),
        };
        converted.unwrap_or_else(|problem| self.mismatch(value, ty, problem)).tainted(value.taint)
    }

    fn mismatch(&mut self, value: &Value, ty: &Type, problem: Problem) -> Value {
        let (found, expected) = (value.clone(), ty.clone());
        self.mismatches.push(Mismatch {
            path: KeyPath::root(),
            found,
            expected,
            declared: self.span,
            problem,
        });
        Value::unknown_because(Reason::Failed, "a value of the wrong type", value.mark.span())
    }

    fn spelt(&self, spelling: String, value: &Value) -> Value {
        let was_bool = value.as_bool().is_some();
        let changed = |change| value.mark.through(Step::changed(change, self.span));
        let mark = match self.motive {
            Motive::Asked => value.mark.clone(),
            Motive::Declared => changed(Change::Constrained { was_bool }),
            Motive::Unified => changed(Change::Unified { was_bool }),
        };
        Value::string(Text::new(spelling, mark))
    }

    /// Converts a stored member, and tells what is found inside it where it stands.
    fn member(&mut self, container: &Value, segment: &Segment, member: &Value, ty: &Type) -> Value {
        let (mismatches, dropped) = (self.mismatches.len(), self.dropped.len());
        let converted = self.convert(member, ty);
        for mismatch in self.mismatches.iter_mut().skip(mismatches) {
            mismatch.path.0.insert(0, segment.clone());
            mismatch.found = mismatch.found.within(container);
        }
        for dropped in self.dropped.iter_mut().skip(dropped) {
            dropped.key = dropped.key.within(&container.mark);
        }
        converted
    }

    fn tuple(&mut self, value: &Value, sequence: &Sequence, elements: &[Type]) -> Result<Value, Problem> {
        // A list of an unknown type may have stayed a tuple.
        if !matches!(sequence.kind, SequenceKind::Tuple | SequenceKind::List(Type::Unknown)) {
            return Err(Problem::WrongType);
        }
        if sequence.items.len() != elements.len() {
            return Err(Problem::WrongLength);
        }
        let items = sequence.items.iter().zip(elements).enumerate();
        let items = items.map(|(at, (item, ty))| self.member(value, &Segment::Index(at), item, ty));
        Ok(Value::tuple(items, value.mark.clone()))
    }

    fn list_or_set(&mut self, value: &Value, sequence: &Sequence, ty: &Type) -> Result<Value, Problem> {
        let members = sequence.items.iter().enumerate().map(|(at, item)| (Segment::Index(at), item.clone()));
        let (element, items) = self.elements(value, members.collect(), ty)?;
        Ok(match ty {
            Type::Set(_) => Value::sequence(SequenceKind::Set(element), items, value.mark.clone()),
            _ => Value::sequence(SequenceKind::List(element), items, value.mark.clone())
                .guessed_if(sequence.is_unsettled()),
        })
    }

    fn map(&mut self, value: &Value, mapping: &Mapping, ty: &Type) -> Result<Value, Problem> {
        let members = mapping.entries.iter().map(|(key, member)| (segment(key), member.clone()));
        let (element, members) = self.elements(value, members.collect(), ty)?;
        let entries = mapping.entries.keys().cloned().zip(members).collect();
        Ok(Value::mapping(Some(element), entries, mapping.open.clone(), value.mark.clone()))
    }

    /// Converts the members of what becomes the collection `ty`, and decides any `any` in its element type.
    fn elements(
        &mut self,
        value: &Value,
        mut members: Vec<Member>,
        ty: &Type,
    ) -> Result<(Type, Vec<Value>), Problem> {
        let wanted = ty.element().unwrap_or(&Type::Any);
        if members.is_empty() {
            let from = value.ty();
            let element = converted_type(&from, ty).element().cloned().unwrap_or_default();
            return if is_convertible(&from, ty) {
                Ok((element, Vec::new()))
            } else {
                Err(Problem::WrongType)
            };
        }
        self.convert_each(value, &mut members, wanted);
        let element = match wanted.contains(|ty| *ty == Type::Any) {
            true => self.unify_members(value, &mut members, ty)?,
            false => wanted.plain(&Type::Any),
        };
        Ok((element, members.into_iter().map(|(_, member)| member).collect()))
    }

    fn convert_each(&mut self, container: &Value, members: &mut [Member], ty: &Type) {
        for (segment, member) in members {
            *member = self.member(container, segment, member, ty);
        }
    }

    fn unify_members(&mut self, value: &Value, members: &mut [Member], ty: &Type) -> Result<Type, Problem> {
        let mut types: Vec<Type> = members.iter().map(|(_, member)| member.ty()).collect();
        types.extend(value.own_unknown().map(|_| Type::Unknown));
        let common = match ty {
            Type::Set(element) if !element.is_any() => Some(Type::Any),
            _ if ty.element().is_some_and(Type::is_any) => common_element(types.iter(), ty.is_sequence()),
            _ => unify(&types),
        };
        let common = common.ok_or(Problem::MixedMembers)?;
        if types.iter().any(|member| *member != common) {
            let motive = std::mem::replace(&mut self.motive, Motive::Unified);
            self.convert_each(value, members, &common);
            self.motive = motive;
        }
        if types.iter().any(|member| member.contains(|ty| *ty == Type::Unknown)) {
            return Ok(if common == Type::Any { Type::Unknown } else { common });
        }
        let mut settled = members.iter().map(|(_, member)| member.ty()).filter(|ty| !ty.is_any());
        let element = settled.next().unwrap_or_default();
        if settled.any(|other| other != element) {
            return Err(Problem::MixedMembers);
        }
        for (_, member) in members.iter_mut().filter(|(_, member)| member.is_null()) {
            member.kind = Kind::Null(element.clone());
        }
        Ok(element)
    }

    fn object(
        &mut self,
        value: &Value,
        mapping: &Mapping,
        attributes: &BTreeMap<Text, Attribute>,
        ty: &Type,
    ) -> Value {
        let mut entries = Entries::new();
        for (name, attribute) in attributes {
            let outer = self.span;
            self.span = attribute.span.or(outer);
            let key = mapping.entries.get_key_value(name).map_or(name, |(key, _)| key);
            let member = self.attribute(value, mapping, name, attribute);
            let member =
                member.unwrap_or_else(|| self.mismatch(value, ty, Problem::MissingAttribute(name.clone())));
            entries.insert(key.clone(), member);
            self.span = outer;
        }
        // An open object is most often a whole resource, of which the type is meant to keep a part.
        if self.motive == Motive::Declared && mapping.open.is_none() {
            for key in mapping.entries.keys().filter(|key| !attributes.contains_key(*key)) {
                let declared = attributes.keys().cloned().collect();
                self.dropped.push(Dropped { key: key.within(&value.mark), declared });
            }
        }
        Value::mapping(None, entries, None, value.mark.clone())
    }

    /// The converted attribute, unless it is required and missing.
    fn attribute(
        &mut self,
        object: &Value,
        mapping: &Mapping,
        name: &Text,
        attribute: &Attribute,
    ) -> Option<Value> {
        let given = mapping.entries.get(name).cloned().or_else(|| mapping.unlisted(name.as_str()));
        match (given, &attribute.default) {
            (Some(given), default) if !given.is_null() || default.is_none() => {
                Some(self.member(object, &segment(name), &given, &attribute.ty))
            }
            (_, Some(default)) => Some(default.clone()),
            _ => attribute.optional.then(|| {
                let mark = Mark::at(object.mark.span())
                    .through(Step::changed(Change::OptionalLeftOut, attribute.span));
                Value::null_of(attribute.ty.plain(&Type::Any), mark)
            }),
        }
    }
}

fn segment(key: &Text) -> Segment {
    Segment::Key(key.shown(false).into())
}

fn parsed(text: &Text, ty: &Type, mark: Mark) -> Option<Value> {
    match (text.unknown(), ty, text.as_str()) {
        (Some(unknown), ..) => Some(Value::unknown_of(ty.clone(), unknown, mark)),
        (_, Type::Number, digits) => Number::parse(digits).ok().map(|number| Value::number(number, mark)),
        (_, _, "true" | "1") => Some(Value::bool(true, mark)),
        (_, _, "false" | "0") => Some(Value::bool(false, mark)),
        _ => None,
    }
}
