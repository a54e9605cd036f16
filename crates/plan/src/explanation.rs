//! Why something is unknown, down to what set it off.

use std::collections::HashSet;
use std::sync::Arc;

use tfvalues_source::Span;

/// Something that is unknown or is about to change.
#[derive(Debug)]
pub struct Explanation {
    /// A resource, a data source, `var.region` or `timestamp()`.
    pub address: String,
    /// The rest of the sentence that starts with the address: "will be updated (tags)".
    pub state: String,
    /// It only hands on what its causes do, as a deferred read does.
    pub is_relay: bool,
    pub causes: Vec<Because>,
    pub remedy: Option<String>,
    /// How many explanations its longest chain of causes has, with itself.
    pub(crate) chain_length: usize,
}

/// The step from something unknown to what it waits for.
#[derive(Clone, Debug)]
pub struct Because {
    /// What ties the two: "module.app has depends_on".
    pub tie: Hop,
    /// The locals, inputs and outputs between them, nearest first.
    pub way: Vec<Hop>,
    /// What the attribute that is read held the last time: "`cores` was 2".
    pub precedent: Option<String>,
    pub explanation: Arc<Explanation>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    pub text: String,
    pub span: Span,
}

/// A cause worth naming, and the addresses on the way to it.
#[derive(Clone, Debug)]
pub struct Root<'a> {
    pub explanation: &'a Explanation,
    pub via: Vec<&'a str>,
}

impl Explanation {
    pub(crate) fn new(address: &str, state: impl Into<String>) -> Explanation {
        Explanation {
            address: address.to_owned(),
            state: state.into(),
            is_relay: false,
            causes: Vec::new(),
            remedy: None,
            chain_length: 0,
        }
    }
}

impl Hop {
    pub(crate) fn new(text: impl Into<String>, span: Span) -> Hop {
        Hop { text: text.into(), span }
    }
}

impl Because {
    /// The first real cause on every chain. If there is one only, and it was itself set off by one
    /// thing, that follows it.
    pub fn roots(causes: &[Because]) -> Vec<Root<'_>> {
        let mut roots = ends(causes, &|explanation| !explanation.is_relay);
        if let [nearest] = roots.as_slice()
            && let [furthest] = ends(causes, &|_| false).as_slice()
            && furthest.explanation.address != nearest.explanation.address
        {
            roots.push(furthest.clone());
        }
        roots
    }
}

/// Follows every chain until it ends or `stops` holds.
fn ends<'a>(causes: &'a [Because], stops: &dyn Fn(&Explanation) -> bool) -> Vec<Root<'a>> {
    let starts = |causes: &'a [Because], via: &[&'a str]| {
        Vec::from_iter(
            causes.iter().rev().map(|cause| Root { explanation: &cause.explanation, via: via.to_vec() }),
        )
    };
    let (mut pending, mut seen, mut found) = (starts(causes, &[]), HashSet::new(), Vec::new());
    while let Some(mut root) = pending.pop() {
        if !seen.insert(&root.explanation.address) {
            continue;
        }
        if root.explanation.causes.is_empty() || stops(root.explanation) {
            found.push(root);
        } else {
            root.via.push(&root.explanation.address);
            pending.extend(starts(&root.explanation.causes, &root.via));
        }
    }
    found
}
