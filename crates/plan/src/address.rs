//! Parts of an instance's address.

use tfvalues_terraform::Address;

/// The address of its block: `module.a.t.n` for `module.a["k"].t.n[0]`.
pub fn without_keys(address: &str) -> String {
    let Some(parts) = Address::parse(address) else { return address.to_owned() };
    let calls = parts.calls.iter().flat_map(|(name, _)| ["module", name]);
    Vec::from_iter(calls.chain(Some(parts.name).filter(|name| !name.is_empty()))).join(".")
}

/// The calls that it lies in, outermost first and with no keys: `module.a`, `module.a.module.b`.
pub(crate) fn enclosing_calls(address: &str) -> Vec<String> {
    let Some(parts) = Address::parse(address) else { return Vec::new() };
    let depth = parts.calls.len().saturating_sub(usize::from(parts.name.is_empty()));
    let names: Vec<String> = parts.calls.iter().map(|(name, _)| format!("module.{name}")).collect();
    (1..=depth).map(|depth| names[..depth].join(".")).collect()
}

/// Whether the two lie in different instances of one module, which never wait for each other.
pub(crate) fn in_sibling_modules(a: &str, b: &str) -> bool {
    let (Some(a), Some(b)) = (Address::parse(a), Address::parse(b)) else { return false };
    a.calls != b.calls && a.calls.iter().map(|call| call.0).eq(b.calls.iter().map(|call| call.0))
}

/// How many instance keys the two have in common.
pub(crate) fn shared_keys(a: &str, b: &str) -> usize {
    fn keys(address: &str) -> Vec<&str> {
        let parts = Address::parse(address).into_iter();
        parts.flat_map(|it| it.calls.into_iter().map(|call| call.1).chain([it.key])).collect()
    }
    let others = keys(b);
    keys(a).iter().filter(|key| !key.is_empty() && others.contains(key)).count()
}
