//! Facts about requests and sockets, and the turn that each is evidence for.

use ttft_sample::Label;
use ttft_stream::Kind;

use super::Probe;
use crate::chat::{self, Purpose};
use crate::exchange::{Exchange, Timing, Way, route};
use crate::fact::{Ending, Request, Transport};
use crate::turn::{Outcome, Stage, Turn};
use crate::{Id, MS, SECOND, Time};

/// WebKit's record of a request starts after its preflight, and a wrapper of `fetch` may hold one back.
const ENTRY_LAG: Time = 5 * SECOND;
/// The page's clock and that of Resource Timing are coarsened apart.
const CLOCK_SKEW: Time = 2 * MS;

/// The id of what the app feeds to a turn. The loader's own ids start at 1.
const FEED: Id = 0;

impl Probe {
    pub(super) fn request(&mut self, time: Time, request: &Request) {
        let mut exchange = Exchange::request(request, time);
        if request.is_matched {
            exchange.purpose = Purpose::Matched;
        }
        let (cause, body) = (self.cause(time), request.body.as_bytes());
        // A click since the request's end may be the user's own retry.
        let is_unprompted = |turn: &Turn| {
            let last_end = turn.exchanges.iter().filter_map(|it| it.end).map(|end| end.0).max();
            cause.is_none_or(|cause| {
                let prompt = &self.turns[cause];
                prompt.send <= turn.send
                    || Some(prompt.send + SECOND) < last_end && !prompt.is_message()
            })
        };
        let repeated = self.newest(&|turn| {
            (turn.is_followed_up_by(&exchange) || turn.is_retried_by(&exchange))
                && is_unprompted(turn)
        });
        exchange.follows_up = repeated.is_some();
        let owner = repeated.or_else(|| self.owner(time, &exchange, body)).or(cause);

        let is_asked_for = owner.is_some_and(|index| {
            let turn = &self.turns[index];
            turn.has_asked() || turn.field().is_some()
        });
        if !is_asked_for && chat::picks_up(request, &exchange.route, owner.is_some()) {
            return;
        }
        let index = owner.unwrap_or_else(|| self.open(request.id, time, None));
        self.chats.classify(&mut exchange, body, self.turns[index].input.as_ref());
        self.turns[index].add(exchange);
        if !request.is_get {
            self.reconsider(index, time);
        }
    }

    /// The turn that has a better claim to a request than the user's latest input.
    fn owner(&self, time: Time, exchange: &Exchange, body: &[u8]) -> Option<usize> {
        self.newest(&|turn| {
            let is_latest = Some(turn.send) >= self.last_input;
            let is_quoted = || {
                turn.field().is_some() && turn.input.as_ref().is_some_and(|it| it.is_sent_in(body))
            };
            // The stream of a job that the turn has started, or of its reply that broke off.
            let fetches_reply = exchange.way == Way::Get
                && (turn.has_call() && is_latest || turn.is_message())
                && match turn.stage() {
                    Stage::Ended(end) => end.outcome != Outcome::Ok && end.outcome != Outcome::Left,
                    _ => !turn.is_served() && !turn.has_own_stream(),
                };
            let is_for_app = turn.is_held()
                && is_latest
                && (turn.may_cause(time) || matches!(turn.stage(), Stage::Ended(_)));
            let is_late_send = !turn.is_served() && !turn.has_call() && is_quoted();
            fetches_reply
                || is_for_app
                || is_late_send
                    && self.cause(time).is_none_or(|it| self.turns[it].field().is_none())
        })
    }

    pub(super) fn body(&mut self, id: Id, time: Time, text: &str) {
        let Some(index) = self.newest(&|turn| turn.exchange(id).is_some()) else { return };
        let turn = &mut *self.turns[index];
        if let Some(exchange) = turn.exchanges.iter_mut().find(|exchange| exchange.id == id) {
            self.chats.classify(exchange, text.as_bytes(), turn.input.as_ref());
        }
        self.reconsider(index, time);
    }

    /// More is known of what the turn at `index` has sent.
    fn reconsider(&mut self, index: usize, time: Time) {
        match self.turns[index].take_parallel() {
            Some(parallel) => {
                let sibling = self.open_sibling(index, parallel.id, parallel.start.unwrap_or(time));
                self.turns[sibling].add(parallel);
            }
            None => self.take_over(index, time),
        }
    }

    pub(super) fn sent(&mut self, id: Id, time: Time, path: &str, bytes: &[u8]) {
        let quoted = self.newest(&|turn| {
            turn.field().is_some()
                && !turn.is_served()
                && turn.input.as_ref().is_some_and(|it| it.is_sent_in(bytes))
        });
        let Some(index) = quoted.or(self.cause(time)) else { return };
        let turn = &mut *self.turns[index];
        join(turn, id, Transport::WebSocket);
        let Some(socket) = turn.exchanges.iter_mut().find(|exchange| exchange.id == id) else {
            return;
        };
        // Until one holds the message, what was sent first may have been a heartbeat.
        if socket.purpose == Purpose::Unknown {
            self.chats.classify(socket, bytes, turn.input.as_ref());
            if socket.start.is_none() || socket.purpose != Purpose::Unknown {
                (socket.start, socket.route) = (Some(time), route::of(path));
            }
            self.take_over(index, time);
        }
    }

