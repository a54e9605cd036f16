#![cfg(test)]

mod encodings;
mod inputs;
mod properties;

use std::path::Path;
use std::sync::Arc;

use tfvalues_source::{Sources, World};
use tfvalues_terraform::Loader;
use tfvalues_vars::{Argument, Given, Inputs};

fn resolve(world: Arc<dyn World>, arguments: Vec<Argument>) -> (Inputs, Arc<Sources>) {
    resolve_given(world, &Given { arguments, wrapper: None })
}

fn resolve_given(world: Arc<dyn World>, given: &Given) -> (Inputs, Arc<Sources>) {
    let sources = Sources::new();
    let configuration = Loader::new(world.clone(), sources.clone()).load(Path::new("."));
    assert!(configuration.diagnostics().is_empty(), "{:?}", configuration.diagnostics());
    (tfvalues_vars::resolve(&*world, &sources, &configuration, given), sources)
}

/// A module that declares only `x`, with this body.
fn module(body: &str) -> tfvalues_source::MemoryWorld {
    tfvalues_source::MemoryWorld::new().with_file("main.tf", format!("variable \"x\" {{\n{body}\n}}\n"))
}

fn value_of_x(inputs: &Inputs) -> serde_json::Value {
    tfvalues_data::json::to_serde(&inputs.variables[0].value.to_node())
}
