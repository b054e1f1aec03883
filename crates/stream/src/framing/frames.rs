//! Amazon's event stream: frames of a 12-byte prelude, headers, a JSON payload and a checksum.

use crate::json::Scanner;
use crate::reply::Reply;
use crate::text::Hash;
use bytemuck::Zeroable;

const PRELUDE: u32 = 12;
const CHECKSUM: u32 = 4;
/// How a `:message-type` header that reports a failure ends: "exception", or the type, length and
/// text of "error".
const FAILURES: [u64; 2] =
    [u64::from_be_bytes(*b"xception"), u64::from_be_bytes(*b"\x07\0\x05error")];
/// InvokeModel wraps the model's own event, as base64, in a payload that opens so.
const WRAPPER: u64 = u64::from_be_bytes(*b"bytes\":\"");

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Frames {
    position: u32,
    length: u32,
    headers_length: u32,
    last_bytes: u64,
    is_wrapped: bool,
    base64: Base64,
}

impl Frames {
    /// Takes a byte of the body, and gives the one that the scanner is to get, if any.
    pub fn push(&mut self, byte: u8, scanner: &mut Scanner, reply: &mut Reply) -> Option<u8> {
        self.last_bytes = self.last_bytes << 8 | u64::from(byte);
        self.position += 1;
        if self.position <= PRELUDE {
            if self.position == 8 {
                (self.length, self.headers_length) =
                    ((self.last_bytes >> 32) as u32, self.last_bytes as u32);
                scanner.begin(Hash::EMPTY);
            }
        } else if self.position >= self.length {
            *self = Self::zeroed();
        } else if self.position - PRELUDE <= self.headers_length {
            reply.failed |= FAILURES.contains(&self.last_bytes);
        } else if self.is_wrapped {
            if byte == b'"' {
                // Only padding follows, so it is passed over like a header.
                self.headers_length = self.length;
            }
            return self.base64.push(byte);
        } else if self.last_bytes == WRAPPER && !scanner.is_nested() {
            self.is_wrapped = true;
            scanner.begin(Hash::EMPTY);
        } else if self.length - self.position >= CHECKSUM {
            return Some(byte);
        }
        None
    }
}

/// Decodes base64 a digit at a time, which no crate does.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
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
