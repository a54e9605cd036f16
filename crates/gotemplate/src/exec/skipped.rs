//! Puts in doubt what code that a guess skipped might have done to maps.
//!
//! The code is not run. Each expression stands for the values that it may be, which is enough to follow
//! a map through variables, fields and calls to the `set`, `unset` or `merge` that would change it.

use std::slice::from_ref;

use tfvalues_source::Text;

use super::{Frame, Renderer};
use crate::limits::{MAX_SKIPPED_DEPTH, MAX_SKIPPED_WORK, refusal};
use crate::syntax::{Branch, Node, Operand, Pipeline, Slice, Term, Variable};
use crate::{Data, Map, Result, Template, Value};

/// The values that an expression may be. "No value" among them stands for one that was not worked out.
type Candidates = Vec<Value>;

fn anything() -> Candidates {
    vec![Data::NoValue.into()]
}

struct Reader<'r> {
    renderer: &'r Renderer<'r>,
    variables: Vec<(Variable, Candidates)>,
    calls: Vec<Text>,
    depth: usize,
    budget: usize,
}

impl Renderer<'_> {
    pub(super) fn skip_nodes(&mut self, frame: &Frame<'_>, nodes: Slice<Node>, dot: &Value) -> Result<()> {
        if nodes.is_empty() {
            return Ok(());
        }
        self.skip(frame, |reader| reader.nodes(frame.template, nodes, from_ref(dot)))
    }

    pub(super) fn skip_operands(
        &mut self,
        frame: &Frame<'_>,
        operands: &[Operand],
        dot: &Value,
    ) -> Result<()> {
        self.skip(frame, |reader| reader.operands(frame.template, operands, from_ref(dot)).map(drop))
    }

    /// For a loop that the real run may take through other turns.
    pub(super) fn skip_turns(
        &mut self,
        frame: &Frame<'_>,
        branch: &Branch,
        over: &Value,
        dot: &Value,
    ) -> Result<()> {
        self.skip(frame, |reader| reader.turns(frame.template, branch, from_ref(over), from_ref(dot)))
    }

    #[cold]
    fn skip(&mut self, frame: &Frame<'_>, read: impl FnOnce(&mut Reader<'_>) -> Result<()>) -> Result<()> {
        // All that is rendered is a guess then, so nothing is left to put in doubt.
        if self.was_cut_short {
            return Ok(());
        }
        let budget = self.skipped_budget;
        let own = self.variables.iter().skip(frame.first_variable);
        let variables = own.map(|(variable, value)| (*variable, vec![value.clone()])).collect();
        let mut reader = Reader { renderer: self, variables, calls: Vec::new(), depth: 0, budget };
        reader.spend(reader.variables.len())?;
        read(&mut reader)?;
        self.skipped_budget = reader.budget;
        Ok(())
    }
}

