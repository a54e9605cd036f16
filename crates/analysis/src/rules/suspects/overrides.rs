//! Values that another value replaces.

use tfvalues_data::{Node, Value};
use tfvalues_hcl::ExprKind;
use tfvalues_helm::Overridden;
use tfvalues_source::{Change, Diagnostic, KeyPath, Rule, Severity, Span, Text, rule, text};

use super::yaml_text::DUPLICATE_KEY;
use super::{Harm, Suspect};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::provider::{AppliedSet, Major};
use crate::quote;
use crate::release::Release;

pub(super) static RULES: &[&Rule] = &[&SET_ORDER, &LIST_REPLACED, &SHALLOW_MERGE];

rule! {
    /// Two `set` blocks name one key, and the earlier one wins.
    ///
    /// Provider 2 applies `set` and `set_sensitive` blocks in the order of their hashes, not as written, so the
    /// winner may change with the values. Give the default through `values`, which every `set` overrides.
    SET_ORDER = Warning("set-order");

    /// A later entry of `values` replaces a list instead of adding to it.
    ///
    /// Maps merge between entries, and lists do not. If both lists are wanted, `concat` them in one entry.
    LIST_REPLACED = Note("list-replaced");

    /// `merge` replaces a whole nested map, and some of its keys are lost.
    ///
    /// Terraform's `merge` looks only at the top level. Entries of `values` merge at every depth:
    ///
    /// ```hcl
    /// values = [yamlencode(local.defaults), yamlencode(local.overrides)]
    /// ```
    SHALLOW_MERGE = Note("shallow-merge");
}

pub(super) fn find(release: &Release, suspects: &mut Vec<Suspect>) {
    let sets = release.values.sets.iter().enumerate();
    suspects
        .extend(sets.filter_map(|(turn, winner)| set_twice(release, &release.values.sets[..turn], winner)));
    suspects
        .extend(release.values.overridden.iter().filter_map(|overridden| replaced_list(release, overridden)));
    release.values.tree.walk(&mut |path, node| {
        for (change, span) in node.mark.origin.changes() {
            let is_known = |suspect: &Suspect| {
                suspect.finding.diagnostic.label.span == first_line(release.sources, span)
            };
            // Members inherit the steps of their container, which is met first.
            if suspects.iter().any(|suspect| is_known(suspect) && path.starts_with(&suspect.path)) {
                continue;
            }
            suspects.extend(replaced_in_hcl(release, path, node, change, span));
        }
    });
}

fn set_twice(release: &Release, before: &[AppliedSet], winner: &AppliedSet) -> Option<Suspect> {
    let path = winner.path.as_ref()?;
    let loser =
        before.iter().rfind(|other| other.set.kind == winner.set.kind && other.path == winner.path)?;
    let lost = winner.report.overridden.first().filter(|_| loser.value != winner.value)?;
    if !std::ptr::eq(release.set_at(path)?, winner) || loser.value.has_holes() || winner.value.has_holes() {
        return None;
    }
    match release.major? {
        Major::V2 => Some(out_of_order(release, path, loser, winner, lost)),
        Major::V3 => listed_twice(release, path, loser, winner, lost),
    }
}

/// Sets that are joined from several lists override each other on purpose, and those of one list do not.
fn listed_twice(
    release: &Release,
    path: &KeyPath,
    loser: &AppliedSet,
    winner: &AppliedSet,
    lost: &Overridden,
) -> Option<Suspect> {
    let list = &release.block.body.attribute(winner.set.kind.argument())?.value;
    let ExprKind::Tuple(items) = &list.kind else { return None };
    let is_listed = |applied: &AppliedSet| items.iter().any(|item| item.span == applied.set.span);
    let message = text![quote::path(&release.values.tree, path), " is set twice"];
    let diagnostic = Diagnostic::new(&DUPLICATE_KEY, message)
        .at(release.set_value_span(&winner.set), "this replaces the earlier one")
        .related(release.set_value_span(&loser.set), "this is lost")
        .help("remove one of the two, or number them if they are items of a list");
    let finding = Finding::new(diagnostic, &winner.set.given.mark).giving(path, lost.loser.clone());
    (is_listed(loser) && is_listed(winner)).then(|| Suspect::new(finding, path, Harm::Likely))
}

