//! Other readings of a value that has the wrong type, tried until one cures the symptom.

use tfvalues_data::{Node, Number, Value};
use tfvalues_source::{Diagnostic, KeyPath, Segment, Text, text};

use super::diagnosis::Diagnosis;
use super::intent;
use super::suspects::written_as;
use super::symptoms::{Offence, Symptom};
use crate::finding::{Finding, Remedy};
use crate::provider::{AppliedSet, SetKind, string_of};
use crate::release::Release;
use crate::trial::Outcome;
use crate::{quote, tree};

struct Repair {
    remedy: Remedy,
    /// What happened to the value.
    cause: Text,
    help: Text,
    /// It only undoes a conversion or an encoding, and keeps all that was written.
    is_safe: bool,
}

/// The first reading of the value at `path` that cures the symptom, as a finding, with its outcome.
pub(super) fn find(diagnosis: &Diagnosis, symptom: &Symptom, path: &KeyPath) -> Option<(Finding, Outcome)> {
    // A map in a manifest bears the mark of its first member, so the fault may lie one level up.
    let parent = path.parent().filter(|parent| !parent.is_root());
    std::iter::once(path).chain(&parent).find_map(|path| at(diagnosis, symptom, path))
}

fn at(diagnosis: &Diagnosis, symptom: &Symptom, path: &KeyPath) -> Option<(Finding, Outcome)> {
    let (release, values) = (diagnosis.release, &diagnosis.release.values.tree);
    let (node, set) = (values.at(path)?, release.set_at(path));
    let mut repairs = displacements(diagnosis, symptom, path);
    // Where a number or a name will do, a string of digits is refused as a name.
    let is_digits = node.as_str().is_some_and(|text| text.parse::<u32>().is_ok());
    if symptom.offence == Offence::Type || node.is_null() || is_digits {
        repairs.extend(set.into_iter().flat_map(|applied| undottings(diagnosis.baseline, applied)));
        repairs.extend(set.and_then(|_| bracketing(path, node)));
        let whole = set.filter(|applied| applied.path.as_ref().is_some_and(|set| path.starts_with(set)));
        repairs.extend(retypings(path, node, whole));
        // A map that the dots of a set's name made is no value of its own.
        if whole.is_some() || set.is_none() {
            repairs.extend(reshapings(path, node, diagnosis.baseline.default_at(path)));
        }
    }
    repairs.into_iter().find_map(|repair| {
        let outcome = diagnosis.bench.what_if(|| repair.remedy.applied_to(values))?;
        let changed = if let Remedy::Move { to, .. } = &repair.remedy { to } else { path };
        let makes_list = matches!(&repair.remedy, Remedy::Value { meant, .. } if meant.as_list().is_some());
        // Any map can be put in a list, so that reading counts only if it leaves nothing to refuse.
        let is_far_fetched = makes_list
            && node.as_map().is_some()
            && outcome.new_refusals(diagnosis.baseline).next().is_some();
        let holds = diagnosis.is_cure(&outcome, symptom, changed) && !is_far_fetched;
        holds.then(|| (finding(release, symptom, path, node, repair), outcome))
    })
}

/// Deleting a default of the chart's that the user's key beside it was meant to replace.
fn displacements(diagnosis: &Diagnosis, symptom: &Symptom, path: &KeyPath) -> Vec<Repair> {
    let values = &diagnosis.release.values.tree;
    let siblings = path
        .parent()
        .into_iter()
        .flat_map(|parent| symptom.rivals.iter().map(move |rival| parent.key(rival)));
    let displacement = |default: KeyPath| Repair {
        cause: "this is merged with the chart's default".into(),
        help: format!("set `{default}` to null, which deletes that default").into(),
        remedy: Remedy::Value { path: default, meant: Node::default() },
        is_safe: false,
    };
    siblings
        .filter(|sibling| values.at(sibling).is_none() && diagnosis.baseline.default_at(sibling).is_some())
        .map(displacement)
        .collect()
}

fn finding(release: &Release, symptom: &Symptom, path: &KeyPath, node: &Node, repair: Repair) -> Finding {
    let diagnostic = Diagnostic::new(symptom.rule, "").help(repair.help);
    let diagnostic = match (&repair.remedy, release.set_at(path)) {
        (Remedy::Move { .. }, Some(applied)) => {
            diagnostic.at(applied.set.name.mark().origin.blame(), repair.cause)
        }
        _ => release.at_value(diagnostic, path, repair.cause),
    };
    let finding = Finding::new(diagnostic, &node.mark);
    if repair.is_safe { finding.safely(repair.remedy) } else { finding.perhaps(repair.remedy) }
}

