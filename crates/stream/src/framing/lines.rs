//! Server-sent events, JSON lines, JSON arrays and the AI SDK's data stream.
//!
//! One reader takes them all, because real streams mix them: Gemini puts a bare JSON error among its
//! events. An event counts as soon as its JSON closes, since some streams lack the last blank line.

use super::Signal;
use crate::hash::Hash;
use crate::json::Scanner;
use crate::text::split_before;
use core::mem::{replace, take};

const DATA_FIELD: Hash = Hash::of("data");
const EVENT_FIELD: Hash = Hash::of("event");
/// llama.cpp once reported failures in a field of its own.
const ERROR_FIELD: Hash = Hash::of("error");
/// A bare `[DONE]`, as sockets send it, whose bracket is passed over like an array's.
const DONE_LINE: Hash = Hash::of("DONE]");

const EVENT_NAMED: Hash = Hash::of_path("event: ");
const ERROR_EVENT: Hash = EVENT_NAMED.and(b"error");
const DONE_EVENT: Hash = EVENT_NAMED.and(b"done");
const END_EVENT: Hash = EVENT_NAMED.and(b"end");

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    LineStart,
    FieldName(Hash),
    EventName,
    /// After `data:`, before the first byte that says whether it is JSON.
    DataStart,
    DataJson,
    /// In JSON that is no field's value, where line ends are only white space.
    BareJson,
    Ignored,
}

#[derive(Default)]
pub struct Lines {
    state: State,
    event_name: Hash,
    previous: u8,
}

impl Lines {
    /// Takes at least a byte from `chunk`, or else moves on to a state that will.
    pub fn read(&mut self, chunk: &mut &[u8], scanner: &mut Scanner) -> Option<Signal> {
        match (self.state, chunk.first()?) {
            (State::BareJson, _) => self.read_json(chunk, chunk.len(), State::LineStart, scanner),
            (State::DataJson, byte) if !matches!(byte, b'\r' | b'\n') => {
                let (line, _) = split_before(chunk, [b'\r', b'\n']);
                self.read_json(chunk, line.len(), State::Ignored, scanner)
            }
            (State::LineStart, b'{') => self.enter(State::BareJson),
            (State::DataStart, b'{' | b'[') => self.enter(State::DataJson),
            _ => self.push(*chunk.split_off_first()?, scanner),
        }
    }

    fn enter(&mut self, state: State) -> Option<Signal> {
        self.state = state;
        None
    }

    /// Gives the scanner up to `length` bytes of `chunk`.
    fn read_json(
        &mut self,
        chunk: &mut &[u8],
        length: usize,
        after: State,
        scanner: &mut Scanner,
    ) -> Option<Signal> {
        let unread = scanner.read(chunk.get(..length)?);
        *chunk = chunk.get(length - unread.map_or(0, <[u8]>::len)..)?;
        // Whatever it was, it was not the first half of a line end.
        self.previous = b' ';
        unread?;
        self.state = after;
        Some(Signal::Event { name: self.event_name })
    }

    fn push(&mut self, byte: u8, scanner: &mut Scanner) -> Option<Signal> {
        let previous = replace(&mut self.previous, byte);
        match (self.state, byte) {
            (_, b'\n') if previous == b'\r' => None,
            (_, b'\r' | b'\n') => self.end_line(scanner),
            (State::LineStart, b',' | b'[' | b']') => None,
            (State::LineStart | State::DataStart | State::EventName, ..=b' ') => None,
            (State::LineStart, b':') if scanner.is_inside() => self.enter(State::Ignored),
            // A comment reaches no client, so a server can put its `ttft` object there. No other path fits.
            (State::LineStart, b':') => {
                scanner.begin(const { Hash::of_path(":") });
                self.enter(State::DataStart)
            }
            (State::LineStart, _) => self.enter(State::FieldName(Hash::EMPTY.and(&[byte]))),
            (State::FieldName(name), b':') => self.begin_value(name, previous, scanner),
            (State::FieldName(name), _) => self.enter(State::FieldName(name.and(&[byte]))),
            // LangGraph appends a subgraph's name. Its error or end is not the run's.
            (State::EventName, b'|') => self.enter(State::Ignored),
            (State::EventName, _) => {
                self.event_name = self.event_name.and(&[byte]);
                None
            }
            _ => self.enter(State::Ignored),
        }
    }

    fn begin_value(&mut self, field: Hash, last_byte: u8, scanner: &mut Scanner) -> Option<Signal> {
        self.state = match field {
            // An event's data may go on over several lines.
            DATA_FIELD if scanner.is_inside() => State::DataJson,
            DATA_FIELD => {
                scanner.begin(Hash::EMPTY);
                State::DataStart
            }
            EVENT_FIELD => {
                self.event_name = EVENT_NAMED;
                State::EventName
            }
            // The AI SDK's one-character code becomes the first key of every path.
            _ if field == Hash::EMPTY.and(&[last_byte]) => {
                scanner.begin(Hash::EMPTY.child(&[last_byte]));
                State::DataJson
            }
            _ => State::Ignored,
        };
        (field == ERROR_FIELD).then_some(Signal::Failed)
    }

    fn end_line(&mut self, scanner: &mut Scanner) -> Option<Signal> {
        match (take(&mut self.state), self.event_name) {
            (State::EventName, ERROR_EVENT) => Some(Signal::Failed),
            (State::EventName, DONE_EVENT | END_EVENT) | (State::FieldName(DONE_LINE), _) => {
                Some(Signal::Closed)
            }
            // A blank line ends the event, and with it any JSON that never closed.
            (State::LineStart, _) => {
                self.event_name = Hash::EMPTY;
                scanner.begin(Hash::EMPTY);
                None
            }
            _ => None,
        }
    }
}
