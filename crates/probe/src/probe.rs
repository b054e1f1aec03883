//! A page's open turns, and which of them each fact belongs to.

use crate::input::Input;
use crate::network::Timing;
use crate::paint::{Departed, Node, Track};
use crate::request::{Call, Ending, Request};
use crate::sample::Sample;
use crate::turn::Turn;
use crate::{Id, Time, UNKNOWN, is_known, keep_first};
use ttft_stream::{Kind, Progress};

const TURNS: usize = 100;
const ROUTES: usize = 32;
/// A stream that has not given its format away after this many events is no chat.
const EVENTS_TO_RECOGNISE: u32 = 20;
/// On the way out of a page, browsers hide it and break its requests before they say that it is going.
const LEAVING: Time = 500.0;

pub struct Probe {
    /// The labels that later turns start with.
    pub labels: Sample,
    #[allow(clippy::vec_box, reason = "moving a turn then costs less code")]
    turns: Vec<Box<Turn>>,
    confirmed: u32,
    input: Input,
    /// Routes on which a POST has streamed a reply.
    chat_routes: Vec<Vec<u8>>,
    departed: Departed,
    hidden_at: Time,
    unloading_at: Time,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            labels: Sample::default(),
            turns: Vec::new(),
            confirmed: 0,
            input: Input::NONE,
            chat_routes: Vec::new(),
            departed: Departed::default(),
            hidden_at: UNKNOWN,
            unloading_at: UNKNOWN,
        }
    }
}

/// Requests.
impl Probe {
    /// A request starts. With an empty `call`, the app starts a turn.
    pub fn request(&mut self, id: Id, time: Time, mut call: Call) {
        let cause = self.input.cause_of(id, time);
        call.looks_like_chat |=
            !call.is_get && self.chat_routes.contains(&crate::route::of(&call.url));
        let request = Request::new(id, time, call);
        if let Some(turn) =
            self.turns.iter_mut().rfind(|turn| turn.is_continued_by(&request, self.input.time))
        {
            turn.requests.push(request);
        } else {
            self.open(Turn::new(request, cause));
        }
        self.review(id, time);
    }

    fn open(&mut self, mut turn: Box<Turn>) {
        turn.labels = self.labels.clone();
        turn.hidden_at = self.hidden_at;
        if turn.had_input {
            turn.feedback = self.input.feedback;
        }
        if turn.first().call.is_matched
            && !turn.is_only_a_get()
            && let Some(channel) =
                self.turns.iter_mut().find_map(|other| other.yield_channel(&turn))
        {
            turn.requests.push(channel);
        }
        if self.turns.len() == TURNS {
            let bystander = self
                .turns
                .iter()
                .position(|turn| !turn.is_confirmed() && !turn.first().call.looks_like_chat);
            self.turns.remove(bystander.unwrap_or(0));
        }
        self.turns.push(turn);
    }

    /// A response's headers have come, at a `time` that is unknown if the browser reports them late.
    pub fn response(&mut self, id: Id, time: Time, status: u32, is_sized: bool) {
        if let Some(request) = self.request_mut(id) {
            (request.headers_at, request.status, request.is_sized) = (time, status, is_sized);
            if is_sized {
                request.decoder.doubt_plain_text();
            }
        }
    }

    /// The `Server-Timing` and `traceparent` headers of a request or its response.
    pub fn headers(&mut self, id: Id, server_timing: &[u8], traceparent: &[u8]) {
        if let Some(request) = self.request_mut(id) {
            request.server.read_traceparent(traceparent);
            request.server.read(server_timing);
        }
    }

    pub fn bytes(&mut self, id: Id, time: Time, chunk: &[u8], page_was_stalled: bool) {
        if let Some(turn) = self.turn_mut(id).filter(|turn| !turn.is_idle) {
            turn.read(id, time, Some(chunk), page_was_stalled);
            self.review(id, time);
        }
    }

    pub fn token(&mut self, id: Id, time: Time, kind: Kind, text: &[u8], page_was_stalled: bool) {
        if let Some(turn) = self.turn_mut(id) {
            turn.token(kind, text, time, page_was_stalled);
        }
    }

