//! Renders one template with values, as a chart would.

use std::sync::Arc;

use tfvalues_data::{Node, yaml};
use tfvalues_gotemplate::{
    Data, Map, MapType, Mode, Rendered, Renderer, Result, Template, TemplateSet, Value,
};
use tfvalues_source::Text;

pub fn decode(values: &Text) -> Node {
    yaml::decode(values, yaml::Dialect::Helm).unwrap().root
}

/// Renders the first file with `values` as `.Values`.
pub fn render_files(files: &[(&str, Text)], values: &Value, mode: Mode) -> Result<Rendered> {
    let mut set = TemplateSet::new();
    for (name, source) in files {
        set.add(name, Arc::new(Template::parse(source.clone())?));
    }
    let map = values.as_map().unwrap().clone().with_type(MapType::Values);
    let root = Map::new().with_type(MapType::Values);
    root.insert("Values", Value::new(Data::Map(map), values.mark.clone()));
    Renderer::new(&set, mode).render(files[0].0, &root.into())
}
