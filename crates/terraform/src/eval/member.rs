//! One instance of a block, and whether it exists.

use std::cell::OnceCell;
use std::sync::Arc;

use tfvalues_expr::Value;
use tfvalues_hcl::Block;
use tfvalues_source::{Mark, Origin, Reason, Severity, Span, Text, Unknown};

use super::Argument;
use super::demand::{Memo, Subject, joined};
use super::modules::{ModuleId, ModuleInstance};
use crate::{InstanceKey, Mode};

/// Whether an instance exists. Each span is the `count` or `for_each` that decides, perhaps a module call's.
#[derive(Clone, Debug)]
pub enum Status {
    On,
    /// It is not known which instances there are, and this one stands for any of them.
    StandIn {
        span: Span,
        unknown: Unknown,
    },
    /// It is off, but is evaluated as if it were on.
    Forced {
        span: Span,
    },
    /// There is no instance. This one only says so.
    Off {
        span: Span,
    },
}

impl Status {
    pub fn is_on(&self) -> bool {
        matches!(self, Status::On)
    }

    pub fn is_off(&self) -> bool {
        matches!(self, Status::Off { .. })
    }

    /// The gravest that a finding in such an instance can be.
    pub fn cap(&self) -> Severity {
        match self {
            Status::On => Severity::Error,
            Status::StandIn { .. } | Status::Forced { .. } => Severity::Warning,
            Status::Off { .. } => Severity::Note,
        }
    }

    /// The status of something inside a module that has `outer`.
    pub(super) fn inside(self, outer: &Status) -> Status {
        let doubt = |status: &Status| match status {
            Status::On => 0,
            Status::StandIn { .. } => 1,
            Status::Forced { .. } => 2,
            Status::Off { .. } => 3,
        };
        if doubt(&self) > doubt(outer) { self } else { outer.clone() }
    }
}

/// One instance of a resource, data source, module call or provider block.
pub(super) struct Member {
    pub module: ModuleId,
    pub block: Arc<Block>,
    /// `None` for a call or a provider.
    pub mode: Option<Mode>,
    pub address: Arc<str>,
    pub key: InstanceKey,
    /// `each.key` and `each.value`.
    pub each: Option<(Value, Value)>,
    /// Its `each` rests on an empty default that an input may replace.
    pub awaits_input: bool,
    pub status: Status,
    pub arguments: Memo<Argument>,
    pub attributes: Memo<Value>,
    pub facts: OnceCell<Option<Value>>,
    pub callee: OnceCell<ModuleId>,
}

impl Member {
    pub fn single(module: &ModuleInstance, block: &Arc<Block>, name: &str) -> Member {
        Member {
            module: module.id,
            block: block.clone(),
            mode: module.declarations.resources.get(name).map(|resource| resource.mode),
            address: joined(&module.address, name).into(),
            key: InstanceKey::None,
            each: None,
            awaits_input: false,
            status: module.status.clone(),
            arguments: Memo::default(),
            attributes: Memo::default(),
            facts: OnceCell::new(),
            callee: OnceCell::new(),
        }
    }

    /// OpenTofu repeats providers too. One instance stands for them all.
    pub fn of_provider(module: &ModuleInstance, block: &Arc<Block>, name: &str) -> Member {
        let unknown = Unknown::new(Reason::Unsupported, "a provider's `for_each`", Origin::NONE);
        Member {
            each: unknown_each(&InstanceKey::Any, &unknown, block.header()),
            ..Member::single(module, block, name)
        }
    }

    pub fn subject<'a>(&'a self, name: &'a str, span: Span) -> Subject<'a> {
        Subject { owner: &self.address, name, span, status: &self.status }
    }
}

/// The `each.key` and `each.value` of an instance of which no more is known than its key.
pub(super) fn unknown_each(key: &InstanceKey, unknown: &Unknown, span: Span) -> Option<(Value, Value)> {
    let name = match key {
        InstanceKey::Name(name) => Text::new(name.clone(), Mark::at(span)),
        InstanceKey::Any => Text::hole(unknown.clone(), Mark::at(span)),
        InstanceKey::None | InstanceKey::Index(_) => return None,
    };
    Some((Value::string(name), Value::unknown(unknown.clone(), Mark::at(span))))
}
