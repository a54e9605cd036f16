//! JUnit XML: a failed case for each finding, and a passed or skipped one for each release.

use tfvalues_analysis::{Coverage, Status};
use tfvalues_source::Severity;

use super::Reporter;
use crate::check::{Finding, Job, Outcome};
use crate::terminal::inert;

impl Reporter<'_> {
    pub fn junit(&self, outcome: &Outcome) -> String {
        let findings: Vec<&Finding> = outcome.shown().collect();
        let releases: Vec<(&Job, &Coverage)> = outcome.releases().chain(outcome.manifests()).collect();
        let failures = findings.iter().filter(|finding| finding.diagnostic.severity > Severity::Note).count();
        let skipped = releases.iter().filter(|(_, release)| release.status != Status::Checked).count();
        let tests = findings.len() + releases.len();
        let totals = format!(r#"name="tfvalues" tests="{tests}" failures="{failures}" errors="0""#);
        let findings = findings.iter().map(|finding| self.finding_case(finding));
        let cases: String =
            findings.chain(releases.iter().map(|(job, release)| self.release_case(job, release))).collect();
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
             <testsuite {totals} skipped=\"{skipped}\">\n{cases}  </testsuite>\n</testsuites>\n"
        )
    }

    fn finding_case(&self, finding: &Finding) -> String {
        let (diagnostic, at) = (&finding.diagnostic, self.pin(finding));
        let (message, details) = (escape(&self.prose(&diagnostic.message)), escape(&self.paragraph(finding)));
        let body = match diagnostic.severity {
            Severity::Note => format!("<system-out>{details}</system-out>"),
            severity => {
                format!(r#"<failure type="{}" message="{message}">{details}</failure>"#, severity.name())
            }
        };
        case(&at.file, &format!("{} at {}:{}", diagnostic.rule.name, at.line, at.column), &body)
    }

    fn release_case(&self, job: &Job, release: &Coverage) -> String {
        let message = format!("{}: {}", release.status.name(), release.reason().unwrap_or_default());
        let body = match release.status {
            Status::Checked => String::new(),
            _ => format!(r#"<skipped message="{}"/>"#, escape(&message)),
        };
        case(&self.job_name(job), &release.address, &body)
    }
}

fn case(class: &str, name: &str, body: &str) -> String {
    format!("    <testcase classname=\"{}\" name=\"{}\">{body}</testcase>\n", escape(class), escape(name))
}

/// XML 1.0 cannot hold control characters or the last two of the basic plane, even as references.
fn escape(text: &str) -> String {
    let references = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\n', "&#10;")];
    let legal = inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    references.iter().fold(legal, |text, (c, reference)| text.replace(*c, reference))
}
