//! How the objects differ between what was written and what was meant.

use tfvalues_data::diff::{self, Kind, Pairing};
use tfvalues_data::{Node, Value};
use tfvalues_helm::{Manifest, Rendering};
use tfvalues_source::{KeyPath, Mark, Text, text};

use super::intent;
use super::symptoms::name_of;
use crate::provider::string_of;
use crate::{quote, tree};

/// One field that differs, or a whole object.
pub(super) struct Effect {
    pub object: String,
    pub field: KeyPath,
    pub actual: Option<Node>,
    pub meant: Option<Node>,
}

/// The differences, the most telling first. A checksum that follows from another difference comes last.
pub(super) fn between(actual: &Rendering, meant: &Rendering) -> Vec<Effect> {
    let mut unpaired: Vec<&Manifest> = meant.manifests.iter().collect();
    let mut effects = Vec::new();
    for manifest in &actual.manifests {
        let same_text = unpaired.iter().position(|other| other.text == manifest.text);
        let same_name =
            || unpaired.iter().position(|other| name_of(other.node()) == name_of(manifest.node()));
        let partner = same_text.or_else(same_name).map(|at| unpaired.remove(at));
        if same_text.is_none() {
            effects.extend(of_object(Some(manifest.node()), partner.map(Manifest::node)));
        }
    }
    effects.extend(unpaired.into_iter().flat_map(|manifest| of_object(None, Some(manifest.node()))));
    effects.sort_by_key(|effect| (effect.is_checksum(), !effect.shows_supplied_value()));
    effects
}

fn of_object(actual: Option<&Node>, meant: Option<&Node>) -> Vec<Effect> {
    let Some(either) = actual.or(meant).filter(|object| !object.is_null()) else { return Vec::new() };
    let object = name_of(either);
    let hidden = Mark { secret: tree::is_secret_object(either), ..Mark::NONE };
    let effect = |field, actual: Option<&Node>, meant: Option<&Node>| Effect {
        object: object.clone(),
        field,
        actual: actual.map(|node| node.within(&hidden)),
        meant: meant.map(|node| node.within(&hidden)),
    };
    if actual.is_none() || meant.is_none() {
        return vec![effect(KeyPath::root(), actual, meant)];
    }

    let flat = |node: Option<&Node>| node.and_then(Node::as_text).map(|text| text.as_str().to_owned());
    diff::diff(meant, actual, Pairing::ByIdentity)
        .into_iter()
        .filter(|found| found.kind != Kind::Unknown || flat(found.before) != flat(found.after))
        .map(|found| effect(tree::path_of(&found), found.after, found.before))
        .collect()
}

impl Effect {
    pub fn is_checksum(&self) -> bool {
        let is_digest = |text: &str| text.len() >= 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        [&self.actual, &self.meant]
            .iter()
            .all(|side| side.as_ref().and_then(Node::as_str).is_some_and(is_digest))
    }

    fn shows_supplied_value(&self) -> bool {
        self.actual.iter().chain(&self.meant).any(is_supplied)
    }

    /// Whether both sides read the same but for their quotes, as `"80"` and `80` do.
    pub fn is_only_of_type(&self) -> bool {
        let bare = |side: &Option<Node>| Some(string_of(side.as_ref()?)?.as_str().replace(['"', '\''], ""));
        bare(&self.actual).is_some_and(|actual| Some(actual) == bare(&self.meant))
    }

    /// Whether both sides are strings that differ in more than a value being quoted inside them.
    pub fn is_of_spelling(&self) -> bool {
        let quotes = |side: &Option<Node>| match &side.as_ref()?.value {
            Value::String(text) => Some(text.as_str().matches(['"', '\'']).count()),
            _ => None,
        };
        quotes(&self.actual).is_some_and(|actual| Some(actual) == quotes(&self.meant))
    }

    /// Whether it is more than the value itself being printed.
    pub fn is_of_branch(&self) -> bool {
        self.actual.is_none() || self.meant.is_none() || !self.shows_supplied_value()
    }

    /// Whether the field gets the string that was meant, with quotes around it.
    pub fn has_stray_quotes(&self) -> bool {
        let [actual, meant] = [&self.actual, &self.meant].map(|side| side.as_ref().and_then(Node::as_text));
        actual.and_then(intent::unquoted).is_some_and(|inside| Some(&inside) == meant)
    }

    pub fn is_left_blank(&self) -> bool {
        self.actual.as_ref().is_some_and(tree::is_empty) && self.meant.as_ref().is_some_and(is_supplied)
    }

    pub fn destination(&self) -> String {
        format!("{} {}", self.object, self.field).trim_end().to_owned()
    }

    pub fn sentence(&self) -> Text {
        let outcome = match (&self.actual, &self.meant) {
            (Some(_), None) if self.field.is_root() => " is created only because of this".into(),
            (None, _) if self.field.is_root() => " is not created because of this".into(),
            (Some(actual), Some(_)) if actual.mark.secret => " gets another value than was meant".into(),
            (Some(actual), Some(meant)) => {
                let (actual, meant) = differing_lines(actual, meant);
                text![" gets ", actual, " instead of ", meant]
            }
            (Some(actual), None) => text![" gets ", quote::value(actual), " only because of this"],
            (None, meant) => text![" goes without ", meant.as_ref().map(quote::value).unwrap_or_default()],
        };
        text![self.destination(), outcome]
    }
}

fn is_supplied(node: &Node) -> bool {
    node.mark.span().is_supplied()
}

/// Two values for a message. Of two long texts, the first lines that differ.
fn differing_lines(actual: &Node, meant: &Node) -> (Text, Text) {
    let is_long = |(a, b): &(&Text, &Text)| a.len().max(b.len()) > quote::MAX_QUOTED_BYTES;
    let Some((a, b)) = actual.as_text().zip(meant.as_text()).filter(is_long) else {
        return (quote::value(actual), quote::value(meant));
    };
    let pairs = a.as_str().split_inclusive('\n').zip(b.as_str().split_inclusive('\n'));
    let start: usize = pairs.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum();
    let line = |text: &Text| {
        let rest = text.slice(start..text.len());
        quote::value(&Node::string(rest.select(|rest| rest.lines().next().unwrap_or_default().trim())))
    };
    (line(a), line(b))
}
