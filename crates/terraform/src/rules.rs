//! What can be wrong with a configuration's structure and inputs.

use tfvalues_source::{Rule, rule};

pub static RULES: &[&Rule] = &[
    &UNREADABLE_FILE,
    &INVALID_DECLARATION,
    &CONFIGURATION_LIMIT,
    &MODULE_NOT_INSTALLED,
    &MISSING_MODULE_FOLDER,
    &UNDECLARED_REFERENCE,
    &REFERENCE_CYCLE,
    &INVALID_REPETITION,
    &UNKNOWN_MODULE_ARGUMENT,
    &MISSING_MODULE_ARGUMENT,
    &VARIABLE_TYPE,
    &DROPPED_ATTRIBUTE,
    &FAILED_VALIDATION,
    &DEFERRED_DATA_SOURCE,
];

rule! {
    /// Reports a configuration file that cannot be read.
    ///
    /// Terraform reads only UTF-8, so save a UTF-16 or Latin-1 file again as UTF-8. The module's other
    /// files are still checked.
    pub UNREADABLE_FILE = Error("unreadable-configuration");

    /// Reports a declaration that Terraform refuses before it evaluates anything.
    ///
    /// The name may be declared twice in one folder, the block may be misspelt or lack a label or a
    /// `source`, or an override file may name something that no other file declares.
    ///
    /// ```hcl
    /// locals { zone = "a" }
    /// locals { zone = "b" }        # before
    /// locals { spare_zone = "b" }  # after
    /// ```
    pub INVALID_DECLARATION = Error("invalid-declaration");

    /// Reports a configuration that is past one of tfvalues' limits.
    ///
    /// The limits on files, instances, module calls and chains of references are far above real use, so
    /// the usual cause is a mistake, such as a `count` computed from the wrong number. What lies past the
    /// limit is not checked.
    pub CONFIGURATION_LIMIT = Warning("configuration-limit");

    /// Notes a remote module that has not been downloaded, or not at the version asked for.
    ///
    /// Releases inside it are not checked, and its outputs are unknown. Run `terraform get` in the root's
    /// folder: it needs no backend, providers or cloud credentials.
    pub MODULE_NOT_INSTALLED = Note("module-not-installed");

    /// Reports a local module whose folder is missing or has no Terraform files.
    ///
    /// Releases inside it are not checked, and its outputs are unknown. Correct the `source`, or check out
    /// the Git submodule that holds the folder.
    ///
    /// ```hcl
    /// source = "./module/dns"   # before
    /// source = "./modules/dns"  # after
    /// ```
    pub MISSING_MODULE_FOLDER = Warning("missing-module-folder");

    /// Reports a reference to something that its module does not declare.
    ///
    /// Terraform refuses it even inside `try`, or in the arm of a conditional that is not taken.
    ///
    /// ```hcl
    /// namespace = var.namspace   # before
    /// namespace = var.namespace  # after
    /// ```
    pub UNDECLARED_REFERENCE = Error("undeclared-reference");

    /// Reports values that are defined through each other, or a module that calls itself.
    ///
    /// The finding lists the cycle. Give one of its members a value that does not need the others.
    ///
    /// ```hcl
    /// locals {
    ///   host = "${local.name}.example.com"
    ///   name = split(".", local.host)[0]  # before
    ///   name = "app"                      # after
    /// }
    /// ```
    pub REFERENCE_CYCLE = Error("reference-cycle");

    /// Reports a `count`, `for_each` or `dynamic` block that Terraform cannot expand.
    ///
    /// `count` takes a whole number that is not negative. The `for_each` of a resource or module takes a
    /// map or a set of strings, and that of a `dynamic` block any collection. None takes null, and
    /// the keys of instances cannot be sensitive.
    ///
    /// ```hcl
    /// for_each = ["a", "b"]         # before
    /// for_each = toset(["a", "b"])  # after
    /// ```
    pub INVALID_REPETITION = Error("invalid-repetition");

    /// Reports an argument for which the called module declares no variable.
    ///
    /// ```hcl
    /// module "app" {
    ///   source   = "./app"
    ///   replica  = 3  # before
    ///   replicas = 3  # after
    /// }
    /// ```
    pub UNKNOWN_MODULE_ARGUMENT = Error("unknown-module-argument");

    /// Reports a module call that leaves out a variable with no default.
    ///
    /// Set the argument in the call, or give the variable a `default`.
    pub MISSING_MODULE_ARGUMENT = Error("missing-module-argument");

    /// Reports a value that does not fit the declared type of its variable or output.
    ///
    /// Terraform stops at the first part that does not fit. Here each part is reported where it was written.
    ///
    /// ```hcl
    /// # type = map(object({ size = number }))
    /// pools = { batch = { size = "large" } }  # before
    /// pools = { batch = { size = 8 } }        # after
    /// ```
    pub VARIABLE_TYPE = Error("variable-type");

    /// Reports an attribute that Terraform drops because the variable's type does not declare it.
    ///
    /// Terraform says nothing, so a misspelt optional attribute takes its default. Passing on a larger
    /// object that was made for something else is common, and is only a note.
    ///
    /// ```hcl
    /// # type = object({ backup_days = optional(number, 1) })
    /// database = { backup_day = 30 }   # before: backup_days is 1
    /// database = { backup_days = 30 }  # after
    /// ```
    pub DROPPED_ATTRIBUTE = Warning("dropped-attribute");

    /// Reports a value that its variable's `validation` block rejects, or a release's failed `precondition`.
    ///
    /// The finding quotes the block's `error_message`. A condition that depends on something unknown is
    /// left to Terraform.
    pub FAILED_VALIDATION = Error("failed-validation");

    /// Notes that a module's `depends_on` can put off reading a data source that feeds a release.
    ///
    /// While anything that the module depends on has a change pending, Terraform reads the module's data
    /// sources only at apply, and the plan shows all of `values` as `(known after apply)`. Pass in an
    /// attribute of the dependency, or read the data source in the caller.
    ///
    /// ```hcl
    /// module "app" {
    ///   source     = "./app"
    ///   depends_on = [aws_security_group.nodes]   # before
    ///   group_id   = aws_security_group.nodes.id  # after
    /// }
    /// ```
    pub DEFERRED_DATA_SOURCE = Note("deferred-data-source");
}
