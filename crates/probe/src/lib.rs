//! The probe: turns what a page saw into samples, and sees them delivered.
//!
//! The loader (`web/loader`) only takes time stamps and reports facts: a request began, bytes came,
//! this text appeared, that frame was painted. Every decision is made here. Since each fact carries
//! its own time, facts that were queued while this module downloaded give the same sample.
//!
//! `browser` is the only module that touches JavaScript; the rest also runs in native tests.
//!
//! Size shapes the style: there is no formatting, text stays in fixed buffers of bytes, and
//! everything starts as zeros.

#[cfg(target_arch = "wasm32")]
mod browser;
mod input;
mod json;
mod labels;
mod network;
mod outbox;
mod pace;
mod paint;
mod probe;
mod route;
mod server_timing;
mod turn;

pub use network::Timing;
pub use outbox::Outbox;
pub use probe::Probe;
pub use turn::{Call, Ending};

/// Tenths of a millisecond on the page's clock, so that phases add up exactly. 0 is "not known".
pub type Time = i64;
pub const MS: Time = 10;
/// Later than any deadline.
pub const NEVER: Time = 1 << 48;

/// The loader's name for a request, or for a turn that the app started itself. 0 is "none".
pub type Id = u32;

/// Sets a time that is not yet known.
fn keep_first(time: &mut Time, value: Time) {
    if *time == 0 {
        *time = value;
    }
}

/// Sets a duration. One that is measured to an unknown time comes out negative, and is not sent.
#[inline(never)]
fn set_duration(facts: &mut ttft_stream::Facts, field: ttft_sample::Number, duration: Time) {
    facts.set_number(field, duration as f64 / MS as f64);
}
