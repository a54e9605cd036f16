//! Makes unknown what is only guessed.

use tfvalues_data::{Node, Value};
use tfvalues_source::{Change, Reason, Unknown};

use crate::secrets::has_secret;

/// Whether its value is certain, though Terraform may yet make a string of it.
pub(crate) fn is_only_type_guessed(node: &Node) -> bool {
    node.mark.guess && node.mark.origin.changes().any(|(change, _)| matches!(change, Change::MayBeUnified))
}

/// The tree with its guesses put down to its own unknowns.
pub(crate) fn settled(tree: &Node) -> Node {
    let mut tree = tree.clone();
    if tree.any(&|node| node.mark.guess) {
        let fallback = || Unknown::new(Reason::Unsupported, "an expression here", tree.mark.origin.clone());
        let unknown = tree.all_unknowns().unwrap_or_else(fallback);
        settle(&mut tree, &unknown);
    }
    tree
}

/// Makes every guess unknown, unless an open map above it already says that it may be overridden.
pub(crate) fn settle(node: &mut Node, unknown: &Unknown) {
    if node.own_unknown().is_some() {
        return;
    }
    if !node.any(&|inner| !inner.mark.guess || is_only_type_guessed(inner)) {
        node.mark.secret = has_secret(node);
        node.value = Value::Unknown(node.all_unknowns().unwrap_or(unknown.clone()));
    }
    match &mut node.value {
        Value::Map(map) => map.entries.values_mut().for_each(|member| settle(member, unknown)),
        Value::List(items) => items.iter_mut().for_each(|item| settle(item, unknown)),
        _ => {}
    }
}
