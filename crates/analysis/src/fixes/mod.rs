//! Turns remedies into edits, and proves them.

use std::sync::Arc;

use tfvalues_source::{Diagnostic, Fix, Safety, SourceFile, Sources, Text};

use crate::finding::Finding;
use crate::release::Release;
use crate::session::{Session, Target};

pub struct EditedFile {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
}

#[derive(Default)]
pub struct Fixed {
    pub files: Vec<EditedFile>,
    /// The findings that were mended, each with the fix that held.
    pub applied: Vec<Diagnostic>,
}

impl Session {
    pub fn fix(&self, _target: &Target, _safety: Safety, _accept: &dyn Fn(&Diagnostic) -> bool) -> Fixed {
        Fixed::default()
    }
}

pub(crate) fn candidates(_release: &Release, _finding: &Finding) -> Vec<Fix> {
    Vec::new()
}

pub(crate) fn respelling(_sources: &Sources, _written: &Text, _meant: &str) -> Vec<Fix> {
    Vec::new()
}
