//! Tells a `</think>` that an answer quotes from one that ends reasoning, by the text around it.

/// What the text before the tag was like.
#[derive(Default)]
pub struct Quoting {
    /// The last bytes before any line ends, the newest last.
    last: [u8; 4],
    is_line_start: bool,
    is_in_fence: bool,
    is_in_code: bool,
}

impl Quoting {
    pub fn read(&mut self, text: &[u8]) {
        for &byte in text {
            self.is_line_start = matches!(byte, b'\n' | b'\r');
            if self.is_line_start {
                self.is_in_code = false;
                continue;
            }
            let [_, first, second, third] = self.last;
            self.last = [first, second, third, byte];
            self.is_in_code ^= byte == b'`';
            if matches!(&self.last, [_, b'`', b'`', b'`'] | [_, b'~', b'~', b'~']) {
                self.is_in_fence = !self.is_in_fence;
                self.last = [0; 4];
            }
        }
    }

    /// Whether a tag that comes now, with `next` after it, is only being talked about.
    pub fn is_quoted(&self, next: u8) -> bool {
        let ends_line = matches!(next, b'\n' | b'\r');
        let is_punctuation = matches!(next, b'.' | b',' | b';' | b':' | b')');
        if self.is_in_fence || self.is_in_code || is_punctuation {
            return true;
        }
        match self.last {
            [.., b':'] => true,
            // Nothing has come yet, or the tag begins a line: is it the subject of a sentence?
            [0, 0, 0, 0] => next == b' ',
            _ if self.is_line_start => next == b' ',
            [.., b'.' | b'!' | b'?', b' '] => !ends_line,
            [.., b' ' | b'(' | b'['] => true,
            [.., mark @ (b'"' | b'\'' | b'`' | b'*' | b'_')] => next == mark,
            [.., b'>'] => next == b'<',
            // Chinese and Japanese put no space before a word, so the sentence must end: 。！？
            [_, 0xe3, 0x80, 0x82] | [_, 0xef, 0xbc, 0x81 | 0x9f] => false,
            [.., 0x80..=0xff] => !ends_line,
            _ => false,
        }
    }
}
