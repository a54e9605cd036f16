//! The end of a report: what was found, how much was checked, and what would unlock the rest.

use std::path::PathBuf;

use anstyle::Style;
use indexmap::IndexMap;
use tfvalues_analysis::{Coverage, Gap, Status};
use tfvalues_source::{Safety, Severity};

use super::{Reporter, WIDTH, some_of};
use crate::check::{Finding, Job, Outcome};
use crate::terminal::{BOLD, CYAN, DIM, GREEN, RED, YELLOW, count, inert_line, paint};

/// Of the releases that one remedy would unlock, this many reasons are given.
const MAX_REASONS: usize = 3;
const STATUSES: [Status; 4] = [Status::Checked, Status::Partial, Status::Off, Status::Skipped];

impl Reporter<'_> {
    pub fn summary(&self, outcome: &Outcome) -> String {
        let mut lines = vec![headline(outcome)];
        lines.extend(fixable(outcome));
        lines.push(coverage("Releases", outcome.releases()).unwrap_or_else(|| "Releases: none.".to_owned()));
        lines.extend(coverage("Manifests", outcome.manifests()));
        lines.extend(self.gaps(outcome));
        lines.extend(self.left_out(outcome));
        lines.join("\n") + "\n"
    }

    /// The gaps of all releases, by what would close them and then by reason.
    fn gaps(&self, outcome: &Outcome) -> Vec<String> {
        let mut remedies: IndexMap<_, IndexMap<&str, Vec<String>>> = IndexMap::new();
        for (job, release) in outcome.releases().chain(outcome.manifests()) {
            for Gap { reason, remedy, .. } in &release.gaps {
                let reasons = remedies.entry((release.status.name(), *remedy)).or_default();
                reasons.entry(reason).or_default().push(self.release_name(outcome, job, release));
            }
        }
        let mut lines = Vec::new();
        for ((status, remedy), reasons) in remedies {
            lines.extend(
                reasons.iter().take(MAX_REASONS).map(|(reason, releases)| gap(status, reason, releases)),
            );
            let more: usize = reasons.values().skip(MAX_REASONS).map(Vec::len).sum();
            lines.extend((more > 0).then(|| {
                format!("  {}: {more} more like these; --format json lists them", paint(YELLOW, status))
            }));
            lines.push(format!("    {}: {remedy}", paint(CYAN, "help")));
        }
        lines
    }

    fn left_out(&self, outcome: &Outcome) -> Vec<String> {
        let names = |paths: &[PathBuf]| {
            (!paths.is_empty())
                .then(|| some_of(&paths.iter().map(|path| self.path(path)).collect::<Vec<_>>()))
        };
        let nested = names(&outcome.nested).map(|names| format!("Not checked without --recursive: {names}."));
        let unused = names(&outcome.unused_files).map(|names| format!("No module was seen to use {names}."));
        let obstacles = outcome.obstacles.iter().map(|obstacle| format!("Note: {obstacle}."));
        nested.into_iter().chain(unused).chain(obstacles).map(|line| inert_line(&line)).collect()
    }

    pub fn job_name(&self, job: &Job) -> String {
        job.environment.clone().unwrap_or_else(|| self.path(&job.target.directory))
    }

    pub(super) fn release_name(&self, outcome: &Outcome, job: &Job, release: &Coverage) -> String {
        match outcome.modules.len() {
            1 => release.address.clone(),
            _ => format!("{} in {}", release.address, self.job_name(job)),
        }
    }

    /// The environments and modules that a finding arose in, unless its file says as much.
    pub fn scope(&self, finding: &Finding) -> Option<String> {
        let file = self.sources.get(finding.diagnostic.label.span.file);
        let is_evident = |directory| {
            self.path(directory) == "." || file.iter().any(|file| file.path.starts_with(directory))
        };
        let names: Vec<String> = match &finding.found_in[..] {
            [(directory, None)] if is_evident(directory) => return None,
            jobs => jobs
                .iter()
                .map(|(directory, name)| name.clone().unwrap_or_else(|| self.path(directory)))
                .collect(),
        };
        Some(format!("found in {}", some_of(&names)))
    }
}

