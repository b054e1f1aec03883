//! Finds where the JSON values are in a body.

mod frames;
mod lines;
mod opening;

use bytemuck::Zeroable;
pub use frames::Frames;
pub use lines::Lines;
pub use opening::Opening;

#[derive(Clone, Copy, PartialEq, Zeroable)]
#[repr(u8)]
pub enum Framing {
    Undecided,
    /// Lines of `name: value`, as in server-sent events and the AI SDK's data stream, or a JSON array.
    Fields,
    /// One JSON value, or one after another.
    Json,
    /// Amazon's event stream.
    Binary,
    Text,
}
