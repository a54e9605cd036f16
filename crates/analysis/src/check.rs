//! Checks one root: its inputs, releases and manifests.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use tfvalues_kube::{Crds, Unchecked};
use tfvalues_source::{Diagnostic, Severity, Span};
use tfvalues_terraform::Instance;

use crate::charts::{self, Clearance, Provenance};
use crate::finding::Finding;
use crate::gaps::{MEND_ERRORS, READ_NOTES, off, outcome_gaps, trial_gap, value_gaps};
use crate::release::{RELEASE_TYPES, RESHAPED, Release};
use crate::report::{Coverage, Gap, Report, Status};
use crate::session::{Root, Session, Target};
use crate::trial::Bench;
use crate::weighing::{is_taken_over, once_each};
use crate::{fixes, manifests, rules};

/// What checking one release gives.
struct Checked<'a> {
    /// `None` if it is off and there was no need to read it.
    release: Option<Release<'a>>,
    findings: Vec<Diagnostic>,
    coverage: Coverage,
    /// The definitions that it installs.
    crds: Crds,
    unvalidated: BTreeSet<Unchecked>,
    local_chart: Option<PathBuf>,
}

impl Session {
    /// The fixes of the findings are candidates, which [`Session::fix`] proves.
    pub fn check(&self, target: &Target) -> Report {
        self.open(target).check().0
    }
}

