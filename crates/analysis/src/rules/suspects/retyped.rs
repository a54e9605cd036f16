//! Scalars whose type or spelling changes on the way.

use tfvalues_data::{Node, Number, Value, go_float};
use tfvalues_source::{Change, Diagnostic, KeyPath, Mark, Piece, Rule, Span, Text, rule, text};

use super::{Harm, Suspect};
use crate::finding::{Finding, Remedy};
use crate::provider::string_of;
use crate::release::Release;
use crate::trial::Outcome;
use crate::{blame, quote};

pub(super) static RULES: &[&Rule] = &[&RETYPED_SCALAR, &NUMBER_EXPONENT, &STRINGIFIED_VALUE];

rule! {
    /// An unquoted value is read as a number or a boolean, and is printed in another spelling.
    ///
    /// The tag `1.10` deploys `1.1`. In Helm's YAML `0123` is 83, and `off`, `no` and `y` are booleans, as keys
    /// too, and `yamldecode` adds a time to a date. It is reported only where the new spelling reaches a string in
    /// the output. Put it in quotes, also around an interpolation:
    ///
    /// ```yaml
    /// tag: "${var.tag}"
    /// ```
    RETYPED_SCALAR = Warning("retyped-scalar");

    /// A large number is printed with an exponent.
    ///
    /// Every number from `values` is a float to Helm, so a template prints 26214400 as `2.62144e+07`. Pass it
    /// as a string.
    NUMBER_EXPONENT = Warning("number-exponent");

    /// A boolean or number arrives as a string, and the chart treats it differently.
    ///
    /// To a template the strings `"false"`, `"no"` and `"0"` are true. Terraform makes strings without a word
    /// when the two results of a conditional, or the members of a `map(any)` or `map(string)`, must have one type.
    ///
    /// ```hcl
    /// debug = var.on ? { enabled = true, port = "6060" } : { enabled = false, port = null }
    /// ```
    STRINGIFIED_VALUE = Warning("stringified-value");
}

/// From here on, Go prints a float with an exponent.
const EXPONENT_FROM: f64 = 1e6;

/// Below this, a float holds every whole number.
const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

const KEEP_TYPES_APART: &str = "let each member keep its type: the same attributes in both results of a \
    conditional, or `object` for `map(any)`";

pub(super) fn find(release: &Release, outcome: Option<&Outcome>, suspects: &mut Vec<Suspect>) {
    release.values.tree.walk(&mut |path, node| {
        let default = outcome.and_then(|outcome| outcome.default_at(path));
        let found = respelt(release, path, node, default)
            .or_else(|| lost_zeros(release, path, node))
            .or_else(|| exponent(release, path, node))
            .or_else(|| stringified(release, path, node, default));
        suspects.extend(found.into_iter().chain(respelt_key(release, path)));
    });
}

/// How a scalar was spelt before it was read as something other than a string.
pub(crate) fn written_as(mark: &Mark) -> Option<Text> {
    mark.origin.changes().find_map(|(change, _)| match change {
        Change::Respelt { written } | Change::SetTyped { written } => {
            Some(written.with_secret(mark.secret || written.has_secret()))
        }
        _ => None,
    })
}

fn respelt(release: &Release, path: &KeyPath, node: &Node, default: Option<&Node>) -> Option<Suspect> {
    let written = written_as(&node.mark)?;
    let printed = string_of(node).filter(|printed| printed.pieces().count() == 1)?;
    let is_typed_by_chart = default.is_some_and(|default| default.as_text().is_none());
    let given = release.set_at(path).map(|applied| &applied.set.given.value);
    let set_help = match given {
        Some(Value::String(_)) => Some("give this `set` the type \"string\""),
        Some(Value::List(_)) => Some("pass the list through `values`"),
        _ => None,
    };
    // In YAML, `True` is a fine way to write a boolean.
    let is_same =
        printed == written || (set_help.is_none() && printed.known()?.eq_ignore_ascii_case(written.known()?));
    if is_typed_by_chart || is_same {
        return None;
    }
    let values = &release.values.tree;
    let message = text![quote::path(values, path), " arrives as `", &printed, "`, not `", &written, "`"];
    let help = set_help.unwrap_or("put it in quotes");
    let read_as = match node.value {
        Value::Bool(_) => "this is read as a boolean",
        _ if printed.as_str().contains(':') => "this is read as a date",
        _ => "this is read as a number",
    };
    let diagnostic = release.at_value(Diagnostic::new(&RETYPED_SCALAR, message).help(help), path, read_as);
    let meant = Node::string(Text::new(written.as_str(), node.mark.clone()));
    let finding = Finding::new(diagnostic, &node.mark).perhaps(Remedy::Value { path: path.clone(), meant });
    // With no chart at hand, only a key's name can tell that its spelling matters.
    let names_version =
        path.last_key().is_some_and(|key| key == "tag" || key.to_lowercase().ends_with("version"));
    Some(Suspect::new(finding, path, if names_version { Harm::Likely } else { Harm::Spelling }))
}

