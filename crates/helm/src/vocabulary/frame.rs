//! The variables of one template that the survey is in.

use std::collections::BTreeMap;

use tfvalues_gotemplate::Template;
use tfvalues_gotemplate::syntax::Variable;

use super::flow::Possible;

pub(super) struct Frame<'a> {
    pub template: &'a Template,
    /// A `break` or `continue` may skip what follows, so an assignment only adds to what a variable may be.
    pub may_leave: bool,
    /// Those in scope, innermost last, each with its slot.
    variables: Vec<(Variable, usize)>,
    slots: Vec<Possible>,
    /// What each assignment replaced, by slot, until its branch ends.
    replaced: Vec<(usize, Possible)>,
}

impl<'a> Frame<'a> {
    pub fn new(template: &'a Template, dot: &Possible) -> Frame<'a> {
        let (variables, slots) = (vec![(Variable::ROOT, 0)], vec![dot.clone()]);
        Frame { template, may_leave: false, variables, slots, replaced: Vec::new() }
    }

    fn slot(&self, wanted: Variable) -> Option<usize> {
        self.variables.iter().rfind(|(variable, _)| *variable == wanted).map(|(_, slot)| *slot)
    }

    pub fn value(&self, variable: Variable) -> Possible {
        self.slot(variable).map(|slot| self.slots[slot].clone()).unwrap_or_default()
    }

    pub fn bind(&mut self, variable: Variable, mut value: Possible, assigns: bool) {
        let Some(slot) = self.slot(variable).filter(|_| assigns) else {
            self.variables.push((variable, self.slots.len()));
            return self.slots.push(value);
        };
        if self.may_leave {
            value.extend(self.slots[slot].iter().cloned());
        }
        self.replaced.push((slot, std::mem::replace(&mut self.slots[slot], value)));
    }

    /// A point to give to [`Frame::forget`].
    pub fn scope(&self) -> usize {
        self.variables.len()
    }

    /// Ends the variables that were declared since `scope`.
    pub fn forget(&mut self, scope: usize) {
        self.variables.truncate(scope);
    }

    /// A point to give to [`Frame::restore`].
    pub fn assignments(&self) -> usize {
        self.replaced.len()
    }

    /// Lets each variable that was assigned since `earlier` also be what it was before, and says whether
    /// any of them can be something new.
    pub fn restore(&mut self, earlier: usize) -> bool {
        let mut originals = BTreeMap::new();
        for (slot, before) in self.replaced.drain(earlier..) {
            originals.entry(slot).or_insert(before);
        }
        originals.retain(|slot, _| self.variables.iter().any(|(_, in_scope)| in_scope == slot));
        let is_new = originals.iter().any(|(slot, before)| !self.slots[*slot].is_subset(before));
        for (slot, before) in originals {
            self.slots[slot].extend(before.iter().cloned());
            self.replaced.push((slot, before));
        }
        is_new
    }
}
