//! Streams that stay open and carry the replies to requests made beside them.

use crate::request::{Ending, Request};
use crate::turn::Turn;
use crate::{Time, UNKNOWN};

/// A stream with nothing on it for this long was not opened for the request that comes now.
const UNRELATED_AFTER: Time = 1000.0;

impl Turn {
    /// Whether this is a GET that no request came before.
    pub fn is_only_a_get(&self) -> bool {
        self.requests.len() == 1 && self.first().call.is_get
    }

    /// Hands over the stream that this turn holds open, if it has no more use for it and `next` may.
    pub fn yield_channel(&mut self, next: &Turn) -> Option<Box<Request>> {
        let is_unrelated =
            next.send - self.send > UNRELATED_AFTER || next.had_input && next.send != self.send;
        let is_unused = self.is_only_a_get() && !self.tracks.has_token() && is_unrelated;
        let has_served = self.tracks.shown_answer().is_some()
            && self.requests.iter().any(|request| request.is_channel);
        self.is_idle |= is_unused;
        if self.is_idle || has_served { self.release_channel(next.send) } else { None }
    }

    /// Ends this turn's part in its open stream, and returns the stream for another turn to use.
    pub fn release_channel(&mut self, now: Time) -> Option<Box<Request>> {
        let is_open = |request: &&mut Box<Request>| {
            request.is_running() && request.call.is_get && request.call.is_matched
        };
        let request = self.requests.iter_mut().find(is_open)?;
        request.close(request.last_event.min(now), Ending::Done);
        request.is_released = true;
        let mut channel = Request::new(request.id, now, request.call.clone());
        channel.is_channel = true;
        // It is taken up midway, where its first bytes would say nothing about its framing.
        channel.decoder.feed(b":\n", &mut |_| {});
        Some(channel)
    }

    /// Keeps an open stream while no turn needs it.
    pub fn idle(channel: Box<Request>) -> Box<Self> {
        let mut turn = Self::new(channel, UNKNOWN);
        turn.is_idle = true;
        turn
    }
}
