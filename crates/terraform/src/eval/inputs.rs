//! Where a module's variables get their values, and whether the module accepts them.

use std::rc::Rc;

use tfvalues_expr::{Type, Value, convert};
use tfvalues_hcl::Block;
use tfvalues_source::{
    Diagnostic, Edit, Fix, Mark, Origin, Reason, Safety, Severity, Span, StepKind, Unknown, nearest, text,
};

use super::Evaluator;
use super::member::Member;
use super::modules::ModuleInstance;
use super::references::Context;
use crate::Variable;
use crate::rules::{FAILED_VALIDATION, MISSING_MODULE_ARGUMENT, UNKNOWN_MODULE_ARGUMENT};

impl Evaluator {
    /// Checks variables against their types and `validation` blocks, and module calls against their modules.
    ///
    /// Call it last. It covers every input of the root and of the modules that hold an instance that was
    /// asked for, and of other modules the inputs that were read.
    pub fn check_inputs(&self) {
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
                    self.validate(module, variable, &value, validation);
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

    /// The root's variable that a value came through, if that stands at an empty or null default.
    pub fn empty_default_behind(&self, origin: &Origin) -> Option<&Variable> {
        let root = self.configuration.root();
        origin.steps().into_iter().filter(|step| root.holds(step.span)).find_map(|step| {
            let StepKind::Named(name) = &step.kind else { return None };
            root.variables
                .get(name.strip_prefix("var.")?)
                .filter(|variable| self.is_at_empty_default(variable))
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
        given.or_else(|| variable.default.clone()).unwrap_or_else(|| {
            let unknown = Unknown::new(Reason::Input, format!("var.{}", variable.name), Origin::NONE);
            let value = Value::unknown_of(variable.ty.clone().unwrap_or_default(), unknown, Mark::NONE);
            variable.marked(&value, &self.configuration.sources)
        })
    }

    fn module_input(&self, module: &ModuleInstance, call: &Member, variable: &Variable) -> Value {
        match (call.block.body.attribute(&variable.name), &variable.default) {
            (Some(argument), _) => self.accepted(module, variable, &self.passed(call, argument)),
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
            if variables.contains_key(argument.as_str()) || body.attribute(argument.as_str()).is_none() {
                continue;
            }
            let message = format!("module `{name}` has no variable `{}`", argument.text);
            let mut diagnostic = Diagnostic::new(&UNKNOWN_MODULE_ARGUMENT, message).at(argument.span, "");
            if let Some(meant) = nearest(argument.as_str(), unset.iter().map(|variable| &*variable.name)) {
                let fix = Fix::new(
                    Safety::Unsafe,
                    format!("Rename it to `{meant}`"),
                    [Edit::replace(argument.span, meant)],
                );
                diagnostic = diagnostic
                    .help(format!("write `{meant}`"))
                    .fix((body.span.contains(argument.span)).then_some(fix));
                unset.retain(|variable| &*variable.name != meant);
            }
            self.report(diagnostic, &module.status);
        }
        unset.retain(|variable| variable.default.is_none() && !variable.block.body.damaged);
        if let Some(first) = unset.first() {
            let names = unset.iter().map(|variable| format!("`{}`", variable.name)).collect::<Vec<_>>();
            let message = format!("module `{name}` needs a value for {}", names.join(", "));
            let diagnostic = Diagnostic::new(&MISSING_MODULE_ARGUMENT, message).at(call.block.header(), "");
            self.report(diagnostic.related(first.span, "declared with no default"), &module.status);
        }
    }

    fn validate(&self, module: &Rc<ModuleInstance>, variable: &Variable, value: &Value, validation: &Block) {
        let Some(condition) = validation.body.attribute("condition") else { return };
        let (context, name) = (Context::of_module(self, module.clone()), format!("var.{}", variable.name));
        let verdict = convert(&context.value(&condition.value, &name), &Type::Bool);
        let Some(verdict) = verdict.ok().filter(|verdict| verdict.as_bool() == Some(false)) else { return };
        let explanation =
            validation.body.attribute("error_message").map(|text| context.value(&text.value, &name));
        let message = match explanation.as_ref().and_then(Value::as_text) {
            Some(explanation) => {
                text![format!("invalid value for `{name}`: "), explanation.select(str::trim)]
            }
            None => text![format!("invalid value for `{name}`")],
        };
        let argument = module.call.as_ref().and_then(|call| call.block.body.attribute(&variable.name));
        let mut diagnostic = Diagnostic::new(&FAILED_VALIDATION, message)
            .at(value.mark.origin.blame().or(variable.span), "this value")
            .related(condition.value.span, "fails this condition")
            .related(argument.map_or(Span::NONE, |argument| argument.span()), "given to the module here")
            .at_most(if verdict.mark.guess { Severity::Note } else { Severity::Error });
        diagnostic.variable = module.call.is_none().then(|| variable.name.to_string());
        self.record(diagnostic, format!("{:?}", condition.value.span), &module.status);
    }
}
