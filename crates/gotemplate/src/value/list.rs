//! Go's slices. No template function changes one in place, so they are immutable.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::{Data, IntType, Value, release};
use crate::Result;
use crate::limits::check_items;

#[derive(Clone)]
pub struct List(Rc<Items>);

struct Items {
    items: Vec<Value>,
    list_type: ListType,
    nil: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListType {
    Any,
    Strings,
    Ints,
    /// Another type, by the name that `%T` prints, such as `[]*chart.Maintainer`.
    Named(&'static str),
}

impl ListType {
    pub(crate) fn name(self) -> &'static str {
        match self {
            ListType::Any => "[]interface {}",
            ListType::Strings => "[]string",
            ListType::Ints => "[]int",
            ListType::Named(name) => name,
        }
    }
}

impl List {
    pub(crate) fn typed(list_type: ListType, items: Vec<Value>) -> List {
        List(Rc::new(Items { items, list_type, nil: false }))
    }

    /// A nil slice: empty, but encoded as `null`.
    pub fn nil(list_type: ListType) -> List {
        List(Rc::new(Items { items: Vec::new(), list_type, nil: true }))
    }

    /// What appending the items to a nil slice gives.
    pub fn nil_if_empty(list_type: ListType, items: Vec<Value>) -> List {
        if items.is_empty() { List::nil(list_type) } else { List::typed(list_type, items) }
    }

    pub(crate) fn list_type(&self) -> ListType {
        self.0.list_type
    }

    pub(crate) fn is_nil(&self) -> bool {
        self.0.nil
    }

    pub(super) fn take_if_last(&mut self) -> impl Iterator<Item = Value> + use<> {
        Rc::get_mut(&mut self.0).map(|last| std::mem::take(&mut last.items)).unwrap_or_default().into_iter()
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0.items
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        release(self.items.drain(..));
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Value {
    /// The items of any kind of slice, or `None` if this is something else.
    pub(crate) fn items(&self) -> Result<Option<List>> {
        Ok(match &self.underlying().data {
            Data::List(list) => Some(list.clone()),
            Data::Bytes(bytes) => {
                check_items(bytes.len())?;
                let item = |&byte| Value::new(Data::Int(i64::from(byte), IntType::Uint8), self.mark.clone());
                Some(List::typed(ListType::Named("[]uint8"), bytes.iter().map(item).collect()))
            }
            _ => None,
        })
    }
}