fn out_of_order(
    release: &Release,
    path: &KeyPath,
    loser: &AppliedSet,
    winner: &AppliedSet,
    lost: &Overridden,
) -> Suspect {
    let (values, is_by_luck) = (&release.values.tree, loser.set.position < winner.set.position);
    let outcome = if is_by_luck {
        " is set twice, and the later block wins only by chance"
    } else {
        " is set twice, and the earlier block wins"
    };
    let diagnostic = Diagnostic::new(&SET_ORDER, text![quote::path(values, path), outcome])
        .at(first_line(release.sources, loser.set.value_key), "this loses")
        .related(release.set_value_span(&winner.set), "to this")
        .note("provider 2 applies `set` blocks in the order of their hashes")
        .help("give the default through `values`, which every `set` overrides")
        .at_most(if is_by_luck { Severity::Note } else { Severity::Warning });
    let diagnostic =
        blame::also(release.sources, diagnostic, loser.set.given.mark.origin.blame(), "the losing value");
    let remedy = (!is_by_luck).then(|| Remedy::Value { path: path.clone(), meant: lost.loser.clone() });
    let finding = Finding::new(diagnostic, &loser.set.given.mark).perhaps(remedy);
    Suspect::new(finding, path, if is_by_luck { Harm::Certain } else { Harm::Likely })
}

fn replaced_list(release: &Release, overridden: &Overridden) -> Option<Suspect> {
    let (values, path) = (&release.values.tree, &overridden.path);
    let kept = values.at(path)?.as_list()?;
    let lost =
        overridden.loser.as_list()?.iter().find(|item| kept.iter().all(|other| !quote::same(item, other)))?;
    let earlier =
        overridden.key.as_ref().map_or(overridden.loser.mark.origin.blame(), |key| key.mark().origin.blame());
    let diagnostic = Diagnostic::new(
        &LIST_REPLACED,
        text!["this replaces an earlier list at ", quote::path(values, path)],
    )
    .note(text![quote::value(lost), " is lost"])
    .help("if both are wanted, `concat` them in one entry");
    let diagnostic = release.at_key(diagnostic, path, "lists are not merged");
    let diagnostic = blame::also(release.sources, diagnostic, earlier, "the earlier list");
    let both = overridden.loser.as_list()?.iter().chain(kept).cloned().collect();
    let meant = Node::new(Value::List(both), overridden.winner.clone());
    Some(Suspect::new(Finding::new(diagnostic, &overridden.winner).giving(path, meant), path, Harm::Certain))
}

fn replaced_in_hcl(
    release: &Release,
    path: &KeyPath,
    node: &Node,
    change: &Change,
    span: Span,
) -> Option<Suspect> {
    let (name, sources) = (quote::path(&release.values.tree, path), release.sources);
    let diagnostic = match change {
        Change::MergedShallowly { loser, lost } => {
            let lost = lost.iter().find(|key| node.get(key.as_str()).is_none())?;
            let message: Text =
                text!["`merge` replaces the whole of ", name, ", so its key `", lost, "` is lost"];
            Diagnostic::new(&SHALLOW_MERGE, message)
                .at(first_line(sources, span), "this looks only at the top level")
                .related(first_line(sources, *loser), "this map is dropped")
                .related(first_line(sources, node.mark.origin.blame()), "for this one")
                .help("give each map as an entry of `values`, which merge at every depth")
        }
        Change::Repeated { first } => Diagnostic::new(&DUPLICATE_KEY, text![name, " is written twice"])
            .at(first_line(sources, span), "this replaces the earlier one whole")
            .related(*first, "this is lost")
            .help("keep one of the two, with all that is wanted"),
        _ => return None,
    };
    Some(Suspect::new(Finding::new(diagnostic, &node.mark), path, Harm::Certain))
}
