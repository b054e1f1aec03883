//! What the core has the loader do. `web/loader/src/host.ts` is the other side.

use crate::{Id, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Attend(Attention),
    /// Call [`crate::Probe::settle`] then, in place of any earlier such time.
    WakeAt(Time),
    /// Send a beacon, and report how it was [answered](crate::Fact::Answered). The page is told of a new sample.
    Post {
        beacon: Id,
        body: &'a str,
        is_new: bool,
    },
    /// Tell the page's developer.
    Warn(&'a str),
}

/// How much the loader must report beyond inputs and requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attention {
    Nothing,
    /// What streams and sockets bring.
    Wire,
    /// The page's text too, whenever the page changes.
    Changes,
    /// The same in every frame, so that a first paint is timed exactly.
    Page,
}
