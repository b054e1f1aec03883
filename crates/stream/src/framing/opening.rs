//! Tells a body's framing from its first bytes. Content types are too often wrong to go by.

use super::Framing;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const FIELDS: [&[u8]; 6] = [b"data:", b"event:", b"id:", b"retry:", b"error:", b":"];

/// Holds the first bytes until they tell. It never needs more than a field's name.
#[derive(Default)]
pub struct Opening(Vec<u8>);

impl Opening {
    pub fn push(&mut self, byte: u8) -> Option<Framing> {
        // White space tells nothing at the start, and can be of any length after a bracket.
        if !(byte.is_ascii_whitespace() && matches!(self.bytes(), [] | [b'[', b' '])) {
            self.0.push(if byte.is_ascii_whitespace() && self.bytes() == b"[" {
                b' '
            } else {
                byte
            });
        }
        if self.bytes() == BYTE_ORDER_MARK {
            self.0.clear();
        }
        match self.bytes() {
            // The top byte of a frame's length.
            [0] => Some(Framing::Binary),
            [b'{'] | [b'[', .., b'{'] => Some(Framing::Json),
            [b'0'..=b'9' | b'a'..=b'k', b':', b'"' | b'{' | b'['] => Some(Framing::Fields),
            [b'[']
            | [b'[', b' ']
            | [b'0'..=b'9' | b'a'..=b'k']
            | [b'0'..=b'9' | b'a'..=b'k', b':'] => None,
            held if BYTE_ORDER_MARK.starts_with(held) => None,
            held if FIELDS.iter().any(|field| field.starts_with(held)) => {
                (byte == b':').then_some(Framing::Fields)
            }
            _ => Some(Framing::Text),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}
