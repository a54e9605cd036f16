//! YAML and JSON. Most of these functions swallow errors, as Helm's and Sprig's do.

use tfvalues_data::{self as data, DecodeError, Node, Number, json, yaml};
use tfvalues_source::{Mark, Text, text};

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
    toYaml(value: &Value) -> Text = to_yaml(value)?;
    toYamlPretty(value: &Value) -> Text = without_newline(yaml::encode(&value.to_yaml_node()?, yaml::Style::HelmPretty));
    toJson(value: &Value) -> Text = to_json(value, json::Style::Compact)?.unwrap_or_default();
    toPrettyJson(value: &Value) -> Text = to_json(value, json::Style::Pretty)?.unwrap_or_default();
    mustToJson(value: &Value) -> Text = to_json(value, json::Style::Compact)?.map_err(Error::other)?;
    mustToPrettyJson(value: &Value) -> Text = to_json(value, json::Style::Pretty)?.map_err(Error::other)?;
    toRawJson | mustToRawJson(value: &Value) -> Text = to_json(value, json::Style::Raw)?.map_err(Error::other)?;

    fromYaml(text: Encoded) -> Value = text.decode_as(Language::Yaml, Shape::Map)?;
    fromYamlArray(text: Encoded) -> Value = text.decode_as(Language::Yaml, Shape::List)?;
    fromJson(text: Encoded) -> Value = text.decode_as(Language::Json, Shape::Map)?;
    fromJsonArray(text: Encoded) -> Value = text.decode_as(Language::Json, Shape::List)?;
    mustFromJson(text: Encoded) -> Value = text.decode(Language::Json)?.map_err(Error::other)?;
}

fn without_newline(text: Text) -> Text {
    text.select(|all| all.strip_suffix('\n').unwrap_or(all))
}

/// The tree, or the error of Go's JSON encoder, by way of which `toYaml` goes too.
fn encodable(value: &Value) -> Result<std::result::Result<Node, String>> {
    let node = value.to_node()?;
    let unsupported = std::cell::Cell::new(0.0);
    let is_unsupported = |node: &Node| match node.value {
        data::Value::Number(Number::Float(float)) if !float.is_finite() => {
            unsupported.set(float);
            true
        }
        _ => false,
    };
    if node.any(&is_unsupported) {
        return Ok(Err(format!("json: unsupported value: {}", data::go_float(unsupported.get()))));
    }
    Ok(Ok(node))
}

pub fn to_yaml(value: &Value) -> Result<Text> {
    Ok(encodable(value)?
        .map(|node| without_newline(yaml::encode(&node, yaml::Style::Helm)))
        .unwrap_or_default())
}

fn to_json(value: &Value, style: json::Style) -> Result<std::result::Result<Text, String>> {
    Ok(encodable(value)?.map(|node| json::encode_in_order(&node, style)))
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
        Language::Yaml => {
            let line = error.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            text!["error converting YAML to JSON: yaml: ", line, &error.message]
        }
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
