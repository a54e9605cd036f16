//! Base64, URL and character encodings.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tfvalues_source::Reason;

use super::Parameter::Str;
use super::{Call, Function, Returned, function, gzip};
use crate::limits::MAX_WEIGHT;

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64decode", &[Str], Str, |call| as_utf8(call, from_base64(call, 0)?)),
    function("base64encode", &[Str], Str, |call| Ok(call.string(base64(call.str(0)?.as_bytes())))).total(),
    function("base64gunzip", &[Str], Str, base64gunzip).only_opentofu(),
    function("base64gzip", &[Str], Str, base64gzip),
    function("textdecodebase64", &[Str, Str], Str, textdecodebase64),
    function("textencodebase64", &[Str, Str], Str, textencodebase64),
    function("urldecode", &[Str], Str, urldecode).only_opentofu(),
    function("urlencode", &[Str], Str, urlencode),
];

/// Go's decoder does not mind spare bits that are set.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));
const ESCAPED_IN_QUERY: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

pub(super) fn base64(bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

pub(super) fn from_base64(call: &Call<'_>, position: usize) -> Returned<Vec<u8>> {
    BASE64
        .decode(call.str(position)?.replace(['\r', '\n'], ""))
        .map_err(|_| call.malformed(position, "base64"))
}

pub(super) fn as_utf8(call: &Call<'_>, bytes: Vec<u8>) -> Returned {
    String::from_utf8(bytes)
        .map(|string| call.string(string))
        .map_err(|_| call.fail(0, "gives bytes that are not UTF-8"))
}

fn base64gzip(call: &Call<'_>) -> Returned {
    let bytes = call.str(0)?.as_bytes();
    call.reserve(bytes.len() * 32)?;
    Ok(call.string(base64(&gzip::gzip(bytes))))
}

fn base64gunzip(call: &Call<'_>) -> Returned {
    let (compressed, mut bytes) = (from_base64(call, 0)?, Vec::new());
    let mut reader = flate2::read::MultiGzDecoder::new(&compressed[..]).take(MAX_WEIGHT as u64 + 1);
    reader.read_to_end(&mut bytes).map_err(|_| call.fail(0, "needs gzip data"))?;
    call.reserve(bytes.len())?;
    Ok(call.string(String::from_utf8_lossy(&bytes)))
}

fn urlencode(call: &Call<'_>) -> Returned {
    Ok(call.string(utf8_percent_encode(call.str(0)?, ESCAPED_IN_QUERY).to_string().replace(' ', "+")))
}

fn urldecode(call: &Call<'_>) -> Returned {
    let query = call.str(0)?.replace('+', " ");
    if !query
        .split('%')
        .skip(1)
        .all(|escape| escape.get(..2).is_some_and(|digits| hex::decode(digits).is_ok()))
    {
        return Err(call.malformed(0, "two hexadecimal digits after each `%`"));
    }
    Ok(call.string(percent_decode_str(&query).decode_utf8_lossy()))
}

/// IANA's meaning of a name, where the web's, which `encoding_rs` follows, differs.
enum Charset {
    /// Each byte up to this one is the character with that number.
    Bytes(u8),
    /// Big-endian, after a byte order mark.
    MarkedUtf16,
    Other(&'static Encoding),
}

fn charset(call: &Call<'_>) -> Returned<Charset> {
    let name = call.str(1)?.trim().to_ascii_lowercase();
    match (name.as_str(), Encoding::for_label_no_replacement(name.as_bytes())) {
        ("utf-16", _) => Ok(Charset::MarkedUtf16),
        ("us-ascii" | "ansi_x3.4-1968", _) => Ok(Charset::Bytes(0x7f)),
        ("utf8" | "ascii" | "cp1252" | "unicode", _) => Err(call.malformed(1, "an encoding's IANA name")),
        (_, Some(encoding)) if encoding == WINDOWS_1252 && !name.contains("1252") => Ok(Charset::Bytes(0xff)),
        (_, Some(encoding)) => Ok(Charset::Other(encoding)),
        _ if ["ibm", "cp", "cs", "iso", "hz-"].iter().any(|family| name.starts_with(family)) => {
            Err(call.unknown_because(Reason::Unsupported))
        }
        _ => Err(call.malformed(1, "an encoding's IANA name")),
    }
}

fn textencodebase64(call: &Call<'_>) -> Returned {
    let (string, charset) = (call.str(0)?, charset(call)?);
    let units = string.encode_utf16();
    let bytes = match charset {
        Charset::Bytes(last) => {
            string.chars().map(|c| u8::try_from(c).ok().filter(|byte| *byte <= last)).collect()
        }
        Charset::MarkedUtf16 => {
            Some(std::iter::once(0xfeff).chain(units).flat_map(u16::to_be_bytes).collect())
        }
        Charset::Other(encoding) if encoding == UTF_16BE => Some(units.flat_map(u16::to_be_bytes).collect()),
        Charset::Other(encoding) if encoding == UTF_16LE => Some(units.flat_map(u16::to_le_bytes).collect()),
        Charset::Other(encoding) => {
            let (bytes, _, lossy) = encoding.encode(string);
            (!lossy).then(|| bytes.into_owned())
        }
    };
    Ok(call.string(base64(
        &bytes.ok_or_else(|| call.fail(0, "finds a character that the encoding does not have"))?,
    )))
}

fn textdecodebase64(call: &Call<'_>) -> Returned {
    let (charset, bytes) = (charset(call)?, from_base64(call, 0)?);
    let string: String = match charset {
        Charset::Bytes(last) => bytes
            .iter()
            .map(|&byte| if byte <= last { byte.into() } else { char::REPLACEMENT_CHARACTER })
            .collect(),
        Charset::MarkedUtf16 if Encoding::for_bom(&bytes).is_some_and(|(marked, _)| marked != UTF_8) => {
            UTF_16BE.decode(&bytes).0.into()
        }
        Charset::MarkedUtf16 => UTF_16BE.decode_without_bom_handling(&bytes).0.into(),
        Charset::Other(encoding) => encoding.decode_without_bom_handling(&bytes).0.into(),
    };
    if string.contains(char::REPLACEMENT_CHARACTER) {
        return Err(call.fail(0, "finds bytes that the encoding does not have"));
    }
    Ok(call.string(string))
}
