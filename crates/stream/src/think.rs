//! Separates reasoning that a model writes into its answer, between `<think>` or `<thinking>` tags.

use crate::text::{Buffer, Hash, is_blank};
use crate::{Found, Kind, Sink};
use bytemuck::Zeroable;

const LONGEST_TAG: usize = "</thinking>".len();
const OPENING: [Hash; 2] = [Hash::of("<think>"), Hash::of("<thinking>")];
const CLOSING: [Hash; 2] = [Hash::of("</think>"), Hash::of("</thinking>")];

#[derive(Clone, Copy, PartialEq, Zeroable)]
#[repr(u8)]
enum State {
    /// Nothing but white space so far, so an opening tag may come.
    Start,
    Reasoning,
    /// No tag opened, but a chat template may have put it in the prompt: a closing one may come.
    Unopened,
    Answer,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Think {
    pub has_reasoned: bool,
    state: State,
    /// What may be a tag, held back until that is clear.
    tag: Buffer,
}

impl Think {
    pub fn split(&mut self, kind: Kind, mut text: &[u8], sink: Sink) {
        if kind == Kind::Reasoning {
            // The server separates reasoning itself, so a tag in the answer is only text.
            (self.has_reasoned, self.state) = (true, State::Answer);
        }
        while let (Kind::Answer, [byte, rest @ ..]) = (kind, text) {
            if *byte == b'<' || self.tag.len() == LONGEST_TAG {
                self.finish(sink);
            }
            if self.tag.is_empty() && (*byte != b'<' || self.state == State::Answer) {
                let length = 1 + rest.iter().take_while(|byte| **byte != b'<').count();
                self.report(&text[..length], sink);
                text = &text[length..];
            } else {
                self.extend_tag(*byte, sink);
                text = rest;
            }
        }
        if !text.is_empty() {
            sink(Found::Text(kind, text));
        }
    }

    fn extend_tag(&mut self, byte: u8, sink: Sink) {
        self.tag.push(byte);
        let tag = Hash::EMPTY.and(self.tag.bytes());
        let [short, long] = if self.state == State::Start { OPENING } else { CLOSING };
        if tag == short || tag == long {
            if self.state == State::Unopened {
                sink(Found::AnswerWasReasoning);
            }
            self.state = if self.state == State::Start { State::Reasoning } else { State::Answer };
            self.has_reasoned = true;
            self.tag.clear();
        } else if !matches!(byte, b'<' | b'/' | b'g'..=b't') {
            self.finish(sink);
        }
    }

    /// What looked like the beginning of a tag was text.
    pub fn finish(&mut self, sink: Sink) {
        let tag = self.tag;
        self.tag.clear();
        self.report(tag.bytes(), sink);
    }

    fn report(&mut self, text: &[u8], sink: Sink) {
        if self.state == State::Start && !is_blank(text) {
            self.state = State::Unopened;
        }
        if self.state != State::Start && !text.is_empty() {
            sink(Found::Text(
                if self.state == State::Reasoning { Kind::Reasoning } else { Kind::Answer },
                text,
            ));
        }
    }
}