    /// Says whether it was only one more token of an answer.
    pub(super) fn chunk(&mut self, id: Id, time: Time, transport: Transport, bytes: &[u8]) -> bool {
        let Some((index, id)) = self.recipient(id, transport) else { return true };
        let page_was_stalled = self.tab.was_stalled(time);
        let Some(exchange) = self.turns[index].exchange_mut(id) else { return true };
        let (was_recognised, was_answering) =
            (exchange.decoder.is_recognised(), exchange.has_tokens());
        // An `EventSource` connects again by itself.
        if exchange.transport == Transport::EventSource && exchange.last_chunk.is_none() {
            exchange.end = None;
        }
        if !exchange.is_open() {
            return true;
        }
        exchange.receive(time, bytes, page_was_stalled, &mut self.wire);
        let is_routine = was_answering && exchange.is_open();
        if !was_recognised && exchange.decoder.is_recognised() && exchange.way == Way::Post {
            self.reconsider(index, time);
        }
        is_routine
    }

    /// The place of the turn that a chunk is for, and its id for the chunk's exchange.
    fn recipient(&mut self, id: Id, transport: Transport) -> Option<(usize, Id)> {
        if transport == Transport::App {
            let index = self
                .newest(&|turn| turn.is_called(id) && turn.app.is_none_or(|it| it.end.is_none()))?;
            join(&mut self.turns[index], FEED, transport);
            return Some((index, FEED));
        }
        let has = |turn: &Turn, test: fn(&Exchange) -> bool| turn.exchange(id).is_some_and(test);
        let replying = self.newest(&|turn| {
            has(turn, |it| {
                it.is_open()
                    && (it.has_tokens() || it.way == Way::Post && it.purpose > Purpose::Unknown)
            })
        });
        if let Some(index) = replying {
            return Some((index, id));
        }
        // Any other stream may outlive what opened it, and bring the reply to whatever was asked last.
        let opener = self.newest(&|turn| has(turn, Exchange::is_open));
        let asking = self.newest(&|turn| {
            let is_open = !matches!(turn.stage(), Stage::Ended(_)) && !turn.has_tokens();
            turn.has_asked() && !turn.is_aside && is_open
        });
        let is_taken = opener.is_some_and(|it| {
            has(&self.turns[it], |it| it.way == Way::Post) && self.turns[it].input.is_some()
        });
        let index = if is_taken {
            opener
        } else {
            asking.max(opener.filter(|it| !self.turns[*it].is_aside)).or(opener)
        }?;
        join(&mut self.turns[index], id, transport);
        Some((index, id))
    }

    pub(super) fn token(&mut self, turn: Id, time: Time, kind: Kind, text: &[u8]) {
        let page_was_stalled = self.tab.was_stalled(time);
        if let Some((index, id)) = self.recipient(turn, Transport::App)
            && let Some(feed) = self.turns[index].exchange_mut(id)
        {
            feed.receive_token(time, kind, text, page_was_stalled);
        }
    }

    pub(super) fn end(&mut self, id: Id, time: Time, ending: Ending) {
        let is_cut_off = ending == Ending::Failed && self.tab.is_unloading(time);
        for turn in &mut self.turns {
            turn.close(id, time, if is_cut_off { Ending::Aborted } else { ending });
        }
        self.look();
    }

    pub(super) fn end_feed(&mut self, turn: Id, time: Time) {
        if let Some(feed) = self.turn(turn).and_then(|turn| turn.exchange_mut(FEED)) {
            feed.close(time, Ending::Closed);
        }
        self.look();
    }

    pub(super) fn timing(&mut self, timing: Timing, protocol: &str, url: &str, metrics: &str) {
        // Entries carry no id. The request that started nearest, and has ended, is the likeliest.
        let (mut nearest, mut least) = (None, ENTRY_LAG);
        for exchange in self.turns.iter_mut().flat_map(|turn| &mut turn.exchanges) {
            let Some(start) = exchange.start.filter(|start| *start <= timing.start + CLOCK_SKEW)
            else {
                continue;
            };
            let distance =
                (timing.start - start).abs() + if exchange.is_open() { CLOCK_SKEW } else { 0 };
            if exchange.url == url && exchange.timing.is_none() && distance < least {
                (nearest, least) = (Some(exchange), distance);
            }
        }
        if let Some(exchange) = nearest {
            // In Firefox, only the lack of a protocol shows that a service worker has answered.
            let request_start = timing.request_start.filter(|_| !protocol.is_empty());
            exchange.timing = Some(Timing { request_start, ..timing });
            exchange.decoder.facts.set_label(Label::Protocol, protocol);
            exchange.read_metrics(metrics);
        }
    }
}

/// Has a turn listen to a stream that it did not open.
fn join(turn: &mut Turn, id: Id, transport: Transport) {
    if turn.exchange(id).is_none() {
        turn.add(Exchange::channel(id, transport));
    }
}
