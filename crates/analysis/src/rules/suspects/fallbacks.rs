//! Fallbacks that are taken although a value was given.

use tfvalues_data::Node;
use tfvalues_source::{Change, Diagnostic, FileKind, KeyPath, Rule, Span, Text, rule, text};

use super::{Harm, Suspect};
use crate::blame::{self, first_line};
use crate::finding::{Finding, Remedy};
use crate::quote;
use crate::release::Release;

pub(super) static RULES: &[&Rule] = &[&MISSED_KEY];

rule! {
    /// `try` or `lookup` takes its fallback, because the key that it asks for is spelt otherwise.
    ///
    /// `try(var.settings.replica, 1)` gives 1 without a word when the attribute is `replicas`. It is reported
    /// where the fallback reaches a release's values, and the module asks for the other spelling nowhere.
    MISSED_KEY = Warning("missed-key");
}

pub(super) fn find(release: &Release, suspects: &mut Vec<Suspect>) {
    // Members inherit the steps of their container, which is met first.
    let mut seen: Vec<Span> = Vec::new();
    release.values.tree.walk(&mut |path, node| {
        let of_pieces = node.as_text().into_iter().flat_map(Text::pieces).map(|piece| piece.mark());
        for mark in of_pieces.chain([node.mark.clone()]) {
            for (change, span) in mark.origin.changes() {
                if let Change::FellBack { asked, near } = change
                    && !seen.contains(&span)
                {
                    seen.push(span);
                    suspects.extend(missed_key(release, path, node, asked, near));
                }
            }
        }
    });
}

fn missed_key(release: &Release, path: &KeyPath, node: &Node, asked: &Text, near: &Text) -> Option<Suspect> {
    let module = release.configuration.files_beside(asked.mark().span().file);
    let mentions = || module.iter().flat_map(|file| mentions_of(&file.text, near.as_str()));
    if mentions().any(|mention| mention == Mention::Read) {
        return None;
    }
    // A key that the module does not write itself was given to it, and the module says how it is spelt.
    let is_given = mentions().next().is_none() && !asked.mark().origin.has_steps();
    let is_installed = asked.mark().origin.blame().file.kind() == Some(FileKind::Installed);
    let ((wrong, fault), (right, other)) = match is_given || is_installed {
        true => ((near, "nothing asks for this"), (asked, "this asks for another spelling")),
        false => ((asked, "there is no such key"), (near, "but there is this one")),
    };
    let name = quote::path(&release.values.tree, path);
    let message = text![name, " gets a fallback, since `", asked, "` is asked for and `", near, "` is given"];
    let diagnostic = Diagnostic::new(&MISSED_KEY, message)
        .at(first_line(release.sources, wrong.mark().origin.blame()), fault)
        .help(text!["write `", right, "`"]);
    let diagnostic = blame::also(release.sources, diagnostic, right.mark().origin.blame(), other);
    let remedy = Remedy::Respell { written: wrong.clone(), meant: right.as_str().to_owned() };
    let finding = Finding::new(diagnostic, &node.mark).perhaps((!right.has_secret()).then_some(remedy));
    Some(Suspect::new(finding, path, Harm::Certain))
}

#[derive(PartialEq)]
enum Mention {
    Read,
    Definition,
}

/// Each place where a module's source has `name` as a key.
fn mentions_of<'a>(source: &'a str, name: &'a str) -> impl Iterator<Item = Mention> + 'a {
    let is_of_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    source.match_indices(name).filter_map(move |(at, _)| {
        let (before, after) = (&source[..at], &source[at + name.len()..]);
        let rest = after.trim_start_matches(['"', ' ']);
        if before.ends_with(is_of_name) || after.starts_with(is_of_name) {
            None
        } else if before.ends_with('.') {
            Some(Mention::Read)
        } else if rest.starts_with(['=', ':']) {
            Some(Mention::Definition)
        } else {
            before.ends_with('"').then_some(Mention::Read)
        }
    })
}
