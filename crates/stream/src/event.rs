//! The values kept from one event, until it is complete and rules can be applied to them.

use crate::formats::FORMATS;
use crate::hash::Hash;
use crate::rule::{Format, Rule};
use crate::wanted::Wanted;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

/// An event's text is cut here, but for a short beginning of each value.
const MOST_TEXT: usize = 32 * 1024;
const SHORT_TEXT: usize = 256;
const MOST_LEAVES: usize = 256;
/// Leaves room for the usage and finish reason that follow a flood of text parts.
const MOST_LEAVES_AT_PATH: usize = 48;
/// No pattern names a longer value, so the rest need not be hashed.
const LONGEST_NAMED_VALUE: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    String,
    /// A number, `true` or `false`.
    Word,
    /// An object or array with something in it.
    Container,
    /// `null`, or an object or array with nothing in it but the likes of `0`, `false` and `""`.
    Nothing,
}

impl Shape {
    /// Whether a value of this shape and text says anything, unlike `0`, `false`, `""` and `{}`.
    pub fn is_truthy(self, text: &[u8]) -> bool {
        match self {
            Self::String => !text.is_empty(),
            Self::Word => !matches!(text, b"false" | b"0" | b"0.0"),
            Self::Container => true,
            Self::Nothing => false,
        }
    }
}

/// Where a value stands in its event.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub path: Hash,
    /// The path of the object that holds it.
    pub parent: Hash,
    /// Tells that object from others at the same path.
    pub object: u32,
}

pub struct Leaf {
    pub place: Place,
    pub shape: Shape,
    /// A rule has said what text this is, so later ones must not.
    pub is_taken: Cell<bool>,
    /// The hash of `path=value`.
    pair: Hash,
    text: Range<usize>,
}

impl Leaf {
    pub fn matches(&self, pattern: Hash) -> bool {
        pattern == self.place.path || pattern == self.pair
    }
}

#[derive(Default)]
pub struct Event {
    /// The stream's format, once an event has given it away.
    pub format: Option<&'static Format>,
    pub leaves: Vec<Leaf>,
    /// What that format asks for, or until then any. It is made when first needed.
    wanted: Option<Wanted>,
    /// The text of the leaves, and then of the value that is being read.
    text: Vec<u8>,
    value_start: usize,
}

impl Event {
    pub fn clear(&mut self) {
        self.leaves.clear();
        self.text.clear();
        self.value_start = 0;
    }

    pub fn push_text(&mut self, text: &[u8]) {
        let room = MOST_TEXT.max(self.value_start + SHORT_TEXT) - self.text.len();
        self.text.extend_from_slice(text.get(..room).unwrap_or(text));
    }

    /// The text of the value that is being read.
    pub fn value(&self) -> &[u8] {
        self.text.get(self.value_start..).unwrap_or_default()
    }

    /// Ends that value, and keeps it if a rule may ask for it.
    pub fn end_value(&mut self, place: Place, shape: Shape) {
        let pair = match shape == Shape::Container || self.value().len() > LONGEST_NAMED_VALUE {
            true => place.path,
            false => place.path.and(b"=").and(self.value()),
        };
        let text = self.value_start..self.text.len();
        let leaf = Leaf { place, shape, is_taken: Cell::new(false), pair, text };
        // The root's place is taken by the leaf that `complete` adds.
        if place.path != Hash::EMPTY && self.wants(&leaf) && self.has_room_at(place.path) {
            self.leaves.push(leaf);
            self.value_start = self.text.len();
        }
        self.text.truncate(self.value_start);
    }

    /// Adds the leaf that stands for the event itself, which the pattern `name` picks out.
    pub fn complete(&mut self, name: Hash) {
        let (place, shape) = (Place::default(), Shape::Container);
        self.leaves.push(Leaf { place, shape, is_taken: Cell::new(false), pair: name, text: 0..0 });
        if self.format.is_none()
            && self.leaves.iter().any(|leaf| leaf.shape == Shape::String)
            && let Some(format) = FORMATS.iter().find(|format| self.gives_away(format))
        {
            (self.format, self.wanted) = (Some(format), None);
        }
    }

    pub fn text(&self, leaf: &Leaf) -> &[u8] {
        self.text.get(leaf.text.clone()).unwrap_or_default()
    }

    /// Servers send `null`, `""` or `{}` for what they might as well leave out.
    pub fn is_empty(&self, leaf: &Leaf) -> bool {
        leaf.shape == Shape::Nothing || leaf.shape == Shape::String && leaf.text.is_empty()
    }

    /// Whether the rule's conditions hold for a leaf that its pattern picks out.
    pub fn meets_conditions(&self, rule: &Rule, leaf: &Leaf) -> bool {
        rule.conditions.iter().all(|condition| condition.is_none_or(|it| self.has(it, leaf.place)))
    }

    fn has(&self, pattern: Hash, near: Place) -> bool {
        // An event has one root, which shares its name.
        let is_root = near.parent == Hash::EMPTY;
        self.leaves.iter().any(|leaf| {
            let is_elsewhere = leaf.place.parent == near.parent && leaf.place.object != near.object;
            leaf.matches(pattern) && (is_root || !is_elsewhere)
        })
    }

    fn wants(&mut self, leaf: &Leaf) -> bool {
        let formats = self.format.map_or(FORMATS, core::slice::from_ref);
        let wanted = self.wanted.get_or_insert_with(|| Wanted::by(formats));
        wanted.contains(leaf.place.path) || wanted.contains(leaf.pair)
    }

    fn has_room_at(&self, path: Hash) -> bool {
        let at_path = self.leaves.iter().filter(|leaf| leaf.place.path == path).count();
        self.leaves.len() < MOST_LEAVES && at_path < MOST_LEAVES_AT_PATH
    }

    fn gives_away(&self, format: &Format) -> bool {
        format.rules.iter().filter(|rule| rule.identifies).any(|rule| {
            self.leaves.iter().any(|leaf| {
                leaf.matches(rule.pattern)
                    && leaf.shape == Shape::String
                    && !is_react_reference(self.text(leaf))
                    && self.meets_conditions(rule, leaf)
            })
        })
    }
}

/// React's server components are framed like the AI SDK's data stream: `3:"$Sreact.suspense"`.
fn is_react_reference(text: &[u8]) -> bool {
    matches!(text, [b'$', b'@'..=b'Z', ..] | b"$undefined")
}
