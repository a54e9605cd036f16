//! `urlParse` and `urlJoin`. Go's `net/url` keeps a URL as it is written, where a browser's rules would tidy it.

use percent_encoding::percent_decode_str;

use super::lists::type_fault;
use super::signature::Fresh;
use crate::format::quote;
use crate::{Error, Map, Param, Result};

/// A map that is wholly known.
struct Parts<'a>(&'a Map);

arguments! {
    Parts<'a> = Param::Map, Opaque, |value| value.as_map().map(Parts);
}

functions! {
    urlParse(text: &str) -> Fresh = Fresh(parse(text).map_err(|fault| Error::other(format!("unable to parse url: {fault}")))?.into());
    urlJoin(parts: Parts) -> String = join(parts.0)?;
}

const IN_HOST: &str = "!$&'()*+,;=:[]<>\"";
const IN_PATH: &str = "$&+,/:;=@";
const IN_USER: &str = "$&+,;=";
const IN_FRAGMENT: &str = "$&+,/:;=?@!()*";

type Parsed<T> = std::result::Result<T, String>;

fn is_kept(byte: u8, kept: &str) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || kept.as_bytes().contains(&byte)
}

fn escape(text: &str, kept: &str) -> String {
    text.bytes()
        .map(|byte| if is_kept(byte, kept) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

fn unescape(text: &str) -> Parsed<String> {
    let is_escape = |at: usize| {
        text.as_bytes().get(at + 1..at + 3).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit))
    };
    match text.match_indices('%').find(|(at, _)| !is_escape(*at)) {
        Some((at, _)) => {
            Err(format!("invalid URL escape {}", quote(&text[at..text.floor_char_boundary(at + 3)])))
        }
        None => Ok(percent_decode_str(text).decode_utf8_lossy().into_owned()),
    }
}

fn parse(text: &str) -> Parsed<Map> {
    let (main, fragment) = text.split_once('#').unwrap_or((text, ""));
    let parts: Map =
        ["host", "hostname", "path", "opaque", "userinfo"].into_iter().map(|key| (key, "".into())).collect();
    parse_main(main, &parts).map_err(|fault| format!("parse {}: {fault}", quote(main)))?;
    parts.insert("fragment", unescape(fragment).map_err(|fault| format!("parse {}: {fault}", quote(text)))?);
    Ok(parts)
}

fn parse_main(text: &str, parts: &Map) -> Parsed<()> {
    if text.bytes().any(|byte| byte.is_ascii_control()) {
        return Err("net/url: invalid control character in URL".into());
    }
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let (scheme, rest) = text.split_once(':').filter(|(name, _)| is_scheme(name)).unwrap_or(("", text));
    let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
    parts.insert("scheme", scheme.to_lowercase());
    parts.insert("query", query);
    if !path.starts_with('/') && !scheme.is_empty() {
        parts.insert("opaque", path);
        return Ok(());
    }
    if path.starts_with(':') {
        return Err("missing protocol scheme".into());
    }
    if starts_like_a_scheme(path) {
        return Err("first path segment in URL cannot contain colon".into());
    }
    if let Some(after) = path.strip_prefix("//").filter(|after| !scheme.is_empty() || !after.starts_with('/'))
    {
        let authority;
        (authority, path) = after.split_at(after.find('/').unwrap_or(after.len()));
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        parse_host(host, parts)?;
        parts.insert("userinfo", user_info(user)?);
    }
    parts.insert("path", unescape(path)?);
    Ok(())
}

fn starts_like_a_scheme(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| first.contains(':'))
}

fn parse_host(host: &str, parts: &Map) -> Parsed<()> {
    let name_end = match host.starts_with('[') {
        true => host.rfind(']').ok_or("missing ']' in host")? + 1,
        false => host.rfind(':').unwrap_or(host.len()),
    };
    let (name, port) = host.split_at(name_end);
    if !port.is_empty()
        && !port.strip_prefix(':').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return Err(format!("invalid port {} after host", quote(port)));
    }
    if let Some(stray) = host.bytes().find(|&byte| byte.is_ascii() && byte != b'%' && !is_kept(byte, IN_HOST))
    {
        return Err(format!("invalid character {} in host name", quote(&char::from(stray).to_string())));
    }
    parts.insert("host", unescape(host)?);
    parts.insert(
        "hostname",
        unescape(name.strip_prefix('[').and_then(|inside| inside.strip_suffix(']')).unwrap_or(name))?,
    );
    Ok(())
}

/// A user and perhaps a password, escaped afresh.
fn user_info(text: &str) -> Parsed<String> {
    if !text.bytes().all(|byte| is_kept(byte, ":!$&'()*+,;=%@")) {
        return Err("net/url: invalid userinfo".into());
    }
    Ok(text
        .splitn(2, ':')
        .map(|part| Ok(escape(&unescape(part)?, IN_USER)))
        .collect::<Parsed<Vec<_>>>()?
        .join(":"))
}

/// Sprig reads it as part of a URL, so one with a `/` in it is taken for a host and dropped.
fn reparsed_user(written: &str) -> Result<String> {
    let parts = parse(&format!("proto://{written}@host"))
        .map_err(|fault| Error::other(format!("unable to parse userinfo in dict: {fault}")))?;
    Ok(parts.peek("userinfo").and_then(|user| Some(user.as_text()?.as_str().to_owned())).unwrap_or_default())
}

fn join(parts: &Map) -> Result<String> {
    let part = |key: &str| match parts.peek(key) {
        None => Ok(String::new()),
        Some(value) => value.as_text().map(|text| text.as_str().to_owned()).ok_or_else(|| {
            let kind = value.kind_name();
            type_fault(&value, format!("unable to parse {key} key, must be of type string, but {kind} found"))
        }),
    };
    let around = |before: &str, text: String, after: &str| {
        if text.is_empty() { text } else { format!("{before}{text}{after}") }
    };
    let (scheme, host, path) =
        (around("", part("scheme")?, ":"), escape(&part("host")?, IN_HOST), part("path")?);
    let user = reparsed_user(&part("userinfo")?)?;
    let mut middle = part("opaque")?;
    if middle.is_empty() {
        let has_authority = !host.is_empty() || !user.is_empty() || !scheme.is_empty() && !path.is_empty();
        let lead = match &*path {
            _ if !host.is_empty() && !path.is_empty() && !path.starts_with('/') => "/",
            _ if !has_authority && starts_like_a_scheme(&path) => "./",
            _ => "",
        };
        let path = if path == "*" { path } else { escape(&path, IN_PATH) };
        middle = [if has_authority { "//" } else { "" }, &around("", user, "@"), &host, lead, &path].concat();
    }
    Ok([
        scheme,
        middle,
        around("?", part("query")?, ""),
        around("#", escape(&part("fragment")?, IN_FRAGMENT), ""),
    ]
    .concat())
}
