//! What holds for any template.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tfvalues_gotemplate::{ErrorKind, Mode, Rendered, Value, function_names};
use tfvalues_source::{FileKind, Sources, Text, TextBuilder};

use crate::recorded::{Answer, VALUES, all_templates, answer};
use crate::support::{Fixture, decode};

/// The text cut into ranges of `stride` bytes that are by turns secret and not.
fn marked(text: &str, kind: FileKind, stride: usize) -> Text {
    let whole = Text::of_file(&Sources::new().add("file", kind, text));
    let mut marked = TextBuilder::new();
    for (turn, start) in (0..text.len()).step_by(stride).enumerate() {
        marked.push(&whole.slice(start..start + stride).with_secret(turn % 2 == 1));
    }
    marked.finish()
}

fn with_and_without_marks(template: &str, stride: usize) -> [Answer; 2] {
    let plain = (template.into(), VALUES.into());
    let traced = (marked(template, FileKind::Chart, stride), marked(VALUES, FileKind::Config, stride));
    [plain, traced].map(|(template, values): (Text, Text)| {
        answer(template, &Value::from_node(&decode(&values)), Mode::StandIn)
    })
}

#[test]
fn tracing_changes_no_recorded_case() {
    for template in all_templates().iter().filter(|template| !template.contains("derivePassword")) {
        let [plain, traced] = with_and_without_marks(template, 3);
        assert_eq!(plain, traced, "{template}");
    }
}

/// Nested calls of any functions on `values` and constants, with any number of arguments.
fn call(values: &'static [&'static str]) -> impl Strategy<Value = String> {
    const CONSTANTS: &[&str] =
        &["0", "2", "-1", "9223372036854775807", "1.5", "``", "`a`", "`é, %s%5v`", "`(.)`", "nil", "true"];
    let leaf = prop_oneof![
        select(CONSTANTS).prop_map(str::to_owned),
        select(values).prop_map(|key| format!("$.Values{key}"))
    ];
    let function = select(function_names().collect::<Vec<_>>());
    leaf.prop_recursive(2, 6, 3, move |argument| {
        (function.clone(), prop::collection::vec(argument, 1..4))
            .prop_map(|(name, arguments)| format!("({name} {})", arguments.join(" ")))
    })
}

fn certain_output(fixture: &Fixture, template: &str) -> Option<Text> {
    let Rendered { text, guesses, .. } = fixture.render(template).ok()?;
    (guesses.is_empty() && !text.has_holes() && !text.mark().guess).then_some(text)
}

#[test]
fn what_is_certain_holds_whatever_the_unknown_is() {
    const PARTLY_KNOWN: [&str; 4] = ["$x", "(print `a-` $x)", "(list `a` $x)", "(dict `a` $x)"];
    let mut argument_lists = Vec::from(PARTLY_KNOWN.map(str::to_owned));
    for (partly, other) in PARTLY_KNOWN.iter().flat_map(|partly| ["`a`", "1"].map(|other| (partly, other))) {
        argument_lists.extend([format!("{partly} {other}"), format!("{other} {partly}")]);
    }
    let (fixture, mut unsound) = (Fixture::new(), Vec::new());
    for (name, asked) in function_names().flat_map(|name| ["toJson", "len"].map(|asked| (name, asked))) {
        for call in argument_lists.iter().map(|arguments| format!("{asked} ({name} {arguments})")) {
            let given = |x: &str| certain_output(&fixture, &format!("{{{{ $x := {x} }}}}{{{{ {call} }}}}"));
            let Some(ours) = given(".Values.id") else { continue };
            let known = ["`a`", "``", "2", "true", "list 1 2", "dict `a` 1"];
            let differing = known.iter().find(|x| given(x).is_some_and(|real| real != ours));
            unsound.extend(differing.map(|x| format!("{call} is not {ours} for {x}")));
        }
    }
    assert!(unsound.is_empty(), "{unsound:#?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tracing_never_changes_the_bytes(
        call in call(&[".name", ".text", ".unicode", ".template", ".count", ".mixed", ".words", ".image", ".missing"]),
        stride in 1..9usize,
    ) {
        let [plain, traced] = with_and_without_marks(&format!("{{{{ {call} }}}}"), stride);
        prop_assert_eq!(plain, traced);
    }

    /// An unknown may be of any type, so a call that fails with one must fail with these too.
    #[test]
    fn no_call_fails_because_of_an_unknown(call in call(&[".id", ".id", ".name", ".labels", ".ports"])) {
        let fails = |call: &str| Fixture::new().render(&format!("{{{{ {call} }}}}")).is_err_and(|error| error.kind != ErrorKind::Limit);
        if call.contains(".id") && fails(&call) {
            for known in ["`a`", "2", "true", "(list 1)", "(dict `a` 1)"] {
                prop_assert!(fails(&call.replace("$.Values.id", known)), "{known}");
            }
        }
    }

    #[test]
    fn a_damaged_template_never_panics(template in select(all_templates()), at in 0..200usize, stray in "[-{}()|$.\"'`\\\\é0 ]{0,2}") {
        let (before, after) = template.split_at(template.floor_char_boundary(at % template.len()));
        let damaged = [before, &stray, after.get(1..).unwrap_or_default()].concat();
        if let Err(error) = tfvalues_gotemplate::Template::parse(damaged.into()) {
            prop_assert_eq!(error.kind, ErrorKind::Parse);
        }
    }
}
