//! Where a module's variables get their values, and whether the module accepts them.

use tfvalues_expr::Value;
use tfvalues_hcl::Name;
use tfvalues_source::{Diagnostic, Edit, Fix, Origin, Safety, StepKind, nearest};

use super::Evaluator;
use super::member::Member;
use super::modules::ModuleInstance;
use crate::Variable;
use crate::rules::{MISSING_MODULE_ARGUMENT, UNKNOWN_MODULE_ARGUMENT};

impl Evaluator {
    /// Checks variables against their types and `validation` blocks, and module calls against their modules.
    pub(super) fn check_variables(&self) {
        let modules = self.modules.borrow().clone();
        let mut due = Vec::new();
        for module in modules.iter().filter(|module| !module.status.is_off()) {
            let is_wanted = module.is_wanted.get();
            if let Some(call) = module.call.as_ref().filter(|_| is_wanted) {
                self.stack.apart(|| self.check_call(call, module));
            }
            let is_due =
                |variable: &&Variable| is_wanted || module.values.has(&format!("var.{}", variable.name));
            due.extend(
                module.declarations.variables.values().filter(is_due).map(|variable| (module, variable)),
            );
        }
        for (module, variable) in due {
            self.stack.apart(|| {
                let value = self.variable(module, variable);
                for validation in variable.block.body.blocks_of("validation") {
                    self.check_validation(module, variable, &value, validation);
                }
            });
        }
    }

    /// Whether a variable of the root was given no value, and has a default that is empty or null.
    pub fn is_at_empty_default(&self, variable: &Variable) -> bool {
        let is_default = |given: &Value| {
            variable.default_span().contains(given.mark.span()) || given.is_null() && !variable.nullable
        };
        variable.has_empty_default && self.options.inputs.get(&*variable.name).is_none_or(is_default)
    }

    /// The root's variable that a value came through, if the value rests on an empty or null default of it.
    pub fn empty_default_behind(&self, origin: &Origin) -> Option<&Variable> {
        let root = self.configuration.root();
        origin.steps().into_iter().filter(|step| root.holds(step.span)).find_map(|step| {
            let (StepKind::Named(name) | StepKind::BuiltFromBlank(name)) = &step.kind else { return None };
            root.variables.get(name.strip_prefix("var.")?).filter(|variable| {
                self.is_at_empty_default(variable)
                    || variable.empty_parts.iter().any(|part| part.contains(origin.span))
            })
        })
    }

    pub(super) fn variable(&self, module: &ModuleInstance, variable: &Variable) -> Value {
        self.named_value(module, &format!("var.{}", variable.name), variable.span, || match &module.call {
            Some(call) => self.module_input(module, call, variable),
            None => self.root_input(module, variable),
        })
    }

    fn root_input(&self, root: &ModuleInstance, variable: &Variable) -> Value {
        self.stack.note_awaits_input(self.has_unseen_inputs && self.is_at_empty_default(variable));
        let given =
            self.options.inputs.get(&*variable.name).map(|given| self.accepted(root, variable, given));
        given
            .or_else(|| variable.default.clone())
            .unwrap_or_else(|| variable.unset(&self.configuration.sources))
    }

    fn module_input(&self, module: &ModuleInstance, call: &Member, variable: &Variable) -> Value {
        match (call.block.body.attribute(&variable.name), &variable.default) {
            (Some(argument), _) => {
                self.accepted(module, variable, &self.passed(call, argument, variable.sensitive))
            }
            (None, Some(default)) if !call.block.body.damaged => default.clone(),
            (None, _) => {
                self.check_call(call, module);
                variable.failed(call.block.header())
            }
        }
    }

    fn accepted(&self, module: &ModuleInstance, variable: &Variable, given: &Value) -> Value {
        let (value, diagnostics) = variable.accept(given, &self.configuration.sources);
        for mut diagnostic in diagnostics {
            diagnostic.variable = module.call.is_none().then(|| variable.name.to_string());
            let detail = diagnostic.message.as_str().to_owned();
            self.record(diagnostic, detail, &module.status);
        }
        value
    }

    /// Reports the arguments that a call should not have, and those that it lacks.
    fn check_call(&self, call: &Member, module: &ModuleInstance) {
        let (body, variables) = (&call.block.body, &module.declarations.variables);
        if body.damaged || module.declarations.damaged {
            return;
        }
        let name = call.block.label(0).unwrap_or_default();
        let mut unset: Vec<_> =
            variables.values().filter(|variable| body.attribute(&variable.name).is_none()).collect();
        for argument in call.argument_names() {
            let is_block = body.attribute(argument.as_str()).is_none();
            let meant = match (variables.get(argument.as_str()), is_block) {
                (Some(variable), true) => {
                    self.report(written_as_block(argument), &module.status);
                    Some(&*variable.name)
                }
                (None, false) => {
                    let meant = nearest(argument.as_str(), unset.iter().map(|variable| &*variable.name));
                    self.report(unknown_argument(call, argument, meant), &module.status);
                    meant
                }
                _ => continue,
            };
            unset.retain(|variable| Some(&*variable.name) != meant);
        }
        unset.retain(|variable| variable.default.is_none() && !variable.block.body.damaged);
        if let Some(first) = unset.first() {
            let names = unset.iter().map(|variable| format!("`{}`", variable.name)).collect::<Vec<_>>();
            let message = format!("module `{name}` needs a value for {}", names.join(", "));
            let diagnostic = Diagnostic::new(&MISSING_MODULE_ARGUMENT, message).at(call.block.header(), "");
            self.report(diagnostic.related(first.span, "declared with no default"), &module.status);
        }
    }
}

fn unknown_argument(call: &Member, argument: &Name, meant: Option<&str>) -> Diagnostic {
    let module = call.block.label(0).unwrap_or_default();
    let message = format!("module `{module}` has no variable `{}`", argument.text);
    let diagnostic = Diagnostic::new(&UNKNOWN_MODULE_ARGUMENT, message).at(argument.span, "");
    let Some(meant) = meant else { return diagnostic };
    let fix =
        Fix::new(Safety::Unsafe, format!("Rename it to `{meant}`"), [Edit::replace(argument.span, meant)]);
    diagnostic
        .help(format!("write `{meant}`"))
        .fix(call.block.body.span.contains(argument.span).then_some(fix))
}

fn written_as_block(argument: &Name) -> Diagnostic {
    Diagnostic::new(&UNKNOWN_MODULE_ARGUMENT, format!("a module call takes no `{}` block", argument.text))
        .at(argument.span, "")
        .help(format!("set the variable with `{} = …`", argument.text))
}