fn retypings(path: &KeyPath, node: &Node, set: Option<&AppliedSet>) -> Vec<Repair> {
    let becomes = |value| Remedy::Value { path: path.clone(), meant: Node::new(value, node.mark.clone()) };
    let repair = |remedy, cause: Text, help: Text| Repair { remedy, cause, help, is_safe: false };
    let through_values = || Text::from("pass it through `values`, which keeps its type");
    let mut repairs = Vec::new();
    match (&node.value, set) {
        (Value::Null, _) => repairs.push(repair(
            Remedy::Remove(path.clone()),
            "this null deletes the chart's default".into(),
            "leave the key out when there is no value for it".into(),
        )),
        (Value::String(text), _) => repairs.extend(intent::decoded(text).map(|meant| {
            let (cause, help) = match (tree::is_structure(&meant), set) {
                (true, Some(applied)) => {
                    ("`set` leaves this text a string", intent::move_to_values(&applied.set, path))
                }
                (true, None) => (
                    "this is text, not a structure",
                    "pass the structure itself, or `yamldecode` the text".into(),
                ),
                (false, Some(_)) => ("`set` leaves this a string", through_values()),
                (false, None) => {
                    ("this is a string", text!["write it as ", meant.describe(), ", without quotes"])
                }
            };
            Repair { is_safe: tree::is_structure(&meant), ..repair(becomes(meant.value), cause.into(), help) }
        })),
        (Value::Number(Number::Int(int)), Some(_)) => repairs.push(repair(
            becomes(Value::Number(Number::Float(*int as f64))),
            "`set` gives an integer, while numbers from `values` are floats".into(),
            through_values(),
        )),
        (Value::List(_), Some(applied)) if applied.set.kind != SetKind::List => repairs.push(repair(
            becomes(Value::String(applied.value.clone())),
            "`set` reads a value in braces as a list".into(),
            "escape the `{` with a backslash".into(),
        )),
        _ => {}
    }
    if let (Value::Bool(_) | Value::Number(_), Some(printed)) = (&node.value, string_of(node)) {
        let written = Text::new(written_as(&node.mark).unwrap_or(printed).as_str(), node.mark.clone());
        let (cause, help) = match set {
            Some(applied) if applied.set.kind == SetKind::List => {
                (text!["`set_list` makes this ", node.describe()], through_values())
            }
            Some(_) => {
                (text!["`set` makes this ", node.describe()], "give this `set` the type \"string\"".into())
            }
            None => (
                text!["this is ", node.describe()],
                text!["make it the string ", quote::value(&Node::string(&written))],
            ),
        };
        repairs.push(Repair { is_safe: true, ..repair(becomes(Value::String(written)), cause, help) });
    }
    repairs
}

/// The readings of a value in another shape, which is that of the chart's default if it has one.
fn reshapings(path: &KeyPath, node: &Node, default: Option<&Node>) -> Vec<Repair> {
    let list = |items| Node::new(Value::List(items), node.mark.clone());
    let only_item = (Some(list(vec![node.clone()])), "write it as a list with one item");
    let readings = match &node.value {
        Value::Null | Value::Unknown(_) => Vec::new(),
        Value::List(_) => vec![
            (intent::flattened(node), "join the lists with `concat` or `flatten`"),
            (intent::as_string(node), "pass a string, such as its `join`"),
        ],
        Value::Map(map) => {
            let named = |(name, value): (&Text, &Node)| {
                let members = [("name".into(), Node::string(name)), ("value".into(), value.clone())];
                Node::map(members.into_iter().collect())
            };
            let pairs = map.get("name").is_none().then(|| list(map.iter().map(named).collect()));
            let pairs = (pairs, "write it as a list of objects with a `name` and a `value`");
            let encoded = (intent::as_string(node), "pass a string, such as its `jsonencode`");
            // Kubernetes' fields are spelt in lower case, and environment variables are not.
            match map.iter().all(|(key, _)| key.as_str().starts_with(char::is_lowercase)) {
                true => vec![only_item, pairs, encoded],
                false => vec![pairs, only_item, encoded],
            }
        }
        _ => vec![(node.as_text().and_then(intent::as_items), "write it as a list"), only_item],
    };
    let repair = |(meant, help): (Option<Node>, &str)| {
        let meant = meant.filter(|meant| default.is_none_or(|it| it.describe() == meant.describe()))?;
        let (remedy, cause) =
            (Remedy::Value { path: path.clone(), meant }, text!["this is ", node.describe()]);
        Some(Repair { remedy, cause, help: help.into(), is_safe: false })
    };
    readings.into_iter().filter_map(repair).collect()
}

/// The reading of `list.0` in a set's name as `list[0]`.
fn bracketing(path: &KeyPath, node: &Node) -> Option<Repair> {
    node.as_map().filter(|map| map.entries.len() == 1)?.get("0")?;
    Some(Repair {
        remedy: Remedy::Move { from: path.key("0"), to: path.index(0) },
        cause: "a number after a dot is a key, not an index".into(),
        help: "write the index in brackets: `[0]`".into(),
        is_safe: false,
    })
}

/// The readings of a set's name in which its last dots belong to one key of a map that is passed on whole.
fn undottings(baseline: &Outcome, applied: &AppliedSet) -> Vec<Repair> {
    let Some(from) = applied.path.as_ref().filter(|_| !applied.set.name.has_secret()) else {
        return Vec::new();
    };
    let joined_from = |start: usize| {
        let parent = KeyPath(from.0[..start].to_vec());
        baseline.rendering.reads.whole.iter().find(|whole| parent.starts_with(whole))?;
        let keys: Vec<&str> = from.0[start..].iter().map(Segment::as_key).collect::<Option<_>>()?;
        // A backslash that was doubled once too often escapes itself, and not the dot.
        let key = keys.join(".").replace("\\.", ".");
        Some(Repair {
            help: format!("escape the dots that belong to the key: `{}`", key.replace('.', "\\\\.")).into(),
            remedy: Remedy::Move { from: from.clone(), to: parent.key(&key) },
            cause: "each dot in this name starts another map".into(),
            is_safe: false,
        })
    };
    (1..from.0.len().saturating_sub(1)).rev().filter_map(joined_from).collect()
}
