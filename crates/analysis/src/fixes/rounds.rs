//! Chooses which fixes to prove next, until none is left.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use tfvalues_source::{Diagnostic, Overlay, Safety, Severity, Text};

use super::proof::{Claim, EditedFile, Identity, identity};
use crate::session::{Session, Target};

/// Fixes could undo each other for ever.
const MAX_FIXES: usize = 1_000;

#[derive(Clone, Debug, Default)]
pub struct Fixed {
    pub files: Vec<EditedFile>,
    /// The findings that were mended, each with the fix that held.
    pub applied: Vec<Diagnostic>,
}

/// What stays the same of a claim when lines move.
#[derive(PartialEq, Eq, Hash)]
struct Attempt {
    finding: Identity,
    addresses: Vec<String>,
    replacements: Vec<Text>,
    expected: Option<u64>,
}

impl From<Claim<'_>> for Attempt {
    fn from(Claim { finding, fix }: Claim) -> Attempt {
        Attempt {
            finding: identity(finding),
            addresses: finding.addresses.clone(),
            replacements: fix.edits.iter().map(|edit| edit.replacement.clone()).collect(),
            expected: fix.expected,
        }
    }
}

impl Session {
    /// Mends the findings that `accept` lets through, with fixes no less safe than `safety`, until none is left.
    /// Nothing is written.
    pub fn fix(&self, target: &Target, safety: Safety, accept: &dyn Fn(&Diagnostic) -> bool) -> Fixed {
        let mut state = self.run(target, Overlay::new(self.world.clone()));
        let (mut files, mut applied) = (BTreeMap::<PathBuf, EditedFile>::new(), Vec::new());
        let mut refused = HashSet::<Attempt>::new();
        // A proof checks the whole root, so one takes many claims. They get fewer while one of them fails.
        let mut at_once = MAX_FIXES;
        loop {
            let wanted =
                state.findings.iter().filter(|finding| finding.severity > Severity::Note && accept(finding));
            let untried = wanted.filter_map(|finding| {
                let mut claims = finding.fixes.iter().map(|fix| Claim { finding, fix });
                claims.find(|claim| claim.fix.safety <= safety && !refused.contains(&(*claim).into()))
            });
            let claims: Vec<Claim> =
                independent(untried).take(at_once.min(MAX_FIXES - applied.len())).collect();
            let Some(first) = claims.first() else { break };
            let Some((edited, next)) = self.prove(target, &state, &claims) else {
                refused.extend((claims.len() == 1).then(|| Attempt::from(*first)));
                at_once = claims.len().div_ceil(2);
                continue;
            };
            for file in edited {
                let path =
                    self.world.canonical(&file.before.path).unwrap_or_else(|_| file.before.path.clone());
                files.entry(path).and_modify(|held| held.after = file.after.clone()).or_insert(file);
            }
            let held = |claim: &Claim| Diagnostic { fixes: vec![claim.fix.clone()], ..claim.finding.clone() };
            applied.extend(claims.iter().map(held));
            at_once = MAX_FIXES.min(2 * at_once);
            state = next;
        }
        Fixed { files: files.into_values().collect(), applied }
    }
}

/// The first claim, and those after it that one proof can tell apart from it and from each other.
fn independent<'a>(claims: impl Iterator<Item = Claim<'a>>) -> impl Iterator<Item = Claim<'a>> {
    let (mut is_first_exact, mut taken) = (None, HashSet::new());
    claims.filter(move |claim| {
        let may_join = is_first_exact.is_none_or(|is_exact| is_exact && claim.is_exact());
        is_first_exact.get_or_insert(claim.is_exact());
        let addresses = &claim.finding.addresses;
        let is_first_for_releases = addresses.iter().all(|address| !taken.contains(address));
        taken.extend(addresses);
        may_join && is_first_for_releases
    })
}
