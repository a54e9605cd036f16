//! Nulls that delete a chart's default without anyone having asked.

use tfvalues_data::Node;
use tfvalues_source::{Change, Diagnostic, KeyPath, Rule, Severity, rule, text};

use super::{Harm, Suspect};
use crate::finding::{Finding, Remedy};
use crate::quote;
use crate::release::Release;
use crate::trial::Outcome;

pub(super) static RULES: &[&Rule] = &[&NULL_DELETES_DEFAULT];

rule! {
    /// A null that stands for "not set" deletes the chart's default.
    ///
    /// To Terraform null means "leave it as it is". To Helm it means "remove this key". Such nulls come from an
    /// `optional()` attribute that was left out, a variable's default, a conditional, or a YAML key with
    /// nothing after it. A `null` that is written right at its key is taken to be meant. Leave the key out:
    ///
    /// ```hcl
    /// resources = { for key, value in var.resources : key => value if value != null }
    /// ```
    NULL_DELETES_DEFAULT = Warning("null-deletes-default");
}

pub(super) fn find(release: &Release, outcome: &Outcome, suspects: &mut Vec<Suspect>) {
    let values = &release.values.tree;
    values.walk(&mut |path, node| {
        let is_in_list = || path.0.iter().any(|segment| segment.as_key().is_none());
        let Some(default) =
            node.is_null().then(|| outcome.default_at(path)).flatten().filter(|_| !is_in_list())
        else {
            return;
        };
        let is_optional =
            node.mark.origin.changes().any(|(change, _)| matches!(change, Change::OptionalLeftOut));
        let label = if is_optional {
            "an optional attribute is left out here, so it is null"
        } else {
            "this is null"
        };
        let message = text!["a null deletes the chart's default for ", quote::path(values, path)];
        let diagnostic = Diagnostic::new(&NULL_DELETES_DEFAULT, message)
            .note(text!["the default was ", quote::value(default)])
            .help("leave the key out when there is no value for it")
            .at_most(if is_spelt_out(release, path, node) { Severity::Note } else { Severity::Warning });
        // What an interpolation left empty has no trace, so it counts as something missing.
        let rests_on = Some(node.mark.clone()).filter(|mark| !mark.span().range().is_empty());
        let finding = Finding::resting_on(release.at_value(diagnostic, path, label), rests_on);
        suspects.push(Suspect::new(finding.perhaps(Remedy::Remove(path.clone())), path, Harm::Possible));
    });
}

/// Whether the null is written right at its key, or is the word that `set` takes for it.
fn is_spelt_out(release: &Release, path: &KeyPath, null: &Node) -> bool {
    let between = || {
        let (key, null) = (release.values.tree.key_at(path)?.mark().span(), null.mark.span());
        let file = release.sources.get(key.file).filter(|_| key.file == null.file)?;
        let written = file.text.get(key.end as usize..null.end as usize)?;
        let word = written.trim_start_matches(['"', '\'', '=', ':', ' ', '\t']);
        Some(word == "~" || word.eq_ignore_ascii_case("null"))
    };
    release.set_at(path).is_some() || between().unwrap_or(false)
}
