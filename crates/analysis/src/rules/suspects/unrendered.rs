//! Templates that nothing renders.

use std::ops::Range;

use tfvalues_data::Node;
use tfvalues_source::{Diagnostic, KeyPath, Mark, Rule, Span, Text, rule, text};

use super::{Harm, Suspect};
use crate::finding::Finding;
use crate::release::Release;
use crate::trial::Outcome;
use crate::{blame, quote};

pub(super) static RULES: &[&Rule] = &[&UNRENDERED_TEMPLATE];

rule! {
    /// A placeholder reaches the cluster as it is written.
    ///
    /// `file` does not fill in `${region}`, as `templatefile` does. It is reported where the name is a variable
    /// of the root or starts with `var.` or `local.`, and in a `.tftpl` or `.tpl` file.
    ///
    /// Helm renders `{{ .Release.Name }}` in a value only where the chart passes that value to `tpl`. Write the
    /// result in Terraform instead.
    UNRENDERED_TEMPLATE = Warning("unrendered-template");
}

/// Other programs have `{{ }}` too, but not these.
const HELM_NAMES: [&str; 3] = [".Release.", ".Values.", ".Chart."];

pub(super) fn find(release: &Release, outcome: Option<&Outcome>, suspects: &mut Vec<Suspect>) {
    release.values.tree.walk(&mut |path, node| {
        // A longer text is a script or configuration, with placeholders for its own reader.
        let Some(text) = node.as_text().filter(|text| !text.as_str().trim_end().contains('\n')) else {
            return;
        };
        let found = of_terraform(release, path, text).or_else(|| of_helm(release, outcome?, path, text));
        suspects
            .extend(found.map(|found| Suspect::new(Finding::new(found, &node.mark), path, Harm::Certain)));
    });
}

fn between(text: &str, opener: &str, closer: &str) -> Option<Range<usize>> {
    let start = text.find(opener)?;
    Some(start..start + text[start..].find(closer)? + closer.len())
}

fn message(release: &Release, path: &KeyPath, placeholder: &Text) -> Text {
    text![quote::path(&release.values.tree, path), " arrives with `", quote::brief(placeholder), "` in it"]
}

/// The call to `file` that a text came from, unless it was rendered afterwards.
fn plain_read(mark: &Mark) -> Option<Span> {
    mark.origin.call_to("file").filter(|_| mark.origin.call_to("templatestring").is_none())
}

fn of_terraform(release: &Release, path: &KeyPath, text: &Text) -> Option<Diagnostic> {
    let placeholder = text.slice(between(text.as_str(), "${", "}")?);
    let (mark, name) = (placeholder.mark(), placeholder.known()?.trim_matches(['$', '{', '}', ' ']));
    let (call, file) = (plain_read(&mark)?, release.sources.get(mark.span().file)?);
    let is_template = file.path.extension().is_some_and(|ending| ending == "tftpl" || ending == "tpl");
    let is_terraforms = name.starts_with("var.")
        || name.starts_with("local.")
        || release.configuration.variable(name).is_some()
        || (is_template && name.starts_with(|first: char| first.is_ascii_lowercase()));
    let diagnostic = Diagnostic::new(&UNRENDERED_TEMPLATE, message(release, path, &placeholder))
        .at(mark.origin.blame(), "nothing fills this in")
        .help("read the file with `templatefile`, and pass it the value");
    is_terraforms.then(|| blame::also(release.sources, diagnostic, call, "this reads it as plain text"))
}

fn of_helm(release: &Release, outcome: &Outcome, path: &KeyPath, text: &Text) -> Option<Diagnostic> {
    let placeholder = text.slice(between(text.as_str(), "{{", "}}")?);
    let action = placeholder.known().filter(|action| HELM_NAMES.iter().any(|name| action.contains(name)))?;
    let holds_it = |node: &Node| {
        let is_from_here =
            |text: &Text| text.pieces().any(|piece| blame::values_path(&piece.mark()).as_ref() == Some(path));
        node.as_text().is_some_and(|text| text.as_str().contains(action) && is_from_here(text))
    };
    // A custom resource may carry the values of another chart, which are rendered later.
    let is_built_in = |object: &&Node| {
        let group = object.get("apiVersion").and_then(Node::as_str).and_then(|name| name.split_once('/'));
        group.is_none_or(|(group, _)| !group.contains('.') || group.ends_with(".k8s.io"))
    };
    let mut objects = outcome.rendering.manifests.iter().map(|manifest| manifest.node()).filter(is_built_in);
    objects.find(|object| object.any(&holds_it))?;
    let diagnostic = Diagnostic::new(&UNRENDERED_TEMPLATE, message(release, path, &placeholder))
        .help("write the result itself, from Terraform's own values");
    Some(release.at_value(diagnostic, path, "the chart does not pass this to `tpl`"))
}
