//! Compares text on the page with text from the stream, which rendering has changed.

/// After this many bytes in common, what follows no longer matters.
const CONVINCING: usize = 16;

/// How many bytes `shown` shares with the beginning of `streamed`; 0 if it is some other text.
pub fn beginning(shown: &[u8], streamed: &[u8]) -> usize {
    // A fence's language, a tag and a JSON key are not shown, so the page begins after them.
    let begins_with_markup = matches!(streamed, [b'`' | b'<' | b'{' | b'[', ..]);
    // Neither is the number of a list item, as text.
    let after_number =
        streamed.iter().position(|byte| !byte.is_ascii_digit()).and_then(|at| streamed.get(at..));
    let mut best = 0;
    for_each_start(shown, true, &mut |shown| {
        for_each_start(streamed, begins_with_markup, &mut |streamed| {
            best = best.max(aligned(shown, streamed))
        });
        if let Some([b'.' | b')', item @ ..]) = after_number {
            best = best.max(aligned(shown, item));
        }
    });
    best
}

/// Visits `text` and, with `inside`, what follows each line end, label ("AI:") or tag in it.
fn for_each_start(mut text: &[u8], inside: bool, visit: &mut dyn FnMut(&[u8])) {
    visit(text);
    while let (true, [_, rest @ ..]) = (inside, text) {
        text = match text {
            // A clock.
            [b'0'..=b'9', b':', rest @ ..] => rest,
            [b'\n' | b':' | b'>', rest @ ..] | [0xef, 0xbc, 0x9a, rest @ ..] => {
                visit(rest);
                rest
            }
            _ => rest,
        };
    }
}

/// How many bytes match when all words of `shown` are the first words of `streamed`, or else 0.
/// Other characters may be missing on either side: Markdown drops some and cursors add some.
pub fn aligned(mut shown: &[u8], mut streamed: &[u8]) -> usize {
    let mut shared = 0;
    while let (..CONVINCING, Some((on_page, page_rest))) = (shared, split_character(shown)) {
        match split_character(streamed) {
            Some((character, rest)) if character == on_page => {
                shared += if matches!(character, [..=b' ']) { 0 } else { character.len() };
                (shown, streamed) = (page_rest, rest);
            }
            Some((character, rest)) if !is_word(character) => streamed = rest,
            _ if !is_word(on_page) => shown = page_rest,
            _ => return 0,
        }
    }
    shared
}

/// The length of a tool's `name` if `shown` mentions it, as "Get weather…" does `get_weather`; else 0.
pub fn mention(shown: &[u8], name: &[u8]) -> usize {
    let letters = |text: &[u8]| {
        let mut letters = text.to_ascii_lowercase();
        letters.retain(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        letters
    };
    let (shown, name) = (letters(shown), letters(name));
    let is_mentioned = (0..shown.len()).any(|at| shown.get(at..at + name.len()) == Some(&name));
    if is_mentioned { name.len() } else { 0 }
}

/// Whether a character is a letter or digit, as opposed to a space, punctuation, a symbol or an emoji.
fn is_word(character: &[u8]) -> bool {
    match character {
        [ascii] => ascii.is_ascii_alphanumeric(),
        [0xc2 | 0xe2 | 0xef, ..] | [0xe3, 0x80, ..] | [0xf0, 0x9f, ..] => false,
        _ => true,
    }
}

/// The first UTF-8 character and the rest, unless `text` is empty or ends within that character.
pub fn split_character(text: &[u8]) -> Option<(&[u8], &[u8])> {
    text.split_at_checked(text.first()?.leading_ones().max(1) as usize)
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
            ("You: hi\nAI: Hel", "Hello"),
            ("助手：你", "你好。"),
            ("👋", "👋 Hi"),
            ("Hi", "👋 Hi"),
            ("The Eiffel Tower in Paris is tall", "The Eiffel Tower in Paris[1] is tall"),
        ] {
            assert!(beginning(shown.as_bytes(), streamed.as_bytes()) > 0, "{shown} / {streamed}");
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
            assert_eq!(beginning(shown.as_bytes(), streamed.as_bytes()), 0, "{shown} / {streamed}");
        }
    }

    #[test]
    fn a_tool_is_recognised_by_its_name_however_written() {
        assert!(mention(b"Calling Get Weather...", b"get_weather") > 0);
        assert_eq!(mention(b"Checking the weather", b"get_weather"), 0);
    }
}
