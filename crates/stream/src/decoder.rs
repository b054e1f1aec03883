//! The decoder of one response body.

use crate::facts::Facts;
use crate::framing::{Frames, Framing, Lines, Opening};
use crate::json::Scanner;
use crate::reply::{Progress, Reply};
use crate::rule::Hash;
use crate::{Found, Kind, Sink};
use ttft_sample::Number;

/// Decodes one response body. Where its chunks split makes no difference to the text it finds.
#[derive(Default)]
pub struct Decoder {
    opening: Opening,
    framing: Option<Framing>,
    lines: Lines,
    frames: Frames,
    scanner: Scanner,
    reply: Reply,
    doubts_plain_text: bool,
}

impl Decoder {
    /// Has plain text reported as [`Found::Unknown`] and not as the answer. A short plain body may
    /// be an "OK" or a job's id, with the answer still to come elsewhere.
    pub fn doubt_plain_text(&mut self) {
        self.doubts_plain_text = true;
    }

    /// Reads the next chunk of the body.
    pub fn feed(&mut self, chunk: &[u8], sink: Sink) {
        let mut rest = chunk;
        while let (None, [byte, tail @ ..]) = (self.framing, rest) {
            rest = tail;
            self.framing = self.opening.push(*byte);
            if self.framing.is_some() {
                self.decode_opening(sink);
            }
        }
        self.decode(rest, sink);
        // Plain text can begin like a framing, and a page may show JSON while it grows.
        if self.reply.events == 0 && matches!(self.framing, None | Some(Framing::Json)) {
            sink(Found::Unknown { source: 0, text: chunk });
        }
    }

    /// The body has ended: reports what was held back in case more came.
    pub fn finish(&mut self, sink: Sink) {
        if self.framing.is_none() && !self.opening.is_empty() {
            self.framing = Some(Framing::Text);
            self.decode_opening(sink);
        }
        if self.framing == Some(Framing::Fields) {
            self.decode(b"\n", sink);
        }
        self.reply.think.finish(sink);
    }

    fn decode_opening(&mut self, sink: Sink) {
        let opening = core::mem::take(&mut self.opening);
        self.decode(opening.bytes(), sink);
    }

    fn decode(&mut self, bytes: &[u8], sink: Sink) {
        if self.framing == Some(Framing::Text) {
            if self.doubts_plain_text {
                return sink(Found::Unknown { source: 1, text: bytes });
            }
            return self.reply.text(Kind::Answer, bytes, sink);
        }
        for &byte in bytes {
            let complete = match self.framing {
                Some(Framing::Binary) => self.frames.push(byte, &mut self.scanner, &mut self.reply),
                _ => self.lines.push(byte, &mut self.scanner, &mut self.reply),
            };
            if complete {
                self.read_event(sink);
            }
        }
    }

    fn read_event(&mut self, sink: Sink) {
        self.reply.read(&mut self.scanner.event, sink);
        let wrapped = core::mem::take(&mut self.reply.wrapped);
        self.scanner.begin(Hash::EMPTY);
        if !wrapped.is_empty() {
            // The wrapper's format says nothing about the model's, so that is recognised afresh.
            let outer =
                core::mem::replace(&mut self.scanner.event.format, self.frames.inner_format);
            if wrapped.iter().any(|&byte| self.scanner.push(byte)) {
                self.reply.read(&mut self.scanner.event, sink);
            }
            self.frames.inner_format = core::mem::replace(&mut self.scanner.event.format, outer);
            self.reply.wrapped.clear();
            self.scanner.begin(Hash::EMPTY);
        }
    }

    /// The name of the format, once an event has given it away. Plain text has none.
    pub fn format(&self) -> Option<&'static str> {
        self.scanner.event.format.map(|format| format.name)
    }

    /// Whether the format is known. Unlike [`Self::format`], it does not need the formats' names.
    pub fn is_recognised(&self) -> bool {
        self.scanner.event.format.is_some()
    }

    /// Whether the body has no framing, so that all of it is taken for the answer.
    pub fn is_plain_text(&self) -> bool {
        self.framing == Some(Framing::Text)
    }

    /// Whether the body is a sequence of events, and not the one JSON value of an unstreamed reply.
    pub fn is_sequence(&self) -> bool {
        match self.framing {
            Some(Framing::Json) => self.reply.events > 1 || self.lines.saw_array,
            Some(Framing::Fields | Framing::Binary) => true,
            Some(Framing::Text) | None => false,
        }
    }

    /// How many complete events have been read.
    pub fn events(&self) -> u32 {
        self.reply.events
    }

    /// The usage, timings and labels found so far.
    pub fn facts(&self) -> &Facts {
        &self.reply.facts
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

    /// Output tokens less the reasoning that was not streamed. NaN where that cannot be known.
    pub fn streamed_tokens(&self) -> f64 {
        let Reply { facts, uncountable, reasoning_withheld, reasoning_streamed, .. } = &self.reply;
        let output = facts.number_or_nan(Number::OutputTokens);
        let reasoning = facts.number_or_nan(Number::ReasoningTokens);
        match (*reasoning_streamed, *reasoning_withheld) {
            _ if *uncountable => f64::NAN,
            (true, true) => f64::NAN,
            (true, false) => output,
            (false, false) if reasoning.is_nan() => output,
            (false, _) => output - reasoning,
        }
    }
}
