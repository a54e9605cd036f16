//! Terraform's values, each with its trace.

use std::collections::BTreeMap;
use std::sync::Arc;

use tfvalues_source::{Cause, Mark, Origin, Reason, Sources, Span, Step, Text, Unknown};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::summary::{Summary, Taint};
use crate::{Number, Type, compare};

/// A value with its mark. Cloning is cheap.
///
/// A container passes its hops and flags to a member only when that is taken out, so use
/// [`Value::items`], [`Value::entries`] and [`Value::get`]. A string's mark sums up those of its text.
#[derive(Clone, Debug)]
pub struct Value {
    pub kind: Kind,
    pub mark: Mark,
    pub(crate) taint: Taint,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Null(Type),
    Bool(bool),
    Number(Number),
    /// Certainly a string and not null, though it may have holes.
    String(Text),
    /// A tuple, list or set.
    Sequence(Arc<Sequence>),
    /// An object or map.
    Mapping(Arc<Mapping>),
    /// It may turn out to be null.
    Unknown(Unknown, Type),
}

#[derive(Clone, Debug, PartialEq)]
pub enum SequenceKind {
    Tuple,
    List(Type),
    Set(Type),
}

#[derive(Debug)]
pub struct Sequence {
    pub kind: SequenceKind,
    pub(crate) items: Vec<Value>,
    pub(crate) summary: Summary,
}

#[derive(Debug)]
pub struct Mapping {
    /// The type of a map's members. An object has none.
    pub element: Option<Type>,
    /// Why it may have more attributes than those that are known.
    pub open: Option<Unknown>,
    pub(crate) entries: Entries,
    pub(crate) summary: Summary,
}

pub(crate) type Entries = BTreeMap<Text, Value>;

impl Sequence {
    /// Whether this is a set whose size and order depend on members that are not known.
    pub(crate) fn is_unsettled(&self) -> bool {
        matches!(self.kind, SequenceKind::Set(_)) && self.summary.unknown && self.items.len() > 1
    }

    pub(crate) fn is_tuple_of_strings(&self) -> bool {
        self.kind == SequenceKind::Tuple && self.items.iter().all(|item| item.as_text().is_some())
    }
}

impl Mapping {
    /// What an open object has under a key that is not among its entries.
    pub(crate) fn unlisted(&self, key: &str) -> Option<Value> {
        let unknown = naming_attribute(self.open.as_ref()?, key);
        Some(Value::unknown_of(self.element.clone().unwrap_or_default(), unknown, Mark::NONE))
    }
}

impl Value {
    pub(crate) fn new(kind: Kind, mark: Mark) -> Value {
        Value { kind, mark, taint: Taint::default() }
    }

    /// The literal `null`, which has no type.
    pub fn null(mark: Mark) -> Value {
        Value::null_of(Type::Any, mark)
    }

    pub(crate) fn null_of(ty: Type, mark: Mark) -> Value {
        Value::new(Kind::Null(ty), mark)
    }

    pub fn bool(bool: bool, mark: Mark) -> Value {
        Value::new(Kind::Bool(bool), mark)
    }

    pub fn number(number: impl Into<Number>, mark: Mark) -> Value {
        Value::new(Kind::Number(number.into()), mark)
    }

    /// The text in Unicode's composed form (NFC), in which Terraform keeps every string.
    pub fn string(text: impl Into<Text>) -> Value {
        let text = composed(text.into());
        let mark = text.mark();
        Value::new(Kind::String(text), mark)
    }

    /// An unknown of any type.
    pub fn unknown(unknown: Unknown, mark: Mark) -> Value {
        Value::unknown_of(Type::Any, unknown, mark)
    }

    pub fn unknown_of(ty: Type, unknown: Unknown, mark: Mark) -> Value {
        Value::new(Kind::Unknown(unknown, ty.plain(&Type::Unknown)), mark)
    }

    /// A result of this type that is not known, but is certainly not null.
    pub(crate) fn pending(ty: Type, unknown: Unknown, mark: Mark) -> Value {
        match ty {
            Type::String => Value::string(Text::hole(unknown, mark)),
            _ => Value::unknown_of(ty, unknown, mark),
        }
    }

    /// A member of an empty collection, to try a step on.
    pub(crate) fn stand_in(ty: Type) -> Value {
        Value::unknown_of(
            ty,
            Unknown::new(Reason::Unsupported, "an empty collection", Origin::NONE),
            Mark::NONE,
        )
    }

    /// An unknown of any type with one cause, which was read at `span`.
    pub fn unknown_because(reason: Reason, subject: impl Into<Arc<str>>, span: Span) -> Value {
        Value::unknown(Unknown::new(reason, subject, Origin::at(span)), Mark::at(span))
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>, mark: Mark) -> Value {
        Value::sequence(SequenceKind::Tuple, items.into_iter().collect(), mark)
    }

