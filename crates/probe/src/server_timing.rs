//! What the app's server says in `Server-Timing` and `traceparent`.

use crate::sample::{Sample, write};
use crate::{Time, UNKNOWN};
use ttft_sample::Label;
use ttft_stream::text::number;

pub struct ServerTiming {
    pub fields: Sample,
    /// The server's own time until it sent its headers.
    pub headers: Time,
}

impl ServerTiming {
    pub fn new() -> Self {
        Self { fields: Sample::default(), headers: UNKNOWN }
    }

    /// Reads a header such as `queue;dur=12.5, model;desc="gpt-4o"`.
    pub fn read(&mut self, header: &[u8]) {
        let (mut metric, mut word) = (Vec::new(), Vec::new());
        let (mut in_quotes, mut escaped) = (false, false);
        for &byte in header.iter().chain(b",") {
            match byte {
                _ if core::mem::take(&mut escaped) => word.push(byte),
                b'\\' => escaped = true,
                b'"' => in_quotes = !in_quotes,
                _ if in_quotes => word.push(byte),
                b';' | b',' => {
                    if metric.is_empty() {
                        core::mem::swap(&mut metric, &mut word);
                    }
                    self.read_parameter(&mut metric, &word);
                    word.clear();
                    if byte == b',' {
                        metric.clear();
                    }
                }
                ..=b' ' => {}
                _ => word.push(byte),
            }
        }
    }

    fn read_parameter(&mut self, metric: &mut [u8], parameter: &[u8]) {
        metric.make_ascii_lowercase();
        match parameter {
            [b'd', b'u', b'r', b'=', value @ ..] if metric == b"headers" => {
                self.headers = number(value)
            }
            [b'd', b'u', b'r', b'=', value @ ..] => {
                let mut field = Vec::new();
                write(&mut field, &[metric, b"_ms"]);
                self.fields.told(&field, value);
            }
            [b'd', b'e', b's', b'c', b'=', value @ ..] if metric == b"traceparent" => {
                self.read_traceparent(value)
            }
            // A CDN's or framework's own `route` is not the app's word.
            [b'd', b'e', b's', b'c', b'=', value @ ..] if metric != b"route" => {
                _ = self.fields.told(metric, value)
            }
            _ => {}
        }
    }

    /// Reads a W3C trace context: a version, the trace's id, the span's and flags, between dashes.
    pub fn read_traceparent(&mut self, header: &[u8]) {
        if let (Some(id), Some(b'-')) = (header.get(3..35), header.get(35))
            && id.iter().all(u8::is_ascii_hexdigit)
        {
            self.fields.label(Label::TraceId, id);
        }
    }
}
