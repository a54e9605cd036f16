//! Questions about an expression that need no evaluation.

use tfvalues_source::Span;

use crate::{Expr, ExprKind, Loop, TemplatePart};

/// A name with the steps after it that are written as constants: `var.pools["a"].size`.
#[derive(Clone, Debug)]
pub struct Reference<'a> {
    pub root: &'a str,
    pub steps: Vec<Access<'a>>,
    pub span: Span,
    pub expr: &'a Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access<'a> {
    /// `.name` or `["name"]`.
    Name(&'a str),
    /// `[0]` or `.0`, as spelt.
    Index(&'a str),
}

impl<'a> Reference<'a> {
    /// The step at `position`, if it is a name.
    pub fn name(&self, position: usize) -> Option<&'a str> {
        match self.steps.get(position)? {
            Access::Name(name) => Some(name),
            Access::Index(_) => None,
        }
    }
}

impl Loop {
    fn binds(&self, name: &str) -> bool {
        self.value_name.as_str() == name || self.key_name.as_ref().is_some_and(|key| key.as_str() == name)
    }
}

/// The loops inside an expression whose names one of its children can see, outermost first.
type Loops<'a> = Vec<&'a Loop>;

impl Expr {
    /// The expressions directly inside this one, in the order written.
    pub fn children(&self) -> Vec<&Expr> {
        let mut children = Vec::new();
        self.each_child(&mut Loops::new(), &mut |child, _| children.push(child));
        children
    }

    /// Visits this expression and all inside it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.each_child(&mut Loops::new(), &mut |child, _| child.walk(visit));
    }

    /// The reference that this whole expression is, if it is one.
    pub fn as_reference(&self) -> Option<Reference<'_>> {
        let (mut steps, mut expr) = (Vec::new(), self);
        loop {
            let (inner, step) = match &expr.kind {
                ExprKind::Variable(root) => {
                    steps.reverse();
                    return Some(Reference { root, steps, span: self.span, expr: self });
                }
                ExprKind::Attribute(inner, name) => (inner, Access::Name(name.as_str())),
                ExprKind::Index(inner, key) => match &key.kind {
                    ExprKind::String(name) => (inner, Access::Name(name.as_str())),
                    ExprKind::Number(digits) => (inner, Access::Index(digits)),
                    _ => return None,
                },
                _ => return None,
            };
            steps.push(step);
            expr = inner;
        }
    }

    /// Every reference in this expression, except to the names that its own loops bind.
    pub fn references(&self) -> Vec<Reference<'_>> {
        let mut found = Vec::new();
        self.collect_references(&mut Loops::new(), &mut found);
        found
    }

    fn collect_references<'a>(&'a self, loops: &mut Loops<'a>, found: &mut Vec<Reference<'a>>) {
        match self.as_reference() {
            Some(reference) if loops.iter().any(|head| head.binds(reference.root)) => {}
            Some(reference) => found.push(reference),
            None => self.each_child(loops, &mut |child, loops| child.collect_references(loops, found)),
        }
    }

    fn each_child<'a>(&'a self, loops: &mut Loops<'a>, visit: &mut dyn FnMut(&'a Expr, &mut Loops<'a>)) {
        let mut each = |children: &[&'a Expr]| children.iter().for_each(|child| visit(child, loops));
        match &self.kind {
            ExprKind::Invalid
            | ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Number(_)
            | ExprKind::String(_)
            | ExprKind::Variable(_)
            | ExprKind::SplatElement => {}
            ExprKind::Wrapped(inner)
            | ExprKind::Attribute(inner, _)
            | ExprKind::Unary(_, inner)
            | ExprKind::Parenthesized(inner) => each(&[inner]),
            ExprKind::Tuple(items) => items.iter().for_each(|item| each(&[item])),
            ExprKind::Call(call) => call.arguments.iter().for_each(|argument| each(&[argument])),
            ExprKind::Object(items) => items.iter().for_each(|item| each(&[&item.key, &item.value])),
            ExprKind::Index(collection, key) => each(&[collection, key]),
            ExprKind::Splat(splat) => each(&[&splat.source, &splat.each]),
            ExprKind::Binary(binary) => each(&[&binary.left, &binary.right]),
            ExprKind::Conditional(choice) => each(&[&choice.condition, &choice.then, &choice.otherwise]),
            ExprKind::Template(parts) => each_in_template(parts, loops, visit),
            ExprKind::For(for_) => {
                visit(&for_.head.collection, loops);
                loops.push(&for_.head);
                for_.key
                    .iter()
                    .chain([&for_.value])
                    .chain(&for_.condition)
                    .for_each(|child| visit(child, loops));
                loops.pop();
            }
        }
    }
}

fn each_in_template<'a>(
    parts: &'a [TemplatePart],
    loops: &mut Loops<'a>,
    visit: &mut dyn FnMut(&'a Expr, &mut Loops<'a>),
) {
    for part in parts {
        match part {
            TemplatePart::Literal(_) => {}
            TemplatePart::Interpolation(interpolation) => visit(&interpolation.value, loops),
            TemplatePart::If(directive) => {
                visit(&directive.condition, loops);
                each_in_template(&directive.then, loops, visit);
                each_in_template(&directive.otherwise, loops, visit);
            }
            TemplatePart::For(directive) => {
                visit(&directive.head.collection, loops);
                loops.push(&directive.head);
                each_in_template(&directive.body, loops, visit);
                loops.pop();
            }
        }
    }
}
