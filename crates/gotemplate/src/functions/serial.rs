//! YAML and JSON. Most of these functions swallow errors, as Helm's and Sprig's do.

use tfvalues_data::{self as data, DecodeError, Node, Number, json, yaml};
use tfvalues_source::{Mark, Text, text};

use super::signature::StringValue;
use crate::limits::{MAX_TEXT, check_text};
use crate::value::Exported;
use crate::{Data, Error, ErrorKind, List, ListType, Map, MapType, Param, Result, Value};

/// A text to decode, which knows whether parts of it may be missing.
struct Encoded<'a> {
    text: &'a Text,
    incomplete: bool,
}

arguments! {
    Encoded<'a> = Param::String, Traced, |value| value.as_text().map(|text| Encoded { text, incomplete: value.mark.guess });
}

functions! {
    toYaml(value: &Value) -> StringValue = to_yaml(value)?;
    toYamlPretty(value: &Value) -> StringValue = write_yaml(&value.export_for_yaml()?, yaml::Style::HelmPretty)?;
    toJson(value: &Value) -> StringValue = to_json(value, json::Style::Compact)?.unwrap_or_else(|_| nothing());
    toPrettyJson(value: &Value) -> StringValue = to_json(value, json::Style::Pretty)?.unwrap_or_else(|_| nothing());
    mustToJson(value: &Value) -> StringValue = to_json(value, json::Style::Compact)?.map_err(Error::other)?;
    mustToPrettyJson(value: &Value) -> StringValue = to_json(value, json::Style::Pretty)?.map_err(Error::other)?;
    toRawJson | mustToRawJson(value: &Value) -> StringValue = to_json(value, json::Style::Raw)?.map_err(Error::other)?;

    fromYaml(text: Encoded) -> Value = text.decode_as(Language::Yaml, Shape::Map)?;
    fromYamlArray(text: Encoded) -> Value = text.decode_as(Language::Yaml, Shape::List)?;
    fromJson(text: Encoded) -> Value = text.decode_as(Language::Json, Shape::Map)?;
    fromJsonArray(text: Encoded) -> Value = text.decode_as(Language::Json, Shape::List)?;
    mustFromJson(text: Encoded) -> Value = text.decode(Language::Json)?.map_err(Error::other)?;
}

fn nothing() -> StringValue {
    StringValue("".into())
}

fn written(text: Text, tree: &Exported) -> StringValue {
    StringValue(Value::new(Data::String(text), Mark { guess: tree.incomplete, ..Mark::NONE }))
}

fn write_yaml(tree: &Exported, style: yaml::Style) -> Result<StringValue> {
    let text = yaml::encode_within(&tree.node, style, MAX_TEXT);
    check_text(text.len())?;
    Ok(written(text.select(|all| all.strip_suffix('\n').unwrap_or(all)), tree))
}

/// Helm writes JSON and reads it back as YAML, and gives nothing if either fails.
pub fn to_yaml(value: &Value) -> Result<StringValue> {
    let tree = value.export()?;
    if tree.node.any(&|node| non_finite(node).is_some() || has_forbidden_character(node)) {
        return Ok(nothing());
    }
    write_yaml(&tree, yaml::Style::Helm)
}

fn non_finite(node: &Node) -> Option<f64> {
    match node.value {
        data::Value::Number(Number::Float(float)) if !float.is_finite() => Some(float),
        _ => None,
    }
}

/// JSON escapes the control characters below the space, and leaves the others for YAML to refuse.
fn has_forbidden_character(node: &Node) -> bool {
    let is_in = |text: &Text| {
        let is_unusual = text.as_str().bytes().fold(false, |any, byte| any | (byte >= 0x7f));
        is_unusual && text.as_str().contains(|c| c > ' ' && yaml::is_forbidden(c))
    };
    node.as_text().is_some_and(is_in) || node.as_map().is_some_and(|map| map.entries.keys().any(is_in))
}

