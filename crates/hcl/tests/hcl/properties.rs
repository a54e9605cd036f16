//! What holds for any input.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tfvalues_hcl::{
    ExprKind, parse_body, parse_expression, parse_template, quote, quote_avoiding, quote_key,
};

use crate::{parse_json_module, text};

const PIECES: &[&str] = &[
    "a", "é", "1", " ", "  ", "\n", "\r", "=", " = ", "\"", "\\", "\\u", "$", "%", "${", "%{", "~", "{", "}",
    "[", "]", "(", ")", ",", ".", ":", "*", "?", "<<E\n", "<<-E\n", "E\n", "for ", " in ", "if ", "endif",
    "#", "/*", "'", "\u{feff}", "😀", "a {\n", "a = ",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_faults_that_lie_inside_it(source in soup()) {
        let given = text(&source);
        let faults = [
            parse_body(&given).diagnostics,
            parse_expression(&given).diagnostics,
            parse_template(&given).diagnostics,
            parse_json_module(&given).diagnostics,
        ];
        for fault in faults.concat() {
            prop_assert!(source.get(fault.label.span.range()).is_some(), "{fault:?}");
        }
    }

    #[test]
    fn quoted_text_reads_back(source in soup(), avoided in prop::sample::select(vec!['$', '{', '"', ' ', '😀'])) {
        for quoted in [quote(&source), quote_avoiding(&source, |c| c == avoided)] {
            let object = parse_expression(&text(&format!("{{ {} = {quoted} }}", quote_key(&source)))).value;
            prop_assert!(matches!(object.kind, ExprKind::Object(_)), "{quoted}");
            for string in object.children() {
                prop_assert_eq!(string.as_text().unwrap().as_str(), &source);
            }
        }
    }
}
