//! The words that came over the network lately, in any format or none.
//!
//! They can confirm that text on the page was sent, and say when. They cannot choose the reply, since
//! statuses, names and the conversation's history come the same way.

use alloc::string::String;
use alloc::vec::Vec;

use crate::words::{self, after, push_folded};
use crate::{Id, Time};

const MESSAGES: usize = 512;
const BYTES: usize = 96 * 1024;
/// Of a longer message only the end is kept, where the newest part of a conversation is.
const MESSAGE_BYTES: usize = 32 * 1024;
/// A word this long is no chance match, even where a binary format has put a letter next to it.
const DISTINCT_WORD: usize = 4;
/// A page may well show their values before the reply, though no model wrote them.
const NAMING_KEYS: [&str; 6] = ["role", "name", "author", "sender", "model", "status"];

#[derive(Clone, Copy)]
pub struct Arrival {
    pub stream: Id,
    pub time: Time,
    /// The message held a heading in Markdown.
    pub has_heading: bool,
}

impl Arrival {
    pub fn new(stream: Id, time: Time) -> Self {
        Self { stream, time, has_heading: false }
    }
}

struct Message {
    arrival: Arrival,
    words: String,
}

#[derive(Default)]
pub struct Wire {
    messages: Vec<Message>,
    bytes: usize,
}

impl Wire {
    pub fn add(&mut self, mut arrival: Arrival, bytes: &[u8]) {
        arrival.has_heading = after(bytes, b"# ").is_some();
        let words =
            readable(bytes.get(bytes.len().saturating_sub(MESSAGE_BYTES)..).unwrap_or(bytes));
        self.bytes += words.len();
        self.messages.push(Message { arrival, words });
        while self.messages.len() > MESSAGES || self.bytes > BYTES {
            self.bytes -= self.messages.remove(0).words.len();
        }
    }

    /// When the `word` that was painted at `time` had arrived. `next` was painted along with it.
    pub fn find(&self, word: &[u8], next: Option<&[u8]>, time: Time) -> Option<Arrival> {
        let count = self.messages.iter().take_while(|it| it.arrival.time <= time).count();
        let earlier = self.messages.get(..count)?;
        let mut found = None;
        for (index, message) in earlier.iter().enumerate().rev() {
            if message.has(word) {
                let goes_on = |next| earlier.iter().skip(index).take(3).any(|it| it.has(next));
                if next.is_none_or(goes_on) {
                    found = Some(index);
                    break;
                }
                found = found.or(Some(index));
            }
        }
        // Some servers send all the text so far each time, and then the first of those counts.
        let mut first = earlier.get(found?)?;
        for previous in earlier.iter().take(found?).rev() {
            if previous.words.len() >= first.words.len() || !previous.has(word) {
                break;
            }
            first = previous;
        }
        Some(first.arrival)
    }
}

impl Message {
    /// Whether it holds the word, or a token with which the word begins.
    fn has(&self, word: &[u8]) -> bool {
        words::each(&self.words).any(|own| own == word || own.len() > 1 && word.starts_with(own))
            || word.len() >= DISTINCT_WORD && after(self.words.as_bytes(), word).is_some()
    }
}

/// The folded words of a message, less its lines that call themselves a status, and less the names in it.
fn readable(bytes: &[u8]) -> String {
    let mut all = String::new();
    for line in bytes.split(|byte| *byte == b'\n') {
        if has_field(line, "\"type\":", &|kind| kind.starts_with(b"\"status\"")) {
            continue;
        }
        let mut strings = line.split(|byte| *byte == b'"');
        while let Some(string) = strings.next() {
            all.push_str(&unescaped_words(string));
            if NAMING_KEYS.iter().any(|key| key.as_bytes() == string) {
                // The colon, and then the name.
                strings.nth(1);
            }
        }
    }
    all
}

