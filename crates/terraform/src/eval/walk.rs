//! Finds instances across the tree of modules.

use std::collections::BTreeSet;
use std::rc::Rc;

use tfvalues_expr::Value;
use tfvalues_source::{Diagnostic, Span};

use super::demand::joined;
use super::expansion::{Expansion, Extent, Repetition};
use super::member::Member;
use super::modules::ModuleInstance;
use super::{Evaluator, Instance, Status};
use crate::address::Address;
use crate::config::PlaceId;
use crate::rules::{MISSING_MODULE_FOLDER, MODULE_NOT_INSTALLED};
use crate::{Absence, Mode};

/// A call whose module cannot be read, so that whatever it holds goes unchecked.
#[derive(Clone, Debug)]
pub struct MissingModule {
    /// The call's address, with no key of its own.
    pub address: String,
    /// Its `source`.
    pub span: Span,
    pub absence: Absence,
    /// The `source`, if it is local. Any other may hold credentials.
    folder: String,
}

/// A resource or module call of which it is not known which instances it has.
#[derive(Clone, Debug)]
pub struct UnknownExpansion {
    pub address: String,
    /// `count`, `for_each` or `enabled`.
    pub attribute: String,
    pub span: Span,
    /// Parts of it may be known.
    pub value: Value,
}

impl MissingModule {
    /// What is wrong, as a sentence without its full stop.
    pub fn reason(&self) -> String {
        match self.absence {
            Absence::NoFolder => format!("there are no Terraform files in `{}`", self.folder),
            Absence::Outdated => format!("`{}` is installed at another version", self.address),
            Absence::NotInstalled | Absence::Refused => format!("`{}` is not installed", self.address),
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self.absence {
            Absence::NoFolder => {
                "correct the `source`, or run `git submodule update --init` if it is a submodule"
            }
            _ => "run `terraform get`",
        }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let rule =
            if self.absence == Absence::NoFolder { &MISSING_MODULE_FOLDER } else { &MODULE_NOT_INSTALLED };
        let mut diagnostic = Diagnostic::new(rule, self.reason());
        diagnostic.addresses.push(self.address.clone());
        diagnostic.at(self.span, "what this module holds is not checked").help(self.remedy())
    }
}

impl Evaluator {
    /// Every instance of these types, a module's own before those of the modules that it calls.
    ///
    /// A block with no instance still gives one, whose status says so. Calls that lead to none of the types
    /// are not evaluated.
    pub fn instances(&self, types: &[(Mode, &str)]) -> Vec<Instance<'_>> {
        self.wanted_types.borrow_mut().extend(types.iter().map(|(mode, name)| (*mode, (*name).to_owned())));
        let places = self.configuration.places_leading_to(|place| {
            place.module.resources.values().any(|resource| resource.is_among(types))
        });
        let mut found = Vec::new();
        self.each_module(&self.root(), &places, &mut |module| {
            module.is_wanted.set(true);
            for (name, resource) in module.declarations.resources.iter().filter(|(_, it)| it.is_among(types))
            {
                let expansion = self.expansion(module, name, &resource.block);
                found.extend(expansion.members.values().map(|member| self.handle(member)));
            }
        });
        found
    }

    /// The instance of a resource or data source at an address.
    pub fn instance(&self, address: &str) -> Option<Instance<'_>> {
        let address = Address::parse(address)?;
        let module = address.calls.iter().try_fold(self.root(), |module, (name, key)| {
            self.callee(self.call(&module, name)?.members.get(*key)?).ok()
        })?;
        let block = &module.declarations.resources.get(address.name)?.block;
        self.expansion(&module, address.name, block)
            .members
            .get(address.key)
            .map(|member| self.handle(member))
    }

    /// The calls that are not off and whose modules cannot be read, each once.
    pub fn missing_modules(&self) -> Vec<MissingModule> {
        let is_missing =
            |callee: &Result<_, _>| callee.is_err_and(|absence: Absence| absence != Absence::Refused);
        let places = self.configuration.places_leading_to(|place| place.callees.values().any(is_missing));
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        self.each_module(&self.root(), &places, &mut |module| {
            let callees = self.configuration.place(module.place).callees.iter();
            for (name, callee) in callees.filter(|(_, callee)| is_missing(callee)) {
                let missing = callee.err().and_then(|absence| self.missing(module, name, absence));
                found.extend(missing.filter(|_| seen.insert((module.place, name.clone()))));
            }
        });
        found
    }

    /// Every `count` and `for_each` in the whole tree that is not known.
    pub fn unknown_expansions(&self) -> Vec<UnknownExpansion> {
        let mut found = Vec::new();
        self.each_module(&self.root(), &self.configuration.places_leading_to(|_| true), &mut |module| {
            let declarations = &module.declarations;
            let resources = declarations.resources.iter().map(|(name, it)| (name.to_string(), &it.block));
            let calls = declarations.calls.iter().map(|(name, block)| (format!("module.{name}"), block));
            for (name, block) in resources.chain(calls) {
                if let Some((_, written)) = Repetition::of(block)
                    && let Extent::Unknown(_, value) = &self.expansion(module, &name, block).extent
                {
                    let (address, attribute) =
                        (joined(&module.address, &name), written.name.text.to_string());
                    found.push(UnknownExpansion {
                        address,
                        attribute,
                        span: written.value.span,
                        value: value.clone(),
                    });
                }
            }
        });
        found
    }

    fn missing(&self, module: &Rc<ModuleInstance>, name: &str, absence: Absence) -> Option<MissingModule> {
        let expansion = self.call(module, name)?;
        let call = expansion.members.values().find(|call| !call.status.is_off())?;
        let source = &call.block.body.attribute("source")?.value;
        let folder = source.as_text().filter(|_| absence == Absence::NoFolder);
        Some(MissingModule {
            address: joined(&module.address, &format!("module.{name}")),
            span: source.span,
            absence,
            folder: folder.map(|folder| folder.as_str().to_owned()).unwrap_or_default(),
        })
    }

    fn handle(&self, member: &Rc<Member>) -> Instance<'_> {
        Instance { evaluator: self, member: member.clone() }
    }

    fn call(&self, module: &Rc<ModuleInstance>, name: &str) -> Option<Rc<Expansion>> {
        Some(self.expansion(module, &format!("module.{name}"), module.declarations.calls.get(name)?))
    }

    /// Visits every instance of the modules at `places`, callers first.
    fn each_module(
        &self,
        module: &Rc<ModuleInstance>,
        places: &BTreeSet<PlaceId>,
        visit: &mut impl FnMut(&Rc<ModuleInstance>),
    ) {
        let call = module.call.as_ref().map_or(Span::NONE, |call| call.block.header());
        if let Err(refusal) = self.admit(0, call) {
            return self.report(*refusal, &Status::On);
        }
        visit(module);
        let callees = self.configuration.place(module.place).callees.iter();
        let leading = callees.filter(|(_, callee)| callee.is_ok_and(|place| places.contains(&place)));
        for expansion in leading.filter_map(|(name, _)| self.call(module, name)) {
            for callee in expansion.members.values().filter_map(|call| self.callee(call).ok()) {
                self.each_module(&callee, places, visit);
            }
        }
    }
}
