//! Hashing, deriving and encrypting passwords.

use aes::Aes256;
use aes::cipher::block_padding::{NoPadding, Pkcs7};
use aes::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, Mac};
use rand::RngExt;
use sha2::Sha256;

use super::encodings::decode_base64;
use super::signature::FreshText;
use crate::exec::Context;
use crate::limits::SLOW_CALL_COST;
use crate::{Error, Mode, Param, Result};

struct Counter(u32);

arguments! {
    Counter = Param::Named("uint32"), Opaque, |value| value.as_int().map(|int| Counter(int as u32));
}

functions! {
    bcrypt[context](password: &[u8]) -> FreshText = {
        let hash = bcrypt(context, password)?;
        context.impure_text(hash)
    };
    htpasswd[context](user: &str, password: &[u8]) -> FreshText = match user.contains(':') {
        true => FreshText(format!("invalid username: {user}").into()),
        false => bcrypt(context, password).map(|hash| context.impure_text(format!("{user}:{hash}")))?,
    };
    derivePassword[context](counter: Counter, kind: &str, password: &[u8], user: &[u8], site: &[u8]) -> String = {
        context.charge(SLOW_CALL_COST * 4)?;
        match patterns(kind) {
            Some(patterns) => spell(&patterns, &site_key(counter, password, user, site)?),
            None => format!("cannot find password template {kind}"),
        }
    };
    encryptAES[context](password: &[u8], text: &[u8]) -> FreshText = match text {
        [] => FreshText("".into()),
        _ => context.impure_text(encrypt(password, text, context.random().random())),
    };
    decryptAES(password: &[u8], text: &[u8]) -> Vec<u8> = if text.is_empty() { Vec::new() } else { decrypt(password, text)? };
}

fn bcrypt(context: &mut Context, password: &[u8]) -> Result<String> {
    const COST: u32 = 10;
    if password.len() > 72 {
        return Ok("failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes".into());
    }
    if context.mode == Mode::StandIn {
        return Ok(format!("$2a${COST}${}", "x".repeat(53)));
    }
    context.charge(SLOW_CALL_COST)?;
    let hash = bcrypt::hash_with_salt(password, COST, context.random().random());
    Ok(hash.map_err(|error| Error::other(error.to_string()))?.format_for_version(bcrypt::Version::TwoA))
}

/// The password patterns of the Master Password algorithm, in its order.
fn patterns(kind: &str) -> Option<Vec<String>> {
    let listed = match kind {
        "maximum" => "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
        "medium" => "CvcnoCvc CvcCvcno",
        "short" => "Cvcn",
        "basic" => "aaanaaan aannaaan aaannaaa",
        "pin" => "nnnn",
        "long" => {
            // Three syllables, each open or closed, with a digit and a symbol after one of them.
            let syllables = ["vvv", "cvv", "vcv", "vvc", "ccv", "vcc", "cvc"];
            let pattern = |endings: &str, after: usize| {
                let syllable = |(at, ending)| format!("Cvc{ending}{}", if at == after { "no" } else { "" });
                endings.char_indices().map(syllable).collect()
            };
            return Some(
                syllables.iter().flat_map(|endings| (0..3).map(|after| pattern(endings, after))).collect(),
            );
        }
        _ => return None,
    };
    Some(listed.split(' ').map(str::to_owned).collect())
}

fn site_key(counter: Counter, password: &[u8], user: &[u8], site: &[u8]) -> Result<Vec<u8>> {
    let scoped =
        |name: &[u8]| [b"com.lyndir.masterpassword", &(name.len() as u32).to_be_bytes()[..], name].concat();
    let failed = || Error::other("failed to derive password");
    let (mut key, cost) = ([0; 64], scrypt::Params::new(15, 8, 2).map_err(|_| failed())?);
    scrypt::scrypt(password, &scoped(user), &cost, &mut key).map_err(|_| failed())?;
    let mac =
        Hmac::<Sha256>::new(&key.into()).chain_update(scoped(site)).chain_update(counter.0.to_be_bytes());
    Ok(mac.finalize().into_bytes().to_vec())
}

fn spell(patterns: &[String], key: &[u8]) -> String {
    let letter = |(class, byte): (char, &u8)| {
        let alphabet: &[u8] = match class {
            'C' => b"BCDFGHJKLMNPQRSTVWXYZ",
            'v' => b"aeiou",
            'c' => b"bcdfghjklmnpqrstvwxyz",
            'a' => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz",
            'n' => b"0123456789",
            'o' => b"@&%?,=[]_:-+*$#!'^~;()/.",
            _ => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()",
        };
        char::from(alphabet[usize::from(*byte) % alphabet.len()])
    };
    patterns[usize::from(key[0]) % patterns.len()].chars().zip(&key[1..]).map(letter).collect()
}

/// The password itself is the key, cut or padded with zeros.
fn aes_key(password: &[u8]) -> [u8; 32] {
    std::array::from_fn(|position| password.get(position).copied().unwrap_or(0))
}

fn encrypt(password: &[u8], text: &[u8], vector: [u8; 16]) -> String {
    let cipher = cbc::Encryptor::<Aes256>::new(&aes_key(password).into(), &vector.into());
    BASE64_STANDARD.encode([&vector[..], &cipher.encrypt_padded_vec::<Pkcs7>(text)].concat())
}

/// Sprig believes the last byte about the padding, and checks nothing else.
fn decrypt(password: &[u8], text: &[u8]) -> Result<Vec<u8>> {
    let out_of_range = || Error::other("runtime error: slice bounds out of range");
    let bytes = decode_base64(text).map_err(Error::other)?;
    let (vector, blocks) = bytes.split_first_chunk::<16>().ok_or_else(out_of_range)?;
    let cipher = cbc::Decryptor::<Aes256>::new(&aes_key(password).into(), vector.into());
    let mut plain = cipher
        .decrypt_padded_vec::<NoPadding>(blocks)
        .map_err(|_| Error::other("crypto/cipher: input not full blocks"))?;
    let length = plain.last().and_then(|padding| plain.len().checked_sub(usize::from(*padding)));
    plain.truncate(length.ok_or_else(out_of_range)?);
    Ok(plain)
}
