//! A release's Kubernetes objects, before and after.

use tfvalues_analysis::{Session, Target};
use tfvalues_data::diff::Kind;
use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Mark, Origin, Reason, Span, StepKind, Text, TextBuilder, Unknown};

use crate::release::{Installation, Release};
use crate::unknowns::settle;
use crate::{Hop, Inquiry, Options, Section};

/// Stands for what a chart makes up or asks the cluster for, so that it is the same on both sides.
const GENERATED: &str = "(generated)";

/// Where charts are found, and the cluster that they are rendered for.
#[derive(Clone, Copy)]
pub struct Renderer<'a> {
    pub session: &'a Session,
    pub target: &'a Target,
}

pub(crate) struct Object {
    template: String,
    kind: Text,
    namespace: Text,
    name: Text,
    tree: Node,
}

#[derive(Default)]
pub(crate) struct Rendered {
    pub objects: Vec<Object>,
    /// Terraform's unknowns that templates chose by, or that may override any value.
    doubt: Option<Unknown>,
}

impl Renderer<'_> {
    pub(crate) fn render(&self, address: &str, release: &Installation) -> Result<Rendered, String> {
        let rendered = self.session.render(self.target, address, &release.arguments, &release.values.tree);
        if let Some(gap) = rendered.gaps.first().filter(|_| !rendered.is_whole) {
            return Err(format!("{}; {}", gap.reason, gap.remedy));
        }
        let incomplete = release.values.incomplete();
        let doubt =
            Unknown::merged(rendered.choices.iter().filter(|it| !is_from_chart(it)).chain(&incomplete));
        Ok(Rendered { objects: rendered.objects.into_iter().filter_map(Object::of).collect(), doubt })
    }
}

impl Object {
    fn of(tfvalues_analysis::Object { template, node: tree }: tfvalues_analysis::Object) -> Option<Object> {
        let field = |keys: &[&str]| match tree.at(&KeyPath::of_keys(keys.iter().copied())) {
            Some(Node { value: Value::Unknown(unknown), mark }) => {
                Some(Text::hole(unknown.clone(), mark.clone()))
            }
            other => other?.as_text().cloned(),
        };
        let [namespace, name] =
            ["namespace", "name"].map(|key| field(&["metadata", key]).unwrap_or_default());
        Some(Object { template: template.to_string(), kind: field(&["kind"])?, namespace, name, tree })
    }

    /// `Deployment/web`.
    fn title(&self) -> String {
        format!("{}/{}", self.kind, self.name)
    }

    fn is_named(&self) -> bool {
        ![&self.kind, &self.namespace, &self.name].into_iter().any(Text::has_holes)
    }

    /// Whether `self`, which is new, is `old` again.
    fn continues(&self, old: &Object) -> bool {
        self.is_named() && (&self.kind, &self.namespace, &self.name) == (&old.kind, &old.namespace, &old.name)
    }

    /// Whether `self`, whose name is unknown, may be `old` again.
    fn may_continue(&self, old: &Object) -> bool {
        !self.is_named() && (&self.template, &self.kind) == (&old.template, &old.kind)
    }

    /// The tree in which only Terraform's unknowns are left unknown.
    fn steady(&self, doubt: Option<&Unknown>) -> Node {
        let mut tree = steady(&self.tree, doubt.is_some());
        doubt.into_iter().for_each(|unknown| settle(&mut tree, unknown));
        tree
    }
}

/// Whether it is random or comes from the cluster, and so is no change that the plan makes.
fn is_from_chart(unknown: &Unknown) -> bool {
    unknown.causes().iter().all(|cause| match cause.reason {
        Reason::Cluster => true,
        Reason::Impure | Reason::Unsupported => !cause.origin.span.is_supplied(),
        _ => false,
    })
}

fn steady(node: &Node, keeps_guesses: bool) -> Node {
    let mark = |mark: Mark| Mark { guess: mark.guess && keeps_guesses, ..mark };
    let text = |text: &Text| {
        let mut builder = TextBuilder::new();
        for piece in text.pieces() {
            match piece.hole {
                Some(hole) if is_from_chart(hole) => builder.push_str(GENERATED, &piece.mark()),
                _ => builder.push_piece(&piece),
            }
        }
        builder.finish()
    };
    let value = match &node.value {
        Value::Unknown(unknown) if is_from_chart(unknown) => Value::String(GENERATED.into()),
        Value::String(string) if string.has_holes() => Value::String(text(string)),
        Value::List(items) => Value::List(items.iter().map(|item| steady(item, keeps_guesses)).collect()),
        Value::Map(map) => Value::Map(Map {
            entries: map.iter().map(|(key, member)| (key.clone(), steady(member, keeps_guesses))).collect(),
            open: map.open.clone().filter(|unknown| !is_from_chart(unknown)),
        }),
        other => other.clone(),
    };
    Node::new(value, mark(node.mark.clone()))
}

