//! Reads a document that is too large to keep, and whose values need no trace.

use libyaml_safer::EventData;
use tfvalues_source::Text;

use super::events::Events;
use crate::{DecodeError, MAX_DEPTH};

/// One step on the way to a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A collection that has begun, and the member that comes next in it.
enum Open {
    List(usize),
    /// `None` where a key comes next.
    Map(Option<String>),
}

impl Open {
    fn step(&self) -> Option<Step<'_>> {
        match self {
            Open::List(index) => Some(Step::Index(*index)),
            Open::Map(key) => key.as_deref().map(Step::Key),
        }
    }

    fn pass(&mut self, scalar: String) {
        match self {
            Open::List(index) => *index += 1,
            Open::Map(key) => *key = key.take().is_none().then_some(scalar),
        }
    }
}

/// Gives `visit` the text of each scalar of the first document that lies at most `depth` steps deep, with
/// the way to it. Aliases are not followed.
pub fn scan(text: &Text, depth: usize, mut visit: impl FnMut(&[Step], &str)) -> Result<(), DecodeError> {
    let (mut events, mut open) = (Events::new(text, text.as_str()), Vec::<Open>::new());
    loop {
        let ended = match events.next()?.data {
            EventData::StreamStart { .. } | EventData::DocumentStart { .. } => None,
            EventData::StreamEnd | EventData::DocumentEnd { .. } => return Ok(()),
            EventData::SequenceStart { .. } => {
                open.push(Open::List(0));
                None
            }
            EventData::MappingStart { .. } => {
                open.push(Open::Map(None));
                None
            }
            EventData::SequenceEnd | EventData::MappingEnd => open.pop().map(|_| String::new()),
            EventData::Alias { .. } => Some(String::new()),
            EventData::Scalar { value, .. } => {
                if open.len() <= depth
                    && let Some(way) = open.iter().rev().map(Open::step).collect::<Option<Vec<_>>>().as_mut()
                {
                    way.reverse();
                    visit(way, &value);
                }
                Some(value)
            }
        };
        if open.len() > MAX_DEPTH {
            return Err(DecodeError::too_deep(text, events.position));
        }
        if let Some((parent, scalar)) = open.last_mut().zip(ended) {
            parent.pass(scalar);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shallow_value_is_visited_with_its_way() {
        let (text, mut seen) =
            ("a: [&x 1.10, *x, {b: 2}, 3]\n? [k]\n: 4\nc: ''\n---\nd: 5".into(), Vec::new());
        scan(&text, 2, |way, value| seen.push(format!("{way:?} {value}"))).unwrap();
        assert_eq!(
            seen,
            [r#"[Key("a"), Index(0)] 1.10"#, r#"[Key("a"), Index(3)] 3"#, r#"[Key("")] 4"#, r#"[Key("c")] "#]
        );
    }
}
