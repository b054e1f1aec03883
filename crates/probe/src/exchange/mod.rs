//! One request with its response, or a turn's share of a stream that outlives it.

mod pace;
mod parts;
pub mod route;
mod server_timing;
mod timing;
mod tokens;
mod unseen;

use alloc::string::String;

pub use pace::Pace;
pub use parts::{Part, Parts};
pub use tokens::{Opening, Tokens};
use ttft_stream::text::is_blank;
use ttft_stream::{Decoder, Found, Kind, Progress};

use crate::fact::{Ending, Request, Response, Timing, Transport};
use crate::wire::{Arrival, Wire, reports_failure};
use crate::{Id, Time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// A request with a body. What it brings is for its own turn.
    Post,
    /// A request that only listens. It may stay open for later turns.
    Get,
    /// A socket or stream that was open before the turn, or the app's own feed.
    Channel,
}

/// What a request is for, from the least telling to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Unknown,
    /// It holds what the user typed, as a comment or a search also would.
    CarriesMessage,
    /// Its route has been part of a turn on this page.
    KnownRoute,
    /// Its body is a request to a model.
    AsksModel,
    Matched,
}

pub struct Exchange {
    pub id: Id,
    pub transport: Transport,
    pub way: Way,
    pub purpose: Purpose,
    /// When the page sent on it. On a channel it may only listen.
    pub start: Option<Time>,
    pub route: String,
    pub url: String,
    pub body_bytes: Option<u32>,
    pub is_cross_origin: bool,
    /// It repeats a request that went wrong, or brings a tool's result.
    pub follows_up: bool,
    /// Its route has brought a reply before.
    pub is_reply_expected: bool,

    pub response: Option<(Time, Response)>,
    pub timing: Option<Timing>,
    /// The server's own time until its headers, in milliseconds.
    pub time_to_headers: Option<f64>,
    chunks: u32,
    first_chunk: Option<Time>,
    pub last_chunk: Option<Time>,
    pub decoder: Decoder,
    pub tokens: Tokens,
    /// When a message of no known format last said that something failed.
    pub failure_sign: Option<Time>,
    pub end: Option<(Time, Ending)>,
}

impl Exchange {
    pub fn channel(id: Id, transport: Transport) -> Self {
        Self {
            id,
            transport,
            way: Way::Channel,
            purpose: Purpose::Unknown,
            start: None,
            route: String::new(),
            url: String::new(),
            body_bytes: None,
            is_cross_origin: false,
            follows_up: false,
            is_reply_expected: false,
            response: None,
            timing: None,
            time_to_headers: None,
            chunks: 0,
            first_chunk: None,
            last_chunk: None,
            // Midway, a stream's first bytes would say nothing about its framing.
            decoder: if transport == Transport::App {
                Decoder::default()
            } else {
                Decoder::of_events()
            },
            tokens: Tokens::default(),
            failure_sign: None,
            end: None,
        }
    }

    pub fn request(request: &Request, time: Time) -> Self {
        Self {
            way: if request.is_get { Way::Get } else { Way::Post },
            purpose: if request.is_matched { Purpose::Matched } else { Purpose::Unknown },
            start: Some(time),
            route: route::of(request.path),
            url: request.url.into(),
            body_bytes: request.body_bytes,
            is_cross_origin: request.is_cross_origin,
            decoder: Decoder::default(),
            ..Self::channel(request.id, request.transport)
        }
    }

    pub fn read_metrics(&mut self, header: &str) {
        let time_to_headers = server_timing::read(header, &mut self.decoder.facts);
        self.time_to_headers = time_to_headers.or(self.time_to_headers);
    }