    /// The items must have the type that `kind` names. Those of a set are put in order, each once.
    pub fn sequence(kind: SequenceKind, mut items: Vec<Value>, mark: Mark) -> Value {
        if matches!(kind, SequenceKind::Set(_)) {
            items = compare::into_set(items);
        }
        let mut summary = Summary::of_items(&items);
        summary.untyped |= kind == SequenceKind::List(Type::Unknown);
        Value::new(Kind::Sequence(Arc::new(Sequence { kind, items, summary })), mark)
    }

    pub fn object(entries: impl IntoIterator<Item = (Text, Value)>, mark: Mark) -> Value {
        Value::mapping(None, collect_entries(entries), None, mark)
    }

    /// The members must have the type `element`.
    pub fn map(element: Type, entries: impl IntoIterator<Item = (Text, Value)>, mark: Mark) -> Value {
        Value::mapping(Some(element), collect_entries(entries), None, mark)
    }

    /// An object with these attributes and perhaps others. Reading another gives `rest`, whose causes
    /// then name that attribute, unless they already name one.
    pub fn open_object(entries: impl IntoIterator<Item = (Text, Value)>, rest: Unknown, mark: Mark) -> Value {
        Value::mapping(None, collect_entries(entries), Some(rest), mark)
    }

    pub(crate) fn mapping(
        element: Option<Type>,
        entries: Entries,
        open: Option<Unknown>,
        mark: Mark,
    ) -> Value {
        let summary = Summary::of_entries(&entries, open.is_some());
        Value::new(Kind::Mapping(Arc::new(Mapping { element, open, entries, summary })), mark)
    }

    /// Its type. That of an open object is not known.
    pub fn ty(&self) -> Type {
        match &self.kind {
            Kind::Null(ty) | Kind::Unknown(_, ty) => ty.clone(),
            Kind::Bool(_) => Type::Bool,
            Kind::Number(_) => Type::Number,
            Kind::String(_) => Type::String,
            Kind::Sequence(sequence) => match &sequence.kind {
                SequenceKind::Tuple => Type::Tuple(sequence.items.iter().map(Value::ty).collect()),
                SequenceKind::List(element) => Type::list(element.clone()),
                SequenceKind::Set(element) => Type::set(element.clone()),
            },
            Kind::Mapping(mapping) => match (&mapping.element, &mapping.open) {
                (Some(element), _) => Type::map(element.clone()),
                (None, Some(_)) => Type::Unknown,
                (None, None) => {
                    Type::object(mapping.entries.iter().map(|(key, value)| (key.clone(), value.ty())))
                }
            },
        }
    }

    /// What it is, for a message: "a string", "null".
    pub fn describe(&self) -> &'static str {
        match &self.kind {
            Kind::Null(_) => "null",
            Kind::Unknown(_, Type::Unknown) => "an unknown value",
            Kind::Mapping(mapping) if mapping.element.is_none() => "an object",
            _ => self.ty().describe(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null(_))
    }

    /// Whether nothing in it, at any depth, is unknown.
    pub fn is_known(&self) -> bool {
        !self.summary().unknown
    }

