//! What is kept of a reply's tokens: how each kind began, its parts, and their pace.

use alloc::vec::Vec;

use ttft_stream::text::is_blank;
use ttft_stream::{Found, Kind};

use super::{Pace, Parts};
use crate::wire::Arrival;

/// Enough to find the text on the page, past any markup that opens it.
const OPENING_BYTES: usize = 250;
const FIRST_WORDS_BYTES: usize = 32;

/// The beginning of one kind of text.
pub struct Opening {
    pub kind: Kind,
    pub arrival: Arrival,
    bytes: Vec<u8>,
}

impl Opening {
    /// A chunk may end within a character.
    pub fn text(&self) -> &str {
        self.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }
}

#[derive(Default)]
pub struct Tokens {
    /// In the order of their arrival.
    pub openings: Vec<Opening>,
    pub parts: Parts,
    pub pace: Pace,
    /// The event that is being read has been counted for the pace.
    is_counted: bool,
}

impl Tokens {
    pub fn take(&mut self, found: Found, arrival: Arrival, page_was_stalled: bool) {
        match found {
            Found::Event => self.is_counted = false,
            Found::Text(kind, text) => {
                let is_token = !is_blank(text);
                self.keep(kind, text, is_token, arrival);
                if is_token && kind != Kind::Tool {
                    self.parts.text(kind, text, arrival.time);
                }
                if is_token && !core::mem::replace(&mut self.is_counted, true) {
                    self.pace.token_event(arrival.time, page_was_stalled);
                }
            }
            Found::AnswerWasReasoning => {
                for opening in self.openings.iter_mut().filter(|it| it.kind == Kind::Answer) {
                    opening.kind = Kind::Reasoning;
                }
                for part in self.parts.list.iter_mut().filter(|it| it.kind == Kind::Answer) {
                    part.kind = Kind::Reasoning;
                }
            }
            Found::Thinking => self.parts.text(Kind::Reasoning, &[], arrival.time),
            Found::Call(id, name) => self.parts.call(id, name, arrival.time),
            Found::Result(id) => self.parts.result(id, arrival.time),
        }
    }

    fn keep(&mut self, kind: Kind, text: &[u8], is_token: bool, arrival: Arrival) {
        let room = |taken: usize| text.get(..OPENING_BYTES.saturating_sub(taken)).unwrap_or(text);
        match self.openings.iter_mut().find(|opening| opening.kind == kind) {
            // A tool is shown by its name, which comes first.
            Some(_) if kind == Kind::Tool => {}
            Some(opening) => opening.bytes.extend_from_slice(room(opening.bytes.len())),
            None if is_token => {
                self.openings.push(Opening { kind, arrival, bytes: room(0).into() })
            }
            None => {}
        }
    }

    /// Whether the answer's first words have all come.
    pub fn is_into_answer(&self) -> bool {
        self.openings.iter().any(|it| it.kind == Kind::Answer && it.bytes.len() > FIRST_WORDS_BYTES)
    }
}
