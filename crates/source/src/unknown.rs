//! Why a value is not known.

use std::sync::Arc;

use crate::{Origin, Step};

/// More causes than this explain nothing, and merging them would be quadratic.
const MAX_CAUSES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    /// A managed resource's attribute that its provider decides.
    Resource,
    /// A data source's result.
    DataSource,
    /// A function whose result differs at each call, such as `timestamp()` or `randAlphaNum`.
    Impure,
    /// A required variable that was given no value.
    Input,
    /// An output of a module that is not installed.
    Module,
    /// Something that only the cluster can say, such as the result of `lookup`.
    Cluster,
    /// Something that we do not evaluate, such as a provider's function.
    Unsupported,
    /// An expression that failed. Its error is reported once, where it arose.
    Failed,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub reason: Reason,
    /// What it is unknown through: `module.net.aws_vpc.main[0]`, `var.region`, `timestamp()`.
    pub subject: Arc<str>,
    /// The subject's attribute that was read, if any: `id`.
    pub attribute: Option<Arc<str>>,
    /// Where the subject was read, and the hops since.
    pub origin: Origin,
}

impl Cause {
    fn is_same(&self, other: &Cause) -> bool {
        self.reason == other.reason && self.subject == other.subject && self.attribute == other.attribute
    }
}

/// The causes of an unknown value: at least one, each with its own way here.
#[derive(Clone, Debug)]
pub struct Unknown(Arc<Vec<Cause>>);

impl Unknown {
    pub fn new(reason: Reason, subject: impl Into<Arc<str>>, origin: Origin) -> Unknown {
        Cause { reason, subject: subject.into(), attribute: None, origin }.into()
    }

    pub fn causes(&self) -> &[Cause] {
        &self.0
    }

    /// Unknown for the causes of both.
    pub fn and(&self, other: &Unknown) -> Unknown {
        let mut causes = self.0.clone();
        for cause in other.causes() {
            if causes.len() < MAX_CAUSES && !causes.iter().any(|held| held.is_same(cause)) {
                Arc::make_mut(&mut causes).push(cause.clone());
            }
        }
        Unknown(causes)
    }

    /// Unknown for all the causes, or `None` when there is none.
    pub fn merged<'a>(unknowns: impl IntoIterator<Item = &'a Unknown>) -> Option<Unknown> {
        let mut unknowns = unknowns.into_iter();
        let first = unknowns.next()?.clone();
        Some(unknowns.fold(first, |all, next| all.and(next)))
    }

    /// Each cause, one hop further.
    pub fn through(&self, step: &Step) -> Unknown {
        self.map_origins(|origin| origin.through(step.clone()))
    }

    /// Each cause, with the hops of the container that it is taken out of.
    pub fn within(&self, container: &Origin) -> Unknown {
        if container.has_steps() { self.map_origins(|origin| origin.within(container)) } else { self.clone() }
    }

    fn map_origins(&self, map: impl Fn(&Origin) -> Origin) -> Unknown {
        let moved = |cause: &Cause| Cause { origin: map(&cause.origin), ..cause.clone() };
        Unknown(Arc::new(self.0.iter().map(moved).collect()))
    }
}

impl From<Cause> for Unknown {
    fn from(cause: Cause) -> Unknown {
        Unknown(Arc::new(vec![cause]))
    }
}
