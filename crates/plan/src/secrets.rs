//! Sets and clears the flag that keeps a value from being printed.

use tfvalues_data::Node;
use tfvalues_source::Mark;

pub(crate) fn make_secret(node: &mut Node) {
    *node = node.within(&Mark { secret: true, ..Mark::NONE });
}

pub(crate) fn has_secret(node: &Node) -> bool {
    node.any(&|node| node.mark.secret || node.as_text().is_some_and(|text| text.has_secret()))
}
