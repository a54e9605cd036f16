//! What the author of a value meant, and how to say it instead.

use tfvalues_data::json::{self, Numbers, Style};
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Node, Value};
use tfvalues_source::{Diagnostic, KeyPath, Rule, Span, Text, rule, text};

use crate::provider::{AppliedSet, Set, SetKind, string_of};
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

const ESCAPE_COMMAS: &str =
    r#"escape each comma as `\\,`, as `replace(…, ",", "\\,")` does, or pass the value through `values`"#;

/// A text may have been encoded on top of being YAML already, but hardly twice.
const MAX_ENCODINGS: usize = 2;

pub(super) fn has_bare_comma(value: &str) -> bool {
    value.replace("\\\\", "").replace("\\,", "").contains(',')
}

/// A value as one string: a list of scalars joined with commas, and any other structure as JSON.
pub(super) fn as_string(node: &Node) -> Option<Node> {
    let scalar = |node: &Node| string_of(node).filter(|_| !tree::is_structure(node));
    let joined = || {
        let items: Vec<Text> = node.as_list()?.iter().map(scalar).collect::<Option<_>>()?;
        items.into_iter().reduce(|all, item| text![all, ",", item])
    };
    let encoded = || tree::is_structure(node).then(|| json::encode(node, Style::Compact));
    scalar(node).or_else(joined).or_else(encoded).map(Node::string)
}

/// The items of a list that is written as one string: `a,b`, or the command line `--a --b`.
pub(super) fn as_items(text: &Text) -> Option<Node> {
    let flat = text.known()?;
    let separator = [',', ' '].into_iter().find(|separator| flat.contains(*separator))?;
    let item = |item: &str| Node::string(Text::new(item.trim(), text.mark()));
    (separator == ',' || flat.starts_with('-'))
        .then(|| Node::new(Value::List(flat.split(separator).map(item).collect()), text.mark()))
}

/// A list with the items of the lists in it, if it has any.
pub(super) fn flattened(list: &Node) -> Option<Node> {
    let items = list.as_list().filter(|items| items.iter().any(|item| item.as_list().is_some()))?;
    let flat = items.iter().flat_map(|item| item.as_list().unwrap_or(std::slice::from_ref(item)));
    Some(Node::new(Value::List(flat.cloned().collect()), list.mark.clone()))
}

/// What stands between the quotes, if the text is one quoted string and holds no others.
pub(super) fn unquoted(text: &Text) -> Option<Text> {
    let whole = text.as_str().trim_end();
    let inside = ['"', '\''].iter().find_map(|quote| whole.strip_prefix(*quote)?.strip_suffix(*quote))?;
    (!inside.is_empty() && !inside.contains(['"', '\''])).then(|| text.slice(1..1 + inside.len()))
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

/// What a set's value was meant as, if its commas are its own: a list where the chart has one, or else a string.
pub(super) fn uncut(applied: &AppliedSet, default: Option<&Node>) -> (Node, &'static str) {
    let wants_list = default.is_some_and(|default| default.as_list().is_some());
    match as_items(&applied.value) {
        _ if applied.set.kind == SetKind::List => (applied.set.given.clone(), ESCAPE_COMMAS),
        Some(items) if wants_list => (items, "pass the list itself through `values`, or put it in braces"),
        _ => (Node::string(&applied.value), ESCAPE_COMMAS),
    }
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
