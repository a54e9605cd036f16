//! Configurations in memory, loaded and evaluated through the crate's public interface.
#![cfg(test)]

mod attributes;
mod dependencies;
mod facts;
mod filling;
mod findings;
mod instances;
mod loading;
mod recorded;

use std::path::Path;
use std::sync::Arc;

use tfvalues_expr::Value;
use tfvalues_source::{Diagnostic, MemoryWorld, Sources, Span, Text, World};
use tfvalues_terraform::{Configuration, Evaluator, Instance, Loader, Mode, Options};

/// The parts of a text that each follow a line `MARKER title`.
fn sections<'a>(text: &'a str, marker: &str) -> Vec<(&'a str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match (line.trim_start().strip_prefix(marker), sections.last_mut()) {
            (Some(title), _) => sections.push((title.trim(), String::new())),
            (None, Some((_, body))) => body.extend([line, "\n"]),
            (None, None) => {}
        }
    }
    sections
}

/// Files that each follow a line `--- PATH`. What comes before the first is `main.tf`.
fn world(files: &str) -> MemoryWorld {
    let files = format!("--- main.tf\n{}", files.trim_start_matches('\n'));
    sections(&files, "--- ")
        .into_iter()
        .fold(MemoryWorld::new(), |world, (path, text)| world.with_file(path, text))
}

struct Project {
    sources: Arc<Sources>,
    evaluator: Evaluator,
}

impl Project {
    fn new(files: &str) -> Project {
        Project::with(files, Options::default())
    }

    fn with(files: &str, options: Options) -> Project {
        Project::at(world(files), Path::new("."), options)
    }

    fn at(world: impl World + 'static, directory: &Path, options: Options) -> Project {
        let sources = Sources::new();
        let configuration = Loader::new(Arc::new(world), sources.clone()).load(directory);
        Project { sources, evaluator: Evaluator::new(configuration, options) }
    }

    fn configuration(&self) -> &Configuration {
        self.evaluator.configuration()
    }

    fn instances(&self, type_name: &str) -> Vec<Instance<'_>> {
        self.evaluator.instances(&[(Mode::Managed, type_name)])
    }

    fn value(&self, expression: &str) -> Value {
        self.evaluator.evaluate(&tfvalues_hcl::parse_expression(&Text::from(expression)).value).unwrap()
    }

    /// An expression's value as HCL, with what is unknown or secret masked.
    fn shown(&self, expression: &str) -> String {
        self.value(expression).to_hcl_line().to_string()
    }

    /// What is known once every argument of every instance of a type has been asked for.
    fn diagnostics(&self, type_name: &str) -> Vec<Diagnostic> {
        for instance in self.instances(type_name) {
            instance.argument_names().iter().for_each(|name| _ = instance.argument(name.as_str()));
        }
        self.evaluator.check_inputs();
        [self.configuration().diagnostics(), &self.evaluator.diagnostics()].concat()
    }

    /// The diagnostics about resources of the type `t`, a line each.
    fn findings(&self) -> Vec<String> {
        let line = |it: &Diagnostic| {
            format!("{} {} {}", it.severity.name(), it.rule.name, self.place(it.label.span))
        };
        self.diagnostics("t").iter().map(line).collect()
    }

    fn place(&self, span: Span) -> String {
        let location = self.sources.locate(span).unwrap();
        format!("{}:{}", location.path.display(), location.line)
    }
}

fn causes(value: &Value) -> Vec<String> {
    let unknown = value.any_unknown().unwrap();
    let causes = unknown.causes().iter();
    causes
        .map(|it| format!("{:?} {} {}", it.reason, it.subject, it.attribute.as_deref().unwrap_or("-")))
        .collect()
}
