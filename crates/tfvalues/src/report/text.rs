//! A finding as people read it, with the lines that it is about.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use tfvalues_source::{Diagnostic, FileId, Label, Safety, Severity, SourceFile, Text};

use super::excerpt::lines_around;
use super::{Reporter, WIDTH, shortened};
use crate::check::{Finding, Outcome};
use crate::terminal::{inert, inert_line};

/// A longer span is marked by its first line alone.
const MAX_MARKED_LINES: usize = 5;
/// Places on longer lines, such as those of minified JSON, are named but not quoted.
const MAX_QUOTED_BYTES: usize = 20_000;
/// Prose past this length holds a quoted value that nobody reads to its end.
const MAX_PROSE_CHARACTERS: usize = 2_000;

impl Reporter<'_> {
    /// The findings, each followed by an empty line, ready for `terminal::print` or `terminal::eprint`.
    pub fn text<'d>(&self, findings: impl IntoIterator<Item = &'d Diagnostic>) -> String {
        findings.into_iter().map(|finding| self.finding_text(finding) + "\n\n").collect()
    }

    /// As [`Reporter::text`], with the modules that each was found in.
    pub fn outcome_text(&self, outcome: &Outcome) -> String {
        let scoped = |finding: &Finding| {
            self.scope(finding).into_iter().fold(finding.diagnostic.clone(), Diagnostic::note)
        };
        self.text(&outcome.shown().map(scoped).collect::<Vec<_>>())
    }

    fn finding_text(&self, finding: &Diagnostic) -> String {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(self.prose(&finding.message)).id(finding.rule.name);
        let group = title.elements(self.quotes(finding)).elements(self.footers(finding));
        Renderer::styled().term_width(WIDTH).render(&[group])
    }

    pub(super) fn prose(&self, text: &Text) -> String {
        inert(&shortened(&self.shown(text), MAX_PROSE_CHARACTERS)).into_owned()
    }

    /// The labels, file by file, starting with the file to edit.
    fn quotes(&self, finding: &Diagnostic) -> Vec<Element<'static>> {
        let related = finding.related.iter().map(|label| (AnnotationKind::Context, label));
        let mut files: Vec<(FileId, Vec<(AnnotationKind, &Label)>)> = Vec::new();
        for (kind, label) in std::iter::once((AnnotationKind::Primary, &finding.label)).chain(related) {
            match files.iter_mut().find(|(file, _)| *file == label.span.file) {
                Some((_, labels)) => labels.push((kind, label)),
                None => files.push((label.span.file, vec![(kind, label)])),
            }
        }
        let quote = |(id, labels): (FileId, Vec<(AnnotationKind, &Label)>)| match self.sources.get(id) {
            Some(file) if labels.iter().all(|(_, label)| is_quotable(&file, label)) => {
                vec![self.quote(&file, &labels)]
            }
            _ => labels.iter().flat_map(|(_, label)| self.mention(label)).collect(),
        };
        files.into_iter().flat_map(quote).collect()
    }

    fn quote(&self, file: &SourceFile, labels: &[(AnnotationKind, &Label)]) -> Element<'static> {
        let ranges: Vec<Range<usize>> = labels.iter().map(|(_, label)| marked(file, label)).collect();
        let start = ranges.iter().map(|range| range.start).min().unwrap_or_default();
        let end = ranges.iter().map(|range| range.end).max().unwrap_or_default();
        let excerpt = self.excerpt(file, start..end);
        let annotations = labels.iter().zip(ranges).map(|((kind, label), range)| {
            let message = (!label.message.is_empty()).then(|| inert_line(&self.prose(&label.message)));
            kind.span(excerpt.range_of(range)).label(message)
        });
        let snippet = Snippet::source(excerpt.text.clone()).line_start(excerpt.first_line);
        snippet.path(inert_line(&self.path(&file.path))).annotations(annotations).into()
    }

    /// A label whose lines cannot be quoted.
    fn mention(&self, label: &Label) -> impl Iterator<Item = Element<'static>> {
        let place = self.place(label.span);
        let origin = place.map(|at| Origin::path(inert_line(&at.file)).line(at.line).char_column(at.column));
        let message = (!label.message.is_empty()).then(|| Level::NOTE.message(self.prose(&label.message)));
        origin.map(Element::from).into_iter().chain(message.map(Element::from))
    }

    fn footers(&self, finding: &Diagnostic) -> Vec<Element<'static>> {
        let path =
            (!finding.path.is_empty()).then(|| Level::NOTE.with_name("path").message(hops(&finding.path)));
        let notes = finding.notes.iter().map(|note| Level::NOTE.message(self.prose(note)));
        let fix = finding.fixes.first();
        let help =
            finding.help.iter().filter(|help| fix.is_none_or(|fix| fix.title.as_str() != help.as_str()));
        let help = help.map(|help| Level::HELP.message(self.prose(help)));
        let fix = fix.map(|fix| {
            let name = if fix.safety == Safety::Safe { "fix" } else { "unsafe fix" };
            Level::HELP.with_name(name).message(self.prose(&fix.title))
        });
        path.into_iter().chain(notes).chain(help).chain(fix).map(Element::from).collect()
    }
}

