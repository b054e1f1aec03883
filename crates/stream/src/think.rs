//! Separates reasoning that a model writes into its answer, between `<think>` or `<thinking>` tags.

use crate::text::is_blank;
use crate::{Found, Kind, Sink};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Nothing but white space so far, so an opening tag may come.
    #[default]
    Start,
    Reasoning,
    /// No tag opened, but a chat template may have put it in the prompt: a closing one may come.
    Unopened,
    Answer,
}

#[derive(Default)]
pub struct Think {
    state: State,
    /// Text not yet reported. Between calls it is the beginning of what may be a tag.
    held: Vec<u8>,
    tag_length: usize,
}

impl Think {
    /// The server separates reasoning itself, so a closing tag in the answer is only text.
    pub fn saw_separate_reasoning(&mut self) {
        if self.state != State::Reasoning && self.held.is_empty() {
            self.state = State::Answer;
        }
    }

    pub fn split(&mut self, text: &[u8], sink: Sink) {
        for &byte in text {
            self.held.push(byte);
            if self.tag_length > 0 || byte == b'<' {
                self.extend_tag(byte, sink);
            } else if self.state == State::Start && byte > b' ' {
                self.state = State::Unopened;
            }
        }
        self.report(sink);
    }

    /// The reply has ended, so what looked like the beginning of a tag was text.
    pub fn finish(&mut self, sink: Sink) {
        self.tag_length = 0;
        self.report(sink);
    }

    fn extend_tag(&mut self, byte: u8, sink: Sink) {
        self.tag_length += 1;
        let tags: [&[u8]; 2] = match self.state {
            State::Start => [b"<think>", b"<thinking>"],
            State::Reasoning | State::Unopened => [b"</think>", b"</thinking>"],
            State::Answer => [b"", b""],
        };
        let tag = self.held.get(self.held.len() - self.tag_length..).unwrap_or_default();
        if !tags.iter().any(|whole| whole.starts_with(tag)) {
            self.tag_length = usize::from(byte == b'<' && self.state != State::Answer);
            if self.state == State::Start {
                self.state = State::Unopened;
            }
        } else if byte == b'>' {
            self.report(sink);
            self.held.clear();
            self.tag_length = 0;
            if self.state == State::Unopened {
                sink(Found::AnswerWasReasoning);
            }
            self.state = if self.state == State::Start { State::Reasoning } else { State::Answer };
        }
    }

    /// Reports what is held, but for an unfinished tag at its end.
    fn report(&mut self, sink: Sink) {
        let length = self.held.len() - self.tag_length;
        let text = self.held.get(..length).unwrap_or_default();
        if !(text.is_empty() || self.state == State::Start && is_blank(text)) {
            sink(Found::Text(
                if self.state == State::Reasoning { Kind::Reasoning } else { Kind::Answer },
                text,
            ));
        }
        self.held.copy_within(length.., 0);
        self.held.truncate(self.tag_length);
    }
}
