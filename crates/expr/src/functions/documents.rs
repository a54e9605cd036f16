//! Functions that write values as JSON, YAML or HCL, and read them back.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use tfvalues_data::{DecodeError, Duplicate, Node, Number, Value as Plain, json, yaml};
use tfvalues_source::{Diagnostic, Reason, Severity, Text, TextBuilder, text};

use super::Parameter::{Any, Nullable, Str};
use super::{Call, Function, Returned, Stop, function};
use crate::failure::Failure;
use crate::{Type, Value, evaluate_constant};

pub(super) const FUNCTIONS: &[Function] = &[
    function("csvdecode", &[Str], Any, csvdecode),
    function("jsondecode", &[Str], Any, jsondecode),
    function("jsonencode", &[Nullable], Str, |call| Ok(encoded(call, to_json(call, 0, call.value(0))?)))
        .total(),
    function("yamldecode", &[Str], Any, yamldecode),
    function("yamlencode", &[Nullable], Str, |call| to_yaml(call, yaml::Style::Terraform)).total(),
    function("provider::kubernetes::manifest_decode", &[Str], Any, manifest_decode),
    function("provider::kubernetes::manifest_decode_multi", &[Str], Any, |call| {
        Ok(Value::tuple(manifests(call)?, call.mark()))
    }),
    function("provider::kubernetes::manifest_encode", &[Any], Str, manifest_encode),
    function("provider::terraform::decode_tfvars", &[Str], Any, decode_tfvars),
    function("provider::terraform::encode_expr", &[Any], Str, |call| {
        Ok(encoded(call, call.whole(0)?.to_generated_hcl()))
    }),
    function("provider::terraform::encode_tfvars", &[Any], Str, encode_tfvars),
];

fn encoded(call: &Call<'_>, text: Text) -> Value {
    Value::string(text.through(&call.step()))
}

fn to_node(call: &Call<'_>, value: &Value) -> Returned<Node> {
    // Indentation makes the text of a deep value longer than the value.
    let summary = value.summary();
    call.reserve(summary.weight.saturating_mul(1 + summary.depth / 32))?;
    Ok(value.to_node())
}

pub(super) fn to_json(call: &Call<'_>, position: usize, value: &Value) -> Returned<Text> {
    value.check_finite(call.span_of(position)).map_err(Failure::from)?;
    Ok(json::encode(&to_node(call, value)?, json::Style::Compact))
}

fn to_yaml(call: &Call<'_>, style: yaml::Style) -> Returned {
    Ok(encoded(call, yaml::encode(&to_node(call, call.value(0))?, style)))
}

/// The text to decode, unless nothing of it is known.
fn source(call: &Call<'_>) -> Returned<Text> {
    let text = call.text(0)?;
    call.reserve(text.len() * 8)?;
    if text.is_hole() { Err(call.undecided(call.value(0))) } else { Ok(text) }
}

fn undecodable(call: &Call<'_>, error: DecodeError) -> Stop {
    if error.uncertain {
        return call.undecided(call.value(0));
    }
    let failure = call.failure(0, text!["cannot read this: ", &error.message]);
    failure
        .amended(|diagnostic| {
            let argument = diagnostic.label.span;
            match error.mark.span() {
                place if place.is_none() || argument.contains(place) => diagnostic,
                place => Diagnostic { related: Vec::new(), ..diagnostic }
                    .at(place, "")
                    .related(argument, "it is decoded here"),
            }
        })
        .into()
}

fn decoded(call: &Call<'_>, node: &Node) -> Value {
    let mut value = Value::from_node(node).through(call.step());
    value.mark.origin.span = value.mark.span().or(call.site.span);
    value
}

fn jsondecode(call: &Call<'_>) -> Returned {
    let text = source(call)?;
    let decode = |text: &Text| json::decode(text, json::Numbers::Exact);
    let document = decode(&text)
        .or_else(|error| before_stray_bracket(&text).map_or(Err(error), |text| decode(&text)))
        .map_err(|error| undecodable(call, error))?;
    for Duplicate { path, later, lost, .. } in &document.duplicates {
        let types =
            [Some(lost), document.root.at(path)].map(|node| node.map(|node| Value::from_node(node).ty()));
        if call.value(0).is_known() && types[1].is_some() && types[0] != types[1] {
            return Err(
                call.fail(0, text!["finds the key `", later, "` twice, with values of different types"])
            );
        }
    }
    Ok(decoded(call, &document.root))
}

/// go-cty asks Go's decoder only whether more members follow, so it ignores all from a stray closer on.
fn before_stray_bracket(text: &Text) -> Option<Text> {
    let mut values = serde_json::Deserializer::from_str(text.as_str()).into_iter::<serde_json::Value>();
    values.next()?.ok()?;
    let rest = text.as_str().get(values.byte_offset()..)?.trim_ascii_start();
    rest.starts_with(['}', ']']).then(|| text.slice(0..values.byte_offset()))
}

fn yamldecode(call: &Call<'_>) -> Returned {
    let document =
        yaml::decode(&source(call)?, yaml::Dialect::Terraform).map_err(|error| undecodable(call, error))?;
    Ok(decoded(call, &document.root))
}

fn check_manifest(call: &Call<'_>, manifest: &Value) -> Returned<()> {
    if let Some(unknown) = manifest.own_unknown().filter(|_| manifest.as_mapping().is_none()) {
        return Err(Stop::Unknown(unknown));
    }
    match ["apiVersion", "kind", "metadata"].into_iter().find(|field| manifest.get(field).is_none()) {
        Some(field) => Err(call.fail(0, format!("needs a Kubernetes manifest, which has `{field}`"))),
        None => Ok(()),
    }
}

