//! `template`, `include` and `tpl`.

use std::sync::Arc;

use tfvalues_source::{Mark, Origin, Reason, Span, Text, TextBuilder, Unknown, text};

use super::output::without_no_value;
use super::{Frame, Renderer};
use crate::format::push_quoted;
use crate::limits::{MAX_CALL_DEPTH, refusal};
use crate::syntax::{Pipeline, StringLiteral, Variable};
use crate::template::Body;
use crate::{Caller, Data, Error, ErrorKind, Result, Template, TemplateSet, Value};

/// A template that recurses into an unknown finds a member in it at every level, so it must be stopped.
const MAX_GUESSED_RECURSION: usize = 3;

impl Renderer<'_> {
    pub(super) fn find(&self, name: &Text) -> Result<Body> {
        let local = || self.local_sets.iter().rev().filter_map(|set| set.get(name.as_str()));
        let found = local()
            .find(|body| !body.is_blank())
            .or_else(|| self.set.get(name.as_str()))
            .or_else(|| local().next());
        found.cloned().ok_or_else(|| {
            let message =
                text!["template: no template ", quoted(name), " associated with template \"gotpl\""];
            Error::new(ErrorKind::NoTemplate, message)
        })
    }

    fn enter(&mut self, body: &Body, dot: &Value, out: &mut TextBuilder) -> Result<()> {
        let template = &*body.template;
        let first_variable = self.variables.len();
        let frame =
            Frame { template, tree: template.tree(), source: template.source().as_str(), first_variable };
        self.variables.push((Variable::ROOT, dot.clone()));
        let done = self.run(&frame, body.nodes, dot, out);
        self.variables.truncate(first_variable);
        done.map(drop)
    }

    pub(super) fn capture(&mut self, body: &Body, dot: &Value) -> Result<Text> {
        let mut out = TextBuilder::new();
        self.enter(body, dot, &mut out)?;
        Ok(out.finish())
    }

    fn call(&mut self, caller: Caller, body: &Body, dot: &Value, out: &mut TextBuilder) -> Result<()> {
        if self.callers.len() >= MAX_CALL_DEPTH {
            let name = caller.name.as_ref().map_or("tpl".into(), quoted);
            return Err(refusal(format_args!("calls of {name} are nested more than {MAX_CALL_DEPTH} deep")));
        }
        let is_same_call = |outer: &&Caller| outer.span == caller.span && outer.name == caller.name;
        if self.context.guessing && self.callers.iter().filter(is_same_call).count() >= MAX_GUESSED_RECURSION
        {
            let why =
                Unknown::new(Reason::Unsupported, "a template that calls itself", Origin::at(caller.span));
            out.push_hole(why, &Mark { guess: true, ..Mark::at(caller.span) });
            return Ok(());
        }
        self.callers.push(caller);
        let done = self.enter(body, dot, out);
        self.callers.pop();
        done
    }

    /// The output of a call as a string, which knows whether a guess may have left something out of it.
    fn call_for_text(&mut self, caller: Caller, body: &Body, dot: Value) -> Result<Value> {
        let (mut out, guesses) = (TextBuilder::new(), self.context.guess_count);
        let dot = if dot.is_nil() { Value::new(Data::NoValue, dot.mark) } else { dot };
        self.call(caller, body, &dot, &mut out)?;
        let guess = self.context.guess_count > guesses;
        let text = out.finish();
        self.context.charge(text.footprint())?;
        Ok(Value::new(Data::String(text), Mark { guess, ..Mark::NONE }))
    }

    pub(super) fn template_action(
        &mut self,
        frame: &Frame<'_>,
        literal: StringLiteral,
        argument: Option<&Pipeline>,
        dot: &Value,
        out: &mut TextBuilder,
    ) -> Result<()> {
        let name = frame.template.string(literal).as_text().cloned().unwrap_or_default();
        let undefined =
            |_| Error::new(ErrorKind::NoTemplate, text!["template ", quoted(&name), " not defined"]);
        let body = self.find(&name).map_err(undefined)?;
        let dot =
            argument.map_or(Ok(Data::NoValue.into()), |pipeline| self.pipeline(frame, pipeline, dot))?;
        self.call(Caller { name: Some(name), span: frame.template.span(literal.place) }, &body, &dot, out)
    }

    pub(super) fn include(&mut self, name: &Value, dot: Value, span: Span) -> Result<Value> {
        let text = name.as_text().cloned().unwrap_or_default();
        if let Some(why) = text.unknown() {
            return Ok(Text::hole(why, text.mark()).into());
        }
        let body = self.find(&text).map_err(|error| error.in_call_of("include").blaming(name))?;
        let was_guessing = self.context.guessing;
        self.context.guessing |= name.whole_mark().guess;
        let included = self.call_for_text(Caller { name: Some(text), span }, &body, dot);
        self.context.guessing = was_guessing;
        included
    }

    pub(super) fn tpl(&mut self, source: &Value, dot: Value, span: Span) -> Result<Value> {
        let text = source.as_text().cloned().unwrap_or_default();
        self.context.charge(text.len())?;
        let mut result =
            if text.as_str().contains("{{") { self.run_tpl(&text, dot, span)? } else { text.into() };
        result.mark.guess |= source.mark.guess;
        if let Data::String(text) = &mut result.data {
            *text = without_no_value(text)?;
        }
        Ok(result)
    }

    fn run_tpl(&mut self, text: &Text, dot: Value, span: Span) -> Result<Value> {
        let template = Arc::new(self.parse_tpl(text, span)?);
        if text.pieces().any(|piece| piece.hole.is_some() && !template.tree().is_text(&piece.range)) {
            return Ok(text.derive(str::to_owned).into());
        }
        let mut local = TemplateSet::new();
        local.add_definitions(&template);
        self.local_sets.push(local);
        let body = Body { nodes: template.tree().body, template };
        let result = self.call_for_text(Caller { name: None, span }, &body, dot);
        self.local_sets.pop();
        result
    }

    fn parse_tpl(&mut self, text: &Text, span: Span) -> Result<Template> {
        if let Some(tree) = self.tpl_trees.get(text) {
            return Ok(Template::with_tree(text.clone(), tree.clone()));
        }
        // A tree is many times the size of its source, and is kept.
        self.context.charge(text.len() * 64)?;
        let template = Template::parse(text.clone()).map_err(|mut error| {
            error.stack = self.callers.iter().cloned().chain([Caller { name: None, span }]).rev().collect();
            error
        })?;
        self.tpl_trees.insert(text.clone(), template.tree().clone());
        Ok(template)
    }
}

fn quoted(name: &Text) -> Text {
    let mut quoted = TextBuilder::new();
    push_quoted(&mut quoted, name);
    quoted.finish()
}
