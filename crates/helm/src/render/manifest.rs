//! Cuts templates' output into manifests, and puts them in the order in which Helm installs them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{DecodeError, Duplicate, Node, Value};
use tfvalues_gotemplate::{Guess, Mode};
use tfvalues_source::{KeyPath, Mark, Text, text};

use super::error::{BadOutput, Failure, RenderError};

/// Kinds that others depend on come first. Any other kind follows, by name.
const INSTALL_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume \
    PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding \
    ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet Pod \
    ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass \
    Ingress APIService";

/// How many lines before a fault may hold its cause.
const SUSPECT_LINES: usize = 3;

/// One YAML document of a template's output.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// Such as `app/charts/cache/templates/service.yaml`.
    pub template: Arc<str>,
    pub text: Text,
    /// The events at which Helm applies it, if it is a hook and not part of the release proper.
    pub hooks: Vec<Hook>,
    /// The choices made without knowing while its file was rendered. With any, something may be missing.
    pub guesses: Arc<[Guess]>,
    /// The keys that it writes twice. They are looked for only with [`Mode::StandIn`].
    pub duplicates: Vec<Duplicate>,
    kind: String,
    node: OnceLock<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Install,
    Upgrade,
    Rollback,
    Delete,
    /// Applied only by `helm test`.
    Test,
}

impl Hook {
    fn parse(event: &str) -> Option<Hook> {
        Some(match event.trim().to_lowercase().as_str() {
            "pre-install" | "post-install" => Hook::Install,
            "pre-upgrade" | "post-upgrade" => Hook::Upgrade,
            "pre-rollback" | "post-rollback" => Hook::Rollback,
            "pre-delete" | "post-delete" => Hook::Delete,
            "test" | "test-success" => Hook::Test,
            _ => return None,
        })
    }
}

impl Manifest {
    /// The document as Kubernetes reads it: null if it holds only comments.
    pub fn node(&self) -> &Node {
        self.node.get_or_init(|| yaml::decode(&self.text, Dialect::Kubernetes).unwrap_or_default().root)
    }

    pub fn is_test(&self) -> bool {
        self.hooks.contains(&Hook::Test)
    }

    /// Whether Helm puts its own string in this field before it applies the object.
    pub fn is_overwritten(&self, field: &KeyPath) -> bool {
        self.hooks.is_empty()
            && *field == KeyPath::of_keys(["metadata", "labels", "app.kubernetes.io/managed-by"])
    }

    /// Reads one document. Helm drops a hook for an event that it does not know.
    pub(super) fn read(
        template: &Arc<str>,
        text: Text,
        guesses: &Arc<[Guess]>,
        mode: Mode,
    ) -> Result<Option<Manifest>, RenderError> {
        let refuse = |error| bad_output(template, &text, error, !guesses.is_empty());
        let mut duplicates = Vec::new();
        let root = match mode {
            Mode::StandIn => yaml::decode(&text, Dialect::Kubernetes).map(|document| {
                duplicates = document.duplicates;
                document.root
            }),
            Mode::Real => yaml::decode_keys(&text, Dialect::Kubernetes, &["apiVersion", "kind", "metadata"]),
        };
        let root = root.and_then(|root| check_head(&root).map(|()| root)).map_err(refuse)?;
        let kind = root.get("kind").and_then(Node::as_str).unwrap_or_default().to_owned();
        Ok(hooks(&root).map(|hooks| Manifest {
            template: template.clone(),
            text,
            hooks,
            guesses: guesses.clone(),
            duplicates,
            kind,
            node: if mode == Mode::StandIn { root.into() } else { OnceLock::new() },
        }))
    }
}

fn hooks(root: &Node) -> Option<Vec<Hook>> {
    let annotation = || root.get("metadata")?.get("annotations")?.get("helm.sh/hook");
    match annotation().filter(|events| events.own_unknown().is_none()) {
        Some(events) => events.as_str()?.split(',').map(Hook::parse).collect(),
        None => Some(Vec::new()),
    }
}

/// Checks the fields that Helm itself reads. It takes any scalar for a string.
fn check_head(root: &Node) -> Result<(), DecodeError> {
    let in_metadata = |key| root.get("metadata")?.get(key);
    let annotations = in_metadata("annotations");
    expect_map("the document", Some(root))?;
    expect_map("metadata", root.get("metadata"))?;
    expect_map("metadata.annotations", annotations)?;
    expect_scalar("apiVersion", root.get("apiVersion"))?;
    expect_scalar("kind", root.get("kind"))?;
    expect_scalar("metadata.name", in_metadata("name"))?;
    let mut values = annotations.and_then(Node::as_map).into_iter().flat_map(|map| map.entries.values());
    values.try_for_each(|value| expect_scalar("an annotation", Some(value)))
}

