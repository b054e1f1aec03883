//! The values kept from one event, until it is complete and rules can be applied to them.

use crate::formats;
use crate::rule::{Format, Hash, Rule};

/// An event's text is cut here, but for the first `SHORT_TEXT` bytes of each value.
const TEXT_BYTES: usize = 64 * 1024;
const SHORT_TEXT: usize = 256;
/// Values that no rule asks for are kept while the format is unknown, up to this many in all.
const UNKNOWN_LEAVES: usize = 32;
/// Strings stop before numbers do, so that usage is still found after a flood of text parts.
const STRING_LEAVES: usize = 192;
const LEAVES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    String,
    Word,
    Container,
}

#[derive(Clone, Copy)]
pub struct Leaf {
    pub path: Hash,
    pub key: Hash,
    pub shape: Shape,
    /// Set once the value has been reported as text, so that a later rule does not report it again.
    pub taken: bool,
    /// The hash of `key=value`.
    pair: Hash,
    object: u32,
    start: usize,
    end: usize,
}

impl Leaf {
    pub fn new(path: Hash, key: Hash, object: u32, shape: Shape) -> Self {
        Self { path, key, shape, taken: false, pair: Hash::EMPTY, object, start: 0, end: 0 }
    }

    fn meets(&self, condition: Hash) -> bool {
        condition == self.key || condition == self.pair
    }
}

#[derive(Default)]
pub struct Event {
    /// The stream's format once it is known. From then on only what its rules ask for is kept.
    pub format: Option<&'static Format>,
    pub leaves: Vec<Leaf>,
    text: Vec<u8>,
    /// Where the value that is being read starts in `text`.
    start: usize,
}

impl Event {
    pub fn clear(&mut self) {
        self.leaves.clear();
        self.text.clear();
        self.start = 0;
    }

    pub fn push_text(&mut self, byte: u8) {
        if self.text.len() < TEXT_BYTES.max(self.start + SHORT_TEXT) {
            self.text.push(byte);
        }
    }

    /// Ends the value whose text has been pushed, and keeps it if it may matter.
    pub fn end_leaf(&mut self, mut leaf: Leaf) {
        (leaf.start, leaf.end) = (self.start, self.text.len());
        let text = self.text(&leaf);
        leaf.pair = leaf.key.and_byte(b'=').and(text);
        let is_nothing = match leaf.shape {
            Shape::String => text.is_empty(),
            Shape::Word => text == b"null",
            Shape::Container => false,
        };
        if !is_nothing && self.has_room_for(&leaf) {
            self.leaves.push(leaf);
            self.start = leaf.end;
        }
        self.text.truncate(self.start);
    }

    fn has_room_for(&self, leaf: &Leaf) -> bool {
        let concerns = |format: &Format| {
            let is_condition =
                |rule: &Rule| rule.condition != Hash::EMPTY && leaf.meets(rule.condition);
            format.rules.iter().any(|rule| rule.path == leaf.path || is_condition(rule))
        };
        let wanted = concerns(&formats::COMMON) || self.formats().iter().any(concerns);
        let limit = match (wanted, leaf.shape) {
            (true, Shape::Word) => LEAVES,
            (true, _) => STRING_LEAVES,
            (false, Shape::String) if self.format.is_none() => UNKNOWN_LEAVES,
            (false, _) => 0,
        };
        self.leaves.len() < limit
    }

    fn formats(&self) -> &'static [Format] {
        self.format.map_or(formats::ALL, core::slice::from_ref)
    }

    pub fn text(&self, leaf: &Leaf) -> &[u8] {
        self.text.get(leaf.start..leaf.end).unwrap_or_default()
    }

    /// Whether the object that holds `leaf` also holds this `key` or `key=value`.
    pub fn has_beside(&self, leaf: &Leaf, condition: Hash) -> bool {
        self.leaves.iter().any(|other| other.object == leaf.object && other.meets(condition))
    }

    pub fn applies(&self, rule: &Rule, leaf: &Leaf) -> bool {
        rule.path == leaf.path
            && (rule.condition == Hash::EMPTY || self.has_beside(leaf, rule.condition))
    }

    /// Settles the stream's format, if this event gives it away.
    pub fn recognise(&mut self) {
        if self.format.is_none() {
            let identifies = |rule: &Rule| {
                rule.identifies && self.leaves.iter().any(|leaf| self.applies(rule, leaf))
            };
            self.format = formats::ALL.iter().find(|format| format.rules.iter().any(identifies));
        }
    }
}
