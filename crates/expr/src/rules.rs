//! The ways in which an expression can fail.

use tfvalues_source::{Rule, rule};

pub static RULES: &[&Rule] = &[
    &INVALID_EXPRESSION,
    &INVALID_FUNCTION_CALL,
    &INVALID_TYPE,
    &NOT_CONSTANT,
    &UNREADABLE_FILE,
    &EVALUATION_LIMIT,
];

rule! {
    /// An expression cannot be evaluated.
    ///
    /// Terraform stops at an attribute or index that is not there, at an operand of the wrong type, at
    /// null in a template, and at a conditional whose arms have no type in common.
    ///
    /// ```hcl
    /// host = "app.${var.domain}" # var.domain is null
    /// ```
    ///
    /// Say what should happen in that case:
    ///
    /// ```hcl
    /// host = var.domain == null ? null : "app.${var.domain}"
    /// ```
    pub INVALID_EXPRESSION = Error("invalid-expression");

    /// A function does not exist, or refuses its arguments.
    ///
    /// ```hcl
    /// zones = join(var.zones, ",")
    /// ```
    ///
    /// The separator comes first:
    ///
    /// ```hcl
    /// zones = join(",", var.zones)
    /// ```
    pub INVALID_FUNCTION_CALL = Error("invalid-function-call");

    /// A type constraint is not one that Terraform reads.
    ///
    /// ```hcl
    /// type = map(object({ size = optional(int, 1) }))
    /// ```
    ///
    /// The primitive types are `string`, `number` and `bool`:
    ///
    /// ```hcl
    /// type = map(object({ size = optional(number, 1) }))
    /// ```
    pub INVALID_TYPE = Error("invalid-type");

    /// A name or a function call stands where only a constant may.
    ///
    /// A tfvars file, a `-var` argument and a variable's `default` are read before any name has a value.
    ///
    /// ```hcl
    /// tier = production
    /// ```
    ///
    /// Put text in quotes, and compute anything else in `locals`:
    ///
    /// ```hcl
    /// tier = "production"
    /// ```
    pub NOT_CONSTANT = Error("not-constant");

    /// A function such as `file` or `templatefile` cannot read its file.
    ///
    /// A relative path starts at the folder where Terraform runs, even inside a module.
    ///
    /// ```hcl
    /// values = [file("values.yaml")]
    /// ```
    ///
    /// Start at the module's own folder:
    ///
    /// ```hcl
    /// values = [file("${path.module}/values.yaml")]
    /// ```
    pub UNREADABLE_FILE = Error("unreadable-file");

    /// An expression is too large or too costly for tfvalues to evaluate.
    ///
    /// Terraform may accept it. Whatever depends on it is treated as unknown, and so goes unchecked. The
    /// limits are far above real use, and docs/expressions.md lists them.
    ///
    /// ```hcl
    /// cells = setproduct(range(1000), range(1000), range(1000))
    /// ```
    ///
    /// Build only the part that is used.
    pub EVALUATION_LIMIT = Warning("evaluation-limit");
}
