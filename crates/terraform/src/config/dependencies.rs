//! What depends on what, as Terraform's graph has it: by the references written, whatever their values.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use tfvalues_hcl::{Access, Block, Body, Expr, Reference};
use tfvalues_source::Span;

use super::{Configuration, PlaceId, generated_kind};
use crate::Mode;
use crate::address::Address;

/// Something declared in one module of the tree. It stands for all its instances.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    place: PlaceId,
    pub kind: SymbolKind,
    /// Its name in its module. A resource's includes its mode and type.
    name: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SymbolKind {
    Variable,
    Local,
    Output,
    Call,
    Resource(Mode),
}

/// The part of a declaration that a reference stands in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// The argument or nested block of this name, or the value of a local, variable or output.
    Argument(Arc<str>),
    /// `count` or `for_each`.
    Expansion,
    DependsOn,
    /// A `precondition` or `postcondition`.
    Condition,
    ReplaceTriggeredBy,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub on: Symbol,
    pub link: Link,
    /// The reference.
    pub span: Span,
}

impl Configuration {
    /// The resource, data source or module call at an address. Instance keys are ignored.
    pub fn symbol(&self, address: &str) -> Option<Symbol> {
        let address = Address::parse(address)?;
        let mut calls: Vec<&str> = address.calls.iter().map(|(name, _)| *name).collect();
        let last_call = if address.name.is_empty() { calls.pop() } else { None };
        let place = calls.into_iter().try_fold(PlaceId::ROOT, |place, name| self.callee(place, name))?;
        match last_call {
            Some(name) => self.declared(place, SymbolKind::Call, name),
            None => self.resource(place, address.name),
        }
    }

    /// Its address with no instance keys, such as `module.app.local.values`.
    pub fn address(&self, symbol: &Symbol) -> String {
        let calls = self.enclosing_calls(symbol);
        let modules: String = calls.iter().rev().map(|call| format!("module.{}.", call.name)).collect();
        let kind = match symbol.kind {
            SymbolKind::Variable => "var.",
            SymbolKind::Local => "local.",
            SymbolKind::Output => "output.",
            SymbolKind::Call => "module.",
            SymbolKind::Resource(_) => "",
        };
        format!("{modules}{kind}{}", symbol.name)
    }

    /// The block that declares it. A local has none.
    pub fn block(&self, symbol: &Symbol) -> Option<&Arc<Block>> {
        let module = &self.place(symbol.place).module;
        match symbol.kind {
            SymbolKind::Variable => module.variables.get(&symbol.name).map(|variable| &variable.block),
            SymbolKind::Local => None,
            SymbolKind::Output => module.outputs.get(&symbol.name),
            SymbolKind::Call => module.calls.get(&symbol.name),
            SymbolKind::Resource(_) => module.resources.get(&symbol.name).map(|resource| &resource.block),
        }
    }

    /// The module calls that it lies in, innermost first.
    pub fn enclosing_calls(&self, symbol: &Symbol) -> Vec<Symbol> {
        let call_of = |inner: &Symbol| {
            let (place, name) = self.place(inner.place).caller.clone()?;
            Some(Symbol { place, kind: SymbolKind::Call, name })
        };
        std::iter::successors(call_of(symbol), call_of).collect()
    }

    /// Every resource and data source in the tree.
    pub fn resources(&self) -> Vec<Symbol> {
        self.resources_below(Some(PlaceId::ROOT))
    }

    /// Whether this is a module call whose module cannot be read.
    pub fn is_absent(&self, call: &Symbol) -> bool {
        call.kind == SymbolKind::Call && self.callee(call.place, &call.name).is_none()
    }

    /// The resources and data sources inside a module call, at any depth.
    fn resources_within(&self, call: &Symbol) -> Vec<Symbol> {
        self.resources_below(self.callee(call.place, &call.name).filter(|_| call.kind == SymbolKind::Call))
    }

    fn resources_below(&self, first: Option<PlaceId>) -> Vec<Symbol> {
        let (mut pending, mut found) = (Vec::from_iter(first), Vec::new());
        while let Some(id) = pending.pop() {
            let place = self.place(id);
            found.extend(place.module.resources.keys().filter_map(|name| self.resource(id, name)));
            pending.extend(place.callees.values().flatten());
        }
        found
    }

    /// The references that it makes itself. A module's variable makes those of the argument that sets it.
    ///
    /// `module.a.b` leads to that output, and `module.a` alone to the call.
    pub fn dependencies(&self, symbol: &Symbol) -> Vec<Dependency> {
        let place = self.place(symbol.place);
        let value = Link::Argument(symbol.name.clone());
        match symbol.kind {
            SymbolKind::Local => {
                let local = place.module.locals.get(&symbol.name);
                local.map(|local| self.references(symbol.place, &local.value, &value)).unwrap_or_default()
            }
            SymbolKind::Variable => {
                let given = place.caller.as_ref().and_then(|(caller, call)| {
                    let argument =
                        self.place(*caller).module.calls.get(call)?.body.attribute(&symbol.name)?;
                    Some(self.references(*caller, &argument.value, &value))
                });
                given.unwrap_or_default()
            }
            _ => {
                let mut found = Vec::new();
                if let Some(block) = self.block(symbol) {
                    each_expression(&block.body, None, &mut |expr, link| {
                        found.extend(self.references(symbol.place, expr, link));
                    });
                }
                found
            }
        }
    }

