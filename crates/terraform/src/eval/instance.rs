//! One instance of a resource or data source, as callers see it.

use std::rc::Rc;
use std::sync::Arc;

use tfvalues_hcl::{Block, Expr, ExprKind, Name};

use super::member::Member;
use super::{Argument, Evaluator, Status};
use crate::Mode;

/// An instance of a resource or data source, or a provider block. Cloning is cheap.
#[derive(Clone)]
pub struct Instance<'a> {
    pub(super) evaluator: &'a Evaluator,
    pub(super) member: Rc<Member>,
}

impl<'a> Instance<'a> {
    /// Such as `module.app["a"].helm_release.this[0]`.
    pub fn address(&self) -> &str {
        &self.member.address
    }

    /// `None` for a provider block.
    pub fn mode(&self) -> Option<Mode> {
        self.member.mode
    }

    /// Such as `helm_release`.
    pub fn type_name(&self) -> &str {
        self.member.block.label(0).unwrap_or_default()
    }

    /// Its block, with override files applied.
    pub fn block(&self) -> &Arc<Block> {
        &self.member.block
    }

    pub fn status(&self) -> &Status {
        &self.member.status
    }

    /// The names of the arguments that are written, less those that Terraform reads itself, such as `count`.
    pub fn argument_names(&self) -> Vec<&Name> {
        self.member.argument_names()
    }

    /// Evaluates an argument, if it is written. The value is not converted to any provider's type.
    pub fn argument(&self, name: &str) -> Option<Argument> {
        self.evaluator.argument(&self.member, name)
    }

    /// The `provider` block that configures it, if there is one.
    pub fn provider(&self) -> Option<Instance<'a>> {
        let evaluator = self.evaluator;
        let mut name = match self.member.block.body.attribute("provider") {
            Some(provider) => provider_name(&provider.value)?,
            None => self.type_name().split('_').next()?.to_owned(),
        };
        let mut module = evaluator.module(self.member.module);
        loop {
            // In a called module, an empty block only declares what the caller is to pass.
            let is_configured = |block: &&Arc<Block>| {
                module.call.is_none() || !Member::single(&module, block, "").argument_names().is_empty()
            };
            if let Some(block) = module.declarations.providers.get(name.as_str()).filter(is_configured) {
                let name = format!("provider.{name}");
                let member = || Rc::new(Member::of_provider(&module, block, &name));
                let member =
                    evaluator.demand(&module.providers, module.subject(&name, block.header()), member)?;
                return Some(Instance { evaluator, member });
            }
            let call = module.call.clone()?;
            name = passed_provider(&call.block, &name).unwrap_or(name);
            module = evaluator.module(call.module);
        }
    }
}

/// `helm` or `helm.alias`, whether bare, quoted or followed by an instance key.
fn provider_name(expr: &Expr) -> Option<String> {
    match &expr.unwrapped().kind {
        ExprKind::String(name) => Some(name.as_str().to_owned()),
        ExprKind::Variable(name) => Some(name.to_string()),
        ExprKind::Attribute(name, alias) => Some(format!("{}.{}", name.as_variable()?, alias.text)),
        ExprKind::Index(provider, _) => provider_name(provider),
        _ => None,
    }
}

/// The caller's name for the provider that a call passes as `name`.
fn passed_provider(call: &Block, name: &str) -> Option<String> {
    let ExprKind::Object(items) = &call.body.attribute("providers")?.value.kind else { return None };
    provider_name(&items.iter().find(|item| provider_name(&item.key).as_deref() == Some(name))?.value)
}
