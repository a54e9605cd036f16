#![no_main]

use tfvalues_fuzz::{assert_lies_in, traced};
use tfvalues_hcl::{parse_body, parse_expression, parse_json, parse_template, quote};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let text = traced(input);
    let expressions = [parse_expression, parse_template, parse_json].map(|parse| parse(&text).diagnostics);
    for fault in expressions.into_iter().flatten().chain(parse_body(&text).diagnostics) {
        std::iter::once(&fault.label)
            .chain(&fault.related)
            .for_each(|label| assert_lies_in(input, label.span));
    }

    let quoted = parse_expression(&traced(&quote(input)));
    assert_eq!(quoted.value.as_text(), Some(&text), "a quoted string must read back as it was");
});
