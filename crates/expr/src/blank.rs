//! An empty string or collection leaves no range in what is built from it, so the result names it in a step.

use tfvalues_source::{Step, StepKind};

use crate::Value;

impl Value {
    pub(crate) fn is_blank(&self) -> bool {
        self.as_str() == Some("")
            || self.as_sequence().is_some_and(|sequence| sequence.items.is_empty())
            || self.as_mapping().is_some_and(|mapping| mapping.entries.is_empty())
    }

    /// Whether all of it rests on each blank in it. A document's other lines do not.
    pub(crate) fn is_one_line(&self) -> bool {
        self.as_text().is_some_and(|text| !text.as_str().contains('\n'))
    }

    /// The step for what is built from this value, if it is blank and came through a variable.
    pub(crate) fn trace_of_blank(&self) -> Option<Step> {
        let steps = self.is_blank().then(|| self.mark.origin.steps())?;
        steps.into_iter().find_map(|step| match &step.kind {
            StepKind::Named(name) | StepKind::BuiltFromBlank(name) if name.starts_with("var.") => {
                Some(Step::new(StepKind::BuiltFromBlank(name.clone()), step.span))
            }
            _ => None,
        })
    }
}
