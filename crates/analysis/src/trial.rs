//! Tries values on a chart and a cluster. Rules prove what they say by trying what was meant.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;

use tfvalues_data::Node;
use tfvalues_helm::{Chart, Failure, Manifest, Mode, Options, Rendering, render};
use tfvalues_kube::{Crds, Unchecked};
use tfvalues_source::{KeyPath, Mark, Reason, Severity, Text, Unknown};

use crate::cluster::{Cluster, Server};
use crate::provider::Arguments;
use crate::rules::symptoms::{self, Symptom};

/// Bounds the work on a release with very many faults. Past it the release is partial.
pub(crate) const MAX_TRIALS: usize = 150;

pub(crate) struct Bench<'a> {
    pub chart: &'a Chart,
    cluster: &'a Cluster,
    /// Those from outside the chart.
    crds: &'a Crds,
    /// The newest server that the chart accepts.
    server: &'a Server,
    arguments: &'a Arguments,
    /// Those in the chart's `crds/`, kept so that each is parsed once.
    crd_files: OnceCell<Crds>,
    trials: Cell<usize>,
}

/// What Helm and Kubernetes make of some values.
pub(crate) struct Outcome {
    pub rendering: Rendering,
    pub symptoms: Vec<Symptom>,
    /// Why some objects could not be validated.
    pub unvalidated: BTreeSet<Unchecked>,
    /// The definitions that the release installs.
    pub crds: Crds,
}

impl<'a> Bench<'a> {
    pub fn new(
        chart: &'a Chart,
        arguments: &'a Arguments,
        cluster: &'a Cluster,
        crds: &'a Crds,
    ) -> Bench<'a> {
        let server = cluster.servers_for(chart).next().unwrap_or(&cluster.newest);
        Bench { chart, cluster, crds, server, arguments, crd_files: OnceCell::new(), trials: Cell::new(0) }
    }

    pub fn render(&self, values: &Node) -> Rendering {
        render(self.chart, values, &self.options(self.server))
    }

    fn options(&self, server: &Server) -> Options {
        let unnamed = || Text::hole(Unknown::new(Reason::Failed, "name", Default::default()), Mark::NONE);
        Options {
            name: self.arguments.text("name").unwrap_or_else(unnamed),
            namespace: self.arguments.text("namespace").unwrap_or_else(|| "default".into()),
            is_upgrade: false,
            capabilities: server.capabilities_for(self.arguments),
            skip_schema_validation: false,
            mode: Mode::StandIn,
        }
    }

    /// The outcome of the user's own values, with only the symptoms that every possible cluster shows.
    pub fn baseline(&self, values: &Node) -> Outcome {
        let mut outcome = self.run(values, self.server);
        let oldest =
            self.cluster.servers_for(self.chart).last().filter(|oldest| !std::ptr::eq(*oldest, self.server));
        if let Some(oldest) = oldest.filter(|_| !outcome.symptoms.is_empty()) {
            let other = self.run(values, oldest);
            outcome.symptoms.retain(|symptom| other.shows(symptom));
        }
        outcome
    }

    /// The outcome of other values, unless too many have been tried. Then they are not even worked out.
    pub fn what_if(&self, values: impl FnOnce() -> Option<Node>) -> Option<Outcome> {
        if self.is_exhausted() {
            return None;
        }
        let values = values()?;
        self.trials.set(self.trials.get() + 1);
        (!self.is_exhausted()).then(|| self.run(&values, self.server))
    }

    /// Whether some values went untried.
    pub fn is_exhausted(&self) -> bool {
        self.trials.get() > MAX_TRIALS
    }

    fn run(&self, values: &Node, server: &Server) -> Outcome {
        let rendering = render(self.chart, values, &self.options(server));
        let of_files = || {
            let mut crds = Crds::new();
            rendering.crd_files().for_each(|(_, file)| crds.add_yaml(file.text()));
            crds
        };
        let mut own_crds = self.crd_files.get_or_init(of_files).clone();
        for manifest in &rendering.manifests {
            match manifest.node().get("kind").and_then(Node::as_str) {
                // As text it costs nothing until it is used, and most definitions never are.
                Some("CustomResourceDefinition") => own_crds.add_yaml(&manifest.text),
                _ => own_crds.add(manifest.node()),
            }
        }
        let mut crds = self.crds.clone();
        crds.extend(&own_crds);
        let mut outcome =
            Outcome { rendering, symptoms: Vec::new(), unvalidated: BTreeSet::new(), crds: own_crds };
        for error in &outcome.rendering.errors {
            let mut symptom = symptoms::of_chart(error, &outcome.rendering.values);
            symptom.guess |=
                matches!(error.failure, Failure::KubeVersion { .. }) && !self.cluster.is_pinned();
            outcome.symptoms.push(symptom);
        }
        // The provider's `disable_webhooks` is Helm's `--no-hooks`.
        let runs_hooks = !self.arguments.may_have("disable_webhooks");
        let is_applied =
            |manifest: &&Manifest| !manifest.is_test() && (runs_hooks || manifest.hooks.is_empty());
        for manifest in outcome.rendering.manifests.iter().filter(is_applied) {
            let (found, unchecked) = symptoms::of_manifest(manifest, self.cluster.target, &crds);
            outcome.symptoms.extend(found);
            outcome.unvalidated.extend(unchecked);
        }
        outcome
    }
}

impl Outcome {
    pub fn shows(&self, symptom: &Symptom) -> bool {
        self.symptoms.iter().any(|shown| shown.identity == symptom.identity)
    }

    /// The chart's default for a key.
    pub fn default_at(&self, path: &KeyPath) -> Option<&Node> {
        let (first, rest) = path.0.split_first()?;
        self.rendering
            .defaults()?
            .get(first.as_key()?)?
            .at(&KeyPath(rest.to_vec()))
            .filter(|node| !node.is_null())
    }

    /// The refusals here that `before` did not have.
    pub fn new_refusals<'a>(&'a self, before: &'a Outcome) -> impl Iterator<Item = &'a Symptom> {
        self.symptoms.iter().filter(|symptom| symptom.cap == Severity::Error && !before.shows(symptom))
    }
}
