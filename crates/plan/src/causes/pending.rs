//! What a pending change is, and what set it off.

use tfvalues_terraform::Link;

use crate::file::Change;
use crate::{Action, Explanation, Inquiry};

const MAX_NAMED_ATTRIBUTES: usize = 4;

impl Inquiry {
    /// `read` is the attribute whose value is wanted, if it is one in particular.
    pub(super) fn explain_change(&self, change: &Change, read: Option<&str>, depth: usize) -> Explanation {
        let (address, planned) = (&change.address, change.after());
        let is_unknown = |name: &String| planned.get(name).is_some_and(|it| it.has_unknown());
        let mut touched = change.touched();
        // An unknown that is no argument is a result of the change, not a reason for it.
        touched.retain(|name| self.is_argument(address, name) || !is_unknown(name));
        if touched.iter().any(|name| self.is_argument(address, name)) {
            touched.retain(|name| self.is_argument(address, name));
        }
        let (verb, reasons) = match change.action() {
            Action::Create => ("be created", Vec::new()),
            Action::Replace => ("be replaced", change.replaced_by()),
            Action::Delete => ("be destroyed", Vec::new()),
            Action::Forget => ("no longer be managed", Vec::new()),
            Action::Update | Action::Keep | Action::Read => ("be updated", touched),
        };
        let detail = self.stated_reason(change).or_else(|| listed(&reasons));
        let state = format!("will {verb}{}", detail.map(|it| format!(" ({it})")).unwrap_or_default());
        let read = match (change.type_name.as_str(), read) {
            ("terraform_data", Some("output")) => Some("input"),
            _ => read,
        };
        let handed_on =
            read.map(String::from).filter(|name| is_unknown(name) && self.is_argument(address, name));
        let behind = match handed_on {
            Some(argument) => vec![argument],
            None if reasons.iter().all(is_unknown) => reasons,
            None => Vec::new(),
        };
        Explanation {
            causes: self.unknown_arguments(address, &planned, &behind, depth),
            ..Explanation::new(address, state)
        }
    }

    fn stated_reason(&self, change: &Change) -> Option<String> {
        let reason = match change.action_reason.as_deref()? {
            "replace_because_tainted" => "it is tainted",
            "replace_by_request" => "as -replace asks",
            "replace_by_triggers" => {
                return Some(format!("replace_triggered_by {}", self.triggers(change)).trim_end().into());
            }
            "delete_because_no_resource_config" => "its block is gone",
            "delete_because_count_index" => "its `count` is lower now",
            "delete_because_each_key" => "its `for_each` no longer has this key",
            _ => return None,
        };
        Some(reason.to_owned())
    }

    fn triggers(&self, change: &Change) -> String {
        let (Some(source), Some(plan)) = (self.source(), &self.plan) else { return String::new() };
        let dependencies =
            source.symbol(&change.address).map(|it| source.dependencies(&it)).unwrap_or_default();
        let triggers = dependencies
            .iter()
            .filter(|it| it.link == Link::ReplaceTriggeredBy)
            .map(|it| source.address(&it.on));
        let fired: Vec<String> =
            triggers.filter(|block| plan.changes_of_block(block).any(Change::is_pending)).collect();
        listed(&fired).unwrap_or_default()
    }
}

fn listed(names: &[String]) -> Option<String> {
    let (named, rest) = names.split_at(names.len().min(MAX_NAMED_ATTRIBUTES));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| named.join(", ") + &more)
}
