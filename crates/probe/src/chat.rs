//! Is this a chat? Only this file decides that.
//!
//! The site or the app may say so, or a stream may be in a known format. Failing that, a reply that grows
//! proves it, and what has been proved on a page is remembered: from then on that field's short replies
//! and failures count too. When in doubt nothing is stored, and never failures without their successes.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Id;
use crate::evidence::by_growth::{Form, Reply};
use crate::exchange::{Exchange, Way};
use crate::fact::{Request, Transport};
use crate::input::Input;
use crate::sample::Sample;
use crate::turn::{ErrorKind, Outcome, Turn};
use crate::words::{contains, contains_any};

/// Of fields, of routes, of looks, and of failures that wait for proof.
const REMEMBERED: usize = 16;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Chat,
    /// A failure that counts if its field or its route goes on to have a reply.
    ChatIfProved,
    NoChat,
}

struct Route {
    name: String,
    brought: Brought,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Brought {
    Reply,
    /// The reply came another way.
    Job,
    /// It succeeded with no reply to be found, so that its failures alone would be counted.
    Nothing,
}

struct Failure {
    field: Option<Id>,
    /// Of the request that failed.
    route: Option<String>,
    sample: Sample,
}

#[derive(Default)]
pub struct Chats {
    pub trusts_page_alone: bool,
    /// How replies have looked.
    pub looks: Vec<Id>,
    /// The latest reply came by a way that cannot be seen, so a click may bring one with no request.
    pub has_unseen_replies: bool,
    /// A reply has been seen to come in parts, so that text in one piece is unusual.
    pub has_streamed: bool,
    fields: Vec<Id>,
    routes: Vec<Route>,
    unproved_failures: Vec<Failure>,
}

impl Chats {
    /// Sets what a request is for, by its body and by what is known of its route.
    pub fn classify(&self, exchange: &mut Exchange, body: &[u8], input: Option<&Input>) {
        let brought = self.brought(&exchange.route).filter(|_| exchange.way != Way::Channel);
        exchange.is_reply_expected = brought == Some(Brought::Reply);
        exchange.purpose = exchange.purpose.max(match brought {
            _ if exchange.way == Way::Post && asks_model(&exchange.route, body) => {
                Purpose::AsksModel
            }
            Some(Brought::Reply | Brought::Job) => Purpose::KnownRoute,
            _ if input.is_some_and(|input| input.is_sent_in(body)) => Purpose::CarriesMessage,
            _ => Purpose::Unknown,
        });
    }

    fn brought(&self, route: &str) -> Option<Brought> {
        self.routes.iter().rev().find(|known| known.name == route).map(|known| known.brought)
    }

    pub fn has_seen_reply(&self) -> bool {
        !self.looks.is_empty()
    }

    /// Whether the user has sent a message from a field that has had a reply.
    pub fn is_from_chat_field(&self, turn: &Turn) -> bool {
        turn.message_field().is_some_and(|field| self.fields.contains(&field))
    }

    /// Whether text that behaves like a reply is one.
    pub fn accepts(&self, turn: &Turn, reply: &Reply) -> bool {
        let has_echo = turn.has_echo;
        let carrier = reply.paint.arrival.and_then(|arrival| turn.exchange(arrival.stream));
        let is_for_model = turn.app.is_some() || turn.exchanges.iter().any(is_for_model);
        let is_known = is_for_model
            || self.is_from_chat_field(turn)
            || self.has_seen_reply() && (has_echo && turn.has_asked() || turn.has_call());
        match (reply.form, carrier) {
            (_, None) if !self.trusts_page_alone => false,
            (Form::Grown, None) => {
                is_for_model
                    || self.looks.contains(&reply.place.look)
                    || turn.is_message() && has_echo
            }
            // A log's line grows a little too, and so may a feed that a click has merely opened.
            (Form::Grown, Some(_)) => {
                let is_asked_for = turn.has_asked() || turn.field().is_some();
                is_known
                    || turn.is_message()
                    || is_asked_for
                        && (has_echo
                            || reply.is_convincing
                            || carrier.is_some_and(|it| {
                                it.way == Way::Post && it.decoder.is_plain_text()
                            }))
            }
            (Form::Familiar, None) => is_known && self.has_unseen_replies,
            (Form::Familiar, Some(_)) => is_known,
            (Form::Lone, None) => false,
            // What came before the last request, or on a channel, may be a status.
            (Form::Lone, Some(carrier)) => {
                let last = turn.exchanges.iter().rev().find(|it| it.is_read() || turn.is_call(it));
                let is_own = carrier.way != Way::Channel || carrier.transport == Transport::App;
                (is_for_model || carrier.is_reply_expected)
                    && is_own
                    && !carrier.is_open()
                    && last.is_some_and(|last| last.id == carrier.id || last.way == Way::Channel)
            }
        }
    }

