//! The values kept from one event, until it is complete and rules can be applied to them.

use crate::formats;
use crate::rule::Rule;
use crate::text::{Buffer, Hash, SHORT};
use bytemuck::Zeroable;

/// An event's text is cut here, but for a short beginning of each value.
const LONG_TEXT: usize = 32 * 1024;
const LEAVES: usize = 96;
/// Strings and containers stop before numbers do, so that usage is still found after a flood of text parts.
const STRING_LEAVES: usize = 64;
/// Strings that no rule asks for are kept while the format is unknown, but must not crowd out a signature.
const UNKNOWN_LEAVES: usize = 24;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Leaf {
    pub path: Hash,
    pub key: Hash,
    /// Which object of the event holds it.
    pub object: u32,
    pub is_string: bool,
    /// The hash of `key=value`.
    pub pair: Hash,
    pub start: usize,
    pub end: usize,
}

impl Leaf {
    #[inline(never)]
    fn concerns(&self, rules: &[Rule]) -> bool {
        rules.iter().any(|rule| {
            rule.path == self.path || rule.is_conditional() && self.meets(rule.condition)
        })
    }

    fn meets(&self, condition: Hash) -> bool {
        condition == self.key || condition == self.pair
    }
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Event {
    /// The stream's format once it is known, as its place in the list, counted from 1.
    pub format: usize,
    count: usize,
    /// Where the value that is being read starts in `text`.
    start: usize,
    leaves: [Leaf; LEAVES],
    text: Buffer<{ LONG_TEXT + LEAVES * SHORT }>,
}

impl Event {
    pub fn clear(&mut self) {
        (self.count, self.start) = (0, 0);
        self.text.clear();
    }

    pub fn push_text(&mut self, byte: u8) {
        if self.text.len() < LONG_TEXT.max(self.start + SHORT) {
            self.text.push(byte);
        }
    }

    /// Ends the value whose text has been pushed, and keeps it if it may matter.
    pub fn end_leaf(&mut self, mut leaf: Leaf) {
        (leaf.start, leaf.end) = (self.start, self.text.len());
        let text = self.text(&leaf);
        leaf.pair = leaf.key.and_byte(b'=').and(text);
        let is_nothing = if leaf.is_string { text.is_empty() } else { text == b"null" };
        let is_wanted =
            leaf.concerns(formats::rules(self.format)) || leaf.concerns(formats::COMMON);
        let limit = match (is_wanted, leaf.is_string) {
            (true, false) if !text.is_empty() => LEAVES,
            (true, _) => STRING_LEAVES,
            (false, true) if self.format == 0 => UNKNOWN_LEAVES,
            (false, _) => 0,
        };
        if !is_nothing && self.count < limit {
            self.leaves[self.count] = leaf;
            self.count += 1;
            self.start = leaf.end;
        }
        self.text.rewind(self.start);
    }

    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves[..self.count]
    }

    pub fn text(&self, leaf: &Leaf) -> &[u8] {
        &self.text.bytes()[leaf.start..leaf.end]
    }

    /// Whether the object that holds `leaf` also holds this `key` or `key=value`.
    pub fn has_beside(&self, leaf: &Leaf, condition: Hash) -> bool {
        self.leaves().iter().any(|other| other.object == leaf.object && other.meets(condition))
    }

    pub fn applies(&self, rule: &Rule, leaf: &Leaf) -> bool {
        rule.path == leaf.path && (!rule.is_conditional() || self.has_beside(leaf, rule.condition))
    }

    /// Settles the stream's format, if this event gives it away.
    pub fn recognise(&mut self) {
        for rule in formats::rules(0) {
            if self.format != 0 {
                return;
            }
            if self.leaves().iter().any(|leaf| self.applies(rule, leaf)) {
                self.format = rule.identifies.into();
            }
        }
    }
}
