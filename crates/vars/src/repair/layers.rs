//! What may be wrapped around a whole value.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use tfvalues_expr::Type;

use super::Cause;

const QUOTES: [(&str, &str); 7] =
    [("\"", "\""), ("'", "'"), ("\\\"", "\\\""), ("`", "`"), ("“", "”"), ("”", "”"), ("‘", "’")];
const ENTITIES: [(&str, &str); 8] = [
    ("&quot;", "\""),
    ("&#34;", "\""),
    ("&#39;", "'"),
    ("&#x27;", "'"),
    ("&apos;", "'"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
];

/// The text inside the outermost layer, if there is one.
pub(super) fn peel(text: &str, ty: &Type, name: &str) -> Option<(String, Cause)> {
    if let Some(value) = after_name(text, name) {
        return Some((value.to_owned(), Cause::NameRepeated));
    }
    if *ty == Type::String {
        return None;
    }
    if let Some(inner) = unquoted(text).filter(|inner| ty.is_primitive() || is_structure(inner)) {
        return Some((inner.replace("'\\''", "'"), Cause::Quoted));
    }
    // A Python format string doubles every brace.
    if text.starts_with("{{\"") && text.ends_with("}}") {
        return Some((text.replace("{{", "{").replace("}}", "}"), Cause::Escaped));
    }
    let unescaped = unescaped(text).map(|inner| (inner, Cause::Escaped));
    unescaped.or_else(|| decoded(text).map(|inner| (inner, Cause::Encoded)))
}

/// The text inside a pair of quotes of any kind.
pub(crate) fn unquoted(text: &str) -> Option<&str> {
    QUOTES.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

fn is_structure(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || "\"'\\@".contains(c));
    text.starts_with(['{', '['])
}

fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let text = ["export ", "TF_VAR_"].iter().fold(text, |text, prefix| text.trim_start_matches(prefix));
    text.strip_prefix(name)?.trim_start().strip_prefix('=')
}

/// The text with one layer of escaping removed, if its very first quote is escaped.
fn unescaped(text: &str) -> Option<String> {
    let (before, after) = text.split_once(['"', '\''])?;
    let quote = &text[before.len()..=before.len()];
    let doubled = after.trim_start_matches(quote);
    if before.ends_with('\\') {
        Some(without_backslashes(text))
    } else if before.ends_with('`') {
        Some(text.replace("`\"", "\""))
    } else if doubled.len() < after.len() && doubled.starts_with(char::is_alphanumeric) {
        Some(text.replace(&quote.repeat(after.len() - doubled.len() + 1), quote))
    } else {
        None
    }
}

/// Between strings, an escaped line break or tab is only layout.
fn without_backslashes(text: &str) -> String {
    let mut in_string = false;
    let (mut plain, mut chars) = (String::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        let escapes =
            |next: &char| c == '\\' && (!in_string && "nrt".contains(*next) || "\"'\\".contains(*next));
        match chars.next_if(escapes) {
            Some('n') => plain.push('\n'),
            Some('r' | 't') => plain.push(' '),
            Some(escaped) => {
                let backslashes = plain.chars().rev().take_while(|c| *c == '\\').count();
                in_string ^= escaped == '"' && backslashes % 2 == 0;
                plain.push(escaped);
            }
            None => plain.push(c),
        }
    }
    plain
}

fn decoded(text: &str) -> Option<String> {
    if !text.contains(['"', '\'']) && ENTITIES[..5].iter().any(|(entity, _)| text.contains(entity)) {
        return Some(ENTITIES.iter().fold(text.to_owned(), |text, (entity, c)| text.replace(entity, c)));
    }
    let bytes = if text.starts_with('%') {
        percent_decode_str(text).collect()
    } else {
        STANDARD.decode(text.replace(['\n', '\r'], "")).ok()?
    };
    String::from_utf8(bytes).ok().filter(|inner| is_structure(inner))
}

/// Whether the text is laid out as YAML is, and not as HCL without its outer brackets.
pub(crate) fn is_block_yaml(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let first = lines.next().unwrap_or_default();
    let has_key = first.split_once(':').is_some_and(|(key, rest)| {
        !key.contains(['{', '[', '=', '“'])
            && (rest.is_empty() || rest.starts_with(' '))
            && !rest.ends_with(',')
    });
    first == "---" || first.starts_with("- ") || has_key && lines.next().is_some()
}
