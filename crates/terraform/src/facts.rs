//! What a plan or a state knows that the source does not.

use tfvalues_data::Node;

use crate::InstanceKey;

/// Attributes of resources and data sources, asked for by address as they are needed.
pub trait Facts: Send + Sync {
    /// A map of all the attributes of an instance, such as `module.a["k"].data.t.n[0]`.
    ///
    /// It may hold unknowns and secrets. The evaluator adds the place that reads them.
    fn attributes(&self, address: &str) -> Option<Node>;

    /// A known value of the same type as an attribute that is unknown, since plans record no types.
    fn example(&self, _address: &str, _attribute: &str) -> Option<Node> {
        None
    }

    /// The keys of a resource or module call, such as `module.a["k"].t.n`.
    ///
    /// It is asked only when the `count` or `for_each` cannot be worked out.
    fn keys(&self, _address: &str) -> Option<Vec<InstanceKey>> {
        None
    }

    /// What `plantimestamp()` gives.
    fn timestamp(&self) -> Option<&str> {
        None
    }

    /// Whether the source may have been edited since. If so, what the source decides comes first.
    fn may_be_stale(&self) -> bool {
        false
    }
}
