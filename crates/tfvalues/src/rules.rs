//! Every rule of every crate, and those about tfvalues' own settings.

use tfvalues_source::{Rule, nearest, rule};

rule! {
    /// Reports a setting in `.tfvalues.hcl` that tfvalues does not know, or a value of the wrong kind.
    ///
    /// A misspelt setting would otherwise do nothing in silence, so nothing is checked until it is mended.
    ///
    /// ```hcl
    /// kube_verison = "1.33" # before
    /// kube_version = "1.33" # after
    /// ```
    pub INVALID_SETTING = Error("invalid-setting");

    /// Reports a `tfvalues-ignore` comment that names no rule, or one that does not exist.
    ///
    /// Such a comment hides nothing. `tfvalues explain` lists the rules.
    ///
    /// ```hcl
    /// # tfvalues-ignore: the webhook reads it
    /// # tfvalues-ignore: unknown-field the webhook reads it
    /// ```
    pub INVALID_IGNORE = Warning("invalid-ignore");

    /// Reports a `tfvalues-ignore` comment that hides no finding.
    ///
    /// Left in place, it would hide the next fault on that line. Remove it. This is only a note when the
    /// run may have missed the finding: a release was not fully checked, not every module that uses the
    /// file was, or an input had no value or only a reusable module's default.
    pub UNUSED_IGNORE = Warning("unused-ignore");

    /// Reports a module that could not be checked because of a bug in tfvalues.
    ///
    /// The other modules' results are complete, and the exit status is 2. Please report it, with the
    /// output of a run with `RUST_BACKTRACE=1`. Meanwhile, `exclude` in `.tfvalues.hcl` leaves the module out.
    pub INTERNAL_ERROR = Error("internal-error");
}

static OWN: &[&Rule] = &[&INVALID_SETTING, &INVALID_IGNORE, &UNUSED_IGNORE, &INTERNAL_ERROR];

#[derive(Debug, thiserror::Error)]
#[error("there is no rule `{name}`")]
pub struct UnknownRule {
    name: String,
}

impl UnknownRule {
    pub fn help(&self) -> String {
        match nearest(&self.name, all().iter().map(|rule| rule.name)) {
            Some(meant) => format!("write `{meant}`"),
            None => "`tfvalues explain` lists the rules".to_owned(),
        }
    }
}

/// In order of name.
pub fn all() -> Vec<&'static Rule> {
    let mut rules =
        [OWN, tfvalues_hcl::RULES, tfvalues_expr::RULES, tfvalues_terraform::RULES, tfvalues_vars::RULES]
            .concat();
    rules.extend(tfvalues_analysis::rules());
    rules.sort_by_key(|rule| rule.name);
    rules
}

pub fn named(name: &str) -> Result<&'static Rule, UnknownRule> {
    all().into_iter().find(|rule| rule.name == name).ok_or_else(|| UnknownRule { name: name.to_owned() })
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_rules_share_a_name() {
        for pair in super::all().windows(2) {
            assert_ne!(pair[0].name, pair[1].name);
        }
    }
}
