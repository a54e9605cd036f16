//! A scope of plain names, and the ways in which the tests look at a result.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use tfvalues_expr::{Dialect, Host, Reference, Resolved, Scope, Value, call, evaluate};
use tfvalues_hcl::{Expr, parse_expression};
use tfvalues_source::{
    Diagnostic, FileKind, Mark, MemoryWorld, Origin, Reason, Sources, Span, Step, Text, Unknown,
};

pub struct Names {
    pub world: MemoryWorld,
    pub sources: Arc<Sources>,
    pub dialect: Dialect,
    pub values: BTreeMap<String, Value>,
}

impl Scope for Names {
    fn resolve(&self, reference: Reference<'_>) -> Result<Resolved, Box<Diagnostic>> {
        let undeclared = || Diagnostic::new(&tfvalues_expr::rules::INVALID_EXPRESSION, "undeclared");
        let value = self.values.get(reference.root).ok_or_else(undeclared)?;
        Ok(Resolved { value: value.through(Step::named(reference.root, reference.span)), used: 0 })
    }

    fn host(&self) -> Host<'_> {
        Host {
            world: &self.world,
            sources: &self.sources,
            root: Path::new("."),
            file_kind: FileKind::Config,
            is_root_known: true,
            dialect: self.dialect,
            removed_functions: &[],
            plan_timestamp: None,
            run_impure: false,
            validating: false,
        }
    }
}

impl Names {
    pub fn new(dialect: Dialect) -> Names {
        Names { world: MemoryWorld::new(), sources: Sources::new(), dialect, values: BTreeMap::new() }
    }

    /// Has the unknown `u`, the open object `res`, the secret `s` and two files.
    pub fn sample() -> Names {
        let mut names = Names::new(Dialect::Either);
        names.world = MemoryWorld::new()
            .with_file("plain.yaml", "a: 1\nb: two\n")
            .with_file("t.tftpl", "a: ${a}\nb: 2\n");
        let rest = Unknown::new(Reason::Resource, "cloud_thing.res", Origin::NONE);
        let resource = Value::open_object([("name".into(), Value::string("web"))], rest, Mark::NONE);
        names.values.insert("res".into(), resource);
        names.values.insert("u".into(), Value::unknown_because(Reason::Input, "var.u", Span::NONE));
        names.values.insert("s".into(), Value::string("hunter2").sensitive(&names.sources));
        names
    }

    /// The source text at a span.
    pub fn at(&self, span: Span) -> String {
        self.sources.get(span.file).map(|file| file.slice(span).to_owned()).unwrap_or_default()
    }

    pub fn parse(&self, source: &str) -> Result<Expr, Box<Diagnostic>> {
        // Each has a path of its own, so that adding it is not a search through all the others.
        let parsed = parse_expression(&Text::of_file(&self.sources.add(source, FileKind::Config, source)));
        parsed.diagnostics.into_iter().next().map_or(Ok(parsed.value), |error| Err(error.into()))
    }

    pub fn evaluate(&self, source: &str) -> Result<Value, Box<Diagnostic>> {
        evaluate(&self.parse(source)?, self)
    }

    /// What Terraform's `jsonencode` gives for the expression, or `None` if it fails.
    pub fn json(&self, source: &str) -> Option<String> {
        let json = call("jsonencode", &[self.evaluate(source).ok()?], Span::NONE, self.host()).ok()?;
        Some(json.as_text()?.shown(true).into_owned())
    }
}
