//! One instance of a module, with its locals and outputs.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use tfvalues_expr::{Value, constrain};
use tfvalues_hcl::{Attribute, Block};
use tfvalues_source::{Mark, Origin, Reason, Span, Text, Unknown};

use super::demand::{Memo, Subject, joined};
use super::expansion::Expansion;
use super::member::Member;
use super::references::Context;
use super::{Evaluator, Status};
use crate::config::{Module, PlaceId, declared_type, flag, type_mismatch};
use crate::{Absence, Configuration};

/// A position in the evaluator's list of modules. Pointing down by position keeps `Rc` free of cycles.
#[derive(Clone, Copy, Debug)]
pub(super) struct ModuleId(usize);

pub(super) struct ModuleInstance {
    pub id: ModuleId,
    pub place: PlaceId,
    pub declarations: Arc<Module>,
    /// Empty for the root.
    pub address: Arc<str>,
    /// The instance of the call that made it.
    pub call: Option<Rc<Member>>,
    pub status: Status,
    /// It holds something that was asked for, so all its inputs are checked.
    pub is_wanted: Cell<bool>,
    /// By `var.x`, `local.x`, `output.x`, or the name of a whole resource or call.
    pub values: Memo<Value>,
    pub expansions: Memo<Rc<Expansion>>,
    pub providers: Memo<Rc<Member>>,
}

impl ModuleInstance {
    pub fn root(configuration: &Configuration) -> ModuleInstance {
        ModuleInstance::new(ModuleId(0), configuration, PlaceId::ROOT, None)
    }

    fn new(id: ModuleId, tree: &Configuration, place: PlaceId, call: Option<Rc<Member>>) -> ModuleInstance {
        ModuleInstance {
            id,
            place,
            declarations: tree.place(place).module.clone(),
            address: call.as_ref().map(|call| call.address.clone()).unwrap_or_default(),
            status: call.as_ref().map_or(Status::On, |call| call.status.clone()),
            is_wanted: Cell::new(call.is_none()),
            call,
            values: Memo::default(),
            expansions: Memo::default(),
            providers: Memo::default(),
        }
    }

    pub fn subject<'a>(&'a self, name: &'a str, span: Span) -> Subject<'a> {
        Subject { owner: &self.address, name, span, status: &self.status }
    }
}

impl Evaluator {
    pub(super) fn root(&self) -> Rc<ModuleInstance> {
        self.module(ModuleId(0))
    }

    pub(super) fn module(&self, id: ModuleId) -> Rc<ModuleInstance> {
        self.modules.borrow()[id.0].clone()
    }

    /// The module that an instance of a call makes.
    pub(super) fn callee(&self, call: &Rc<Member>) -> Result<Rc<ModuleInstance>, Absence> {
        let callees = &self.configuration.place(self.module(call.module).place).callees;
        let place = (*call.block.label(0).and_then(|name| callees.get(name)).ok_or(Absence::Refused)?)?;
        let id = call.callee.get_or_init(|| {
            let mut modules = self.modules.borrow_mut();
            let id = ModuleId(modules.len());
            modules.push(Rc::new(ModuleInstance::new(id, &self.configuration, place, Some(call.clone()))));
            id
        });
        Ok(self.module(*id))
    }

    /// A named value of a module, defined at `span`.
    pub(super) fn named_value(
        &self,
        module: &ModuleInstance,
        name: &str,
        span: Span,
        compute: impl FnOnce() -> Value,
    ) -> Value {
        self.demand(&module.values, module.subject(name, span), compute)
            .unwrap_or_else(|| Value::unknown_because(Reason::Failed, joined(&module.address, name), span))
    }

    pub(super) fn local(&self, module: &Rc<ModuleInstance>, local: &Attribute) -> Value {
        let name = format!("local.{}", local.name.text);
        self.named_value(module, &name, local.name.span, || {
            Context::of_module(self, module.clone()).value(&local.value, &name)
        })
    }

    /// An output of the module that `call` makes. `None` if there is certainly no such output.
    pub(super) fn output(&self, call: &Rc<Member>, name: &str) -> Option<Value> {
        let module = match self.callee(call) {
            Ok(module) => module,
            Err(absence) => return Value::open_object([], absent(call, absence), Mark::NONE).get(name),
        };
        match module.declarations.outputs.get(name) {
            Some(block) => Some(self.declared_output(&module, name, block)),
            None if module.declarations.damaged => {
                Some(Value::unknown(absent(call, Absence::Refused), Mark::NONE))
            }
            None => None,
        }
    }

    /// All the outputs of the module that `call` makes.
    pub(super) fn outputs(&self, call: &Rc<Member>) -> Value {
        let mark = Mark::at(call.block.header());
        let module = match self.callee(call) {
            Ok(module) => module,
            Err(absence) => return Value::open_object([], absent(call, absence), mark),
        };
        let outputs = module.declarations.outputs.iter();
        let outputs =
            outputs.map(|(name, block)| (Text::from(&**name), self.declared_output(&module, name, block)));
        match module.declarations.damaged {
            true => Value::open_object(outputs, absent(call, Absence::Refused), mark),
            false => Value::object(outputs, mark),
        }
    }

    fn declared_output(&self, module: &Rc<ModuleInstance>, name: &str, block: &Block) -> Value {
        let name = format!("output.{name}");
        self.named_value(module, &name, block.header(), || {
            let is_secret = flag(block, "sensitive") == Some(true);
            let context = Context::of_module(self, module.clone()).secret_if(is_secret);
            let value = match block.body.attribute("value") {
                Some(written) => context.value(&written.value, &name),
                None => context.failed(&name, block.header()),
            };
            let value = if is_secret { value.sensitive(&self.configuration.sources) } else { value };
            context.typed_output(value, &name, block)
        })
    }
}

impl Context<'_> {
    /// The value as the type that its output may declare since Terraform 1.15.
    fn typed_output(&self, value: Value, name: &str, block: &Block) -> Value {
        let Some(written) = block.body.attribute("type").map(|ty| &ty.value) else { return value };
        let conversion = match declared_type(written) {
            Ok(ty) => constrain(&value, &ty, written.span),
            Err(error) => return self.fail(*error, name, written.span),
        };
        for mismatch in &conversion.mismatches {
            self.report(type_mismatch(name, mismatch, block.header()));
        }
        conversion.value
    }
}

fn absent(call: &Member, absence: Absence) -> Unknown {
    let reason = if absence == Absence::Refused { Reason::Failed } else { Reason::Module };
    Unknown::new(reason, call.address.clone(), Origin::NONE)
}
