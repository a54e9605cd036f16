//! Data sources that are pure functions of their arguments and of files on disk.

use tfvalues_data::{self as data, Node, json, yaml};
use tfvalues_expr::{Scope, Type, Value, convert, render_template};
use tfvalues_source::{Mark, Text};

use super::Evaluator;
use super::expansion::Member;
use super::references::Context;
use crate::{Mode, SymbolKind};

/// The attributes of a data source that can be worked out here.
pub(super) fn results(member: &Member) -> &'static [&'static str] {
    match member.block.label(0).filter(|_| member.mode == Some(Mode::Data)) {
        Some("template_file") => &["rendered"],
        Some("local_file" | "local_sensitive_file") => &["content", "content_base64"],
        Some("utils_deep_merge_yaml" | "utils_deep_merge_json") => &["output"],
        Some("kubectl_file_documents") => &["documents"],
        _ => &[],
    }
}

impl Evaluator {
    /// One of a data source's [`results`]. `None` leaves it to the provider.
    pub(super) fn pure_result(&self, member: &Member, attribute: &str) -> Option<Value> {
        let source = DataSource { context: Context::of_member(self, member), member, attribute };
        match member.block.label(0)? {
            "template_file" => source.template(),
            "utils_deep_merge_yaml" => source.deep_merge(
                |text| yaml::decode(text, yaml::Dialect::Terraform).ok(),
                |node| yaml::encode(node, yaml::Style::Helm),
            ),
            "utils_deep_merge_json" => source.deep_merge(
                |text| json::decode(text, json::Numbers::Exact).ok(),
                |node| json::encode(node, json::Style::Compact),
            ),
            "kubectl_file_documents" => source.documents(),
            _ => source.file(),
        }
    }
}

struct DataSource<'a> {
    context: Context<'a>,
    member: &'a Member,
    attribute: &'a str,
}

impl DataSource<'_> {
    /// An argument as its declared type, unless it is left out, null or of another type.
    fn argument(&self, name: &str, ty: &Type) -> Option<Value> {
        let argument = self.context.evaluator.argument(self.member, name)?;
        convert(&argument.value, ty).ok().filter(|value| !value.is_null())
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.argument(name, &Type::Bool).map_or(Some(false), |flag| flag.as_bool())
    }

    /// A string that is unknown because `input` is, and that the provider has to work out.
    fn unknown_through(&self, input: &Value) -> Option<Value> {
        let unknown = input.any_unknown()?.and(&self.member.undecided(Some(self.attribute)));
        Some(Value::string(Text::hole(unknown, input.whole_mark())))
    }

    fn template(&self) -> Option<Value> {
        let template = self.argument("template", &Type::String)?;
        let Some(text) = template.as_text() else { return self.unknown_through(&template) };
        // The provider takes only strings, so a number reaches the template as one.
        let variables = match self.context.evaluator.argument(self.member, "vars") {
            Some(vars) if !vars.value.is_null() => convert(&vars.value, &Type::map(Type::String)).ok()?,
            _ => Value::object([], Mark::NONE),
        };
        let Some(entries) = variables.entries().filter(|_| variables.own_unknown().is_none()) else {
            return self.unknown_through(&variables);
        };
        if entries.iter().any(|(_, value)| value.is_null()) {
            return None;
        }
        match render_template(text, &variables, self.context.host()) {
            Ok(rendered) => convert(&rendered, &Type::String).ok(),
            Err(error) => Some(self.context.fail(*error, self.attribute, self.member.block.header())),
        }
    }

    fn file(&self) -> Option<Value> {
        let configuration = &self.context.evaluator.configuration;
        let dependencies = configuration.dependencies(&configuration.symbol(&self.member.address)?);
        let upstream = configuration.upstream(dependencies, false);
        let may_be_written_first =
            upstream.iter().flatten().any(|hop| hop.on.kind == SymbolKind::Resource(Mode::Managed));
        let path = self.argument("filename", &Type::String).filter(|_| !may_be_written_first)?;
        let function = if self.attribute == "content" { "file" } else { "filebase64" };
        tfvalues_expr::call(function, &[path], self.member.block.header(), self.context.host()).ok()
    }

    fn deep_merge(
        &self,
        decode: impl Fn(&Text) -> Option<data::Document>,
        encode: impl Fn(&Node) -> Text,
    ) -> Option<Value> {
        let input = self.argument("input", &Type::list(Type::String))?;
        let append = self.flag("append_list").filter(|_| self.flag("deep_copy_list") == Some(false))?;
        let mut merged = Node::map(data::Map::new());
        let mut add = |document: &Value| {
            let root = decode(document.as_text()?)?.root;
            if root.is_null() {
                Some(())
            } else {
                root.as_map().and_then(|_| merge(&mut merged, &root, append))
            }
        };
        match input.items().and_then(|documents| documents.iter().try_for_each(&mut add)) {
            Some(()) => Some(Value::string(encode(&merged))),
            None => self.unknown_through(&input),
        }
    }

    fn documents(&self) -> Option<Value> {
        let content = self.argument("content", &Type::String)?;
        let text = content.as_text().filter(|text| !text.is_hole())?;
        let mut documents = Vec::new();
        for document in yaml::decode_all(text, yaml::Dialect::Kubernetes).ok()? {
            if document.root.as_map().is_some_and(|map| !map.entries.is_empty()) {
                documents.push(Value::string(yaml::encode(&document.root, yaml::Style::Helm)));
            } else if !document.root.is_null() {
                return None;
            }
        }
        // The provider gives each document as it was written, so only what these decode to is exact.
        Some(Value::tuple(documents, Mark::NONE))
    }
}

/// Merges maps deeply, with `later` winning. `None` if something unknown decides what is kept.
fn merge(earlier: &mut Node, later: &Node, append: bool) -> Option<()> {
    match (&mut earlier.value, &later.value) {
        (data::Value::Map(map), data::Value::Map(over)) => {
            over.open.is_none().then_some(())?;
            for (key, node) in over.iter() {
                match map.entries.get_mut(key) {
                    Some(held) => merge(held, node, append)?,
                    None => _ = map.insert(key.clone(), node.clone()),
                }
            }
        }
        (data::Value::List(items), data::Value::List(more)) if append => items.extend(more.iter().cloned()),
        (data::Value::Unknown(_), data::Value::Map(_)) => {}
        (data::Value::Unknown(_), data::Value::List(_)) if append => {}
        _ => *earlier = later.clone(),
    }
    Some(())
}
