//! Shortening and wrapping prose, as Masterminds/goutils does it: in bytes.

use crate::Result;
use crate::limits::check_text;

functions! {
    abbrev(width: i64, text: &[u8]) -> Vec<u8> = abbreviate(0, width, text);
    abbrevboth(offset: i64, width: i64, text: &[u8]) -> Vec<u8> = abbreviate(offset, width, text);
    wrap(width: i64, text: &[u8]) -> Vec<u8> = wrap(text, width, b"", false)?;
    wrapWith(width: i64, newline: &[u8], text: &[u8]) -> Vec<u8> = wrap(text, width, newline, true)?;
    initials(text: &[u8]) -> String = text.split(is_space).filter_map(|word| word.first()).map(|&b| char::from(b)).collect();
    nospace(text: &[u8]) -> Vec<u8> = without_spaces(text);
}

/// goutils takes each byte for a Latin-1 character.
fn is_space(byte: &u8) -> bool {
    char::from(*byte).is_whitespace()
}

fn without_spaces(text: &[u8]) -> Vec<u8> {
    if !text.iter().any(is_space) {
        return text.to_vec();
    }
    text.iter().filter(|byte| !is_space(byte)).map(|&byte| char::from(byte)).collect::<String>().into_bytes()
}

fn abbreviate(offset: i64, width: i64, text: &[u8]) -> Vec<u8> {
    const DOTS: &[u8] = b"...";
    if width < 4 || offset > 0 && width < 7 || text.len() as i64 <= width {
        return text.to_vec();
    }
    let kept = width as usize - DOTS.len();
    match usize::try_from(offset).unwrap_or(0).min(text.len() - kept) {
        ..=4 => [&text[..kept], DOTS].concat(),
        start if start + kept < text.len() => [DOTS, &text[start..start + kept - DOTS.len()], DOTS].concat(),
        start => [DOTS, &text[start..]].concat(),
    }
}

fn wrap(mut rest: &[u8], width: i64, newline: &[u8], cuts_words: bool) -> Result<Vec<u8>> {
    let width = usize::try_from(width).unwrap_or(0).max(1);
    let newline = if newline.is_empty() { b"\n" } else { newline };
    let mut wrapped = Vec::new();
    while rest.len() > width {
        if let [b' ', after @ ..] = rest {
            rest = after;
            continue;
        }
        let (end, gap) = match memchr::memrchr(b' ', &rest[..=width]) {
            Some(space) => (space, 1),
            None if cuts_words => (width, 0),
            None => match memchr::memchr(b' ', rest) {
                Some(space) => (space, 1),
                None => break,
            },
        };
        wrapped.extend([&rest[..end], newline].concat());
        check_text(wrapped.len())?;
        rest = &rest[end + gap..];
    }
    Ok([&wrapped, rest].concat())
}
