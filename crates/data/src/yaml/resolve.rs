//! What a scalar means to each reader.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use tfvalues_source::{Change, Mark, Step, Text, text};

use super::{Dialect, timestamp};
use crate::number::unsigned_integer;
use crate::{Node, Number, Value, go_float, go_integer};

const CORE_TAG: &str = "tag:yaml.org,2002:";
const NO_NAN: &str = "floating point NaN is not supported";

/// The value of an unquoted scalar, or `None` if it is a string.
pub(super) fn plain(written: &str, dialect: Dialect) -> Option<Value> {
    let float = |float| Some(Value::Number(Number::Float(float)));
    match written {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(Value::Bool(true))
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(Value::Bool(false))
        }
        _ if !written.starts_with(|c| matches!(c, '0'..='9' | '+' | '-' | '.')) => None,
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => float(f64::NAN),
        _ if dialect == Dialect::Terraform => terraform_number(written).map(Value::Number),
        _ => go_number(written).map(Value::Number),
    }
}

/// A float as go-yaml writes it.
pub(super) fn spell_float(float: f64) -> String {
    match float {
        f64::INFINITY => ".inf".to_owned(),
        f64::NEG_INFINITY => "-.inf".to_owned(),
        _ if float.is_nan() => ".nan".to_owned(),
        _ => go_float(float),
    }
}

/// go-yaml v2 tries `ParseInt` with any base prefix, then `ParseUint`, then a decimal float.
fn go_number(written: &str) -> Option<Number> {
    if written.starts_with("._") {
        return None;
    }
    let digits = written.replace('_', "");
    let whole = go_integer(&digits).and_then(|whole| match (i64::try_from(whole), u64::try_from(whole)) {
        (Ok(int), _) => Some(Number::Int(int)),
        (_, Ok(large)) => Some(Number::Exact(large.to_string().into())),
        _ => None,
    });
    let float = || digits.parse().ok().filter(|float: &f64| float.is_finite());
    whole.or_else(|| float().map(Number::Float))
}

/// go-cty-yaml follows YAML 1.2 here: `012` is twelve, and `1_000` a string.
fn terraform_number(written: &str) -> Option<Number> {
    let whole = |digits, radix| Some(Number::exact(&unsigned_integer(digits, radix)?.to_string()));
    match written.split_at_checked(2) {
        Some(("0x", digits)) => whole(digits, 16),
        Some(("0o", digits)) => whole(digits, 8),
        _ => {
            let is_decimal =
                written.ends_with(|c| matches!(c, '0'..='9' | '.')) && written.parse::<f64>().is_ok();
            is_decimal.then(|| Number::exact(written))
        }
    }
}

/// The node for a scalar, or why the reader refuses it. A number is still as go-yaml holds it.
pub(super) fn scalar(text: Text, is_plain: bool, tag: Option<&str>, dialect: Dialect) -> Result<Node, Text> {
    let tag = tag.map(|tag| tag.strip_prefix(CORE_TAG).unwrap_or(tag));
    if dialect == Dialect::Terraform {
        terraform_tag(tag, &["str", "int", "float", "bool", "null", "binary", "timestamp"])?;
    }
    let is_typed = match tag {
        Some("int" | "float" | "bool" | "null" | "timestamp") => is_plain || dialect != Dialect::Terraform,
        Some(_) => false,
        None => is_plain,
    };
    if let Some(unknown) = text.unknown().filter(|_| is_typed) {
        if text.is_hole() {
            return Ok(Node::new(Value::Unknown(unknown), text.mark()));
        }
        return Ok(Node::string(text.within(&Mark { guess: true, ..Mark::NONE })));
    }
    match tag {
        Some("binary") if dialect == Dialect::Terraform => binary(&text).map(|_| Node::string(text)),
        Some("binary") => binary(&text),
        Some("null") if is_typed && dialect == Dialect::Terraform => Ok(respelt(Value::Null, text)),
        Some(tag) if is_typed => of_tag(typed(text.clone(), dialect), tag, &text),
        _ if is_typed => Ok(typed(text, dialect)),
        _ => Ok(Node::string(text)),
    }
}

