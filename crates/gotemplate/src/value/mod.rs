//! Go's values, as far as templates can tell them apart.

mod convert;
mod list;
mod map;
mod object;
mod reads;
mod truth;

use std::any::Any;
use std::borrow::Cow;
use std::rc::Rc;

pub(crate) use convert::Exported;
pub use list::{List, ListType};
pub use map::{Map, MapType};
pub use object::{Object, Param};
pub use reads::{ReadTracker, Reads};
use tfvalues_source::{Mark, Text, Unknown};
pub(crate) use truth::Truth;

/// A value with its mark. Cloning is cheap, and clones of a map share it, as in Go.
#[derive(Clone, Debug, Default)]
pub struct Value {
    pub data: Data,
    /// A container passes its flags to each member that is taken out. A string's marks are in its text;
    /// `guess` here says only that parts of it may be missing.
    pub mark: Mark,
}

#[derive(Clone, Debug, Default)]
pub enum Data {
    /// A nil `interface {}`, as a map or list holds it. Reading a field of it is an error.
    #[default]
    Nil,
    /// What a pipeline makes of nil. Reading a field of it gives no value again.
    NoValue,
    Bool(bool),
    Int(i64, IntType),
    Float(f64),
    String(Text),
    /// A string that is not UTF-8. Digests and encoders see its bytes, all else sees U+FFFD for them.
    Binary(Rc<[u8]>),
    /// `[]uint8`.
    Bytes(Rc<[u8]>),
    List(List),
    Map(Map),
    Object(Rc<dyn Object>),
    /// Not even its type is known. A branch on it goes as `truthy` says.
    Unknown {
        why: Unknown,
        truthy: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntType {
    Int,
    Int64,
    Uint8,
    Uint64,
}

impl IntType {
    fn name(self) -> &'static str {
        match self {
            IntType::Int => "int",
            IntType::Int64 => "int64",
            IntType::Uint8 => "uint8",
            IntType::Uint64 => "uint64",
        }
    }
}

impl Value {
    pub(crate) const NIL: Value = Value { data: Data::Nil, mark: Mark::NONE };

    #[inline]
    pub fn new(data: Data, mark: Mark) -> Value {
        Value { data, mark }
    }

    /// Go's `int`.
    pub fn int(int: i64) -> Value {
        Data::Int(int, IntType::Int).into()
    }

    pub fn int64(int: i64) -> Value {
        Data::Int(int, IntType::Int64).into()
    }

    /// Go's `string(bytes)`.
    pub fn string_of_bytes(bytes: &[u8], mark: Mark) -> Value {
        match std::str::from_utf8(bytes) {
            Ok(string) => Text::new(string, mark).into(),
            Err(_) => Value::new(Data::Binary(bytes.into()), mark),
        }
    }

    /// Go's `[]string`.
    pub fn strings<T: Into<Text>>(items: impl IntoIterator<Item = T>) -> Value {
        List::typed(ListType::Strings, items.into_iter().map(|item| item.into().into()).collect()).into()
    }

    pub fn object(object: impl Object) -> Value {
        Data::Object(Rc::new(object)).into()
    }

    pub fn unknown(why: Unknown, mark: Mark) -> Value {
        Value::new(Data::Unknown { why, truthy: true }, mark)
    }

    /// The same value, resting on a guess.
    pub fn guessed(self) -> Value {
        self.flagged(&Mark { guess: true, ..Mark::NONE })
    }

    /// The same value, secret or a guess if `by` is.
    #[inline]
    pub(crate) fn flagged(mut self, by: &Mark) -> Value {
        if by.secret || by.guess {
            match &mut self.data {
                Data::String(text) => *text = flagged_text(text, by),
                _ => {
                    self.mark.secret |= by.secret;
                    self.mark.guess |= by.guess;
                }
            }
        }
        self
    }

    /// A value that was just computed, with `mark` on it and on all its members.
    pub(crate) fn stamped(self, mark: &Mark) -> Value {
        let data = match self.data {
            Data::String(text) => return Text::new(text.as_str(), Mark::merged([mark, &text.mark()])).into(),
            Data::List(list) if !list.is_empty() => Data::List(List::typed(
                list.list_type(),
                list.iter().map(|item| item.clone().stamped(mark)).collect(),
            )),
            Data::Map(map) if !map.is_empty() => {
                let stamped = map.snapshot().into_iter().map(|(key, member)| (key, member.stamped(mark)));
                Data::Map(stamped.collect::<Map>().with_type(map.map_type()))
            }
            data => data,
        };
        Value::new(data, mark.clone()).flagged(&self.mark)
    }

