//! One entry of `set` or its kin.

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{DecodeError, Map, Node, Value};
use tfvalues_helm::strvals::{self, Mode};
use tfvalues_helm::{Overridden, doubt, merge};
use tfvalues_source::{KeyPath, Mark, Span, Text, TextBuilder, Unknown, text};

use super::Major;
use super::arguments::{items_of, refused, string_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetKind {
    Plain,
    List,
    Sensitive,
    WriteOnly,
}

impl SetKind {
    /// In the order in which the provider applies them.
    pub const ALL: [SetKind; 4] = [SetKind::Plain, SetKind::List, SetKind::Sensitive, SetKind::WriteOnly];

    pub fn argument(self) -> &'static str {
        match self {
            SetKind::Plain => "set",
            SetKind::List => "set_list",
            SetKind::Sensitive => "set_sensitive",
            SetKind::WriteOnly => "set_wo",
        }
    }

    pub fn is_secret(self) -> bool {
        matches!(self, SetKind::Sensitive | SetKind::WriteOnly)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub kind: SetKind,
    /// Its place among those of its kind, as written.
    pub position: usize,
    /// The block or object.
    pub span: Span,
    pub name: Text,
    /// As Terraform has it, before it becomes a string.
    pub given: Node,
    /// Where the word `value` is written.
    pub value_key: Span,
    /// Empty if it is not given.
    pub typing: Text,
}

/// A set, and what came of it.
#[derive(Clone, Debug)]
pub(crate) struct AppliedSet {
    pub set: Set,
    /// The value as Helm's parser gets it.
    pub value: Text,
    /// Its ranges count from the start of [`AppliedSet::line`].
    pub report: strvals::Report,
    /// Why a value of type `literal` is not YAML.
    pub literal_error: Option<DecodeError>,
    /// The key that its name leads to, if that can be told.
    pub path: Option<KeyPath>,
}

impl Set {
    pub(super) fn read(kind: SetKind, position: usize, item: &Node) -> Result<Set, Unknown> {
        let missing = || item.own_unknown().unwrap_or_else(|| refused(&item.mark));
        let name = item.get("name").and_then(string_of).ok_or_else(missing)?;
        let absent = item.own_unknown().map_or(Value::Null, Value::Unknown);
        let given = item.get("value").cloned().unwrap_or_else(|| Node::new(absent, item.mark.clone()));
        let value_key = item.as_map().and_then(|map| map.key("value")).map(|key| key.mark().span());
        Ok(Set {
            kind,
            position,
            span: item.mark.span(),
            name,
            given: given.within(&Mark { secret: kind.is_secret(), ..Mark::NONE }),
            value_key: value_key.unwrap_or(item.mark.span()),
            typing: item.get("type").and_then(string_of).unwrap_or_default(),
        })
    }

    pub fn is_literal(&self) -> bool {
        self.typing.known() == Some("literal")
    }

    /// Provider 2 keeps these blocks in a hash set, and applies them in the order of this key.
    pub(super) fn hash_order(&self) -> String {
        let value = string_of(&self.given).unwrap_or_default();
        let (name, typing, value) = (self.name.as_str(), self.typing.as_str(), value.as_str());
        crc32fast::hash(format!("name:{name};type:{typing};value:{value};").as_bytes()).to_string()
    }

    fn value(&self, major: Major) -> Text {
        let mark = &self.given.mark;
        let failed = |unknown| Text::hole(unknown, mark.clone());
        match (self.kind, string_of(&self.given)) {
            (SetKind::List, _) => {
                items_of(&self.given).map_or_else(failed, |items| joined(items, mark, major))
            }
            (_, Some(text)) => text,
            (SetKind::Plain, None) if major == Major::V3 => Text::new("", mark.clone()),
            (_, None) => failed(refused(mark)),
        }
    }

    pub(super) fn apply(self, values: &mut Map, major: Major) -> AppliedSet {
        let value = self.value(major);
        let mut applied = AppliedSet {
            set: self,
            value,
            report: strvals::Report::default(),
            literal_error: None,
            path: None,
        };
        if applied.set.is_literal() && major == Major::V3 {
            applied.store_literal(values);
        } else if applied.set.kind == SetKind::WriteOnly {
            let mut fresh = Map::new();
            applied.parse_into(&mut fresh, major);
            applied.report.overridden = merge(values, fresh);
        } else {
            applied.parse_into(values, major);
        }
        applied
    }
}

/// `{a,b}`, with no escaping. Provider 2 leaves out empty strings, and provider 3 nulls.
fn joined(items: &[Node], mark: &Mark, major: Major) -> Text {
    let mut list = TextBuilder::new();
    list.push_str("{", mark);
    let items = items.iter().filter_map(string_of).filter(|item| major == Major::V3 || !item.is_empty());
    for (index, item) in items.enumerate() {
        list.push_str(if index == 0 { "" } else { "," }, mark);
        list.push(&item);
    }
    list.push_str("}", mark);
    list.finish()
}

impl AppliedSet {
    pub fn line(&self) -> Text {
        // An empty value has no range of its own, and takes its mark from the sign before it.
        text![&self.set.name, Text::new("=", self.set.given.mark.clone()), &self.value]
    }

    /// Where the value starts in the line.
    pub fn value_start(&self) -> usize {
        self.set.name.len() + 1
    }

    pub fn is_refused(&self) -> bool {
        self.report.error.is_some() || self.literal_error.is_some()
    }

    fn parse_into(&mut self, values: &mut Map, major: Major) {
        let dialect = if major == Major::V2 { strvals::Dialect::Helm3 } else { strvals::Dialect::Helm2 };
        let mode = if self.set.typing.known() == Some("string") { Mode::String } else { Mode::Auto };
        let line = self.line().within(&Mark { guess: self.set.typing.has_holes(), ..Mark::NONE });
        self.report = strvals::parse_into(&line, values, mode, dialect);
        let mut first = self.report.assignments.first().cloned();
        if self.report.error.is_some() {
            let mark = &self.set.given.mark;
            let stand_in = text![&self.set.name, "=", Text::hole(refused(mark), mark.clone())];
            first =
                strvals::parse_into(&stand_in, values, Mode::Auto, dialect).assignments.into_iter().next();
            // The name itself is at fault, so there is no telling which key was meant.
            if first.is_none() {
                doubt(values, &refused(mark));
            }
        }
        self.path = first.map(|assignment| assignment.path).filter(|_| !self.set.name.has_holes());
    }

    /// The provider reads `name: value` as YAML, and stores the result under the whole name.
    fn store_literal(&mut self, values: &mut Map) {
        let (name, mark) = (&self.set.name, &self.set.given.mark);
        if let Some(unknown) = name.unknown() {
            return doubt(values, &unknown);
        }
        let node = match yaml::decode(&text![name, ": ", &self.value], Dialect::Helm) {
            Ok(document) => document.root.get(name.as_str()).cloned().unwrap_or_default(),
            Err(error) => {
                self.literal_error = Some(error);
                Node::new(Value::Unknown(refused(mark)), mark.clone())
            }
        };
        let (path, winner) = (KeyPath::of_keys([name.as_str()]), node.mark.clone());
        if let Some((key, loser)) = values.insert(name.clone(), node) {
            self.report.overridden.push(Overridden { path: path.clone(), key: Some(key), loser, winner });
        }
        self.path = Some(path);
    }
}
