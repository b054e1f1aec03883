//! Tells a body's framing from its first bytes. Content types are too often wrong to go by.

use super::Framing;
use crate::text::{Buffer, Hash};
use bytemuck::Zeroable;

const BYTE_ORDER_MARK: Hash = Hash::of("\u{feff}");
const FIELDS: [Hash; 6] = [
    Hash::of("data:"),
    Hash::of("event:"),
    Hash::of("id:"),
    Hash::of("retry:"),
    Hash::of("error:"),
    Hash::of(":"),
];
const LONGEST_FIELD: usize = 6;

/// Holds the first bytes until they tell.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Opening(Buffer);

impl Opening {
    pub fn push(&mut self, byte: u8) -> Framing {
        let (length, first) = (self.0.len(), self.bytes().first().copied().unwrap_or(byte));
        if matches!(byte, 1..=b' ') && (length == 0 || first == b'[') {
            return Framing::Undecided;
        }
        self.0.push(byte);
        let hash = Hash::EMPTY.and(self.bytes());
        if hash == BYTE_ORDER_MARK {
            self.0.clear();
        }
        match (length, first, byte) {
            _ if FIELDS.contains(&hash) => Framing::Fields,
            // The top byte of a frame's length.
            (0, 0, _) => Framing::Binary,
            (0, b'{', _) => Framing::Json,
            // An array is a sequence, however few its elements.
            (1, b'[', b'{') => Framing::Fields,
            // The AI SDK's one-character codes, such as `0:"Hi"`.
            (1, ..=b'k', b':') => Framing::Undecided,
            (2, _, b'"' | b'{' | b'[') if self.bytes()[1] == b':' => Framing::Fields,
            (0, b'[' | b'0'..=b'9', _)
            | (..2, 0xef, _)
            | (..LONGEST_FIELD, b'a'..=b'r', b'a'..=b'y') => Framing::Undecided,
            _ if self.0.is_empty() => Framing::Undecided,
            _ => Framing::Text,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}
