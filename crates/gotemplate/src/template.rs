//! Parsed templates, and the names they are called by.

use std::sync::Arc;

use tfvalues_source::Text;

use crate::Result;

/// One parsed file. It does not know its name, so aliases of a chart can share it.
#[derive(Debug)]
pub struct Template {
    source: Text,
}

impl Template {
    /// Give it `Text::of_file(..)`, so that the output points into the file.
    pub fn parse(source: Text) -> Result<Template> {
        Ok(Template { source })
    }

    pub fn source(&self) -> &Text {
        &self.source
    }
}

/// Files and the templates that they define, by name.
#[derive(Debug, Default)]
pub struct TemplateSet {
    files: Vec<(String, Arc<Template>)>,
}

impl TemplateSet {
    pub fn new() -> TemplateSet {
        TemplateSet::default()
    }

    /// Adds a file and its definitions. As in Go, a later definition wins unless it is empty.
    pub fn add(&mut self, name: &str, template: Arc<Template>) {
        self.files.push((name.to_owned(), template));
    }
}
