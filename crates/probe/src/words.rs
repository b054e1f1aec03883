//! Text reduced to what survives rendering and encoding: its words.

use alloc::string::String;

/// Letters and digits of any script. Unicode's own tables would add a tenth to the download.
pub fn is_letter(character: char) -> bool {
    match character {
        // Latin-1 signs; punctuation and symbols; CJK punctuation; icons and full-width forms; emoji.
        '\u{80}'..='\u{bf}'
        | '\u{2000}'..='\u{303f}'
        | '\u{e000}'..='\u{ffff}'
        | '\u{1f000}'..='\u{1ffff}' => false,
        _ => character.is_ascii_alphanumeric() || !character.is_ascii(),
    }
}

/// The words in small letters, each followed by one space.
pub fn fold(text: &str) -> String {
    let mut words = String::new();
    for character in text.chars() {
        push_folded(&mut words, character);
    }
    push_folded(&mut words, ' ');
    words
}

pub fn push_folded(words: &mut String, character: char) {
    if is_letter(character) {
        words.push(character.to_ascii_lowercase());
    } else if words.as_bytes().last().is_some_and(|last| *last != b' ') {
        words.push(' ');
    }
}

/// The words of folded text.
pub fn each(words: &str) -> impl DoubleEndedIterator<Item = &[u8]> {
    words.as_bytes().split(|byte| *byte == b' ').filter(|word| !word.is_empty())
}

/// At most `bytes` of the beginning.
pub fn head(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default()
}

/// What follows the first `part` in `text`.
pub fn after<'a>(text: &'a [u8], part: &[u8]) -> Option<&'a [u8]> {
    let first = part.first()?;
    let mut rest = text;
    while let [byte, tail @ ..] = rest {
        if byte == first && rest.starts_with(part) {
            return rest.get(part.len()..);
        }
        rest = tail;
    }
    None
}

pub fn contains(text: &str, part: &str) -> bool {
    after(text.as_bytes(), part.as_bytes()).is_some()
}

pub fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| contains(text, part))
}

/// Whether folded `words` hold `phrase`, from the start of a word.
pub fn has_phrase(words: &str, phrase: &str) -> bool {
    let mut rest = words.as_bytes();
    while !phrase.is_empty() && !rest.starts_with(phrase.as_bytes()) {
        let Some(next) = after(rest, b" ") else { return false };
        rest = next;
    }
    !phrase.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_keeps_the_words_of_any_script() {
        assert_eq!(fold("## **It’s** 9 — Grüße, 你好。👋"), "it s 9 grüße 你好 ");
        assert_eq!(fold(" … ▍"), "");
    }

    #[test]
    fn a_phrase_is_found_only_at_the_start_of_a_word() {
        assert!(has_phrase("you hi there ", "hi "));
        assert!(!has_phrase("thinking sushi ", "hi "));
        assert!(!has_phrase("anything ", ""));
    }
}
