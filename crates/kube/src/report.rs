//! Gathers the problems of one document, so that each cause gives one.

use std::cell::{Cell, RefCell};

use foldhash::HashSet;
use tfvalues_source::{KeyPath, Mark, Text, text};

use crate::field::Field;
use crate::{Outcome, Problem, ProblemKind, Suggestion, Target, Unchecked};

/// More problems in one object help nobody.
pub(crate) const MAX_PROBLEMS: usize = 1_000;
/// Far more than the largest object that a server takes needs. A CRD's defaults can multiply without end.
pub(crate) const MAX_VISITS: usize = 1_000_000;

pub(crate) struct Report {
    pub target: Target,
    /// Values that rest on a guess are taken as known, and every problem is marked as a guess.
    pub trusts_guesses: bool,
    entries: RefCell<Vec<Entry>>,
    visits: Cell<usize>,
}

struct Entry {
    problem: Problem,
    /// The absent fields, any of which would mend it.
    wanted: Vec<KeyPath>,
}

impl Report {
    pub fn new(target: Target, trusts_guesses: bool) -> Report {
        Report { target, trusts_guesses, entries: RefCell::default(), visits: Cell::new(0) }
    }

    /// Past a limit nothing more is visited or reported.
    pub fn limit_met(&self) -> Option<Unchecked> {
        if self.entries.borrow().len() >= MAX_PROBLEMS {
            return Some(Unchecked::TooManyProblems);
        }
        (self.visits.get() > MAX_VISITS).then_some(Unchecked::TooLarge)
    }

    /// Counts a visit to one item or entry, and says whether to go on.
    pub fn may_visit(&self) -> bool {
        self.visits.set(self.visits.get() + 1);
        self.limit_met().is_none()
    }

    /// Whether `check` finds anything. What it finds is not reported.
    pub fn would_fail(&self, check: impl FnOnce()) -> bool {
        let held = self.entries.take();
        check();
        !self.entries.replace(held).is_empty()
    }

    /// The worst problem of each key and of each value, worst first.
    pub fn finish(self) -> Vec<Problem> {
        let (absences, others): (Vec<_>, Vec<_>) =
            self.entries.into_inner().into_iter().partition(|entry| !entry.wanted.is_empty());
        let mut problems: Vec<Problem> = others.into_iter().map(|entry| entry.problem).collect();
        let meant: Vec<Option<KeyPath>> = problems.iter().map(meant_path).collect();
        for Entry { problem, wanted } in absences {
            let is_wanted = |path: &&KeyPath| wanted.contains(path);
            match problems
                .iter_mut()
                .zip(&meant)
                .find_map(|(stray, path)| Some((stray, path.as_ref().filter(is_wanted)?)))
            {
                Some((stray, path)) => {
                    stray.message =
                        text![&stray.message, ", and then miss `", path.last_key().unwrap_or_default(), "`"];
                    stray.outcome = problem.outcome;
                    // The user's own key stands where the missing one should, whatever a template left out.
                    stray.rests_on_absence = problem.rests_on_absence && !stray.mark.span().is_supplied();
                }
                None => problems.push(problem),
            }
        }
        problems.sort_by_key(|problem| problem.outcome);
        let mut seen = HashSet::default();
        problems.retain(|problem| seen.insert((problem.path.clone(), problem.in_key)));
        problems
    }
}

/// The field that an unknown one was meant to be.
fn meant_path(problem: &Problem) -> Option<KeyPath> {
    match problem.suggestion.as_ref().filter(|_| problem.kind == ProblemKind::UnknownField)? {
        Suggestion::Key(key) => Some(problem.path.parent()?.key(key)),
        Suggestion::Move(path) => Some(path.clone()),
        Suggestion::Value(_) => None,
    }
}

#[must_use = "a problem counts only once it is reported"]
pub(crate) struct Draft<'f, 'a> {
    field: &'f Field<'a>,
    problem: Problem,
    wanted: Vec<KeyPath>,
}

impl<'f, 'a> Draft<'f, 'a> {
    pub fn new(field: &'f Field<'a>, problem: Problem) -> Self {
        Draft { field, problem, wanted: Vec::new() }
    }

    pub fn detail(mut self, detail: impl Into<Text>) -> Self {
        self.problem.detail = detail.into();
        self
    }

    pub fn in_key(mut self) -> Self {
        self.problem.in_key = true;
        let key = self.field.key().map_or(Mark::NONE, Text::mark);
        self.problem.mark = Mark { guess: key.guess || self.field.is_guess(), ..key };
        self
    }

    /// Names another field that the fault needs. If that is unset, the fault rests on its absence.
    pub fn related(mut self, other: &Field<'_>) -> Self {
        match other.node() {
            Some(node) => self.problem.related.push((other.path(), node.mark.clone())),
            None => self.problem.rests_on_absence = true,
        }
        self
    }

    /// What is close to a secret would give it away, so nothing is suggested for one.
    pub fn suggest(mut self, suggestion: impl Into<Option<Suggestion>>) -> Self {
        self.problem.suggestion = suggestion.into().filter(|_| !self.problem.mark.secret);
        self
    }

    pub fn by_absence(mut self) -> Self {
        self.problem.rests_on_absence = !self.field.is_written_empty();
        self
    }

    /// Names the absent fields that would mend it. A stray key that was meant for one takes the blame.
    pub fn wanting(mut self, paths: impl IntoIterator<Item = KeyPath>) -> Self {
        self.wanted.extend(paths);
        self.by_absence()
    }

    pub fn refuse(self) {
        self.report(Outcome::Refused);
    }

    pub fn report(mut self, outcome: Outcome) {
        self.problem.outcome = self.problem.outcome.max(outcome);
        let report = self.field.report();
        if report.limit_met().is_none() {
            report.entries.borrow_mut().push(Entry { problem: self.problem, wanted: self.wanted });
        }
    }
}
