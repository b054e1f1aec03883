//! The language that formats are written in: this value, beside that one, means this.
//!
//! Paths are hashed at compile time, so that the probe carries four bytes for each and compares
//! integers. A path leaves out array indexes: `choices.delta.content`.

use crate::Kind;
use crate::text::Hash;
use ttft_sample::{Label, Number};

/// How a value becomes a field of the sample.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    AsIs,
    /// A part that the provider counts outside the field, added to what the same event said of it.
    Extra,
    /// Input and output tokens together, which shows whether the output count leaves out reasoning.
    Total,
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
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub path: Hash,
    /// A `key` or `key=value` that must stand in the same object. Empty if there is no condition.
    pub condition: Hash,
    pub meaning: Meaning,
    /// The format that a match gives away, as its place in the list, counted from 1. 0 for none.
    pub identifies: u8,
}

pub struct Format {
    pub name: &'static str,
    /// In order of precedence: an event's text of each kind comes from the first rule that finds any.
    pub rules: &'static [Rule],
}

/// Starts a rule about the values at `path`.
pub const fn at(path: &str) -> Rule {
    Rule { path: Hash::EMPTY, condition: Hash::EMPTY, meaning: Meaning::Signature, identifies: 0 }
        .then(path)
}

/// Starts a rule about events whose `type` is `name`.
pub const fn of_type(name: &str) -> Rule {
    at("type").when_type(name)
}

impl Rule {
    pub fn is_conditional(&self) -> bool {
        self.condition != Hash::EMPTY
    }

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
        Self { identifies: 1, ..self }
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