/// A number with zeros in front, such as an account's, that is part of a longer string.
fn lost_zeros(release: &Release, path: &KeyPath, node: &Node) -> Option<Suspect> {
    let text = node.as_text()?;
    let has_lost_zeros = |piece: &Piece, written: &Text| {
        written.len() > piece.text.len() && written.as_str().trim_start_matches('0') == piece.text
    };
    let (piece, written) = text.pieces().filter(|piece| piece.text.len() < text.len()).find_map(|piece| {
        written_as(&piece.mark()).filter(|written| has_lost_zeros(&piece, written)).map(|it| (piece, it))
    })?;
    let (mark, printed) = (piece.mark(), text.slice(piece.range.clone()));
    let message =
        text![quote::path(&release.values.tree, path), " gets `", printed, "`, not `", &written, "`"];
    let diagnostic = Diagnostic::new(&RETYPED_SCALAR, message)
        .at(mark.origin.blame(), "this is read as a number")
        .help("put it in quotes, and declare it as a string");
    let meant = text![text.slice(0..piece.range.start), written, text.slice(piece.range.end..text.len())];
    let finding = Finding::new(blame::with_trace(release.sources, diagnostic, &mark, Span::NONE), &mark);
    Some(Suspect::new(finding.giving(path, Node::string(meant)), path, Harm::Likely))
}

fn respelt_key(release: &Release, path: &KeyPath) -> Option<Suspect> {
    let key = release.values.tree.key_at(path)?;
    let written = written_as(&key.mark()).filter(|_| key.pieces().count() == 1)?;
    if key.known()?.eq_ignore_ascii_case(written.known()?) {
        return None;
    }
    let diagnostic =
        Diagnostic::new(&RETYPED_SCALAR, text!["the key `", &written, "` arrives as `", key, "`"]);
    let diagnostic =
        release.at_key(diagnostic.help("put it in quotes"), path, "this is not read as a string");
    let remedy = Remedy::Move { from: path.clone(), to: path.parent()?.key(written.as_str()) };
    Some(Suspect::new(Finding::new(diagnostic, &key.mark()).perhaps(remedy), path, Harm::Likely))
}

fn exponent(release: &Release, path: &KeyPath, node: &Node) -> Option<Suspect> {
    let Value::Number(number @ Number::Float(float)) = &node.value else { return None };
    if float.abs() < EXPONENT_FROM {
        return None;
    }
    let printed = Text::new(go_float(*float), node.mark.clone());
    let message = text![quote::path(&release.values.tree, path), " is printed as `", printed, "`"];
    let diagnostic = Diagnostic::new(&NUMBER_EXPONENT, message).help("pass it as a string");
    let diagnostic = release.at_value(diagnostic, path, "to Helm, every number from `values` is a float");
    let finding = Finding::new(diagnostic, &node.mark);
    let meant = Node::string(Text::new(number.to_string(), node.mark.clone()));
    // The float has lost some of the digits that were written, so no fix could spell them.
    let Some(integer) = number.to_i64().filter(|_| float.abs() < EXACT_BELOW) else {
        return Some(Suspect::new(finding.giving(path, meant), path, Harm::Spelling));
    };
    let finding = finding.perhaps(Remedy::Value { path: path.clone(), meant });
    let as_integer = Node::new(Value::Number(Number::Int(integer)), node.mark.clone());
    let experiment = Some(Remedy::Value { path: path.clone(), meant: as_integer });
    Some(Suspect { experiment, ..Suspect::new(finding, path, Harm::Possible) })
}

fn stringified(release: &Release, path: &KeyPath, node: &Node, default: Option<&Node>) -> Option<Suspect> {
    let text = node.as_str()?;
    let change = node.mark.origin.changes().map(|(change, _)| change).find_map(|change| match change {
        Change::Unified { .. } => Some(KEEP_TYPES_APART),
        Change::Constrained { was_bool: true } => Some("declare it with a type that keeps booleans"),
        _ => None,
    });
    let wants_bool = default.is_some_and(|default| default.as_bool().is_some());
    let reads_as_false = ["false", "no", "off", "0"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let (value, harm) = match (text.parse(), text.parse()) {
        _ if default.is_some_and(|default| default.as_text().is_some()) => return None,
        (Ok(bool), _) if wants_bool || change.is_some() => (Value::Bool(bool), Harm::Meaning),
        _ if wants_bool && reads_as_false => (Value::Bool(false), Harm::Branch),
        (_, Ok(float)) if change.is_some() => (Value::Number(Number::Float(float)), Harm::Meaning),
        _ => return None,
    };
    let meant = Node::new(value, node.mark.clone());
    let message =
        text![quote::path(&release.values.tree, path), " arrives as the string ", quote::value(node)];
    let mut diagnostic =
        Diagnostic::new(&STRINGIFIED_VALUE, message).help(change.unwrap_or("pass it as a boolean"));
    if meant.as_bool() == Some(false) {
        diagnostic = diagnostic.note("to a template, every string that is not empty is true");
    }
    let diagnostic = release.at_value(diagnostic, path, text!["this was meant as ", meant.describe()]);
    let finding = Finding::new(diagnostic, &node.mark).perhaps(Remedy::Value { path: path.clone(), meant });
    Some(Suspect::new(finding, path, harm))
}
