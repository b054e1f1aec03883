//! Facts about requests and sockets.

use ttft_sample::Label;
use ttft_stream::Kind;

use super::Probe;
use crate::chat;
use crate::exchange::{Exchange, Purpose, Way, route};
use crate::fact::{Ending, Request, Timing, Transport};
use crate::{Id, MS, SECOND, Time};

/// WebKit's record of a request starts after its preflight, and a wrapper of `fetch` may hold one back.
const ENTRY_LAG: Time = 5 * SECOND;
/// The page's clock and that of Resource Timing are coarsened apart.
const CLOCK_SKEW: Time = 2 * MS;

/// The id of what the app feeds to a turn. The loader's own ids start at 1.
const FEED: Id = 0;

impl Probe {
    pub(super) fn request(&mut self, time: Time, request: &Request) {
        let (mut exchange, body) = (Exchange::request(request, time), request.body.as_bytes());
        let repeated = self.repeated_by(time, &exchange);
        exchange.follows_up = repeated.is_some();
        self.turns.iter_mut().for_each(|turn| turn.begin_errand(request.id, time));
        let owner = repeated.or_else(|| self.owner(time, &exchange, body));
        let is_asked_for = owner
            .map(|index| &self.turns[index])
            .is_some_and(|turn| turn.has_asked() || turn.field().is_some());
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
        let Some(index) = self.sender_of(bytes).or(self.cause(time)) else { return };
        let turn = &mut *self.turns[index];
        turn.join(id, Transport::WebSocket);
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
        let page_was_stalled = self.tab.was_stalled(time);
        let Some((index, id)) = self.recipient(id, transport) else { return true };
        let Some(exchange) = self.turns[index].join(id, transport) else { return true };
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
    fn recipient(&self, id: Id, transport: Transport) -> Option<(usize, Id)> {
        Some(match transport {
            Transport::App => {
                (self.newest(&|turn| turn.is_called(id) && !turn.is_closed_by_app())?, FEED)
            }
            _ => (self.listener(id)?, id),
        })
    }

    pub(super) fn token(&mut self, turn: Id, time: Time, kind: Kind, text: &[u8]) {
        let page_was_stalled = self.tab.was_stalled(time);
        if let Some((index, id)) = self.recipient(turn, Transport::App)
            && let Some(feed) = self.turns[index].join(id, Transport::App)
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
