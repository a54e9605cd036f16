//! Writes a value on one line, for one of the channels by which it can reach Terraform.

mod shell;

pub use shell::Shell;
use tfvalues_data::json;
use tfvalues_expr::{Kind, Type, Value};
use tfvalues_hcl::{is_unprintable, quote, quote_avoiding};
use tfvalues_source::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    Tfvars,
    Json,
    Var(Shell),
    Env(Shell),
    GitHub,
    GitLab,
    Azure,
    Hcp,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    #[error("it has no known value; give one with -var, -var-file or --from")]
    Unknown,
    #[error(
        "the variable has no `type`, so Terraform would take the text as a string; declare one, or use `--as tfvars`"
    )]
    Untyped,
    #[error("Terraform would take `null` as text here; leave the input unset, or use `--as tfvars`")]
    Null,
    #[error("{carrier} cannot carry {what}; use `--as tfvars`")]
    Uncarriable { carrier: &'static str, what: &'static str },
}

/// What Terraform is to receive in `-var` or `TF_VAR_`.
enum Payload<'a> {
    /// Taken as it is, so only the carrier's own quoting can protect it.
    Literal(String),
    /// Parsed as HCL, so any character in its strings can be escaped.
    Expression(&'a Value),
}

/// Whether Terraform takes the text of `-var` and `TF_VAR_` as a string, and does not parse it.
pub(crate) fn takes_literal(declared: Option<&Type>) -> bool {
    declared.is_none_or(Type::is_primitive)
}

/// The line that gives `value` to the variable `name`, whose `type` is `declared`. Secrets are in clear.
pub fn encode(
    name: &str,
    value: &Value,
    declared: Option<&Type>,
    carrier: Carrier,
) -> Result<String, EncodeError> {
    if !value.is_known() {
        return Err(EncodeError::Unknown);
    }
    let payload = || Payload::new(value, declared);
    let pipeline_entry = |text: String| format!("TF_VAR_{name}: {}", yaml_scalar(&text));
    Ok(match carrier {
        Carrier::Tfvars => format!("{name} = {}", value.to_hcl_line().as_str()),
        Carrier::Hcp => value.to_hcl_line().as_str().to_owned(),
        Carrier::Json => {
            let document = Value::object([(name.into(), value.clone())], value.mark.clone());
            json::encode(&document.to_node(), json::Style::Raw).as_str().to_owned()
        }
        Carrier::Var(shell) => shell.var(&format!("{name}={}", payload()?.text(|c| shell.harms(c))))?,
        Carrier::Env(shell) => {
            shell.export(&format!("TF_VAR_{name}"), &payload()?.text(|c| shell.harms(c)))?
        }
        Carrier::GitHub => pipeline_entry(payload()?.text(|c| c == '$').replace("${{", "${{ '${{' }}")),
        // With no spaces, the value can also be a masked variable.
        Carrier::GitLab => pipeline_entry(payload()?.text(|c| matches!(c, '$' | ' ')).replace('$', "$$")),
        Carrier::Azure => {
            let text = payload()?.text(|c| c == '$');
            if ["$(", "$[", "${{"].iter().any(|opener| text.contains(opener)) {
                let what = "a string with `$(`, `$[` or `${{`";
                return Err(EncodeError::Uncarriable { carrier: "Azure Pipelines", what });
            }
            pipeline_entry(text)
        }
    })
}

impl<'a> Payload<'a> {
    fn new(value: &'a Value, declared: Option<&Type>) -> Result<Payload<'a>, EncodeError> {
        match &value.kind {
            _ if !takes_literal(declared) => Ok(Payload::Expression(value)),
            Kind::Null(_) => Err(EncodeError::Null),
            Kind::Sequence(_) | Kind::Mapping(_) => Err(EncodeError::Untyped),
            Kind::String(text) if text.as_str().contains('\0') => Err(EncodeError::Uncarriable {
                carrier: "an argument or the environment",
                what: "a NUL character",
            }),
            Kind::String(text) => Ok(Payload::Literal(text.as_str().to_owned())),
            _ => Ok(Payload::Literal(value.to_hcl_line().as_str().to_owned())),
        }
    }

    fn text(self, avoid: impl Fn(char) -> bool) -> String {
        match self {
            Payload::Literal(text) => text,
            Payload::Expression(value) => compact(value, &avoid),
        }
    }
}

/// HCL in the shape of JSON, with no spaces outside strings.
fn compact(value: &Value, avoid: &dyn Fn(char) -> bool) -> String {
    if let Some(entries) = value.entries() {
        let entry = |(key, member): &(Text, Value)| {
            format!("{}:{}", quote_avoiding(key.as_str(), avoid), compact(member, avoid))
        };
        return format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(","));
    }
    if let Some(items) = value.items() {
        return format!("[{}]", items.iter().map(|item| compact(item, avoid)).collect::<Vec<_>>().join(","));
    }
    value.as_str().map_or_else(|| value.to_hcl_line().as_str().to_owned(), |text| quote_avoiding(text, avoid))
}

fn yaml_scalar(text: &str) -> String {
    if !text.contains(is_unprintable) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    // YAML's double quotes share HCL's escapes, but have no templates.
    let escaped =
        |c: char| quote(c.encode_utf8(&mut [0; 4])).strip_prefix('"')?.strip_suffix('"').map(str::to_owned);
    format!("\"{}\"", text.chars().filter_map(escaped).collect::<String>())
}
