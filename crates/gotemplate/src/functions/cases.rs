//! Changing the case of letters and words.

use tfvalues_source::Text;
use unicode_general_category::get_general_category;

use crate::traced::map_characters;

functions! {
    upper(text: &Text) -> Text = map_characters(text, upper);
    lower(text: &Text) -> Text = map_characters(text, lower);
    title(text: &str) -> String = map_initials(text, is_word_gap, title);
    untitle(text: &str) -> String = map_initials(text, char::is_whitespace, lower);
    swapcase(text: &str) -> String = text.chars().map(|c| if c.is_lowercase() { upper(c) } else { lower(c) }).collect();
    camelcase(text: &str) -> String = pascal_case(text);
    snakecase(text: &str) -> String = connected(text, '_');
    kebabcase(text: &str) -> String = connected(text, '-');
}

/// Go maps one character to one, so `ß` stays as it is.
fn upper(character: char) -> char {
    let mut mapped = character.to_uppercase();
    if mapped.len() == 1 { mapped.next().unwrap_or(character) } else { character }
}

fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

fn title(character: char) -> char {
    match character {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        _ => upper(character),
    }
}

fn is_word_gap(character: char) -> bool {
    if character.is_ascii() {
        !character.is_ascii_alphanumeric() && character != '_'
    } else {
        character.is_whitespace()
    }
}

fn map_initials(text: &str, is_gap: fn(char) -> bool, map: fn(char) -> char) -> String {
    let previous = std::iter::once(' ').chain(text.chars());
    text.chars()
        .zip(previous)
        .map(|(character, previous)| if is_gap(previous) { map(character) } else { character })
        .collect()
}

fn is_connector(character: char) -> bool {
    character == '-' || character == '_' || character.is_whitespace()
}

/// xstrings 1.5's `ToPascalCase`: only the last connector before a word is dropped.
fn pascal_case(text: &str) -> String {
    let words = text.trim_start_matches(is_connector);
    let mut result = text[..text.len() - words.len()].to_owned();
    let mut characters = words.chars();
    let Some(first) = characters.next() else {
        // Its last character is written twice.
        return result + &text.chars().next_back().map(String::from).unwrap_or_default();
    };
    let (mut pending, mut in_capitals) = (upper(first), first.is_uppercase());
    for character in characters {
        if is_connector(pending) && !is_connector(character) {
            (pending, in_capitals) = (upper(character), character.is_uppercase());
            continue;
        }
        result.push(pending);
        in_capitals &= character.is_uppercase();
        pending = if in_capitals { lower(character) } else { character };
    }
    result.push(pending);
    result
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Connector,
    Punctuation,
    Capital,
    Letter,
    Number,
    Other,
}

fn class(character: char) -> Class {
    let is_han =
        matches!(character, '\u{3400}'..='\u{4d85}' | '\u{4e00}'..='\u{9fcc}' | '\u{20000}'..='\u{2b81d}');
    match get_general_category(character).abbreviation().as_bytes() {
        _ if is_connector(character) => Class::Connector,
        b"Lu" => Class::Capital,
        [b'L', _] if !is_han => Class::Letter,
        [b'P', _] => Class::Punctuation,
        [b'N', _] => Class::Number,
        _ => Class::Other,
    }
}

/// Cuts `HTTPServer2go` into `HTTP`, `Server`, `2` and `go`.
fn words(text: &str) -> Vec<(Class, String)> {
    let mut words: Vec<(Class, String)> = Vec::new();
    let mut characters = text.chars().peekable();
    let mut previous = Class::Other;
    while let Some(character) = characters.next() {
        let own = class(character);
        let starts_word =
            own == Class::Capital && characters.peek().is_some_and(|&next| class(next) == Class::Letter);
        let continues = |word: Class| match word {
            Class::Capital => {
                own == Class::Letter || own == Class::Capital && previous == own && !starts_word
            }
            Class::Punctuation => own == word || matches!(character, '-' | '_'),
            _ => own == word,
        };
        match words.last_mut().filter(|(word, _)| continues(*word)) {
            Some((_, word)) => word.push(character),
            None => words.push((own, character.into())),
        }
        previous = own;
    }
    words
}

/// xstrings 1.5's `ToSnakeCase`: a number joins the letters after it, or else the word before it.
fn connected(text: &str, connector: char) -> String {
    let words = words(text);
    let (mut result, mut in_number) = (String::new(), false);
    let class_at = |position: Option<usize>| words.get(position?).map(|(class, _)| *class);
    for (position, (class, word)) in words.iter().enumerate() {
        let is_gap = |class| matches!(class, None | Some(Class::Connector | Class::Punctuation));
        let extends_number = in_number && matches!(class, Class::Letter | Class::Number);
        let ends_word = *class == Class::Number && class_at(Some(position + 1)) != Some(Class::Letter);
        if !is_gap(class_at(position.checked_sub(1)))
            && !is_gap(Some(*class))
            && !extends_number
            && !ends_word
        {
            result.push(connector);
        }
        in_number = extends_number || *class == Class::Number;
        match class {
            Class::Connector => result.extend(word.chars().map(|_| connector)),
            Class::Capital => result.extend(word.chars().map(lower)),
            _ => result.push_str(word),
        }
    }
    result
}
