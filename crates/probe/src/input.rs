//! Decides whether a click or Enter key led to a request. Browsers do not say, so this goes by time.

use crate::{Id, Time, UNKNOWN};

/// How long an app may take between an input and its request.
const PATIENCE: Time = 2000.0;
/// A request that starts this soon after the input, or after such a request ends, is preparation:
/// fetching a key, uploading a file, creating the conversation. It renews the patience.
const PREPARATION_GAP: Time = 250.0;
/// Long polling looks like endless preparation.
const LONGEST_PREPARATION: Time = 30_000.0;

pub struct Input {
    /// When the latest input happened.
    pub time: Time,
    /// When the app's sign of work appeared after it.
    pub feedback: Time,
    /// When the app last did something for it. Unknown once it has had its turn.
    active: Time,
    preparation: Id,
}

impl Input {
    pub const NONE: Self = Self::new(UNKNOWN, UNKNOWN);

    /// An input at `time`, which the page got to handle at `handled`.
    pub const fn new(time: Time, handled: Time) -> Self {
        Self { time, feedback: UNKNOWN, active: handled, preparation: 0 }
    }

    /// The time of the input that led to a request which starts `now`, if one did.
    pub fn cause_of(&mut self, request: Id, now: Time) -> Time {
        let idle = now - self.active;
        if idle < PREPARATION_GAP {
            self.preparation = request;
        }
        if idle < PATIENCE && now - self.time < LONGEST_PREPARATION { self.time } else { UNKNOWN }
    }

    /// A request that was no turn has been answered.
    pub fn answered(&mut self, request: Id, now: Time) {
        if request == self.preparation {
            self.active = now;
        }
    }

    /// A turn that began at `send` has had its reply. What follows, such as a request for the
    /// conversation's title, is not what the user waited for.
    pub fn spend(&mut self, send: Time) {
        if send == self.time {
            (self.active, self.preparation) = (UNKNOWN, 0);
        }
    }
}
