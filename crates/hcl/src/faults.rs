//! The faults found in one text, of which only so many are reported.

use tfvalues_source::Diagnostic;

const MAX_FAULTS: usize = 20;

#[derive(Default)]
pub(crate) struct Faults {
    pub reported: Vec<Diagnostic>,
    /// Those not reported included.
    pub count: usize,
    /// A recovery had to guess, so later faults may be its doing and are not reported.
    pub adrift: bool,
}

impl Faults {
    pub fn add(&mut self, fault: Diagnostic) {
        if !self.adrift && !self.are_too_many() {
            self.reported.push(fault);
        }
        self.count += 1;
        if let Some(last) = self.reported.last_mut().filter(|_| self.count == MAX_FAULTS) {
            last.notes.push(format!("after {MAX_FAULTS} faults, the rest of the file is not checked").into());
        }
    }

    pub fn are_too_many(&self) -> bool {
        self.count >= MAX_FAULTS
    }
}
