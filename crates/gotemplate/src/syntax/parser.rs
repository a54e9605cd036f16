//! Parses text, actions and blocks.

use foldhash::HashMap;

use super::lexer::{Kind, Lexer, Parsed, SyntaxError, Token, fault};
use super::{Branch, Definition, Node, Place, Slice, StringLiteral, Tree, Variable};
use crate::format::quote;
use crate::limits::{MAX_NESTING, refusal};

const KEYWORDS: [&str; 11] =
    ["block", "break", "continue", "define", "else", "end", "if", "nil", "range", "template", "with"];

pub(super) struct Parser<'a> {
    pub source: &'a str,
    pub lexer: Lexer<'a>,
    /// The token that is next to be used, while an action is open.
    pub token: Token,
    pub tree: Tree,
    pub variable_numbers: HashMap<&'a str, Variable>,
    pub in_scope: Vec<Variable>,
    /// Where each name stands among the tree's definitions.
    defined: HashMap<Box<str>, usize>,
    nesting: usize,
    in_loop: bool,
    /// How many `break` and `continue` of the innermost loop have been seen.
    jumps: usize,
}

/// What ended a list of nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    End,
    Else,
    /// `else` with `if` or `with` as the current token.
    ElseAnd,
    File,
}

pub fn parse(source: &str) -> Parsed<Tree> {
    let mut parser = Parser {
        source,
        lexer: Lexer::new(source),
        token: Token { kind: Kind::Close, place: Place::default(), spaced: false },
        tree: Tree::default(),
        variable_numbers: HashMap::default(),
        in_scope: Vec::new(),
        defined: HashMap::default(),
        nesting: 0,
        in_loop: false,
        jumps: 0,
    };
    let (body, ending) = parser.nodes()?;
    if ending != Ending::File {
        return parser.misplaced(ending, "unexpected ", "");
    }
    Ok(Tree { body, ..parser.tree })
}

impl<'a> Parser<'a> {
    #[inline]
    pub fn advance(&mut self) -> Parsed<()> {
        self.token = self.lexer.token()?;
        Ok(())
    }

