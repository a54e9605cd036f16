//! What questions are put to: a plan, the source, or both.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use tfvalues_data::{Map, Node};
use tfvalues_hcl::ExprKind;
use tfvalues_source::{Sources, World};
use tfvalues_terraform::{Configuration, Evaluator, Instance, Loader, Options};

use crate::causes::Explained;
use crate::file::Change;
use crate::reconcile::{Secrecy, agrees, has_unknown, reconcile};
use crate::{Plan, address};

/// Arguments that reach the plan exactly as they are written, so that a difference proves an edit.
const VERBATIM: &[(&str, &[&str])] = &[
    ("helm_release", &["name", "namespace", "values", "set", "set_list", "set_sensitive"]),
    ("terraform_data", &["input"]),
];

/// Words in the name of a type or attribute that its provider is likely to call sensitive as a whole.
const SECRET_WORDS: &[&str] =
    &["secret", "sensitive", "password", "credential", "private", "ssm_parameter", "vault"];

pub struct Inquiry {
    pub(crate) plan: Option<Arc<Plan>>,
    /// `None` when the source is missing or is not the plan's.
    pub(crate) evaluator: Option<Evaluator>,
    pub(crate) warnings: Vec<String>,
    pub(crate) secrets: Vec<String>,
    pub(crate) explained: RefCell<Explained>,
}

/// An instance's planned attributes, with what the source adds to them.
pub(crate) struct Filled {
    pub attributes: Node,
    /// Why the source added nothing, if that is particular to this instance.
    pub note: Option<String>,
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
            explained: RefCell::new(HashMap::new()),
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

    pub(crate) fn source(&self) -> Option<&Configuration> {
        self.evaluator.as_ref().map(Evaluator::configuration)
    }

    pub(crate) fn instance(&self, address: &str) -> Option<Instance<'_>> {
        self.evaluator.as_ref()?.instance(address).filter(|instance| !instance.status().is_off())
    }

    /// Whether the attribute is written in the source, as opposed to decided by the provider.
    pub(crate) fn is_argument(&self, address: &str, name: &str) -> bool {
        match self.instance(address) {
            Some(instance) => instance.argument_names().iter().any(|written| written.as_str() == name),
            None => {
                let block = self
                    .plan
                    .as_ref()
                    .and_then(|plan| plan.outline.blocks.get(&address::without_keys(address)));
                block.is_some_and(|block| block.argument(name).is_some())
            }
        }
    }

    /// `planned`, with the arguments of these names evaluated again.
    pub(crate) fn fill(&self, change: &Change, planned: &Node, names: &[&str]) -> Filled {
        let unfilled = |note| Filled { attributes: planned.clone(), note };
        let Some(instance) = self.instance(&change.address) else {
            let is_missed =
                self.evaluator.is_some() && names.iter().filter_map(|it| planned.get(it)).any(has_unknown);
            return unfilled(is_missed.then(|| self.why_not_in_source(&change.address)));
        };
        let verbatim =
            VERBATIM.iter().find(|(type_name, _)| *type_name == change.type_name).map_or(&[][..], |it| it.1);
        let mut attributes: Map = planned.as_map().cloned().unwrap_or_default();
        let mut note = None;
        for name in names {
            let (Some(argument), Some(held)) = (instance.argument(name), attributes.entries.get_mut(*name))
            else {
                continue;
            };
            let written = argument.value.to_node();
            if verbatim.contains(name) && !is_ignored(&instance, name) && !agrees(held, &written) {
                note = Some(format!(
                    "the source now gives another `{name}` than the plan holds, so only the plan is shown; plan again"
                ));
            }
            *held = reconcile(held, &written, secrecy(&change.type_name, name));
        }
        if note.is_some() { unfilled(note) } else { Filled { attributes: Node::map(attributes), note } }
    }

    fn why_not_in_source(&self, address: &str) -> String {
        let is_absent = |call: &String| {
            self.source().is_some_and(|it| it.symbol(call).is_some_and(|call| it.is_absent(&call)))
        };
        match address::enclosing_calls(address).into_iter().find(is_absent) {
            Some(call) => format!("{call} is not installed, so only the plan is shown; run `terraform get`"),
            None => "the source gives no such instance now, so only the plan is shown; plan again".to_owned(),
        }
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

pub(crate) fn secrecy(type_name: &str, attribute: &str) -> Secrecy {
    let is_whole = SECRET_WORDS.iter().any(|word| type_name.contains(word) || attribute.contains(word));
    if is_whole { Secrecy::Whole } else { Secrecy::Traced }
}

/// Whether `ignore_changes` names the argument or a part of it.
fn is_ignored(instance: &Instance, name: &str) -> bool {
    let mut lists =
        instance.block().body.blocks_of("lifecycle").filter_map(|it| it.body.attribute("ignore_changes"));
    lists.any(|list| {
        let mut is_named = false;
        list.value.walk(&mut |expr| {
            let word = if let ExprKind::String(text) = &expr.kind {
                Some(text.as_str())
            } else {
                expr.as_variable()
            };
            is_named |= word.is_some_and(|word| word == "all" || word.split(['.', '[']).next() == Some(name));
        });
        is_named
    })
}
