//! How a block in an override file changes the block that it names.

use std::sync::Arc;

use tfvalues_hcl::{Block, Body};

/// Attributes replace their namesakes, and nested blocks replace all blocks of their kind.
pub(super) fn overridden(base: &Block, over: &Block) -> Arc<Block> {
    let sets = |name: &str| {
        over.body.attribute(name).is_some()
            || over.body.blocks.iter().any(|block| generated_kind(block) == name)
    };
    let attributes = base.body.attributes.iter().filter(|attribute| !sets(attribute.name.as_str()));
    let kept = base.body.blocks.iter().filter(|block| !sets(generated_kind(block))).cloned();
    let added = over.body.blocks.iter().map(|block| match base.body.blocks_of("lifecycle").next() {
        Some(lifecycle) if block.kind.as_str() == "lifecycle" => overridden(lifecycle, block),
        _ => block.clone(),
    });
    let body = Body {
        attributes: attributes.chain(&over.body.attributes).cloned().collect(),
        blocks: kept.chain(added).collect(),
        span: base.body.span,
        damaged: base.body.damaged || over.body.damaged,
    };
    Arc::new(Block { body, ..base.clone() })
}

/// The kind of a block, or of the blocks that a `dynamic` block makes.
pub(crate) fn generated_kind(block: &Block) -> &str {
    match (block.kind.as_str(), block.label(0)) {
        ("dynamic", Some(kind)) | (kind, _) => kind,
    }
}
