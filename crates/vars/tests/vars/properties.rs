//! What holds for any text.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tfvalues_source::Severity;

use crate::{module, resolve};

const TYPES: &[&str] = &["any", "string", "number", "list(string)", "map(any)", "object({ a = list(bool) })"];
const PIECES: &[&str] = &[
    "a", "x", "é", "1", ".", " ", "\u{a0}", "\n", "\r", "=", ":", "=>", ",", ";", "\"", "'", "“", "”", "\\",
    "\\u", "${", "$", "%", "{", "}", "[", "]", "(", ")", "@{", "map[", "tomap(", "<<E\n", "E\n", "#", "/*",
    "- ", "True", "u'", "😀", "\"a\"", "{a=",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_suggested_is_accepted(ty in select(TYPES), pieces in prop::collection::vec(select(PIECES), 0..10)) {
        let (text, declared) = (pieces.concat(), || module(&format!("type = {ty}")));
        for world in [
            declared().with_variable("TF_VAR_x", &text),
            declared().with_file("terraform.tfvars", format!("x = {text}")),
            declared().with_file("terraform.tfvars.json", format!("{{\"x\": {text}")),
        ] {
            let (inputs, _) = resolve(Arc::new(world), Vec::new());
            for suggested in inputs.diagnostics.iter().filter_map(|finding| finding.suggested_value.as_ref()) {
                let file = format!("{{\"x\": {}}}", suggested.as_str());
                let (after, _) = resolve(Arc::new(declared().with_file("terraform.tfvars.json", file)), Vec::new());
                prop_assert!(after.diagnostics.iter().all(|finding| finding.severity < Severity::Error));
            }
        }
    }
}
