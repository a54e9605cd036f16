#![no_main]

use tfvalues_gotemplate::semver::{Constraint, Version};

// The file stands alone, and its crate would bring the whole evaluator into the build.
#[allow(dead_code)]
#[path = "../../crates/terraform/src/config/version.rs"]
mod terraform;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (constraint, version) = input.split_once('\n').unwrap_or((input, "1.2.3-rc.1"));
    if let Ok(version) = version.parse::<Version>() {
        assert_eq!(version.to_string().parse::<Version>().ok().as_ref(), Some(&version));
        _ = constraint.parse::<Constraint>().map(|constraint| constraint.matches(&version));
    }
    if let Some((range, version)) =
        terraform::Range::parse(constraint).zip(terraform::Version::parse(version))
    {
        assert!(!range.allows(version) || range.allows_major(version.major()));
    }
});
