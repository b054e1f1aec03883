//! Compares text on the page with text from the stream, which rendering has changed.

use ttft_stream::text::take_character;

/// After this many characters in common, what follows no longer matters.
const CONVINCING: usize = 12;

/// How many characters `shown` shares with the beginning of `streamed`; 0 if it is some other text.
pub fn beginning(mut shown: &[u8], streamed: &[u8]) -> usize {
    // A list item's number, a fence's language, a tag and a JSON key are not shown as text.
    let first = streamed.iter().copied().find(|byte| *byte > b' ');
    let has_markup = matches!(first, Some(b'`' | b'<' | b'{' | b'[' | b'1'));
    let mut best = 0;
    while !shown.is_empty() {
        let mut rest = streamed;
        while !rest.is_empty() {
            best = best.max(aligned(shown, rest));
            rest = if has_markup { next_start(rest, b'.') } else { &[] };
        }
        shown = next_start(shown, b'>');
    }
    best
}

/// What follows the next place where a reply may begin: a line end, a label such as "AI:", a tag, or `also`.
#[inline(never)]
fn next_start(mut text: &[u8], also: u8) -> &[u8] {
    let mut previous = 0u8;
    while let [byte, rest @ ..] = text {
        text = rest;
        // A colon after a digit is a clock's. The pair is how a full-width colon ends.
        let is_label =
            *byte == b':' && !previous.is_ascii_digit() || (previous, *byte) == (0xbc, 0x9a);
        if is_label || matches!(byte, b'\n' | b'>') || *byte == also {
            break;
        }
        previous = *byte;
    }
    text
}

/// How many characters match when all words of `shown` are the first words of `streamed`, or else 0.
/// Other characters may be missing on either side: Markdown drops some and cursors add some.
pub fn aligned(mut shown: &[u8], mut streamed: &[u8]) -> usize {
    let next =
        |text: &mut &[u8]| take_character(text).map_or(0, |character| fold_case(character.get()));
    let (mut on_page, mut arrived, mut shared) = (next(&mut shown), next(&mut streamed), 0);
    while on_page != 0 && shared < CONVINCING {
        let is_same = on_page == arrived;
        if is_same || arrived != 0 && !is_word(arrived) {
            shared += usize::from(is_same && on_page > 0x20);
            arrived = next(&mut streamed);
            if !is_same {
                continue;
            }
        } else if is_word(on_page) {
            return 0;
        }
        on_page = next(&mut shown);
    }
    shared
}

/// How much of a tool's `name` is in `shown` if that mentions it, as "Get weather…" does `get_weather`; else 0.
pub fn mention(shown: &[u8], name: &[u8]) -> usize {
    (0..shown.len()).fold(0, |best, at| best.max(aligned(name, &shown[at..])))
}

fn fold_case(character: u32) -> u32 {
    if matches!(character, 0x41..=0x5a) { character | 0x20 } else { character }
}

/// Whether a character, given as its UTF-8 bytes, is a small letter, a digit or of another script.
fn is_word(character: u32) -> bool {
    match character {
        // Latin-1 signs; punctuation, symbols and CJK punctuation; full-width forms; emoji.
        0xc280..0xc300 | 0xe2_0000..0xe3_8100 | 0xef_0000..0xf0_0000 | 0xf09f_0000.. => false,
        0x30..=0x39 | 0x61..=0x7a | 0x80.. => true,
        _ => false,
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
