//! Walks every branch of a chart's templates, to learn which values they can reach.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use tfvalues_gotemplate::Template;
use tfvalues_gotemplate::syntax::{Branch, Command, Node, Number, Operand, Pipeline, Slice, Term};

use super::flow::{Atom, Flow, Possible, only};
use super::frame::Frame;
use super::names::{Edge, Names};

/// Past this much work we give up, and take all values to be passed on whole.
const MAX_WORK: usize = 3_000_000;
const MAX_CALL_DEPTH: usize = 40;
/// How often a template is followed into itself.
const MAX_RECURSION: usize = 2;

#[derive(Clone, Debug)]
struct Body {
    template: Arc<Template>,
    nodes: Slice<Node>,
}

#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub flow: Flow,
    /// Any body of a name may be the one that wins, depending on which subcharts are on.
    definitions: BTreeMap<Arc<str>, Vec<Body>>,
    /// The calls that would teach nothing new, by name and argument.
    done: HashSet<(Arc<str>, u64)>,
    stack: Vec<Arc<str>>,
    /// Each different context that `tpl` was given since this was last taken.
    pub contexts: HashMap<u64, Possible>,
}

impl Survey {
    pub fn new() -> Survey {
        Survey {
            flow: Flow::new(),
            definitions: BTreeMap::new(),
            done: HashSet::new(),
            stack: Vec::new(),
            contexts: HashMap::new(),
        }
    }

    pub fn define(&mut self, name: &str, template: &Arc<Template>) {
        let tree = template.tree();
        let named = tree.definitions.iter().map(|definition| (&*definition.name, definition.body));
        for (name, nodes) in named.chain([(name, tree.body)]) {
            let bodies = self.definitions.entry(name.into()).or_default();
            // Many subcharts bring the same library.
            if !bodies.iter().any(|body| body.template.source() == template.source()) {
                bodies.push(Body { template: template.clone(), nodes });
            }
        }
    }

    pub fn give_up(&mut self) {
        self.flow.names[Names::ROOT].is_whole = true;
    }

    pub fn file(&mut self, template: &Template, dot: &Possible) {
        self.body(template, template.tree().body, dot);
    }

    /// Walks a string that may be given to `tpl`.
    pub fn string(&mut self, text: &str, dot: &Possible) {
        if let Some(Ok(template)) = text.contains("{{").then(|| Template::parse(text.into())) {
            self.file(&template, dot);
        }
    }

    fn body(&mut self, template: &Template, nodes: Slice<Node>, dot: &Possible) {
        self.nodes(&mut Frame::new(template, dot), nodes, dot);
    }

    fn nodes(&mut self, frame: &mut Frame, nodes: Slice<Node>, dot: &Possible) {
        let (template, outer) = (frame.template, frame.scope());
        for node in &template.tree()[nodes] {
            self.flow.work += 1;
            if self.flow.work > MAX_WORK {
                return self.give_up();
            }
            match node {
                Node::Action(pipeline) => _ = self.pipeline(frame, pipeline, dot),
                Node::If(branch) => self.branch(frame, branch, dot, false),
                Node::With(branch) => self.branch(frame, branch, dot, true),
                Node::Range(branch) => self.range(frame, branch, dot),
                Node::Call { name, argument } => {
                    let argument = argument.map(|pipeline| self.pipeline(frame, &pipeline, dot));
                    self.call(&name.value(template.source().as_str()).into(), &argument.unwrap_or_default());
                }
                Node::Break | Node::Continue => frame.may_leave = true,
                Node::Text(_) => {}
            }
        }
        frame.forget(outer);
    }

    fn branch(&mut self, frame: &mut Frame, branch: &Branch, dot: &Possible, moves_dot: bool) {
        let outer = frame.scope();
        let value = self.pipeline(frame, &branch.pipeline, dot);
        if only(&value) != Some(&Atom::False) {
            self.arm(frame, branch.then, if moves_dot { &value } else { dot });
        }
        self.arm(frame, branch.otherwise, dot);
        frame.forget(outer);
    }

    /// Walks nodes that may not run, and says whether they gave an outer variable a new value.
    fn arm(&mut self, frame: &mut Frame, nodes: Slice<Node>, dot: &Possible) -> bool {
        let earlier = frame.assignments();
        self.nodes(frame, nodes, dot);
        frame.restore(earlier)
    }

    fn range(&mut self, frame: &mut Frame, branch: &Branch, dot: &Possible) {
        let (outer, pipeline) = (frame.scope(), &branch.pipeline);
        let container = self.commands(frame, pipeline, dot);
        let keys = self.flow.keys(&container);
        let bind = |frame: &mut Frame, member: &Possible| {
            let values = if pipeline.variables[1].is_some() { [&keys, member] } else { [member; 2] };
            for (variable, value) in pipeline.variables.into_iter().flatten().zip(values) {
                frame.bind(variable, value.clone(), pipeline.assigns);
            }
        };
        // Taking literals one by one keeps a walk down a dotted path exact.
        if let Some(items) = self.flow.literal_items(&container) {
            for item in &items {
                bind(frame, item);
                self.nodes(frame, branch.then, item);
            }
        } else {
            let (member, mut assigned) = (self.flow.member(&container, Edge::Any), false);
            bind(frame, &member);
            // A second round sees what the first one left behind.
            if self.changes_dicts(|survey| assigned = survey.arm(frame, branch.then, &member)) || assigned {
                self.arm(frame, branch.then, &member);
            }
        }
        self.arm(frame, branch.otherwise, dot);
        frame.forget(outer);
    }

