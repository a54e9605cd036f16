//! A diagnostic, with what is needed to weigh it and to mend it.

use tfvalues_data::Node;
use tfvalues_source::{Diagnostic, KeyPath, Mark, Safety, Span, Text};

use crate::tree;

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub diagnostic: Diagnostic,
    /// The mark of the value at fault, or `None` if the fault is that something is missing.
    pub rests_on: Option<Mark>,
    pub remedy: Option<(Remedy, Safety)>,
    /// What stands at a path once it is mended, where the remedy alone does not tell.
    pub gives: Option<(KeyPath, Node)>,
}

/// What was meant. Rules say this much, and `fixes` works out which edits could bring it about.
#[derive(Clone, Debug)]
pub(crate) enum Remedy {
    /// The value at `path` should be `meant`.
    Value { path: KeyPath, meant: Node },
    /// What stands at `from` belongs at `to`.
    Move { from: KeyPath, to: KeyPath },
    /// The key should not be given, so that the chart's default holds.
    Remove(KeyPath),
    /// A map is written twice in one YAML text, under these two keys, and should be one.
    Unite { earlier: Text, later: Text },
    /// The later lines of the fragment from the expression at `splice` need this indent.
    Indent { splice: Span, width: usize },
    /// Each of these places should hold so many spaces, and nothing else.
    Respace(Vec<(Span, usize)>),
    /// The string from the expression at `splice` needs quotes.
    Quote { splice: Span },
    /// The text from the call at `call` should lose its line end.
    Chomp { call: Span },
    /// This entry of `values` is the path of a file, and should be its content.
    ReadFile { entry: usize },
    /// This entry of `values` was encoded once too often.
    EncodeOnce { entry: usize },
    /// This entry of `values` is an object, and should be its YAML.
    Encode { entry: usize },
    /// The release should have a `set_wo_revision`.
    AddRevision,
    /// This argument should be a list that holds what it is now.
    WrapInList { argument: &'static str },
    /// This literal text should read `meant`: an argument's name or value, or the name of a set's member.
    Respell { written: Text, meant: String },
    /// The release's blocks should be provider 3's attributes.
    Provider3Syntax,
    /// So should those of its `provider` block.
    Provider3Configuration,
}

impl Finding {
    pub fn new(diagnostic: Diagnostic, rests_on: &Mark) -> Finding {
        Finding::resting_on(diagnostic, Some(rests_on.clone()))
    }

    pub fn resting_on(diagnostic: Diagnostic, rests_on: Option<Mark>) -> Finding {
        Finding { diagnostic, rests_on, remedy: None, gives: None }
    }

    pub fn giving(self, path: &KeyPath, meant: Node) -> Finding {
        Finding { gives: Some((path.clone(), meant)), ..self }
    }

    /// All the values once it is mended, if that can be told.
    pub fn mended(&self, values: &Node) -> Option<Node> {
        match &self.gives {
            Some((path, meant)) => Some(tree::with(values, path, meant.clone())),
            None => self.remedy.as_ref()?.0.applied_to(values),
        }
    }

    /// A fault in how the source is written, whatever the values are.
    pub fn of_source(diagnostic: Diagnostic) -> Finding {
        Finding::new(diagnostic, &Mark::NONE)
    }

    pub fn safely(self, remedy: Remedy) -> Finding {
        Finding { remedy: Some((remedy, Safety::Safe)), ..self }
    }

    /// Gives it a remedy that rests on our reading of what was meant.
    pub fn perhaps(self, remedy: impl Into<Option<Remedy>>) -> Finding {
        Finding { remedy: remedy.into().map(|remedy| (remedy, Safety::Unsafe)), ..self }
    }
}

impl Remedy {
    /// The values as they would be, where the remedy alone tells that.
    pub fn applied_to(&self, values: &Node) -> Option<Node> {
        match self {
            Remedy::Value { path, meant } => Some(tree::with(values, path, meant.clone())),
            Remedy::Move { from, to } => Some(tree::moved(values, from, to)),
            Remedy::Remove(path) => Some(tree::without(values, path)),
            _ => None,
        }
    }
}
