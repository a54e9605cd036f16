//! What the names in an expression mean.

use std::rc::Rc;
use std::sync::Arc;

use tfvalues_expr::{Host, Reference, Resolved, Scope, Type, Value, convert};
use tfvalues_hcl::{Block, Expr, ExprKind};
use tfvalues_source::{Diagnostic, Mark, Reason, Severity, Span, Step, Text, nearest, normalize};

use super::demand::joined;
use super::expansion::{Expansion, Extent, Repetition};
use super::member::Member;
use super::modules::ModuleInstance;
use super::{Evaluator, Stage, Status};
use crate::InstanceKey;
use crate::config::hide_literals;
use crate::rules::UNDECLARED_REFERENCE;

type Outcome = Result<Resolved, Box<Diagnostic>>;

/// Where an expression stands.
#[derive(Clone)]
pub(super) struct Context<'a> {
    pub evaluator: &'a Evaluator,
    module: Rc<ModuleInstance>,
    member: Option<&'a Member>,
    /// The iterators of the `dynamic` blocks around it, outermost first.
    iterators: Vec<(&'a str, Value)>,
    /// What it gives will be marked as secret.
    is_secret: bool,
}

impl<'a> Context<'a> {
    pub fn of_module(evaluator: &'a Evaluator, module: Rc<ModuleInstance>) -> Context<'a> {
        Context { evaluator, module, member: None, iterators: Vec::new(), is_secret: false }
    }

    pub fn of_member(evaluator: &'a Evaluator, member: &'a Member) -> Context<'a> {
        Context { member: Some(member), ..Context::of_module(evaluator, evaluator.module(member.module)) }
    }

    pub fn with_iterator(&self, name: &'a str, iterator: Value) -> Context<'a> {
        let mut inner = self.clone();
        inner.iterators.push((name, iterator));
        inner
    }

    pub fn secret_if(self, is_secret: bool) -> Context<'a> {
        Context { is_secret, ..self }
    }

    /// Hides the secrets in an expression that a finding will quote.
    pub fn hide_secrets(&self, expr: &Expr) {
        hide_literals(expr, self.is_secret, &self.evaluator.configuration.sources);
    }

    pub fn status(&self) -> &Status {
        self.member.map_or(&self.module.status, |member| &member.status)
    }

    pub fn is_validating(&self) -> bool {
        self.evaluator.stage == Stage::Validate
    }

    /// Whether the instance, or a `dynamic` block around here, may not exist.
    pub fn may_not_exist(&self) -> bool {
        !self.status().is_on() || self.iterators.iter().any(|(_, iterator)| iterator.mark.guess)
    }

    /// The value of the expression that defines `name`. If it fails, that is reported and it is unknown.
    pub fn value(&self, expr: &Expr, name: &str) -> Value {
        if matches!(expr.kind, ExprKind::Invalid) {
            self.hide_secrets(expr);
        }
        // Terraform does not look into a `dynamic` block until it has an element.
        if self.is_validating() && !self.may_not_exist() {
            self.check_references(expr);
        }
        let (value, awaits_input) = self.evaluator.stack.apart(|| {
            tfvalues_expr::evaluate(expr, self).unwrap_or_else(|error| {
                self.hide_secrets(expr);
                self.report_failure(*error, expr);
                self.failed(name, expr.span)
            })
        });
        self.evaluator.stack.note_awaits_input(awaits_input);
        value
    }

    pub fn report(&self, mut error: Diagnostic) {
        error.addresses.extend(self.member.map(|member| member.address.to_string()));
        let cap = if self.may_not_exist() { Severity::Warning } else { Severity::Error };
        self.evaluator.report(error.at_most(cap), self.status());
    }

    /// Reports why `name` has no value, and gives the unknown that takes its place.
    pub fn fail(&self, error: Diagnostic, name: &str, span: Span) -> Value {
        self.report(error);
        self.failed(name, span)
    }

    pub fn failed(&self, name: &str, span: Span) -> Value {
        let owner = self.member.map_or(&self.module.address, |member| &member.address);
        Value::unknown_because(Reason::Failed, joined(owner, name), span)
    }

