//! What the properties of a `.tf.json` file mean.

use tfvalues_hcl::{JsonMember, JsonParent};

/// With no provider schemas, a resource's nested blocks read as attributes, which have the same shape.
pub(super) fn member(parents: &[JsonParent], name: &str) -> JsonMember {
    let kinds: Vec<&str> = parents.iter().filter_map(|parent| Some(parent.first()?.as_str())).collect();
    match (kinds.as_slice(), name) {
        ([], "resource" | "data" | "ephemeral") => JsonMember::Block { labels: 2 },
        ([], "variable" | "output" | "module" | "provider")
        | (["terraform"], "backend")
        | (["resource"], "provisioner")
        | (["resource" | "data" | "ephemeral" | "provider"] | [.., "content"], "dynamic") => {
            JsonMember::Block { labels: 1 }
        }
        ([], "locals" | "terraform")
        | (["terraform"], "required_providers" | "cloud")
        | (["variable"], "validation")
        | (["resource" | "data" | "ephemeral" | "module"], "lifecycle")
        | ([_, "lifecycle"], "precondition" | "postcondition")
        | ([.., "dynamic"], "content") => JsonMember::Block { labels: 0 },
        (["variable"], "type")
        | (["resource" | "data" | "ephemeral"], "provider")
        | (["module"], "providers")
        | ([_], "depends_on")
        | ([_, "lifecycle"], "ignore_changes" | "replace_triggered_by")
        | ([.., "dynamic"], "iterator") => JsonMember::Expression,
        ([], _) | (["output"], "description" | "precondition") => JsonMember::Unread,
        (["variable"] | ["terraform", ..], _) => JsonMember::Literal,
        _ => JsonMember::Template,
    }
}
