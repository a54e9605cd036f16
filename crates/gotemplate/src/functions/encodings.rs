//! Base 64, base 32 and checksums.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::BASE64_STANDARD;
use data_encoding::BASE32;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

functions! {
    b64enc(bytes: &[u8]) -> String = BASE64_STANDARD.encode(bytes);
    b32enc(bytes: &[u8]) -> String = BASE32.encode(bytes);
    // Sprig gives the error's text as the result.
    b64dec(text: &[u8]) -> Vec<u8> = decode_base64(text).unwrap_or_else(String::into_bytes);
    b32dec(text: &[u8]) -> Vec<u8> = decode_base32(text).unwrap_or_else(String::into_bytes);
    sha1sum(bytes: &[u8]) -> String = hex::encode(Sha1::digest(bytes));
    sha256sum(bytes: &[u8]) -> String = hex::encode(Sha256::digest(bytes));
    sha512sum(bytes: &[u8]) -> String = hex::encode(Sha512::digest(bytes));
    adler32sum(bytes: &[u8]) -> String = adler2::adler32_slice(bytes).to_string();
}

fn is_newline(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn without_newlines(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !is_newline(byte)).collect()
}

/// Go skips line breaks, and does not mind stray bits in the last character.
pub fn decode_base64(text: &[u8]) -> Result<Vec<u8>, String> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    LENIENT
        .decode(without_newlines(text))
        .map_err(|_| format!("illegal base64 data at input byte {}", base64_fault(text)))
}

/// The position that Go's decoder reports.
fn base64_fault(text: &[u8]) -> usize {
    let mut symbols = text.iter().enumerate().filter(|(_, byte)| !is_newline(byte)).peekable();
    let mut in_group = 0;
    while symbols.next_if(|(_, byte)| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')).is_some() {
        in_group = (in_group + 1) % 4;
    }
    let Some((at, &stray)) = symbols.next() else { return text.len() - in_group };
    match (stray, in_group, symbols.next()) {
        (b'=', 2, None) => text.len(),
        (b'=', 2, Some((_, b'='))) => symbols.next().map_or(at, |(after, _)| after),
        (b'=', 2, Some((after, _))) => after - 1,
        (b'=', 3, Some((after, _))) => after,
        _ => at,
    }
}

fn decode_base32(text: &[u8]) -> Result<Vec<u8>, String> {
    let text = without_newlines(text);
    let mut specification = BASE32.specification();
    specification.check_trailing_bits = false;
    let decoded = specification.encoding().ok().and_then(|encoding| encoding.decode(&text).ok());
    decoded.ok_or_else(|| {
        let stray = text.iter().position(|byte| !matches!(byte, b'A'..=b'Z' | b'2'..=b'7'));
        let at = match stray {
            Some(at) if text[at] == b'=' && at % 8 >= 2 && !text.len().is_multiple_of(8) => text.len(),
            Some(at) => at,
            None => text.len() - text.len() % 8,
        };
        format!("illegal base32 data at input byte {at}")
    })
}
