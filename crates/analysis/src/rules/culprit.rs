//! Finds the user's keys behind a symptom that holds none of their values, by trying without them.

use tfvalues_data::Node;
use tfvalues_source::{KeyPath, Severity};

use super::diagnosis::Diagnosis;
use super::symptoms::{Offence, Symptom, name_of};
use crate::tree;
use crate::trial::Outcome;

const MAX_CULPRITS: usize = 3;
const MAX_BLANKS: usize = 20;

/// The deepest keys without which the symptom is gone, the likeliest first.
pub(super) fn find(diagnosis: &Diagnosis, symptom: &Symptom) -> Vec<KeyPath> {
    // What is merely dropped is the chart's affair if it holds nothing of the user's.
    if symptom.cap < Severity::Error || (symptom.guess && !diagnosis.knows_all_values()) {
        return Vec::new();
    }
    let search = Search { diagnosis, symptom, values: &diagnosis.release.values.tree };
    if let Some(blank) = (symptom.offence == Offence::Absence).then(|| search.blank()).flatten() {
        return vec![blank];
    }
    let mut culprits = Vec::new();
    search.below(&KeyPath::root(), &mut culprits);
    // That a switch leads to a guess says nothing against the switch.
    culprits.retain(|(_, is_switch)| !(symptom.guess && *is_switch));
    culprits.sort_by_key(|(_, is_switch)| *is_switch);
    culprits.into_iter().map(|(path, _)| path).collect()
}

struct Search<'a> {
    diagnosis: &'a Diagnosis<'a>,
    symptom: &'a Symptom,
    values: &'a Node,
}

impl Search<'_> {
    /// An empty string that ends the symptom once it holds something. Printed, it leaves no trace.
    fn blank(&self) -> Option<KeyPath> {
        let mut blanks = Vec::new();
        self.values.walk(&mut |path, node| blanks.extend((node.as_str() == Some("")).then(|| path.clone())));
        blanks.into_iter().take(MAX_BLANKS).find(|path| {
            let filled = || Some(tree::with(self.values, path, Node::string("a")));
            self.diagnosis.bench.what_if(filled).is_some_and(|outcome| self.is_gone(&outcome))
        })
    }

    /// Another failure in its place proves nothing: Helm may not have come as far as this one.
    fn is_gone(&self, outcome: &Outcome) -> bool {
        !outcome.shows(self.symptom) && !outcome.new_refusals(self.diagnosis.baseline).any(|new| new.stops)
    }

    /// Adds the culprits below `parent`, each with whether it only switches the faulty part on.
    fn below(&self, parent: &KeyPath, culprits: &mut Vec<(KeyPath, bool)>) {
        for (key, node) in
            self.values.at(parent).and_then(Node::as_map).into_iter().flat_map(|map| map.iter())
        {
            let path = parent.key(key.as_str());
            let Some(is_switch) =
                (culprits.len() < MAX_CULPRITS).then(|| self.leave_out(&path, node)).flatten()
            else {
                continue;
            };
            let before = culprits.len();
            self.below(&path, culprits);
            if culprits.len() == before {
                culprits.push((path, is_switch));
            }
        }
    }

    /// If the symptom goes with this key: whether the key is a mere switch.
    fn leave_out(&self, path: &KeyPath, node: &Node) -> Option<bool> {
        let outcome = self
            .diagnosis
            .bench
            .what_if(|| Some(tree::without(self.values, path)))
            .filter(|outcome| self.is_gone(outcome))?;
        Some(match &self.symptom.landing {
            Some((object, _)) => {
                outcome.rendering.manifests.iter().all(|manifest| name_of(manifest.node()) != *object)
            }
            None => node.as_bool().is_some(),
        })
    }
}
