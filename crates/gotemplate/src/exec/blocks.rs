//! Runs lists of nodes, conditions and loops.

use tfvalues_source::{Mark, Text, TextBuilder, text};

use super::{Frame, Renderer};
use crate::syntax::{Branch, Node, Pipeline, Slice};
use crate::value::flagged_text;
use crate::{Data, Error, ErrorKind, Result, Value, format};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
}

/// The index or key, and the item, of each turn of a loop.
type Turns = Box<dyn Iterator<Item = (Value, Value)>>;

impl Renderer<'_> {
    pub(super) fn run(
        &mut self,
        frame: &Frame<'_>,
        nodes: Slice<Node>,
        dot: &Value,
        out: &mut TextBuilder,
    ) -> Result<Flow> {
        self.nested(|this| {
            for node in &frame.tree[nodes] {
                let flow = this.node(frame, node, dot, out)?;
                if flow != Flow::Next {
                    return Ok(flow);
                }
            }
            Ok(Flow::Next)
        })
    }

    #[inline]
    fn node(&mut self, frame: &Frame<'_>, node: &Node, dot: &Value, out: &mut TextBuilder) -> Result<Flow> {
        let (done, place) = match node {
            Node::Text(place) => (self.write_text(frame, *place, out).map(|()| Flow::Next), *place),
            Node::Action(pipeline) => {
                (self.action(frame, pipeline, dot, out).map(|()| Flow::Next), pipeline.place)
            }
            Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                let scope = self.variables.len();
                let done = match node {
                    Node::Range(_) => self.range(frame, branch, dot, out),
                    _ => self.condition(frame, branch, matches!(node, Node::With(_)), dot, out),
                };
                self.variables.truncate(scope);
                (done, branch.pipeline.place)
            }
            Node::Call { name, argument } => (
                self.template_action(frame, *name, argument.as_ref(), dot, out).map(|()| Flow::Next),
                name.place,
            ),
            Node::Break => return Ok(Flow::Break),
            Node::Continue => return Ok(Flow::Continue),
        };
        done.or_else(|error| self.recover(error, frame, place).map(|_| Flow::Next))
    }

    fn action(
        &mut self,
        frame: &Frame<'_>,
        pipeline: &Pipeline,
        dot: &Value,
        out: &mut TextBuilder,
    ) -> Result<()> {
        let value = self.pipeline(frame, pipeline, dot)?;
        if pipeline.variables[0].is_some() {
            return Ok(());
        }
        self.write_value(&value, frame.template.span(pipeline.place), out)
    }

    fn condition(
        &mut self,
        frame: &Frame<'_>,
        branch: &Branch,
        sets_dot: bool,
        dot: &Value,
        out: &mut TextBuilder,
    ) -> Result<Flow> {
        let value = self.pipeline(frame, &branch.pipeline, dot)?;
        let truth = value.truth();
        let (then, otherwise) = ((branch.then, if sets_dot { &value } else { dot }), (branch.otherwise, dot));
        let ((arm, dot), (skipped, skipped_dot)) =
            if truth.holds { (then, otherwise) } else { (otherwise, then) };
        if !truth.sure {
            self.skip_nodes(frame, skipped, skipped_dot)?;
        }
        if truth.sure && arm.is_empty() {
            return Ok(Flow::Next);
        }
        self.chosen_by(&value, truth.sure, frame, branch, |this| this.run(frame, arm, dot, out))
    }

    /// Runs the arm of `branch` that `value` chose, under a guess unless the choice was `sure`.
    #[inline]
    fn chosen_by(
        &mut self,
        value: &Value,
        sure: bool,
        frame: &Frame<'_>,
        branch: &Branch,
        run: impl FnOnce(&mut Self) -> Result<Flow>,
    ) -> Result<Flow> {
        if sure {
            return run(self).map_err(|error| with_condition(error, value));
        }
        self.context.guess(frame.template.span(branch.pipeline.place), value);
        let was_guessing = std::mem::replace(&mut self.context.guessing, true);
        let flow = run(self);
        // If either arm can leave a loop, all that follows in the loop is a guess too.
        self.context.guessing = was_guessing || branch.leaves_loop;
        self.doubt_assigned(frame, branch);
        flow
    }

    fn doubt_assigned(&mut self, frame: &Frame<'_>, branch: &Branch) {
        for &assigned in &frame.tree[branch.assigned] {
            if let Some(variable) = self.variable(frame, assigned) {
                *variable = std::mem::take(variable).guessed();
            }
        }
    }

    fn range(
        &mut self,
        frame: &Frame<'_>,
        branch: &Branch,
        dot: &Value,
        out: &mut TextBuilder,
    ) -> Result<Flow> {
        let value = self.pipeline(frame, &branch.pipeline, dot)?;
        let turns =
            turns(&value, branch.pipeline.variables[1].is_some()).map_err(|error| error.blaming(&value))?;
        let mut may_miss_turns =
            value.as_map().is_some_and(|map| map.open().is_some() || map.has_guessed_keys());
        if may_miss_turns {
            self.context.guess(frame.template.span(branch.pipeline.place), &value);
        }
        let sure = value.is_nil() && !value.mark.guess || value.truth().sure;
        let flow = self.chosen_by(&value, sure, frame, branch, |this| {
            let mut turns = turns.peekable();
            if turns.peek().is_none() {
                // Go lets a loop catch a `break` in its `else`, though it belongs to an outer loop.
                let flow = this.run(frame, branch.otherwise, dot, out)?;
                return Ok(if flow == Flow::Break { Flow::Next } else { flow });
            }
            let was_guessing = this.context.guessing;
            let done = this.repeat(frame, branch, turns, out);
            // A guess may have ended the loop, or a turn of it, early.
            may_miss_turns |= this.context.guessing;
            this.context.guessing = was_guessing;
            done.map(|()| Flow::Next)
        });
        if may_miss_turns || !sure {
            self.doubt_assigned(frame, branch);
            self.skip_turns(frame, branch, &value, dot)?;
        }
        flow
    }

    fn repeat(
        &mut self,
        frame: &Frame<'_>,
        branch: &Branch,
        turns: impl Iterator<Item = (Value, Value)>,
        out: &mut TextBuilder,
    ) -> Result<()> {
        let scope = self.variables.len();
        for (index, item) in turns {
            // An entry that was itself set under a guess may not be there.
            let is_guessed = index.as_text().is_some_and(|key| key.mark().guess);
            match branch.pipeline.variables {
                [Some(first), Some(second)] => {
                    self.assign(frame, first, index);
                    self.assign(frame, second, item.clone());
                }
                [Some(only), None] => drop(self.assign(frame, only, item.clone())),
                _ => {}
            }
            let mut body = |this: &mut Self| this.run(frame, branch.then, &item, out);
            let flow =
                if is_guessed { self.chosen_by(&item, false, frame, branch, body)? } else { body(self)? };
            self.variables.truncate(scope);
            if flow == Flow::Break {
                break;
            }
        }
        Ok(())
    }
}