/// Whether some JSON has this key, at any depth, with a value whose beginning passes `test`.
fn has_field(mut json: &[u8], key: &str, test: &dyn Fn(&[u8]) -> bool) -> bool {
    while let Some(value) = after(json, key.as_bytes()) {
        if test(value.trim_ascii_start()) {
            return true;
        }
        json = value;
    }
    false
}

/// Folds bytes that may be JSON or binary.
pub fn unescaped_words(bytes: &[u8]) -> String {
    let mut words = String::new();
    for chunk in bytes.utf8_chunks() {
        let mut characters = chunk.valid().chars();
        while let Some(mut character) = characters.next() {
            if character == '\\' && characters.next() == Some('u') {
                let digits = characters.by_ref().take(4).filter_map(|digit| digit.to_digit(16));
                character =
                    char::from_u32(digits.fold(0, |code, digit| code << 4 | digit)).unwrap_or(' ');
            }
            push_folded(&mut words, character);
        }
        push_folded(&mut words, ' ');
    }
    words
}

/// Whether a message of no known format says that something failed.
pub fn reports_failure(bytes: &[u8]) -> bool {
    const SIGNS: [(&str, &str); 8] = [
        ("\"error\":", "true"),
        ("\"isError\":", "true"),
        ("\"is_error\":", "true"),
        ("\"success\":", "false"),
        ("\"type\":", "\"error\""),
        ("\"event\":", "\"error\""),
        ("event:", "error"),
        ("42[", "\"error\""),
    ];
    let has_content =
        |value: &[u8]| matches!(value, [b'"', ..=b'!' | b'#'.., ..] | [b'{', b'"', ..]);
    has_field(bytes, "\"error\":", &has_content)
        || SIGNS
            .iter()
            .any(|(key, sign)| has_field(bytes, key, &|it| it.starts_with(sign.as_bytes())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arrival(messages: &[&[u8]], word: &str, next: Option<&str>) -> Option<Time> {
        let mut wire = Wire::default();
        for (time, bytes) in (0..).zip(messages) {
            wire.add(Arrival::new(1, time), bytes);
        }
        wire.find(word.as_bytes(), next.map(str::as_bytes), 99).map(|found| found.time)
    }

    #[test]
    fn a_word_is_found_however_it_was_sent() {
        let history = br#"{"history":"Absolutely, yes. That is all."}"#.as_slice();
        assert_eq!(arrival(&[history, br#"{"t":"Abso"}"#, b"lutely"], "absolutely", None), Some(1));
        assert_eq!(arrival(&[b"ping", br#"["\u4f60\u597d"]"#], "你好世界", None), Some(1));
        assert_eq!(arrival(&[b"\x0a\xffAHello\x10"], "hello", None), Some(0));
        assert_eq!(arrival(&[b"...", b"The", b"The cat"], "the", Some("cat")), Some(1));
        assert_eq!(arrival(&[b"The", b"cat", b"and", b"the", b"dog"], "the", Some("cat")), Some(0));
    }

    #[test]
    fn a_letter_a_name_or_a_status_confirms_nothing() {
        assert_eq!(arrival(&[br#"{"kind":"answer"}"#], "a", None), None);
        assert_eq!(arrival(&[br#"{"role": "assistant"}"#], "assistant", None), None);
        assert_eq!(arrival(&[br#"{"type":"status","text":"Searching"}"#], "searching", None), None);
    }

    #[test]
    fn only_an_error_with_content_is_a_failure() {
        for text in [
            r#"{"error": "boom"}"#,
            r#"42["m",{"isError":true}]"#,
            "event: error\n",
            r#"{"type":"show","what":{"type":"error"}}"#,
        ] {
            assert!(reports_failure(text.as_bytes()), "{text}");
        }
        for value in ["null", "0", "{}", "\"\"", "false", "[]"] {
            assert!(!reports_failure(["{\"error\":", value].concat().as_bytes()), "{value}");
        }
        assert!(!reports_failure(br#"{"text":"write {\"error\": \"boom\"}"}"#));
    }
}
