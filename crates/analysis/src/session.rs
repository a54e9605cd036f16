//! What all the roots of one run share.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_expr::Value;
use tfvalues_source::{Diagnostic, Sources, World};
use tfvalues_terraform::{Configuration, Evaluator, Facts, Instance, Loader, Majors, Options};
use tfvalues_vars::Given;

use crate::charts::{ChartOptions, Charts};
use crate::cluster::Cluster;
use crate::release::Release;

/// Folders and charts are loaded once, however many threads ask.
pub struct Session {
    pub(crate) world: Arc<dyn World>,
    pub(crate) sources: Arc<Sources>,
    pub(crate) charts: Arc<Charts>,
    loader: Loader,
}

/// A root, and how it is to be run.
#[derive(Clone, Default)]
pub struct Target {
    pub directory: PathBuf,
    pub inputs: Given,
    /// The values that a plan was made with. They outrank `inputs`.
    pub planned_inputs: HashMap<String, Value>,
    /// What a plan or state knows.
    pub facts: Option<Arc<dyn Facts>>,
    pub include_off: bool,
    pub cluster: Arc<Cluster>,
}

/// A root that is being evaluated.
pub struct Root<'a> {
    pub evaluator: Evaluator,
    pub(crate) session: &'a Session,
    pub(crate) target: &'a Target,
    pub(crate) inputs: tfvalues_vars::Inputs,
    majors: Majors,
}

impl Session {
    pub fn new(world: Arc<dyn World>, sources: Arc<Sources>, charts: ChartOptions) -> Session {
        let charts = Arc::new(Charts::new(world.clone(), sources.clone(), charts));
        Session { loader: Loader::new(world.clone(), sources.clone()), world, sources, charts }
    }

    /// A session that reads Terraform's files from another world, and keeps the charts.
    pub fn with_world(&self, world: Arc<dyn World>) -> Session {
        let (sources, charts) = (self.sources.clone(), self.charts.clone());
        Session { loader: Loader::new(world.clone(), sources.clone()), world, sources, charts }
    }

    pub fn configuration(&self, directory: &Path) -> Arc<Configuration> {
        self.loader.load(directory)
    }

    pub fn open<'a>(&'a self, target: &'a Target) -> Root<'a> {
        let configuration = self.configuration(&target.directory);
        let inputs = tfvalues_vars::resolve(&*self.world, &self.sources, &configuration, &target.inputs);
        let mut values = inputs.values();
        for (name, planned) in &target.planned_inputs {
            // One that the files give too is kept, for its trace.
            let converted =
                configuration.variable(name).map(|variable| variable.accept(planned, &self.sources).0);
            let given = inputs.variables.iter().find(|input| input.name == *name);
            if given.zip(converted).is_none_or(|(given, planned)| given.value.equals(&planned) != Some(true))
            {
                values.insert(name.clone(), planned.clone());
            }
        }
        let options = Options {
            inputs: values,
            include_off: target.include_off,
            facts: target.facts.clone(),
            ..Options::default()
        };
        let majors = configuration.provider_majors("helm", &[2, 3]);
        Root { evaluator: Evaluator::new(configuration, options), session: self, target, inputs, majors }
    }
}

impl Root<'_> {
    /// Evaluates a `helm_release` or `helm_template`.
    pub fn release(&self, instance: &Instance<'_>) -> Release<'_> {
        Release::read(instance, self.evaluator.configuration(), &self.majors, &self.session.sources)
    }

    /// What is wrong with the files, the inputs, and all that has been evaluated.
    pub(crate) fn terraform_findings(&self) -> Vec<Diagnostic> {
        self.evaluator.check_inputs();
        let configuration = self.evaluator.configuration();
        [configuration.diagnostics(), &self.inputs.diagnostics, &self.evaluator.diagnostics()].concat()
    }
}
