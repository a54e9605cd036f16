//! Places where what arrives is not what was written.
//!
//! A suspect is no finding yet. It becomes the cause of a failure if what was meant ends that failure, a
//! warning if what was meant gives other objects, and nothing if it makes no difference.

mod before_encoding;
mod empties;
mod fallbacks;
mod fragments;
mod indents;
mod interpolations;
mod overrides;
mod printed;
mod retyped;
mod set_names;
mod sets;
mod unread;
mod unrendered;
mod yaml_text;

use tfvalues_data::Node;
use tfvalues_source::{KeyPath, Rule, Severity};

pub(super) use self::indents::misindented;
pub(crate) use self::interpolations::{splices, with_quoted};
pub(super) use self::retyped::written_as;
pub(super) use self::unread::UNREAD_KEY;
pub(crate) use self::yaml_text::EXTRA_DOCUMENT;
use super::diagnosis::Diagnosis;
use super::effect::Effect;
use crate::finding::{Finding, Remedy};
use crate::release::Release;

pub(super) static RULES: &[&[&Rule]] = &[
    yaml_text::RULES,
    sets::RULES,
    set_names::RULES,
    retyped::RULES,
    fragments::RULES,
    indents::RULES,
    interpolations::RULES,
    empties::RULES,
    before_encoding::RULES,
    fallbacks::RULES,
    unrendered::RULES,
    printed::RULES,
    overrides::RULES,
    unread::RULES,
];

pub(super) struct Suspect {
    /// How it is reported if it does harm in silence.
    pub finding: Finding,
    pub path: KeyPath,
    /// What to try in place of the finding's own remedy, where that would change more than the fault.
    pub experiment: Option<Remedy>,
    pub harm: Harm,
}

/// When a suspect is worth reporting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Harm {
    /// Something written is lost, whatever the chart does with it.
    Certain,
    /// Unless the chart is at hand and gives the same objects for what was meant.
    Likely,
    /// If the chart gives other objects for what was meant.
    Possible,
    /// If the new spelling ends up inside a string. `enabled: off` is a fine way to write false.
    Spelling,
    /// If more than the value's own type differs in the objects.
    Meaning,
    /// If the chart takes another branch for what was meant.
    Branch,
    /// If a field holds just this value, quotes and all. In a longer text, they may be that text's own.
    Quotes,
    /// If a field is left blank, and would hold just this value.
    Blank,
}

impl Suspect {
    fn new(finding: Finding, path: &KeyPath, harm: Harm) -> Suspect {
        Suspect { finding, path: path.clone(), experiment: None, harm }
    }

    /// All the values as they were meant, if that can be told.
    pub fn meant(&self, values: &Node) -> Option<Node> {
        match &self.experiment {
            Some(experiment) => experiment.applied_to(values),
            None => self.finding.mended(values),
        }
    }
}

impl Harm {
    /// How grave the differences between what was written and what was meant are, if they matter at all.
    pub fn judge(self, effects: &[Effect]) -> Option<Severity> {
        let telling = || effects.iter().filter(|effect| !effect.is_checksum());
        match self {
            Harm::Certain => Some(Severity::Error),
            _ if telling().next().is_none() => None,
            Harm::Likely | Harm::Possible => Some(Severity::Warning),
            Harm::Spelling => {
                let is_printed = telling().all(|effect| effect.actual.is_some() && effect.meant.is_some());
                (is_printed && telling().any(Effect::is_of_spelling)).then_some(Severity::Warning)
            }
            Harm::Meaning if telling().all(Effect::is_only_of_type) => Some(Severity::Note),
            Harm::Meaning => Some(Severity::Warning),
            Harm::Branch => telling().any(Effect::is_of_branch).then_some(Severity::Warning),
            Harm::Blank => telling().any(Effect::is_left_blank).then_some(Severity::Warning),
            Harm::Quotes => telling().any(Effect::has_stray_quotes).then_some(Severity::Warning),
        }
    }
}

/// Those that change the text come first, since they may explain the keys and values that come of it.
pub(super) fn all(release: &Release, diagnosis: Option<&Diagnosis>) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    let outcome = diagnosis.map(|diagnosis| diagnosis.baseline);
    yaml_text::find(release, &mut suspects);
    sets::find(release, outcome, &mut suspects);
    set_names::find(release, outcome, &mut suspects);
    retyped::find(release, outcome, &mut suspects);
    overrides::find(release, &mut suspects);
    before_encoding::find(release, &mut suspects);
    fallbacks::find(release, &mut suspects);
    unrendered::find(release, outcome, &mut suspects);
    if let Some(Diagnosis { bench, baseline, .. }) = diagnosis {
        empties::find(release, baseline, &mut suspects);
        printed::find(release, baseline, &mut suspects);
        unread::find(release, bench, baseline, &mut suspects);
    }
    suspects
}