/// The inner `Err` holds the message of Go's encoder.
fn to_json(value: &Value, style: json::Style) -> Result<std::result::Result<StringValue, String>> {
    let tree = value.export()?;
    Ok(match tree.node.find_map(&non_finite) {
        Some(float) => Err(format!("json: unsupported value: {}", data::go_float(float))),
        None => Ok(written(json::encode_in_order(&tree.node, style, MAX_TEXT), &tree)),
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Yaml,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Map,
    List,
}

impl Encoded<'_> {
    /// The inner `Err` holds Go's message. The outer one is a limit of ours, which no function swallows.
    fn decode(&self, language: Language) -> Result<std::result::Result<Value, Text>> {
        let decoded = match language {
            Language::Yaml => yaml::decode(self.text, yaml::Dialect::Helm),
            Language::Json => json::decode(self.text, json::Numbers::Float),
        };
        Ok(match decoded {
            Ok(document) => {
                let mut value = Value::from_node(&document.root);
                if self.incomplete {
                    doubt_keys(&mut value);
                }
                Ok(value)
            }
            Err(error) => match self.text.unknown() {
                Some(why) if error.uncertain => Ok(Value::unknown(why, self.text.mark())),
                None if error.uncertain => return Err(Error::new(ErrorKind::Limit, error.message)),
                _ => Err(describe(&error, language)),
            },
        })
    }

    /// Helm's decoders put an error's text where the result would be.
    fn decode_as(&self, language: Language, shape: Shape) -> Result<Value> {
        let mark = Mark::merged([&self.text.mark(), &Mark { guess: self.incomplete, ..Mark::NONE }]);
        let message = match self.decode(language)? {
            Ok(value) => match (&value.data, shape) {
                (Data::Map(_), Shape::Map) | (Data::List(_), Shape::List) | (Data::Unknown { .. }, _) => {
                    return Ok(value);
                }
                (Data::Nil, _) => return Ok(Value::new(empty(language, shape), mark)),
                _ => match value.own_unknown() {
                    Some(why) => return Ok(Value::unknown(why, mark)),
                    None => mismatch(&value, language, shape).into(),
                },
            },
            Err(message) => message,
        };
        let message = Value::from(Text::new(message.as_str(), mark.clone()));
        Ok(match shape {
            Shape::Map => Value::new(Data::Map([("Error", message)].into_iter().collect()), mark),
            Shape::List => Value::new(Value::from(vec![message]).data, mark),
        })
    }
}

/// Where text may be missing, any map may lack keys that the real run would give it.
fn doubt_keys(value: &mut Value) {
    fn visit(value: &Value) {
        match &value.data {
            Data::Map(map) => {
                map.guess_keys();
                map.peek_entries().values().for_each(visit);
            }
            Data::List(list) => list.iter().for_each(visit),
            _ => {}
        }
    }
    value.mark.guess |= value.as_map().is_none();
    visit(value);
}

fn empty(language: Language, shape: Shape) -> Data {
    match (language, shape) {
        (Language::Yaml, Shape::Map) => Data::Map(Map::new()),
        (Language::Yaml, Shape::List) => Value::from(Vec::new()).data,
        (Language::Json, Shape::Map) => Data::Map(Map::nil(MapType::Any)),
        (Language::Json, Shape::List) => Data::List(List::nil(ListType::Any)),
    }
}

fn describe(error: &DecodeError, language: Language) -> Text {
    match language {
        Language::Json => error.message.clone(),
        Language::Yaml => text!["error converting YAML to JSON: ", error.yaml_message()],
    }
}

fn mismatch(found: &Value, language: Language, shape: Shape) -> String {
    let prefix =
        if language == Language::Yaml { "error unmarshaling JSON: while decoding JSON: " } else { "" };
    let found = match found.data {
        Data::Map(_) => "object",
        Data::List(_) => "array",
        Data::Float(_) => "number",
        _ => found.type_name(),
    };
    let wanted = if shape == Shape::Map { MapType::Any.name() } else { ListType::Any.name() };
    format!("{prefix}json: cannot unmarshal {found} into Go value of type {wanted}")
}
