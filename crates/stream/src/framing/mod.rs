//! Finds where the JSON values are in a body.

mod frames;
mod lines;
mod opening;

pub use frames::{Frames, decode_base64};
pub use lines::Lines;
pub use opening::Opening;

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// Lines of `name: value`: server-sent events and the AI SDK's data stream.
    Fields,
    /// JSON values one after another, alone or in an array.
    Json,
    /// Amazon's event stream.
    Binary,
    Text,
}
