//! A JSON scanner that takes one byte at a time and keeps only the values that are asked for.
//!
//! It never holds a whole event, so one of any size costs bounded memory, and it does not validate:
//! the page's own parser is the judge of that.

use crate::event::{Event, Leaf};
use crate::text::Hash;
use bytemuck::Zeroable;

/// No format keeps anything deeper than this. Deeper values get paths that mean nothing.
const DEPTH: usize = 12;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Level {
    path: Hash,
    /// Which object this is within the event; 0 for an array.
    object: u32,
}

#[derive(Clone, Copy, PartialEq, Zeroable)]
#[repr(u8)]
enum State {
    Between,
    /// In a number, `true`, `false` or `null`.
    Word,
    String,
    Escape,
    /// In `\uXXXX`, with this many digits to go.
    Unicode(u8),
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Scanner {
    depth: usize,
    objects: u32,
    state: State,
    expects_key: bool,
    key: Hash,
    path: Hash,
    /// The last two `\u` units. It outlives the event, because some servers split a surrogate pair.
    units: u32,
    /// By depth. The last stands for all that are deeper.
    levels: [Level; DEPTH + 1],
    pub event: Event,
}

impl Scanner {
    /// Starts on a new value, whose paths begin with `root`.
    pub fn begin(&mut self, root: Hash) {
        self.event.clear();
        (self.depth, self.objects, self.state) = (0, 0, State::Between);
        (self.expects_key, self.key, self.path) = (false, Hash::EMPTY, root);
    }

    /// Whether a value has been started and not finished.
    pub fn is_inside(&self) -> bool {
        self.depth > 0 || self.state != State::Between
    }

    pub fn is_nested(&self) -> bool {
        self.depth > 1
    }

    /// Takes the text that has been pushed to the event for the content of an open string.
    pub fn enter_string(&mut self) {
        self.state = State::String;
    }

    /// Takes a byte, and says whether it completed the value.
    pub fn push(&mut self, byte: u8) -> bool {
        match self.state {
            State::String => match byte {
                b'"' => return self.end_string(),
                b'\\' => self.state = State::Escape,
                _ => self.keep(byte),
            },
            State::Escape => {
                self.state = State::String;
                match byte {
                    b'u' => self.state = State::Unicode(4),
                    b'n' => self.keep(b'\n'),
                    b'r' => self.keep(b'\r'),
                    b't' | b'b' | b'f' => self.keep(b'\t'),
                    _ => self.keep(byte),
                }
            }
            State::Unicode(left) => {
                self.units = self.units << 4 | u32::from((byte & 15) + (byte >> 6) * 9) & 15;
                self.state = State::Unicode(left - 1);
                if left == 1 {
                    self.state = State::String;
                    self.keep_unit();
                }
            }
            State::Word | State::Between => return self.push_structure(byte),
        }
        false
    }

    fn push_structure(&mut self, byte: u8) -> bool {
        if byte > b' ' && !b"{}[],:\"".contains(&byte) {
            self.state = State::Word;
            self.event.push_text(byte);
            return false;
        }
        if self.state == State::Word {
            self.state = State::Between;
            self.end_value(false);
        }
        match byte {
            b'"' => {
                self.state = State::String;
                if self.expects_key {
                    (self.key, self.path) = (Hash::EMPTY, self.level().path.and_byte(b'.'));
                }
            }
            b'{' | b'[' => {
                self.end_value(false);
                self.expects_key = byte == b'{';
                self.objects = self.objects.wrapping_add(1);
                let object = if self.expects_key { self.objects } else { 0 };
                // The app's object counts wherever it stands, since SDKs put it in envelopes of their own.
                if self.key == const { Hash::of("ttft") } {
                    self.path = const { Hash::of(".ttft") };
                }
                self.depth = self.depth.wrapping_add(1);
                self.levels[self.depth.min(DEPTH)] = Level { path: self.path, object };
            }
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            b',' => (self.expects_key, self.path) = (self.level().object != 0, self.level().path),
            b':' => self.expects_key = false,
            _ => {}
        }
        false
    }

    fn level(&self) -> Level {
        self.levels[self.depth.min(DEPTH)]
    }

    fn keep(&mut self, byte: u8) {
        if self.expects_key {
            (self.key, self.path) = (self.key.and_byte(byte), self.path.and_byte(byte));
        } else {
            self.event.push_text(byte);
        }
    }

    fn keep_unit(&mut self) {
        let code = match self.units & 0xffff {
            0xd800..0xdc00 => return,
            low @ 0xdc00..0xe000 => 0x1_0000 + ((self.units >> 6 & 0xf_fc00) | (low & 0x3ff)),
            code => code,
        };
        // As UTF-8: a leading byte, then this many of six bits each.
        let mut tail = u32::from(code > 0x7f) + u32::from(code > 0x7ff) + u32::from(code > 0xffff);
        self.keep((if tail > 0 { 0xff80 >> tail } else { 0 } | code >> (6 * tail)) as u8);
        while tail > 0 {
            tail -= 1;
            self.keep(0x80 | (code >> (6 * tail)) as u8 & 0x3f);
        }
    }

    fn end_string(&mut self) -> bool {
        self.state = State::Between;
        if !self.expects_key {
            self.end_value(true);
        }
        self.depth == 0
    }

    fn end_value(&mut self, is_string: bool) {
        let (path, key, object) = (self.path, self.key, self.level().object);
        self.event.end_leaf(Leaf { path, key, object, is_string, ..Leaf::zeroed() });
    }
}
