//! `# tfvalues-ignore: RULE reason`, in HCL and YAML alike.

use std::ops::Range;

use tfvalues_source::{Diagnostic, Rule, SourceFile, Span};

use crate::rules::{self, INVALID_IGNORE, UNUSED_IGNORE};

pub const MARKER: &str = "tfvalues-ignore:";

/// One rule that one comment names.
pub struct Ignore {
    rule: &'static Rule,
    pub name: Span,
    /// The lines that it covers, unless no code follows it.
    scope: Option<Range<usize>>,
}

impl Ignore {
    /// Whether a place in this comment's file starts in its lines, for a finding of that rule.
    pub fn covers(&self, rule: &Rule, place: Span) -> bool {
        let start = place.range().start;
        self.scope.as_ref().is_some_and(|scope| scope.start <= start && start <= scope.end)
            && rule.name == self.rule.name
    }

    pub fn unused(&self) -> Diagnostic {
        Diagnostic::new(&UNUSED_IGNORE, format!("there is no `{}` finding here to ignore", self.rule.name))
            .at(self.name, "")
            .help("remove it from the comment, or it will hide the next one")
    }
}

/// Each place that a finding shows. A comment at any of them hides it.
pub fn places(finding: &Diagnostic) -> impl Iterator<Item = Span> {
    std::iter::once(&finding.label).chain(&finding.related).map(|label| label.span)
}

/// The file's comments, and a finding for each name in them that is no rule's.
pub fn read(file: &SourceFile) -> (Vec<Ignore>, Vec<Diagnostic>) {
    let (mut ignores, mut faults) = (Vec::new(), Vec::new());
    if !file.text.contains(MARKER) {
        return (ignores, faults);
    }
    let lines = lines_of(&file.text);
    for (number, line) in lines.iter().enumerate() {
        let Some((code, names)) = comment_in(line) else { continue };
        let first = if code.trim_matches([' ', '\t', '\u{feff}']).is_empty() { number + 1 } else { number };
        let scope = item_at(&lines[first..]);
        for (name, range) in names {
            let span = Span::new(file.id, range);
            match rules::named(name) {
                Ok(rule) => ignores.push(Ignore { rule, name: span, scope: scope.clone() }),
                Err(unknown) => {
                    let message = if name.is_empty() {
                        "this comment names no rule".into()
                    } else {
                        unknown.to_string()
                    };
                    faults.push(Diagnostic::new(&INVALID_IGNORE, message).at(span, "").help(unknown.help()));
                }
            }
        }
    }
    (ignores, faults)
}

struct Line<'a> {
    start: usize,
    text: &'a str,
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    fn is_code(&self) -> bool {
        let text = self.text.trim();
        !(text.is_empty() || text.starts_with('#') || text.starts_with("//"))
    }

    fn is_list_item(&self) -> bool {
        self.text.split_whitespace().next() == Some("-")
    }

    /// The word that will close the heredoc which this line opens.
    fn heredoc_word(&self) -> Option<&str> {
        let word = self.text.rsplit_once("<<")?.1.trim_start_matches('-').trim_end();
        tfvalues_hcl::is_identifier(word).then_some(word)
    }
}

fn lines_of(text: &str) -> Vec<Line<'_>> {
    let line =
        |next: &mut usize, text| Some(Line { start: std::mem::replace(next, *next + str::len(text)), text });
    text.split_inclusive('\n').scan(0, line).collect()
}

type Names<'a> = Vec<(&'a str, Range<usize>)>;

/// The code before a line's ignore comment, and each rule name in it with its place in the file.
fn comment_in<'a>(line: &Line<'a>) -> Option<(&'a str, Names<'a>)> {
    let (before, mut rest) = line.text.split_once(MARKER)?;
    let opener = before.trim_end();
    let code = opener.strip_suffix('#').or_else(|| opener.strip_suffix("//"))?.trim_end_matches('#');
    let mut names = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t']);
        let start = line.start + line.text.len() - rest.len();
        let (name, after) = rest
            .split_at(rest.find(|c: char| c == ',' || c == ':' || c.is_whitespace()).unwrap_or(rest.len()));
        names.push((name, start..start + name.len()));
        let Some(more) = after.strip_prefix(',') else { return Some((code, names)) };
        rest = more;
    }
}

/// The first line of code with all that belongs to it: deeper lines, heredocs, and a YAML key's list.
fn item_at(lines: &[Line<'_>]) -> Option<Range<usize>> {
    let mut code = lines.iter().filter(|line| line.is_code());
    let head = code.next()?;
    let (mut last, mut heredoc) = (head, head.heredoc_word());
    for line in code {
        let is_its_list = line.indent() == head.indent() && line.is_list_item() && !head.is_list_item();
        heredoc = match heredoc {
            Some(word) => Some(word).filter(|word| *word != line.text.trim()),
            None if line.indent() > head.indent() || is_its_list => line.heredoc_word(),
            None => break,
        };
        last = line;
    }
    Some(head.start..last.start + last.text.trim_end().len())
}

#[cfg(test)]
mod tests {
    use tfvalues_source::{FileKind, Sources};

    use super::*;

    /// `@` stands for a comment.
    fn covered(text: &str) -> Vec<String> {
        let comment = "# tfvalues-ignore: unused-ignore because";
        let file = Sources::new().add("a", FileKind::Config, text.replace('@', comment));
        let lines = |ignore: Ignore| file.text[ignore.scope.unwrap_or_default()].replace(comment, "@");
        read(&file).0.into_iter().map(lines).collect()
    }

    #[test]
    fn a_comment_covers_its_line_or_the_next_with_all_that_belongs_to_it() {
        for (text, scope) in [
            ("a = 1 @\nb = 2\n", "a = 1 @"),
            ("\u{feff}@\r\n\r\n# more\r\na = 1\r\nb = 2\r\n", "a = 1"),
            ("@\na = {\n  b = 1\n\n  c = 2\n}\nd = 3", "a = {\n  b = 1\n\n  c = 2"),
            ("@\na:\n- b\n- c: 1\n  d: 2\ne: 3", "a:\n- b\n- c: 1\n  d: 2"),
            ("a:\n@\n- b\n- c", "- b"),
            ("  @\n  v = [<<EOT\na: 1\nEOT\n  ]\n", "  v = [<<EOT\na: 1\nEOT"),
            ("a = 1\n@", ""),
        ] {
            assert_eq!(covered(text), [scope], "{text}");
        }
    }

    #[test]
    fn one_comment_may_name_several_rules() {
        assert_eq!(covered("a = 1 // tfvalues-ignore: unused-ignore, invalid-ignore: why, and why").len(), 2);
        assert!(covered("a = \"tfvalues-ignore: unused-ignore\"").is_empty());
    }
}
