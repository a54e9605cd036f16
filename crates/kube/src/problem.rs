//! What validation finds.

use tfvalues_source::{KeyPath, Mark, Text};

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub outcome: Outcome,
    /// The field at fault, from the document's root. It need not exist.
    pub path: KeyPath,
    /// The mark of the key if `in_key`, else of the value, or of the nearest thing above a missing one.
    /// It is a guess too in an open map, and if the fault needs any other field that is one.
    pub mark: Mark,
    pub in_key: bool,
    /// Other fields that the fault lies between, such as the limit that a request exceeds.
    pub related: Vec<(KeyPath, Mark)>,
    /// A headline in plain words: "Kubernetes will drop `nodeaffinity`".
    pub message: Text,
    /// What would be right, or why this is not: "Affinity has no such field". It may be empty.
    pub detail: Text,
    pub suggestion: Option<Suggestion>,
    /// It is a fault only if nothing was left out of the document, as a guessed branch may have done.
    pub rests_on_absence: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProblemKind {
    WrongType,
    UnknownField,
    /// A required field is absent, null or empty.
    MissingField,
    /// A value or key of the right type that is not allowed: a name, a quantity, a port, an enum.
    InvalidValue,
    /// Fields that are each fine, but not together: duplicates, a selector and its labels.
    Conflict,
    /// The cluster does not serve this `apiVersion` and `kind`.
    UnservedApi,
}

/// What the cluster does about a problem, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// Every version of the target refuses the object.
    Refused,
    /// The object applies, without this field.
    Dropped,
    /// The object applies, and the value does not mean what it seems to.
    Misread,
    /// A cluster refuses it, or else cannot be expected to act on it.
    Likely,
    /// The cluster is newer than those we know, and may well accept it.
    Possible,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestion {
    /// The key was meant to be this.
    Key(String),
    /// The value was meant to be this string.
    Value(String),
    /// The field belongs at this path.
    Move(KeyPath),
}

/// The type that a field should have had.
#[derive(Clone, Copy)]
pub(crate) enum Expected {
    String,
    Integer,
    Number,
    Boolean,
    List,
    Map,
    IntegerOrString,
    Quantity,
}

impl Expected {
    pub fn describe(self) -> &'static str {
        match self {
            Expected::String => "a string",
            Expected::Integer => "a whole number",
            Expected::Number => "a number",
            Expected::Boolean => "a boolean",
            Expected::List => "a list",
            Expected::Map => "a map",
            Expected::IntegerOrString => "a whole number or a string",
            Expected::Quantity => "a quantity such as `500m` or `2Gi`",
        }
    }
}