    /// Whether `walk` changes a dict that it did not make.
    fn changes_dicts(&mut self, walk: impl FnOnce(&mut Survey)) -> bool {
        let (earlier, first_new) = (self.flow.changed.take(), self.flow.next_dict());
        walk(self);
        let changes = self.flow.changed.is_some_and(|oldest| oldest < first_new);
        self.flow.note_change(earlier);
        changes
    }

    fn pipeline(&mut self, frame: &mut Frame, pipeline: &Pipeline, dot: &Possible) -> Possible {
        let value = self.commands(frame, pipeline, dot);
        if let [Some(variable), _] = pipeline.variables {
            frame.bind(variable, value.clone(), pipeline.assigns);
        }
        value
    }

    fn commands(&mut self, frame: &mut Frame, pipeline: &Pipeline, dot: &Possible) -> Possible {
        let commands = frame.template.tree()[pipeline.commands].iter();
        commands
            .fold(None, |piped, command| Some(self.command(frame, command, dot, piped)))
            .unwrap_or_default()
    }

    fn command(
        &mut self,
        frame: &mut Frame,
        command: &Command,
        dot: &Possible,
        piped: Option<Possible>,
    ) -> Possible {
        let Some((first, rest)) = frame.template.tree()[command.operands].split_first() else {
            return Possible::new();
        };
        let arguments: Vec<_> =
            rest.iter().map(|operand| self.operand(frame, operand, dot, &[])).chain(piped).collect();
        self.operand(frame, first, dot, &arguments)
    }

    fn operand(
        &mut self,
        frame: &mut Frame,
        operand: &Operand,
        dot: &Possible,
        arguments: &[Possible],
    ) -> Possible {
        let (tree, source) = (frame.template.tree(), frame.template.source().as_str());
        let term = match &operand.term {
            Term::Dot => dot.clone(),
            Term::Variable(variable) => frame.value(*variable),
            Term::Function(function) => self.function(function.name, arguments),
            Term::Group(pipeline) => self.pipeline(frame, pipeline, dot),
            Term::String(literal) => [Atom::Literal(literal.value(source).into())].into(),
            Term::Number(Number::Int(int)) => [Atom::Literal(int.to_string().into())].into(),
            Term::Bool(_) | Term::Number(_) => [Atom::Other].into(),
            Term::Nil => Possible::new(),
        };
        self.flow.work += term.len();
        tree[operand.fields].iter().fold(term, |value, field| match field.of(source) {
            "AsMap" => value,
            "YAML" | "Table" | "PathValue" => self.flow.call("toYaml", &[value]),
            key => self.flow.member(&value, Edge::Key(key)),
        })
    }

    fn function(&mut self, name: &str, arguments: &[Possible]) -> Possible {
        match (name, arguments) {
            ("include", [names, argument]) => self.include(names, argument),
            ("tpl", [texts, context]) => self.tpl(texts, context),
            _ => return self.flow.call(name, arguments),
        }
        [Atom::Other].into()
    }

    fn include(&mut self, names: &Possible, argument: &Possible) {
        let mut called = Vec::new();
        for name in names {
            match name {
                Atom::Literal(name) => called.push(name.clone()),
                Atom::Fragment(part) => {
                    self.flow.work += self.definitions.len();
                    called.extend(self.definitions.keys().filter(|name| name.contains(&**part)).cloned());
                }
                _ => {}
            }
        }
        if called.is_empty() {
            self.flow.lose_track(argument);
        }
        called.iter().for_each(|name| self.call(name, argument));
    }

    fn tpl(&mut self, texts: &Possible, context: &Possible) {
        self.contexts.entry(self.flow.fingerprint(context)).or_insert_with(|| context.clone());
        for text in texts {
            if let Atom::Literal(text) = text {
                self.once(text, context, |survey| survey.string(text, context));
            }
        }
    }

    fn call(&mut self, name: &Arc<str>, argument: &Possible) {
        self.once(name, argument, |survey| {
            for body in survey.definitions.get(name).cloned().unwrap_or_default() {
                survey.body(&body.template, body.nodes, argument);
            }
        });
    }

    /// Walks what `name` stands for, unless that was done for a like argument and left it unchanged.
    fn once(&mut self, name: &Arc<str>, argument: &Possible, walk: impl FnOnce(&mut Survey)) {
        let call = (name.clone(), self.flow.fingerprint(argument));
        if !self.done.insert(call.clone()) {
            return;
        }
        if self.stack.len() == MAX_CALL_DEPTH {
            return self.give_up();
        }
        if self.stack.iter().filter(|caller| *caller == name).count() == MAX_RECURSION {
            return self.flow.lose_track(argument);
        }
        self.stack.push(name.clone());
        if self.changes_dicts(walk) {
            self.done.remove(&call);
        }
        self.stack.pop();
    }
}