    pub fn end(&mut self, id: Id, time: Time, mut ending: Ending) {
        if ending == Ending::Failed && time - self.unloading_at < LEAVING {
            ending = Ending::Aborted;
        }
        if let Some(turn) = self.turn_mut(id) {
            turn.read(id, time, None, false);
            turn.requests
                .iter_mut()
                .filter(|request| request.id == id)
                .for_each(|request| request.close(time, ending));
            let (send, was_served) = (turn.send, turn.tracks.has_token());
            if was_served {
                self.input.spend(send);
            }
            self.review(id, time);
        }
        self.input.answered(id, time);
    }

    /// Takes the Resource Timing entry of a request to `url`, and says which request that is.
    pub fn timing(&mut self, url: &[u8], start: Time, timing: Timing) -> Id {
        // Entries carry no id. The request that started nearest, and has ended, is the likeliest.
        let distance = |request: &Request| {
            (request.start - start).abs() + if request.is_running() { 2.0 } else { 0.0 }
        };
        let mut nearest: Option<&mut Request> = None;
        for request in self.turns.iter_mut().flat_map(|turn| &mut turn.requests) {
            let may_be =
                request.timing.is_none() && request.call.url == url && start > request.start - 2.0;
            if may_be && nearest.as_ref().is_none_or(|other| distance(request) < distance(other)) {
                nearest = Some(request);
            }
        }
        nearest.map_or(0, |request| {
            request.timing = Some(timing);
            request.id
        })
    }

    /// Decides, after news of request `id`, whether it is a turn at all.
    fn review(&mut self, id: Id, time: Time) {
        let Some(turn) = self.turns.iter_mut().find(|turn| turn.has(id)) else { return };
        let Some(request) = turn.requests.iter().find(|request| request.id == id) else { return };
        let (decoder, call) = (&request.decoder, &request.call);
        let is_recognised = decoder.is_recognised();
        if is_recognised
            && !call.is_get
            && self.chat_routes.len() < ROUTES
            && !self.chat_routes.contains(&request.route)
        {
            self.chat_routes.push(request.route.clone());
        }
        let is_closed =
            decoder.progress() == Progress::Closed || request.is_channel && decoder.failed();
        let is_chat = request.is_manual()
            || call.is_matched
            || is_recognised
            || call.looks_like_chat && request.ending != Ending::Done;
        // A GET that nobody clicked for is a subscription until a token comes.
        let is_awaited =
            !call.is_get || turn.tracks.has_token() || turn.had_input && !request.is_running();
        if !turn.is_confirmed() && is_chat && is_awaited && !turn.is_idle {
            self.confirmed += 1;
            turn.number = self.confirmed;
        } else if !is_chat && (decoder.is_plain_text() || decoder.events() > EVENTS_TO_RECOGNISE) {
            turn.is_idle = !turn.is_confirmed();
        }
        if is_closed && let Some(channel) = turn.release_channel(time) {
            self.input.spend(turn.send);
            self.turns.push(Turn::idle(channel));
        }
    }

    fn turn_mut(&mut self, id: Id) -> Option<&mut Turn> {
        self.turns.iter_mut().find(|turn| turn.has(id)).map(Box::as_mut)
    }

    fn request_mut(&mut self, id: Id) -> Option<&mut Request> {
        self.turn_mut(id)?.request(id)
    }
}

/// The user and the app.
impl Probe {
    pub fn input(&mut self, time: Time, handled: Time) {
        self.input = Input::new(time, handled);
        // What such a stream brings from now on answers this input, and not the request that opened it.
        for turn in &mut self.turns {
            turn.is_idle |= turn.is_only_a_get() && !turn.had_input && !turn.tracks.has_token();
        }
    }

    /// The sign of work was painted, for turn `id` or with 0 for whatever the last input started.
    pub fn feedback(&mut self, id: Id, time: Time) {
        if id == 0 {
            keep_first(&mut self.input.feedback, time);
        }
        for turn in &mut self.turns {
            let is_latest = turn.send >= self.input.time || !is_known(self.input.time);
            if (turn.has(id) || id == 0 && is_latest) && !is_known(turn.hidden_at) {
                keep_first(&mut turn.feedback, time);
            }
        }
    }

    /// The labels of turn `id`, or with 0 those of later turns.
    pub fn labels_mut(&mut self, id: Id) -> Option<&mut Sample> {
        if id == 0 {
            Some(&mut self.labels)
        } else {
            self.turn_mut(id).map(|turn| &mut turn.labels)
        }
    }

