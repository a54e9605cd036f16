//! ConfigMaps, Secrets and quotas. No message here quotes a value.

use tfvalues_data::json::{self, Numbers};
use tfvalues_source::text;

use crate::field::Field;
use crate::formats::{DATA_KEY, LABEL_KEY};
use crate::{ProblemKind, quantity, shape};

const MAX_BYTES: usize = 1 << 20;

pub(super) fn config_map(object: &Field<'_>) {
    let (plain, encoded) = (object.get("data"), object.get("binaryData"));
    for (key, entry) in encoded.entries().filter(|(key, _)| plain.get(key).node().is_some()) {
        entry.conflict(&plain.get(key), "is in both `data` and `binaryData`").in_key().refuse();
    }
    contents(&plain, &encoded);
}

fn contents(plain: &Field<'_>, encoded: &Field<'_>) {
    let size = |data: &Field<'_>| {
        data.keys_are(&DATA_KEY)
            .entries()
            .filter_map(|(_, value)| value.str())
            .map(|value| value.trim_end_matches('=').len())
            .sum::<usize>()
    };
    let (plain_size, decoded_size) = (size(plain), size(encoded) / 4 * 3);
    // A key in both counts once, so the two sizes are not added.
    if plain_size.max(decoded_size) > MAX_BYTES {
        let larger = if plain_size > decoded_size { plain } else { encoded };
        larger.invalid(text![larger.name(), " is larger than 1 MiB"]).refuse();
    }
}

pub(super) fn secret(object: &Field<'_>) {
    let (plain, encoded, kind) = (object.get("stringData"), object.get("data"), object.get("type"));
    contents(&plain, &encoded);
    let lacks = |key: &str| plain.get(key).is_absent() && encoded.get(key).is_absent();
    let needed: &[&str] = match kind.str() {
        Some("kubernetes.io/tls") => &["tls.crt", "tls.key"],
        Some("kubernetes.io/dockerconfigjson") => &[".dockerconfigjson"],
        Some("kubernetes.io/dockercfg") => &[".dockercfg"],
        Some("kubernetes.io/ssh-auth") => &["ssh-privatekey"],
        Some("kubernetes.io/basic-auth") if lacks("username") => &["password"],
        Some("kubernetes.io/service-account-token") => {
            object.get("metadata").get("annotations").get("kubernetes.io/service-account.name").required();
            &[]
        }
        _ => &[],
    };
    for key in needed {
        let message = text!["a Secret of type `", kind.quoted(), "` needs the key `", *key, "`"];
        if lacks(key) {
            encoded.get(key).problem(ProblemKind::MissingField, message).related(&kind).by_absence().refuse();
        } else if key.starts_with(".docker") {
            registry_credentials(&plain.get(key), &encoded.get(key));
        } else if *key == "ssh-privatekey" {
            let holder = if plain.get(key).is_absent() { &encoded } else { &plain };
            holder.get(key).required();
        }
    }
}

fn registry_credentials(plain: &Field<'_>, encoded: &Field<'_>) {
    let (file, bytes) = if plain.is_absent() {
        (encoded, encoded.str().and_then(shape::decode_base64))
    } else {
        (plain, plain.str().map(Vec::from))
    };
    let Some(bytes) = bytes else { return };
    let document = json::decode(&String::from_utf8_lossy(&bytes).as_ref().into(), Numbers::Exact);
    if !document.is_ok_and(|document| document.root.is_null() || document.root.as_map().is_some()) {
        file.invalid(text![file.name(), " does not hold a JSON object"]).refuse();
    }
}

pub(super) fn quota(spec: &Field<'_>) {
    for (resource, amount) in spec.get("hard").keys_are(&LABEL_KEY).entries() {
        quantity::not_negative(&amount);
        if resource.ends_with("memory") || resource.ends_with("storage") {
            quantity::not_tiny(&amount);
        }
    }
    spec.get("scopes").each(|scope| scope.required().listed());
}
