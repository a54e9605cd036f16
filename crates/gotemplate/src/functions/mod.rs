//! Every function that Helm gives templates: Go's own, Sprig's and Helm's.
//!
//! Each is declared with its Rust types. Those say what Go checks the arguments against, and how far the
//! call machinery takes care of unknowns and marks: see [`signature::Role`].

#[macro_use]
mod signature;

mod arithmetic;
mod builtin;
mod call;
mod cases;
mod certificates;
mod compare;
mod dates;
mod dicts;
mod encodings;
mod escapes;
mod helm;
mod keys;
mod lists;
mod logic;
mod merge;
mod passwords;
mod paths;
mod random;
mod regexes;
mod serial;
mod strings;
mod toml;
mod urls;
mod versions;
mod words;

use std::sync::LazyLock;

pub use builtin::Complex;
pub use call::call_method;
use foldhash::HashMap;
pub use helm::values_method;
pub use signature::{Body, Function};

static FAMILIES: &[&[Function]] = &[
    arithmetic::FUNCTIONS,
    builtin::FUNCTIONS,
    cases::FUNCTIONS,
    certificates::FUNCTIONS,
    compare::FUNCTIONS,
    dates::FUNCTIONS,
    dicts::FUNCTIONS,
    encodings::FUNCTIONS,
    escapes::FUNCTIONS,
    helm::FUNCTIONS,
    keys::FUNCTIONS,
    lists::FUNCTIONS,
    logic::FUNCTIONS,
    merge::FUNCTIONS,
    passwords::FUNCTIONS,
    paths::FUNCTIONS,
    random::FUNCTIONS,
    regexes::FUNCTIONS,
    serial::FUNCTIONS,
    signature::SPECIAL_FORMS,
    strings::FUNCTIONS,
    toml::FUNCTIONS,
    urls::FUNCTIONS,
    versions::FUNCTIONS,
    words::FUNCTIONS,
];

fn all() -> impl Iterator<Item = &'static Function> {
    FAMILIES.iter().copied().flatten()
}

pub fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&str, &Function>> =
        LazyLock::new(|| all().map(|function| (function.name, function)).collect());
    BY_NAME.get(name).copied()
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    all().map(|function| function.name)
}
