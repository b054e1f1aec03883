//! Server-sent events, JSON lines, JSON arrays and the AI SDK's data stream.
//!
//! One reader takes them all, because real streams mix them: Gemini puts a bare JSON error among its
//! events. An event counts as soon as its JSON closes, since some streams lack the last blank line.

use crate::json::Scanner;
use crate::reply::{Progress, Reply};
use crate::text::Hash;
use bytemuck::Zeroable;
use core::mem::replace;

const DATA: Hash = Hash::of("data");
const EVENT: Hash = Hash::of("event");
const ERROR: Hash = Hash::of("error");
const DONE: Hash = Hash::of("[DONE]");
const LAST_EVENTS: [Hash; 2] = [Hash::of("done"), Hash::of("end")];

#[derive(Clone, Copy, PartialEq, Zeroable)]
#[repr(u8)]
enum State {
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

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Lines {
    state: State,
    /// The hash of the field's name, and then of its value.
    hash: Hash,
    previous: u8,
}

impl Lines {
    /// Takes a byte of the body, and gives the one that the scanner is to get, if any.
    pub fn push(&mut self, byte: u8, scanner: &mut Scanner, reply: &mut Reply) -> Option<u8> {
        let previous = replace(&mut self.previous, byte);
        match (self.state, byte) {
            (State::BareJson, _) => return Some(byte),
            (_, b'\n') if previous == b'\r' => {}
            (_, b'\r' | b'\n') => return self.end_line(scanner, reply),
            (State::DataJson, _) => return Some(byte),
            (State::LineStart, b'{') => {
                self.state = State::BareJson;
                return Some(byte);
            }
            (State::DataStart, b'{' | b'"') => {
                self.state = State::DataJson;
                return Some(byte);
            }
            (State::Ignored, _) | (State::LineStart, b',' | b'[' | b']') => {}
            (State::LineStart | State::DataStart | State::EventName, ..=b' ') => {}
            (State::LineStart | State::Name, b':') => self.begin_value(previous, scanner, reply),
            (state, _) => {
                self.hash = self.hash.and_byte(byte);
                if state == State::LineStart {
                    self.state = State::Name;
                } else if matches!(state, State::DataStart | State::DataText) {
                    self.state = State::DataText;
                    scanner.event.push_text(byte);
                }
            }
        }
        None
    }

    fn begin_value(&mut self, previous: u8, scanner: &mut Scanner, reply: &mut Reply) {
        let name = replace(&mut self.hash, Hash::EMPTY);
        // llama.cpp once reported failures in a field of its own.
        reply.failed |= name == ERROR;
        self.state = match name {
            // An event's data may go on over several lines.
            DATA if scanner.is_inside() => State::DataJson,
            DATA => State::DataStart,
            EVENT => State::EventName,
            _ if name == Hash::EMPTY.and_byte(previous) && previous != 0 => {
                // The AI SDK's one-character code becomes the first key of every path.
                scanner.begin(const { Hash::of(".") }.and_byte(previous));
                State::DataJson
            }
            _ => State::Ignored,
        };
    }

    /// The scanner has completed a value.
    pub fn end_value(&mut self) {
        self.state = if self.state == State::DataJson { State::Ignored } else { State::LineStart };
    }

    fn end_line(&mut self, scanner: &mut Scanner, reply: &mut Reply) -> Option<u8> {
        match (replace(&mut self.state, State::LineStart), replace(&mut self.hash, Hash::EMPTY)) {
            (State::EventName, ERROR) => reply.failed = true,
            (State::EventName, name) if LAST_EVENTS.contains(&name) => {
                reply.progress = Progress::Closed
            }
            (State::DataText, DONE) => {
                reply.progress = Progress::Closed;
                scanner.begin(Hash::EMPTY);
            }
            // Data that is no JSON becomes a string, which this closes.
            (State::DataText, _) => {
                scanner.enter_string();
                return Some(b'"');
            }
            // A blank line ends the event, and with it any JSON that never closed.
            (State::LineStart, _) => scanner.begin(Hash::EMPTY),
            _ => {}
        }
        None
    }
}
