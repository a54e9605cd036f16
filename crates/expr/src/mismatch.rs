//! What goes wrong when a value is converted.

use tfvalues_source::{KeyPath, Mark, Span, Text, text};

use crate::{Type, Value};

/// A part of a value that does not fit its type.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub path: KeyPath,
    pub found: Value,
    pub expected: Type,
    /// Where the innermost attribute on the path, or else the whole type, was declared.
    pub declared: Span,
    pub problem: Problem,
}

#[derive(Clone, Debug)]
pub enum Problem {
    /// Nothing of this kind converts, or this string is no number or bool.
    WrongType,
    /// The object lacks this required attribute.
    MissingAttribute(Text),
    /// The tuple has too many or too few members.
    WrongLength,
    /// The members of a collection of `any` have no type in common.
    MixedMembers,
}

/// An attribute that the type does not declare, and that Terraform drops with no warning.
#[derive(Clone, Debug)]
pub struct Dropped {
    pub key: Text,
    /// The attributes that the type declares, each with its span.
    pub declared: Vec<Text>,
}

impl Mismatch {
    /// Says what is wrong and where in the value, in lower case.
    pub fn message(&self) -> Text {
        // The keys of a sensitive map are secret too.
        let path = Text::new(self.path.to_string(), Mark { secret: self.found.mark.secret, ..Mark::NONE });
        let place = if self.path.is_root() { Text::default() } else { text!["at `", path, "`, "] };
        let expected = self.expected.describe();
        let problem = match &self.problem {
            Problem::WrongType if self.expected.is_primitive() && self.found.as_text().is_some() => {
                text![expected, " is required, not ", self.found.to_hcl_line()]
            }
            Problem::WrongType if self.found.ty().describe() == expected || self.found.is_null() => {
                let found = Text::new(self.found.ty().to_string(), self.found.whole_mark());
                text![format!("`{}` is required, not `", self.expected), found, "`"]
            }
            Problem::WrongType => text![expected, " is required, not ", self.found.describe()],
            Problem::MissingAttribute(name) => text!["the attribute `", name, "` is required"],
            Problem::WrongLength => {
                format!("a tuple of length {} is required", self.expected.members().count()).into()
            }
            Problem::MixedMembers => text!["all members of ", expected, " must have the same type"],
        };
        text![place, problem]
    }
}
