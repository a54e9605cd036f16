//! Hashes, identifiers and decryption.

use md5::Md5;
use rsa::pkcs1::DecodeRsaPrivateKey;
use rsa::pkcs8::DecodePrivateKey;
use rsa::{Pkcs1v15Encrypt, PrivateKey};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use tfvalues_source::Reason;
use uuid::Uuid;

use super::Parameter::{Num, Str};
use super::encodings::{as_utf8, base64, from_base64};
use super::files::read_bytes;
use super::{Call, Function, Returned, function};
use crate::failure::Failure;

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64sha256", &[Str], Str, |call| of_string::<Sha256>(call, base64)),
    function("base64sha512", &[Str], Str, |call| of_string::<Sha512>(call, base64)),
    function("bcrypt", &[Str], Str, bcrypt).optional(Num, 1),
    function("filebase64sha256", &[Str], Str, |call| of_file::<Sha256>(call, base64)),
    function("filebase64sha512", &[Str], Str, |call| of_file::<Sha512>(call, base64)),
    function("filemd5", &[Str], Str, |call| of_file::<Md5>(call, hex)),
    function("filesha1", &[Str], Str, |call| of_file::<Sha1>(call, hex)),
    function("filesha256", &[Str], Str, |call| of_file::<Sha256>(call, hex)),
    function("filesha512", &[Str], Str, |call| of_file::<Sha512>(call, hex)),
    function("md5", &[Str], Str, |call| of_string::<Md5>(call, hex)),
    function("rsadecrypt", &[Str, Str], Str, rsadecrypt),
    function("sha1", &[Str], Str, |call| of_string::<Sha1>(call, hex)),
    function("sha256", &[Str], Str, |call| of_string::<Sha256>(call, hex)),
    function("sha512", &[Str], Str, |call| of_string::<Sha512>(call, hex)),
    function("uuid", &[], Str, |call| call.impure().map(|()| call.string(Uuid::new_v4().to_string()))),
    function("uuidv5", &[Str, Str], Str, uuidv5),
];

/// Each one more doubles the time that a hash takes.
const MAX_BCRYPT_COST: i64 = 16;

fn hex(bytes: &[u8]) -> String {
    hex::encode(bytes)
}

fn of_string<D: Digest>(call: &Call<'_>, spell: fn(&[u8]) -> String) -> Returned {
    Ok(call.string(spell(&D::digest(call.str(0)?))).through(call.step()))
}

fn of_file<D: Digest>(call: &Call<'_>, spell: fn(&[u8]) -> String) -> Returned {
    Ok(call.string(spell(&D::digest(read_bytes(call)?))).through(call.step()))
}

fn uuidv5(call: &Call<'_>) -> Returned {
    let namespace = match call.str(0)? {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        other => other.parse().map_err(|_| call.malformed(0, "`dns`, `url`, `oid`, `x500` or a UUID"))?,
    };
    Ok(call.string(Uuid::new_v5(&namespace, call.str(1)?.as_bytes()).to_string()))
}

fn bcrypt(call: &Call<'_>) -> Returned {
    call.impure()?;
    let password = call.str(0)?;
    // Go takes a cost that is too low for the default.
    let given = call.positions().nth(1).map(|position| call.integer(position)).transpose()?;
    let cost = given.filter(|cost| *cost >= 4).unwrap_or(10);
    if cost > MAX_BCRYPT_COST {
        let message = format!("this cost is above the limit of {MAX_BCRYPT_COST}");
        return Err(Failure::limit(call.span_of(1), message).into());
    }
    let hash = bcrypt::hash_with_result(password, cost as u32).ok().filter(|_| password.len() <= 72);
    let hash = hash.ok_or_else(|| call.fail(0, "takes at most 72 bytes"))?;
    Ok(call.string(hash.format_for_version(bcrypt::Version::TwoA)))
}

fn rsadecrypt(call: &Call<'_>) -> Returned {
    let (ciphertext, pem) = (from_base64(call, 0)?, call.str(1)?.trim());
    if pem.contains("BEGIN OPENSSH PRIVATE KEY") {
        return Err(call.unknown_because(Reason::Unsupported));
    }
    let key = PrivateKey::from_pkcs1_pem(pem).ok().or_else(|| PrivateKey::from_pkcs8_pem(pem).ok());
    let key = key.ok_or_else(|| call.fail(1, "needs an RSA private key in PEM, with no passphrase"))?;
    as_utf8(
        call,
        key.decrypt(Pkcs1v15Encrypt, &ciphertext)
            .map_err(|_| call.fail(0, "cannot decrypt this with that key"))?,
    )
}