    /// The shortest way from `start` to each resource and data source that it reaches through locals,
    /// variables, outputs and module calls. With `past_resources` it goes on to all that those wait for.
    pub fn upstream(&self, start: Vec<Dependency>, past_resources: bool) -> Vec<Vec<Dependency>> {
        let mut pending: VecDeque<_> = start.into_iter().map(|hop| (hop, None)).collect();
        let (mut hops, mut seen) = (Vec::<(Dependency, Option<usize>)>::new(), HashSet::new());
        while let Some((hop, previous)) = pending.pop_front() {
            if seen.insert(hop.on.clone()) {
                let next = self.next_hops(&hop, past_resources);
                pending.extend(next.into_iter().map(|next| (next, Some(hops.len()))));
                hops.push((hop, previous));
            }
        }
        let way_to = |last: usize| {
            let backwards = std::iter::successors(Some(last), |at| hops[*at].1);
            let mut way: Vec<_> = backwards.map(|at| hops[at].0.clone()).collect();
            way.reverse();
            way
        };
        (0..hops.len())
            .filter(|at| matches!(hops[*at].0.on.kind, SymbolKind::Resource(_)))
            .map(way_to)
            .collect()
    }

    fn next_hops(&self, hop: &Dependency, past_resources: bool) -> Vec<Dependency> {
        if matches!(hop.on.kind, SymbolKind::Resource(_)) && !past_resources {
            return Vec::new();
        }
        let mut next = self.dependencies(&hop.on);
        let within = self.resources_within(&hop.on).into_iter();
        next.extend(within.map(|on| Dependency { on, link: hop.link.clone(), span: hop.span }));
        if past_resources {
            let of_calls =
                self.enclosing_calls(&hop.on).into_iter().flat_map(|call| self.dependencies(&call));
            next.extend(of_calls.filter(|hop| matches!(hop.link, Link::DependsOn | Link::Expansion)));
        }
        next
    }

    fn references(&self, place: PlaceId, expr: &Expr, link: &Link) -> Vec<Dependency> {
        let dependency = |reference: &Reference| {
            Some(Dependency { on: self.target(place, reference)?, link: link.clone(), span: reference.span })
        };
        expr.references().iter().filter_map(dependency).collect()
    }

    fn target(&self, place: PlaceId, reference: &Reference) -> Option<Symbol> {
        let (root, name) = (reference.root, reference.name(0)?);
        match root {
            "var" => self.declared(place, SymbolKind::Variable, name),
            "local" => self.declared(place, SymbolKind::Local, name),
            "module" => {
                let call = self.declared(place, SymbolKind::Call, name)?;
                Some(self.output(&call, reference).unwrap_or(call))
            }
            "data" | "ephemeral" => self.resource(place, &format!("{root}.{name}.{}", reference.name(1)?)),
            "resource" => self.resource(place, &format!("{name}.{}", reference.name(1)?)),
            _ => self.resource(place, &format!("{root}.{name}")),
        }
    }

    fn output(&self, call: &Symbol, reference: &Reference) -> Option<Symbol> {
        let is_keyed = self.block(call)?.body.attribute("for_each").is_some()
            || matches!(reference.steps.get(1), Some(Access::Index(_)));
        let name = reference.name(if is_keyed { 2 } else { 1 })?;
        self.declared(self.callee(call.place, &call.name)?, SymbolKind::Output, name)
    }

    fn callee(&self, place: PlaceId, call: &str) -> Option<PlaceId> {
        self.place(place).callees.get(call)?.ok()
    }

    fn resource(&self, place: PlaceId, name: &str) -> Option<Symbol> {
        let (name, resource) = self.place(place).module.resources.get_key_value(name)?;
        Some(Symbol { place, kind: SymbolKind::Resource(resource.mode), name: name.clone() })
    }

    fn declared(&self, place: PlaceId, kind: SymbolKind, name: &str) -> Option<Symbol> {
        let symbol = Symbol { place, kind, name: name.into() };
        let exists = match kind {
            SymbolKind::Local => self.place(place).module.locals.contains_key(name),
            _ => self.block(&symbol).is_some(),
        };
        exists.then_some(symbol)
    }
}

/// Visits the expressions that make dependencies. Those in a nested block all have its `link`.
fn each_expression(body: &Body, link: Option<&Link>, visit: &mut impl FnMut(&Expr, &Link)) {
    for attribute in &body.attributes {
        let own = match attribute.name.as_str() {
            _ if link.is_some() => link.cloned(),
            "count" | "for_each" => Some(Link::Expansion),
            "depends_on" => Some(Link::DependsOn),
            "replace_triggered_by" => Some(Link::ReplaceTriggeredBy),
            "provider" | "providers" | "ignore_changes" => None,
            _ => Some(Link::Argument(attribute.name.text.clone())),
        };
        own.iter().for_each(|link| visit(&attribute.value, link));
    }
    for block in &body.blocks {
        let own = match generated_kind(block) {
            _ if link.is_some() => link.cloned(),
            "lifecycle" => None,
            "precondition" | "postcondition" => Some(Link::Condition),
            kind => Some(Link::Argument(kind.into())),
        };
        each_expression(&block.body, own.as_ref(), visit);
    }
}
