//! The shape of the lines that a directive would write, if what it depends on were known.
//!
//! A parser then sees at which depth they would stand, and that the text after them starts a new line.

use tfvalues_hcl::TemplatePart;
use tfvalues_source::HOLE_PLACEHOLDER;

/// The filler of the directive's hole, with a placeholder for each line that is indented less than all before.
pub(super) fn outline(arms: &[&[TemplatePart]]) -> String {
    let mut written = String::new();
    arms.iter().for_each(|arm| sketch(arm, &mut written));
    let Some((first, rest)) = written.split_once('\n') else { return HOLE_PLACEHOLDER.to_owned() };
    let (middle, last) = rest.rsplit_once('\n').unwrap_or(("", rest));
    let (mut lines, mut least) = (vec![masked(first)], usize::MAX);
    for line in middle.lines().filter(|line| !line.trim().is_empty()) {
        if indent(line).len() < least {
            least = indent(line).len();
            lines.push(masked(line));
        }
    }
    lines.push(masked(last));
    lines.join("\n")
}

fn sketch(parts: &[TemplatePart], written: &mut String) {
    for part in parts {
        match part {
            TemplatePart::Literal(text) => written.push_str(text.as_str()),
            TemplatePart::Interpolation(_) => written.push_str(HOLE_PLACEHOLDER),
            TemplatePart::If(directive) => {
                sketch(&directive.then, written);
                sketch(&directive.otherwise, written);
            }
            TemplatePart::For(directive) => sketch(&directive.body, written),
        }
    }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(' ').len()]
}

fn masked(line: &str) -> String {
    [indent(line), if line.trim().is_empty() { "" } else { HOLE_PLACEHOLDER }].concat()
}
