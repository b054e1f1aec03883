//! A JSON scanner that takes bytes as they come and keeps only the values that are asked for.
//!
//! It never holds a whole event, so one of any size costs bounded memory, and it does not validate:
//! the page's own parser is the judge of that.

use crate::event::{Event, Place, Shape};
use crate::hash::Hash;
use alloc::vec::Vec;

/// No format keeps anything deeper than this.
const MOST_LEVELS: usize = 16;

/// An object or array that is open.
#[derive(Clone, Copy)]
struct Level {
    place: Place,
    /// Where its members stand, before any key.
    inside: Place,
    is_object: bool,
    is_filled: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Between,
    /// In a number, `true`, `false` or `null`.
    Word,
    String,
    Escape,
    Unicode {
        digits_left: u8,
        unit: u16,
    },
}

#[derive(Default)]
pub struct Scanner {
    pub event: Event,
    state: State,
    levels: Vec<Level>,
    /// How many more levels are open than are followed.
    levels_too_deep: usize,
    objects: u32,
    expects_key: bool,
    /// The key and place of the value that is being read.
    key: Hash,
    place: Place,
    /// It outlives the event, because some servers split a surrogate pair.
    high_surrogate: Option<u16>,
}

impl Scanner {
    /// Starts on a new value, whose paths begin with `root`.
    pub fn begin(&mut self, root: Hash) {
        self.event.clear();
        self.levels.clear();
        self.levels_too_deep = 0;
        self.state = State::Between;
        self.expects_key = false;
        self.key = Hash::EMPTY;
        self.place = Place { path: root, ..Place::default() };
    }

    /// Whether a value has been started and not finished.
    pub fn is_inside(&self) -> bool {
        !self.levels.is_empty() || self.state != State::Between
    }

    pub fn is_nested(&self) -> bool {
        self.levels.len() > 1
    }

    /// Reads up to the end of the value. If that came, gives the bytes that follow it.
    pub fn read<'a>(&mut self, mut bytes: &'a [u8]) -> Option<&'a [u8]> {
        loop {
            if self.state == State::String {
                let plain;
                (plain, bytes) = crate::text::split_before(bytes, [b'"', b'\\']);
                self.keep(plain);
            }
            let (&byte, rest) = bytes.split_first()?;
            bytes = rest;
            if self.push(byte) {
                return Some(bytes);
            }
        }
    }

    /// Says whether the byte completed the value.
    fn push(&mut self, byte: u8) -> bool {
        match self.state {
            State::Word | State::Between => return self.push_structure(byte),
            State::String if byte == b'\\' => self.state = State::Escape,
            State::String => {
                self.state = State::Between;
                if !self.expects_key {
                    self.end_value(Shape::String);
                }
                return self.levels.is_empty();
            }
            State::Escape if byte == b'u' => {
                self.state = State::Unicode { digits_left: 4, unit: 0 }
            }
            State::Escape => {
                self.state = State::String;
                self.keep(&[match byte {
                    b'n' => b'\n',
                    b'r' => b'\r',
                    b't' => b'\t',
                    b'b' => 8,
                    b'f' => 12,
                    other => other,
                }]);
            }
            State::Unicode { digits_left, unit } => {
                let unit = unit << 4 | char::from(byte).to_digit(16).unwrap_or(0) as u16;
                self.state = State::Unicode { digits_left: digits_left - 1, unit };
                if digits_left == 1 {
                    self.state = State::String;
                    self.keep_utf16(unit);
                }
            }
        }
        false
    }

    fn push_structure(&mut self, byte: u8) -> bool {
        if !matches!(byte, 0..=b' ' | b'{' | b'}' | b'[' | b']' | b',' | b':' | b'"') {
            self.state = State::Word;
            self.event.push_text(&[byte]);
            return false;
        }
        if self.state == State::Word {
            self.state = State::Between;
            self.end_value(if self.event.value() == b"null" {
                Shape::Nothing
            } else {
                Shape::Word
            });
        }
        match byte {
            b'"' => self.state = State::String,
            b'{' | b'[' => self.open(byte == b'{'),
            b'}' | b']' => {
                self.close();
                return self.levels.is_empty();
            }
            b',' => self.begin_member(),
            b':' => self.expects_key = false,
            _ => {}
        }
        false
    }

    fn open(&mut self, is_object: bool) {
        if self.levels.len() == MOST_LEVELS {
            self.levels_too_deep = self.levels_too_deep.saturating_add(1);
            return;
        }
        let mut inside = self.place;
        if self.key == const { Hash::of("ttft") } {
            // The app's object counts wherever it stands, since SDKs put it in envelopes of their own.
            inside.path = const { Hash::of_path("ttft") };
        } else if self.levels.is_empty() && !is_object {
            inside.path = inside.path.child(b"[]");
        }
        if is_object {
            self.objects = self.objects.wrapping_add(1);
            inside =
                Place { path: inside.path.child(b""), parent: inside.path, object: self.objects };
        }
        self.levels.push(Level { place: self.place, inside, is_object, is_filled: false });
        self.begin_member();
    }

    fn close(&mut self) {
        if self.levels_too_deep > 0 {
            self.levels_too_deep -= 1;
        } else if let Some(level) = self.levels.pop() {
            self.place = level.place;
            self.end_value(if level.is_filled { Shape::Container } else { Shape::Nothing });
        }
    }

    fn begin_member(&mut self) {
        if let Some(level) = self.levels.last() {
            (self.key, self.place, self.expects_key) = (Hash::EMPTY, level.inside, level.is_object);
        }
    }

    fn keep(&mut self, text: &[u8]) {
        if self.expects_key {
            (self.key, self.place.path) = (self.key.and(text), self.place.path.and(text));
        } else {
            self.event.push_text(text);
        }
    }

    fn keep_utf16(&mut self, unit: u16) {
        let code = match (self.high_surrogate.take(), unit) {
            (_, 0xd800..0xdc00) => return self.high_surrogate = Some(unit),
            (Some(high), 0xdc00..0xe000) => {
                0x1_0000 + (u32::from(high & 0x3ff) << 10 | u32::from(unit & 0x3ff))
            }
            _ => unit.into(),
        };
        let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        self.keep(character.encode_utf8(&mut [0; 4]).as_bytes());
    }

    fn end_value(&mut self, shape: Shape) {
        if let Some(level) = self.levels.last_mut() {
            level.is_filled |= shape.is_truthy(self.event.value());
        }
        // No rule asks for a value that has no path.
        let place = if self.levels_too_deep > 0 { Place::default() } else { self.place };
        self.event.end_value(place, shape);
    }
}