    /// The latest turn that is open, or 0.
    pub fn current(&self) -> Id {
        let is_likely = |turn: &&Turn| {
            turn.is_confirmed() || turn.first().call.looks_like_chat || turn.first().call.is_matched
        };
        self.turns
            .iter()
            .map(Box::as_ref)
            .filter(|turn| !turn.is_idle)
            .rfind(is_likely)
            .map_or(0, |turn| turn.handle())
    }

    pub fn visibility(&mut self, time: Time, is_hidden: bool) {
        self.hidden_at = if is_hidden { time } else { UNKNOWN };
        for turn in &mut self.turns {
            keep_first(&mut turn.hidden_at, self.hidden_at);
        }
    }

    /// The page may be about to go.
    pub fn unloading(&mut self, time: Time) {
        self.unloading_at = time;
    }

    /// The page is going, for good or into the back/forward cache.
    pub fn leave(&mut self, time: Time) {
        for index in 0..self.turns.len() {
            let turn = &mut self.turns[index];
            if time - turn.hidden_at < LEAVING && turn.hidden_at > turn.send {
                turn.hidden_at = UNKNOWN;
            }
            turn.leave(time);
            let id = turn.handle();
            self.review(id, time);
        }
    }
}

/// The page's text.
impl Probe {
    pub fn awaits_paint(&self) -> bool {
        self.turns.iter().any(|turn| turn.awaits_paint())
    }

    fn waiting_tracks(&mut self) -> impl Iterator<Item = &mut Track> {
        self.turns.iter_mut().filter(|turn| turn.awaits_paint()).flat_map(|turn| &mut turn.tracks.0)
    }

    /// A batch of changes begins. What it removed is reported before what it added.
    pub fn changes(&mut self) {
        self.departed.clear();
    }

    pub fn text_removed(&mut self, node: Node, text: &[u8]) {
        let (mut was_candidate, mut resembles) = (false, false);
        for track in self.waiting_tracks() {
            was_candidate |= track.take_candidate(node);
            resembles |= track.fit(text, false) > 0;
        }
        if resembles && !was_candidate {
            self.departed.add(text);
        }
    }

    /// Says whether the text may be a token, so that its paint is worth reporting.
    pub fn text_added(&mut self, node: Node, text: &[u8], is_control: bool) -> bool {
        let mut departed = core::mem::take(&mut self.departed);
        let (mut best, mut best_fit) = (None, 0);
        for track in self.waiting_tracks() {
            let fit = track.fit(text, is_control);
            if fit > best_fit {
                (best, best_fit) = (Some(track), fit);
            }
        }
        let is_candidate = best
            .filter(|_| !departed.explains(text))
            .map(|track| track.add_candidate(node))
            .is_some();
        self.departed = departed;
        is_candidate
    }

    pub fn node_painted(&mut self, node: Node, time: Time) {
        for index in 0..self.turns.len() {
            let turn = &mut self.turns[index];
            if turn.awaits_paint() {
                turn.tracks.node_painted(node, time);
                let id = turn.handle();
                self.review(id, time);
            }
        }
    }

    /// The frame after the app's `rendered()` was painted.
    pub fn app_painted(&mut self, id: Id, time: Time) {
        if let Some(turn) = self.turn_mut(id).filter(|turn| !is_known(turn.hidden_at)) {
            turn.tracks.app_painted(time);
        }
    }
}

/// Samples.
impl Probe {
    /// When [`Self::take_finished`] will have a sample to give, unless something else happens first.
    pub fn deadline(&self) -> Time {
        self.turns.iter().fold(UNKNOWN, |soonest, turn| soonest.min(turn.deadline()))
    }

    /// The next turn that is over: when it was sent, and its sample.
    pub fn take_finished(&mut self, now: Time) -> Option<(Time, Sample)> {
        let is_hidden = is_known(self.hidden_at);
        loop {
            let index = self.turns.iter().position(|turn| turn.is_over(now, is_hidden))?;
            let mut turn = self.turns.remove(index);
            if let Some(channel) = turn.release_channel(now) {
                self.turns.push(Turn::idle(channel));
            }
            if turn.is_confirmed() && !turn.is_idle {
                self.input.spend(turn.send);
                return Some((turn.send, turn.sample()));
            }
        }
    }
}