    /// What `len` gives.
    pub(crate) fn length(&self) -> Option<usize> {
        match &self.underlying().data {
            Data::String(text) => Some(text.len()),
            Data::Binary(bytes) | Data::Bytes(bytes) => Some(bytes.len()),
            Data::List(list) => Some(list.len()),
            Data::Map(map) => Some(map.len()),
            _ => None,
        }
    }

    /// The bytes of a string, with placeholders for holes.
    pub(crate) fn string_bytes(&self) -> Option<&[u8]> {
        match &self.data {
            Data::String(text) => Some(text.as_str().as_bytes()),
            Data::Binary(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// One mark for the value, which for a string sums up its ranges. Members are left aside.
    pub(crate) fn whole_mark(&self) -> Mark {
        match &self.data {
            Data::String(text) => Mark::merged([&text.mark(), &self.mark]),
            _ => self.mark.clone(),
        }
    }

    /// Why this very value is not wholly known, leaving its members aside.
    pub fn own_unknown(&self) -> Option<Unknown> {
        match &self.data {
            Data::Unknown { why, .. } => Some(why.clone()),
            Data::String(text) => text.unknown(),
            Data::Map(map) => map.open(),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_nil(&self) -> bool {
        matches!(self.data, Data::Nil | Data::NoValue)
    }

    #[inline]
    pub fn as_text(&self) -> Option<&Text> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub(crate) fn as_int(&self) -> Option<i64> {
        if let Data::Int(int, _) = self.data { Some(int) } else { None }
    }

    #[inline]
    pub fn as_map(&self) -> Option<&Map> {
        if let Data::Map(map) = &self.data { Some(map) } else { None }
    }

    pub fn as_object<T: Object>(&self) -> Option<&T> {
        let Data::Object(object) = &self.data else { return None };
        (&**object as &dyn Any).downcast_ref()
    }

    /// The value as reflection sees it: a named map, slice or number without its name and methods.
    #[inline]
    pub(crate) fn underlying(&self) -> Cow<'_, Value> {
        match &self.data {
            Data::Object(object) => {
                object.underlying().map_or(Cow::Borrowed(self), |inner| Cow::Owned(inner.flagged(&self.mark)))
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// What `%T` prints.
    pub(crate) fn type_name(&self) -> &'static str {
        match &self.data {
            Data::Nil | Data::NoValue => "<nil>",
            Data::Bool(_) => "bool",
            Data::Int(_, int_type) => int_type.name(),
            Data::Float(_) => "float64",
            Data::String(_) | Data::Binary(_) => "string",
            Data::Bytes(_) => "[]uint8",
            Data::List(list) => list.list_type().name(),
            Data::Map(map) => map.map_type().name(),
            Data::Object(object) => object.type_name(),
            Data::Unknown { .. } => "interface {}",
        }
    }

    /// The name of its `reflect.Kind`.
    pub(crate) fn kind_name(&self) -> &'static str {
        match &self.underlying().data {
            Data::Nil | Data::NoValue => "invalid",
            Data::Bytes(_) | Data::List(_) => "slice",
            Data::Map(_) => "map",
            Data::Object(object) if object.type_name().starts_with('*') => "ptr",
            Data::Object(object) if object.type_name() == "complex128" => "complex128",
            Data::Object(_) => "struct",
            Data::Int(_, int_type) => int_type.name(),
            Data::String(_) | Data::Binary(_) => "string",
            _ => self.type_name(),
        }
    }
}

/// The text with the flags of `by`, but none of its hops.
pub(crate) fn flagged_text(text: &Text, by: &Mark) -> Text {
    if by.secret || by.guess {
        text.within(&Mark { secret: by.secret, guess: by.guess, ..Mark::NONE })
    } else {
        text.clone()
    }
}

/// Frees nested containers one by one, since a loop can nest them deeper than any stack.
fn release(members: impl Iterator<Item = Value>) {
    let is_container = |value: &Value| matches!(value.data, Data::List(_) | Data::Map(_));
    let mut pending: Vec<Value> = members.filter(is_container).collect();
    while let Some(mut value) = pending.pop() {
        match &mut value.data {
            Data::List(list) => pending.extend(list.take_if_last().filter(is_container)),
            Data::Map(map) => pending.extend(map.take_if_last().filter(is_container)),
            _ => {}
        }
    }
}

impl From<Data> for Value {
    #[inline]
    fn from(data: Data) -> Value {
        Value::new(data, Mark::NONE)
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            #[inline]
            fn from(from: $from) -> Value {
                Data::$variant(from.into()).into()
            }
        }
    )*};
}

value_from!(bool => Bool, f64 => Float, List => List, Map => Map);
value_from!(Text => String, &str => String, String => String);

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Value {
        List::typed(ListType::Any, items).into()
    }
}
