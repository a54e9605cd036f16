//! Executes templates.

mod arguments;
mod blocks;
mod calls;
mod context;
mod fields;
mod output;
mod pipelines;
mod skipped;

use std::sync::Arc;

pub(crate) use context::Context;
pub use context::{Guess, Mode};
use foldhash::HashMap;
use tfvalues_source::Text;

use crate::limits::{MAX_OPEN_LEVELS, MAX_SKIPPED_WORK, MAX_STEPS, refusal};
use crate::syntax::{Place, Tree, Variable};
use crate::{Caller, Error, ErrorKind, Result, Template, TemplateSet, Value};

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

/// Renders the files of one release, which share its limits and caches.
pub struct Renderer<'a> {
    set: &'a TemplateSet,
    context: Context,
    /// What the `tpl` calls in progress have defined, innermost last.
    local_sets: Vec<TemplateSet>,
    tpl_trees: HashMap<Text, Arc<Tree>>,
    /// The variables of all calls in progress, innermost last.
    variables: Vec<(Variable, Value)>,
    /// The arguments of all function calls in progress, likewise.
    arguments: Vec<Value>,
    callers: Vec<Caller>,
    guessed_errors: Vec<Error>,
    open_levels: usize,
    steps: usize,
    /// The work left for reading skipped code.
    skipped_budget: usize,
    /// A limit of ours has ended a file. Its rest may have changed any map, so later files are guesses.
    was_cut_short: bool,
}

/// One call of a template.
struct Frame<'t> {
    template: &'t Template,
    tree: &'t Tree,
    source: &'t str,
    /// Where its variables start among the renderer's.
    first_variable: usize,
}

impl<'a> Renderer<'a> {
    pub fn new(set: &'a TemplateSet, mode: Mode) -> Renderer<'a> {
        Renderer {
            set,
            context: Context::new(mode),
            local_sets: Vec::new(),
            tpl_trees: HashMap::default(),
            variables: Vec::new(),
            arguments: Vec::new(),
            callers: Vec::new(),
            guessed_errors: Vec::new(),
            open_levels: 0,
            steps: 0,
            skipped_budget: MAX_SKIPPED_WORK,
            was_cut_short: false,
        }
    }

    /// Executes the template `name`. An error rests on no guess, unless it is of the kind `Limit`.
    pub fn render(&mut self, name: &str, dot: &Value) -> Result<Rendered> {
        self.context.guessing = self.was_cut_short;
        let text = self.find(&name.into()).and_then(|body| self.capture(&body, dot));
        self.was_cut_short |= text.as_ref().is_err_and(|error| error.kind == ErrorKind::Limit);
        let guesses = std::mem::take(&mut self.context.guesses);
        let guessed_errors = std::mem::take(&mut self.guessed_errors);
        Ok(Rendered { text: output::without_no_value(&text?)?, guesses, guessed_errors })
    }

    /// Runs one more level of blocks, parentheses or calls.
    #[inline]
    fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        if self.open_levels >= MAX_OPEN_LEVELS {
            return Err(refusal(format_args!(
                "more than {MAX_OPEN_LEVELS} blocks and calls are open at once"
            )));
        }
        self.open_levels += 1;
        let result = run(self);
        self.open_levels -= 1;
        result
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return Err(refusal(format_args!("the templates take more than {MAX_STEPS} steps")));
        }
        Ok(())
    }

    /// Gives an error its place, unless something further in has.
    #[cold]
    fn locate(&self, mut error: Box<Error>, frame: &Frame<'_>, place: Place) -> Box<Error> {
        if error.span.is_none() {
            error.span = frame.template.span(place);
        }
        if error.stack.is_empty() {
            error.stack = self.callers.iter().rev().cloned().collect();
        }
        error.guess |= self.context.guessing || frame.template.mark(place).guess;
        error
    }
}

impl Frame<'_> {
    /// The source at `place`, for a message.
    fn quote(&self, place: Place) -> Text {
        self.template.source().slice(place.range())
    }
}
