//! Executes templates.

use tfvalues_source::{Mark, Span, Text, Unknown};

use crate::{Error, Result, TemplateSet, Value};

/// What random numbers, the clock, keys and `lookup` give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// What `helm template` gives: real randomness, time and keys, and a `lookup` that finds nothing.
    Real,
    /// Quick stand-ins that are the same in every run, marked as guesses.
    StandIn,
}

/// The output of one file.
#[derive(Clone, Debug, Default)]
pub struct Rendered {
    /// With each `<no value>` removed, as Helm does.
    pub text: Text,
    /// If there is any, output may be missing that the real run would give.
    pub guesses: Vec<Guess>,
    /// Failures that rest on a guess. Execution went on past them.
    pub guessed_errors: Vec<Error>,
}

/// A choice that was made without knowing.
#[derive(Clone, Debug)]
pub struct Guess {
    /// The condition or call that chose.
    pub span: Span,
    /// The value that it chose by.
    pub mark: Mark,
    /// Why that is unknown, or `None` if it was itself a guess.
    pub unknown: Option<Unknown>,
}

/// Renders the files of one release, which share its limits and caches.
pub struct Renderer<'a> {
    set: &'a TemplateSet,
    mode: Mode,
}

impl<'a> Renderer<'a> {
    pub fn new(set: &'a TemplateSet, mode: Mode) -> Renderer<'a> {
        Renderer { set, mode }
    }

    /// Executes the template `name`. An error rests on no guess, unless it is of the kind `Limit`.
    pub fn render(&mut self, name: &str, _dot: &Value) -> Result<Rendered> {
        Err(Error::other(format!("cannot execute {name} yet: {:?} {:?}", self.mode, self.set)))
    }
}
