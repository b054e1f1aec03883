//! Decides whether a click or Enter key led to a request. Browsers do not say, so this goes by time.

use crate::{Id, MS, Time};
use bytemuck::Zeroable;

/// How long an app may take between an input and its request.
const PATIENCE: Time = 2000 * MS;
/// A request that starts this soon after the input, or after such a request ends, is preparation:
/// fetching a key, uploading a file, creating the conversation. It renews the patience.
const PREPARATION_GAP: Time = 250 * MS;
/// Long polling looks like endless preparation.
const LONGEST_PREPARATION: Time = 30_000 * MS;

#[derive(Zeroable)]
#[repr(C)]
pub struct Input {
    /// When the latest input happened.
    pub time: Time,
    /// When the app's sign of work appeared after it.
    pub feedback: Time,
    /// Until when a request counts as its effect.
    expiry: Time,
    preparation: Id,
}

impl Input {
    /// An input at `time`, which the page got to handle at `handled`.
    pub fn new(time: Time, handled: Time) -> Self {
        Self { time, feedback: 0, expiry: handled + PATIENCE, preparation: 0 }
    }

    /// Whether it led to `request`, which starts `now`.
    pub fn causes(&mut self, request: Id, now: Time) -> bool {
        if now < self.expiry - PATIENCE + PREPARATION_GAP {
            self.preparation = request;
        }
        now < self.expiry && now < self.time + LONGEST_PREPARATION
    }

    pub fn request_ended(&mut self, request: Id, now: Time) {
        if request == self.preparation {
            self.expiry = now + PATIENCE;
        }
    }

    /// A turn that began at `send` has had its reply. What follows, such as a request for the
    /// conversation's title, is not what the user waited for.
    pub fn spend(&mut self, send: Time) {
        if send == self.time {
            (self.expiry, self.preparation) = (0, 0);
        }
    }
}