/// The part of a label's span that is underlined.
fn marked(file: &SourceFile, label: &Label) -> Range<usize> {
    let text = file.slice(label.span).trim_end_matches(['\n', '\r']);
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default();
    let length = if lines.nth(MAX_MARKED_LINES - 1).is_some() { first.len() } else { text.len() };
    label.span.part(0..length).range()
}

fn is_quotable(file: &SourceFile, label: &Label) -> bool {
    lines_around(&file.text, marked(file, label)).len() <= MAX_QUOTED_BYTES
}

/// A value's way, broken into lines between hops.
fn hops(path: &[String]) -> String {
    const INDENT: usize = "    = path: ".len();
    let (mut text, mut column) = (String::new(), INDENT);
    for hop in path.iter().map(|hop| inert_line(hop)) {
        let width = hop.chars().count() + " → ".chars().count();
        if !text.is_empty() {
            let fits = column + width <= WIDTH;
            text.push_str(if fits { " → " } else { "\n→ " });
            column = if fits { column } else { INDENT };
        }
        text.push_str(&hop);
        column += width;
    }
    text
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tfvalues_source::{Edit, FileKind, Fix, Sources, Span};

    use super::*;
    use crate::rules::INVALID_SETTING;

    fn find(file: &SourceFile, text: &str) -> Span {
        let start = file.text.find(text).unwrap();
        Span::new(file.id, start..start + text.len())
    }

    fn plain(sources: &Sources, finding: Diagnostic) -> String {
        let here = Path::new("/here");
        let reporter = Reporter { sources, working_directory: here, base: here, show_sensitive: false };
        anstream::adapter::strip_str(&reporter.text([&finding])).to_string()
    }

    #[test]
    fn a_finding_shows_every_file_and_masks_secrets_in_place() {
        let sources = Sources::new();
        let values = sources.add(
            "/here/a.tf",
            FileKind::Config,
            "\u{feff}a = { key = \"pässwörd\", b = 1 }\r\nc = 2\r\n",
        );
        let template = sources.add("t.yaml", FileKind::Chart, "x: 1\ny: {{ .b }}");
        sources.hide(find(&values, "pässwörd"));
        let mut finding = Diagnostic::new(&INVALID_SETTING, "it is wrong")
            .at(find(&values, "b = 1"), "written here")
            .related(find(&template, ".b"), "used here")
            .note("a note")
            .help("some help")
            .fix(Fix::new(Safety::Unsafe, "quote it", [Edit::replace(find(&values, "2"), "\"2\"")]));
        finding.path = ["local.a", "values b", "t.yaml:2", &"long".repeat(25)].map(String::from).into();
        insta::assert_snapshot!(plain(&sources, finding));
    }

    #[test]
    fn any_span_of_an_awkward_file_can_be_quoted() {
        let sources = Sources::new();
        let file = sources.add("a.tf", FileKind::Config, "\u{feff}é\t\u{1b}\r\n\n日\r\r\nz\n");
        sources.hide(find(&file, "日"));
        for end in 0..=file.text.len() + 1 {
            for start in 0..=end {
                let finding =
                    Diagnostic::new(&INVALID_SETTING, "").at(Span::new(file.id, start..end), "here");
                let text = plain(&sources, finding);
                assert!(text.contains("a.tf:") && !text.contains('日'), "{start}..{end}:\n{text}");
            }
        }
    }
}
