//! Evaluates one root, a value at a time.

mod arguments;
mod attributes;
mod conditions;
mod data_sources;
mod deferral;
mod demand;
mod doubt;
mod expansion;
mod inputs;
mod instance;
mod member;
mod modules;
mod recording;
mod references;
mod secrets;
mod validation;
mod walk;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use tfvalues_expr::{Dialect, Value};
use tfvalues_hcl::Expr;
use tfvalues_source::{Diagnostic, Span};

pub use arguments::{Argument, Form};
pub use instance::Instance;
pub use member::Status;
pub use walk::{MissingModule, UnknownExpansion};

use crate::rules::CONFIGURATION_LIMIT;
use crate::{Configuration, Facts, Mode, Variable};
use modules::ModuleInstance;
use recording::RecordingWorld;
use references::Context;

#[derive(Clone, Default)]
pub struct Options {
    /// The values given to the root's variables, converted to their types or not.
    pub inputs: HashMap<String, Value>,
    /// Treat what `count` or `for_each` turns off as if it had one instance.
    pub include_off: bool,
    /// Without it, the one that is selected in the root's folder.
    pub workspace: Option<String>,
    pub facts: Option<Arc<dyn Facts>>,
    pub dialect: Dialect,
    /// Whether `timestamp`, `uuid` and `bcrypt` really run.
    pub run_impure: bool,
}

/// A finding's rule, place, and whatever else tells its cause from another there.
type Cause = (&'static str, Span, String);

/// The step of `terraform plan` that an evaluator stands for.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Every block is taken once, and all but locals and paths is unknown.
    Validate,
    Plan,
}

/// Works out values as they are asked for, each once. It stays on one thread.
///
/// What fails is recorded among its diagnostics and becomes an unknown, so that the rest goes on.
pub struct Evaluator {
    configuration: Arc<Configuration>,
    options: Options,
    stage: Stage,
    /// The types of resource whose instances have been asked for.
    wanted_types: RefCell<BTreeSet<(Mode, String)>>,
    has_unseen_inputs: bool,
    world: RecordingWorld,
    /// The root comes first.
    modules: RefCell<Vec<Rc<ModuleInstance>>>,
    stack: demand::Stack,
    instance_count: Cell<usize>,
    diagnostics: RefCell<IndexMap<Cause, Diagnostic>>,
}

impl Evaluator {
    pub fn new(configuration: Arc<Configuration>, options: Options) -> Evaluator {
        let is_unset =
            |variable: &Variable| variable.default.is_none() && !options.inputs.contains_key(&*variable.name);
        Evaluator {
            has_unseen_inputs: !configuration.is_root() || configuration.variables().any(is_unset),
            world: RecordingWorld::new(configuration.world.clone()),
            modules: RefCell::new(vec![Rc::new(ModuleInstance::root(&configuration))]),
            configuration,
            options,
            stage: Stage::Plan,
            wanted_types: RefCell::default(),
            stack: demand::Stack::default(),
            instance_count: Cell::new(0),
            diagnostics: RefCell::default(),
        }
    }

    pub fn configuration(&self) -> &Configuration {
        &self.configuration
    }

    /// Whether the real run must have inputs that this one lacks: the module is reusable, or a required
    /// variable has no value. Those inputs may replace empty defaults too.
    pub fn has_unseen_inputs(&self) -> bool {
        self.has_unseen_inputs
    }

    /// Evaluates an expression as if it stood in the root module.
    pub fn evaluate(&self, expr: &Expr) -> Result<Value, Box<Diagnostic>> {
        tfvalues_expr::evaluate(expr, &Context::of_module(self, self.root()))
    }

    /// Checks all that Terraform checks around the instances that were asked for. Call it last.
    ///
    /// That is their preconditions, the inputs of the root and of the modules that hold them, the inputs
    /// that were read of other modules, and whatever `terraform validate` refuses on the way.
    pub fn check_inputs(&self) {
        let wanted = self.wanted_types.borrow().clone();
        let types: Vec<(Mode, &str)> = wanted.iter().map(|(mode, name)| (*mode, name.as_str())).collect();
        self.instances(&types).iter().for_each(|instance| self.check_preconditions(&instance.member));
        self.check_variables();
        self.validate(&types);
    }

    /// What has gone wrong so far, once for each cause. The configuration's own diagnostics are not here.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.borrow().values().cloned().collect()
    }

    /// Every file that loading and evaluating have read or tried to read so far.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        self.configuration.files().into_iter().map(PathBuf::from).chain(self.world.read_paths()).collect()
    }

    /// Records a finding in something that has `status`. Of those with one cause, the gravest is kept.
    fn record(&self, diagnostic: Diagnostic, detail: String, status: &Status) {
        if status.is_off() {
            return;
        }
        let diagnostic = self.stack.softened(diagnostic.at_most(status.cap()));
        let cause = match diagnostic.rule == &CONFIGURATION_LIMIT {
            true => (diagnostic.rule.name, Span::NONE, diagnostic.message.to_string()),
            false => (diagnostic.rule.name, diagnostic.label.span, detail),
        };
        let mut diagnostics = self.diagnostics.borrow_mut();
        if diagnostics.get(&cause).is_none_or(|earlier| earlier.severity < diagnostic.severity) {
            diagnostics.insert(cause, diagnostic);
        }
    }

    /// Records a finding whose place has only one cause, however its message varies between instances.
    fn report(&self, diagnostic: Diagnostic, status: &Status) {
        self.record(diagnostic, String::new(), status);
    }
}
