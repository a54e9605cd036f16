//! Names for findings that survive moved lines, other spacing and better wording.
//!
//! Baselines store them, so how they are made never changes.

use std::collections::HashMap;
use std::path::PathBuf;

use sha2::{Digest, Sha256};
use tfvalues_source::{Diagnostic, FileId, FileKind, Severity, SourceFile};

use super::Finding;
use crate::report::Reporter;

const BYTES: usize = 10;

/// Where a fingerprint is unique.
#[derive(PartialEq, Eq, Hash)]
enum Holder {
    File(FileId),
    /// For a finding in none of the user's files.
    Module(PathBuf),
}

/// All of a finding that its fingerprint is made from, but for its number among equals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Subject {
    rule: &'static str,
    is_note: bool,
    /// The index of a line in its file.
    line: Option<(FileId, usize)>,
}

/// A line of a file, less its spacing and its secrets.
struct Line {
    code: String,
    /// The index of the unindented line that it stands under, which may be its own.
    heading: usize,
}

/// It reads each file and hashes each line once, since a minified file may have all its findings on one.
struct Hashes<'a> {
    reporter: Reporter<'a>,
    lines: HashMap<FileId, Vec<Line>>,
    subjects: HashMap<Subject, Sha256>,
}

/// `findings` must be in order of place, and `reporter` must mask secrets.
pub(super) fn assign(reporter: Reporter<'_>, findings: &mut [Finding]) {
    let mut hashes = Hashes { reporter, lines: HashMap::new(), subjects: HashMap::new() };
    let mut occurrences: HashMap<_, usize> = HashMap::new();
    for finding in findings {
        let file = finding.diagnostic.label.span.file;
        let holder = match file.kind() {
            Some(FileKind::Config) => Holder::File(file),
            _ => Holder::Module(finding.directory().to_owned()),
        };
        let hash = hashes.of(&finding.diagnostic);
        let earlier = occurrences.entry((holder, hash.clone().finalize())).or_default();
        finding.fingerprint = hex::encode(&hash.chain_update(format!("\n{earlier}")).finalize()[..BYTES]);
        *earlier += 1;
    }
}

impl Hashes<'_> {
    fn of(&mut self, finding: &Diagnostic) -> Sha256 {
        let span = finding.label.span;
        let file =
            self.reporter.sources.get(span.file).filter(|_| span.file.kind() != Some(FileKind::Argument));
        let place = file.map(|file| (file.position(span.start as usize).0 - 1, file));
        let subject = Subject {
            rule: finding.rule.name,
            is_note: finding.severity == Severity::Note,
            line: place.as_ref().map(|(index, file)| (file.id, *index)),
        };
        let hash = self.subjects.entry(subject).or_insert_with(|| {
            let landmarks = place.and_then(|(index, file)| {
                let lines = self.lines.entry(file.id).or_insert_with(|| lines_of(self.reporter, &file));
                let own = lines.get(index)?;
                Some(format!("{}:{}", lines[own.heading].code, own.code))
            });
            let kind = if subject.is_note { "note" } else { "fault" };
            Sha256::new_with_prefix(format!("{}\n{kind}\n{}", subject.rule, landmarks.unwrap_or_default()))
        });
        hash.clone()
    }
}

fn lines_of(reporter: Reporter<'_>, file: &SourceFile) -> Vec<Line> {
    let start = file.text.len() - file.text.trim_start_matches('\u{feff}').len();
    let masked = reporter.masked(file, start..file.text.len());
    let (mut lines, mut heading) = (Vec::new(), 0);
    for (written, masked) in file.text.split('\n').zip(masked.split('\n')) {
        if written.starts_with(char::is_alphabetic) {
            heading = lines.len();
        }
        let code = masked.chars().filter(|c| !c.is_whitespace() && *c != '*').collect();
        lines.push(Line { code, heading });
    }
    lines
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tfvalues_source::{Sources, Span};

    use super::*;
    use crate::rules::INVALID_SETTING;

    #[test]
    fn no_wording_is_part_of_a_fingerprint() {
        let (sources, here) = (Sources::new(), Path::new("/"));
        let reporter =
            Reporter { sources: &sources, working_directory: here, base: here, show_sensitive: false };
        let place = Span::new(sources.add("a.tf", FileKind::Config, "a {\n  b = 1\n}\n").id, 6..7);
        let fingerprints = |wordings: [&str; 2]| {
            let mut findings = wordings.map(|words| Finding {
                diagnostic: Diagnostic::new(&INVALID_SETTING, words).at(place, words).note(words).help(words),
                found_in: Vec::new(),
                fingerprint: String::new(),
            });
            assign(reporter, &mut findings);
            findings.map(|finding| finding.fingerprint)
        };
        let [first, second] = fingerprints(["it is wrong", "so is this"]);
        assert_ne!(first, second);
        assert_eq!(fingerprints(["write it thus", "and this"]), [first, second]);
    }
}
