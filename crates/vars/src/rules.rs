//! The findings about a root module's inputs.

use tfvalues_source::{Rule, rule};

rule! {
    /// Reports an input whose text Terraform cannot read as a value.
    ///
    /// In a tfvars file, and in `-var` or `TF_VAR_` for a collection, an object or `any`, the text is HCL
    /// with no names and no function calls. Quotes lost in a shell, another language's notation and JSON
    /// that holds `${` all fail. Where one reading converts to the declared type, it is offered.
    ///
    /// ```sh
    /// terraform plan -var "queues={"mail":{"tier":"gold"}}"
    /// ```
    ///
    /// The shell removes the inner quotes. Use single quotes, as `tfvalues vars encode` does:
    ///
    /// ```sh
    /// terraform plan -var 'queues={"mail":{"tier":"gold"}}'
    /// ```
    pub(crate) INVALID_INPUT = Error("invalid-input");

    /// Reports a variables file that is missing, is not UTF-8, or does not parse.
    ///
    /// Terraform prints an error, but then plans without the file and exits with 0 if every required
    /// variable has another value. A plan saved past a broken `-var-file` applies with those other values,
    /// so that case is a warning. OpenTofu stops.
    ///
    /// ```hcl
    /// pools = "{"batch": {"size": 2}}"
    /// ```
    ///
    /// JSON is already a value, and needs no quotes around it:
    ///
    /// ```hcl
    /// pools = {"batch": {"size": 2}}
    /// ```
    pub(crate) INVALID_VAR_FILE = Error("invalid-var-file");

    /// Reports a file whose name is nearly one that Terraform loads by itself.
    ///
    /// Only `terraform.tfvars`, `terraform.tfvars.json`, `*.auto.tfvars` and `*.auto.tfvars.json` are
    /// loaded without `-var-file`.
    ///
    /// ```text
    /// auto.tfvars
    /// ```
    ///
    /// Rename it:
    ///
    /// ```text
    /// main.auto.tfvars
    /// ```
    pub(crate) VAR_FILE_NOT_LOADED = Warning("var-file-not-loaded");

    /// Reports an input whose name matches no variable.
    ///
    /// Terraform rejects it in `-var`, warns in a file, and says nothing about `TF_VAR_`. Names are
    /// case-sensitive. A `TF_VAR_` that resembles no variable may be for another module, and is a note.
    ///
    /// ```sh
    /// export TF_VAR_DNS_ZONES='["internal"]'
    /// ```
    ///
    /// Spell it as it is declared:
    ///
    /// ```sh
    /// export TF_VAR_dns_zones='["internal"]'
    /// ```
    pub(crate) UNDECLARED_INPUT = Warning("undeclared-input");

    /// Reports a `TF_VAR_` or `-var` that has no effect, because a file gives another value.
    ///
    /// Every variables file outranks the environment, and a `-var-file` outranks each `-var` before it.
    ///
    /// ```sh
    /// TF_VAR_tag=v2 terraform plan   # terraform.tfvars has: tag = "dev"
    /// ```
    ///
    /// Remove the value from the file, or give yours last:
    ///
    /// ```sh
    /// terraform plan -var tag=v2
    /// ```
    pub(crate) OUTRANKED_INPUT = Warning("outranked-input");

    /// Reports an input that Terraform accepts, but reads as something else than was written.
    ///
    /// Unquoted text is evaluated before it becomes a string, so `1.10` gives `"1.1"`. Quotes around a
    /// string in `-var` stay in it. `"C:\new"` holds a line break, `"${1}"` loses its markers, `$${` in a
    /// JSON file stays doubled, and of two equal keys the last wins.
    ///
    /// ```hcl
    /// cluster_version = 1.30
    /// ```
    ///
    /// Quote it:
    ///
    /// ```hcl
    /// cluster_version = "1.30"
    /// ```
    pub(crate) MISREAD_INPUT = Warning("misread-input");

    /// Reports a map or list that reaches a variable as one string.
    ///
    /// For a variable with no `type`, Terraform does not parse `-var` or `TF_VAR_`, even if the default is
    /// an object. A variable whose default is a string, or that the module decodes, is not reported.
    ///
    /// ```hcl
    /// variable "limits" {
    ///   default = { cpu = 1 }
    /// }
    /// ```
    ///
    /// Declare a type:
    ///
    /// ```hcl
    /// variable "limits" {
    ///   type    = map(number)
    ///   default = { cpu = 1 }
    /// }
    /// ```
    pub(crate) STRUCTURE_AS_STRING = Warning("structure-as-string");
}

pub static RULES: &[&Rule] = &[
    &INVALID_INPUT,
    &INVALID_VAR_FILE,
    &VAR_FILE_NOT_LOADED,
    &UNDECLARED_INPUT,
    &OUTRANKED_INPUT,
    &MISREAD_INPUT,
    &STRUCTURE_AS_STRING,
];
