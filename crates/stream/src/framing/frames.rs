//! Amazon's event stream: frames of a 12-byte prelude, headers, a JSON payload and a checksum.

use super::Signal;
use crate::hash::Hash;
use crate::json::Scanner;

/// The prelude opens with the length of the frame and that of its headers.
const LENGTHS: u32 = 8;
const PRELUDE: u32 = 12;
const CHECKSUM: u32 = 4;
/// How a `:message-type` header that reports a failure ends: "exception", or the type, length and
/// text of "error".
const FAILURES: [u64; 2] =
    [u64::from_be_bytes(*b"xception"), u64::from_be_bytes(*b"\x07\0\x05error")];
/// InvokeModel wraps the model's own event, as base64, in a payload that opens so.
const WRAPPER: u64 = u64::from_be_bytes(*b"bytes\":\"");

#[derive(Default)]
enum Payload {
    #[default]
    Json,
    Wrapped(Base64),
    /// The wrapped event has ended, and only padding follows.
    Padding,
}

#[derive(Default)]
pub struct Frames {
    /// How many bytes of this frame have been read.
    position: u32,
    length: u32,
    headers_length: u32,
    last_bytes: u64,
    payload: Payload,
}

impl Frames {
    /// Takes a byte from `chunk`.
    pub fn read(&mut self, chunk: &mut &[u8], scanner: &mut Scanner) -> Option<Signal> {
        let byte = *chunk.split_off_first()?;
        self.last_bytes = self.last_bytes << 8 | u64::from(byte);
        self.position += 1;
        if self.position <= PRELUDE {
            if self.position == LENGTHS {
                self.length = (self.last_bytes >> 32) as u32;
                self.headers_length = self.last_bytes as u32;
                scanner.begin(Hash::EMPTY);
            }
        } else if self.position >= self.length {
            *self = Self::default();
        } else if self.position - PRELUDE <= self.headers_length {
            return FAILURES.contains(&self.last_bytes).then_some(Signal::Failed);
        } else if self.length - self.position >= CHECKSUM {
            let json = self.unwrap(byte, scanner)?;
            return scanner.read(&[json]).map(|_| Signal::Event { name: Hash::EMPTY });
        }
        None
    }

    /// Takes a byte of the payload, and gives the next byte of the event's JSON, if there is one.
    fn unwrap(&mut self, byte: u8, scanner: &mut Scanner) -> Option<u8> {
        match &mut self.payload {
            Payload::Json if self.last_bytes == WRAPPER && !scanner.is_nested() => {
                self.payload = Payload::Wrapped(Base64::default());
                scanner.begin(Hash::EMPTY);
            }
            Payload::Json => return Some(byte),
            Payload::Wrapped(_) if byte == b'"' => self.payload = Payload::Padding,
            Payload::Wrapped(base64) => return base64.push(byte),
            Payload::Padding => {}
        }
        None
    }
}

/// Decodes base64 a digit at a time.
#[derive(Default)]
struct Base64 {
    bits: u32,
    count: u32,
}

impl Base64 {
    fn push(&mut self, digit: u8) -> Option<u8> {
        let value = match digit {
            b'A'..=b'Z' => digit - b'A',
            b'a'..=b'z' => digit - b'a' + 26,
            b'0'..=b'9' => digit - b'0' + 52,
            b'+' => 62,
            b'/' => 63,
            _ => return None,
        };
        (self.bits, self.count) = (self.bits << 6 | u32::from(value), self.count + 6);
        self.count = self.count.checked_sub(8)?;
        Some((self.bits >> self.count) as u8)
    }
}
