//! The language that formats are written in: this value, beside that one, means this.
//!
//! Paths are hashed at compile time, so that the probe carries four bytes for each and compares
//! integers. A path leaves out array indexes: `choices.delta.content`.

use crate::Kind;
use ttft_sample::{Label, Number};

/// FNV-1a, which can be extended a byte at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hash(pub u32);

impl Default for Hash {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Hash {
    // Zero and not FNV's usual basis, so that a new decoder is all zeros and needs no code.
    pub const EMPTY: Self = Self(0);

    pub const fn of(text: &str) -> Self {
        Self::EMPTY.and(text.as_bytes())
    }

    pub const fn and_byte(self, byte: u8) -> Self {
        Self((self.0 ^ byte as u32).wrapping_mul(0x0100_0193))
    }

    pub const fn and(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self = self.and_byte(*byte);
            bytes = rest;
        }
        self
    }
}

/// How a value becomes a field of the sample.
#[derive(Clone, Copy)]
pub enum Reading {
    AsIs,
    /// A part that the provider counts outside the field, and that is added to it.
    Extra,
    /// The whole count, extras included.
    Whole,
    Seconds,
    Nanoseconds,
    /// The app's own word, which outranks the provider's.
    Told,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// Nothing but that the stream has this format.
    Signature,
    Text(Kind),
    Number(Number, Reading),
    Label(Label, Reading),
    /// Input and output tokens together.
    TotalTokens,
    /// The count of output tokens covers text that is streamed only in part, or not in sequence.
    Uncountable,
    /// The model reasoned, and sends a summary of that or nothing.
    ReasoningWithheld,
    /// The event repeats what earlier ones said; later rules do not apply.
    Repeat,
    /// The model has finished, though usage may follow.
    Finished,
    /// Nothing more belongs to this reply.
    Closed,
    Error,
    /// Base64 of another format's event.
    Wrapped,
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub path: Hash,
    /// A `key` or `key=value` that must stand in the same object. Empty if there is no condition.
    pub condition: Hash,
    pub meaning: Meaning,
    /// Whether a match tells that the stream has this rule's format.
    pub identifies: bool,
}

pub struct Format {
    pub name: &'static str,
    /// In order of precedence: an event's text of each kind comes from the first rule that finds any.
    pub rules: &'static [Rule],
}

/// Starts a rule about the values at `path`.
pub const fn at(path: &str) -> Rule {
    Rule {
        path: Hash::EMPTY,
        condition: Hash::EMPTY,
        meaning: Meaning::Signature,
        identifies: false,
    }
    .then(path)
}

/// Starts a rule about events whose `type` is `name`.
pub const fn of_type(name: &str) -> Rule {
    at("type").when_type(name)
}

impl Rule {
    /// Extends the path.
    pub const fn then(self, path: &str) -> Self {
        Self { path: self.path.and_byte(b'.').and(path.as_bytes()), ..self }
    }

    pub const fn when(self, sibling: &str) -> Self {
        Self { condition: Hash::of(sibling), ..self }
    }

    pub const fn when_type(self, name: &str) -> Self {
        Self { condition: Hash::of("type=").and(name.as_bytes()), ..self }
    }

    pub const fn identifies(self) -> Self {
        Self { identifies: true, ..self }
    }

    pub const fn means(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    pub const fn answer(self) -> Self {
        self.means(Meaning::Text(Kind::Answer))
    }

    pub const fn reasoning(self) -> Self {
        self.means(Meaning::Text(Kind::Reasoning))
    }

    pub const fn tool(self) -> Self {
        self.means(Meaning::Text(Kind::Tool))
    }

    pub const fn model(self) -> Self {
        self.means(Meaning::Label(Label::Model, Reading::AsIs))
    }

    pub const fn is(self, field: Number) -> Self {
        self.read(field, Reading::AsIs)
    }

    pub const fn adds_to(self, field: Number) -> Self {
        self.read(field, Reading::Extra)
    }

    pub const fn read(self, field: Number, reading: Reading) -> Self {
        self.means(Meaning::Number(field, reading))
    }
}