/// Terraform refuses a tag that it does not know, where Helm ignores it.
pub(super) fn terraform_tag(tag: Option<&str>, known: &[&str]) -> Result<(), Text> {
    match tag.filter(|tag| !known.contains(&tag.strip_prefix(CORE_TAG).unwrap_or(tag))) {
        Some(_) => Err("unsupported tag".into()),
        None => Ok(()),
    }
}

fn typed(text: Text, dialect: Dialect) -> Node {
    if let Some(value) = plain(text.as_str(), dialect) {
        return respelt(value, text);
    }
    match (dialect == Dialect::Terraform).then(|| timestamp::parse(text.as_str())).flatten() {
        Some(instant) if instant != text.as_str() => Node::string(Text::new(instant, as_respelt(text))),
        _ => Node::string(text),
    }
}

fn respelt(value: Value, written: Text) -> Node {
    let prints_as_written = match &value {
        Value::Bool(_) => matches!(written.as_str(), "true" | "false"),
        Value::Number(number) => number.to_string() == written.as_str(),
        _ => matches!(written.as_str(), "" | "null"),
    };
    Node::new(value, if prints_as_written { written.mark() } else { as_respelt(written) })
}

fn as_respelt(written: Text) -> Mark {
    let mark = written.mark();
    mark.through(Step::changed(Change::Respelt { written }, mark.span()))
}

fn of_tag(node: Node, tag: &str, written: &Text) -> Result<Node, Text> {
    let found = match &node.value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Number(Number::Float(_)) => "float",
        Value::Number(_) if tag == "float" => "float",
        Value::Number(_) => "int",
        _ if tag == "timestamp" && timestamp::parse(written.as_str()).is_some() => "timestamp",
        _ => "str",
    };
    if found == tag {
        Ok(node)
    } else {
        Err(text!["cannot decode !!", found, " `", written, "` as a !!", tag])
    }
}

fn binary(encoded: &Text) -> Result<Node, Text> {
    match BASE64.decode(encoded.as_str().replace(['\n', '\r'], "")) {
        Err(_) if !encoded.has_holes() => Err("!!binary value contains invalid base64 data".into()),
        bytes => {
            Ok(Node::string(encoded.derive(|_| String::from_utf8_lossy(&bytes.unwrap_or_default()).into())))
        }
    }
}

/// A scalar as the reader's caller gets it. Helm and Kubernetes get it by way of JSON.
pub(super) fn as_value(mut node: Node, dialect: Dialect) -> Result<Node, Text> {
    if let Value::Number(number) = &mut node.value {
        let float = number.to_f64();
        match dialect {
            Dialect::Terraform if float.is_nan() => return Err(NO_NAN.into()),
            Dialect::Terraform => {}
            _ if !float.is_finite() => return Err(text!["json: unsupported value: ", go_float(float)]),
            Dialect::Helm => *number = Number::Float(float),
            Dialect::Kubernetes => *number = number.to_i64().map_or(Number::Float(float), Number::Int),
        }
    }
    Ok(node)
}

/// A node as a key, which is always a string.
pub(super) fn as_key(node: Node, dialect: Dialect) -> Result<Text, Text> {
    let printed = match node.value {
        Value::String(text) => return Ok(text),
        Value::Unknown(unknown) => return Ok(Text::hole(unknown, node.mark)),
        Value::Bool(bool) => bool.to_string(),
        Value::Number(Number::Float(float)) if dialect == Dialect::Terraform => {
            if float.is_nan() {
                return Err(NO_NAN.into());
            }
            go_float(float)
        }
        // sigs.k8s.io/yaml prints a float key with the digits of a `float32`.
        Value::Number(Number::Float(float)) => {
            spell_float((float as f32).to_string().parse().unwrap_or(float))
        }
        Value::Number(number) => number.to_string(),
        _ if dialect == Dialect::Terraform => return Err("only strings are allowed as mapping keys".into()),
        Value::Null => return Err("unsupported map key of type: null".into()),
        Value::List(_) | Value::Map(_) => return Err(text!["invalid map key: ", node.describe()]),
    };
    Ok(Text::new(printed, node.mark))
}
