//! Turns remedies into edits.
//!
//! The code here only proposes, and may propose freely: [`proof`] checks each candidate by running again,
//! and refuses one that gives any other values than were meant.

mod align;
mod conversions;
mod document;
mod entries;
mod keys;
mod proof;
mod provider3;
mod rounds;
mod scalars;
mod sets;
mod yaml;

use tfvalues_data::Node;
use tfvalues_source::{Edit, Fix, Safety, Severity, Sources, Text};

use self::document::Document;
pub use self::proof::EditedFile;
pub use self::rounds::Fixed;
use crate::finding::{Finding, Remedy};
use crate::provider::{self, Major};
use crate::release::Release;

/// One way to edit the source.
struct Proposal {
    title: String,
    edits: Vec<Edit>,
    /// The values that it gives, where those are not just what the remedy asks for.
    gives: Option<Node>,
}

impl Proposal {
    fn new(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Proposal {
        Proposal { title: title.into(), edits: edits.into_iter().collect(), gives: None }
    }

    fn into_fix(
        self,
        sources: &Sources,
        safety: Safety,
        is_secret: bool,
        meant: Option<&Node>,
    ) -> Option<Fix> {
        let as_written = |edit: Edit| {
            let document = Document::at(sources, edit.span)?;
            let replacement = Text::from(
                edit.replacement.as_str().replace("\r\n", "\n").replace('\n', document.line_end()),
            );
            Some(Edit::replace(
                edit.span,
                replacement.with_secret(is_secret || !sources.hidden(edit.span.file).is_empty()),
            ))
        };
        let edits: Vec<Edit> = self.edits.into_iter().map(as_written).collect::<Option<_>>()?;
        let expected = self.gives.as_ref().or(meant).map(proof::digest);
        Some(Fix { expected, ..Fix::new(safety, self.title, edits) })
    }
}

/// The finding with the fixes that may mend it, best first.
pub(crate) fn proposed(release: &Release, mut finding: Finding) -> Finding {
    finding.diagnostic.fixes = candidates(release, &finding);
    finding
}

fn candidates(release: &Release, finding: &Finding) -> Vec<Fix> {
    let Some((remedy, safety)) =
        finding.remedy.as_ref().filter(|_| finding.diagnostic.severity > Severity::Note)
    else {
        return Vec::new();
    };
    let values = &release.values.tree;
    let meant = match remedy {
        Remedy::Provider3Syntax => Some(provider::values(&release.arguments, Some(Major::V2)).tree),
        Remedy::Provider3Configuration => Some(values.clone()),
        _ => finding.mended(values),
    };
    let is_secret = finding.rests_on.as_ref().is_some_and(|mark| mark.secret);
    let proposals = proposals(release, remedy).into_iter();
    proposals
        .filter_map(|proposal| proposal.into_fix(release.sources, *safety, is_secret, meant.as_ref()))
        .collect()
}

fn proposals(release: &Release, remedy: &Remedy) -> Vec<Proposal> {
    let one = |proposal: Option<Proposal>| Vec::from_iter(proposal);
    match remedy {
        Remedy::Value { path, meant } if meant.is_null() && release.values.tree.at(path).is_none() => {
            one(keys::nulled(release, path))
        }
        Remedy::Value { path, meant } => match release.set_at(path) {
            Some(applied) => sets::giving(release, applied, path, meant),
            None => scalars::giving(release, path, meant),
        },
        Remedy::Move { from, to } => match release.set_at(from) {
            Some(applied) => sets::dots_escaped(release, applied)
                .into_iter()
                .chain(sets::renamed(release, from, to))
                .collect(),
            None => keys::moved(release, from, to),
        },
        Remedy::Remove(path) => match release.set_at(path) {
            Some(applied) => one(sets::removed(release, applied)),
            None => keys::removed(release, path),
        },
        Remedy::Unite { earlier, later } => one(yaml::united(release.sources, earlier, later)),
        Remedy::Indent { splice, width } => one(entries::indented(release.sources, *splice, *width)),
        Remedy::Respace(places) => {
            let edits = places.iter().map(|(place, width)| Edit::replace(*place, " ".repeat(*width)));
            vec![Proposal::new("mend the indents", edits)]
        }
        Remedy::Quote { splice } => one(entries::quoted(release.sources, *splice)),
        Remedy::Chomp { call } => one(entries::chomped(release.sources, *call)),
        Remedy::ReadFile { entry } => one(entries::wrapped(release, *entry, "file")),
        Remedy::Encode { entry } => one(entries::wrapped(release, *entry, "yamlencode")),
        Remedy::EncodeOnce { entry } => one(entries::unwrapped(release, *entry)),
        Remedy::WrapInList { argument } => one(entries::listed(release, argument)),
        Remedy::AddRevision => one(entries::with_revision(release)),
        Remedy::Respell { written, meant } => scalars::respelt(release.sources, written, meant),
        Remedy::Provider3Syntax => one(provider3::of_release(release)),
        Remedy::Provider3Configuration => one(provider3::of_provider(release)),
    }
}

/// The fixes that make a literal key or value read `meant`.
pub(crate) fn respelling(sources: &Sources, written: &Text, meant: &str) -> Vec<Fix> {
    let safety = if written.as_str().eq_ignore_ascii_case(meant) { Safety::Safe } else { Safety::Unsafe };
    let proposals = scalars::respelt(sources, written, meant).into_iter();
    proposals.filter_map(|proposal| proposal.into_fix(sources, safety, written.has_secret(), None)).collect()
}
