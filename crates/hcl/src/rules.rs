//! The findings of the parser.

use tfvalues_source::{Diagnostic, Rule, Span, Text, rule};

use crate::Name;

/// The height of the tallest tree that is read. Each operator of a chain counts as a level.
pub const MAX_DEPTH: usize = 1000;

rule! {
    /// Reports text that is not valid HCL or JSON.
    ///
    /// Terraform refuses the whole file. tfvalues goes on with the parts that it can read, and takes
    /// the broken value as unknown.
    ///
    /// ```hcl
    /// labels = { team = "a" tier = "web" }
    /// ```
    ///
    /// Items on one line need commas between them:
    ///
    /// ```hcl
    /// labels = { team = "a", tier = "web" }
    /// ```
    pub SYNTAX_ERROR = Error("syntax-error");

    /// Reports HCL that is nested more than 1,000 levels deep.
    ///
    /// Blocks, brackets, templates and each operator of a chain count as levels. Terraform may accept
    /// the text, but tfvalues does not read it, so whatever depends on it is not checked.
    ///
    /// ```hcl
    /// allowed = var.id == "a1" || var.id == "a2" || var.id == "a3" # and a thousand more
    /// ```
    ///
    /// Use a collection, or split the expression into locals:
    ///
    /// ```hcl
    /// allowed = contains(["a1", "a2", "a3"], var.id)
    /// ```
    NESTED_TOO_DEEPLY = Warning("nested-too-deeply");
}

pub static RULES: &[&Rule] = &[&SYNTAX_ERROR, &NESTED_TOO_DEEPLY];

/// Boxed, so that the parser's results stay small.
pub(crate) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub(crate) fn syntax_error(message: impl Into<Text>, span: Span, label: impl Into<Text>) -> Diagnostic {
    Diagnostic::new(&SYNTAX_ERROR, message).at(span, label)
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(&NESTED_TOO_DEEPLY, format!("this is nested more than {MAX_DEPTH} levels deep"))
        .at(span, "not read from here on")
        .help("split it into smaller values")
}

pub(crate) fn set_twice(name: &Name, first: Span) -> Diagnostic {
    syntax_error(format!("`{}` is set twice", name.text), name.span, "set again here")
        .related(first, "first set here")
        .help("remove one of the two")
}