fn manifests(call: &Call<'_>) -> Returned<Vec<Value>> {
    let documents =
        yaml::decode_all(&source(call)?, yaml::Dialect::Helm).map_err(|error| undecodable(call, error))?;
    let is_empty = |root: &Node| {
        root.is_null() || root.as_map().is_some_and(|map| map.entries.is_empty() && map.open.is_none())
    };
    let manifests = documents
        .iter()
        .filter(|document| !is_empty(&document.root))
        .map(|document| decoded(call, &document.root));
    manifests.map(|manifest| check_manifest(call, &manifest).map(|()| manifest)).collect()
}

fn manifest_decode(call: &Call<'_>) -> Returned {
    let only = <[Value; 1]>::try_from(manifests(call)?);
    only.map(|[manifest]| manifest)
        .map_err(|_| call.fail(0, "needs exactly one manifest; `manifest_decode_multi` takes several"))
}

fn manifest_encode(call: &Call<'_>) -> Returned {
    let manifests = call.present(0)?.items().unwrap_or_else(|| vec![call.value(0).clone()]);
    let mut text = TextBuilder::new();
    for manifest in &manifests {
        check_manifest(call, manifest)?;
        text.push_str(if call.value(0).as_sequence().is_some() { "---\n" } else { "" }, &call.mark());
        let mut node = to_node(call, manifest)?;
        round_to_floats(&mut node);
        text.push(&yaml::encode(&node, yaml::Style::Helm));
    }
    Ok(encoded(call, text.finish()))
}

/// The Kubernetes provider holds every number as a `float64`.
fn round_to_floats(node: &mut Node) {
    match &mut node.value {
        Plain::Number(number) => *number = Number::Float(number.to_f64()),
        Plain::List(items) => items.iter_mut().for_each(round_to_floats),
        Plain::Map(map) => map.entries.values_mut().for_each(round_to_floats),
        _ => {}
    }
}

fn decode_tfvars(call: &Call<'_>) -> Returned {
    call.str(0)?;
    let parsed = tfvalues_hcl::parse_body(&call.text(0)?);
    let refuse = |message: &Text| {
        Stop::from(call.failure(0, text!["cannot read this: ", message]).concealed_if(call.flags().secret))
    };
    if let Some(error) = parsed.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(refuse(&error.message));
    }
    if let Some(limit) = parsed.diagnostics.into_iter().next() {
        return Err(Failure::of_syntax(limit).into());
    }
    if !parsed.value.blocks.is_empty() {
        return Err(refuse(&"blocks are not allowed".into()));
    }
    let entry = |attribute: &tfvalues_hcl::Attribute| {
        Ok((
            attribute.name.to_text(),
            evaluate_constant(&attribute.value).map_err(|error| refuse(&error.message))?,
        ))
    };
    Ok(Value::object(parsed.value.attributes.iter().map(entry).collect::<Returned<Vec<_>>>()?, call.mark())
        .through(call.step()))
}

fn encode_tfvars(call: &Call<'_>) -> Returned {
    call.whole(0)?;
    if !call.mapping(0)?.entries.keys().all(|name| tfvalues_hcl::is_identifier(name.as_str())) {
        return Err(call.fail(0, "needs keys that are valid variable names"));
    }
    Ok(encoded(call, call.value(0).to_generated_tfvars()))
}

/// Go's reader refuses a stray quote, which the `csv` crate lets pass.
static WELL_QUOTED: LazyLock<Result<Regex, regex::Error>> =
    LazyLock::new(|| Regex::new(r#"\A(?:(?:"(?:[^"]|"")*"|[^",\n]*)(?:[,\n]|\z))*\z"#));

fn csvdecode(call: &Call<'_>) -> Returned {
    let table = call.str(0)?.replace("\r\n", "\n");
    let table = table.strip_suffix('\r').unwrap_or(&table);
    call.reserve(table.matches([',', '\n']).count() * 2 * size_of::<Value>())?;
    if !WELL_QUOTED.as_ref().map_err(|_| call.unknown_because(Reason::Unsupported))?.is_match(table) {
        return Err(call.fail(0, "needs each field to be wholly inside quotes or to have none"));
    }
    // The leading line break keeps the crate from dropping a byte order mark, which Go keeps.
    let table = format!("\n{table}");
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .terminator(csv::Terminator::Any(b'\n'))
        .from_reader(table.as_bytes());
    let records: Result<Vec<_>, _> = reader.records().collect();
    let records = records.map_err(|_| call.fail(0, "needs the same number of fields in every line"))?;
    let (header, rows) = records.split_first().ok_or_else(|| call.fail(0, "needs a header line"))?;
    if header.iter().collect::<HashSet<_>>().len() < header.len() {
        return Err(call.fail(0, "needs a different name for each column"));
    }
    let names: Vec<Text> = header.iter().filter_map(|name| call.string(name).to_text()).collect();
    let row = |row: &csv::StringRecord| {
        Value::object(names.iter().cloned().zip(row.iter().map(|field| call.string(field))), call.mark())
    };
    Ok(call
        .list(Type::object(names.iter().map(|name| (name.clone(), Type::String))), rows.iter().map(row))
        .through(call.step()))
}