    pub fn verdict(&self, turn: &Turn, outcome: Outcome) -> Verdict {
        // A GET that nobody asked for is a subscription until a token comes.
        let is_awaited =
            |it: &&Exchange| it.way == Way::Post || it.has_tokens() || turn.input.is_some();
        let awaited = || turn.exchanges.iter().filter(is_awaited);
        // A reply in one piece that nobody sees is the app's own business, such as a title.
        let is_certain = |it: &Exchange| {
            it.purpose == Purpose::Matched
                || it.decoder.is_recognised() && (it.is_stream() || turn.first_paint().is_some())
        };
        let is_proved = self.is_from_chat_field(turn) && (turn.has_echo || turn.has_call());
        // The request itself went wrong, which leaves no doubt of what happened.
        let is_plain = |it: &Exchange| {
            let is_chat_route = it.purpose >= Purpose::KnownRoute
                && it.way == Way::Post
                && self.brought(&it.route) != Some(Brought::Nothing);
            let is_telling = it.purpose == Purpose::AsksModel || it.is_reply_expected;
            is_chat_route
                && match outcome {
                    Outcome::Ok => it.is_reply_expected,
                    Outcome::Error(Some(ErrorKind::Empty)) => {
                        it.is_reply_expected && turn.input.is_some()
                            || is_telling && it.last_chunk.is_none()
                    }
                    Outcome::Error(_) => it.has_failed() || is_telling && it.is_stream(),
                    _ => is_telling && (it.is_open() || it.was_aborted()),
                }
        };
        match outcome {
            Outcome::Unknown => Verdict::NoChat,
            _ if turn.app.is_some() || turn.reply.is_some() || is_proved => Verdict::Chat,
            _ if awaited().any(|it| is_certain(it) || is_plain(it)) => Verdict::Chat,
            Outcome::Error(kind) if turn.input.is_some() && kind != Some(ErrorKind::Timeout) => {
                Verdict::ChatIfProved
            }
            _ => Verdict::NoChat,
        }
    }

    /// Remembers the field and routes of a turn that has had a reply. Gives the failures that this proves.
    pub fn learn(&mut self, turn: &Turn) -> Vec<Sample> {
        let source = turn.source().map(|source| source.id);
        let steps = turn.steps();
        let has_grown = turn.reply.is_some_and(|reply| reply.form == Form::Grown);
        self.has_streamed |=
            has_grown || turn.source().is_some_and(|it| it.has_tokens() && it.is_stream());
        // A route that is polled brings nothing most of the time.
        let is_polled = |step: &Exchange| has_grown && Some(step.id) == source && !step.is_stream();
        for step in steps.iter().filter(|step| step.way != Way::Channel && !is_polled(step)) {
            self.note(step, if Some(step.id) == source { Brought::Reply } else { Brought::Job });
        }
        self.has_unseen_replies = source.is_none();
        let look = turn.answer_paint().and_then(|paint| paint.look);
        if let Some(look) = look.filter(|look| !self.looks.contains(look)) {
            remember(&mut self.looks, look);
        }
        let field = turn.message_field();
        if let Some(field) = field.filter(|field| !self.fields.contains(field)) {
            remember(&mut self.fields, field);
        }
        let is_proved = |failure: &mut Failure| match &failure.route {
            Some(route) => steps.iter().any(|step| step.route == *route),
            None => field.is_some() && failure.field == field,
        };
        self.unproved_failures.extract_if(.., is_proved).map(|failure| failure.sample).collect()
    }

    /// Remembers the routes of requests to a model that succeeded and were not measured.
    pub fn learn_silence(&mut self, turn: &Turn) {
        for exchange in &turn.exchanges {
            let has_succeeded = exchange.status().is_some() && !exchange.has_failed();
            let is_new = self.brought(&exchange.route).is_none();
            if exchange.purpose == Purpose::AsksModel && has_succeeded && is_new {
                self.note(exchange, Brought::Nothing);
            }
        }
    }

    pub fn hold(&mut self, turn: &Turn, sample: Sample) {
        let route = turn.refused().map(|request| request.route.clone());
        remember(
            &mut self.unproved_failures,
            Failure { field: turn.message_field(), route, sample },
        );
    }

    fn note(&mut self, exchange: &Exchange, brought: Brought) {
        if self.brought(&exchange.route) != Some(brought) {
            remember(&mut self.routes, Route { name: exchange.route.clone(), brought });
        }
    }
}

fn remember<Item>(list: &mut Vec<Item>, item: Item) {
    if list.len() == REMEMBERED {
        list.remove(0);
    }
    list.push(item);
}

fn is_for_model(exchange: &Exchange) -> bool {
    exchange.purpose >= Purpose::AsksModel || exchange.decoder.is_recognised()
}

fn asks_model(route: &str, body: &[u8]) -> bool {
    let json = String::from_iter(
        body.iter().filter(|byte| byte.is_ascii_graphic()).map(|byte| char::from(*byte)),
    );
    let asks_for_stream = [
        "\"stream\":true",
        "\"stream_mode\":",
        "\"trigger\":\"submit-",
        "\"trigger\":\"regenerate-",
    ];
    let is_streaming_route = contains_any(route, &["stream", "Stream"]);
    let is_chat_route = route.ends_with("/chat") || route.ends_with("/completions");
    contains_any(&json, &asks_for_stream)
        || is_streaming_route && contains_any(&json, &["\"messages\":", "\"prompt\":", "\"contents\":"])
        // People who chat with each other have no roles.
        || is_chat_route && contains_any(&json, &["\"role\":\"user\"", "\"messages\":["])
}

/// Whether a request only takes up a stream that exists already, as after a reload. Its first token
/// then answers no send of this page.
pub fn picks_up(request: &Request, route: &str, follows_input: bool) -> bool {
    let (has_id, names_stream) = (contains(route, ":id"), contains(route, "stream"));
    let has_prompt =
        contains_any(request.url, &["?q=", "query=", "prompt=", "message=", "question="]);
    let says_so = contains_any(request.url, &["/resume", "reconnect", "_after="]);
    match (request.is_get, follows_input) {
        _ if has_prompt => false,
        (false, _) => !follows_input && (says_so || route.ends_with("/events")),
        (true, true) => says_so || has_id && names_stream,
        (true, false) => {
            let is_subscription = request.transport != Transport::Fetch && !request.is_matched;
            says_so || has_id || names_stream || is_subscription
        }
    }
}