fn expect_map(what: &str, node: Option<&Node>) -> Result<(), DecodeError> {
    let other = node.filter(|node| !matches!(node.value, Value::Null | Value::Map(_) | Value::Unknown(_)));
    other.map_or(Ok(()), |node| Err(wrong_type(what, node, "a map")))
}

fn expect_scalar(what: &str, node: Option<&Node>) -> Result<(), DecodeError> {
    let other = node.filter(|node| matches!(node.value, Value::Map(_) | Value::List(_)));
    other.map_or(Ok(()), |node| Err(wrong_type(what, node, "a string")))
}

fn wrong_type(what: &str, node: &Node, needed: &str) -> DecodeError {
    let mut marks = Vec::new();
    node.walk(&mut |_, member| marks.push(&member.mark));
    DecodeError {
        message: text![what, " is ", node.describe(), ", and must be ", needed],
        offset: 0,
        context_offset: 0,
        line: None,
        uncertain: node.own_unknown().is_some(),
        mark: Box::new(Mark::merged(marks)),
    }
}

fn bad_output(template: &Arc<str>, text: &Text, error: DecodeError, file_has_guesses: bool) -> RenderError {
    let near = [lines_up_to(text, error.offset, SUSPECT_LINES), lines_up_to(text, error.context_offset, 0)];
    let mut pieces: Vec<_> = near.into_iter().flat_map(|lines| text.pieces_in(lines)).collect();
    let is_near_guess = error.mark.guess || pieces.iter().any(|piece| piece.mark().guess);
    pieces.retain(|piece| piece.mark().origin.blame().is_supplied() && !piece.text.trim().is_empty());
    pieces.sort_by_key(|piece| (piece.range.start > error.offset, piece.range.start.abs_diff(error.offset)));
    pieces.dedup_by_key(|piece| piece.range.clone());
    let suspects: Vec<_> = pieces.into_iter().map(|piece| text.slice(piece.range)).collect();
    // With no value of the user's to explain it, the fault may be output that a guess left out.
    let is_explained = !suspects.is_empty() || error.mark.origin.blame().is_supplied();
    let guess = error.uncertain || is_near_guess || (file_has_guesses && !is_explained);
    let output = BadOutput { template: template.clone(), error, suspects };
    RenderError { failure: Failure::Output(Box::new(output)), guess }
}

/// The line that holds `offset`, with so many lines before it.
fn lines_up_to(text: &Text, offset: usize, before: usize) -> Range<usize> {
    let (head, tail) = text.as_str().split_at(text.as_str().floor_char_boundary(offset));
    let start = head.rmatch_indices('\n').nth(before).map_or(0, |(at, _)| at + 1);
    start..head.len() + tail.find('\n').unwrap_or(tail.len())
}

/// The documents of a file. Helm cuts at each line that starts with `---`, whatever YAML would make of it.
pub(crate) fn split(output: &Text) -> Vec<Text> {
    let whole = output.as_str();
    let after_marker = |marker: usize| whole.len() - whole[marker + "---".len()..].trim_ascii_start().len();
    let first = whole.len() - whole.trim_start().len();
    let mut start = if whole[first..].starts_with("---") { after_marker(first) } else { first };
    let mut documents = Vec::new();
    while start < whole.len() {
        let marker = memchr::memmem::find(&whole.as_bytes()[start..], b"\n---").map(|at| start + at + 1);
        let document = output.select(|whole| whole[start..marker.unwrap_or(whole.len())].trim());
        documents.extend(Some(document).filter(|document| !document.is_empty()));
        start = marker.map_or(whole.len(), after_marker);
    }
    documents
}

/// Puts manifests that are in the order of their files into Helm's order, with hooks last.
pub(super) fn sort(manifests: &mut [Manifest]) {
    manifests.sort_by_cached_key(|manifest| {
        let rank = INSTALL_ORDER.split(' ').position(|kind| kind == manifest.kind);
        (!manifest.hooks.is_empty(), rank.ok_or_else(|| manifest.kind.clone()))
    });
}
