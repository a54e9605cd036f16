//! A key that is not there beside one that is spelt nearly like it, which `try` and `lookup` pass over in silence.

use tfvalues_source::{Change, Step, Text, nearest};

use crate::Value;

#[derive(Debug)]
pub(crate) struct NearMiss {
    asked: Text,
    near: Text,
    held: Value,
}

impl NearMiss {
    pub fn of(container: &Value, key: &Value) -> Option<NearMiss> {
        let (asked, entries) = (key.as_text()?, &container.as_mapping()?.entries);
        // Computed keys such as `app1` and `app2` are alike on purpose.
        let is_computed = key.mark.origin.has_steps();
        let is_slip = |name: &&str| !is_computed || name.eq_ignore_ascii_case(asked.as_str());
        let names = || entries.keys().map(Text::as_str);
        // A loop may miss many times, and edit distances are dear.
        names().find(is_slip)?;
        let name = nearest(asked.known()?, names()).filter(is_slip)?;
        let near = entries.get_key_value(name)?.0.within(&container.mark);
        let held = container.get(name).filter(|held| !held.is_null())?;
        Some(NearMiss { asked: asked.clone(), near, held })
    }

    /// The fallback, which remembers what it was taken in place of.
    pub fn noted_on(self, fallback: Value) -> Value {
        if self.held.equals(&fallback) == Some(true) {
            return fallback;
        }
        let span = self.asked.mark().span();
        fallback.through(Step::changed(Change::FellBack { asked: self.asked, near: self.near }, span))
    }
}
