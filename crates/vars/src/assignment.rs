//! One value given to one name, by any channel.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use tfvalues_data::Node;
use tfvalues_expr::Value;
use tfvalues_hcl::{Expr, Name};
use tfvalues_source::{SourceFile, Span, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// `NAME=VALUE`, as given.
    Var(String),
    /// Looked for from the module's folder, as Terraform does, and then from the working directory.
    VarFile(PathBuf),
}

/// What a run is given besides the environment and the files that are loaded by their names.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// In the order of the command line.
    pub arguments: Vec<Argument>,
    /// A map of what a wrapper such as Terragrunt passes as `TF_VAR_`. The real environment outranks it.
    pub wrapper: Option<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Default,
    Wrapper,
    Environment,
    File,
    /// `-var`, on the command line or in `TF_CLI_ARGS`.
    Argument,
}

/// Where a value is given.
#[derive(Clone, Debug)]
pub struct Source {
    pub channel: Channel,
    /// `default`, `inputs`, `TF_VAR_name`, a file's path, `-var`, or `TF_CLI_ARGS`.
    pub label: String,
    /// The value's text.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub name: Name,
    pub source: Source,
    pub content: Content,
}

/// The assignments to each declared variable, the weakest first, each with its rank among all.
pub(crate) type ByName<'a> = HashMap<&'a str, Vec<(usize, &'a Assignment)>>;

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// The variable's type decides whether it is parsed.
    Text(Text),
    Expr {
        expr: Arc<Expr>,
        file: Arc<SourceFile>,
        is_json: bool,
    },
    Value(Value),
}