impl Root<'_> {
    /// The report, and the releases that were read for it.
    pub(crate) fn check(&self) -> (Report, Vec<Release<'_>>) {
        let instances = self.evaluator.instances(RELEASE_TYPES);
        let clearance = self.prefetch_charts(&instances);

        let mut crds = self.target.cluster.crds.clone();
        let mut checked: Vec<Checked> =
            instances.iter().map(|instance| self.check_instance(instance, &crds, &clearance)).collect();
        let manifests = manifests::read(self);

        manifests.iter().filter_map(manifests::Manifest::object).for_each(|object| crds.add(object));
        checked.iter().for_each(|release| crds.extend(&release.crds));
        // Which definitions the others install is known only now, and few releases need them.
        for (instance, release) in instances.iter().zip(&mut checked) {
            if release.unvalidated.iter().any(|unchecked| crds.supplies(unchecked)) {
                *release = self.check_instance(instance, &crds, &clearance);
            }
        }
        excuse_shared_keys(&mut checked);
        let (mut report, mut releases) = (Report::default(), Vec::new());
        for Checked { release, findings, coverage, local_chart, .. } in checked {
            releases.extend(release);
            report.findings.extend(findings);
            report.releases.push(coverage);
            report.charts.extend(local_chart);
        }
        for (findings, coverage) in manifests.iter().map(|manifest| manifests::check(self, manifest, &crds)) {
            report.findings.extend(findings);
            report.manifests.push(coverage);
        }
        (self.finish(report), releases)
    }

    pub(crate) fn finish(&self, mut report: Report) -> Report {
        for module in self.evaluator.missing_modules() {
            let gaps = vec![Gap::new(module.reason(), module.remedy())];
            report.releases.push(Coverage {
                status: Status::Skipped,
                ..Coverage::new(&module.address, module.span, gaps)
            });
            report.findings.push(module.diagnostic());
        }
        let mut of_terraform = self.terraform_findings();
        of_terraform.retain(|finding| !is_taken_over(finding, &mut report.findings));
        report.findings = once_each(of_terraform.into_iter().chain(report.findings));
        if report.findings.iter().all(|finding| finding.severity == Severity::Note) {
            let gaps = report.releases.iter_mut().chain(&mut report.manifests).flat_map(|it| &mut it.gaps);
            gaps.filter(|gap| gap.remedy == MEND_ERRORS).for_each(|gap| gap.remedy = READ_NOTES);
        }
        report.files =
            self.evaluator.files_read().into_iter().chain(self.inputs.files.iter().cloned()).collect();
        report.modules =
            self.evaluator.configuration().called_directories().into_iter().map(Into::into).collect();
        report
    }

    fn check_instance(&self, instance: &Instance<'_>, crds: &Crds, clearance: &Clearance) -> Checked<'_> {
        match off(instance) {
            Some(coverage) => self.check_syntax(instance, coverage),
            None => self.check_release(instance, crds, clearance),
        }
    }

    fn check_release(&self, instance: &Instance<'_>, crds: &Crds, clearance: &Clearance) -> Checked<'_> {
        let release = self.release(instance);
        let (directory, cluster) = (&self.target.directory, &self.target.cluster);
        let found = self.session.charts.find(directory, &release.address, &release.arguments, &clearance);
        let provenance = found.as_ref().ok().map(|found| found.provenance);
        let mut findings =
            charts::findings(&release, found.as_ref(), self.evaluator.configuration().is_root());
        let mut gaps = value_gaps(&release);
        let (crds, unvalidated) = match &found {
            Ok(found) => {
                let bench = Bench::new(&found.chart, &release.arguments, cluster, crds);
                let baseline = bench.baseline(&release.values.tree);
                findings.extend(rules::with_chart(&release, &bench, &baseline, found.provenance));
                // What follows from values that are not all known is no news.
                if gaps.is_empty() {
                    gaps = outcome_gaps(&release, found, &baseline);
                }
                gaps.extend(trial_gap(&bench));
                (baseline.crds, baseline.unvalidated)
            }
            Err(missing) => {
                findings.extend(rules::without_chart(&release));
                gaps.push(missing.gap());
                Default::default()
            }
        };
        let weigh = |finding: Finding| {
            let cap = rules::cap_under(finding.diagnostic.rule, &release, provenance);
            self.weighed(instance, fixes::proposed(&release, finding), cap)
        };
        let mut findings: Vec<Diagnostic> = findings.into_iter().map(weigh).collect();
        if let Some(unknown) = release.values.tree.all_unknowns() {
            findings.extend(self.evaluator.deferral_notes(&unknown, "`values`"));
        }
        let local = found.ok().filter(|found| found.provenance != Provenance::Remote);
        Checked {
            findings,
            coverage: Coverage::new(&release.address, release.header(), gaps),
            release: Some(release),
            crds,
            unvalidated,
            local_chart: local.map(|found| found.chart.path().to_owned()),
        }
    }

    /// Terraform validates the syntax of a release that is off, too. Reading it also hides its secrets.
    fn check_syntax(&self, instance: &Instance<'_>, coverage: Coverage) -> Checked<'_> {
        let differs_by_major = |name: &str| RESHAPED.contains(&name) || name == "set_wo";
        let is_worth_reading = instance.argument_names().iter().any(|name| differs_by_major(name.as_str()));
        let release = is_worth_reading.then(|| self.release(instance));
        let fault = release.as_ref().and_then(|release| {
            let diagnostic = fixes::proposed(release, rules::syntax_faults(release)?).diagnostic;
            Some(Diagnostic { addresses: vec![release.address.clone()], ..diagnostic })
        });
        Checked {
            release,
            findings: Vec::from_iter(fault),
            coverage,
            crds: Crds::new(),
            unvalidated: BTreeSet::new(),
            local_chart: None,
        }
    }
}

/// One set of values is often given to two charts, each of which reads its own part.
fn excuse_shared_keys(checked: &mut [Checked]) {
    let is_unread = |finding: &Diagnostic| rules::is_unread_key(finding) && finding.severity > Severity::Note;
    if checked.len() < 2 || !checked.iter().flat_map(|one| &one.findings).any(is_unread) {
        return;
    }
    let mut maybe_read = HashSet::new();
    for one in checked.iter().filter(|one| one.coverage.status != Status::Off) {
        let unread: HashSet<Span> =
            one.findings.iter().filter(|finding| is_unread(finding)).map(|it| it.label.span).collect();
        let places = one.release.iter().flat_map(Release::places_of_keys);
        maybe_read.extend(places.filter(|place| !unread.contains(place)));
    }
    let findings = checked.iter_mut().flat_map(|one| &mut one.findings);
    for finding in findings.filter(|finding| is_unread(finding) && maybe_read.contains(&finding.label.span)) {
        finding.severity = Severity::Note;
        finding.notes.push("another release gets this key too, and may read it".into());
        finding.fixes.clear();
    }
}
