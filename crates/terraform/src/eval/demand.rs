//! Computes each named thing once, and notices one that needs itself.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;
use tfvalues_source::{Diagnostic, Severity, Span};

use super::{Evaluator, Status};
use crate::rules::{CONFIGURATION_LIMIT, DROPPED_ATTRIBUTE, REFERENCE_CYCLE};

const MAX_REFERENCE_DEPTH: usize = 2_000;

/// Each link of a chain may itself be a deep expression, so the call stack is measured too.
const MAX_STACK_BYTES: usize = 96 << 20;

/// Longer cycles are listed only in part.
const MAX_LISTED: usize = 12;

pub(super) struct Memo<T>(RefCell<HashMap<Arc<str>, Slot<T>>>);

#[derive(Clone)]
enum Slot<T> {
    /// It is being computed, at this height of the stack.
    Running(usize),
    Done {
        result: T,
        awaits_input: bool,
    },
}

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(RefCell::default())
    }
}

impl<T> Memo<T> {
    pub fn has(&self, name: &str) -> bool {
        self.0.borrow().contains_key(name)
    }
}

/// Something to compute.
pub(super) struct Subject<'a> {
    /// The address of the module or instance that it belongs to.
    pub owner: &'a Arc<str>,
    pub name: &'a str,
    /// Where it is defined.
    pub span: Span,
    pub status: &'a Status,
}

struct Frame {
    owner: Arc<str>,
    name: Arc<str>,
    span: Span,
    call_stack_position: usize,
}

#[derive(Default)]
pub(super) struct Stack {
    frames: RefCell<Vec<Frame>>,
    /// What is being computed has read an empty default that an input we cannot see may replace.
    awaits_input: Cell<bool>,
}

impl Stack {
    pub fn note_awaits_input(&self, awaits_input: bool) {
        self.awaits_input.set(self.awaits_input.get() || awaits_input);
    }

    pub fn awaits_input(&self) -> bool {
        self.awaits_input.get()
    }

    /// Runs `compute` apart from what has been read so far, and says whether it awaits an input.
    pub fn apart<T>(&self, compute: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.awaits_input.replace(false);
        let result = compute();
        (result, self.awaits_input.replace(outer))
    }

    /// The finding as a note, if other inputs could make it go away.
    pub fn softened(&self, diagnostic: Diagnostic) -> Diagnostic {
        let holds_for_any_input = [&REFERENCE_CYCLE, &CONFIGURATION_LIMIT, &DROPPED_ATTRIBUTE];
        if !self.awaits_input() || holds_for_any_input.contains(&diagnostic.rule) {
            return diagnostic;
        }
        diagnostic
            .at_most(Severity::Note)
            .note("this rests on an empty default, and the real run may set that variable")
    }

    fn is_too_deep(&self, position: usize) -> bool {
        let frames = self.frames.borrow();
        frames.len() >= MAX_REFERENCE_DEPTH
            || frames
                .first()
                .is_some_and(|first| first.call_stack_position.abs_diff(position) > MAX_STACK_BYTES)
    }

    /// The cycle from `height` to the top. It is told from its first place in the source, wherever it was entered.
    fn cycle(&self, height: usize) -> Diagnostic {
        let frames = self.frames.borrow();
        let ring = frames.get(height..).unwrap_or_default();
        // An attribute and the argument that configures it have one name, and are listed once.
        let is_listed = |(frame, next): &(&Frame, &Frame)| frame.address() != next.address();
        let links = ring.iter().zip(ring.iter().cycle().skip(1));
        let mut members: Vec<&Frame> = links.filter(is_listed).map(|(frame, _)| frame).collect();
        members.extend(ring.last().filter(|_| members.is_empty()));
        let first = (0..members.len()).min_by_key(|at| (members[*at].span.blame_rank(), members[*at].span));
        members.rotate_left(first.unwrap_or(0));
        let mut names: Vec<String> = members.iter().take(MAX_LISTED).map(|frame| frame.address()).collect();
        names.extend((members.len() > MAX_LISTED).then(|| "…".to_owned()));
        let start = names.first().cloned().unwrap_or_default();
        let message = format!("`{start}` depends on itself: {} → {start}", names.join(" → "));
        let diagnostic = Diagnostic::new(&REFERENCE_CYCLE, message)
            .at(members.first().map_or(Span::NONE, |frame| frame.span), "the cycle starts here");
        let others = members.iter().take(MAX_LISTED).skip(1);
        others.fold(diagnostic, |all, frame| all.related(frame.span, "and passes through this"))
    }
}

impl Frame {
    fn address(&self) -> String {
        joined(&self.owner, &self.name)
    }
}

/// The address of `name` inside `owner`, whose own address is empty if it is the root.
pub(super) fn joined(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}

impl Evaluator {
    /// The result of `compute`, which runs only the first time. `None` once a cycle or a limit is reported.
    pub(super) fn demand<T: Clone>(
        &self,
        memo: &Memo<T>,
        subject: Subject<'_>,
        compute: impl FnOnce() -> T,
    ) -> Option<T> {
        let slot = memo.0.borrow().get(subject.name).cloned();
        let call_stack_position = std::ptr::from_ref(&slot).addr();
        let (result, awaits_input) = match slot {
            Some(Slot::Done { result, awaits_input }) => (result, awaits_input),
            Some(Slot::Running(height)) => {
                self.report(self.stack.cycle(height), subject.status);
                return None;
            }
            None if self.stack.is_too_deep(call_stack_position) => {
                let message =
                    format!("references are chained too deeply (the limit is {MAX_REFERENCE_DEPTH})");
                self.report(
                    Diagnostic::new(&CONFIGURATION_LIMIT, message).at(subject.span, ""),
                    subject.status,
                );
                return None;
            }
            None => {
                let (name, frames) = (Arc::<str>::from(subject.name), &self.stack.frames);
                memo.0.borrow_mut().insert(name.clone(), Slot::Running(frames.borrow().len()));
                let (owner, span) = (subject.owner.clone(), subject.span);
                frames.borrow_mut().push(Frame { owner, name: name.clone(), span, call_stack_position });
                let (result, awaits_input) = self.stack.apart(compute);
                frames.borrow_mut().pop();
                memo.0.borrow_mut().insert(name, Slot::Done { result: result.clone(), awaits_input });
                (result, awaits_input)
            }
        };
        self.stack.note_awaits_input(awaits_input);
        Some(result)
    }
}
