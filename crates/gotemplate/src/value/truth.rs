//! Whether a value counts as true, and whether that is certain.

use super::{Data, Value};

#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub holds: bool,
    /// It rests on no guess and no unknown.
    pub sure: bool,
}

impl Value {
    /// What `if` makes of it, which is also the opposite of Sprig's `empty`.
    #[inline]
    pub(crate) fn truth(&self) -> Truth {
        let by_mark = |holds| Truth { holds, sure: !self.mark.guess };
        match &self.data {
            Data::Nil | Data::NoValue => by_mark(false),
            Data::Bool(bool) => by_mark(*bool),
            Data::Int(int, _) => by_mark(*int != 0),
            Data::Float(float) => by_mark(*float != 0.0),
            Data::String(text) if text.is_empty() => {
                Truth { holds: false, sure: !self.mark.guess && !text.mark().guess }
            }
            Data::String(text) => {
                let sure = text.pieces().any(|piece| piece.hole.is_none() && !piece.mark().guess);
                Truth { holds: true, sure }
            }
            Data::Binary(bytes) | Data::Bytes(bytes) => by_mark(!bytes.is_empty()),
            Data::List(list) => by_mark(!list.is_empty()),
            Data::Map(map) if map.is_empty() && map.open().is_some() => Truth { holds: true, sure: false },
            Data::Map(map) if map.has_guessed_keys() => {
                let has_sure_key = map.peek_entries().keys().any(|key| !key.mark().guess);
                Truth { holds: !map.is_empty(), sure: has_sure_key && !self.mark.guess }
            }
            Data::Map(map) => by_mark(!map.is_empty()),
            Data::Object(object) => by_mark(object.underlying().is_none_or(|inner| inner.truth().holds)),
            Data::Unknown { truthy, .. } => Truth { holds: *truthy, sure: false },
        }
    }
}
