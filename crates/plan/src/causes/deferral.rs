//! Why a data source is read at apply. The plan says that it is, but never what it waits for.

use std::cmp::Reverse;
use std::collections::HashSet;

use tfvalues_data::{Value, json};
use tfvalues_source::{Cause, Origin, Reason};
use tfvalues_terraform::{Address, Configuration, Dependency, Link, Symbol, SymbolKind};

use crate::file::Change;
use crate::{Because, Explanation, Hop, Inquiry, Plan, address};

/// Any one pending change is enough to defer a read, so naming them all would explain no more.
const MAX_CULPRITS: usize = 2;
const MAX_PRECEDENT_LENGTH: usize = 80;

pub(super) const DIRECT_REMEDY: &str = "through a local, the same reference lets it be read during the plan, which is before the change is applied";
pub(super) const DEPENDS_ON_REMEDY: &str =
    "drop the depends_on, unless the result really rests on that change";
const CONDITION_REMEDY: &str = "put the condition on what uses the result, and it is read during the plan";

/// A block whose pending change, if it has one, defers the read.
#[derive(Clone)]
pub(super) struct Wait {
    pub block: String,
    pub tie: Hop,
    pub way: Vec<Hop>,
    pub remedy: String,
}

impl Inquiry {
    pub(super) fn explain_read(&self, read: &Change, depth: usize) -> Explanation {
        let relay = |state: &str| Explanation { is_relay: true, ..Explanation::new(&read.address, state) };
        match read.action_reason.as_deref() {
            Some("read_because_check_nested") => return relay("is read at apply, as in every `check` block"),
            Some("read_because_dependency_pending") => {}
            _ => {
                let planned = read.after();
                let mut names = read.touched();
                names.retain(|name| {
                    planned.get(name).is_some_and(|it| it.has_unknown())
                        && self.is_argument(&read.address, name)
                });
                let causes = self.unknown_arguments(&read.address, &planned, &names, depth);
                if !causes.is_empty() {
                    return Explanation { causes, ..relay("is read at apply") };
                }
            }
        }
        let culprits = self.culprits(&read.address);
        let state = match culprits.len() {
            0 => "is read at apply, after a change that it depends on".to_owned(),
            1..=MAX_CULPRITS => "is read at apply".to_owned(),
            all => format!("is read at apply, after {all} pending changes"),
        };
        let because = |(wait, culprit): &(Wait, &Change)| {
            let subject = culprit.address.as_str().into();
            let cause = Cause { reason: Reason::Resource, subject, attribute: None, origin: Origin::NONE };
            Because { way: wait.way.clone(), ..self.because(&cause, wait.tie.clone(), depth) }
        };
        Explanation {
            causes: culprits.iter().take(MAX_CULPRITS).map(because).collect(),
            remedy: culprits.first().map(|(wait, _)| wait.remedy.clone()),
            ..relay(&state)
        }
    }

    /// The pending changes that hold a read back, the likeliest to be meant first.
    fn culprits(&self, read: &str) -> Vec<(Wait, &Change)> {
        let Some(plan) = self.plan.as_deref() else { return Vec::new() };
        let written =
            self.source().and_then(|source| Some(Waits { source, plan, read: source.symbol(read)? }));
        let mut culprits =
            written.as_ref().map(|it| pending(plan, read, it.by_the_rules())).unwrap_or_default();
        if culprits.is_empty() {
            culprits = pending(plan, read, super::outline::waits(plan, read));
        }
        match written {
            Some(written) if culprits.is_empty() => pending(plan, read, written.by_any_way()),
            _ => culprits,
        }
    }

    /// What a deferred read gave the last time, which only a saved plan holds.
    pub(super) fn precedent(&self, cause: &Cause) -> Option<String> {
        let (plan, name) = (self.plan.as_ref()?, cause.attribute.as_deref()?);
        let last = plan.saved.as_ref()?.last_read(&cause.subject)?;
        let planned = plan.change(&cause.subject)?.after();
        let value = last.get(name).filter(|_| planned.get(name).is_some_and(|it| !it.mark.secret))?;
        let shown = json::encode(value, json::Style::Raw).to_string();
        let mut arguments =
            planned.as_map()?.iter().filter(|(name, _)| self.is_argument(&cause.subject, name.as_str()));
        let is_same = arguments.all(|(name, now)| last.get(name.as_str()) == Some(now));
        let verdict =
            if is_same { "and its arguments have not changed" } else { "but its arguments may differ now" };
        let is_short = shown.len() <= MAX_PRECEDENT_LENGTH && !matches!(value.value, Value::Map(_));
        let subject = Address::parse(&cause.subject).map(|it| format!("{}{}", it.name, it.key))?;
        is_short.then(|| format!("{subject}.{name} was {shown}, {verdict}"))
    }
}

