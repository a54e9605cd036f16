//! What the author of a `set` meant, and how to say it instead.

use tfvalues_data::Node;
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_source::{Diagnostic, KeyPath, Rule, Span, Text, rule, text};

use crate::provider::{AppliedSet, Set, SetKind};
use crate::release::Release;
use crate::{blame, tree};

pub(super) static RULES: &[&Rule] = &[&SET_STRUCTURE, &SET_VALUE_SPLIT];

rule! {
    /// A map or list is passed through `set`, which takes only single values.
    ///
    /// Terraform refuses an object there. Helm's parser reads the braces and commas of JSON as its own syntax,
    /// and YAML text stays one string. Structures go through `values`:
    ///
    /// ```hcl
    /// values = [yamlencode({ operator = { affinity = local.affinity } })]
    /// ```
    pub(super) SET_STRUCTURE = Error("set-structure");

    /// Helm cuts the value of a `set` at a comma.
    ///
    /// It reads `zones=a,b` as two assignments and refuses the second. `a,other=2` is accepted and sets the
    /// top-level key `other`. Escape each comma, or pass the value through `values`.
    ///
    /// ```hcl
    /// value = replace(join(",", var.zones), ",", "\\,")
    /// ```
    pub(super) SET_VALUE_SPLIT = Error("set-value-split");
}

pub(super) const ESCAPE_COMMAS: &str =
    r#"escape each comma as `\\,`, as `replace(…, ",", "\\,")` does, or pass the value through `values`"#;

/// A text may have been encoded on top of being YAML already, but hardly twice.
const MAX_ENCODINGS: usize = 2;

pub(super) fn has_bare_comma(value: &str) -> bool {
    value.replace("\\\\", "").replace("\\,", "").contains(',')
}

/// What a text holds if it is read as YAML or JSON, unless that is a string again.
pub(super) fn decoded(text: &Text) -> Option<Node> {
    let mut node = Node::string(text);
    for _ in 0..MAX_ENCODINGS {
        let Some(text) = node.as_text() else { break };
        node = yaml::decode(text, Dialect::Helm).ok()?.root;
    }
    (node.as_text().is_none() && !node.is_null() && node.own_unknown().is_none()).then_some(node)
}

/// The structure in a set's value, if that is clearly one: JSON, or YAML of several lines.
pub(super) fn structure_in_set(applied: &AppliedSet) -> Option<Node> {
    let value = &applied.value;
    let is_clear = json::decode(value, Numbers::Float).is_ok() || value.as_str().contains('\n');
    decoded(value).filter(|node| is_clear && applied.set.kind != SetKind::List && tree::is_structure(node))
}

/// Points a diagnostic at a set's value.
pub(super) fn at_set(
    release: &Release,
    set: &Set,
    diagnostic: Diagnostic,
    label: impl Into<Text>,
) -> Diagnostic {
    let diagnostic = diagnostic.at(release.set_value_span(set), label);
    blame::with_trace(release.sources, diagnostic, &set.given.mark, Span::NONE)
}

/// The advice to pass a structure through `values`, with the entry to write.
pub(super) fn move_to_values(set: &Set, path: &KeyPath) -> Text {
    let keys: Option<Vec<&str>> = path.0.iter().map(|segment| segment.as_key()).collect();
    let Some(keys) = keys.filter(|_| !set.name.has_secret()) else {
        return "pass it through `values` instead".into();
    };
    let nested = keys
        .iter()
        .rev()
        .fold("…".to_owned(), |inner, key| format!("{{ {} = {inner} }}", tfvalues_hcl::quote_key(key)));
    text!["pass the structure itself through `values`: `values = [yamlencode(", nested, ")]`"]
}
