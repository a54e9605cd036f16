//! Where a value was written, and the way it came since.

use std::sync::Arc;

use crate::{FileKind, KeyPath, Span, Text};

/// Longer trails are cut: nobody reads them, and dropping one recurses once for each link.
const MAX_STEPS: usize = 200;

/// A value's history. It never affects the equality of values.
///
/// A literal costs no allocation, and a trail is freed with the last value that has it.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Where the value was written, or the expression that computed it.
    pub span: Span,
    trail: Option<Arc<Link>>,
}

#[derive(Debug)]
struct Link {
    earlier: Option<Arc<Link>>,
    later: Later,
    steps: usize,
}

#[derive(Debug)]
enum Later {
    Step(Step),
    Trail(Arc<Link>),
}

/// One hop on a value's way.
#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// The reference, call, constraint or template action that made the hop.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    /// Read through a name, such as `local.nodes` or `module.dns.zone`.
    Named(Arc<str>),
    /// Given to a module call as this argument, such as `module.app.replicas`.
    Passed(Arc<str>),
    /// Came out of a function that people would look for in a path, such as `yamlencode`.
    Function(&'static str),
    /// Put into a template by the interpolation whose expression is at the step's span.
    Spliced,
    /// Was built from this variable's empty value, of which no range is left to tell.
    BuiltFromBlank(Arc<str>),
    /// Stood at this key of the values that Helm received.
    Key(KeyPath),
    /// Written into the output by a chart's template.
    Printed,
    Changed(Change),
}

/// Something that happened to a value without its author asking for it.
#[derive(Clone, Debug)]
pub enum Change {
    /// A bool or number became a string to match its neighbours in a conditional or a collection.
    Unified { was_bool: bool },
    /// A bool or number may become a string, to match an unknown neighbour whose type is not known.
    MayBeUnified,
    /// A bool or number became a string because of a declared type.
    Constrained { was_bool: bool },
    /// This null stands for an `optional()` attribute that was left out.
    OptionalLeftOut,
    /// This map won a shallow `merge` against one, written at `loser`, that had the keys `lost`.
    MergedShallowly { loser: Span, lost: Vec<Text> },
    /// This value's key was already given another value in the same object, by the key at `first`.
    Repeated { first: Span },
    /// This fallback of `try` or `lookup` was taken for the key `asked`, although `near` was there.
    FellBack { asked: Text, near: Text },
    /// A template's `default` put this in the place of a zero or `false`, whose origin it bears.
    Defaulted,
    /// A number, bool, null or date whose spelling is not how it prints, such as `1.10`, `007` or `off`.
    Respelt { written: Text },
    /// The Helm provider's `set` read this string as a number, bool or null.
    SetTyped { written: Text },
}

impl Step {
    pub fn new(kind: StepKind, span: Span) -> Step {
        Step { kind, span }
    }

    pub fn named(name: impl Into<Arc<str>>, span: Span) -> Step {
        Step::new(StepKind::Named(name.into()), span)
    }

    pub fn changed(change: Change, span: Span) -> Step {
        Step::new(StepKind::Changed(change), span)
    }
}

impl Origin {
    pub const NONE: Origin = Origin { span: Span::NONE, trail: None };

    #[inline]
    pub fn at(span: Span) -> Origin {
        Origin { span, trail: None }
    }

    /// This origin, one hop further.
    pub fn through(&self, step: Step) -> Origin {
        self.extended(Later::Step(step), 1)
    }

    /// The origin of a member taken out of a container: it made every hop that the container made.
    pub fn within(&self, container: &Origin) -> Origin {
        let mut origin = match (&self.trail, &container.trail) {
            (_, None) => self.clone(),
            (None, Some(_)) => Origin { span: self.span, trail: container.trail.clone() },
            (Some(_), Some(trail)) => self.extended(Later::Trail(trail.clone()), trail.steps),
        };
        origin.span = origin.span.or(container.span);
        origin
    }

    fn extended(&self, later: Later, added: usize) -> Origin {
        let steps = self.trail.as_ref().map_or(0, |link| link.steps) + added;
        if steps > MAX_STEPS {
            return self.clone();
        }
        Origin { span: self.span, trail: Some(Arc::new(Link { earlier: self.trail.clone(), later, steps })) }
    }

    #[inline]
    pub fn has_steps(&self) -> bool {
        self.trail.is_some()
    }

    /// The hops, oldest first.
    pub fn steps(&self) -> Vec<&Step> {
        fn collect<'a>(link: &'a Link, steps: &mut Vec<&'a Step>) {
            if let Some(earlier) = &link.earlier {
                collect(earlier, steps);
            }
            match &link.later {
                Later::Step(step) => steps.push(step),
                Later::Trail(trail) => collect(trail, steps),
            }
        }
        let mut steps = Vec::new();
        if let Some(link) = &self.trail {
            collect(link, &mut steps);
        }
        steps
    }

    /// Each change on the way with the place that made it, oldest first.
    pub fn changes(&self) -> impl Iterator<Item = (&Change, Span)> {
        self.steps().into_iter().filter_map(|step| match &step.kind {
            StepKind::Changed(change) => Some((change, step.span)),
            _ => None,
        })
    }

    /// The first call of this function on the way.
    pub fn call_to(&self, function: &str) -> Option<Span> {
        let is_call = |step: &&Step| matches!(step.kind, StepKind::Function(name) if name == function);
        self.steps().into_iter().find(is_call).map(|step| step.span)
    }

    /// The earliest place on the way among those that the user can best edit.
    pub fn blame(&self) -> Span {
        if self.span.file.kind() == Some(FileKind::Argument) {
            return self.span;
        }
        let later = self.steps().into_iter().map(|step| step.span);
        std::iter::once(self.span).chain(later).min_by_key(|span| span.blame_rank()).unwrap_or(self.span)
    }

    #[inline]
    pub(crate) fn has_trail_of(&self, other: &Origin) -> bool {
        self.trail.as_ref().map(Arc::as_ptr) == other.trail.as_ref().map(Arc::as_ptr)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sources;

    fn names(origin: &Origin) -> Vec<String> {
        let name = |step: &Step| match &step.kind {
            StepKind::Named(name) => name.to_string(),
            other => format!("{other:?}"),
        };
        origin.steps().into_iter().map(name).collect()
    }

    #[test]
    fn a_member_makes_its_own_hops_and_then_its_containers() {
        let hop = |origin: Origin, name: &str| origin.through(Step::named(name, Span::NONE));
        let container = hop(hop(Origin::NONE, "local.b"), "var.c");
        assert_eq!(names(&hop(Origin::NONE, "var.a").within(&container)), ["var.a", "local.b", "var.c"]);
    }

    #[test]
    fn the_users_file_is_blamed_before_an_installed_module() {
        let sources = Sources::new();
        let installed = sources.add("m/main.tf", FileKind::Installed, "x").span();
        let own = sources.add("main.tf", FileKind::Config, "x").span();
        assert_eq!(Origin::at(installed).through(Step::named("module.m.x", own)).blame(), own);
    }

    #[test]
    fn an_endless_trail_is_cut() {
        let origin =
            (0..1_000_000).fold(Origin::NONE, |o, _| o.through(Step::new(StepKind::Printed, Span::NONE)));
        assert_eq!(origin.steps().len(), MAX_STEPS);
    }
}
