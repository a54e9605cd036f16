#![no_main]

use std::sync::{Arc, LazyLock};

use tfvalues_data::Node;
use tfvalues_fuzz::{allow_contained_panics, traced};
use tfvalues_gotemplate::{Mode, ReadTracker, Renderer, Template, TemplateSet};

static DOT: LazyLock<Node> = LazyLock::new(|| {
    let values =
        r#"{"Values": {"s": "é b", "n": 3, "f": -1.5, "t": true, "z": null, "l": [1, "x"], "m": {"k": {}}}}"#;
    let document = tfvalues_data::yaml::decode(&traced(values), tfvalues_data::yaml::Dialect::Helm);
    document.expect("the values are YAML").root
});

libfuzzer_sys::fuzz_target!(init: allow_contained_panics(), |input: &str| {
    let Ok(template) = Template::parse(traced(input)) else { return };
    let mut set = TemplateSet::new();
    set.add("input", Arc::new(template));
    _ = Renderer::new(&set, Mode::StandIn).render("input", &ReadTracker::new().track(&DOT));
});
