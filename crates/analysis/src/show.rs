//! What each release passes to Helm, and what Helm makes of it.

use std::cell::LazyCell;
use std::ops::Deref;
use std::sync::Arc;

use tfvalues_data::Node;
use tfvalues_helm::{Manifest, Rendering};
use tfvalues_source::{Diagnostic, Mark, Severity, Unknown};
use tfvalues_terraform::Instance;

use crate::charts::Clearance;
use crate::gaps::{off, rendering_gaps, value_gaps};
use crate::provider::Arguments;
use crate::release::RELEASE_TYPES;
use crate::report::{Coverage, Gap, Report};
use crate::session::{Root, Session, Target};
use crate::trial::Bench;
use crate::{rules, tree};

#[derive(Clone, Debug)]
pub struct Shown {
    /// What keeps values from being known: Terraform's errors and the provider's.
    pub findings: Vec<Diagnostic>,
    pub releases: Vec<ShownRelease>,
}

#[derive(Clone, Debug)]
pub struct ShownRelease {
    pub coverage: Coverage,
    /// Null if the release is off or skipped.
    pub values: Node,
    pub objects: Vec<Object>,
}

/// A rendered Kubernetes object. The data of a Secret is marked secret.
#[derive(Clone, Debug)]
pub struct Object {
    /// Such as `app/templates/service.yaml`.
    pub template: Arc<str>,
    pub node: Node,
}

#[derive(Clone, Debug, Default)]
pub struct Rendered {
    /// Hooks are among them, and tests are not.
    pub objects: Vec<Object>,
    /// Why there are none, or some are missing.
    pub gaps: Vec<Gap>,
    /// The unknowns that templates chose a branch by.
    pub choices: Vec<Unknown>,
    /// Every template was rendered, whatever else the gaps say.
    pub is_whole: bool,
}

impl Session {
    pub fn show(&self, target: &Target, with_objects: bool) -> Shown {
        let root = self.open(target);
        let (mut report, mut releases) = (Report::default(), Vec::new());
        let instances = root.evaluator.instances(RELEASE_TYPES);
        let clearance = with_objects.then(|| root.prefetch_charts(&instances));
        for instance in instances {
            releases.push(match off(&instance) {
                Some(coverage) => ShownRelease::absent(coverage),
                None => root.show(&instance, clearance.as_ref(), &mut report.findings),
            });
        }
        let report = root.finish(report);
        releases.extend(report.releases.into_iter().map(ShownRelease::absent));
        Shown { findings: report.findings, releases }
    }

    /// Renders the release at `address` with any arguments and values, such as those it had before a plan.
    pub fn render(&self, target: &Target, address: &str, arguments: &Arguments, values: &Node) -> Rendered {
        let clearance = LazyCell::new(|| {
            let root = self.open(target);
            root.clearance(&root.evaluator.instances(RELEASE_TYPES))
        });
        self.render_with(target, address, arguments, values, &clearance)
    }

    fn render_with(
        &self,
        target: &Target,
        address: &str,
        arguments: &Arguments,
        values: &Node,
        clearance: &dyn Deref<Target = Clearance>,
    ) -> Rendered {
        match self.charts.find(&target.directory, address, arguments, clearance) {
            Ok(found) => Bench::new(&found.chart, arguments, &target.cluster, &target.cluster.crds)
                .render(values)
                .into(),
            Err(missing) => Rendered { gaps: vec![missing.gap()], ..Rendered::default() },
        }
    }
}

impl Root<'_> {
    /// With a clearance, it also renders the chart.
    fn show(
        &self,
        instance: &Instance<'_>,
        clearance: Option<&Clearance>,
        findings: &mut Vec<Diagnostic>,
    ) -> ShownRelease {
        let release = self.release(instance);
        let render = |clearance: &Clearance| {
            self.session.render_with(
                self.target,
                &release.address,
                &release.arguments,
                &release.values.tree,
                &clearance,
            )
        };
        let Rendered { objects, gaps, .. } = clearance.map(render).unwrap_or_default();
        let refusals = rules::refusals_of(&release).into_iter();
        findings.extend(refusals.map(|finding| self.weighed(instance, finding, Severity::Error)));
        let coverage =
            Coverage::new(&release.address, release.header(), [value_gaps(&release), gaps].concat());
        ShownRelease { coverage, values: release.values.tree, objects }
    }
}

impl ShownRelease {
    fn absent(coverage: Coverage) -> ShownRelease {
        ShownRelease { coverage, values: Node::default(), objects: Vec::new() }
    }
}

impl From<Rendering> for Rendered {
    fn from(rendering: Rendering) -> Rendered {
        let mut gaps = rendering_gaps(&rendering);
        if let Some((gap, error)) = gaps.first_mut().zip(rendering.errors.iter().find(|error| !error.guess)) {
            gap.reason = format!("{}: {error}", gap.reason);
        }
        let applied =
            rendering.manifests.iter().filter(|manifest| !manifest.is_test() && !manifest.node().is_null());
        let choices = rendering.guesses.iter().filter_map(|guess| guess.unknown.clone()).collect();
        Rendered {
            objects: applied.map(Object::from).collect(),
            gaps,
            choices,
            is_whole: rendering.errors.is_empty(),
        }
    }
}

impl From<&Manifest> for Object {
    fn from(manifest: &Manifest) -> Object {
        let mut node = manifest.node().clone();
        hide_secret_data(&mut node);
        Object { template: manifest.template.clone(), node }
    }
}

/// Marks the data of a Kubernetes Secret as secret.
pub fn hide_secret_data(node: &mut Node) {
    if tree::is_secret_object(node) {
        let fields = node.as_map_mut().into_iter().flat_map(|map| &mut map.entries);
        for (_, field) in fields.filter(|(name, _)| matches!(name.as_str(), "data" | "stringData")) {
            hide_members(field);
        }
    }
}

/// The names of a Secret's entries are no secret.
fn hide_members(field: &mut Node) {
    let secret = Mark { secret: true, ..Mark::NONE };
    match field.as_map_mut() {
        Some(map) => map.entries.values_mut().for_each(|member| *member = member.within(&secret)),
        None => *field = field.within(&secret),
    }
}