    fn variable(&self, reference: Reference<'_>, name: &str) -> Outcome {
        let variables = &self.module.declarations.variables;
        match variables.get(name) {
            Some(variable) if self.is_validating() => {
                Ok(named(reference, 1, &variable.unset(&self.evaluator.configuration.sources)))
            }
            Some(variable) => Ok(named(reference, 1, &self.evaluator.variable(&self.module, variable))),
            None => self.undeclared(reference, 1, nearest_of("var.", name, variables.keys())),
        }
    }

    fn local(&self, reference: Reference<'_>, name: &str) -> Outcome {
        let locals = &self.module.declarations.locals;
        match locals.get(name) {
            Some(local) => Ok(named(reference, 1, &self.evaluator.local(&self.module, local))),
            None => self.undeclared(reference, 1, nearest_of("local.", name, locals.keys())),
        }
    }

    fn call(&self, reference: Reference<'_>, name: &str) -> Outcome {
        let calls = &self.module.declarations.calls;
        match calls.get(name) {
            Some(block) => Ok(self.instances(reference, 1, &format!("module.{name}"), block)),
            None => self.undeclared(reference, 1, nearest_of("module.", name, calls.keys())),
        }
    }

    /// A resource whose name takes `used` steps after the root.
    fn resource(&self, reference: Reference<'_>, used: usize) -> Outcome {
        let written = spelling(reference, used);
        let name = written.strip_prefix("resource.").unwrap_or(&written);
        let resources = &self.module.declarations.resources;
        match resources.get(name) {
            Some(resource) => Ok(self.instances(reference, used, name, &resource.block)),
            None => self.undeclared(reference, used, nearest_of("", name, resources.keys())),
        }
    }

    /// Follows a reference into one instance where it can, so that the others are not evaluated.
    fn instances(&self, reference: Reference<'_>, used: usize, name: &str, block: &Arc<Block>) -> Resolved {
        if self.is_validating() {
            return unsupported(reference, used);
        }
        let expansion = self.evaluator.expansion(&self.module, name, block);
        let is_keyed = matches!(expansion.repetition, Some(Repetition::Count | Repetition::ForEach));
        let key = reference.steps.get(used).filter(|_| is_keyed).map(|step| &step.key);
        let is_whole = is_keyed && key.is_none();
        let member = match (&expansion.extent, key) {
            (Extent::Unknown(unknown, _), _) => {
                return named(reference, used, &Value::unknown(unknown.clone(), Mark::NONE));
            }
            _ if is_whole => return named(reference, used, &self.whole(&expansion, name, block)),
            // What is switched on by force takes for granted that what it names is on too.
            (Extent::Empty, _) if matches!(self.status(), Status::Forced { .. } | Status::Off { .. }) => {
                expansion.members.values().next()
            }
            (Extent::Empty, _) => None,
            (Extent::Known, None) => expansion.members.values().next(),
            (Extent::Known, Some(key)) => {
                written_key(&expansion, key).and_then(|key| expansion.members.get(&key))
            }
        };
        let Some(member) = member else {
            return match key.and_then(|key| Some((key.own_unknown()?, key.mark.clone()))) {
                Some((unknown, mark)) => Resolved { value: Value::unknown(unknown, mark), used: used + 1 },
                None => named(reference, used, expansion.outline.get_or_init(|| outline(&expansion, block))),
            };
        };
        let mut resolved = self.member_of(reference, used + usize::from(is_keyed), member);
        if let Some(key) = key.filter(|key| key.mark.guess) {
            resolved.value = resolved.value.inheriting(&Mark { guess: true, ..Mark::at(key.mark.span()) });
        }
        resolved
    }

    fn member_of(&self, reference: Reference<'_>, used: usize, member: &Rc<Member>) -> Resolved {
        let relative = member.address.get(self.module.address.len()..).unwrap_or_default();
        let relative = relative.trim_start_matches('.');
        let Some(name) = reference.name(used) else {
            return hop(reference, used, relative, &self.evaluator.object(member));
        };
        let spelt = format!("{relative}.{name}");
        if member.mode.is_some() {
            let rest = reference.steps.get(used + 1..).unwrap_or_default();
            let (value, taken) = self.evaluator.attribute_at(member, name, rest);
            return hop(reference, used + 1 + taken, &spelt, &value);
        }
        match self.evaluator.output(member, name) {
            Some(output) => hop(reference, used + 1, &spelt, &output),
            None => {
                // The failed step is left to the expression, where `try` can catch it.
                let callee = self.evaluator.callee(member);
                let outputs = callee.iter().flat_map(|callee| callee.declarations.outputs.keys());
                let names = outputs.map(|name| (Text::from(&**name), Value::null(Mark::NONE)));
                hop(reference, used, relative, &Value::object(names, Mark::NONE))
            }
        }
    }

