//! Data sources that are pure functions of their arguments and of files on disk.

use tfvalues_data::{self as data, Node, json, yaml};
use tfvalues_expr::{Scope, Type, Value, convert, render_template};
use tfvalues_source::{Mark, Text};

use super::Evaluator;
use super::member::Member;
use super::references::Context;
use crate::{Mode, SymbolKind};

/// The attributes of a data source that can be worked out here.
pub(super) fn results(member: &Member) -> &'static [&'static str] {
    match member.block.label(0).filter(|_| member.mode == Some(Mode::Data)) {
        Some("template_file") => &["rendered"],
        Some("local_file" | "local_sensitive_file") => &["content", "content_base64"],
        Some("utils_deep_merge_yaml" | "utils_deep_merge_json") => &["output"],
        Some("kubectl_file_documents" | "kubectl_path_documents") => &["documents"],
        _ => &[],
    }
}

impl Evaluator {
    /// One of a data source's [`results`]. `None` leaves it to the provider.
    pub(super) fn pure_result(&self, member: &Member, attribute: &str) -> Option<Value> {
        let source = DataSource { context: Context::of_member(self, member), member, attribute };
        match member.block.label(0)? {
            "template_file" => source.render(&source.argument("template", &Type::String)?),
            "utils_deep_merge_yaml" => source.deep_merge(
                |text| yaml::decode(text, yaml::Dialect::Kubernetes).ok(),
                |node| yaml::encode(node, yaml::Style::Helm),
            ),
            "utils_deep_merge_json" => source.deep_merge(
                |text| json::decode(text, json::Numbers::Exact).ok(),
                |node| json::encode(node, json::Style::Compact),
            ),
            "kubectl_file_documents" => source.file_documents(),
            "kubectl_path_documents" => source.path_documents(),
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

    fn call(&self, function: &str, arguments: &[Value]) -> Option<Value> {
        tfvalues_expr::call(function, arguments, self.member.block.header(), self.context.host()).ok()
    }

    /// Renders a template with `vars`. The provider takes only strings, so a number arrives as one.
    fn render(&self, template: &Value) -> Option<Value> {
        let Some(text) = template.as_text().filter(|text| !text.is_hole()) else {
            return self.unknown_through(template);
        };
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

    /// An argument that names files, unless a resource that it depends on may write them first.
    fn path(&self, name: &str) -> Option<Value> {
        let configuration = &self.context.evaluator.configuration;
        let dependencies = configuration.dependencies(&configuration.symbol(&self.member.address)?);
        let upstream = configuration.upstream(dependencies, false);
        let is_settled =
            upstream.iter().flatten().all(|hop| hop.on.kind != SymbolKind::Resource(Mode::Managed));
        is_settled.then(|| self.argument(name, &Type::String))?
    }

    fn file(&self) -> Option<Value> {
        self.call(if self.attribute == "content" { "file" } else { "filebase64" }, &[self.path("filename")?])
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

    fn file_documents(&self) -> Option<Value> {
        Some(Value::tuple(documents(self.argument("content", &Type::String)?.as_text()?)?, Mark::NONE))
    }

    fn path_documents(&self) -> Option<Value> {
        let pattern =
            self.path("pattern").filter(|_| self.member.block.body.attribute("sensitive_vars").is_none())?;
        let (folder, name) =
            pattern.as_str()?.rsplit_once('/').filter(|(folder, _)| !folder.contains('*'))?;
        let mut all = Vec::new();
        for file in self.call("fileset", &[Value::string(folder), Value::string(name)])?.items()? {
            let content = self.call("file", &[Value::string(format!("{folder}/{}", file.as_str()?))])?;
            let content = if self.flag("disable_template")? { content } else { self.render(&content)? };
            all.extend(documents(content.as_text()?)?);
        }
        Some(Value::tuple(all, Mark::NONE))
    }
}

/// The documents that are not empty, each as it is written. The kubectl provider cuts at each `---` line.
fn documents(text: &Text) -> Option<Vec<Value>> {
    let cuts = text.as_str().match_indices("\n---").map(|(at, _)| at).chain([text.len()]);
    let (mut documents, mut start) = (Vec::new(), 0);
    for end in cuts {
        let document = text.slice(start.min(end)..end).select(str::trim);
        start = text
            .as_str()
            .get(end + 1..)
            .and_then(|rest| rest.find('\n'))
            .map_or(text.len(), |at| end + 1 + at);
        let root = yaml::decode(&document, yaml::Dialect::Kubernetes).ok()?.root;
        if !root.is_null() && !root.as_map()?.entries.is_empty() {
            documents.push(Value::string(document));
        }
    }
    Some(documents)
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
