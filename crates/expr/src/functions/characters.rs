//! Characters and letter case as Terraform sees them.

use unicode_normalization::char::canonical_combining_class;
use unicode_segmentation::UnicodeSegmentation;

const VIRAMA_CLASS: u8 = 9;

/// Grapheme clusters by Unicode 15.0, which Terraform uses. Later versions join consonants across a virama.
pub(super) fn characters(string: &str) -> impl Iterator<Item = &str> {
    string.graphemes(true).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let from_virama =
                rest.char_indices().skip_while(|(_, c)| canonical_combining_class(*c) != VIRAMA_CLASS);
            let mut starts = from_virama.filter(|(_, c)| format!("a{c}").graphemes(true).count() == 2);
            let (character, after) = rest.split_at(starts.next().map_or(rest.len(), |(at, _)| at));
            rest = after;
            (!character.is_empty()).then_some(character)
        })
    })
}

/// Go maps each character to one character, so `ß` stays as it is.
pub(super) fn upper(c: char) -> char {
    let mut full = c.to_uppercase();
    let simple = match c {
        'ᾀ'..='ᾯ' => char::from_u32(u32::from(c) | 8),
        'ᾳ' | 'ῃ' | 'ῳ' => char::from_u32(u32::from(c) + 9),
        _ => full.next().filter(|_| full.len() == 0),
    };
    simple.unwrap_or(c)
}

pub(super) fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

pub(super) fn title_case(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        'ა'..='ჿ' => c,
        _ => upper(c),
    }
}
