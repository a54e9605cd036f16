//! What may be wrapped around a whole value.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use tfvalues_expr::Type;

use super::Cause;
use super::shape::is_mapping;

const QUOTES: &[(&str, &str)] = &[
    ("\"", "\""),
    ("'", "'"),
    ("b'", "'"),
    ("$'", "'"),
    ("\\\"", "\\\""),
    ("`", "`"),
    ("“", "”"),
    ("”", "”"),
    ("‘", "’"),
];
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
    // cmd.exe's `echo 'a = 1' > FILE` keeps the quotes.
    let is_echoed = |inner: &str| is_mapping(ty) && text.starts_with('\'') && !inner.contains('\'');
    if let Some(inner) = unquoted(text).filter(|it| ty.is_primitive() || is_structure(it) || is_echoed(it)) {
        return Some((inner.replace("'\\''", "'"), Cause::Quoted));
    }
    // A Python format string doubles every brace.
    if text.starts_with("{{\"") && text.ends_with("}}") {
        return Some((text.replace("{{", "{").replace("}}", "}"), Cause::Escaped));
    }
    let because = |cause| move |inner| (inner, cause);
    (without_debris(text).map(because(Cause::Padding)))
        .or_else(|| unescaped(text).map(because(Cause::Escaped)))
        .or_else(|| decoded(text).map(because(Cause::Encoded)))
}

/// The text without what a terminal, a page or a script left around it.
fn without_debris(text: &str) -> Option<String> {
    if let Some((plain, coloured)) = text.split_once("\u{1b}[") {
        let rest = coloured.split("\u{1b}[").map(|part| Some(part.split_once('m')?.1));
        return std::iter::once(Some(plain)).chain(rest).collect();
    }
    let fenced = || text.strip_prefix("```")?.split_once('\n')?.1.strip_suffix("```");
    let is_bracketed = |inner: &&str| inner.starts_with(['{', '[']) && inner.ends_with(['}', ']']);
    let after_stray = || text.strip_prefix(['"', '\'', '=']).filter(is_bracketed);
    let before_stray = || text.strip_suffix(['"', '\'', '%']).filter(is_bracketed);
    let before_comment =
        || Some(text.rsplit_once(" #")?.0).filter(|inner| unquoted(inner).is_some_and(is_structure));
    let before_dos_end = text.strip_suffix('\u{1a}');
    before_dos_end
        .or_else(fenced)
        .or_else(after_stray)
        .or_else(before_stray)
        .or_else(before_comment)
        .map(String::from)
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

/// The text with one layer of escaping removed, if its very first bracket or quote is escaped, or its layout.
fn unescaped(text: &str) -> Option<String> {
    if text.starts_with("\\{") || text.starts_with("\\[") {
        return Some(without_shell_escapes(text));
    }
    let Some((before, after)) = text.split_once(['"', '\'']) else { return with_quotes_restored(text) };
    let quote = &text[before.len()..=before.len()];
    let doubled = after.trim_start_matches(quote);
    if before.ends_with('\\') {
        Some(without_backslashes(text))
    } else if let Some(escape) = before.chars().next_back().filter(|c| matches!(c, '`' | '^')) {
        Some(text.replace(&format!("{escape}\""), "\""))
    } else if doubled.len() < after.len() && doubled.starts_with(char::is_alphanumeric) {
        Some(text.replace(&quote.repeat(after.len() - doubled.len() + 1), quote))
    } else {
        with_layout_restored(text)
    }
}

fn without_shell_escapes(text: &str) -> String {
    let mut chars = text.chars().peekable();
    let next =
        || chars.next().map(|c| chars.next_if(|next| c == '\\' && !next.is_alphanumeric()).unwrap_or(c));
    std::iter::from_fn(next).collect()
}

/// For text that has no quotes, because each is still `\u0022`, or a shell left only the backslash of `\"`.
fn with_quotes_restored(text: &str) -> Option<String> {
    if text.contains("\\u0022") {
        return Some(text.replace("\\u0022", "\""));
    }
    let starts_escaped = text.trim_start_matches(['{', '[', ' ']).starts_with('\\');
    let ends_escaped = ["\\:", "\\,", "\\]", "\\}"].iter().any(|end| text.contains(end));
    if starts_escaped && ends_escaped { Some(text.replace('\\', "\"")) } else { None }
}

/// The text with a real line break or space for each `\n`, `\r` and `\t` between its strings, if it has any.
fn with_layout_restored(text: &str) -> Option<String> {
    let (mut plain, mut chars, mut open) = (String::new(), text.chars().peekable(), None);
    while let Some(c) = chars.next() {
        match (c, open) {
            ('\\', None) => {
                plain.push(if chars.next_if(|next| "nrt".contains(*next))? == 'n' { '\n' } else { ' ' })
            }
            ('\\', Some(_)) => plain.extend([c, chars.next()?]),
            _ => plain.push(c),
        }
        match open {
            None if matches!(c, '"' | '\'') => open = Some(c),
            Some(quote) if quote == c => open = None,
            _ => {}
        }
    }
    (plain != text).then_some(plain)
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
