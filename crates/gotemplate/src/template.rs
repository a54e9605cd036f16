//! Parsed templates, and the names they are called by.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use tfvalues_source::{Mark, Span, Text};

use crate::syntax::{self, Node, Place, Slice, StringLiteral, Tree};
use crate::{Error, Result, Value};

/// One parsed file. It does not know its name, so aliases of a chart can share it.
#[derive(Debug)]
pub struct Template {
    source: Text,
    tree: Arc<Tree>,
    /// The source's span, if it is the very text written there and carries nothing else.
    plain: Option<Span>,
    /// The string literals that have been evaluated.
    strings: Box<[OnceLock<Text>]>,
}

impl Template {
    /// Give it `Text::of_file(..)`, so that the output points into the file.
    pub fn parse(source: Text) -> Result<Template> {
        match syntax::parse(source.as_str()) {
            Ok(tree) => Ok(Template::with_tree(source, Arc::new(tree))),
            Err(fault) => {
                let mark = source.mark_of(fault.place.range());
                let message = Text::from(fault.message).with_secret(source.has_secret());
                let mut error = Error::new(fault.kind, message);
                error.span = mark.span();
                error.guess = source.mark().guess || source.has_holes();
                error.operands.push(mark);
                Err(error)
            }
        }
    }

    /// `tree` must come from the same string, though its marks may differ.
    pub(crate) fn with_tree(source: Text, tree: Arc<Tree>) -> Template {
        let mark = source.mark();
        let is_verbatim =
            source.mark_of(0..0).span().range().is_empty() && mark.span().range().len() == source.len();
        let is_plain =
            is_verbatim && source.pieces().count() == 1 && !mark.passes_on() && !source.has_holes();
        let strings = (0..tree.string_count).map(|_| OnceLock::new()).collect();
        Template { plain: is_plain.then(|| mark.span()), source, tree, strings }
    }

    pub fn source(&self) -> &Text {
        &self.source
    }

    pub fn tree(&self) -> &Arc<Tree> {
        &self.tree
    }

    #[inline]
    pub(crate) fn plain_span(&self, place: Place) -> Option<Span> {
        self.plain.map(|whole| whole.part(place.range()))
    }

    #[inline]
    pub(crate) fn mark(&self, place: Place) -> Mark {
        self.plain_span(place).map_or_else(|| self.source.mark_of(place.range()), Mark::at)
    }

    #[inline]
    pub fn span(&self, place: Place) -> Span {
        self.mark(place).span()
    }

    pub(crate) fn string(&self, literal: StringLiteral) -> Value {
        let cell = &self.strings[literal.index as usize];
        if let Some(text) = cell.get() {
            return text.clone().into();
        }
        let (source, range) = (self.source.as_str(), literal.place.range());
        let value = match literal.bytes(source).unwrap_or_default() {
            bytes if bytes.len() + 2 == range.len() => {
                self.source.slice(range.start + 1..range.end - 1).into()
            }
            bytes => Value::string_of_bytes(&bytes, self.mark(literal.place)),
        };
        if let Some(text) = value.as_text() {
            cell.get_or_init(|| text.clone());
        }
        value
    }
}

/// A file's top level, or one of its definitions.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub template: Arc<Template>,
    pub nodes: Slice<Node>,
}

impl Body {
    pub fn is_blank(&self) -> bool {
        self.template.tree.is_blank(self.nodes, self.template.source.as_str())
    }
}

/// Files and the templates that they define, by name.
#[derive(Debug, Default)]
pub struct TemplateSet {
    bodies: HashMap<Box<str>, Body>,
}

impl TemplateSet {
    pub fn new() -> TemplateSet {
        TemplateSet::default()
    }

    /// Adds a file and its definitions. As in Go, a later definition wins unless it is empty.
    pub fn add(&mut self, name: &str, template: Arc<Template>) {
        self.add_definitions(&template);
        self.define(name, Body { nodes: template.tree.body, template });
    }

    pub(crate) fn add_definitions(&mut self, template: &Arc<Template>) {
        for definition in &template.tree.definitions {
            self.define(&definition.name, Body { template: template.clone(), nodes: definition.body });
        }
    }

    fn define(&mut self, name: &str, body: Body) {
        match self.bodies.get_mut(name) {
            Some(_) if body.is_blank() => {}
            Some(earlier) => *earlier = body,
            None => drop(self.bodies.insert(name.into(), body)),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Body> {
        self.bodies.get(name)
    }
}
