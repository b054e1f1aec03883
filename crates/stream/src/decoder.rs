//! The decoder of one response body.

use crate::facts::Facts;
use crate::framing::{Frames, Framing, Lines, Opening};
use crate::json::Scanner;
use crate::reply::{Progress, Reply};
use crate::text::Hash;
use crate::{Found, Kind, Sink, formats};
use bytemuck::Zeroable;
use ttft_sample::Number;

/// Decodes one response body. Where its chunks split makes no difference to the text it finds.
///
/// It never allocates, so its memory is its size: about 65 KB.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Decoder {
    /// Has plain text reported as [`Found::Unknown`] and not as the answer. A short plain body may
    /// be an "OK" or a job's id, with the answer still to come elsewhere.
    pub doubts_plain_text: bool,
    framing: Framing,
    lines: Lines,
    frames: Frames,
    reply: Reply,
    opening: Opening,
    /// The usage, timings and labels found so far.
    pub facts: Facts,
    scanner: Scanner,
}

impl Default for Decoder {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Decoder {
    /// Reads the next chunk of the body.
    pub fn feed(&mut self, chunk: &[u8], sink: Sink) {
        let mut rest = chunk;
        while let (Framing::Undecided, [byte, tail @ ..]) = (self.framing, rest) {
            rest = tail;
            let framing = self.opening.push(*byte);
            self.begin(framing, sink);
        }
        self.decode(rest, sink);
        // Plain text can begin like a framing, and a page may show JSON while it grows.
        if self.reply.events == 0 && matches!(self.framing, Framing::Undecided | Framing::Json) {
            sink(Found::Unknown { source: 0, text: chunk });
        }
    }

    /// The body has ended: reports what was held back in case more came.
    pub fn finish(&mut self, sink: Sink) {
        match self.framing {
            Framing::Undecided if !self.opening.bytes().is_empty() => {
                self.begin(Framing::Text, sink)
            }
            Framing::Fields => self.decode(b"\n", sink),
            _ => {}
        }
        self.reply.think.finish(sink);
    }

    fn begin(&mut self, framing: Framing, sink: Sink) {
        let opening = self.opening;
        self.framing = framing;
        self.decode(opening.bytes(), sink);
    }

    fn decode(&mut self, bytes: &[u8], sink: Sink) {
        match self.framing {
            Framing::Undecided => return,
            Framing::Text if self.doubts_plain_text => {
                return sink(Found::Unknown { source: 1, text: bytes });
            }
            Framing::Text => return self.reply.text(Kind::Answer, bytes, sink),
            _ => {}
        }
        for &byte in bytes {
            let byte = match self.framing {
                Framing::Binary => self.frames.push(byte, &mut self.scanner, &mut self.reply),
                _ => self.lines.push(byte, &mut self.scanner, &mut self.reply),
            };
            if byte.is_some_and(|byte| self.scanner.push(byte)) {
                self.reply.read(&mut self.scanner.event, &mut self.facts, sink);
                self.scanner.begin(Hash::EMPTY);
                self.lines.end_value();
            }
        }
    }

    /// The name of the format, once an event has given it away. Plain text has none.
    pub fn format(&self) -> Option<&'static str> {
        let name = formats::name(self.scanner.event.format);
        name.map(|name| if self.framing == Framing::Binary { "bedrock" } else { name })
    }

    pub fn is_recognised(&self) -> bool {
        self.scanner.event.format != 0
    }

    /// Whether the body has no framing, so that all of it is taken for the answer.
    pub fn is_plain_text(&self) -> bool {
        self.framing == Framing::Text
    }

    /// Whether the body has shown itself to come in parts, unlike the one JSON value of a whole reply.
    pub fn is_streamed(&self) -> bool {
        match self.framing {
            Framing::Undecided => false,
            Framing::Json => self.reply.events > 1,
            Framing::Text => !self.doubts_plain_text,
            Framing::Fields | Framing::Binary => true,
        }
    }

    /// How many complete events have been read.
    pub fn events(&self) -> u32 {
        self.reply.events
    }

    pub fn progress(&self) -> Progress {
        self.reply.progress
    }

    /// Whether the stream reported a failure, or that the prompt was blocked.
    pub fn failed(&self) -> bool {
        self.reply.failed
    }

    /// Whether the last token belongs to a tool call, so that another request may follow.
    pub fn calls_tool(&self) -> bool {
        self.reply.calls_tool
    }

    /// Of these counts, the output tokens less the reasoning that was not streamed. NaN where that
    /// cannot be known.
    pub fn streamed_tokens(&self, counts: &Facts) -> f64 {
        let Reply { uncountable, reasoning_withheld, think, .. } = &self.reply;
        let output = counts.number_or_nan(Number::OutputTokens);
        let reasoning = counts.number_or_nan(Number::ReasoningTokens);
        match (think.has_reasoned, *reasoning_withheld) {
            _ if *uncountable => f64::NAN,
            (true, true) => f64::NAN,
            (true, false) => output,
            (false, false) if reasoning.is_nan() => output,
            (false, _) => output - reasoning,
        }
    }
}
