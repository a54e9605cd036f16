//! Values that are already other than they look when they leave Terraform.

use tfvalues_data::Node;
use tfvalues_source::{Diagnostic, KeyPath, Rule, Span, Text, rule, text};

use super::{Harm, Suspect};
use crate::finding::{Finding, Remedy};
use crate::release::Release;
use crate::{blame, quote};

pub(super) static RULES: &[&Rule] = &[&TRAILING_NEWLINE, &REORDERED_ARGUMENTS];

rule! {
    /// A file holds one word, such as a password or a version, and `file` passes its line end on too.
    ///
    /// ```hcl
    /// password = chomp(file("${path.module}/password.txt"))
    /// ```
    TRAILING_NEWLINE = Warning("trailing-newline");

    /// A list of command-line arguments is sorted on its way, which parts a flag from its value.
    ///
    /// Terraform sorts the strings of a set. Declare the variable as `list(string)`, and leave out `toset`.
    REORDERED_ARGUMENTS = Warning("reordered-arguments");
}

pub(super) fn find(release: &Release, suspects: &mut Vec<Suspect>) {
    release.values.tree.walk(&mut |path, node| {
        suspects.extend(with_line_end(release, path, node).or_else(|| reordered(release, path, node)));
    });
}

fn with_line_end(release: &Release, path: &KeyPath, node: &Node) -> Option<Suspect> {
    let text = node.as_text().filter(|text| text.as_str().ends_with('\n'))?;
    let word = text.select(str::trim_end);
    let call = node.mark.origin.call_to("file")?;
    let is_whole_file = *release.sources.get(node.mark.span().file)?.text == *text.as_str();
    // JSON is read again, and its line end does no harm.
    let is_word = !word.is_empty() && !word.as_str().contains(|c: char| c.is_whitespace() || c == '"');
    if !is_whole_file || !is_word {
        return None;
    }
    let message = text![quote::path(&release.values.tree, path), " ends with the file's line end"];
    let diagnostic = Diagnostic::new(&TRAILING_NEWLINE, message)
        .at(blame::first_line(release.sources, call), "this keeps the line end")
        .help("wrap it in `chomp`");
    let finding = Finding::new(diagnostic, &node.mark).perhaps(Remedy::Chomp { call });
    Some(Suspect::new(finding.giving(path, Node::string(word)), path, Harm::Possible))
}

fn reordered(release: &Release, path: &KeyPath, node: &Node) -> Option<Suspect> {
    let is_flag = |item: &Text| item.as_str().starts_with('-');
    let arrived: Vec<&Text> = node.as_list()?.iter().map(Node::as_text).collect::<Option<_>>()?;
    if !arrived.is_sorted() || !is_flag(arrived.first()?) || is_flag(arrived.last()?) {
        return None;
    }
    let place = |item: &Text| item.pieces().map(|piece| piece.span()).reduce(Span::to).unwrap_or_default();
    let mut written = arrived.clone();
    written.sort_by_key(|item| place(item));
    let (first, last) = (place(written.first()?), place(written.last()?));
    let file = release.sources.get(first.file)?;
    // Only the items of one literal list have an order as written.
    let are_neighbours = |pair: &[&Text]| {
        let gap = Span { start: place(pair[0]).end, end: place(pair[1]).start, file: place(pair[1]).file };
        file.slice(gap).trim_matches('"').trim() == ","
    };
    if written == arrived || !is_flag(written[0]) || !written.windows(2).all(are_neighbours) {
        return None;
    }
    let message = text![quote::path(&release.values.tree, path), " arrives sorted, as ", quote::value(node)];
    let diagnostic = Diagnostic::new(&REORDERED_ARGUMENTS, message)
        .at(blame::first_line(release.sources, first.to(last)), "this order is lost")
        .help("keep it a list: a `set` type and `toset` sort their strings");
    let diagnostic =
        blame::with_trace(release.sources, diagnostic, &written[0].mark(), release.key_span(path));
    Some(Suspect::new(Finding::new(diagnostic, &node.mark), path, Harm::Certain))
}
