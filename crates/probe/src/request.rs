//! One request of a turn, or the app's own feed of a turn that it started itself.

use crate::network::Timing;
use crate::server_timing::ServerTiming;
use crate::{Id, Time, UNKNOWN, is_known, route};
use ttft_stream::{Decoder, Progress};

/// How a request ended. The loader uses the same numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Done,
    Failed,
    Aborted,
}

/// What the loader knows of a request when it starts.
#[derive(Clone, Default)]
pub struct Call {
    pub url: Vec<u8>,
    pub is_get: bool,
    pub is_cross_origin: bool,
    /// The URL matches the site's `match` patterns, so this is a chat whatever comes back.
    pub is_matched: bool,
    /// It looks like a chat request, which is all there is to go by if no reply ever comes.
    pub looks_like_chat: bool,
    pub body_bytes: f64,
}

pub(crate) struct Request {
    pub id: Id,
    /// Its channel has passed to another turn, and with it the id.
    pub is_released: bool,
    pub call: Call,
    pub route: Vec<u8>,
    pub start: Time,
    pub headers_at: Time,
    /// The response has a stated length, so it was complete before it was sent.
    pub is_sized: bool,
    pub status: u32,
    pub last_event: Time,
    pub end: Time,
    pub ending: Ending,
    /// A stream that was open before the turn, and may outlive it.
    pub is_channel: bool,
    pub decoder: Decoder,
    pub server: ServerTiming,
    pub timing: Option<Timing>,
}

impl Request {
    pub fn new(id: Id, start: Time, call: Call) -> Box<Self> {
        Box::new(Self {
            id,
            is_released: false,
            route: route::of(&call.url),
            call,
            start,
            headers_at: UNKNOWN,
            is_sized: false,
            status: 0,
            last_event: UNKNOWN,
            end: UNKNOWN,
            ending: Ending::Done,
            is_channel: false,
            decoder: Decoder::default(),
            server: ServerTiming::new(),
            timing: None,
        })
    }

    /// Whether this stands for `startTurn()` and not for a request.
    pub fn is_manual(&self) -> bool {
        self.call.url.is_empty()
    }

    pub fn is_running(&self) -> bool {
        !is_known(self.end)
    }

    /// Whether the body has shown itself to come in parts.
    pub fn is_streaming(&self) -> bool {
        if self.decoder.is_plain_text() { !self.is_sized } else { self.decoder.is_sequence() }
    }

    pub fn close(&mut self, time: Time, ending: Ending) {
        if self.is_running() {
            self.end = time;
            self.ending = match self.decoder.progress() {
                _ if self.decoder.failed() || self.status >= 400 => Ending::Failed,
                Progress::Generating => ending,
                // Clients hang up once they have what they came for. Only the app can still object.
                _ if self.is_manual() => ending,
                _ => Ending::Done,
            };
        }
    }

    /// Whether it failed in a way that clients try again by themselves.
    pub fn may_be_retried(&self) -> bool {
        self.ending == Ending::Failed && matches!(self.status, 0 | 408 | 409 | 429 | 500..)
    }
}
