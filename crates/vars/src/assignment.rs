//! One value given to one name, by any channel.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_data::Node;
use tfvalues_expr::Value;
use tfvalues_hcl::{Expr, Name};
use tfvalues_source::{SourceFile, Span, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// `NAME=VALUE`, as given.
    Var(String),
    /// The arguments that a shell made of one `NAME=VALUE`.
    Split(Vec<String>),
    /// Looked for from the module's folder, as Terraform does, and then from the working directory.
    VarFile(PathBuf),
}

impl Argument {
    /// Adds one of a `-var`'s [`further_pieces`](crate::further_pieces).
    pub fn add_piece(&mut self, piece: &str) {
        match self {
            Argument::Var(first) => *self = Argument::Split(vec![first.clone(), piece.to_owned()]),
            Argument::Split(pieces) => pieces.push(piece.to_owned()),
            Argument::VarFile(_) => {}
        }
    }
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

impl Assignment {
    pub fn in_file(name: Name, expr: Arc<Expr>, file: &Arc<SourceFile>, syntax: Syntax) -> Assignment {
        let source =
            Source { channel: Channel::File, label: file.path.display().to_string(), span: expr.span };
        Assignment { name, source, content: Content::Expr { expr, file: file.clone(), syntax } }
    }

    /// Whether both are in one file, or else come by one channel.
    pub fn is_beside(&self, other: &Assignment) -> bool {
        let (own, other) = (&self.source, &other.source);
        own.channel == other.channel && (own.channel != Channel::File || own.label == other.label)
    }
}

/// The assignments to each declared variable, the weakest first, each with its rank among all.
pub(crate) type ByName<'a> = HashMap<&'a str, Vec<(usize, &'a Assignment)>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Native,
    Json,
}

impl Syntax {
    pub fn of_file(path: &Path) -> Syntax {
        if path.extension().is_some_and(|extension| extension == "json") {
            Syntax::Json
        } else {
            Syntax::Native
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// The variable's type decides whether it is parsed.
    Text(Text),
    Expr {
        expr: Arc<Expr>,
        file: Arc<SourceFile>,
        syntax: Syntax,
    },
    Value(Value),
}
