//! Turns a value's trace into the places and the path that a finding shows.

use tfvalues_data::Node;
use tfvalues_source::{Change, Diagnostic, FileKind, KeyPath, Mark, Sources, Span, Step, StepKind, Text};

use crate::release::Release;
use crate::tree;

/// The key of the user's values that a mark came through.
pub(crate) fn values_path(mark: &Mark) -> Option<KeyPath> {
    mark.origin.steps().into_iter().find_map(|step| match &step.kind {
        StepKind::Key(path) => Some(path.clone()),
        _ => None,
    })
}

/// Where a template last printed the value.
pub(crate) fn printed_at(mark: &Mark) -> Span {
    let steps = mark.origin.steps();
    steps.iter().rfind(|step| matches!(step.kind, StepKind::Printed)).map_or(Span::NONE, |step| step.span)
}

/// The part of a span that lies on its first line, so that a label stays tight.
pub(crate) fn first_line(sources: &Sources, span: Span) -> Span {
    let Some(file) = sources.get(span.file) else { return span };
    let line = file.slice(span).lines().next().unwrap_or_default();
    span.part(0..line.trim_end().len())
}

pub(crate) fn share_line(sources: &Sources, a: Span, b: Span) -> bool {
    let line = |span| sources.locate(span).map(|place| place.line);
    a.file == b.file && line(a) == line(b)
}

/// Adds a place, unless its line is already shown.
pub(crate) fn also(
    sources: &Sources,
    diagnostic: Diagnostic,
    span: Span,
    message: impl Into<Text>,
) -> Diagnostic {
    let mut shown = std::iter::once(&diagnostic.label).chain(&diagnostic.related);
    if shown.any(|label| share_line(sources, label.span, span)) {
        return diagnostic;
    }
    diagnostic.related(first_line(sources, span), message)
}

fn describe(change: &Change) -> &'static str {
    match change {
        Change::Unified { .. } => "made a string here, to match its neighbours",
        Change::MayBeUnified => "perhaps made a string here, to match an unknown neighbour",
        Change::Constrained { .. } => "made a string by this type",
        Change::OptionalLeftOut => "null when it is left out",
        Change::MergedShallowly { .. } => "merged here",
        Change::Repeated { .. } => "given again here",
        Change::FellBack { .. } => "taken because this key is not there",
        Change::Defaulted => "replaced by this default",
        Change::Respelt { .. } | Change::SetTyped { .. } => "retyped here",
    }
}

/// Adds where the value was changed, and where it was last used on the Terraform side.
pub(crate) fn with_trace(
    sources: &Sources,
    mut diagnostic: Diagnostic,
    mark: &Mark,
    key: Span,
) -> Diagnostic {
    diagnostic = also(sources, diagnostic, mark.origin.blame(), "written here");
    if let Some((change, span)) = mark.origin.changes().filter(|(_, span)| span.is_supplied()).last() {
        diagnostic = also(sources, diagnostic, span, describe(change));
    }
    if key.file.kind() == Some(FileKind::Config) {
        diagnostic = also(sources, diagnostic, key, "given to this key");
    }
    let steps = mark.origin.steps();
    let is_use = |kind: &StepKind| matches!(kind, StepKind::Named(_) | StepKind::Spliced);
    if let Some(step) =
        steps.iter().rfind(|step| is_use(&step.kind) && step.span.file.kind() == Some(FileKind::Config))
    {
        diagnostic = also(sources, diagnostic, step.span, "used here");
    }
    diagnostic
}

/// A value's way, a hop each, as far as its mark has come.
pub fn way(sources: &Sources, mark: &Mark) -> Vec<String> {
    let hop = |step: &Step| match &step.kind {
        StepKind::Named(name) | StepKind::Passed(name) => Some(name.to_string()),
        StepKind::Function(name) => Some(format!("{name}()")),
        StepKind::Key(_) if mark.secret => Some("values".to_owned()),
        StepKind::Key(path) => Some(format!("values {path}")),
        StepKind::Printed | StepKind::Spliced | StepKind::BuiltFromBlank(_) | StepKind::Changed(_) => None,
    };
    let mut hops: Vec<String> = mark.origin.steps().into_iter().filter_map(hop).collect();
    hops.dedup();
    hops.extend(sources.locate(printed_at(mark)).map(|place| {
        let path = place.path.to_string_lossy();
        format!("{}:{}", &path[path.rfind("templates/").unwrap_or(0)..], place.line)
    }));
    hops
}

impl Release<'_> {
    pub(crate) fn key_span(&self, path: &KeyPath) -> Span {
        self.values.tree.key_at(path).map_or(Span::NONE, |key| key.mark().origin.blame())
    }

    /// Points a diagnostic at the user's value at `path`.
    pub(crate) fn at_value(
        &self,
        diagnostic: Diagnostic,
        path: &KeyPath,
        label: impl Into<Text>,
    ) -> Diagnostic {
        let Some(node) = self.values.tree.at(path) else { return diagnostic.at(self.header(), label) };
        let key = self.key_span(path);
        let set = self
            .set_at(path)
            .filter(|applied| applied.path.as_ref().is_some_and(|set| path.starts_with(set)));
        let written = set.and_then(|applied| self.own_value_span(&applied.set));
        let span = written.unwrap_or_else(|| self.value_span(node, key));
        let diagnostic = diagnostic.at(first_line(self.sources, span.or(self.header())), label);
        with_trace(self.sources, diagnostic, &node.mark, if written.is_some() { Span::NONE } else { key })
    }

    /// A structure is known by its key. Of a string's pieces, the one beside its key was put together there.
    fn value_span(&self, node: &Node, key: Span) -> Span {
        let written = node.mark.origin.blame();
        if tree::is_structure(node) && key.blame_rank() <= written.blame_rank() {
            return key;
        }
        let pieces = node.as_text().into_iter().flat_map(Text::pieces).map(|piece| piece.span());
        let beside_key = pieces.filter(|span| share_line(self.sources, *span, key)).reduce(Span::to);
        let span = beside_key.filter(|span| span.blame_rank() <= written.blame_rank()).unwrap_or(written);
        let is_out_of_reach =
            key.blame_rank() < span.blame_rank() && span.file.kind() != Some(FileKind::Argument);
        if span.range().is_empty() || is_out_of_reach { key.or(span) } else { span }
    }

    /// Points a diagnostic at the user's key that `path` ends in.
    pub(crate) fn at_key(
        &self,
        diagnostic: Diagnostic,
        path: &KeyPath,
        label: impl Into<Text>,
    ) -> Diagnostic {
        let Some(key) = self.values.tree.key_at(path) else { return self.at_value(diagnostic, path, label) };
        with_trace(self.sources, diagnostic.at(self.place_of_key(key), label), &key.mark(), Span::NONE)
    }

    fn place_of_key(&self, key: &Text) -> Span {
        let pieces = key.pieces().map(|piece| piece.mark().origin.blame());
        let whole =
            pieces.reduce(|all, next| if share_line(self.sources, all, next) { all.to(next) } else { all });
        first_line(self.sources, whole.unwrap_or_default().or(self.header()))
    }

    /// Where each of the user's keys is written, as [`Release::at_key`] shows it.
    pub(crate) fn places_of_keys(&self) -> Vec<Span> {
        let mut places = Vec::new();
        self.values.tree.walk(&mut |_, node| {
            places.extend(
                node.as_map().into_iter().flat_map(|map| map.iter()).map(|(key, _)| self.place_of_key(key)),
            );
        });
        places
    }
}
