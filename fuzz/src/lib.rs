//! What the fuzz targets share.

use std::panic;

use tfvalues_source::{FileKind, Sources, Span, Text};

/// The input as a file's text, so that what is read from it has places.
pub fn traced(input: &str) -> Text {
    Text::of_file(&Sources::new().add("input", FileKind::Config, input))
}

/// Reporters slice the file at every span.
pub fn assert_lies_in(input: &str, span: Span) {
    assert!(span.is_none() || input.get(span.range()).is_some(), "{span:?} is no part of the input");
}

/// libFuzzer aborts at any panic, but those of the YAML library are caught and become errors.
pub fn allow_contained_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !tfvalues_data::yaml::panic_is_contained() {
            abort(panic);
        }
    }));
}