impl Inquiry {
    /// A section for each object that changes, and a note if the rendering rests on a guess.
    pub(crate) fn manifest_sections(
        &self,
        address: &str,
        release: &Release,
        renderer: Renderer,
        options: Options,
    ) -> Result<(Vec<Section>, Option<String>), String> {
        let render = |side: &Option<Installation>, which: &str| {
            let rendered =
                side.as_ref().map_or_else(|| Ok(Rendered::default()), |it| renderer.render(address, it));
            rendered.map_err(|reason| format!("{which}, {reason}"))
        };
        let (old, new) = (render(&release.before, "as it was")?, render(&release.after, "as it will be")?);
        let doubt = new.doubt.as_ref();
        let section = |(old, new): (Option<&Object>, Option<&Object>)| {
            let trees = [old.map(|it| it.steady(None)), new.map(|it| it.steady(doubt))];
            let leaves = self.compare(address, [trees[0].as_ref(), trees[1].as_ref()], options);
            Section { object: new.or(old).map(Object::title), ..Section::new("manifests", leaves) }
        };
        let mut sections: Vec<Section> =
            paired(&old.objects, &new.objects).into_iter().map(section).collect();
        if doubt.is_some() {
            // What a branch that was only guessed leaves out may well stay.
            sections.iter_mut().for_each(|section| section.leaves.retain(|leaf| leaf.kind != Kind::Removed));
        }
        sections.retain(|section| !section.leaves.is_empty());
        let note = |subject| {
            format!(
                "what the chart renders also rests on {subject}, so further fields and objects may come or go"
            )
        };
        Ok((sections, doubt.and_then(|it| it.causes().first()).map(|cause| note(&cause.subject))))
    }
}

fn paired<'a>(old: &'a [Object], new: &'a [Object]) -> Vec<(Option<&'a Object>, Option<&'a Object>)> {
    let mut unpaired: Vec<&Object> = old.iter().collect();
    let mut pairs: Vec<_> = new.iter().map(|object| (None, Some(object))).collect();
    for is_same in [Object::continues, Object::may_continue] {
        for ((earlier, _), object) in pairs.iter_mut().zip(new).filter(|(pair, _)| pair.0.is_none()) {
            *earlier = unpaired.iter().position(|old| is_same(object, old)).map(|at| unpaired.remove(at));
        }
    }
    pairs.extend(unpaired.into_iter().map(|object| (Some(object), None)));
    pairs
}

/// The fields that the value at `key` is written to.
pub(crate) fn landings(objects: &[Object], key: &KeyPath) -> Vec<Hop> {
    let printed_at = |origin: &Origin| {
        let steps = origin.steps();
        steps.iter().find(|step| matches!(&step.kind, StepKind::Key(path) if path == key))?;
        Some(
            steps
                .iter()
                .find(|step| matches!(step.kind, StepKind::Printed))
                .map_or(Span::NONE, |step| step.span),
        )
    };
    let mut found = Vec::new();
    for object in objects {
        let mut secret_key = None::<KeyPath>;
        object.tree.walk(&mut |path, node| {
            secret_key.take_if(|above| !path.starts_with(above));
            if secret_key.is_none() && object.tree.key_at(path).is_some_and(Text::has_secret) {
                secret_key = Some(path.clone());
            }
            let span = match &node.value {
                Value::String(text) => text.pieces().find_map(|piece| printed_at(&piece.mark().origin)),
                Value::Map(map) if !map.entries.is_empty() => None,
                Value::List(items) if !items.is_empty() => None,
                _ => printed_at(&node.mark.origin),
            };
            let shown = secret_key.as_ref().and_then(KeyPath::parent).unwrap_or_else(|| path.clone());
            found.extend(span.map(|span| Hop::new(format!("{} {shown}", object.title()), span)));
        });
    }
    found
}
