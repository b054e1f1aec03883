//! Amazon's event stream: frames of a 12-byte prelude, headers, a JSON payload and a checksum.

use crate::json::Scanner;
use crate::reply::Reply;
use crate::rule::{Format, Hash};

const PRELUDE: u32 = 12;
const CHECKSUM: u32 = 4;
/// The last eight bytes of a `:message-type` header that reports a failure: the end of "exception",
/// and the type, length and text of "error".
const FAILURES: [u64; 2] =
    [u64::from_be_bytes(*b"xception"), u64::from_be_bytes(*b"\x07\0\x05error")];

#[derive(Default)]
pub struct Frames {
    /// The format of the events that InvokeModel wraps.
    pub inner_format: Option<&'static Format>,
    position: u32,
    length: u32,
    headers_length: u32,
    last_bytes: u64,
}

impl Frames {
    /// Takes a byte, and says whether it completed an event.
    pub fn push(&mut self, byte: u8, scanner: &mut Scanner, reply: &mut Reply) -> bool {
        self.last_bytes = self.last_bytes << 8 | u64::from(byte);
        self.position += 1;
        if self.position == 8 {
            (self.length, self.headers_length) =
                ((self.last_bytes >> 32) as u32, self.last_bytes as u32);
            scanner.begin(Hash::EMPTY);
        } else if self.position <= PRELUDE {
        } else if self.position >= self.length {
            self.position = 0;
        } else if self.position - PRELUDE <= self.headers_length {
            reply.failed |= FAILURES.contains(&self.last_bytes);
        } else if self.length - self.position >= CHECKSUM {
            return scanner.push(byte);
        }
        false
    }
}

/// Decodes base64, passing over padding. A crate for this would add a tenth to the probe's size.
pub fn decode_base64(text: &[u8]) -> Vec<u8> {
    let (mut bytes, mut bits, mut count) = (Vec::new(), 0u32, 0);
    for &digit in text {
        let value = match digit {
            b'A'..=b'Z' => digit - b'A',
            b'a'..=b'z' => digit - b'a' + 26,
            b'0'..=b'9' => digit - b'0' + 52,
            b'+' => 62,
            b'/' => 63,
            _ => continue,
        };
        bits = bits << 6 | u32::from(value);
        count += 6;
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    bytes
}
