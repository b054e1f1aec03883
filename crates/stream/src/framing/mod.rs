//! Finds where the JSON values are in a body.

mod frames;
mod lines;
mod opening;

use crate::hash::Hash;
use frames::Frames;
pub use lines::Lines;
use opening::Opening;

pub enum Framing {
    Undecided(Opening),
    /// Lines of `name: value`, as in server-sent events and the AI SDK's data stream, or a JSON array.
    Events(Lines),
    /// One JSON value, or one after another.
    Json(Lines),
    /// Amazon's event stream.
    Binary(Frames),
    Text,
}

impl Default for Framing {
    fn default() -> Self {
        Self::Undecided(Opening::default())
    }
}

/// What a framing has come upon.
pub enum Signal {
    /// The scanner holds a complete value. `name` is the pattern of the event's name, if it has one.
    Event {
        name: Hash,
    },
    Failed,
    Closed,
}
