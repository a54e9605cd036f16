//! Go's escapes for HTML, JavaScript and URL queries.

use tfvalues_source::{Text, TextBuilder};

use crate::format::{is_printable, print};
use crate::traced::push_rewritten;
use crate::{Result, Value};

functions! {
    html(; values: &Value) -> Text = escaped(values, html)?;
    js(; values: &Value) -> Text = escaped(values, javascript)?;
    urlquery(; values: &Value) -> Text = escaped(values, query)?;
}

fn escaped(values: &[Value], escape: fn(char) -> Option<String>) -> Result<Text> {
    let printable = |value: &Value| {
        if value.is_nil() { Text::new("<no value>", value.mark.clone()).into() } else { value.clone() }
    };
    let text = print(&values.iter().map(printable).collect::<Vec<_>>())?;
    let mut out = TextBuilder::new();
    push_rewritten(&mut out, &text, |part, escaped| {
        for character in part.chars() {
            match escape(character) {
                Some(sequence) => escaped.push_str(&sequence),
                None => escaped.push(character),
            }
        }
    });
    Ok(out.finish())
}

fn html(character: char) -> Option<String> {
    Some(String::from(match character {
        '\0' => "\u{fffd}",
        '"' => "&#34;",
        '\'' => "&#39;",
        '&' => "&amp;",
        '<' => "&lt;",
        '>' => "&gt;",
        _ => return None,
    }))
}

fn javascript(character: char) -> Option<String> {
    match character {
        '\\' | '\'' | '"' => Some(format!("\\{character}")),
        '\x7f' => None,
        _ if "<>&=".contains(character) || !is_printable(character) => {
            Some(format!("\\u{:04X}", u32::from(character)))
        }
        _ => None,
    }
}

fn query(character: char) -> Option<String> {
    match character {
        ' ' => Some("+".into()),
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' | '.' | '~' => None,
        _ => Some(character.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")).collect()),
    }
}