    pub fn receive(&mut self, time: Time, bytes: &[u8], page_was_stalled: bool, wire: &mut Wire) {
        let arrival = Arrival::new(self.id, time);
        let sink = &mut |found: Found| self.tokens.take(found, arrival, page_was_stalled);
        // Each chunk of plain text is an event.
        sink(Found::Event);
        if self.transport == Transport::WebSocket && !bytes.starts_with(b"data:") {
            // A protocol such as socket.io's puts its own words around the app's JSON.
            let json = bytes.iter().position(|byte| *byte == b'{').and_then(|at| bytes.get(at..));
            self.decoder.feed(b"data:", sink);
            self.decoder.feed(json.unwrap_or(bytes), sink);
            self.decoder.feed(b"\n\n", sink);
        } else {
            self.decoder.feed(bytes, sink);
        }
        if !is_blank(bytes) {
            self.first_chunk.get_or_insert(time);
        }
        self.date_plain_text();
        (self.chunks, self.last_chunk) = (self.chunks.saturating_add(1), Some(time));
        // Decoded words go there too, or another turn could take them for its own.
        if !(self.has_tokens() && self.tokens.is_into_answer()) {
            wire.add(arrival, bytes);
            let may_report = self.is_stream() && !self.decoder.is_plain_text();
            if may_report && !self.decoder.is_recognised() && reports_failure(bytes) {
                self.failure_sign = Some(time);
            }
        }
        let is_over = self.decoder.progress() == Progress::Closed || self.decoder.failed();
        // The stream may stay open for the next reply.
        if is_over && self.way != Way::Post && self.decoder.is_recognised() {
            self.close(time, Ending::Done);
        }
    }

    /// Takes text that the app has decoded itself.
    pub fn receive_token(&mut self, time: Time, kind: Kind, text: &[u8], page_was_stalled: bool) {
        for found in [Found::Event, Found::Text(kind, text)] {
            self.tokens.take(found, Arrival::new(self.id, time), page_was_stalled);
        }
        // Such text may be a call's arguments, so it is no name.
        let parts = &mut self.tokens.parts;
        if kind == Kind::Tool && parts.list.last().is_none_or(|last| last.kind != kind) {
            parts.call(None, &[], time);
        }
    }

    pub fn close(&mut self, time: Time, ending: Ending) {
        if self.end.is_none() {
            let arrival = Arrival::new(self.id, time);
            self.decoder.finish(&mut |found| self.tokens.take(found, arrival, false));
            self.date_plain_text();
            self.end = Some((time, ending));
        }
    }

    /// The decoder holds back a text's first bytes until they cannot be those of a framing.
    fn date_plain_text(&mut self) {
        if let (Some(opening), Some(time)) = (self.tokens.openings.first_mut(), self.first_chunk)
            && self.decoder.is_plain_text()
        {
            opening.arrival.time = time;
            self.tokens.parts.list.iter_mut().take(1).for_each(|part| part.start = time);
        }
    }

    pub fn status(&self) -> Option<u32> {
        self.response.map(|(_, response)| response.status)
    }

    /// Whether its request or its reply shows that a model is behind it.
    pub fn is_for_model(&self) -> bool {
        self.purpose >= Purpose::AsksModel || self.decoder.is_recognised()
    }

    pub fn is_open(&self) -> bool {
        self.end.is_none()
    }

    pub fn has_failed(&self) -> bool {
        self.status() >= Some(400)
            || matches!(self.end, Some((_, Ending::Failed | Ending::TimedOut)))
    }

    pub fn was_aborted(&self) -> bool {
        matches!(self.end, Some((_, Ending::Aborted)))
    }

    /// Whether its bytes are seen as they come.
    pub fn is_read(&self) -> bool {
        self.way == Way::Channel || self.response.is_some_and(|(_, response)| response.is_read)
    }

    /// Whether it comes in parts, unlike a whole reply or the id of a job.
    pub fn is_stream(&self) -> bool {
        let has_length = self.response.is_some_and(|(_, response)| response.has_length);
        let is_in_parts = match self.decoder.is_plain_text() {
            true => !has_length && (self.chunks > 1 || self.purpose == Purpose::Matched),
            false => {
                self.decoder.is_streamed() || self.response.is_some_and(|it| it.1.has_stream_type)
            }
        };
        is_in_parts || self.way == Way::Channel
    }

    /// Whether tokens were decoded. Plain text may be anything, unless the site or the app vouches for it.
    pub fn has_tokens(&self) -> bool {
        let is_vouched_for = self.transport == Transport::App
            || self.purpose == Purpose::Matched && self.is_stream();
        !self.tokens.openings.is_empty() && (self.decoder.is_recognised() || is_vouched_for)
    }
}
