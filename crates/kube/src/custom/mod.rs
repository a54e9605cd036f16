//! Custom resources, checked against the schemas in their CustomResourceDefinitions.

mod constraints;
mod prune;

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use tfvalues_data::Node;
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_source::{Text, text};

use crate::apis::group_of;
use crate::field::Field;
use crate::table::{OBJECT_META, Scope};
use crate::{Outcome, ProblemKind, Unchecked, formats, rules, shape};

/// Definitions from any number of sources. For one kind, the last added wins. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Crds {
    sources: Vec<Arc<Source>>,
}

#[derive(Debug, Default)]
struct Source {
    /// YAML that is parsed only when a kind that it mentions is asked for.
    text: Text,
    /// Each word that follows a `kind` key in the text.
    kinds: OnceLock<HashSet<String>>,
    documents: OnceLock<Vec<Node>>,
}

impl Crds {
    pub fn new() -> Crds {
        Crds::default()
    }

    /// Adds a copy of the document if it is a CustomResourceDefinition or a list of them.
    pub fn add(&mut self, document: &Node) {
        if definitions_in(document).next().is_some() {
            self.sources
                .push(Arc::new(Source { documents: vec![document.clone()].into(), ..Source::default() }));
        }
    }

    /// Adds the definitions in a YAML or JSON file, such as one in a chart's `crds/`. It costs nothing
    /// until one of its kinds is used. A file that does not parse defines nothing.
    pub fn add_yaml(&mut self, text: &Text) {
        self.sources.push(Arc::new(Source { text: text.clone(), ..Source::default() }));
    }

    pub fn extend(&mut self, other: &Crds) {
        self.sources.extend(other.sources.iter().cloned());
    }

    /// Whether these hold the definition that an object went unchecked for want of.
    pub fn supplies(&self, unchecked: &Unchecked) -> bool {
        let Unchecked::NoCrd { kind, api_version } = unchecked else { return false };
        self.find(group_of(api_version.as_str()), kind.as_str()).is_some()
    }

    /// The `spec` of a kind's definition.
    fn find(&self, group: &str, kind: &str) -> Option<&Node> {
        let defines = |spec: &&Node| {
            string_at(spec, &["group"]) == Some(group) && string_at(spec, &["names", "kind"]) == Some(kind)
        };
        let documents = self.sources.iter().rev().flat_map(|source| source.documents_for(kind));
        documents.flat_map(definitions_in).filter_map(|definition| definition.get("spec")).find(defines)
    }
}

impl Source {
    fn documents_for(&self, kind: &str) -> &[Node] {
        if self.documents.get().is_none()
            && !self.kinds.get_or_init(|| kinds_in(self.text.as_str())).contains(kind)
        {
            return &[];
        }
        self.documents.get_or_init(|| {
            // Nothing in a schema is ever blamed, and an untraced text is quicker to read.
            let text = self.text.known().map_or_else(|| self.text.clone(), Text::from);
            let documents = yaml::decode_all(&text, Dialect::Kubernetes).unwrap_or_default();
            documents.into_iter().map(|document| document.root).collect()
        })
    }
}

fn kinds_in(yaml: &str) -> HashSet<String> {
    let value = |after_key: &str| {
        let after_colon = after_key.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        let word = after_colon.trim_start().trim_start_matches(['"', '\'']);
        word.split(|c: char| !c.is_ascii_alphanumeric()).next().map(str::to_owned)
    };
    yaml.split("kind").filter_map(value).collect()
}

fn definitions_in(document: &Node) -> impl Iterator<Item = &Node> {
    let objects = document.get("items").and_then(Node::as_list).unwrap_or(std::slice::from_ref(document));
    objects.iter().filter(|object| string_at(object, &["kind"]) == Some("CustomResourceDefinition"))
}

fn string_at<'n>(node: &'n Node, keys: &[&str]) -> Option<&'n str> {
    keys.iter().try_fold(node, |node, key| node.get(key))?.as_str()
}

fn flag(schema: &Node, key: &str) -> bool {
    schema.get(key).and_then(Node::as_bool) == Some(true)
}

fn list<'n>(schema: &'n Node, key: &str) -> &'n [Node] {
    schema.get(key).and_then(Node::as_list).unwrap_or_default()
}

/// The schema of a map's member.
fn schema_of<'n>(schema: &'n Node, key: &str) -> Option<&'n Node> {
    let declared = schema.get("properties").and_then(|properties| properties.get(key));
    declared.or_else(|| schema.get("additionalProperties").filter(|other| other.as_bool() != Some(false)))
}

pub(crate) fn check(object: &Field<'_>, crds: &Crds) -> Result<(), Unchecked> {
    let (api_version, kind) = (object.get("apiVersion"), object.get("kind"));
    let full_version = api_version.str().unwrap_or_default();
    let spec = crds.find(group_of(full_version), kind.str().unwrap_or_default());
    check_metadata(&object.get("metadata").typed(OBJECT_META), spec);
    let spec =
        spec.ok_or_else(|| Unchecked::NoCrd { kind: kind.quoted(), api_version: api_version.quoted() })?;
    let unusable = || Unchecked::UnknownSchema { kind: kind.quoted() };
    let versions = spec
        .get("versions")
        .filter(|versions| !versions.any(&|node| node.own_unknown().is_some() || node.mark.guess));
    let versions = versions.and_then(Node::as_list).ok_or_else(unusable)?;
    let served = || versions.iter().filter(|version| flag(version, "served"));
    let Some(version) =
        served().find(|version| string_at(version, &["name"]) == full_version.rsplit('/').next())
    else {
        let names: Vec<&str> = served().filter_map(|version| string_at(version, &["name"])).collect();
        // The cluster may hold another release of the CRD, which Helm would leave in place.
        api_version
            .problem(
                ProblemKind::UnservedApi,
                text!["the CRD for `", kind.quoted(), "` does not serve `", api_version.quoted(), "`"],
            )
            .detail(format!("it serves {}", names.join(", ")))
            .report(Outcome::Likely);
        return Ok(());
    };
    let schema =
        version.get("schema").and_then(|schema| schema.get("openAPIV3Schema")).ok_or_else(unusable)?;
    let mut stored = prune::resource(object, schema);
    let has_status = version
        .get("subresources")
        .and_then(|each| each.get("status"))
        .is_some_and(|status| !status.is_null());
    if let Some(map) = stored.as_map_mut().filter(|_| has_status) {
        map.entries.shift_remove("status");
    }
    constraints::check(&object.holding(&stored), schema);
    Ok(())
}

/// Without a CRD the kind may be an aggregated server's, which has its own rule for names.
fn check_metadata(metadata: &Field<'_>, spec: Option<&Node>) {
    shape::check(metadata, OBJECT_META);
    let name_format = if spec.is_some() { &formats::DNS_SUBDOMAIN } else { &formats::PATH_SEGMENT };
    let scope = match spec.and_then(|spec| string_at(spec, &["scope"])) {
        Some("Namespaced") => Scope::Namespace,
        _ => Scope::Cluster,
    };
    rules::object_metadata(metadata, name_format, scope);
}
