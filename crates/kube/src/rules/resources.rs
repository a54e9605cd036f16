//! A container's requests and limits, and references to them.

use tfvalues_source::{nearest, text};

use crate::field::Field;
use crate::formats::{Format, LABEL_KEY};
use crate::{Suggestion, quantity};

const STANDARD: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
const CPU_DIVISORS: &[&str] = &["1m", "1"];
const BYTE_DIVISORS: &[&str] =
    &["1", "1k", "1M", "1G", "1Ki", "1Mi", "1Gi", "1T", "1Ti", "1P", "1Pi", "1E", "1Ei"];

const REFERENCE: Format = Format {
    name: "a container's resource",
    rule: "write it like `limits.cpu` or `requests.memory`",
    accepts: |value| matches!(value.split_once('.'), Some(("limits" | "requests", name)) if is_standard(name)),
};

fn is_huge_pages(resource: &str) -> bool {
    resource.starts_with("hugepages-")
}

fn is_standard(resource: &str) -> bool {
    STANDARD.contains(&resource) || is_huge_pages(resource)
}

/// Whether it is a device or the like, which is counted in whole units.
fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/")
}

pub(super) fn check(resources: &Field<'_>) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    let lacks = |name| limits.get(name).is_absent() && requests.get(name).is_absent();
    for (name, amount) in limits.keys_are(&LABEL_KEY).entries().chain(requests.keys_are(&LABEL_KEY).entries())
    {
        resource(name, &amount);
        if is_huge_pages(name) && lacks("cpu") && lacks("memory") {
            amount.conflict(resources, "needs `cpu` or `memory` beside it").by_absence().refuse();
        }
    }
    for (name, request) in requests.entries() {
        request_fits(name, &request, &limits.get(name));
    }
    for name in ["memory", "ephemeral-storage"] {
        let (request, limit) = (requests.get(name), limits.get(name));
        // A limit below its request is already refused.
        if amount(&request).zip(amount(&limit)).is_none_or(|(least, most)| least <= most) {
            quantity::not_tiny(&request);
            quantity::not_tiny(&limit);
        }
    }
}

fn resource(name: &str, amount: &Field<'_>) {
    quantity::not_negative(amount);
    if !name.contains('/') && !is_standard(name) {
        amount
            .invalid(text![amount.name(), " is not a resource that a container can have"])
            .detail("use `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or a name such as `nvidia.com/gpu`")
            .in_key()
            .suggest(nearest(name, STANDARD).map(|meant| Suggestion::Key(meant.to_owned())))
            .refuse();
    } else if is_extended(name) && quantity::thousandths(amount).is_some_and(|amount| amount % 1000.0 != 0.0)
    {
        amount.invalid(text![amount.name(), " must be a whole number"]).refuse();
    }
}

fn request_fits(name: &str, request: &Field<'_>, limit: &Field<'_>) {
    let must_equal = is_extended(name) || is_huge_pages(name);
    if must_equal && limit.is_absent() {
        return request.conflict(limit, "needs a limit that equals its request").refuse();
    }
    let detail = match amount(request).zip(amount(limit)) {
        Some((least, most)) if least > most => "a request may not exceed its limit",
        Some((least, most)) if must_equal && least != most => "for this resource the two must be equal",
        _ => return,
    };
    let amounts = text!["is requested as `", request.quoted(), "`, but limited to `", limit.quoted(), "`"];
    request.conflict(limit, amounts).detail(detail).refuse();
}

/// In thousandths. A null is an amount of zero.
fn amount(entry: &Field<'_>) -> Option<f64> {
    if entry.is_unset() && !entry.is_absent() { Some(0.0) } else { quantity::thousandths(entry) }
}

/// A `resourceFieldRef`.
pub(super) fn reference(reference: &Field<'_>) {
    let Some(resource) = reference.get("resource").required().is(&REFERENCE).str() else { return };
    let allowed = if resource.ends_with(".cpu") { CPU_DIVISORS } else { BYTE_DIVISORS };
    let divisor = reference.get("divisor");
    let is_allowed = |amount| allowed.iter().any(|written| quantity::thousandths_in(written) == Some(amount));
    if quantity::thousandths(&divisor).is_some_and(|amount| amount != 0.0 && !is_allowed(amount)) {
        divisor.not_among(allowed).related(&reference.get("resource")).refuse();
    }
}
