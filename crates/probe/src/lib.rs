//! The probe: turns what a page saw into samples, and sees them delivered.
//!
//! The loader (`web/loader`) only takes time stamps and reports facts: a request began, bytes came,
//! this text appeared, that frame was painted. Every decision is made here. Since each fact carries
//! its own time, facts that were queued while this module downloaded give the same sample.
//!
//! `browser` is the only module that touches JavaScript; the rest also runs in native tests.
//!
//! Size shapes the style: there is no formatting, text stays in bytes, and an unknown time is NaN,
//! so that whatever is computed from it is unknown too.

#[cfg(target_arch = "wasm32")]
mod browser;
mod channel;
mod input;
pub mod network;
pub mod outbox;
mod pace;
mod paint;
mod probe;
pub mod request;
mod route;
pub mod sample;
mod server_timing;
mod turn;

pub use probe::Probe;

/// Milliseconds on the page's clock, or [`UNKNOWN`].
pub type Time = f64;
pub const UNKNOWN: Time = f64::NAN;

/// The loader's name for a request, or for a turn that the app started itself. Never 0.
pub type Id = u32;

fn is_known(time: Time) -> bool {
    !time.is_nan()
}

/// Sets a time that is not yet known.
fn keep_first(time: &mut Time, value: Time) {
    if time.is_nan() {
        *time = value;
    }
}
