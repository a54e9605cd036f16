//! What a release passes to Helm, and what its chart makes of that.

use serde_json::{Value as Json, json};
use tfvalues_analysis::{Object, ShownRelease, Status};
use tfvalues_data::{Map, Node, Value, json, yaml};
use tfvalues_source::{KeyPath, Mark, SECRET_MASK, UNKNOWN_MASK, Unknown};

use super::{Reporter, cause_name, shortened, some_of};
use crate::terminal::{BOLD, DIM, YELLOW, inert, inert_line, paint};

/// Longer keys and values are not lined up with the others.
const MAX_PADDED: usize = 48;
const MAX_VALUE_CHARACTERS: usize = 200;

impl Reporter<'_> {
    /// The tree with masks in place of secrets and unknowns.
    fn printable(&self, node: &Node) -> Node {
        let value = match &node.value {
            Value::Unknown(_) => return Node::string(UNKNOWN_MASK),
            Value::String(text) if text.has_secret() || !self.hides(node) => {
                return Node::string(&*self.shown(text));
            }
            _ if self.hides(node) => return Node::string(SECRET_MASK),
            Value::List(items) => Value::List(items.iter().map(|item| self.printable(item)).collect()),
            Value::Map(map) => Value::Map(
                map.iter()
                    .map(|(key, member)| ((*self.shown(key)).into(), self.printable(member)))
                    .collect::<Map>(),
            ),
            scalar => scalar.clone(),
        };
        Node::new(value, Mark::NONE)
    }

    /// A map with a secret key is masked whole, since paths below it would spell the key.
    fn hides(&self, node: &Node) -> bool {
        let is_secret = match &node.value {
            Value::Map(map) => map.iter().any(|(key, _)| key.has_secret()),
            Value::List(_) => false,
            _ => node.mark.secret,
        };
        is_secret && !self.show_sensitive
    }

    /// Each node that is shown as one value, and each map that may have more keys than it shows.
    fn leaves<'n>(&self, tree: &'n Node) -> Vec<(KeyPath, &'n Node)> {
        let (mut leaves, mut masked) = (Vec::new(), None::<KeyPath>);
        tree.walk(&mut |path, node| {
            if masked.as_ref().is_some_and(|masked| path.starts_with(masked)) {
                return;
            }
            masked = self.hides(node).then(|| path.clone());
            let has_members = match &node.value {
                Value::List(items) => !items.is_empty(),
                Value::Null => path.is_root(),
                Value::Map(map) => map.open.is_none() && (path.is_root() || !map.entries.is_empty()),
                _ => false,
            };
            if masked.is_some() || !has_members {
                leaves.push((path.clone(), node));
            }
        });
        leaves
    }

    pub fn values_json(&self, release: &ShownRelease, with_manifests: bool) -> Json {
        let leaves = self.leaves(&release.values);
        let paths_where = |test: &dyn Fn(&Node) -> bool| -> Json {
            leaves.iter().filter(|(_, node)| test(node)).map(|(path, _)| path.to_string()).collect()
        };
        let origin = |(path, node): &(KeyPath, &Node)| {
            json!({
                "path": path.to_string(),
                "location": self.place(node.mark.origin.blame()),
                "causes": node.own_unknown().as_ref().map(causes).unwrap_or_default(),
                "guess": node.mark.guess,
            })
        };
        let mut json = self.release_json(&release.coverage);
        json["values"] = json::to_serde(&self.printable(&release.values));
        json["unknown"] = paths_where(&|node| node.own_unknown().is_some());
        json["sensitive"] = paths_where(&|node| self.hides(node));
        json["origins"] = leaves.iter().map(origin).collect();
        if with_manifests {
            let manifest = |object: &Object| {
                let printable = json::to_serde(&self.printable(&object.node));
                json!({"template": &*object.template, "object": printable})
            };
            json["manifests"] = release.objects.iter().map(manifest).collect();
        }
        json
    }

    pub fn values_text(&self, release: &ShownRelease) -> String {
        let rows: Vec<[String; 3]> =
            self.leaves(&release.values).iter().map(|(path, node)| self.row(path, node)).collect();
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .filter(|width| *width <= MAX_PADDED)
                .max()
                .unwrap_or_default()
        };
        let (keys, values) = (width(0), width(1));
        let line = |[key, value, source]: &[String; 3]| {
            format!("  {key:keys$} = {value:values$}  {}\n", paint(DIM, source))
        };
        let body = match release.coverage.status {
            Status::Checked if rows.is_empty() => "  no values: the chart's defaults apply\n".to_owned(),
            _ => rows.iter().map(line).collect(),
        };
        self.heading(release, "") + &body
    }

    /// A leaf's key, its value, and where that came from.
    fn row(&self, path: &KeyPath, node: &Node) -> [String; 3] {
        let (key, value) = match &node.value {
            Value::Unknown(_) => (path.to_string(), UNKNOWN_MASK.to_owned()),
            Value::String(text) if text.is_hole() => (path.to_string(), UNKNOWN_MASK.to_owned()),
            Value::String(text) if text.has_secret() && self.shown(text) != SECRET_MASK => {
                (path.to_string(), self.json_line(node))
            }
            _ if self.hides(node) => (path.to_string(), SECRET_MASK.to_owned()),
            Value::Map(Map { open: Some(_), .. }) => (format!("{path}[…]"), UNKNOWN_MASK.to_owned()),
            _ => (path.to_string(), self.json_line(node)),
        };
        let causes = node.own_unknown().map(|unknown| format!("from {}", some_of(&causes(&unknown))));
        let doubt =
            (node.mark.guess && causes.is_none()).then(|| "unless something unknown changes it".to_owned());
        let source: Vec<String> =
            [self.file_and_line(node.mark.origin.blame()), causes, doubt].into_iter().flatten().collect();
        [key, shortened(&value, MAX_VALUE_CHARACTERS).into_owned(), source.join(", ")]
            .map(|cell| inert_line(&cell))
    }

    fn json_line(&self, node: &Node) -> String {
        json::encode(&self.printable(node), json::Style::Raw).as_str().to_owned()
    }

    pub fn manifests_text(&self, release: &ShownRelease) -> String {
        let document = |object: &Object| {
            let yaml = yaml::encode(&self.printable(&object.node), yaml::Style::Helm);
            let source = paint(DIM, format_args!("# Source: {}", inert_line(&object.template)));
            format!("---\n{source}\n{}\n", inert(yaml.as_str().trim_end_matches('\n')))
        };
        self.heading(release, "# ") + &release.objects.iter().map(document).collect::<String>()
    }

    /// The release's address and place, and why it is not shown in full.
    fn heading(&self, release: &ShownRelease, prefix: &str) -> String {
        let coverage = &release.coverage;
        let place = paint(DIM, inert_line(&self.file_and_line(coverage.span).unwrap_or_default()));
        let mut text = format!("{prefix}{}  {place}\n", paint(BOLD, inert_line(&coverage.address)));
        for gap in &coverage.gaps {
            let status = paint(YELLOW, coverage.status.name());
            text += &format!("{prefix}  {status}: {}; {}\n", inert_line(&gap.reason), gap.remedy);
        }
        text
    }
}

fn causes(unknown: &Unknown) -> Vec<String> {
    unknown.causes().iter().map(cause_name).collect()
}
