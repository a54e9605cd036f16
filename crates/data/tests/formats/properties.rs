//! What must hold for any input.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::re2;
use tfvalues_data::yaml::{self, Dialect};

use crate::{read, with_holes};

const STRING: &str = "([ \n\t'\"\\\\:#a1é😀-]|word |\u{2028}){0,60}";

fn trees() -> impl Strategy<Value = serde_json::Value> {
    let leaf =
        prop_oneof![STRING.prop_map(serde_json::Value::from), any::<i32>().prop_map(serde_json::Value::from)];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(serde_json::Value::from),
            prop::collection::vec((STRING, inner), 0..3).prop_map(serde_json::Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back(plain in trees()) {
        let tree = json::from_serde(&plain);
        for style in [yaml::Style::Helm, yaml::Style::Terraform] {
            prop_assert_eq!(&json::to_serde(&read(&yaml::encode(&tree, style)).root), &plain);
        }
        prop_assert_eq!(json::decode(&json::encode(&tree, json::Style::Pretty), Numbers::Exact).unwrap().root, tree);
    }

    #[test]
    fn an_error_lies_inside_its_text(source in r#"([\[\]{}:,&*!|>'"\\#?%aé1 \n\r\t-]|: |\n  |- |<<){0,24}"#) {
        let text = with_holes(&source);
        let errors = [yaml::decode(&text, Dialect::Helm).err(), json::decode(&text, Numbers::Exact).err()];
        for error in errors.into_iter().flatten() {
            prop_assert!(text.as_str().is_char_boundary(error.offset) && error.context_offset <= text.len());
        }
    }

    #[test]
    fn a_quoted_pattern_matches_itself_and_any_other_is_survived(pattern in r"[\[\]{}()\\*+?^:,|<>pPxQ01aé-]{0,10}") {
        let _ = re2::compile(&pattern);
        let quoted = format!(r"^\Q{pattern}\E$");
        prop_assert!(re2::compile(&quoted).unwrap().is_match(&pattern));
    }
}
