//! Tells a body's framing from its first bytes. Content types are too often wrong to go by.

use super::{Frames, Framing, Lines};
use alloc::vec::Vec;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const FIELDS: [&[u8]; 6] = [b"data:", b"event:", b"id:", b"retry:", b"error:", b":"];

/// Holds the first bytes until they tell, which takes six at most.
#[derive(Default)]
pub struct Opening(Vec<u8>);

impl Opening {
    /// Takes a byte from `chunk`, and gives the framing if that has settled it.
    pub fn read(&mut self, chunk: &mut &[u8]) -> Option<Framing> {
        let byte = *chunk.split_off_first()?;
        if matches!((self.bytes(), byte), ([] | b"[", 1..=b' ')) {
            return None;
        }
        self.0.push(byte);
        match self.bytes() {
            // The top byte of a frame's length.
            [0] => Some(Framing::Binary(Frames::default())),
            b"{" => Some(Framing::Json(Lines::default())),
            // An array is a sequence, however few its elements.
            b"[{" => Some(Framing::Events(Lines::default())),
            // The AI SDK's one-character codes, such as `0:"Hi"`.
            [_, b':', b'"' | b'{' | b'['] => Some(Framing::Events(Lines::default())),
            b"[" | [b'0'..=b'9' | b'a'..=b'k'] | [b'0'..=b'9' | b'a'..=b'k', b':'] => None,
            BYTE_ORDER_MARK => {
                self.0.clear();
                None
            }
            bytes if BYTE_ORDER_MARK.starts_with(bytes) => None,
            bytes => match FIELDS.iter().find(|field| field.starts_with(bytes)) {
                Some(_) if byte == b':' => Some(Framing::Events(Lines::default())),
                Some(_) => None,
                None => Some(Framing::Text),
            },
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}
