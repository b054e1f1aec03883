//! Which of the page's text is the reply: by its decoded tokens, or else by how text behaves.
//!
//! Both choose with hindsight. Each frame may change their mind, until the reply has gone on far enough
//! to settle it.

pub mod by_growth;
pub mod by_tokens;
mod likeness;

use ttft_stream::Kind;

use crate::wire::Arrival;
use crate::{Id, Time};

/// The first paint of a reply, or of one kind of its tokens.
#[derive(Clone, Copy)]
pub struct Paint {
    pub time: Time,
    pub kind: Kind,
    /// When and where that text had come. Unknown if the page alone has shown it.
    pub arrival: Option<Arrival>,
    /// Nothing that follows can change it.
    pub is_settled: bool,
    /// It will be settled then, if nothing better has been shown.
    pub settles_at: Option<Time>,
    /// The look of its block, if it was found on the page.
    pub look: Option<Id>,
}
