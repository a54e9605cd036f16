//! A release's arguments as a plain tree, so that the source and a plan are read alike.

use tfvalues_data::{Node, Value};
use tfvalues_source::{KeyPath, Mark, Reason, Span, Text, Unknown};
use tfvalues_terraform::{Instance, Mode};

/// The arguments that say which chart is meant, and where it is.
pub(crate) const ADDRESS: &[&str] = &[
    "name",
    "chart",
    "repository",
    "version",
    "devel",
    "dependency_update",
    "pass_credentials",
    "repository_ca_file",
    "repository_cert_file",
    "repository_key_file",
];
pub(crate) const LOGIN: &[&str] = &["repository_username", "repository_password"];
pub(crate) const VALUES: &[&str] =
    &["values", "set", "set_list", "set_sensitive", "set_wo", "set_wo_revision"];
/// The others that bear on what is rendered and applied.
pub(crate) const RENDERING: &[&str] = &[
    "namespace",
    "postrender",
    "reuse_values",
    "reset_values",
    "disable_webhooks",
    "kube_version",
    "api_versions",
];

#[derive(Clone, Debug)]
pub struct Arguments {
    tree: Node,
    /// They are those of `data "helm_template"`, which installs nothing.
    pub(crate) is_template: bool,
}

impl Arguments {
    /// Those of a `helm_release`: a map from name to value, with blocks as lists of maps.
    pub fn new(tree: Node) -> Arguments {
        Arguments { tree, is_template: false }
    }

    pub fn of_template(tree: Node) -> Arguments {
        Arguments { tree, is_template: true }
    }

    /// Evaluates the arguments of these groups, and no others.
    pub(crate) fn evaluated(instance: &Instance<'_>, groups: &[&[&str]]) -> Arguments {
        let given = groups.iter().copied().flatten().filter_map(|name| instance.argument(name));
        let tree = given.map(|argument| (argument.name.to_text(), argument.value.to_node())).collect();
        Arguments { tree: Node::map(tree), is_template: instance.mode() == Some(Mode::Data) }
    }

    /// An argument that is given and is not null.
    pub fn get(&self, name: &str) -> Option<&Node> {
        self.tree.get(name).filter(|node| !node.is_null())
    }

    /// Where an argument's name is written.
    pub(crate) fn name_span(&self, name: &str) -> Span {
        self.tree.as_map().and_then(|map| map.key(name)).map_or(Span::NONE, |key| key.mark().span())
    }

    /// A string argument, unless it is empty, which the provider takes as not given.
    pub fn text(&self, name: &str) -> Option<Text> {
        self.get(name).and_then(string_of).filter(|text| !text.is_empty())
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.text(name).is_some_and(|text| text.known() == Some("true"))
    }

    /// Whether a switch is on or unknown, or a block or object is there.
    pub(crate) fn may_have(&self, name: &str) -> bool {
        self.get(name).is_some_and(|node| match &node.value {
            Value::List(items) => !items.is_empty(),
            Value::Map(_) | Value::Unknown(_) => true,
            _ => self.is_on(name),
        })
    }

    /// These arguments with one entry of `values` replaced.
    pub(crate) fn with_entry(&self, index: usize, text: Text) -> Arguments {
        let mut arguments = self.clone();
        let path = KeyPath::of_keys(["values"]).index(index);
        if let Some(entry) = arguments.tree.at_mut(&path) {
            *entry = Node::string(text);
        }
        arguments
    }
}

/// The string that Terraform converts a value to, or `None` for null. A structure, which it refuses to
/// convert, is a hole, so that the rest can still be checked.
pub(crate) fn string_of(node: &Node) -> Option<Text> {
    let mark = node.mark.clone();
    Some(match &node.value {
        Value::Null => return None,
        Value::String(text) => text.clone(),
        Value::Bool(bool) => Text::new(bool.to_string(), mark),
        Value::Number(number) => Text::new(number.to_string(), mark),
        Value::Unknown(unknown) => Text::hole(unknown.clone(), mark),
        Value::List(_) | Value::Map(_) => Text::hole(refused(&mark), mark),
    })
}

/// What stands for a value that the provider refuses.
pub(super) fn refused(mark: &Mark) -> Unknown {
    Unknown::new(Reason::Failed, "a value that the provider refuses", mark.origin.clone())
}

/// The items of a list argument, or why they cannot be had.
pub(super) fn items_of(node: &Node) -> Result<&[Node], Unknown> {
    node.as_list().ok_or_else(|| node.own_unknown().unwrap_or_else(|| refused(&node.mark)))
}
