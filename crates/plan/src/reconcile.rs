//! Fills a plan's unknowns in from the source. Whatever the plan knows outranks the source.

use tfvalues_data::{Node, Value};
use tfvalues_source::Mark;

use crate::secrets::{Secrecy, has_secret, make_secret, revealed};

/// Whether the two could be the same value. Providers fill in what is null or left out.
pub(crate) fn agrees(planned: &Node, written: &Node) -> bool {
    match (&planned.value, &written.value) {
        (Value::Unknown(_), _) | (_, Value::Unknown(_) | Value::Null) => true,
        _ if written.mark.guess => true,
        (Value::Map(planned), Value::Map(written)) => written
            .iter()
            .all(|(key, member)| agrees(planned.get(key.as_str()).unwrap_or(&Node::default()), member)),
        (Value::List(planned), Value::List(written)) => {
            let written = as_many(written, planned.len());
            planned.len() == written.len() && counterparts(planned, &written).iter().all(Option::is_some)
        }
        (Value::Null, Value::List(items)) => items.is_empty(),
        (_, Value::String(written)) if written.has_holes() => true,
        _ => planned == written || spelling(planned).is_some_and(|it| Some(it) == spelling(written)),
    }
}

/// What Terraform converts a scalar to when a string is wanted.
fn spelling(node: &Node) -> Option<String> {
    match &node.value {
        Value::String(text) => Some(text.as_str().to_owned()),
        Value::Bool(bool) => Some(bool.to_string()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The written items, less the repeated blocks if the plan has fewer, since a set holds each only once.
fn as_many(written: &[Node], planned: usize) -> Vec<&Node> {
    let is_repeated = |at: usize| {
        written.len() > planned && written[at].as_map().is_some() && written[..at].contains(&written[at])
    };
    (0..written.len()).filter(|at| !is_repeated(*at)).map(|at| &written[at]).collect()
}

/// The written item for each planned one. Blocks may be a set, which a plan lists in its own order.
fn counterparts<'a>(planned: &[Node], written: &[&'a Node]) -> Vec<Option<&'a Node>> {
    let mut free: Vec<Option<&Node>> = written.iter().copied().map(Some).collect();
    let mut found = vec![None; planned.len()];
    // Those with unknowns fit more places, so they choose last.
    let mut order: Vec<usize> = (0..planned.len()).collect();
    order.sort_by_cached_key(|at| planned[*at].has_unknown());
    for at in order {
        let item = &planned[at];
        let fits = |other: &usize| free.get(*other).copied().flatten().is_some_and(|it| agrees(item, it));
        let elsewhere = 0..if item.as_map().is_some() { written.len() } else { 0 };
        found[at] = std::iter::once(at).chain(elsewhere).find(fits).and_then(|other| free[other].take());
    }
    found
}

/// The planned value, with the source's trace wherever the two agree and its value where the plan has none.
pub(crate) fn reconcile(planned: &Node, written: &Node, secrecy: Secrecy) -> Node {
    let mut node = match (&planned.value, &written.value) {
        (Value::Unknown(_), Value::Null) => return planned.clone(),
        (Value::Unknown(_), _) => written.clone(),
        (Value::Map(map), Value::Map(_)) => {
            let member =
                |key: &str, member| written.get(key).map(|written| reconcile(member, written, secrecy));
            let members =
                map.iter().map(|(key, it)| (key.clone(), member(key.as_str(), it).unwrap_or(it.clone())));
            return Node::new(Value::Map(members.collect()), planned.mark.clone());
        }
        (Value::List(items), Value::List(written_items)) => {
            let written_items = as_many(written_items, items.len());
            if items.len() != written_items.len() {
                return untraced(planned, written);
            }
            // One secret in a set of blocks makes the plan call all of them sensitive.
            let is_spread = planned.mark.secret && secrecy == Secrecy::Traced && has_secret(written);
            let pairs = items.iter().zip(counterparts(items, &written_items)).zip(written_items);
            let item = |((item, counterpart), in_place): ((&Node, Option<&Node>), &Node)| match counterpart {
                Some(written) if is_spread && item.as_map().is_some() => {
                    reconcile(&revealed(item), written, secrecy)
                }
                Some(written) => reconcile(item, written, secrecy),
                None => untraced(item, in_place),
            };
            return Node::new(Value::List(pairs.map(item).collect()), planned.mark.clone());
        }
        _ if planned == written && !written.mark.guess => written.clone(),
        _ if written.has_unknown() || !agrees(planned, written) => return untraced(planned, written),
        _ => planned.within(&Mark { guess: false, ..written.mark.clone() }),
    };
    if planned.mark.secret && (secrecy == Secrecy::Whole || !has_secret(&node)) {
        make_secret(&mut node);
    }
    node
}

/// The planned value alone. The plan misses some secrets, so the source's still count.
pub(crate) fn untraced(planned: &Node, written: &Node) -> Node {
    planned.within(&Mark { secret: has_secret(written), ..Mark::NONE })
}
