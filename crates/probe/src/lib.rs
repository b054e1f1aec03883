//! The probe's core: facts about a page go in, and commands and samples come out.
//!
//! The loader (`web/loader`) reports what it sees, each [`Fact`] with its time: the user pressed Enter,
//! a request began, bytes came, this text was painted. The core has no browser and no clock, so facts
//! that waited for its download, or that a test replays, give the same samples.
//!
//! | Module | Answers |
//! |---|---|
//! | `probe` | Which turn does a fact belong to? |
//! | `turn` | How far has the turn come, how did it end, and what are its figures? |
//! | `exchange` | What did one request or socket bring? |
//! | `page`, `wire` | Which text was painted, and which came over the network? |
//! | `evidence` | Which of that text is the reply? |
//! | `chat` | Is this a chat at all? |
#![no_std]

extern crate alloc;

mod chat;
mod command;
mod evidence;
mod exchange;
mod fact;
mod input;
mod outbox;
mod page;
mod probe;
mod sample;
#[cfg(target_arch = "wasm32")]
mod shell;
mod turn;
mod wire;
mod words;

pub use command::{Attention, Command};
pub use fact::{Ending, Fact, Request, Response, Timing, Transport};
pub use probe::Probe;

/// Tenths of a millisecond on the page's clock, so that phases add up exactly.
pub type Time = i64;
pub const MS: Time = 10;
pub const SECOND: Time = 1000 * MS;

/// The loader's name for an input, a request, a socket, an element or a turn that the app started.
pub type Id = u32;

/// Takes a value of `performance.now()`.
pub fn time_of(milliseconds: f64) -> Time {
    // No page lives for a century, and the bound keeps sums of times from overflowing.
    (milliseconds.min(3e12) * MS as f64 + 0.5) as Time
}

fn milliseconds(duration: Time) -> f64 {
    duration as f64 / MS as f64
}