/// A reason with the first release that it holds for, which goes below it if the line would be too long.
fn gap(status: &str, reason: &str, releases: &[String]) -> String {
    let (reason, first) = (inert_line(reason), inert_line(releases.first().map_or("", String::as_str)));
    let whom = if releases.len() > 1 {
        format!("({first} and {} more)", releases.len() - 1)
    } else {
        format!("({first})")
    };
    let indent = format!("  {status}: ").len();
    let fits = indent + reason.chars().count() + whom.chars().count() < WIDTH;
    let space = if fits { " ".to_owned() } else { format!("\n{:indent$}", "") };
    format!("  {}: {reason}{space}{}", paint(YELLOW, status), paint(DIM, whom))
}

fn total(outcome: &Outcome, severity: Severity) -> usize {
    outcome.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count()
}

/// "Found 1 error and 2 warnings in 3 modules (4 ignored)."
fn headline(outcome: &Outcome) -> String {
    let tally = |(severity, color): (Severity, Style)| {
        let total = total(outcome, severity);
        (total > 0).then(|| paint(color.bold(), count(total, severity.name())))
    };
    let faults: Vec<String> =
        [(Severity::Error, RED), (Severity::Warning, YELLOW)].into_iter().filter_map(tally).collect();
    let verdict = if faults.is_empty() {
        paint(GREEN.bold(), "No errors or warnings")
    } else {
        format!("Found {}", faults.join(" and "))
    };
    let has_environments = outcome.modules.iter().any(|module| module.job.environment.is_some());
    let extent = match outcome.modules.len() {
        1 => String::new(),
        jobs if has_environments => format!(" in {jobs} modules and environments"),
        jobs => format!(" in {jobs} modules"),
    };
    format!("{verdict}{extent}{}.", asides(outcome))
}

/// The findings that fail nothing, in parentheses.
fn asides(outcome: &Outcome) -> String {
    let notes = total(outcome, Severity::Note);
    let silenced =
        [(outcome.fixed, "fixed"), (outcome.ignored, "ignored"), (outcome.accepted.len(), "in the baseline")];
    let mut asides: Vec<String> = silenced
        .iter()
        .filter(|(total, _)| *total > 0)
        .map(|(total, how)| format!("{total} {how}"))
        .collect();
    if notes > 0 {
        asides.push(count(notes, "note") + if outcome.show_notes { "" } else { " for --show-notes" });
    }
    if asides.is_empty() { String::new() } else { format!(" ({})", asides.join(", ")) }
}

fn fixable(outcome: &Outcome) -> Option<String> {
    let with = |safety| {
        outcome
            .shown()
            .filter(|it| it.diagnostic.fixes.first().is_some_and(|fix| fix.safety == safety))
            .count()
    };
    let (fix, both) = (paint(BOLD, "--fix"), paint(BOLD, "--fix --unsafe-fixes"));
    match (with(Safety::Safe), with(Safety::Unsafe)) {
        (0, 0) => None,
        (safe, 0) => Some(format!("{fix} may mend {safe}; --diff shows how.")),
        (0, other) => Some(format!("{both} may mend {other}; --diff shows how.")),
        (safe, other) => Some(format!("{fix} may mend {safe}, and {both} {other} more; --diff shows how.")),
    }
}

fn coverage<'a>(title: &str, releases: impl Iterator<Item = (&'a Job, &'a Coverage)>) -> Option<String> {
    let statuses: Vec<Status> = releases.map(|(_, release)| release.status).collect();
    let totals =
        STATUSES.map(|status| (statuses.iter().filter(|other| **other == status).count(), status.name()));
    let totals: Vec<String> = totals
        .iter()
        .filter(|(total, _)| *total > 0)
        .map(|(total, name)| format!("{total} {name}"))
        .collect();
    (!totals.is_empty()).then(|| format!("{title}: {}.", totals.join(", ")))
}
