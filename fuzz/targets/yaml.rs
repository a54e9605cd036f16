#![no_main]

use tfvalues_data::yaml::{Dialect, Style, decode, decode_all, decode_keys, encode};
use tfvalues_fuzz::{allow_contained_panics, assert_lies_in, traced};

libfuzzer_sys::fuzz_target!(init: allow_contained_panics(), |input: &str| {
    let text = traced(input);
    _ = decode_all(&text, Dialect::Kubernetes);
    // The skimmer must never pass what the parser refuses. An anchor keeps it out of the second text.
    let (skimmed, parsed) = (format!("kind: a\n{input}"), format!("kind: &a a\n{input}"));
    let is_read = |text: &str| decode_keys(&traced(text), Dialect::Kubernetes, &["kind"]).is_ok();
    assert!(!is_read(&skimmed) || is_read(&parsed));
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
