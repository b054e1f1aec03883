//! The decoder of one response body.

use crate::facts::Facts;
use crate::framing::{Framing, Lines, Signal};
use crate::hash::Hash;
use crate::json::Scanner;
use crate::outcome::{Finish, Progress};
use crate::reply::Reply;
use crate::{Kind, Sink};

/// Decodes one response body. Where its chunks split makes no difference to the text it finds.
///
/// A new one has allocated nothing, and none holds more than about 200 KB.
#[derive(Default)]
pub struct Decoder {
    /// The usage, timings and labels found so far.
    pub facts: Facts,
    framing: Framing,
    scanner: Scanner,
    reply: Reply,
    events: u32,
}

impl Decoder {
    /// A decoder of server-sent events or JSON lines, for a stream whose first bytes would not tell:
    /// one that is joined midway, or the messages of a socket.
    pub fn of_events() -> Self {
        Self { framing: Framing::Events(Lines::default()), ..Self::default() }
    }

    /// Reads the next chunk of the body.
    pub fn feed(&mut self, mut chunk: &[u8], sink: Sink) {
        while !chunk.is_empty() {
            let signal = match &mut self.framing {
                Framing::Undecided(opening) => {
                    if let Some(framing) = opening.read(&mut chunk) {
                        self.begin(framing, sink);
                    }
                    None
                }
                Framing::Text => return self.reply.text(Kind::Answer, chunk, sink),
                Framing::Events(lines) | Framing::Json(lines) => {
                    lines.read(&mut chunk, &mut self.scanner)
                }
                Framing::Binary(frames) => frames.read(&mut chunk, &mut self.scanner),
            };
            match signal {
                Some(Signal::Event { name }) => self.read_event(name, sink),
                Some(Signal::Failed) => self.reply.outcome.failed = true,
                Some(Signal::Closed) => self.reply.outcome.progress = Progress::Closed,
                None => {}
            }
        }
    }

    /// The body has ended: reports what was held back in case more came.
    pub fn finish(&mut self, sink: Sink) {
        match &self.framing {
            Framing::Undecided(opening) if !opening.bytes().is_empty() => {
                self.begin(Framing::Text, sink)
            }
            Framing::Events(_) => self.feed(b"\n", sink),
            _ => {}
        }
        self.reply.think.finish(sink);
    }

    fn begin(&mut self, framing: Framing, sink: Sink) {
        if let Framing::Undecided(opening) = core::mem::replace(&mut self.framing, framing) {
            self.feed(opening.bytes(), sink);
        }
    }

    fn read_event(&mut self, name: Hash, sink: Sink) {
        self.events = self.events.saturating_add(1);
        self.scanner.event.complete(name);
        self.reply.read(&self.scanner.event, &mut self.facts, sink);
        self.scanner.begin(Hash::EMPTY);
    }

    /// The name of the format, once an event has given it away. Plain text has none.
    pub fn format(&self) -> Option<&'static str> {
        let format = self.scanner.event.format?;
        Some(if matches!(self.framing, Framing::Binary(_)) { "bedrock" } else { format.name })
    }

    pub fn is_recognised(&self) -> bool {
        self.scanner.event.format.is_some()
    }

    /// Whether the body has no framing, so that all of it is taken for the answer.
    pub fn is_plain_text(&self) -> bool {
        matches!(self.framing, Framing::Text)
    }

    /// Whether the body has shown itself to come in parts, unlike the one JSON value of a whole reply.
    pub fn is_streamed(&self) -> bool {
        match self.framing {
            Framing::Undecided(_) => false,
            Framing::Json(_) => self.events > 1 || self.reply.outcome.promised_more,
            Framing::Events(_) | Framing::Binary(_) | Framing::Text => true,
        }
    }

    pub fn progress(&self) -> Progress {
        self.reply.outcome.progress
    }

    /// Whether the stream reported a failure, or that the prompt was blocked.
    pub fn failed(&self) -> bool {
        self.reply.outcome.failed
    }

    /// Whether the client is expected to come back with a tool's result.
    pub fn calls_tool(&self) -> bool {
        self.reply.outcome.calls_tool()
    }

    /// Why the model stopped, if it has said. In a run of several steps the next one takes it back, so
    /// [`Self::progress`] is what tells whether the reply is over.
    pub fn finish_reason(&self) -> Option<Finish> {
        self.reply.outcome.finish_reason()
    }

    /// Once the body has ended: whether a stream of a known format gave no finish reason, closing
    /// event or failure. Never where the format does not promise one.
    pub fn is_truncated(&self) -> bool {
        self.is_recognised() && self.is_streamed() && self.reply.outcome.lacks_end()
    }

    /// The prompt of the first model call, if the stream tells it apart from those of later ones.
    pub fn context_tokens(&self) -> Option<f64> {
        self.reply.context_tokens(&self.facts)
    }

    /// Of these counts, the output tokens less the reasoning that was not streamed, if that is known.
    pub fn streamed_tokens(&self, counts: &Facts) -> Option<f64> {
        self.reply.streamed_tokens(counts)
    }
}