    fn whole(&self, expansion: &Expansion, name: &str, block: &Block) -> Value {
        let object = |member: &Rc<Member>| self.evaluator.object(member);
        self.evaluator.named_value(&self.module, name, block.header(), || collected(expansion, block, object))
    }

    fn repetition(&self, reference: Reference<'_>, name: &str) -> Outcome {
        let member = self.member.filter(|member| {
            Repetition::of(&member.block).is_some_and(|(kind, _)| match reference.root {
                "count" => kind == Repetition::Count,
                _ => kind == Repetition::ForEach,
            })
        });
        self.evaluator.stack.note_awaits_input(member.is_some_and(|member| member.awaits_input));
        let value = member.and_then(|member| match (reference.root, name, &member.key) {
            ("count", "index", InstanceKey::Index(index)) => Some(Value::number(*index, Mark::NONE)),
            ("count", "index", _) => Some(Value::number(0_usize, Mark::NONE)),
            ("each", "key", _) => member.each.as_ref().map(|(key, _)| key.clone()),
            ("each", "value", _) => member.each.as_ref().map(|(_, value)| value.clone()),
            _ => None,
        });
        value.map_or_else(|| self.undeclared(reference, 1, None), |value| Ok(named(reference, 1, &value)))
    }

    fn setting(&self, reference: Reference<'_>, name: &str) -> Outcome {
        let Evaluator { configuration, options, .. } = self.evaluator;
        let mark = Mark::at(reference.span_through(1));
        let text = match (reference.root, name) {
            ("path", "module") => Text::new(configuration.place(self.module.place).path.clone(), mark),
            ("path", "root") => Text::new(".", mark),
            ("path", "cwd") => {
                let directory = configuration.world.working_directory().join(configuration.directory());
                Text::new(normalize(&directory).to_string_lossy().replace('\\', "/"), mark)
            }
            ("terraform" | "tofu", "workspace") => {
                // With none selected here, the one that is used for real may be another.
                let chosen = options.workspace.as_deref().or(configuration.workspace());
                Text::new(chosen.unwrap_or("default"), Mark { guess: chosen.is_none(), ..mark })
            }
            ("terraform" | "tofu", "applying") => return Ok(unsupported(reference, 1)),
            _ => return self.undeclared(reference, 1, None),
        };
        Ok(named(reference, 1, &Value::string(text)))
    }

    fn undeclared(&self, reference: Reference<'_>, used: usize, meant: Option<String>) -> Outcome {
        let (name, span) = (spelling(reference, used), reference.span_through(used));
        if self.module.declarations.damaged {
            return Ok(Resolved { value: self.failed(&name, span), used: used.min(reference.steps.len()) });
        }
        let may_be_generated = self.module.declarations.is_terragrunt_unit
            && meant.is_none()
            && !reference.steps.is_empty()
            && !matches!(reference.root, "count" | "each" | "path" | "terraform" | "tofu");
        let help = match (meant, reference.root) {
            (Some(meant), _) => Some(format!("write `{meant}`")),
            (None, "count") => Some("`count.index` exists only in a block that has `count`".to_owned()),
            (None, "each") => {
                Some("`each.key` and `each.value` exist only in a block that has `for_each`".to_owned())
            }
            (None, _) if reference.steps.is_empty() => Some(format!("if it is a string, write `\"{name}\"`")),
            (None, _) => None,
        };
        let mut diagnostic =
            Diagnostic::new(&UNDECLARED_REFERENCE, format!("`{name}` is not declared")).at(span, "");
        diagnostic.help = help.map(Text::from);
        if may_be_generated {
            diagnostic =
                diagnostic.at_most(Severity::Note).note("Terragrunt may generate a file that declares it");
        }
        Err(diagnostic.into())
    }
}

