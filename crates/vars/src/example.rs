//! A starter variables file, from the declared types.

use tfvalues_expr::{Type, Value};
use tfvalues_source::{Mark, Text};
use tfvalues_terraform::{Configuration, Variable};

use crate::advice::declared_type;

/// Required variables come first, with placeholders. The others follow in comments, with their defaults
/// unless those are secret or empty.
pub fn example(configuration: &Configuration) -> String {
    let mut variables: Vec<_> = configuration.variables().collect();
    variables.sort_by_key(|variable| variable.default.is_some());
    variables.into_iter().map(entry).collect::<Vec<_>>().join("\n")
}

fn entry(variable: &Variable) -> String {
    let description = variable.description.as_ref().map_or("", Text::as_str);
    let comment =
        |line: &str| format!("# {}", line.replace(char::is_control, " ")).trim_end().to_owned() + "\n";
    let description: String = description.trim_end().lines().map(comment).collect();
    let shows_shape =
        |default: &&Value| !default.is_null() && !matches!(default.to_hcl_line().as_str(), "{}" | "[]");
    let default = variable.default.as_ref().filter(|_| !variable.sensitive).filter(shows_shape);
    let value = default.cloned().unwrap_or_else(|| placeholder(declared_type(variable)));
    let assignment = format!("{} = {}\n", variable.name, value.to_hcl(0).as_str());
    description
        + &if variable.default.is_some() { assignment.lines().map(comment).collect() } else { assignment }
}

/// A value that shows the whole shape of a type.
fn placeholder(ty: &Type) -> Value {
    match ty {
        Type::Any | Type::Unknown | Type::String => Value::string(""),
        Type::Bool => Value::bool(false, Mark::NONE),
        Type::Number => Value::number(0_i64, Mark::NONE),
        Type::List(element) | Type::Set(element) => Value::tuple([placeholder(element)], Mark::NONE),
        Type::Tuple(items) => Value::tuple(items.iter().map(placeholder), Mark::NONE),
        Type::Map(element) => Value::object([("key".into(), placeholder(element))], Mark::NONE),
        Type::Object(attributes) => {
            let entries = attributes.iter().map(|(name, attribute)| {
                (name.clone(), attribute.default.clone().unwrap_or_else(|| placeholder(&attribute.ty)))
            });
            Value::object(entries, Mark::NONE)
        }
    }
}
