//! Why a text is not the value that was meant.

use tfvalues_source::Safety;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Quoted,
    Escaped,
    Encoded,
    NameRepeated,
    Envelope,
    Unquoted,
    InnerQuotes,
    LostQuote,
    Heredoc,
    Foreign,
    Yaml,
    Typographic,
    Separators,
    Brackets,
    Bracketless,
    TemplateMarker,
    JsonEscape,
    Backslash,
    Call,
    Shape,
    Spelling,
    Padding,
}

/// Why no repair is offered, where that tells the user something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Unreadable,
    Empty,
    TwoReadings,
    Reference,
    Placeholder,
    TypeName,
}

impl Cause {
    pub fn explanation(self) -> &'static str {
        match self {
            Cause::Quoted => "it is wrapped in quotes, and Terraform never decodes a string into a structure",
            Cause::Escaped => "its quotes, braces or line breaks are escaped once too often",
            Cause::Encoded => "it is still encoded as base64, URL or HTML text",
            Cause::NameRepeated => "it repeats the variable's name",
            Cause::Envelope => "it is the description of an output or a variable, and the value is inside it",
            Cause::LostQuote => "a string lacks one of its quotes",
            Cause::Heredoc => "a heredoc's word must be bare, and the last thing on its line",
            Cause::Unquoted => "its strings have no double quotes, which a shell may have removed",
            Cause::InnerQuotes => "a string holds quotes or line breaks that are not escaped",
            Cause::Foreign => "it is written in another language's notation",
            Cause::Yaml => "it is YAML",
            Cause::Typographic => "it holds typographic quotes, dashes or spaces",
            Cause::Separators => "a comma or `=` is missing or misplaced",
            Cause::Brackets => "a bracket is missing, or one too many",
            Cause::Bracketless => "it lacks its outer brackets",
            Cause::TemplateMarker => {
                "`${` and `%{` open a template in HCL, even in valid JSON: fill the placeholder in, or escape it"
            }
            Cause::JsonEscape => "it uses an escape that JSON has and HCL lacks",
            Cause::Backslash => "a backslash in a string is not doubled",
            Cause::Call => "an input cannot call functions",
            Cause::Shape => "its shape is not that of the declared type",
            Cause::Spelling => "a name, number or boolean is not spelt as Terraform needs it",
            Cause::Padding => "it has stray characters around it",
        }
    }

    /// Whether undoing it could change what was meant.
    pub fn safety(self) -> Safety {
        match self {
            Cause::Unquoted
            | Cause::InnerQuotes
            | Cause::LostQuote
            | Cause::Envelope
            | Cause::Brackets
            | Cause::Bracketless
            | Cause::TemplateMarker
            | Cause::Backslash
            | Cause::Encoded
            | Cause::Yaml
            | Cause::Shape
            | Cause::Spelling => Safety::Unsafe,
            _ => Safety::Safe,
        }
    }
}

impl Doubt {
    pub fn help(self) -> Option<&'static str> {
        Some(match self {
            Doubt::Unreadable => return None,
            Doubt::Empty => {
                "an empty text does not select the default: give a value, or leave the input unset"
            }
            Doubt::TwoReadings => {
                "words without quotes could be one string or several items: add the quotes and commas"
            }
            Doubt::Reference => {
                "an input cannot refer to other values: write it out, or compute it in `locals`"
            }
            Doubt::Placeholder => "it holds a placeholder that the shell or the CI system did not expand",
            Doubt::TypeName => {
                "a program printed a type's name instead of the value: use `toJSON`, or `ConvertTo-Json -Depth 99`"
            }
        })
    }
}