    /// Whether anything in it, at any depth, is secret.
    pub fn has_secret(&self) -> bool {
        self.summary().secret
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(bool) = self.kind { Some(bool) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Kind::Number(number) = &self.kind { Some(number) } else { None }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    /// The text of a string, or a hole for an unknown.
    pub fn to_text(&self) -> Option<Text> {
        match &self.kind {
            Kind::Unknown(unknown, _) => Some(Text::hole(unknown.clone(), self.mark.clone())),
            _ => self.as_text().cloned(),
        }
    }

    /// The string, if this is one and has no holes.
    pub fn as_str(&self) -> Option<&str> {
        self.as_text()?.known()
    }

    pub fn as_sequence(&self) -> Option<&Sequence> {
        if let Kind::Sequence(sequence) = &self.kind { Some(sequence) } else { None }
    }

    pub fn as_mapping(&self) -> Option<&Mapping> {
        if let Kind::Mapping(mapping) = &self.kind { Some(mapping) } else { None }
    }

    pub(crate) fn is_unsettled(&self) -> bool {
        self.as_sequence().is_some_and(Sequence::is_unsettled)
    }

    pub fn is_set(&self) -> bool {
        self.as_sequence().is_some_and(|sequence| matches!(sequence.kind, SequenceKind::Set(_)))
    }

    /// The members of a tuple, list or set.
    pub fn items(&self) -> Option<Vec<Value>> {
        Some(self.as_sequence()?.items.iter().map(|item| item.within(self)).collect())
    }

    /// The known entries of an object or map, in byte order of key.
    pub fn entries(&self) -> Option<Vec<(Text, Value)>> {
        let entries = self.as_mapping()?.entries.iter();
        Some(entries.map(|(key, value)| (key.within(&self.mark), value.within(self))).collect())
    }

    /// Each key with its member, for the loop at `span`. The key of a set's member is that member.
    pub fn members(&self, span: Span) -> Vec<(Value, Value)> {
        let entries = self.entries().into_iter().flatten().map(|(key, value)| (Value::string(key), value));
        let keyed = |(position, item): (usize, Value)| match self.is_set() {
            true => (item.clone(), item),
            false => (Value::number(position, Mark::at(span)), item),
        };
        entries.chain(self.items().into_iter().flatten().enumerate().map(keyed)).collect()
    }

    /// A member of an object or map. An open object has every attribute, if only as an unknown.
    pub fn get(&self, key: &str) -> Option<Value> {
        let mapping = self.as_mapping()?;
        match mapping.entries.get(key) {
            Some(member) => Some(member.within(self)),
            None => Some(mapping.unlisted(key)?.within(self)),
        }
    }

    /// Why this very value is not wholly known, leaving its members aside.
    pub fn own_unknown(&self) -> Option<Unknown> {
        match &self.kind {
            Kind::Unknown(unknown, _) => Some(unknown.clone()),
            Kind::String(text) => text.unknown(),
            Kind::Mapping(mapping) => mapping.open.as_ref().map(|open| open.within(&self.mark.origin)),
            _ => None,
        }
    }

    /// The causes of everything unknown in it, at any depth.
    pub fn any_unknown(&self) -> Option<Unknown> {
        if self.is_known() {
            return None;
        }
        let below =
            self.stored().filter_map(Value::any_unknown).map(|unknown| unknown.within(&self.mark.origin));
        self.own_unknown().into_iter().chain(below).reduce(|all, next| all.and(&next))
    }

    /// Its members as they are stored, without its own hops and flags.
    pub(crate) fn stored(&self) -> impl Iterator<Item = &Value> {
        let items = self.as_sequence().into_iter().flat_map(|sequence| &sequence.items);
        items.chain(self.as_mapping().into_iter().flat_map(|mapping| mapping.entries.values()))
    }

    /// This value, one hop further.
    pub fn through(&self, step: Step) -> Value {
        self.inheriting(&Mark::NONE.through(step))
    }

    /// This value with the hops and flags of `mark` added.
    pub fn inheriting(&self, mark: &Mark) -> Value {
        if !mark.passes_on() && !self.mark.span().is_none() {
            return self.clone();
        }
        let kind = match &self.kind {
            Kind::String(text) => Kind::String(text.within(mark)),
            Kind::Unknown(unknown, ty) => Kind::Unknown(unknown.within(&mark.origin), ty.clone()),
            other => other.clone(),
        };
        Value { kind, mark: self.mark.within(mark), taint: self.taint }
    }

    /// This member, taken out of `container`.
    pub(crate) fn within(&self, container: &Value) -> Value {
        self.inheriting(&container.mark).tainted(container.taint)
    }

    pub(crate) fn tainted(mut self, taint: Taint) -> Value {
        self.taint = self.taint.or(taint);
        self
    }

    /// This value as a secret. The literals that spell it are hidden from quoted source lines.
    pub fn sensitive(&self, sources: &Sources) -> Value {
        self.hide_literals(sources);
        self.inheriting(&Mark { secret: true, ..Mark::NONE })
    }

    fn hide_literals(&self, sources: &Sources) {
        match &self.kind {
            Kind::String(text) => text
                .pieces()
                .filter(|piece| piece.hole.is_none())
                .for_each(|piece| sources.hide(piece.span())),
            Kind::Bool(_) | Kind::Number(_) => sources.hide(self.mark.span()),
            _ => self.stored().for_each(|member| member.hide_literals(sources)),
        }
    }

    /// This value as one that `ephemeralasnull` replaces.
    pub fn ephemeral(self) -> Value {
        self.tainted(Taint { ephemeral: true, ..Taint::default() })
    }
}

/// The last of two equal keys wins, with its own origin.
pub(crate) fn collect_entries(entries: impl IntoIterator<Item = (Text, Value)>) -> Entries {
    let mut collected = Entries::new();
    for (key, value) in entries {
        let key = composed(key);
        collected.remove(&key);
        collected.insert(key, value);
    }
    collected
}

fn composed(text: Text) -> Text {
    if text.as_str().is_ascii() || is_nfc(text.as_str()) {
        return text;
    }
    text.derive(|string| string.nfc().collect())
}

/// The causes of an attribute read from something unknown: those that are a whole resource now name it.
pub(crate) fn naming_attribute(unknown: &Unknown, attribute: &str) -> Unknown {
    let named = |cause: &Cause| {
        let has_attributes = matches!(cause.reason, Reason::Resource | Reason::DataSource | Reason::Module);
        let attribute = cause.attribute.clone().or_else(|| has_attributes.then(|| attribute.into()));
        Unknown::from(Cause { attribute, ..cause.clone() })
    };
    unknown.causes().iter().map(named).reduce(|all, next| all.and(&next)).unwrap_or_else(|| unknown.clone())
}
