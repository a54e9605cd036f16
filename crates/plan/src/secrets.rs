//! Sets and clears the flag that keeps a value from being printed.

use tfvalues_data::{Node, Value};
use tfvalues_source::{KeyPath, Mark};

/// Words in the name of a type or attribute that its provider is likely to call sensitive as a whole.
const SECRET_WORDS: &[&str] =
    &["secret", "sensitive", "password", "credential", "private", "ssm_parameter", "vault"];

/// Whether the source can tell which part of a value that the plan calls sensitive is the secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Secrecy {
    /// It is sensitive only because a secret went into it.
    Traced,
    /// The provider may well call it sensitive whatever it holds.
    Whole,
}

impl Secrecy {
    pub fn of(type_name: &str, attribute: &str) -> Secrecy {
        let is_whole = SECRET_WORDS.iter().any(|word| type_name.contains(word) || attribute.contains(word));
        if is_whole { Secrecy::Whole } else { Secrecy::Traced }
    }
}

pub(crate) fn make_secret(node: &mut Node) {
    *node = node.within(&Mark { secret: true, ..Mark::NONE });
}

pub(crate) fn has_secret(node: &Node) -> bool {
    node.any(&|node| node.mark.secret || node.as_text().is_some_and(|text| text.has_secret()))
}

/// The value with no part of it flagged as secret.
pub(crate) fn revealed(node: &Node) -> Node {
    let value = match &node.value {
        Value::String(text) => Value::String(text.with_secret(false)),
        Value::List(items) => Value::List(items.iter().map(revealed).collect()),
        Value::Map(map) => {
            Value::Map(map.iter().map(|(key, it)| (key.with_secret(false), revealed(it))).collect())
        }
        other => other.clone(),
    };
    Node { value, mark: Mark { secret: false, ..node.mark.clone() } }
}

/// Hides an old argument whose secrets the plan has evidently lost track of.
pub(crate) fn hide_unmarked(old: &mut Node, planned: &Node, filled: &Node, names: &[&str]) {
    for name in names {
        let is_secret_in = |side: &Node| side.get(name).is_some_and(has_secret);
        if is_secret_in(filled) && !is_secret_in(planned) && !is_secret_in(old) {
            old.at_mut(&KeyPath::of_keys([*name])).into_iter().for_each(make_secret);
        }
    }
}
