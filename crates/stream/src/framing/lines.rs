//! Server-sent events, JSON lines, JSON arrays and the AI SDK's data stream.
//!
//! One reader takes them all, because real streams mix them: Gemini puts a bare JSON error among its
//! events. An event counts as soon as its JSON closes, since some streams lack the last blank line.

use crate::event::{Leaf, Shape};
use crate::json::Scanner;
use crate::reply::{Progress, Reply};
use crate::rule::Hash;

const DATA: Hash = Hash::of("data");
const EVENT: Hash = Hash::of("event");
const ERROR: Hash = Hash::of("error");
const LAST_WORDS: [Hash; 3] = [Hash::of("[DONE]"), Hash::of("done"), Hash::of("end")];

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    LineStart,
    Name,
    /// After `data:`, before the first byte that says whether it is JSON.
    DataStart,
    DataJson,
    DataText,
    EventName,
    /// In JSON that is no field's value, where line ends are only white space.
    BareJson,
    Ignored,
}

#[derive(Default)]
pub struct Lines {
    pub saw_array: bool,
    state: State,
    /// The hash of the field's name, and then of its value.
    hash: Hash,
    /// The field's name, if it is one character long.
    code: Option<u8>,
    after_return: bool,
}

impl Lines {
    /// Takes a byte, and says whether it completed an event.
    pub fn push(&mut self, byte: u8, scanner: &mut Scanner, reply: &mut Reply) -> bool {
        let ends_crlf = self.after_return && byte == b'\n';
        self.after_return = byte == b'\r';
        let ends_line = matches!(byte, b'\r' | b'\n');
        match self.state {
            State::BareJson => return self.push_json(byte, scanner, State::LineStart),
            _ if ends_crlf => {}
            _ if ends_line => return self.end_line(scanner, reply),
            State::DataJson => return self.push_json(byte, scanner, State::Ignored),
            State::LineStart => match byte {
                b'{' => {
                    scanner.begin(Hash::EMPTY);
                    self.state = State::BareJson;
                    scanner.push(byte);
                }
                b'[' => self.saw_array = true,
                ..=b' ' | b',' | b']' => {}
                b':' => self.state = State::Ignored,
                _ => {
                    (self.state, self.hash, self.code) =
                        (State::Name, Hash::EMPTY.and_byte(byte), Some(byte))
                }
            },
            State::Name if byte == b':' => self.begin_value(scanner, reply),
            State::Name => (self.hash, self.code) = (self.hash.and_byte(byte), None),
            State::DataStart | State::EventName if byte == b' ' => {}
            State::DataStart if matches!(byte, b'{' | b'"') => {
                self.state = State::DataJson;
                scanner.push(byte);
            }
            State::DataStart | State::DataText => {
                (self.state, self.hash) = (State::DataText, self.hash.and_byte(byte));
                scanner.event.push_text(byte);
            }
            State::EventName => self.hash = self.hash.and_byte(byte),
            State::Ignored => {}
        }
        false
    }

    fn begin_value(&mut self, scanner: &mut Scanner, reply: &mut Reply) {
        let name = core::mem::take(&mut self.hash);
        // llama.cpp once reported failures in a field of its own.
        reply.failed |= name == ERROR;
        self.state = match (name, self.code) {
            // An event's data may go on over several lines.
            (DATA, _) if scanner.is_inside() => State::DataJson,
            (DATA, _) => State::DataStart,
            (EVENT, _) => State::EventName,
            (_, Some(code)) => {
                // The AI SDK's one-character code becomes the first key of every path.
                scanner.begin(Hash::of(".").and_byte(code));
                State::DataJson
            }
            _ => State::Ignored,
        };
    }

    fn push_json(&mut self, byte: u8, scanner: &mut Scanner, after: State) -> bool {
        let complete = scanner.push(byte);
        if complete {
            self.state = after;
        }
        complete
    }

    fn end_line(&mut self, scanner: &mut Scanner, reply: &mut Reply) -> bool {
        let state = core::mem::take(&mut self.state);
        let is_last_word = LAST_WORDS.contains(&self.hash);
        match state {
            // A blank line ends the event, and with it any JSON that never closed.
            State::LineStart => scanner.begin(Hash::EMPTY),
            State::EventName if is_last_word => reply.progress = Progress::Closed,
            State::EventName => reply.failed |= self.hash == ERROR,
            State::DataText if self.hash == LAST_WORDS[0] => {
                reply.progress = Progress::Closed;
                scanner.begin(Hash::EMPTY);
            }
            State::DataText => {
                scanner.event.end_leaf(Leaf::new(DATA, DATA, 0, Shape::String));
                return true;
            }
            _ => {}
        }
        false
    }
}
