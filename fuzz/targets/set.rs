#![no_main]

use tfvalues_data::{Map, Node};
use tfvalues_fuzz::{allow_contained_panics, assert_lies_in, traced};
use tfvalues_helm::strvals::{Dialect, Mode, parse_into};

libfuzzer_sys::fuzz_target!(init: allow_contained_panics(), |input: &str| {
    let text = traced(input);
    for dialect in [Dialect::Helm2, Dialect::Helm3] {
        // One map for all the modes, so that each also meets what the others left there.
        let mut values = Map::new();
        for mode in [Mode::Auto, Mode::String, Mode::Json, Mode::Literal] {
            let report = parse_into(&text, &mut values, mode, dialect);
            let assigned = report.assignments.into_iter().flat_map(|made| [made.name, made.value]);
            for range in assigned.chain(report.error.map(|error| error.range)) {
                assert!(text.as_str().get(range).is_some());
            }
        }
        Node::map(values).walk(&mut |_, node| assert_lies_in(input, node.mark.span()));
    }
});
