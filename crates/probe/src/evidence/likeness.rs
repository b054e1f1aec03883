//! Compares text on the page with text from the stream, which rendering has changed.

use crate::words::is_letter;

/// After this many characters in common, what follows no longer matters.
pub const CONVINCING: usize = 12;
/// The loader puts this between a block's text nodes.
pub const NODE_BOUNDARY: char = '\u{1f}';

/// How many characters `shown` shares with the beginning of `streamed`, and at which byte of `shown` they
/// start: after a label such as "AI:", it may be.
pub fn best_start(shown: &str, streamed: &str) -> (usize, usize) {
    let mut best = (0, 0);
    let mut rest = shown;
    while !rest.is_empty() && best.0 < CONVINCING {
        let shared = beginning(rest, streamed);
        if shared > best.0 {
            best = (shared, shown.len() - rest.len());
        }
        rest = next_start(rest, NODE_BOUNDARY);
    }
    best
}

/// How many characters `shown` shares with the beginning of `streamed`; 0 if it is some other text.
pub fn beginning(shown: &str, streamed: &str) -> usize {
    // A list item's number, a fence's language, a tag and a JSON key are not shown as text.
    let first = streamed.bytes().find(|byte| *byte > b' ');
    let has_markup = matches!(first, Some(b'`' | b'<' | b'{' | b'[' | b'1'));
    let (mut best, mut rest) = (aligned(shown, streamed), streamed);
    while has_markup && !rest.is_empty() {
        rest = next_start(rest, '.');
        best = best.max(aligned(shown, rest));
    }
    best
}

/// What follows the next place where a reply may begin: a line end, a label, a tag, or `also`.
fn next_start(text: &str, also: char) -> &str {
    let (mut characters, mut previous) = (text.chars(), ' ');
    for character in characters.by_ref() {
        // A colon after a digit is a clock's.
        let ends_label = matches!(character, ':' | '：') && !previous.is_ascii_digit();
        if ends_label || matches!(character, '\n' | '>') || character == also {
            break;
        }
        previous = character;
    }
    characters.as_str()
}

/// How many characters match when all letters of `shown` are the first letters of `streamed`, or else 0.
/// Other characters may be missing on either side: Markdown drops some and cursors add some.
fn aligned(shown: &str, streamed: &str) -> usize {
    let (mut streamed, mut shared) = (streamed.chars(), 0);
    for on_page in shown.chars().filter(|character| *character > ' ') {
        let mut ahead = streamed.clone();
        let is_same = |arrived: char| arrived.eq_ignore_ascii_case(&on_page);
        if ahead.find(|arrived| is_same(*arrived) || is_letter(*arrived)).is_some_and(is_same) {
            (streamed, shared) = (ahead, shared + 1);
        } else if is_letter(on_page) {
            return 0;
        }
        if shared == CONVINCING {
            break;
        }
    }
    shared
}

/// How much of a tool's `name` is in `shown` if that mentions it, as "Get weather…" does `get_weather`; else 0.
pub fn mention(shown: &str, name: &str) -> usize {
    let (mut rest, mut best) = (shown.chars(), 0);
    loop {
        best = best.max(aligned(name, rest.as_str()));
        if rest.next().is_none() {
            return best;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rendered_beginning_is_recognised() {
        for (shown, streamed) in [
            ("I", "I think"),
            ("I ▍", "I"),
            ("**", "**"),
            ("Title", "## **Title**"),
            ("It’s", "It's"),
            ("First", "1. First"),
            ("print(", "```python\nprint(1)"),
            ("Paris", r#"{"city": "Paris"}"#),
            ("AI: Hel", "Hello"),
            ("A\u{1f}Abso", "Absolutely"),
            ("助手：你", "你好。"),
            ("👋", "👋 Hi"),
            ("Hi", "👋 Hi"),
            ("The Eiffel Tower in Paris is tall", "The Eiffel Tower in Paris[1] is tall"),
        ] {
            assert!(best_start(shown, streamed).0 > 0, "{shown} / {streamed}");
        }
    }

    #[test]
    fn other_text_is_not() {
        for (shown, streamed) in [
            ("I need help", "I"),
            ("I need help", "I think"),
            ("AI is typing", "I"),
            ("So do I", "I"),
            ("…", "Hello."),
            (" ", " Hello world"),
            ("12:4", "4"),
            ("思考中", "思"),
            ("👋 Thinking", "👋"),
            ("world", "Hello\nworld"),
        ] {
            assert_eq!(best_start(shown, streamed).0, 0, "{shown} / {streamed}");
        }
    }

    #[test]
    fn a_tool_is_recognised_by_its_name_however_written() {
        assert!(mention("Calling Get Weather...", "get_weather") > 0);
        assert_eq!(mention("Checking the weather", "get_weather"), 0);
    }
}
