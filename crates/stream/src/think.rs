//! Separates reasoning that a model writes into its answer, between `<think>` or `<thinking>` tags.

use crate::quoting::Quoting;
use crate::text::{is_blank, split_before};
use crate::{Found, Kind, Sink};
use alloc::vec::Vec;
use core::mem::take;

const TAGS: [&[u8]; 4] = [b"<think>", b"<thinking>", b"</think>", b"</thinking>"];

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Nothing but white space so far, so an opening tag may come.
    #[default]
    Start,
    Reasoning,
    /// No tag opened, but a chat template may have put it in the prompt: a closing one may come.
    Unopened,
    /// Tags are only text.
    Answer,
    /// A tool was called, and the model's next step may open with a tag again.
    NextStep,
}

#[derive(Default)]
pub struct Think {
    pub has_reasoned: bool,
    state: State,
    /// What may be a tag, held back until that is clear.
    held: Vec<u8>,
    quoting: Quoting,
}

impl Think {
    pub fn split(&mut self, kind: Kind, text: &[u8], sink: Sink) {
        if kind == Kind::Answer {
            return self.split_answer(text, sink);
        }
        self.finish(sink);
        if kind == Kind::Reasoning {
            // The server separates reasoning itself, so a tag in the answer is only text.
            (self.has_reasoned, self.state) = (true, State::Answer);
        } else if self.state == State::Answer {
            self.state = State::NextStep;
        }
        sink(Found::Text(kind, text));
    }

    /// The text has ended, so what was held back is all that it will be.
    pub fn finish(&mut self, sink: Sink) {
        self.settle(b'\n', sink);
    }

    fn split_answer(&mut self, mut text: &[u8], sink: Sink) {
        while let [byte, rest @ ..] = text {
            if self.held.is_empty() && self.state == State::Answer {
                return self.report(text, sink);
            } else if self.held.is_empty() && *byte != b'<' {
                let plain;
                (plain, text) = split_before(text, [b'<'; 2]);
                self.report(plain, sink);
            } else if self.hold(*byte) {
                text = rest;
                // A closing tag that nothing opened is judged by the byte after it.
                if *byte == b'>' && (self.state == State::Reasoning || !self.holds_closing()) {
                    self.finish(sink);
                }
            } else {
                self.settle(*byte, sink);
            }
        }
    }

    /// Holds the byte back, if a tag can go on with it.
    fn hold(&mut self, byte: u8) -> bool {
        let continues =
            |tag: &&[u8]| tag.strip_prefix(&self.held[..]).and_then(<[u8]>::first) == Some(&byte);
        let fits = TAGS.iter().any(continues);
        if fits {
            self.held.push(byte);
        }
        fits
    }

    fn holds_closing(&self) -> bool {
        matches!(self.held[..], [b'<', b'/', .., b'>'])
    }

    /// Decides what the held bytes are, now that `next` follows them.
    fn settle(&mut self, next: u8, sink: Sink) {
        let is_closing = self.holds_closing();
        let mut held = take(&mut self.held);
        let is_opening = !is_closing && held.last() == Some(&b'>');
        match self.state {
            State::Start | State::NextStep if is_opening => {
                (self.has_reasoned, self.state) = (true, State::Reasoning);
            }
            State::Reasoning if is_closing => self.state = State::Answer,
            State::Start if is_closing && !self.quoting.is_quoted(next) => {
                self.state = State::Answer
            }
            State::Unopened if is_closing && !self.quoting.is_quoted(next) => {
                (self.has_reasoned, self.state) = (true, State::Answer);
                sink(Found::AnswerWasReasoning);
            }
            // An answer that shows the opening tag goes on to show the closing one.
            State::Unopened if is_opening => {
                self.state = State::Answer;
                self.report(&held, sink);
            }
            _ => self.report(&held, sink),
        }
        held.clear();
        self.held = held;
    }

    fn report(&mut self, text: &[u8], sink: Sink) {
        self.state = match self.state {
            _ if text.is_empty() => return,
            State::Start if is_blank(text) => return,
            State::Start => State::Unopened,
            State::NextStep if !is_blank(text) => State::Answer,
            state => state,
        };
        if self.state == State::Unopened {
            self.quoting.read(text);
        }
        let kind = if self.state == State::Reasoning { Kind::Reasoning } else { Kind::Answer };
        sink(Found::Text(kind, text));
    }
}