fn pending<'a>(plan: &'a Plan, read: &str, waits: Vec<Wait>) -> Vec<(Wait, &'a Change)> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for wait in waits.into_iter().filter(|wait| seen.insert(wait.block.clone())) {
        let counts =
            |change: &&Change| change.is_pending() && !address::in_sibling_modules(&change.address, read);
        for change in plan.changes_of_block(&wait.block).filter(counts) {
            found.push((wait.clone(), change));
        }
    }
    found.sort_by_cached_key(|(_, change)| Reverse(address::shared_keys(&change.address, read)));
    found
}

/// Terraform's rules for deferring a read, applied to the source.
struct Waits<'a> {
    source: &'a Configuration,
    plan: &'a Plan,
    read: Symbol,
}

impl Waits<'_> {
    fn by_the_rules(&self) -> Vec<Wait> {
        let own = self.source.dependencies(&self.read);
        let (named, referred): (Vec<_>, Vec<_>) =
            own.iter().cloned().partition(|it| it.link == Link::DependsOn);
        let direct =
            referred.into_iter().filter(|it| matches!(it.on.kind, SymbolKind::Resource(_))).collect();
        let mut waits = self.along(direct, false, "it refers to", |_| DIRECT_REMEDY.into());
        waits.extend(self.along(named, false, "its depends_on names", |_| DEPENDS_ON_REMEDY.into()));
        for call in self.source.enclosing_calls(&self.read) {
            let (inputs, name) = (self.source.dependencies(&call), self.source.address(&call));
            let (named, inputs): (Vec<_>, Vec<_>) =
                inputs.into_iter().partition(|it| it.link == Link::DependsOn);
            let received: Vec<Symbol> = self
                .source
                .upstream(inputs, false)
                .into_iter()
                .filter_map(|mut way| Some(way.pop()?.on))
                .collect();
            let remedy =
                |first: &Symbol| module_remedy(&name, &self.source.address(first), received.contains(first));
            waits.extend(self.along(named, true, &format!("the depends_on of {name} names"), remedy));
        }
        if self.has_condition() {
            waits.extend(self.along(
                own,
                true,
                "it has a condition, so it waits for all that is behind",
                |_| CONDITION_REMEDY.into(),
            ));
        }
        waits
    }

    fn by_any_way(&self) -> Vec<Wait> {
        let callers = self.source.enclosing_calls(&self.read);
        let starts = callers.iter().chain([&self.read]).flat_map(|it| self.source.dependencies(it)).collect();
        self.along(starts, true, "it depends on", |_| DEPENDS_ON_REMEDY.into())
    }

    fn has_condition(&self) -> bool {
        let mut lifecycles =
            self.source.block(&self.read).into_iter().flat_map(|it| it.body.blocks_of("lifecycle"));
        lifecycles.any(|it| it.body.blocks.iter().any(|inner| inner.kind.as_str().ends_with("condition")))
    }

    /// What `starts` lead to, short of whatever lies behind another pending change.
    fn along(
        &self,
        starts: Vec<Dependency>,
        transitive: bool,
        tie: &str,
        remedy: impl Fn(&Symbol) -> String,
    ) -> Vec<Wait> {
        let name = |hop: &Dependency| self.source.address(&hop.on);
        let is_pending = |hop: &Dependency| self.plan.changes_of_block(&name(hop)).any(Change::is_pending);
        let wait = |way: Vec<Dependency>| {
            let (first, (last, before)) = (way.first()?, way.split_last()?);
            (is_pending(last) && !before.iter().any(is_pending)).then(|| Wait {
                block: name(last),
                tie: Hop::new(format!("{tie} {}", name(first)), first.span),
                way: way.iter().skip(1).map(|hop| Hop::new(name(hop), hop.span)).collect(),
                remedy: remedy(&first.on),
            })
        };
        self.source.upstream(starts, transitive).into_iter().filter_map(wait).collect()
    }
}

pub(super) fn module_remedy(call: &str, dependency: &str, is_received: bool) -> String {
    if is_received {
        format!("{call} already receives a value from {dependency}, so this depends_on can go")
    } else {
        format!(
            "pass {dependency} to {call} as a variable and put `depends_on = [var.NAME]` only on what must wait, \
             or move the data source to the caller"
        )
    }
}
