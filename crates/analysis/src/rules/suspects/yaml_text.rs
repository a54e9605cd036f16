//! Parts of a YAML text that are lost or misplaced when Helm reads it.

use tfvalues_data::{Duplicate, Node};
use tfvalues_source::{Diagnostic, KeyPath, Mark, Rule, Span, rule, text};

use super::{Harm, Suspect, indents, interpolations};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::lines::{indent_of, lead, next_line};
use crate::provider::Entry;
use crate::release::Release;
use crate::{quote, tree};

pub(super) static RULES: &[&Rule] = &[&DUPLICATE_KEY, &EXTRA_DOCUMENT, &FOLDED_LIST_ITEM];

rule! {
    /// A key is written twice in one map, and the later one replaces the earlier.
    ///
    /// Neither YAML as Helm reads it nor an HCL object merges the two, and neither complains. Put what both
    /// hold under one key. The same goes for two items of one `set` list, and for a key of yours that the
    /// chart's template writes again.
    pub(super) DUPLICATE_KEY = Warning("duplicate-key");

    /// An entry of `values` holds several YAML documents, and Helm reads only the first.
    ///
    /// Remove the `---`, or give each document as an entry of its own. The `yaml_body` of a `kubectl_manifest`
    /// is cut in the same way.
    pub(crate) EXTRA_DOCUMENT = Warning("extra-document");

    /// An item of a list is indented below the one before it, so YAML joins the two into one string.
    ///
    /// `- --a` with `- --b` indented below it is the one item `--a - --b`. Give every item the same indent.
    FOLDED_LIST_ITEM = Warning("folded-list-item");
}

pub(super) fn find(release: &Release, suspects: &mut Vec<Suspect>) {
    for entry in &release.values.entries {
        let Ok(document) = &entry.decoded else { continue };
        let splices = interpolations::splices(&entry.text);
        let slips = indents::misindented(release, entry, &splices);
        // A line that falls out of its place may well repeat a key, start a new document or join an item.
        if slips.is_empty() {
            suspects.extend(folded_item(release, entry, &document.root));
            suspects
                .extend(document.duplicates.iter().filter_map(|duplicate| of_duplicate(release, duplicate)));
            suspects.extend(document.next_document.as_ref().map(|mark| of_document(release, mark)));
        }
        suspects.extend(slips);
        suspects.extend(interpolations::misread(release, entry, &splices));
    }
}

fn of_duplicate(release: &Release, duplicate: &Duplicate) -> Option<Suspect> {
    let (values, path) = (&release.values.tree, &duplicate.path);
    let winner = values.at(path)?;
    let are_maps = winner.as_map().is_some() && duplicate.lost.as_map().is_some();
    let meant = if are_maps { tree::merged(&duplicate.lost, winner) } else { duplicate.lost.clone() };
    if tree::is_empty(&duplicate.lost) || quote::same(&meant, winner) {
        return None;
    }
    let (earlier, later) = (duplicate.earlier.clone(), duplicate.later.clone());
    let diagnostic = Diagnostic::new(&DUPLICATE_KEY, text![quote::path(values, path), " is written twice"])
        .at(later.mark().origin.blame(), "this replaces the earlier one whole")
        .related(earlier.mark().origin.blame(), "this is lost")
        .help(if are_maps { "put the members of both under one key" } else { "remove one of the two" });
    let finding = Finding::new(diagnostic, &later.mark());
    let finding = finding.perhaps(are_maps.then(|| Remedy::Unite { earlier, later })).giving(path, meant);
    Some(Suspect::new(finding, path, Harm::Likely))
}

fn of_document(release: &Release, start: &Mark) -> Suspect {
    let diagnostic = Diagnostic::new(&EXTRA_DOCUMENT, "Helm reads only the first YAML document of an entry")
        .at(
            first_line(release.sources, start.origin.blame()).or(release.argument_span("values")),
            "all from here on is ignored",
        )
        .help("remove the `---`, or make this another entry of `values`");
    Suspect::new(Finding::new(diagnostic, start), &KeyPath::root(), Harm::Certain)
}

/// The first list item whose line continues the plain scalar of the item before it.
pub(super) fn folded_item(release: &Release, entry: &Entry, root: &Node) -> Option<Suspect> {
    let flat = entry.text.as_str();
    flat.match_indices('\n').find_map(|(end, _)| {
        let (line, next) = (lead(flat, end), &flat[end + 1..next_line(flat, end + 1)]);
        let (item, added) = (line.trim().strip_prefix("- ")?, next.trim().strip_prefix("- ")?);
        let joined =
            (indent_of(next) > indent_of(line)).then(|| format!("{} - {added}", item.trim_start()))?;
        let mut found = None;
        root.walk(&mut |path, node| {
            if node.as_text().is_some_and(|text| text.as_str().starts_with(&joined)) {
                found = Some((path.clone(), node));
            }
        });
        let ((path, node), dash) = (found?, end + 1 + indent_of(next));
        let mark = entry.text.mark_of(dash..dash + 1);
        let diagnostic = Diagnostic::new(
            &FOLDED_LIST_ITEM,
            text![quote::path(root, &path), " arrives as ", quote::value(node)],
        )
        .at(mark.origin.blame(), "this item is indented below the one before it, and joins it")
        .help("give every item the same indent");
        let diagnostic = blame::with_trace(release.sources, diagnostic, &mark, Span::NONE);
        Some(Suspect::new(Finding::new(diagnostic, &mark), &path, Harm::Certain))
    })
}
