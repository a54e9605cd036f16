//! Addresses such as `module.app["a"].data.aws_region.this[0]`.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

/// What follows the name in an instance's address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstanceKey {
    /// The block has no `count` or `for_each`, or they turn it off.
    None,
    Index(usize),
    Name(Arc<str>),
    /// Any key of a `for_each` that is not known, written `[*]`.
    Any,
}

impl Mode {
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
        }
    }
}

impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InstanceKey::None => Ok(()),
            InstanceKey::Index(index) => write!(f, "[{index}]"),
            InstanceKey::Name(name) => write!(f, "[{}]", tfvalues_hcl::quote(name)),
            InstanceKey::Any => f.write_str("[*]"),
        }
    }
}

/// An address cut into parts. Keys stay as written, brackets included, and are empty where absent.
#[derive(Debug, PartialEq)]
pub struct Address<'a> {
    /// Each module call's name and key, outermost first.
    pub calls: Vec<(&'a str, &'a str)>,
    /// What the innermost module calls the thing, such as `data.aws_region.this`. Empty for a module.
    pub name: &'a str,
    pub key: &'a str,
}

impl<'a> Address<'a> {
    pub fn parse(mut text: &'a str) -> Option<Address<'a>> {
        let mut calls = Vec::new();
        while let Some(call) = text.strip_prefix("module.") {
            let (name, rest) = call.split_at(call.find(['.', '[']).unwrap_or(call.len()));
            let (key, rest) = split_key(rest)?;
            calls.push((name, key));
            text = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
        }
        let (name, rest) = text.split_at(text.find('[').unwrap_or(text.len()));
        let (key, rest) = split_key(rest)?;
        rest.is_empty().then_some(Address { calls, name, key })
    }
}

fn split_key(text: &str) -> Option<(&str, &str)> {
    if !text.starts_with('[') {
        return Some(("", text));
    }
    let (mut quoted, mut escaped) = (false, false);
    let close = text.bytes().position(|byte| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        byte == b']' && !quoted
    })?;
    Some(text.split_at(close + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_hold_anything() {
        let address = Address::parse(r#"module.a["x.\"]\\"].module.b.data.t.n[0]"#).unwrap();
        assert_eq!(address.calls, [("a", r#"["x.\"]\\"]"#), ("b", "")]);
        assert_eq!((address.name, address.key), ("data.t.n", "[0]"));
    }

    #[test]
    fn a_broken_address_is_refused() {
        for text in ["t.n[0", "t.n[0]x", "module.a[0]t.n", "t.n[\"]"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
