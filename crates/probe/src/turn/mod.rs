//! A turn: one message sent and its reply, over one or more requests.

mod ending;
mod measure;

use crate::pace::Pace;
use crate::paint::Tracks;
use crate::request::{Ending, Request};
use crate::sample::Sample;
use crate::{Id, Time, UNKNOWN, is_known};
use ttft_stream::text::is_blank;
use ttft_stream::{Found, Kind};

/// A turn takes no more requests than this, so that an agent that loops costs bounded memory.
const REQUESTS: usize = 100;

pub struct Turn {
    pub send: Time,
    pub had_input: bool,
    /// Its place among the page's turns. Every request starts as a turn, with 0 until it proves one.
    pub number: u32,
    /// A stream that is open but waits for no reply.
    pub is_idle: bool,
    /// Never empty. Boxed, because they are large and move between turns.
    #[allow(clippy::vec_box)]
    pub requests: Vec<Box<Request>>,
    pub tracks: Tracks,
    pub feedback: Time,
    /// When the tab was first hidden during the turn.
    pub hidden_at: Time,
    /// When the user left the page.
    pub left_at: Time,
    pub labels: Sample,
    pace: Pace,
    /// Whether the tokens come from the app, once any have come. An app may feed what the probe also
    /// sees in a request, and they must not count twice.
    fed_by_app: Option<bool>,
}

impl Turn {
    /// A turn that `request` begins. `input` is when the user caused it, if known.
    pub fn new(request: Box<Request>, input: Time) -> Box<Self> {
        Box::new(Self {
            send: input.min(request.start),
            had_input: is_known(input),
            number: 0,
            is_idle: false,
            requests: vec![request],
            tracks: Tracks::default(),
            feedback: UNKNOWN,
            hidden_at: UNKNOWN,
            left_at: UNKNOWN,
            labels: Sample::default(),
            pace: Pace::new(),
            fed_by_app: None,
        })
    }

    pub fn is_confirmed(&self) -> bool {
        self.number > 0
    }

    pub fn has(&self, id: Id) -> bool {
        self.requests.iter().any(|request| request.id == id && !request.is_released)
    }

    /// The id by which the app knows the turn.
    pub fn handle(&self) -> Id {
        self.manual().unwrap_or(self.last()).id
    }

    pub fn request(&mut self, id: Id) -> Option<&mut Request> {
        self.requests.iter_mut().find(|request| request.id == id).map(Box::as_mut)
    }

    /// The app's own handle on the turn, if it started it.
    fn manual(&self) -> Option<&Request> {
        self.requests.iter().find(|request| request.is_manual()).map(Box::as_ref)
    }

    /// The first request on the network, or else the app's handle.
    pub fn first(&self) -> &Request {
        self.requests.iter().find(|request| !request.is_manual()).unwrap_or(&self.requests[0])
    }

    /// The latest request on the network, or else the app's handle.
    fn last(&self) -> &Request {
        self.requests.iter().rfind(|request| !request.is_manual()).unwrap_or(&self.requests[0])
    }

    /// Decodes a chunk of request `id`, or with `None` its end.
    pub fn read(&mut self, id: Id, time: Time, chunk: Option<&[u8]>, page_was_stalled: bool) {
        let Some(request) =
            self.requests.iter_mut().find(|request| request.id == id && request.is_running())
        else {
            return;
        };
        let (is_manual, events) = (request.is_manual(), request.decoder.events());
        let mut is_counted = false;
        let mut sink = |found: Found| match found {
            Found::Event => is_counted = false,
            Found::Unknown { source, text } if self.fed_by_app.is_none() => {
                self.tracks.add(None, source, text, time)
            }
            Found::Text(kind, text) if self.fed_by_app.is_none_or(|by_app| by_app == is_manual) => {
                self.tracks.add(Some(kind), 0, text, time);
                if !is_blank(text) && !core::mem::replace(&mut is_counted, true) {
                    self.fed_by_app = Some(is_manual);
                    self.pace.token_event(time, page_was_stalled);
                }
            }
            Found::AnswerWasReasoning => self.tracks.answer_was_reasoning(),
            _ => {}
        };
        match chunk {
            Some(chunk) => request.decoder.feed(chunk, &mut sink),
            None => request.decoder.finish(&mut sink),
        }
        if request.decoder.events() > events {
            request.last_event = time;
        }
    }

    /// Whether `next` belongs to this turn. `latest_input` tells whether the user has acted since.
    pub fn is_continued_by(&self, next: &Request, latest_input: Time) -> bool {
        let last = self.last();
        let is_chat = |request: &Request| request.call.is_matched || request.call.looks_like_chat;
        let acted_since = |time: Time| latest_input > time;
        let is_waiting = !self.tracks.has_token() && !acted_since(last.start);
        if self.is_idle || self.requests.len() >= REQUESTS {
            return false;
        }
        if next.is_manual() {
            // `startTurn()` just after the request.
            let is_young = self.tracks.first_shown().is_none()
                && !acted_since(last.start)
                && last.is_running();
            return self.manual().is_none() && (is_chat(last) || self.is_confirmed()) && is_young;
        }
        if let Some(manual) = self.manual() {
            let is_free = last.is_manual() || !last.is_running() || next.call.is_get;
            return manual.is_running()
                && is_chat(next)
                && is_free
                && self.fed_by_app != Some(true)
                && !acted_since(last.end.max(last.start));
        }
        let is_again = next.route == last.route && !acted_since(last.end);
        let is_done = !last.is_running() && last.ending == Ending::Done;
        let brings_tool_result = is_done && last.decoder.calls_tool() && is_again;
        let is_retry = last.may_be_retried()
            && is_again
            && next.call.body_bytes.to_bits() == last.call.body_bytes.to_bits();
        // One request starts the job and another fetches its stream.
        let fetches_reply = is_waiting
            && last.call.is_matched
            && next.call.is_matched
            && (is_done
                || last.is_running()
                    && !last.call.is_get
                    && next.call.is_get
                    && !last.is_streaming());
        self.is_confirmed() && (brings_tool_result || is_retry || fetches_reply)
    }

    /// A token that the app has decoded itself.
    pub fn token(&mut self, kind: Kind, text: &[u8], time: Time, page_was_stalled: bool) {
        if self.fed_by_app != Some(false) {
            self.tracks.add(Some(kind), 0, text, time);
            if !is_blank(text) {
                self.fed_by_app = Some(true);
                self.pace.token_event(time, page_was_stalled);
            }
        }
    }

    /// Whether the page must be watched for this turn's text.
    pub fn awaits_paint(&self) -> bool {
        let is_expected =
            self.is_confirmed() || !self.tracks.0.is_empty() && self.first().call.is_matched;
        is_expected
            && !self.is_idle
            && !is_known(self.hidden_at)
            && self.tracks.shown_answer().is_none()
    }
}
