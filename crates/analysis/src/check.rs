//! Checks one root: its inputs, releases and manifests.

use std::collections::HashSet;

use tfvalues_data::Node;
use tfvalues_kube::Crds;
use tfvalues_source::{Diagnostic, Severity, Unknown};
use tfvalues_terraform::Instance;

use crate::charts::{self, Clearance, Provenance};
use crate::finding::Finding;
use crate::gaps::{SUPPLY_CRDS, off, outcome_gaps, value_gaps};
use crate::release::{RELEASE_TYPES, RESHAPED};
use crate::report::{Coverage, Gap, Report, Status};
use crate::session::{Root, Session, Target};
use crate::trial::Bench;
use crate::weighing::once_each;
use crate::{fixes, manifests, rules};

/// What checking one release gives.
struct Checked {
    findings: Vec<Diagnostic>,
    coverage: Coverage,
    /// The definitions that it installs.
    crds: Crds,
    local_chart: Option<std::path::PathBuf>,
}

impl Session {
    /// The fixes of the findings are candidates, which [`Session::fix`] proves.
    pub fn check(&self, target: &Target) -> Report {
        self.open(target).check()
    }
}

impl Root<'_> {
    pub(crate) fn check(&self) -> Report {
        let instances = self.evaluator.instances(RELEASE_TYPES);
        let clearance = self.prefetch_charts(&instances);

        let mut crds = self.target.cluster.crds.clone();
        let mut checked: Vec<Checked> =
            instances.iter().map(|instance| self.check_release(instance, &crds, &clearance)).collect();
        let manifests = manifests::read(self);

        manifests.iter().filter_map(|manifest| manifest.object.as_ref()).for_each(|object| crds.add(object));
        checked.iter().for_each(|release| crds.extend(&release.crds));
        // Which definitions the others install is known only now, and few releases need them.
        for (instance, release) in instances.iter().zip(&mut checked) {
            let lacks_crds = release.coverage.gaps.iter().any(|gap| gap.remedy == SUPPLY_CRDS);
            if lacks_crds && instances.len() + manifests.len() > 1 {
                *release = self.check_release(instance, &crds, &clearance);
            }
        }
        self.excuse_shared_keys(&instances, &mut checked);
        let mut report = Report::default();
        for release in checked {
            report.findings.extend(release.findings);
            report.releases.push(release.coverage);
            report.charts.extend(release.local_chart);
        }
        for (findings, coverage) in manifests.iter().map(|manifest| manifests::check(self, manifest, &crds)) {
            report.findings.extend(findings);
            report.manifests.push(coverage);
        }
        self.finish(report)
    }

    /// One set of values is often given to two charts, each of which reads its own part.
    fn excuse_shared_keys(&self, instances: &[Instance<'_>], checked: &mut [Checked]) {
        let is_unread =
            |finding: &Diagnostic| rules::is_unread_key(finding) && finding.severity > Severity::Note;
        if checked.len() < 2 || !checked.iter().flat_map(|release| &release.findings).any(is_unread) {
            return;
        }
        let mut maybe_read = HashSet::new();
        for (instance, release) in
            instances.iter().zip(&*checked).filter(|(instance, _)| !instance.status().is_off())
        {
            let unread: HashSet<_> = release
                .findings
                .iter()
                .filter(|finding| is_unread(finding))
                .map(|finding| finding.label.span)
                .collect();
            maybe_read.extend(
                self.release(instance).places_of_keys().into_iter().filter(|place| !unread.contains(place)),
            );
        }
        let findings = checked.iter_mut().flat_map(|release| &mut release.findings);
        for finding in
            findings.filter(|finding| is_unread(finding) && maybe_read.contains(&finding.label.span))
        {
            finding.severity = Severity::Note;
            finding.notes.push("another release gets this key too, and may read it".into());
            finding.fixes.clear();
        }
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
        report.findings = once_each(self.terraform_findings().into_iter().chain(report.findings));
        report.files =
            self.evaluator.files_read().into_iter().chain(self.inputs.files.iter().cloned()).collect();
        report.modules =
            self.evaluator.configuration().called_directories().into_iter().map(Into::into).collect();
        report
    }

    fn check_release(&self, instance: &Instance<'_>, crds: &Crds, clearance: &Clearance) -> Checked {
        if let Some(coverage) = off(instance) {
            return Checked {
                findings: self.syntax_faults(instance),
                coverage,
                crds: Crds::new(),
                local_chart: None,
            };
        }
        let release = self.release(instance);
        let found = self.session.charts.find(
            &self.target.directory,
            &release.address,
            &release.arguments,
            &clearance,
        );
        let mut findings =
            charts::findings(&release, found.as_ref(), self.evaluator.configuration().is_root());
        let (mut gaps, mut installed) = (value_gaps(&release), Crds::new());
        match &found {
            Ok(found) => {
                let bench = Bench::new(&found.chart, &release.arguments, &self.target.cluster, crds);
                let baseline = bench.baseline(&release.values.tree);
                findings.extend(rules::with_chart(
                    &release,
                    &bench,
                    &baseline,
                    found.provenance == Provenance::Local,
                ));
                // What follows from values that are not all known is no news.
                if gaps.is_empty() {
                    gaps = outcome_gaps(&release, found, &baseline);
                }
                installed = baseline.crds;
            }
            Err(missing) => {
                findings.extend(rules::without_chart(&release));
                gaps.push(missing.gap());
            }
        }
        let is_approximate = found.as_ref().is_ok_and(|found| found.provenance == Provenance::Approximate);
        let weigh = |finding: Finding| {
            let cap = rules::cap_under(finding.diagnostic.rule, &release, is_approximate);
            let fixes = fixes::candidates(&release, &finding);
            self.weighed(
                instance,
                Finding { diagnostic: Diagnostic { fixes, ..finding.diagnostic }, ..finding },
                cap,
            )
        };
        let mut findings: Vec<Diagnostic> = findings.into_iter().map(weigh).collect();
        findings.extend(
            unknowns_in(&release.values.tree)
                .iter()
                .flat_map(|unknown| self.evaluator.deferral_notes(unknown, "`values`")),
        );
        let local_chart = found
            .ok()
            .filter(|found| found.provenance != Provenance::Remote)
            .map(|found| found.chart.path().to_owned());
        Checked {
            findings,
            coverage: Coverage::new(&release.address, release.header(), gaps),
            crds: installed,
            local_chart,
        }
    }

    /// Terraform validates the syntax of a release that is off, too. Reading it also hides its secrets.
    fn syntax_faults(&self, instance: &Instance<'_>) -> Vec<Diagnostic> {
        if !instance
            .argument_names()
            .iter()
            .any(|name| RESHAPED.contains(&name.as_str()) || name.as_str() == "set_wo")
        {
            return Vec::new();
        }
        let release = self.release(instance);
        let with_fixes = |finding: Finding| Diagnostic {
            fixes: fixes::candidates(&release, &finding),
            addresses: vec![release.address.clone()],
            ..finding.diagnostic
        };
        rules::syntax_faults(&release).map(with_fixes).into_iter().collect()
    }
}

fn unknowns_in(values: &Node) -> Option<Unknown> {
    let mut unknowns = Vec::new();
    values.walk(&mut |_, node| unknowns.extend(node.own_unknown()));
    Unknown::merged(&unknowns)
}