impl Scope for Context<'_> {
    fn resolve(&self, reference: Reference<'_>) -> Outcome {
        if let Some((_, iterator)) = self.iterators.iter().rfind(|(name, _)| *name == reference.root) {
            return Ok(Resolved { value: iterator.clone(), used: 0 });
        }
        let Some(name) = reference.name(0) else { return self.undeclared(reference, 0, None) };
        match reference.root {
            "var" => self.variable(reference, name),
            "local" => self.local(reference, name),
            "module" => self.call(reference, name),
            "count" | "each" | "terraform" | "tofu" if self.is_validating() => Ok(unsupported(reference, 1)),
            "count" | "each" => self.repetition(reference, name),
            "path" | "terraform" | "tofu" => self.setting(reference, name),
            "self" => Ok(unsupported(reference, 1)),
            "data" | "ephemeral" | "resource" => self.resource(reference, 2),
            _ => self.resource(reference, 1),
        }
    }

    fn host(&self) -> Host<'_> {
        let Evaluator { configuration, options, world, .. } = self.evaluator;
        Host {
            world,
            sources: &configuration.sources,
            root: configuration.directory(),
            file_kind: self.module.declarations.kind,
            is_root_known: configuration.is_root(),
            dialect: options.dialect,
            removed_functions: self.module.declarations.era.removed_functions(),
            plan_timestamp: options.facts.as_ref().and_then(|facts| facts.timestamp()),
            run_impure: options.run_impure,
            validating: self.is_validating(),
        }
    }
}

/// The root and up to `used` steps, with dots between them.
fn spelling(reference: Reference<'_>, used: usize) -> String {
    let steps = (0..used).map_while(|position| reference.name(position));
    std::iter::once(reference.root).chain(steps).collect::<Vec<_>>().join(".")
}

fn named(reference: Reference<'_>, used: usize, value: &Value) -> Resolved {
    hop(reference, used, &spelling(reference, used), value)
}

/// What was written nowhere, such as a resource's `id`, takes the place of the reference.
fn hop(reference: Reference<'_>, used: usize, name: &str, value: &Value) -> Resolved {
    let span = reference.span_through(used);
    Resolved { value: value.inheriting(&Mark::at(span).through(Step::named(name, span))), used }
}

fn unsupported(reference: Reference<'_>, used: usize) -> Resolved {
    let (name, span) = (spelling(reference, used), reference.span_through(used));
    Resolved { value: Value::unknown_because(Reason::Unsupported, name, span), used }
}

fn nearest_of<'a>(prefix: &str, name: &str, declared: impl Iterator<Item = &'a Arc<str>>) -> Option<String> {
    nearest(name, declared.map(|name| &**name)).map(|name| format!("{prefix}{name}"))
}

fn written_key(expansion: &Expansion, key: &Value) -> Option<String> {
    let key = match expansion.repetition {
        Some(Repetition::Count) => {
            InstanceKey::Index(convert(key, &Type::Number).ok()?.as_number()?.to_i64()?.try_into().ok()?)
        }
        _ => InstanceKey::Name(convert(key, &Type::String).ok()?.as_str()?.into()),
    };
    Some(key.to_string())
}

fn outline(expansion: &Expansion, block: &Block) -> Value {
    collected(expansion, block, |_| Value::null(Mark::NONE))
}

/// The tuple or object that a block's name stands for. One that is not enabled is null.
fn collected(expansion: &Expansion, block: &Block, value: impl Fn(&Rc<Member>) -> Value) -> Value {
    let members = expansion.members.values().filter(|_| matches!(expansion.extent, Extent::Known));
    let mark = Mark { guess: expansion.is_guess, ..Mark::at(block.header()) };
    match expansion.repetition {
        Some(Repetition::Count) => Value::tuple(members.map(value), mark),
        Some(Repetition::ForEach) => {
            let entry =
                |member: &Rc<Member>| Some((member.each.as_ref()?.0.as_text()?.clone(), value(member)));
            Value::object(members.filter_map(entry), mark)
        }
        Some(Repetition::Enabled) | None => Value::null(mark),
    }
}
