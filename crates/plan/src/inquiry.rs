//! What questions are put to: a plan, the source, or both.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use tfvalues_source::{Sources, World};
use tfvalues_terraform::{Configuration, Evaluator, Instance, Loader, Options};

use crate::causes::Explained;
use crate::{Plan, address};

pub struct Inquiry {
    pub(crate) plan: Option<Arc<Plan>>,
    /// `None` when the source is missing or is not the plan's.
    pub(crate) evaluator: Option<Evaluator>,
    pub(crate) warnings: Vec<String>,
    pub(crate) secrets: Vec<String>,
    pub(crate) explained: RefCell<Explained>,
}

impl Inquiry {
    /// The plan, with the source in the working directory wherever that is the plan's own.
    pub fn of_plan(plan: Arc<Plan>, world: Arc<dyn World>, sources: Arc<Sources>) -> Inquiry {
        let mut warnings = Vec::new();
        let edited = plan.saved.as_ref().map(|saved| saved.edited_files(&*world)).unwrap_or_default();
        if let Some(file) = edited.first() {
            let file = file.display();
            warnings.push(format!(
                "{file} has changed since the plan was made; this is about the source as it was planned"
            ));
        }
        let world = plan.world(world);
        let source = Loader::new(world.clone(), sources).load(Path::new("."));
        let mismatch = plan.mismatch(&source).filter(|_| plan.saved.is_none() || source.is_empty());
        warnings.extend(
            mismatch.iter().map(|mismatch| format!("showing only what the plan itself holds: {mismatch}")),
        );
        if mismatch.is_none() && is_workspace_in_doubt(&source, &*world) {
            warnings.push(
                "no plan names its workspace, so `default` is assumed; set TF_WORKSPACE to choose".into(),
            );
        }
        let options = Options {
            inputs: plan.inputs(),
            facts: Some(plan.clone()),
            workspace: Some(source.workspace().unwrap_or("default").to_owned()),
            ..Options::default()
        };
        Inquiry {
            evaluator: mismatch.is_none().then(|| Evaluator::new(source, options)),
            secrets: plan.secrets(),
            plan: Some(plan),
            warnings,
            explained: RefCell::default(),
        }
    }

    pub fn of_source(evaluator: Evaluator) -> Inquiry {
        Inquiry {
            plan: None,
            evaluator: Some(evaluator),
            warnings: Vec::new(),
            secrets: Vec::new(),
            explained: RefCell::default(),
        }
    }

    /// What limits every answer, such as source that was edited since the plan.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn source(&self) -> Option<&Configuration> {
        self.evaluator.as_ref().map(Evaluator::configuration)
    }

    pub(crate) fn instance(&self, address: &str) -> Option<Instance<'_>> {
        self.evaluator.as_ref()?.instance(address).filter(|instance| !instance.status().is_off())
    }

    /// Whether the attribute is written in the source, as opposed to decided by the provider.
    pub(crate) fn is_argument(&self, address: &str, name: &str) -> bool {
        if let Some(instance) = self.instance(address) {
            return instance.argument_names().iter().any(|written| written.as_str() == name);
        }
        let block = self.plan.as_ref().and_then(|it| it.outline.blocks.get(&address::without_keys(address)));
        block.is_some_and(|block| block.argument(name).is_some())
    }
}

/// Whether the source asks for the workspace, and the folder cannot tell which one was selected.
fn is_workspace_in_doubt(source: &Configuration, world: &dyn World) -> bool {
    let asks = |file: &Path| {
        world
            .read(file, crate::MAX_PLAN_BYTES)
            .is_ok_and(|text| memchr::memmem::find(&text, b"terraform.workspace").is_some())
    };
    source.workspace().is_none()
        && world.kind(Path::new(".terraform")).is_none()
        && source.files().into_iter().any(asks)
}