/// The values that led a chart to call `fail` are in the conditions around the call.
#[cold]
fn with_condition(mut error: Box<Error>, condition: &Value) -> Box<Error> {
    let mark = condition.whole_mark();
    if error.kind == ErrorKind::Fail && mark.span().is_supplied() {
        error.operands.push(mark);
    }
    error
}

fn turns(value: &Value, wants_index: bool) -> Result<Turns> {
    let mark = value.mark.clone();
    if let Some(items) = value.items()? {
        let turn = move |index: usize| (Value::int(index as i64), items[index].clone().flagged(&mark));
        return Ok(Box::new((0..value.length().unwrap_or(0)).map(turn)));
    }
    let refusal =
        |before: &str, after: &str| Ok(Error::wrong_type(text![before, format::display(value)?, after]));
    match &value.underlying().data {
        Data::Nil | Data::NoValue => Ok(Box::new(std::iter::empty())),
        Data::Map(map) => {
            let turn =
                move |(key, member): (Text, Value)| (flagged_text(&key, &mark).into(), member.flagged(&mark));
            Ok(Box::new(map.snapshot().into_iter().map(turn)))
        }
        Data::Int(..) if wants_index => {
            Err(refusal("can't use ", " to iterate over more than one variable")?)
        }
        &Data::Int(count, int_type) => Ok(Box::new(
            (0..count).map(move |int| (Value::NIL, Value::new(Data::Int(int, int_type), mark.clone()))),
        )),
        Data::Unknown { truthy: false, .. } => Ok(Box::new(std::iter::empty())),
        Data::Unknown { why, .. } => {
            let unknown = Value::unknown(why.clone(), Mark { guess: true, ..mark });
            Ok(Box::new(std::iter::once((unknown.clone(), unknown))))
        }
        _ => refusal("range can't iterate over ", "").and_then(Err),
    }
}
