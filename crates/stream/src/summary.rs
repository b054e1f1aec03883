//! What a whole saved stream holds.

use crate::text::is_blank;
use crate::{Decoder, Found, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FirstToken {
    pub kind: Kind,
    /// How many bytes had to be read to see it.
    pub offset: u64,
}

/// Decodes a stream and notes where its first tokens lie.
#[derive(Default)]
pub struct Summary {
    pub decoder: Decoder,
    pub first_token: Option<FirstToken>,
    pub first_answer: Option<FirstToken>,
    /// How many bytes have been read.
    pub length: u64,
}

impl Summary {
    /// The summary of a complete body.
    pub fn of(body: &[u8]) -> Self {
        let mut summary = Self::default();
        summary.feed(body);
        summary.finish();
        summary
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        // Byte by byte, which makes offsets exact without the probe having to count.
        for byte in chunk.chunks(1) {
            self.length += 1;
            self.note(|decoder, sink| decoder.feed(byte, sink));
        }
    }

    pub fn finish(&mut self) {
        self.note(Decoder::finish);
    }

    fn note(&mut self, step: impl FnOnce(&mut Decoder, crate::Sink)) {
        step(&mut self.decoder, &mut |found| match found {
            Found::Text(kind, text) if !is_blank(text) => {
                let token = FirstToken { kind, offset: self.length };
                self.first_token.get_or_insert(token);
                if kind == Kind::Answer {
                    self.first_answer.get_or_insert(token);
                }
            }
            Found::AnswerWasReasoning => {
                let mistaken = self.first_answer.take();
                if self.first_token == mistaken {
                    self.first_token =
                        self.first_token.map(|token| FirstToken { kind: Kind::Reasoning, ..token });
                }
            }
            _ => {}
        });
    }
}