impl Reader<'_> {
    fn spend(&mut self, work: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(work).ok_or_else(|| {
            refusal(format_args!(
                "the branches that unknowns may take have more than {MAX_SKIPPED_WORK} steps"
            ))
        })?;
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_SKIPPED_DEPTH {
            return Err(refusal(format_args!(
                "a branch that an unknown may take is nested more than {MAX_SKIPPED_DEPTH} deep"
            )));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn nodes(&mut self, template: &Template, nodes: Slice<Node>, dot: &[Value]) -> Result<()> {
        let nodes = &template.tree()[nodes];
        self.spend(nodes.len())?;
        self.nested(|this| nodes.iter().try_for_each(|node| this.node(template, node, dot)))
    }

    fn node(&mut self, template: &Template, node: &Node, dot: &[Value]) -> Result<()> {
        match node {
            Node::Action(pipeline) => drop(self.pipeline(template, pipeline, dot)?),
            Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                let scope = self.variables.len();
                let value = self.pipeline(template, &branch.pipeline, dot)?;
                match node {
                    Node::If(_) => self.arms(template, branch, dot, dot)?,
                    Node::With(_) => self.arms(template, branch, &value, dot)?,
                    _ => self.turns(template, branch, &value, dot)?,
                }
                self.variables.truncate(scope);
            }
            Node::Call { name, argument: Some(argument) } => {
                let argument = self.pipeline(template, argument, dot)?;
                self.call(&template.string(*name), &argument)?;
            }
            Node::Call { argument: None, .. } | Node::Text(_) | Node::Break | Node::Continue => {}
        }
        Ok(())
    }

    fn turns(&mut self, template: &Template, branch: &Branch, over: &[Value], dot: &[Value]) -> Result<()> {
        let mut items = members(over, &anything());
        items.extend(anything());
        self.spend(items.len())?;
        let declared = branch.pipeline.variables.into_iter().flatten().rev();
        self.variables.extend(declared.zip([items.clone(), anything()]));
        self.arms(template, branch, &items, dot)
    }

    fn arms(&mut self, template: &Template, branch: &Branch, inner: &[Value], dot: &[Value]) -> Result<()> {
        self.nodes(template, branch.then, inner)?;
        self.nodes(template, branch.otherwise, dot)
    }

    fn call(&mut self, name: &Value, dot: &[Value]) -> Result<()> {
        let Some(name) = name.as_text().filter(|name| !self.calls.contains(name)) else { return Ok(()) };
        let Ok(body) = self.renderer.find(name) else { return Ok(()) };
        let outer = std::mem::replace(&mut self.variables, vec![(Variable::ROOT, dot.to_vec())]);
        self.calls.push(name.clone());
        self.nodes(&body.template, body.nodes, dot)?;
        self.calls.pop();
        self.variables = outer;
        Ok(())
    }

    fn variable(&mut self, wanted: Variable) -> Option<&mut Candidates> {
        self.variables.iter_mut().rev().find(|(variable, _)| *variable == wanted).map(|(_, held)| held)
    }

    fn pipeline(&mut self, template: &Template, pipeline: &Pipeline, dot: &[Value]) -> Result<Candidates> {
        let (tree, mut piped) = (template.tree(), None);
        for command in &tree[pipeline.commands] {
            let Some((first, rest)) = tree[command.operands].split_first() else { continue };
            let mut arguments = self.operands(template, rest, dot)?;
            self.spend(1)?;
            arguments.extend(piped);
            piped = Some(match first.term {
                Term::Function(function) => self.function(function.name, &arguments)?,
                _ => self.operand(template, first, dot)?,
            });
        }
        let value = piped.unwrap_or_default();
        for variable in pipeline.variables.into_iter().flatten() {
            match self.variable(variable) {
                Some(held) if pipeline.assigns => held.extend(value.clone()),
                _ => self.variables.push((variable, value.clone())),
            }
        }
        Ok(value)
    }

    fn operands(
        &mut self,
        template: &Template,
        operands: &[Operand],
        dot: &[Value],
    ) -> Result<Vec<Candidates>> {
        operands.iter().map(|operand| self.operand(template, operand, dot)).collect()
    }

    fn operand(&mut self, template: &Template, operand: &Operand, dot: &[Value]) -> Result<Candidates> {
        let mut reached = match &operand.term {
            Term::Dot => dot.to_vec(),
            Term::Variable(variable) => self.variable(*variable).map_or_else(anything, |held| held.clone()),
            Term::Group(pipeline) => self.nested(|this| this.pipeline(template, pipeline, dot))?,
            Term::String(literal) => vec![template.string(*literal)],
            _ => anything(),
        };
        for field in &template.tree()[operand.fields] {
            self.spend(reached.len())?;
            let name = field.of(template.source().as_str());
            reached = reached.iter().filter_map(|value| entry(value, name)).collect();
        }
        self.spend(reached.len()).map(|()| reached)
    }

    fn function(&mut self, name: &str, arguments: &[Candidates]) -> Result<Candidates> {
        let result = match (name, arguments) {
            ("set" | "unset", [targets, keys, ..]) => {
                self.doubt(targets, names(keys), name == "unset")?;
                targets.clone()
            }
            ("merge" | "mustMerge" | "mergeOverwrite" | "mustMergeOverwrite", [targets, sources @ ..]) => {
                self.spend(sources.iter().flatten().filter_map(Value::length).sum())?;
                self.doubt(targets, keys_of(&sources.concat()), false)?;
                targets.clone()
            }
            ("include", [called, dot]) => {
                called.iter().try_for_each(|name| self.call(name, dot))?;
                anything()
            }
            ("dict", pairs) => pairs.chunks_exact(2).flat_map(|pair| dicts(&pair[0], &pair[1])).collect(),
            ("list" | "tuple", items) => vec![items.concat().into()],
            ("index" | "get", [root, keys @ ..]) => self.descend(root, keys)?,
            ("dig", [keys @ .., fallback, root]) => [self.descend(root, keys)?, fallback.clone()].concat(),
            ("first" | "last" | "mustFirst" | "mustLast", [lists]) => self.descend(lists, &[anything()])?,
            ("default" | "coalesce" | "ternary" | "required" | "and" | "or", choices) => choices.concat(),
            _ => anything(),
        };
        self.spend(result.len()).map(|()| result)
    }

    fn descend(&mut self, root: &[Value], path: &[Candidates]) -> Result<Candidates> {
        path.iter().try_fold(root.to_vec(), |reached, keys| {
            self.spend(reached.iter().filter_map(Value::length).sum::<usize>().saturating_mul(keys.len()))?;
            Ok(members(&reached, keys))
        })
    }

    /// Doubts these keys of each map, or all its keys if they are not known.
    fn doubt(&mut self, targets: &[Value], keys: Option<Vec<Text>>, removes: bool) -> Result<()> {
        for map in targets.iter().filter_map(Value::as_map) {
            let doubted = keys.clone().unwrap_or_else(|| {
                map.guess_keys();
                map.peek_entries().keys().cloned().collect()
            });
            self.spend(doubted.len())?;
            doubted.iter().for_each(|key| map.doubt_entry(key.as_str(), removes));
        }
        Ok(())
    }
}

