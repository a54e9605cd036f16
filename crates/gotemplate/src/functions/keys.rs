//! Private keys, in the PEM forms that Sprig reads and writes.

use pem::{EncodeConfig, LineEnding, Pem};
use rcgen::KeyPair;
use rsa::pkcs1::EncodeRsaPrivateKey;
use rsa::{BoxedUint, PrivateKey};
use yasna::Tag;
use yasna::models::ObjectIdentifier;

use super::signature::FreshText;
use crate::exec::Context;
use crate::limits::SLOW_CALL_COST;
use crate::{Error, Mode, Result};

pub const RSA: &str = "RSA PRIVATE KEY";
const EC: &str = "EC PRIVATE KEY";
const DSA: &str = "DSA PRIVATE KEY";
const PKCS8: &str = "PRIVATE KEY";
const RSA_ALGORITHM: &[u64] = &[1, 2, 840, 113549, 1, 1, 1];
const EC_ALGORITHM: &[u64] = &[1, 2, 840, 10045, 2, 1];
const P256: &[u64] = &[1, 2, 840, 10045, 3, 1, 7];

functions! {
    genPrivateKey[context](kind: &str) -> FreshText = generate(context, kind)?;
}

pub fn failure(error: impl std::fmt::Display) -> Box<Error> {
    Error::other(error.to_string())
}

pub fn encode(pem: &Pem) -> String {
    pem::encode_config(pem, EncodeConfig::new().set_line_ending(LineEnding::LF))
}

pub fn stand_in(label: &str) -> String {
    encode(&Pem::new(label, "a stand-in, which tfvalues never writes out"))
}

fn generate(context: &mut Context, kind: &str) -> Result<FreshText> {
    let (label, make): (_, fn() -> Result<Vec<u8>>) = match kind {
        "" | "rsa" => (RSA, || rsa_key(4096)),
        "ecdsa" => (EC, ecdsa_key),
        "dsa" => (DSA, dsa_key),
        "ed25519" => (PKCS8, || Ok(ed25519_key())),
        _ => return Ok(FreshText(format!("Unknown type {kind}").into())),
    };
    if context.mode == Mode::StandIn {
        return Ok(context.impure_text(stand_in(label)));
    }
    context.charge(SLOW_CALL_COST * 4)?;
    Ok(context.impure_text(encode(&Pem::new(label, make()?))))
}

pub fn rsa_key(bits: usize) -> Result<Vec<u8>> {
    let key = PrivateKey::new(&mut rand::rng(), bits).map_err(failure)?;
    Ok(key.to_pkcs1_der().map_err(failure)?.as_bytes().to_vec())
}

/// SEC 1's form, which unlike the one inside PKCS #8 names its curve.
fn ecdsa_key() -> Result<Vec<u8>> {
    let pair = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).map_err(failure)?;
    let inner = elements(pair.serialized_der())?.get(2).map(|key| key.value().to_vec()).unwrap_or_default();
    let mut parts = elements(&inner)?.into_iter();
    Ok(yasna::construct_der(|writer| {
        writer.write_sequence(|writer| {
            parts.by_ref().take(2).for_each(|part| writer.next().write_tagged_der(&part));
            writer.next().write_tagged(Tag::context(0), |writer| {
                writer.write_oid(&ObjectIdentifier::from_slice(P256))
            });
            parts.for_each(|part| writer.next().write_tagged_der(&part));
        });
    }))
}

fn dsa_key() -> Result<Vec<u8>> {
    let random = &mut rand::rng();
    let Ok(group) = dsa::Components::try_generate_from_rng_with_key_size(random, dsa::KeySize::DSA_2048_256);
    let Ok(key) = dsa::SigningKey::try_generate_from_rng_with_components(random, group.clone());
    let numbers: [&BoxedUint; 5] = [group.p(), group.q(), group.g(), key.verifying_key().y(), key.x()];
    Ok(yasna::construct_der(|writer| {
        writer.write_sequence(|writer| {
            writer.next().write_u8(0);
            numbers.iter().for_each(|number| writer.next().write_bigint_bytes(&number.to_be_bytes(), true));
        });
    }))
}

/// Version 1 of PKCS #8, as Go writes it and OpenSSL reads it: a fixed header and the seed.
fn ed25519_key() -> Vec<u8> {
    let seed = yasna::construct_der(|writer| writer.write_bytes(&rand::random::<[u8; 32]>()));
    wrap_in_pkcs8(&[1, 3, 101, 112], &[], &seed)
}

fn elements(sequence: &[u8]) -> Result<Vec<yasna::models::TaggedDerValue>> {
    yasna::parse_der(sequence, |reader| reader.collect_sequence_of(|reader| reader.read_tagged_der()))
        .map_err(failure)
}

fn wrap_in_pkcs8(algorithm: &[u64], parameters: &[u8], key: &[u8]) -> Vec<u8> {
    yasna::construct_der(|writer| {
        writer.write_sequence(|writer| {
            writer.next().write_u8(0);
            writer.next().write_sequence(|writer| {
                writer.next().write_oid(&ObjectIdentifier::from_slice(algorithm));
                writer.next().write_der(parameters);
            });
            writer.next().write_bytes(key);
        });
    })
}

/// Reads a key. Anything that is well formed passes, whether or not we can sign with it.
pub fn parse(text: &[u8]) -> Result<Pem> {
    let pem = pem::parse(text).map_err(|_| Error::other("no PEM data in input"))?;
    match pem.tag() {
        RSA | EC | DSA | PKCS8 => elements(pem.contents()).map(|_| pem),
        label if label.ends_with(" PRIVATE KEY") => {
            Err(Error::other(format!("invalid private key type {label}")))
        }
        label => Err(Error::other(format!("no private key data in PEM block of type {label}"))),
    }
}

pub fn signer(key: &Pem) -> Result<KeyPair> {
    let pkcs8 = match key.tag() {
        RSA => {
            wrap_in_pkcs8(RSA_ALGORITHM, &yasna::construct_der(|writer| writer.write_null()), key.contents())
        }
        EC => {
            let curve = elements(key.contents())?.into_iter().find(|part| part.tag() == Tag::context(0));
            wrap_in_pkcs8(EC_ALGORITHM, curve.as_ref().map_or(&[], |curve| curve.value()), key.contents())
        }
        _ => key.contents().to_vec(),
    };
    KeyPair::try_from(pkcs8).map_err(|error| Error::other(format!("error creating certificate: {error}")))
}
