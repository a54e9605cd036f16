#![no_main]

use tfvalues_data::yaml::{Dialect, Style, decode, decode_all, encode};
use tfvalues_fuzz::{allow_contained_panics, assert_lies_in, traced};

libfuzzer_sys::fuzz_target!(init: allow_contained_panics(), |input: &str| {
    let text = traced(input);
    _ = decode_all(&text, Dialect::Kubernetes);
    for (dialect, style) in [(Dialect::Helm, Style::Helm), (Dialect::Terraform, Style::Terraform)] {
        match decode(&text, dialect) {
            Ok(document) => {
                document.root.walk(&mut |_, node| assert_lies_in(input, node.mark.span()));
                encode(&document.root, style);
            }
            Err(error) => assert_lies_in(input, error.mark.span()),
        }
    }
});
