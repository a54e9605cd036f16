use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tfvalues_source::{FileKind, Mark, Origin, Reason, Sources, Text, TextBuilder, Unknown, text};

fn hole() -> Text {
    Text::hole(Unknown::new(Reason::Input, "var.id", Origin::NONE), Mark::NONE)
}

#[test]
fn formatting_masks_secrets_and_holes() {
    let url = text!["db://", Text::from("hunter2").with_secret(true), "@", hole()];
    assert_eq!(url.to_string(), "db://(sensitive)@(unknown)");
    assert_eq!(url.shown(true), "db://hunter2@(unknown)");
    assert_eq!(url.known_prefix(), "db://hunter2@");
}

#[test]
fn an_opaque_function_spreads_holes_and_secrets_over_its_result() {
    assert!(text!["a", hole()].derive(str::to_uppercase).is_hole());
    let upper = text!["a", Text::from("b").with_secret(true)].derive(str::to_uppercase);
    assert_eq!((upper.as_str(), upper.to_string().as_str()), ("AB", "(sensitive)"));
}

#[test]
fn an_empty_text_keeps_its_origin() {
    let file = Sources::new().add("main.tf", FileKind::Config, r#""""#);
    assert_eq!(text![Text::written("", file.span())].mark().span(), file.span());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_piece_points_at_its_own_text(
        source in "[aé😀\n]{0,12}",
        cuts in prop::collection::vec((0..40usize, 0..40usize), 0..6),
        (from, to) in (0..60usize, 0..60usize),
    ) {
        let file = Sources::new().add("values.yaml", FileKind::Config, source);
        let mut builder = TextBuilder::new();
        cuts.iter().for_each(|&(start, end)| builder.push_slice(&Text::of_file(&file), start..end));
        let part = builder.finish().slice(from..to);
        let from_spans: String = part.pieces().map(|piece| file.slice(piece.span())).collect();
        prop_assert_eq!(from_spans, part.as_str());
    }
}
