//! One instance of `helm_release`, evaluated.

use std::sync::Arc;

use tfvalues_hcl::{Block, Body, ExprKind};
use tfvalues_source::{FileKind, KeyPath, Sources, Span};
use tfvalues_terraform::{Configuration, Form, Instance, Majors, Mode};

use crate::provider::{
    self, ADDRESS, AppliedSet, Arguments, LOGIN, Major, RENDERING, Set, SetKind, UserValues, VALUES,
};
use crate::{blame, tree};

pub(crate) const RELEASE_TYPES: &[(Mode, &str)] =
    &[(Mode::Managed, "helm_release"), (Mode::Data, "helm_template")];

/// Provider 2 takes these as blocks, and provider 3 as attributes.
pub(crate) const RESHAPED: [&str; 4] = ["set", "set_list", "set_sensitive", "postrender"];

pub struct Release<'a> {
    pub address: String,
    pub arguments: Arguments,
    /// `None` if nothing tells.
    pub major: Option<Major>,
    pub values: UserValues,
    /// The lock or constraint that decides `major`, if one does.
    pub(crate) major_decided_at: Span,
    pub(crate) block: Arc<Block>,
    pub(crate) provider_block: Option<Arc<Block>>,
    /// Each of the [`RESHAPED`] arguments that is written, and how.
    pub(crate) forms: Vec<(&'static str, Form)>,
    /// That of the root.
    pub(crate) configuration: &'a Configuration,
    pub(crate) sources: &'a Sources,
}

impl<'a> Release<'a> {
    /// Evaluates a release. Unless `majors` leaves only one provider, its syntax says which runs.
    pub(crate) fn read(
        instance: &Instance<'_>,
        configuration: &'a Configuration,
        majors: &Majors,
        sources: &'a Sources,
    ) -> Release<'a> {
        let arguments = Arguments::evaluated(instance, &[ADDRESS, LOGIN, VALUES, RENDERING]);
        hide_secrets(&arguments, sources);
        let forms: Vec<_> =
            RESHAPED.into_iter().filter_map(|name| Some((name, instance.argument(name)?.form))).collect();
        let written_for =
            forms.first().map(|(_, form)| if *form == Form::Blocks { Major::V2 } else { Major::V3 });
        let provider_block = instance.provider().map(|provider| provider.block().clone());
        let major = match majors.possible[..] {
            [2] => Some(Major::V2),
            [3] => Some(Major::V3),
            _ => written_for.or_else(|| major_of_provider(provider_block.as_ref()?)),
        };
        let values = provider::values(&arguments, major);
        Release {
            address: instance.address().to_owned(),
            arguments,
            major,
            values,
            major_decided_at: majors.decided_at,
            block: instance.block().clone(),
            provider_block,
            forms,
            configuration,
            sources,
        }
    }

    pub(crate) fn header(&self) -> Span {
        self.block.header()
    }

    /// Where an argument's expression is written, or else its name, or else the release.
    pub(crate) fn argument_span(&self, name: &str) -> Span {
        let written = self.block.body.attribute(name).map(|attribute| attribute.value.span);
        written.unwrap_or(self.arguments.name_span(name)).or(self.header())
    }

    /// The last set that wrote `path`, or something above or below it.
    pub(crate) fn set_at(&self, path: &KeyPath) -> Option<&AppliedSet> {
        let writes =
            |applied: &&AppliedSet| applied.path.as_ref().is_some_and(|set| tree::are_related(set, path));
        self.values.sets.iter().rfind(writes)
    }

    /// The expression of a set's value, if the user wrote that set out, as opposed to passing its name and
    /// value to something that makes sets.
    pub(crate) fn own_value_span(&self, set: &Set) -> Option<Span> {
        let is_written_out = set.name.pieces().any(|piece| set.span.contains(piece.span()));
        let is_own = set.span.file.kind() == Some(FileKind::Config) && is_written_out;
        is_own.then(|| value_after(&self.block.body, set.value_key).unwrap_or(set.value_key))
    }

    /// The best place to show a set's value.
    pub(crate) fn set_value_span(&self, set: &Set) -> Span {
        let span = self.own_value_span(set).unwrap_or(set.given.mark.origin.blame()).or(set.value_key);
        blame::first_line(self.sources, span.or(self.header()))
    }
}

fn major_of_provider(block: &Block) -> Option<Major> {
    let body = &block.body;
    body.attribute("kubernetes").map(|_| Major::V3).or(body.blocks_of("kubernetes").next().map(|_| Major::V2))
}

/// The expression of the attribute or object item whose name is at `key`.
fn value_after(body: &Body, key: Span) -> Option<Span> {
    let mut found = None;
    for attribute in body.attributes.iter().filter(|attribute| attribute.span().contains(key)) {
        found = Some(attribute.value.span);
        attribute.value.walk(&mut |expr| {
            if let ExprKind::Object(items) = &expr.kind {
                found = items
                    .iter()
                    .find(|item| item.key.span.contains(key))
                    .map(|item| item.value.span)
                    .or(found);
            }
        });
    }
    found.or_else(|| value_after(&body.blocks.iter().find(|block| block.span().contains(key))?.body, key))
}

/// Keeps the literals behind the arguments that the provider calls sensitive out of quoted lines.
fn hide_secrets(arguments: &Arguments, sources: &Sources) {
    let kinds = SetKind::ALL.into_iter().filter(|kind| kind.is_secret());
    let sets = kinds.filter_map(|kind| arguments.get(kind.argument())?.as_list()).flatten();
    for secret in sets.filter_map(|set| set.get("value")).chain(arguments.get("repository_password")) {
        tfvalues_expr::Value::from_node(secret).sensitive(sources);
    }
}