    #[inline]
    pub fn written(&self) -> &'a str {
        self.token.place.of(self.source)
    }

    pub fn is_at_keyword(&self) -> bool {
        self.token.kind == Kind::Word && KEYWORDS.contains(&self.written())
    }

    pub fn unexpected<T>(&self, context: &str) -> Parsed<T> {
        let written = self.written();
        let shown = match written {
            _ if self.is_at_keyword() || self.token.kind == Kind::Dot => format!("<{written}>"),
            _ if self.token.kind == Kind::Close => quote("}}"),
            _ if written.len() > 10 => quote(&written.chars().take(10).collect::<String>()) + "...",
            _ => quote(written),
        };
        fault(format!("unexpected {shown} in {context}"), self.token.place)
    }

    fn misplaced<T>(&self, ending: Ending, before: &str, after: &str) -> Parsed<T> {
        let action = if ending == Ending::End { "{{end}}" } else { "{{else}}" };
        fault(format!("{before}{action}{after}"), self.lexer.opening().to(self.token.place))
    }

    /// Passes over a keyword that must stand alone in its action.
    fn alone(&mut self, context: &str) -> Parsed<()> {
        self.advance()?;
        if self.token.kind == Kind::Close { Ok(()) } else { self.unexpected(context) }
    }

    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= MAX_NESTING {
            let refusal = refusal(format_args!("the template is nested more than {MAX_NESTING} deep"));
            let (kind, message) = (refusal.kind, refusal.to_string());
            return Err(Box::new(SyntaxError { kind, message, place: self.token.place }));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn nodes(&mut self) -> Parsed<(Slice<Node>, Ending)> {
        let opened = self.tree.nodes.open();
        let ending = loop {
            let (text, has_action) = self.lexer.text();
            if !text.range().is_empty() {
                self.tree.nodes.push(Node::Text(text));
            }
            if !has_action {
                break Ending::File;
            }
            if !self.lexer.comment()?
                && let Some(ending) = self.action()?
            {
                break ending;
            }
        };
        Ok((self.tree.nodes.close(opened), ending))
    }

    /// The nodes of a block that starts at `opening`, and which must be closed.
    fn block_nodes(&mut self, opening: Place) -> Parsed<(Slice<Node>, Ending)> {
        match self.nested(Self::nodes)? {
            (_, Ending::File) => fault("unexpected EOF", opening),
            closed => Ok(closed),
        }
    }

    fn action(&mut self) -> Parsed<Option<Ending>> {
        self.advance()?;
        let node = match if self.token.kind == Kind::Word { self.written() } else { "" } {
            "end" => return self.alone("end").map(|()| Some(Ending::End)),
            "else" => return self.otherwise().map(Some),
            "define" if self.nesting == 0 => return self.define().map(|()| None),
            keyword @ ("if" | "with" | "range") => self.branch(keyword)?,
            "template" => self.call()?,
            "block" => self.block()?,
            "break" => self.jump("{{break}}", Node::Break)?,
            "continue" => self.jump("{{continue}}", Node::Continue)?,
            _ => Node::Action(self.pipeline("command", Kind::Close)?),
        };
        self.tree.nodes.push(node);
        Ok(None)
    }

    fn otherwise(&mut self) -> Parsed<Ending> {
        self.advance()?;
        match self.token.kind {
            Kind::Close => Ok(Ending::Else),
            Kind::Word if matches!(self.written(), "if" | "with") => Ok(Ending::ElseAnd),
            _ => self.unexpected("else"),
        }
    }

    fn jump(&mut self, context: &str, node: Node) -> Parsed<Node> {
        let place = self.token.place;
        self.alone(context)?;
        self.jumps += 1;
        if self.in_loop { Ok(node) } else { fault(format!("{context} outside {{{{range}}}}"), place) }
    }

    fn branch(&mut self, keyword: &str) -> Parsed<Node> {
        let (opening, scope) = (self.token.place, self.in_scope.len());
        let (first_assigned, jumps, in_loop) = (self.tree.assigned.all().len(), self.jumps, self.in_loop);
        self.advance()?;
        let pipeline = self.pipeline(keyword, Kind::Close)?;
        self.in_loop |= keyword == "range";
        let (then, ending) = self.block_nodes(opening)?;
        if keyword == "range" {
            (self.jumps, self.in_loop) = (jumps, in_loop);
        }
        let otherwise = self.other_arm(keyword, ending, opening)?;
        self.in_scope.truncate(scope);
        let assigned = self.tree.assigned.since(first_assigned);
        let branch = Branch { pipeline, then, otherwise, assigned, leaves_loop: self.jumps > jumps };
        Ok(match keyword {
            "if" => Node::If(branch),
            "with" => Node::With(branch),
            _ => Node::Range(branch),
        })
    }

    fn other_arm(&mut self, keyword: &str, ending: Ending, opening: Place) -> Parsed<Slice<Node>> {
        match ending {
            Ending::Else => match self.block_nodes(opening)? {
                (nodes, Ending::End) => Ok(nodes),
                (_, ending) => self.misplaced(ending, "expected end; found ", ""),
            },
            Ending::ElseAnd if self.written() == keyword => {
                let chained = self.nested(|parser| parser.branch(keyword))?;
                let opened = self.tree.nodes.open();
                self.tree.nodes.push(chained);
                Ok(self.tree.nodes.close(opened))
            }
            Ending::ElseAnd => self.unexpected("input"),
            Ending::End | Ending::File => Ok(Slice::default()),
        }
    }

    /// Passes over a keyword and the name after it.
    fn template_name(&mut self, context: &str) -> Parsed<StringLiteral> {
        self.advance()?;
        if self.token.kind != Kind::String {
            return self.unexpected(context);
        }
        let name = self.string()?;
        self.advance()?;
        Ok(name)
    }

    fn call(&mut self) -> Parsed<Node> {
        let name = self.template_name("template clause")?;
        let argument = match self.token.kind {
            Kind::Close => None,
            _ => Some(self.pipeline("template clause", Kind::Close)?),
        };
        Ok(Node::Call { name, argument })
    }

    fn block(&mut self) -> Parsed<Node> {
        let name = self.template_name("block clause")?;
        let argument = Some(self.pipeline("block clause", Kind::Close)?);
        self.definition(name, " in block clause")?;
        Ok(Node::Call { name, argument })
    }

    fn define(&mut self) -> Parsed<()> {
        let name = self.template_name("define clause")?;
        if self.token.kind != Kind::Close {
            return self.unexpected("define clause");
        }
        self.definition(name, " in define clause")
    }

    fn definition(&mut self, literal: StringLiteral, context: &str) -> Parsed<()> {
        let outside = (std::mem::take(&mut self.in_scope), std::mem::take(&mut self.in_loop), self.jumps);
        let (body, ending) = self.block_nodes(literal.place)?;
        if ending != Ending::End {
            return self.misplaced(ending, "unexpected ", context);
        }
        (self.in_scope, self.in_loop, self.jumps) = outside;
        let name: Box<str> = literal.value(self.source).into();
        let Some(&earlier) = self.defined.get(&name) else {
            self.defined.insert(name.clone(), self.tree.definitions.len());
            self.tree.definitions.push(Definition { name, body });
            return Ok(());
        };
        if self.tree.is_blank(self.tree.definitions[earlier].body, self.source) {
            self.tree.definitions[earlier].body = body;
        } else if !self.tree.is_blank(body, self.source) {
            return fault(
                format!("template: multiple definition of template {}", quote(&name)),
                literal.place,
            );
        }
        Ok(())
    }
}
