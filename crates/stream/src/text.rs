//! Text in bytes. The standard library's strings, vectors and parsers would double the probe's size.

use bytemuck::Zeroable;
/// Holds a label, or the beginning of a reply.
pub const SHORT: usize = 252;

/// Bytes up to a fixed length. What does not fit is left out.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Buffer<const CAPACITY: usize = SHORT> {
    length: usize,
    bytes: [u8; CAPACITY],
}

impl<const CAPACITY: usize> Buffer<CAPACITY> {
    pub const EMPTY: Self = Self { length: 0, bytes: [0; CAPACITY] };

    pub const fn push(&mut self, byte: u8) {
        if self.length < CAPACITY {
            self.bytes[self.length] = byte;
            self.length += 1;
        }
    }

    #[inline(never)]
    pub const fn extend(&mut self, mut bytes: &[u8]) {
        while let [byte, rest @ ..] = bytes {
            self.push(*byte);
            bytes = rest;
        }
    }

    #[inline(never)]
    pub fn set(&mut self, bytes: &[u8]) {
        self.clear();
        self.extend(bytes);
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Goes back to an earlier `length`.
    pub fn rewind(&mut self, length: usize) {
        self.length = length;
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub const fn bytes(&self) -> &[u8] {
        self.bytes.split_at(self.length).0
    }
}

/// A hash in the manner of FNV-1a, which can be extended a byte at a time. Comparing hashes stands in
/// for comparing names. With 24 bits, a path is taken for a given other one once in 16 million.
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(C)]
pub struct Hash(pub u32);

impl Hash {
    // Zero and not FNV's usual basis, so that a new decoder is all zeros and takes no code to make.
    pub const EMPTY: Self = Self(0);

    pub const fn of(text: &str) -> Self {
        Self::EMPTY.and(text.as_bytes())
    }

    pub const fn and_byte(self, byte: u8) -> Self {
        Self((self.0 ^ byte as u32).wrapping_mul(0x9e_3779) & 0xff_ffff)
    }

    #[inline(never)]
    pub const fn and(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self = self.and_byte(*byte);
            bytes = rest;
        }
        self
    }
}

/// Splits off the first UTF-8 character, as its bytes in one big-endian number. `None` if `text` is
/// empty or ends within that character.
#[inline(never)]
pub fn take_character(text: &mut &[u8]) -> Option<core::num::NonZeroU32> {
    let (character, rest) = text.split_at_checked(text.first()?.leading_ones().max(1) as usize)?;
    *text = rest;
    // NUL is padding in some streams, and here as good as any other control character.
    core::num::NonZeroU32::new(
        character.iter().fold(0, |code, byte| code << 8 | u32::from(*byte)).max(1),
    )
}

/// Whether `text` is all white space, and so no token.
pub fn is_blank(mut text: &[u8]) -> bool {
    while let Some(character) = take_character(&mut text) {
        // After ASCII: no-break space, the typographic spaces and ideographic space.
        if !matches!(character.get(), 0..=0x20 | 0xc2a0 | 0xe2_8080..=0xe2_808a | 0xe3_8080) {
            return false;
        }
    }
    text.is_empty()
}

/// Reads a plain decimal number, such as `12` or `0.25`. Anything else gives NaN.
pub fn number(text: &[u8]) -> f64 {
    let (mut digits, mut divisor) = (f64::NAN, 0.0);
    for &byte in text {
        match byte {
            b'0'..=b'9' => {
                digits = if digits.is_nan() { 0.0 } else { digits * 10.0 } + f64::from(byte - b'0');
                divisor *= 10.0;
            }
            b'.' if divisor == 0.0 => divisor = 1.0,
            _ => return f64::NAN,
        }
    }
    if divisor == 0.0 { digits } else { digits / divisor }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_numbers_are_read() {
        for text in ["0", "12", "0.25", "1577990000"] {
            assert_eq!(number(text.as_bytes()), text.parse::<f64>().unwrap());
        }
        for text in ["", "-1", "1.2.3", "1e3", "12ms", "true"] {
            assert!(number(text.as_bytes()).is_nan(), "{text}");
        }
    }

    #[test]
    fn white_space_of_any_script_is_blank() {
        assert!(is_blank(" \0\r\n\t\u{a0}\u{2009}\u{3000}".as_bytes()));
        assert!(!is_blank(" 。".as_bytes()));
    }
}