fn entry(container: &Value, key: &str) -> Option<Value> {
    match &container.data {
        Data::Map(_) if key == "AsMap" => Some(container.clone()),
        Data::Map(map) => map.peek(key).or_else(|| map.open().map(|_| Data::NoValue.into())),
        _ => Some(Data::NoValue.into()),
    }
}

fn members(containers: &[Value], keys: &[Value]) -> Candidates {
    let names = names(keys);
    let of = |container: &Value| match (&container.data, &names) {
        (Data::Map(_), Some(names)) => {
            names.iter().filter_map(|name| entry(container, name.as_str())).collect()
        }
        (Data::Map(map), None) => map.peek_entries().values().cloned().collect(),
        (Data::List(list), _) => list.iter().cloned().collect(),
        _ => anything(),
    };
    containers.iter().flat_map(of).collect()
}

/// The strings, if each candidate is certainly one.
fn names(keys: &[Value]) -> Option<Vec<Text>> {
    let name = |key: &Value| key.as_text().filter(|text| !text.has_holes() && !text.mark().guess).cloned();
    keys.iter().map(name).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
}

/// The keys of all the maps, if they are known.
fn keys_of(sources: &[Value]) -> Option<Vec<Text>> {
    let mut keys = Vec::new();
    for source in sources {
        let map = source.as_map().filter(|map| map.open().is_none() && !map.has_guessed_keys())?;
        keys.extend(map.peek_entries().keys().cloned());
    }
    Some(keys)
}

/// One map for each value that an entry of a `dict` may have.
fn dicts(keys: &[Value], values: &[Value]) -> Candidates {
    let Some([key]) = names(keys).and_then(|names| <[Text; 1]>::try_from(names).ok()) else {
        return anything();
    };
    let dict = |value: Value| Value::from(Map::from_iter([(key.clone(), value)]));
    values.iter().cloned().chain(values.is_empty().then(Value::default)).map(dict).collect()
}
