//! Evaluates an instance's arguments again, to fill in what its plan leaves unknown.

use tfvalues_data::{Map, Node};
use tfvalues_hcl::{Access, Expr, ExprKind, Reference};
use tfvalues_source::{KeyPath, Segment};
use tfvalues_terraform::Instance;

use crate::file::Change;
use crate::reconcile::{agrees, reconcile, untraced};
use crate::secrets::Secrecy;
use crate::{Action, Inquiry, address};

/// An instance's planned attributes, with what the source adds to them.
pub(crate) struct Filled {
    pub attributes: Node,
    /// Why the source added nothing, if that is particular to this instance.
    pub note: Option<String>,
}

impl Inquiry {
    /// `planned`, with the arguments of these names evaluated again.
    pub(crate) fn fill(&self, change: &Change, planned: &Node, names: &[&str]) -> Filled {
        let unfilled = |note| Filled { attributes: planned.clone(), note };
        let Some(instance) = self.instance(&change.address) else {
            let is_missed = self.evaluator.is_some()
                && names.iter().filter_map(|it| planned.get(it)).any(Node::has_unknown);
            return unfilled(is_missed.then(|| self.why_not_in_source(&change.address)));
        };
        let ignored = ignored_paths(&instance);
        let evaluated = |name: &&str| Some(((*name).into(), instance.argument(name)?.value.to_node()));
        let mut written = Node::map(names.iter().filter_map(evaluated).collect());
        if change.action() == Action::Update && !ignored.is_empty() {
            keep_ignored(&mut written, &change.before(), &ignored);
        }
        let mut attributes: Map = planned.as_map().cloned().unwrap_or_default();
        for &name in names {
            let (Some(written), Some(held)) = (written.get(name), attributes.entries.get_mut(name)) else {
                continue;
            };
            let own = KeyPath::of_keys([name]);
            let is_ignored = ignored.iter().any(|path| path.is_root() || path.starts_with(&own));
            if is_verbatim(&change.type_name, name) && !is_ignored && !agrees(held, written) {
                return unfilled(Some(format!(
                    "the source now gives another `{name}` than the plan holds, so only the plan is shown; plan again"
                )));
            }
            *held = reconcile(held, written, Secrecy::of(&change.type_name, name));
        }
        Filled { attributes: Node::map(attributes), note: None }
    }

    fn why_not_in_source(&self, address: &str) -> String {
        let is_absent = |call: &String| {
            self.source().is_some_and(|it| it.symbol(call).is_some_and(|call| it.is_absent(&call)))
        };
        match address::enclosing_calls(address).into_iter().find(is_absent) {
            Some(call) => format!("{call} is not installed, so only the plan is shown; run `terraform get`"),
            None => "the source gives no such instance now, so only the plan is shown; plan again".to_owned(),
        }
    }
}

/// Whether the argument reaches the plan exactly as it is written, so that a difference proves an edit.
fn is_verbatim(type_name: &str, argument: &str) -> bool {
    matches!(
        (type_name, argument),
        ("helm_release", "name" | "namespace" | "values" | "set" | "set_list" | "set_sensitive")
            | ("terraform_data", "input")
    )
}

/// What `ignore_changes` names. The root stands for `all`.
fn ignored_paths(instance: &Instance) -> Vec<KeyPath> {
    let lifecycles = instance.block().body.blocks_of("lifecycle");
    let lists = lifecycles.filter_map(|lifecycle| lifecycle.body.attribute("ignore_changes"));
    let paths = |list: &Expr| match &list.kind {
        ExprKind::Tuple(items) => items.iter().filter_map(ignored_path).collect(),
        _ => vec![KeyPath::root()],
    };
    lists.flat_map(|list| paths(&list.value)).collect()
}

fn ignored_path(item: &Expr) -> Option<KeyPath> {
    if let Some(quoted) = item.as_text() {
        return quoted.as_str().parse().ok();
    }
    let Reference { root, steps, .. } = item.as_reference()?;
    let segment = |step: Access| match step {
        Access::Name(name) => Some(Segment::Key(name.into())),
        Access::Index(index) => index.parse().ok().map(Segment::Index),
    };
    let steps: Vec<Segment> = steps.into_iter().map_while(segment).collect();
    Some(KeyPath::of_keys([root]).join(&steps))
}

/// Puts the old value wherever a change is ignored. The plan does too, but an unknown beside it may hide that.
fn keep_ignored(written: &mut Node, old: &Node, ignored: &[KeyPath]) {
    for path in ignored.iter().filter(|path| path.0.len() > 1) {
        if let (Some(part), Some(kept)) = (written.at_mut(path), old.at(path)) {
            *part = untraced(kept, part);
        }
    }
}
