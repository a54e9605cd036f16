//! Edits to a `set` that the user wrote out.

use tfvalues_data::Node;
use tfvalues_hcl::{Expr, ExprKind, quote};
use tfvalues_source::{Edit, KeyPath, Segment, Span};

use super::conversions::conversions;
use super::document::{Document, braced, encoded_in, nested};
use super::{Proposal, entries, scalars};
use crate::provider::{AppliedSet, Set, SetKind, string_of};
use crate::release::Release;
use crate::rules::splices;
use crate::tree;

/// A set's block or object, as written.
struct Written<'a> {
    release: &'a Release<'a>,
    set: &'a Set,
    document: &'a Document,
    /// It is an item of a list, not a block.
    object: Option<&'a Expr>,
    /// Each member's name, whole span and value.
    members: Vec<(&'a str, Span, &'a Expr)>,
}

impl<'a> Written<'a> {
    fn of(release: &'a Release, set: &'a Set, document: &'a Document) -> Option<Written<'a>> {
        release.own_value_span(set)?;
        let block = release
            .block
            .body
            .blocks
            .iter()
            .find(|block| block.span() == set.span && block.kind.as_str() != "dynamic");
        let object = document.expression_at(set.span);
        let members = match (block, object.map(|object| &object.kind)) {
            (Some(block), _) => block
                .body
                .attributes
                .iter()
                .map(|member| (member.name.as_str(), member.span(), &*member.value))
                .collect(),
            (None, Some(ExprKind::Object(items))) => items
                .iter()
                .filter_map(|item| Some((item.key.as_text()?.as_str(), item.span(), &item.value)))
                .collect(),
            _ => return None,
        };
        Some(Written { release, set, document, object, members })
    }

    fn member(&self, name: &str) -> Option<(Span, &'a Expr)> {
        self.members.iter().find(|(held, ..)| *held == name).map(|(_, span, value)| (*span, *value))
    }

    /// What goes when the set goes: its whole argument, if it is the only item.
    fn whole_span(&self) -> Span {
        let list = self.release.block.body.attribute(self.set.kind.argument());
        let only_item =
            list.filter(|list| matches!(&list.value.kind, ExprKind::Tuple(items) if items.len() == 1));
        only_item.map_or(self.set.span, |list| list.span())
    }

    fn typed_as_string(&self) -> Option<Vec<Edit>> {
        match (self.member("type"), self.object) {
            (Some((_, typing)), _) => Some(vec![Edit::replace(typing.span, "\"string\"")]),
            (None, Some(object)) => self.document.appending(object, "type = \"string\""),
            (None, None) => {
                let (last, _) = self.member("value")?;
                let line = format!("{}type = \"string\"\n", " ".repeat(self.document.indent(last)));
                Some(vec![Edit::insert_after(self.document.lines(last), line)])
            }
        }
    }

    /// Escapes what Helm's parser would take for its own. A variable is guarded against all that it holds now.
    fn escaped_value(&self, given: &str) -> Option<Vec<Edit>> {
        let (_, value) = self.member("value")?;
        if value.as_text().is_some() && !self.document.text(value.span).starts_with("<<") {
            return Some(vec![Edit::replace(value.span, quote(&escaped(given)))]);
        }
        let special: Vec<&str> =
            ["\\", ",", "{"].into_iter().filter(|special| given.contains(special)).collect();
        let replacements = special
            .iter()
            .map(|special| format!(", {}, {})", quote(special), quote(&format!("\\{special}"))));
        Some(self.document.wrapping(
            value.span,
            &"replace(".repeat(special.len()),
            &replacements.collect::<String>(),
        ))
    }

    /// The ways to make the value arrive as the string `meant`, where the parser is given `given`.
    fn kept_as_string(&self, given: &str, meant: &str) -> Vec<Proposal> {
        let escaping = self.escaped_value(given).filter(|_| escaped(given) != given);
        let literal = self
            .member("value")
            .map(|(_, value)| value)
            .filter(|value| matches!(value.kind, ExprKind::Number(_) | ExprKind::String(_)));
        let respelling =
            literal.filter(|_| given != meant).map(|literal| Edit::replace(literal.span, quote(meant)));
        let typing = self
            .typed_as_string()
            .map(|edits| Proposal::new("keep it a string", edits.into_iter().chain(respelling)));
        escaping.map(|edits| Proposal::new("escape it", edits)).into_iter().chain(typing).collect()
    }

    fn nulled(&self) -> Option<Proposal> {
        Some(Proposal::new("write \"null\"", [Edit::replace(self.member("value")?.1.span, "\"null\"")]))
    }

    /// The ways to pass the value through `values` instead. A secret stays where the provider hides it.
    fn moved_to_values(&self, path: &KeyPath, meant: &Node) -> Option<Vec<Proposal>> {
        let keys: Vec<&str> = path
            .0
            .iter()
            .map(Segment::as_key)
            .collect::<Option<_>>()
            .filter(|_| !self.set.kind.is_secret())?;
        let (_, value) = self.member("value")?;
        let mut spellings = vec![self.document.lifted(encoded_in(value).unwrap_or(value))];
        spellings.extend(conversions(self.document, value, meant));
        let proposal = |spelling: &String| {
            let entry = format!("yamlencode({})", braced(&nested(&keys, spelling)?));
            Some(Proposal::new(
                "pass it through `values`",
                entries::traded_for_entry(self.release, self.document, self.whole_span(), &entry)?,
            ))
        };
        Some(spellings.iter().filter_map(proposal).collect())
    }

    /// The ways to pass the value through `values` as it is given, whatever part of it was at fault.
    fn moved_whole(&self, path: &KeyPath) -> Option<Vec<Proposal>> {
        let gives = tree::with(&self.release.values.tree, path, self.set.given.clone());
        let proposals = self.moved_to_values(path, &self.set.given)?.into_iter();
        Some(proposals.map(|proposal| Proposal { gives: Some(gives.clone()), ..proposal }).collect())
    }

    /// Adds a set for each leaf of `meant` that the list at `path` lacks.
    fn completed(&self, path: &KeyPath, meant: &Node) -> Option<Proposal> {
        let (mut lacking, given) = (Vec::new(), self.release.values.tree.at(path)?);
        meant.walk(&mut |below, node| {
            let value = string_of(node)
                .filter(|value| !value.has_holes() && given.at(below).is_none_or(Node::is_null));
            lacking.extend(
                value.map(|value| (quote(&name_of(&path.join(&below.0))), quote(&escaped(value.as_str())))),
            );
        });
        let indent = " ".repeat(self.document.indent(self.set.span));
        let spelt = |(name, value): &(String, String)| match self.object {
            Some(_) if self.document.stands_alone(self.set.span) => {
                format!(",\n{indent}{{ name = {name}, value = {value} }}")
            }
            Some(_) => format!(", {{ name = {name}, value = {value} }}"),
            None => {
                format!("\n\n{indent}set {{\n{indent}  name  = {name}\n{indent}  value = {value}\n{indent}}}")
            }
        };
        let added: String = lacking.iter().map(spelt).collect();
        Some(Proposal::new("give the default's other fields too", [Edit::insert_after(self.set.span, added)]))
    }
}

fn escaped(value: &str) -> String {
    let escaped = value.replace('\\', "\\\\").replace(',', "\\,");
    if escaped.starts_with('{') { format!("\\{escaped}") } else { escaped }
}

/// The name by which a set reaches `path`.
fn name_of(path: &KeyPath) -> String {
    let spelt = |(position, segment): (usize, &Segment)| match segment {
        Segment::Index(index) => format!("[{index}]"),
        Segment::Key(key) => {
            let escape =
                |c: char| matches!(c, '.' | ',' | '=' | '[' | '\\').then_some('\\').into_iter().chain([c]);
            (position > 0).then_some('.').into_iter().chain(key.chars().flat_map(escape)).collect()
        }
    };
    path.0.iter().enumerate().map(spelt).collect()
}

pub(super) fn giving(release: &Release, applied: &AppliedSet, path: &KeyPath, meant: &Node) -> Vec<Proposal> {
    // What is meant is then the other set's value, which is no spelling of this one's.
    let has_rival = !applied.report.overridden.is_empty()
        && release.values.sets.iter().filter(|other| other.path == applied.path).count() > 1;
    let text = meant.as_str().filter(|_| !has_rival && applied.set.kind != SetKind::List);
    let stays_string = |text: &&str| text.parse::<i64>().is_err() && text.parse::<bool>().is_err();
    let spelling = applied.set.given.as_text().zip(text.filter(stays_string));
    let mut proposals =
        spelling.map(|(given, text)| scalars::respelt(release.sources, given, text)).unwrap_or_default();

    let document = Document::at(release.sources, applied.set.span);
    let written = document.as_ref().and_then(|document| Written::of(release, &applied.set, document));
    let Some((written, own_path)) = written.zip(applied.path.as_ref()) else { return proposals };
    if own_path != path && applied.set.kind == SetKind::List {
        // No item of a `set_list` can be given a type of its own.
        proposals.extend(written.moved_whole(own_path).into_iter().flatten());
    } else if own_path != path {
        proposals.extend(written.completed(path, meant));
    } else if meant.is_null() {
        proposals.extend(written.nulled());
    } else if let Some((given, text)) = applied.value.known().zip(text) {
        proposals.extend(written.kept_as_string(given, text));
    }
    proposals.extend(written.moved_to_values(path, meant).into_iter().flatten());
    proposals
}

/// A computed value may be another some day, so only a set with a literal one is removed.
pub(super) fn removed(release: &Release, applied: &AppliedSet) -> Option<Proposal> {
    let document = Document::at(release.sources, applied.set.span)?;
    let written = Written::of(release, &applied.set, &document)?;
    let is_literal = written.member("value")?.1.references().is_empty();
    is_literal.then(|| Proposal::new("remove it", [document.deletion(written.whole_span())]))
}

/// Renames every set at or below `from`.
pub(super) fn renamed(release: &Release, from: &KeyPath, to: &KeyPath) -> Option<Proposal> {
    let mut edits = Vec::new();
    for applied in &release.values.sets {
        let Some(below) = applied.path.as_ref().and_then(|path| path.0.strip_prefix(&from.0[..])) else {
            continue;
        };
        let (set, name) = (&applied.set, name_of(&to.join(below)));
        if set.is_literal() && to.0.len() > 1 {
            let document = Document::at(release.sources, set.span)?;
            let written = Written::of(release, set, &document)?;
            edits.extend(
                written.typed_as_string()?.into_iter().chain(written.escaped_value(applied.value.known()?)?),
            );
        }
        if set.name.as_str() != name {
            edits.extend(scalars::respelt(release.sources, &set.name, &name).into_iter().next()?.edits);
        }
    }
    Some(Proposal::new(format!("set `{to}`"), edits))
}

/// Escapes the dots of the key that a computed name ends in, for every set that the same expression names.
pub(super) fn dots_escaped(release: &Release, applied: &AppliedSet) -> Option<Proposal> {
    let key_of = |set: &Set| splices(&set.name).into_iter().find(|(_, range)| range.end == set.name.len());
    let (splice, _) =
        key_of(&applied.set).filter(|(_, key)| applied.set.name.as_str()[key.clone()].contains('.'))?;
    let mut values = release.values.tree.clone();
    for other in &release.values.sets {
        let Some((_, range)) = key_of(&other.set).filter(|(own, _)| *own == splice) else { continue };
        let (from, key) = (other.path.as_ref()?, &other.set.name.as_str()[range]);
        let parent = KeyPath(from.0.get(..from.0.len().checked_sub(key.split('.').count())?)?.to_vec());
        values = tree::moved(&values, from, &parent.key(key));
    }
    let edits = Document::at(release.sources, splice)?.wrapping(splice, "replace(", r#", ".", "\\.")"#);
    Some(Proposal { gives: Some(values), ..Proposal::new("escape its dots", edits) })
}
